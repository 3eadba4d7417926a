//! Heat maps. A cell that stands for several elements shows the most striking: a NaN, else an infinity, else the one of
//! the greatest magnitude. So one bad element among millions is still seen.

use crate::workspace::protocol::HeatMap;
use std::fmt::Write;

const MAX_COLUMNS: usize = 64;
const MAX_ROWS: usize = 32;
/// Shades on each side of zero.
const LEVELS: i8 = 6;
const INFINITE: i8 = LEVELS + 1;
const NAN: i8 = LEVELS + 2;
const POISON: i8 = i8::MIN;

pub struct Grid {
    columns: usize,
    /// Row by row: a level from `-LEVELS` to `LEVELS`, or one of the other constants.
    cells: Vec<i8>,
}

/// The elements that the nth of so many parts of a dimension stands for.
fn part(nth: usize, parts: usize, size: usize) -> std::ops::Range<usize> {
    let bound = |nth: usize| (nth as u64 * size as u64 / parts as u64) as usize;
    bound(nth)..bound(nth + 1)
}

impl Grid {
    /// Asks for each element once; `None` is poison.
    pub fn of(shape: &[usize], mut element: impl FnMut(usize) -> Option<f64>) -> Self {
        let count: usize = shape.iter().product();
        let width = shape.iter().copied().rfind(|&size| size > 1).unwrap_or(1);
        let height = count / width;
        let (columns, rows) = (width.min(MAX_COLUMNS), height.min(MAX_ROWS));
        let spans: Vec<_> = (0..columns).map(|column| part(column, columns, width)).collect();
        let mut cells: Vec<Option<f64>> = vec![None; columns * rows];
        for (row, cells) in cells.chunks_mut(columns).enumerate() {
            for line in part(row, rows, height) {
                for (cell, span) in cells.iter_mut().zip(&spans) {
                    for number in span.clone().filter_map(|index| element(line * width + index)) {
                        if cell.is_none_or(|old| number.is_nan() || number.abs() > old.abs()) {
                            *cell = Some(number);
                        }
                    }
                }
            }
        }
        let finite = cells.iter().flatten().filter(|number| number.is_finite());
        let most = finite.fold(f64::MIN_POSITIVE, |most, number| most.max(number.abs()));
        let level = |cell: &Option<f64>| match *cell {
            None => POISON,
            Some(number) if number.is_nan() => NAN,
            Some(number) if number.is_infinite() => INFINITE,
            // Away from zero, so that only zero itself is blank.
            Some(number) => ((number.abs() / most * f64::from(LEVELS)).ceil() * number.signum()) as i8,
        };
        Self { columns, cells: cells.iter().map(level).collect() }
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub fn shrunk(&self, (most_columns, most_rows): (usize, usize)) -> Self {
        let (columns, rows) = (self.columns.min(most_columns), self.rows().min(most_rows));
        let cell = |index: usize| {
            let lines = part(index / columns, rows, self.rows());
            let span = part(index % columns, columns, self.columns);
            let covered = lines.flat_map(|line| &self.cells[line * self.columns..][span.clone()]);
            covered.copied().max_by_key(|level| level.checked_abs()).unwrap_or(POISON)
        };
        Self { columns, cells: (0..columns * rows).map(cell).collect() }
    }

    pub fn heat_map(&self) -> HeatMap {
        let shade = |level: i8| {
            let mut path = String::new();
            for (index, _) in self.cells.iter().enumerate().filter(|&(_, &cell)| cell == level) {
                let _ = write!(path, "M{} {}h1v1h-1z", index % self.columns, index / self.columns);
            }
            let class = match level {
                POISON => "heat-poison".into(),
                NAN => "heat-nan".into(),
                INFINITE => "heat-infinite".into(),
                _ => format!("heat-{} level-{}", if level < 0 { "below" } else { "above" }, level.abs()),
            };
            (!path.is_empty()).then_some((class, path))
        };
        let levels = (-LEVELS..=NAN).filter(|&level| level != 0).chain([POISON]);
        HeatMap { columns: self.columns as u32, rows: self.rows() as u32, shades: levels.filter_map(shade).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_nan_among_many_elements_shows_at_its_place() {
        let grid = Grid::of(&[10, 100, 1000, 1], |index| Some(if index == 999_000 { f64::NAN } else { 0.0 }));
        assert_eq!(grid.heat_map().shades, [("heat-nan".into(), "M0 31h1v1h-1z".into())]);
        assert_eq!(grid.shrunk((16, 4)).heat_map().shades, [("heat-nan".into(), "M0 3h1v1h-1z".into())]);
    }

    #[test]
    fn levels_are_relative_to_the_greatest_magnitude() {
        let elements = [Some(-4.0), Some(0.0), Some(1e-9), Some(2.0), Some(f64::INFINITY), None];
        assert_eq!(Grid::of(&[2, 3], |index| elements[index]).cells, [-6, 0, 1, 3, INFINITE, POISON]);
        assert!(Grid::of(&[0, 3], |_| None).shrunk((16, 4)).heat_map().shades.is_empty());
    }
}
