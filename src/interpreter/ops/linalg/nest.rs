//! The loops of a structured op, and where each operand is at each point of them.
//!
//! Nearly all maps are linear. Then their bounds are checked once, at the corners, and each operand's position moves by
//! a fixed amount with each loop. A map with `mod` or a division is evaluated and checked at every point.

use crate::interpreter::memref::linear_terms;
use crate::interpreter::ops::affine::apply;
use crate::interpreter::strided::{for_each_index, show_shape};
use crate::interpreter::{OrMalformed, Outcome, Strided, trap};
use crate::ir::AffineMap;

pub struct Nest<'a> {
    maps: &'a [AffineMap],
    views: Vec<Strided>,
    pub sizes: Vec<usize>,
    /// Each operand as a view over the loops, if all maps are linear.
    pub walks: Option<Vec<Strided>>,
}

impl<'a> Nest<'a> {
    pub fn new(maps: &'a [AffineMap], views: Vec<Strided>) -> Outcome<Self> {
        let mut sizes = vec![None; maps.first().map_or(0, |map| map.dims as usize)];
        for (number, (map, view)) in maps.iter().zip(&views).enumerate() {
            (map.results.len() == view.sizes.len() && map.input_count() == sizes.len()).or_malformed()?;
            for (result, &size) in map.results.iter().zip(&view.sizes) {
                let Some(dim) = result.as_dim() else { continue };
                let wanted = *sizes.get_mut(dim).or_malformed()?.get_or_insert(size);
                if wanted != size {
                    let shape = show_shape(&view.sizes);
                    return Err(trap(format_args!(
                        "runs loop {dim} {wanted} times, which does not fit operand {number} with its shape of {shape}"
                    )));
                }
            }
        }
        let sizes = sizes.into_iter().collect::<Option<Vec<usize>>>().or_malformed()?;
        let walks = maps.iter().zip(&views).map(|(map, view)| walk(map, view, &sizes)).collect::<Outcome<_>>()?;
        Ok(Self { maps, views, sizes, walks })
    }

    /// Visits each point in order, with the position of each operand there.
    pub fn for_each_point(&self, mut visit: impl FnMut(&[usize], &[i64]) -> Outcome<()>) -> Outcome<()> {
        let mut positions = vec![0; self.views.len()];
        let (Some(walks), Some((&length, outer))) = (&self.walks, self.sizes.split_last()) else {
            return for_each_index(&self.sizes, |point| {
                let inputs: Vec<i64> = point.iter().map(|&at| at as i64).collect();
                for (position, (map, view)) in positions.iter_mut().zip(self.maps.iter().zip(&self.views)) {
                    *position = view.position(&apply(map, &inputs)?)?;
                }
                visit(point, &positions)
            });
        };
        if length == 0 {
            return Ok(());
        }
        let (mut point, last) = (vec![0; self.sizes.len()], outer.len());
        let steps: Vec<i64> = walks.iter().map(|walk| walk.strides[last]).collect();
        for_each_index(outer, |index| {
            point[..last].copy_from_slice(index);
            positions.iter_mut().zip(walks).for_each(|(position, walk)| *position = walk.at(index));
            for at in 0..length {
                point[last] = at;
                visit(&point, &positions)?;
                positions.iter_mut().zip(&steps).for_each(|(position, &step)| *position = position.wrapping_add(step));
            }
            Ok(())
        })
    }
}

/// `None` if the map is not linear.
fn walk(map: &AffineMap, view: &Strided, loops: &[usize]) -> Outcome<Option<Strided>> {
    let mut walk = Strided { offset: view.offset, sizes: loops.to_vec(), strides: vec![0; loops.len()] };
    for (axis, &result) in map.results.iter().enumerate() {
        let Some((constant, factors)) = linear_terms(result, loops.len()) else { return Ok(None) };
        let (mut least, mut most) = (i128::from(constant), i128::from(constant));
        walk.offset = walk.offset.wrapping_add(constant.wrapping_mul(view.strides[axis]));
        for (dim, &factor) in factors.iter().enumerate() {
            let reach = i128::from(factor) * (loops[dim] as i128 - 1);
            (least, most) = (least.saturating_add(reach.min(0)), most.saturating_add(reach.max(0)));
            walk.strides[dim] = walk.strides[dim].wrapping_add(factor.wrapping_mul(view.strides[axis]));
        }
        if !loops.contains(&0) && (least < 0 || most >= view.sizes[axis] as i128) {
            let shape = show_shape(&view.sizes);
            return Err(trap(format_args!(
                "is out of bounds: {least} to {most} along dimension {axis} of a shape of {shape}"
            )));
        }
    }
    Ok(Some(walk))
}
