//! `linalg.pack` and `linalg.unpack`, which cut dimensions into tiles and join them again.

use crate::interpreter::shaped::{Mixed, shape_of};
use crate::interpreter::strided::{for_each_index, show_shape};
use crate::interpreter::{Datum, OrMalformed, Outcome, Site, Strided, trap};

struct Tiling {
    outer_order: Vec<usize>,
    tiled_axes: Vec<usize>,
    tiles: Mixed,
}

impl Tiling {
    fn of(site: &Site) -> Outcome<Self> {
        Ok(Self {
            outer_order: site.naturals("outer_dims_perm").unwrap_or_default(),
            tiled_axes: site.naturals("inner_dims_pos")?,
            tiles: site.mixed("static_inner_tiles", "inner_tiles")?,
        })
    }

    /// Visits each position of the packed shape, with that of the same element in the plain one, or `None` for padding.
    fn for_each_pair(
        &self,
        operands: &[Datum],
        [plain, packed]: [&[usize]; 2],
        mut visit: impl FnMut(usize, Option<usize>) -> Outcome<()>,
    ) -> Outcome<()> {
        let (rank, tiles) = (plain.len(), self.tiles.sizes(operands)?);
        let order = if self.outer_order.is_empty() { (0..rank).collect() } else { self.outer_order.clone() };
        let view = Strided::dense(plain);
        view.permuted(&order)?;
        (tiles.len() == self.tiled_axes.len() && self.tiled_axes.iter().all(|&axis| axis < rank)).or_malformed()?;
        let mut spans = vec![1; rank];
        self.tiled_axes.iter().zip(&tiles).for_each(|(&axis, &tile)| spans[axis] = tile);
        let covers = |(&axis, &outer): (&usize, &usize)| outer.saturating_mul(spans[axis]) >= plain[axis];
        if packed.get(rank..) != Some(&tiles) || !order.iter().zip(packed).all(covers) {
            let [plain, packed] = [plain, packed].map(show_shape);
            return Err(trap(format_args!(
                "has tiles of {tiles:?}, which do not turn a shape of {plain} into {packed}"
            )));
        }
        let (mut position, mut origin) = (0, vec![0; rank]);
        for_each_index(packed, |index| {
            order.iter().zip(index).for_each(|(&axis, &at)| origin[axis] = at * spans[axis]);
            self.tiled_axes.iter().zip(&index[rank..]).for_each(|(&axis, &at)| origin[axis] += at);
            position += 1;
            visit(position - 1, origin.iter().zip(plain).all(|(at, size)| at < size).then(|| view.at(&origin) as usize))
        })
    }
}

pub fn pack(site: &mut Site) -> Outcome<()> {
    let (tiling, padding) = (Tiling::of(site)?, site.group("padding_value")?.next());
    site.kernel(move |machine, operands| {
        let [source, destination, ..] = &operands[..] else { return None.or_malformed() };
        let (source, shape) = (machine.contents(source)?, shape_of(destination)?);
        let mut packed = machine.zeros(source.element(), shape)?;
        tiling.for_each_pair(&operands, [source.shape(), shape], |to, from| {
            match (from, padding) {
                (Some(from), _) => packed.copy_element(to, &source, from),
                (None, Some(padding)) => packed.set(to, &operands[padding]),
                (None, None) => return Err(trap("has tiles that do not divide its source, and no padding value")),
            }
            Ok(())
        })?;
        machine.overwrite(destination, packed)
    })
}

pub fn unpack(site: &mut Site) -> Outcome<()> {
    let tiling = Tiling::of(site)?;
    site.kernel(move |machine, operands| {
        let [source, destination, ..] = &operands[..] else { return None.or_malformed() };
        let (source, shape) = (machine.contents(source)?, shape_of(destination)?);
        let mut plain = machine.zeros(source.element(), shape)?;
        machine.charge(source.len() as u64)?;
        tiling.for_each_pair(&operands, [shape, source.shape()], |from, to| {
            to.into_iter().for_each(|to| plain.copy_element(to, &source, from));
            Ok(())
        })?;
        machine.overwrite(destination, plain)
    })
}
