//! Cuts the part around one element out of a tensor, to be drawn as a grid.

use crate::workspace::protocol::{Axis, Entry, Grid, GridCell};

/// The most rows and columns of a grid.
const SIDE: u32 = 16;

/// The point that the user has set, with a coordinate for each size and within it.
pub fn clamped(point: &[u32], sizes: &[u32]) -> Vec<u32> {
    sizes.iter().enumerate().map(|(dim, size)| point.get(dim).map_or(0, |&at| at.min(size.saturating_sub(1)))).collect()
}

pub fn sliders(point: &[u32], sizes: &[u32], name: impl Fn(usize) -> String) -> Entry {
    let axes = sizes.iter().zip(point).enumerate().map(|(dim, (&size, &value))| Axis { name: name(dim), size, value });
    Entry::Point(axes.collect())
}

pub struct Cut<'a> {
    pub shape: &'a [u32],
    /// An element that the grid must show. Dimensions that are not drawn keep its indices.
    pub around: &'a [u32],
    /// How many elements a cell stands for, along each dimension.
    pub block: &'a [u32],
    /// Those of the rows and the columns. If they are the same, that dimension wraps into rows.
    pub dims: [usize; 2],
}

impl Cut<'_> {
    pub fn last_dims(rank: usize) -> [usize; 2] {
        [rank.saturating_sub(2), rank - 1]
    }

    /// The first indices of up to `count` cells.
    fn indices(&self, dim: usize, count: u32) -> Vec<u32> {
        let (step, page) = (self.block[dim], self.block[dim].saturating_mul(count));
        (self.around[dim] / page * page..self.shape[dim]).step_by(step as usize).take(count as usize).collect()
    }

    /// `cell` is given the first element of each. The caption ends with the part shown, unless that is all.
    pub fn draw(&self, caption: &str, cell: impl Fn(&[u32]) -> GridCell) -> Entry {
        let [row_dim, column_dim] = self.dims;
        let wraps = row_dim == column_dim;
        let along_rows = self.indices(row_dim, if wraps { SIDE * SIDE } else { SIDE });
        let along_columns = if wraps { along_rows.clone() } else { self.indices(column_dim, SIDE) };
        let cell_at = |row, column| {
            let mut element = self.around.to_vec();
            (element[row_dim], element[column_dim]) = (row, column);
            cell(&element)
        };
        let mut grid = Grid { caption: caption.into(), ..Grid::default() };
        if wraps {
            grid.cells = along_rows.iter().map(|&index| cell_at(index, index)).collect();
            grid.rows = along_rows.iter().copied().step_by(SIDE as usize).collect();
            grid.columns = along_rows.iter().take(SIDE as usize).map(|index| index - along_rows[0]).collect();
        } else {
            let places = along_rows.iter().flat_map(|&row| along_columns.iter().map(move |&column| (row, column)));
            grid.cells = places.map(|(row, column)| cell_at(row, column)).collect();
            (grid.rows, grid.columns) = (along_rows.clone(), along_columns.clone());
        }
        let part = |dim: usize| {
            let indices = if dim == row_dim { &along_rows } else { &along_columns };
            match indices[..] {
                _ if !self.dims.contains(&dim) => self.around[dim].to_string(),
                [first, .., last] if last + self.block[dim] - first < self.shape[dim] => {
                    format!("{first}:{}", last + self.block[dim])
                }
                [only] if only > 0 => format!("{only}:"),
                _ => ":".to_owned(),
            }
        };
        let parts: Vec<String> = (0..self.shape.len()).map(part).collect();
        if parts.iter().any(|part| part != ":") {
            grid.caption += &format!(" · [{}]", parts.join(", "));
        }
        Entry::Grid(grid)
    }
}
