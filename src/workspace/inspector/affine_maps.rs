//! Which elements an iteration touches, by an op's affine maps.

use super::grids::{Cut, clamped, sliders};
use super::{remark, section};
use crate::ir::{AffineExpr, AffineKind, AffineMap, Attr, Op, Value};
use crate::workspace::phrasing::{code, plain};
use crate::workspace::protocol::{Entry, GridCell, Mark, Section};
use crate::workspace::scene::Lens;
use rustc_hash::FxHashSet;

/// Stands in for a size that the IR does not state.
const ASSUMED_SIZE: u32 = 16;
const MAX_INPUTS: usize = 16;
const MAX_OPERANDS: usize = 8;
const MAX_MAP_BYTES: u64 = 2048;
/// The most iterations whose elements are shaded.
const MAX_SWEPT: u64 = 1 << 14;
/// The users of an alias that are searched for one that indexes with it.
const MAX_SEARCHED_OPS: usize = 100;

/// A map, and what it indexes.
struct Access {
    name: String,
    attr: Attr,
    /// With symbols as further dimensions.
    indices: Vec<AffineExpr>,
    /// Negative where unknown.
    shape: Vec<i64>,
}

struct Nest {
    accesses: Vec<Access>,
    dims: usize,
    /// Of each dimension, and then of each symbol.
    sizes: Vec<Option<u32>>,
    /// The dimensions that are run through for the shading: the reductions, or else the last.
    swept: Vec<usize>,
}

fn without_symbols(index: AffineExpr, dims: u32) -> AffineExpr {
    match index.kind() {
        AffineKind::Symbol(number) => AffineExpr::new(AffineKind::Dim(dims + number)),
        AffineKind::Binary(op, lhs, rhs) => {
            AffineExpr::new(AffineKind::Binary(op, without_symbols(lhs, dims), without_symbols(rhs, dims)))
        }
        _ => index,
    }
}

fn depends_on(index: AffineExpr, dim: usize) -> bool {
    match index.kind() {
        AffineKind::Binary(_, lhs, rhs) => depends_on(lhs, dim) || depends_on(rhs, dim),
        _ => index.as_dim() == Some(dim),
    }
}

fn drawable(attr: Attr) -> Option<&'static AffineMap> {
    let is_small = attr.extent().bytes <= MAX_MAP_BYTES;
    attr.as_affine_map().filter(|map| is_small && (1..=MAX_INPUTS).contains(&map.input_count()))
}

impl Access {
    /// `None` if the map does not fit the value.
    fn new(lens: Lens, attr: Attr, value: Option<Value>) -> Option<Self> {
        let map = drawable(attr)?;
        let indices: Vec<_> = map.results.iter().map(|&index| without_symbols(index, map.dims)).collect();
        let (name, shape) = match value {
            Some(value) => (lens.value_name(value), lens.ty(value).shape().unwrap_or_default().to_vec()),
            None => ("result".to_owned(), vec![-1; indices.len()]),
        };
        (shape.len() == indices.len()).then_some(Self { name, attr, indices, shape })
    }

    fn element(&self, iteration: &[u32]) -> Option<Vec<i64>> {
        self.indices.iter().map(|index| index.evaluate(&|dim| iteration.get(dim).map(|&at| at.into()))).collect()
    }

    fn depends_on(&self, dim: usize) -> bool {
        self.indices.iter().any(|&index| depends_on(index, dim))
    }
}

impl Nest {
    /// A loop is as long as an operand's dimension that it alone indexes. The last access is the one written.
    fn new(accesses: Vec<Access>) -> Option<Self> {
        let (written, map) = (accesses.last()?, accesses.last()?.attr.as_affine_map()?);
        let mut sizes = vec![None; map.input_count()];
        for (index, &size) in accesses.iter().flat_map(|access| access.indices.iter().zip(&access.shape)) {
            if let Some(known) = index.as_dim().and_then(|dim| sizes.get_mut(dim)) {
                *known = known.or(u32::try_from(size).ok());
            }
        }
        let dims = map.dims as usize;
        let swept = match accesses.len() {
            1 => Vec::from_iter(dims.checked_sub(1)),
            _ => (0..dims).filter(|&dim| !written.depends_on(dim)).collect(),
        };
        Some(Self { accesses, dims, sizes, swept })
    }

    /// An op that has a map for each operand, as linalg's do, or one `map` into its buffer, as affine's do.
    fn of_op(lens: Lens, op: Op) -> Option<Self> {
        let listed = lens.attrs(op).entries().iter().find(|(name, _)| name.as_str().ends_with("indexing_maps"));
        let accesses = match listed.and_then(|(_, maps)| maps.as_array()) {
            Some(maps) => {
                let pairs = maps.iter().zip(lens.operands(op));
                pairs.map(|(&map, value)| Access::new(lens, map, Some(value))).collect::<Option<_>>()?
            }
            None => {
                let buffer = lens.operands(op).find(|&value| lens.ty(value).is_memref())?;
                vec![Access::new(lens, lens.attr(op, "map")?, Some(buffer))?]
            }
        };
        Self::new(accesses)
    }

    fn input_name(&self, input: usize) -> String {
        if input < self.dims { format!("d{input}") } else { format!("s{}", input - self.dims) }
    }

    fn names(&self, inputs: impl Iterator<Item = usize>) -> String {
        inputs.map(|input| self.input_name(input)).collect::<Vec<_>>().join(", ")
    }

    /// The iterations that differ from this one only in the swept dimensions. None if they are too many.
    fn sweep(&self, iteration: &[u32], sizes: &[u32]) -> Vec<Vec<u32>> {
        let count = self.swept.iter().fold(1u64, |count, &dim| count.saturating_mul(sizes[dim].into()));
        let nth = |mut number: u32| {
            let mut other = iteration.to_vec();
            for &dim in &self.swept {
                (other[dim], number) = (number % sizes[dim], number / sizes[dim]);
            }
            other
        };
        if self.swept.is_empty() || count > MAX_SWEPT { Vec::new() } else { (0..count as u32).map(nth).collect() }
    }

    fn section(&self, point: &[u32]) -> Section {
        let sizes: Vec<u32> = self.sizes.iter().map(|size| size.unwrap_or(ASSUMED_SIZE)).collect();
        if sizes.contains(&0) {
            return section("Elements touched", "none", [remark("A dimension is empty, so there is no iteration.")]);
        }
        let iteration = clamped(point, &sizes);
        let sweep = self.sweep(&iteration, &sizes);
        let mut entries = vec![sliders(&iteration, &sizes, |input| self.input_name(input))];
        for access in self.accesses.iter().take(MAX_OPERANDS) {
            entries.extend(self.draw(access, &iteration, &sweep));
        }
        if self.accesses.len() > MAX_OPERANDS {
            entries.push(remark(format!("Only the first {MAX_OPERANDS} operands are drawn.")));
        }
        if !sweep.is_empty() {
            entries
                .push(remark(format!("Shaded: all that is touched over {}.", self.names(self.swept.iter().copied()))));
        }
        let assumed = self.names((0..sizes.len()).filter(|&input| self.sizes[input].is_none()));
        if !assumed.is_empty() {
            entries.push(remark(format!(
                "The range of {assumed} is not known here, and is taken as 0 to {}.",
                ASSUMED_SIZE - 1
            )));
        }
        section("Elements touched", format!("at {iteration:?}"), entries)
    }

    fn draw(&self, access: &Access, iteration: &[u32], sweep: &[Vec<u32>]) -> Vec<Entry> {
        let Some(element) = access.element(iteration) else {
            return vec![remark(format!("The index into {} overflows, or divides by less than 1.", access.name))];
        };
        let name = format!("{}{element:?}", access.name);
        let within = |(&at, &size): (&i64, &i64)| {
            let at = u32::try_from(at).ok().filter(|&at| at < u32::MAX / 2 && (size < 0 || i64::from(at) < size))?;
            Some((at, u32::try_from(size).unwrap_or((at + 1).next_multiple_of(ASSUMED_SIZE))))
        };
        let Some((around, shape)) = element.iter().zip(&access.shape).map(within).collect::<Option<(Vec<_>, Vec<_>)>>()
        else {
            return vec![Entry::Line(vec![code(name), plain(" is out of bounds.")])];
        };
        if shape.is_empty() {
            return vec![Entry::Line(vec![code(&access.name), plain(" is the same in every iteration.")])];
        }
        let touched: FxHashSet<Vec<i64>> = sweep.iter().filter_map(|other| access.element(other)).collect();
        // The dimensions that the sweep runs along tell the most, and those of size 1 the least.
        let is_swept = |dim: usize| self.swept.iter().any(|&swept| depends_on(access.indices[dim], swept));
        let mut ranked: Vec<usize> = (0..shape.len()).collect();
        ranked
            .sort_by_key(|&dim| (shape[dim] == 1, !is_swept(dim), if is_swept(dim) { dim } else { shape.len() - dim }));
        let [first, second] = [ranked[0], *ranked.get(1).unwrap_or(&ranked[0])];
        let dims = [first.min(second), first.max(second)];
        let cut = Cut { shape: &shape, around: &around, block: &vec![1; shape.len()], dims };
        let grid = cut.draw(&access.name, |cell| {
            let is_touched = touched.contains(&cell.iter().map(|&at| i64::from(at)).collect::<Vec<_>>());
            let mut point = iteration.to_vec();
            for (index, &at) in access.indices.iter().zip(cell) {
                if let Some(coordinate) = index.as_dim().and_then(|dim| point.get_mut(dim)) {
                    *coordinate = at;
                }
            }
            let mark = if cell == around { Some(Mark::Selected) } else { is_touched.then_some(Mark::Related) };
            GridCell { mark, point, ..GridCell::default() }
        });
        vec![grid, Entry::Line(vec![code(name)])]
    }
}

pub fn of_op(lens: Lens, op: Op, point: &[u32]) -> Option<Section> {
    Some(Nest::of_op(lens, op)?.section(point))
}

/// On the first operand that it indexes, or else by itself.
pub fn of_alias(lens: Lens, map: Attr, users: &[Op], point: &[u32]) -> Vec<Section> {
    let in_use = users.iter().take(MAX_SEARCHED_OPS).filter_map(|&op| Nest::of_op(lens, op)).find_map(|mut nest| {
        nest.accesses = vec![nest.accesses.into_iter().find(|access| access.attr == map)?];
        Some(nest)
    });
    let nest = in_use.or_else(|| Nest::new(vec![Access::new(lens, map, None)?]));
    nest.iter().map(|nest| nest.section(point)).collect()
}
