//! Where each of Triton's layouts puts the elements of a tensor, within one thread block.

use super::layout_text::{Fields, LaidOut, expanded};
use super::linear_layout::Level::{Lane, Offset, Register, Warp};
use super::linear_layout::LinearLayout;
use crate::ir::Preamble;

const MAX_RANK: usize = 8;
/// Of an element's index, and of a number at any level.
const MAX_BITS: u32 = 30;

/// Each error is a clause that says why the layout cannot be worked out.
type Built = Result<LinearLayout, String>;
type Builder = fn(&Fields, &[u64], &Preamble) -> Built;

pub enum Layout {
    Distributed(LinearLayout),
    /// Along `dim`, runs of `vector` elements stay together.
    Shared {
        map: LinearLayout,
        dim: usize,
        vector: u64,
    },
}

impl Layout {
    pub fn new(value: &LaidOut, preamble: &Preamble) -> Result<Self, String> {
        let fields = Fields::new(&value.layout);
        let layout = if fields.kind == "#ttg.swizzled_shared" {
            // Leading dimensions that the layout lacks count buffers.
            let buffers = value.shape.len().saturating_sub(fields.order()?.len());
            swizzled(&fields, &checked_shape(&value.shape[buffers..])?)?
        } else {
            Self::Distributed(builder(fields.kind)?(&fields, &checked_shape(&value.shape)?, preamble)?)
        };
        let (Self::Distributed(map) | Self::Shared { map, .. }) = &layout;
        if map.bases.iter().any(|bases| bases.len() > MAX_BITS as usize) {
            return Err("it is too large".into());
        }
        Ok(layout)
    }
}

fn checked_shape(shape: &[i64]) -> Result<Vec<u64>, String> {
    let sizes = shape.iter().map(|&size| u64::try_from(size).ok().filter(|size| size.is_power_of_two()));
    let sizes: Vec<u64> = sizes.collect::<Option<_>>().ok_or("its sizes must be powers of two")?;
    if sizes.is_empty() || sizes.len() > MAX_RANK || sizes.iter().map(|size| size.ilog2()).sum::<u32>() > MAX_BITS {
        return Err(format!("it must have 1 to {MAX_RANK} dimensions, and at most 2^{MAX_BITS} elements"));
    }
    Ok(sizes)
}

fn order_of_rank(fields: &Fields, rank: usize) -> Result<Vec<usize>, String> {
    let order = fields.order()?;
    if order.len() == rank { Ok(order) } else { Err(format!("its `order` must list {rank} dimensions")) }
}

fn builder(kind: &str) -> Result<Builder, String> {
    Ok(match kind {
        "#ttg.blocked" => |fields, shape, _| blocked(fields, shape, None),
        "#ttg.nvidia_mma" => |fields, shape, _| mma(fields, shape, None),
        "#ttg.linear" => |fields, shape, _| linear(fields, shape),
        "#ttg.slice" => slice,
        "#ttg.dot_op" => dot_operand,
        other => return Err(format!("opscope does not know the layout {other:.40}")),
    })
}

/// As an operand of a dot, each thread holds all of the `contracted` dimension.
fn blocked(fields: &Fields, shape: &[u64], contracted: Option<usize>) -> Built {
    let levels = [(Register, "sizePerThread"), (Lane, "threadsPerWarp"), (Warp, "warpsPerCTA")];
    fields.allow_only(&[levels[0].1, levels[1].1, levels[2].1, "order"])?;
    let (order, mut layout) = (order_of_rank(fields, shape.len())?, LinearLayout::unit(shape.len()));
    for (level, name) in levels {
        let counts = fields.sizes(name, shape.len())?;
        for &dim in &order {
            match (contracted == Some(dim), level) {
                (false, _) => layout.extend(level, dim, counts[dim]),
                (true, Register) => layout.extend(level, dim, shape[dim]),
                (true, _) => layout.replicate(level, counts[dim]),
            }
        }
    }
    layout.fit(shape, &order);
    if contracted.is_none() {
        layout.drop_repeated_registers();
    }
    Ok(layout)
}

/// The result of NVIDIA's matrix instructions or, given its contracted dimension and `kWidth`, an operand.
///
/// In all three, a lane holds a few neighbours along the inner dimension, four lanes make a row, and a warp makes eight
/// rows. Further registers repeat that over the instruction's tile, first across rows.
fn mma(fields: &Fields, shape: &[u64], operand: Option<(usize, u64)>) -> Built {
    fields.allow_only(&["versionMajor", "versionMinor", "warpsPerCTA", "instrShape"])?;
    let rank = shape.len();
    let (rows, columns) = (rank.saturating_sub(2), rank - 1);
    let mut warp_order: Vec<usize> = (0..rank).rev().collect();
    let tile = match (fields.text("versionMajor")?, rank) {
        ("2", 2 | 3) => fields.sizes("instrShape", rank)?.split_off(rows),
        ("3", 2) => {
            warp_order.reverse();
            fields.sizes("instrShape", 3)?
        }
        _ => return Err("opscope knows MMA version 2 on two or three dimensions, and version 3 on two".into()),
    };
    if tile[0] != 16 || tile[1] < 8 {
        return Err("opscope knows MMA instructions of 16 rows and at least 8 columns".into());
    }
    let (inner, outer, width, inner_size, outer_size) = match operand {
        None => (columns, rows, 2, tile[1], 16),
        Some((dim, width)) if dim == columns => (columns, rows, width, width * 8, 16),
        Some((_, width)) => (rows, columns, width, width * 8, 8),
    };
    let mut layout = LinearLayout::unit(rank);
    layout.extend(Register, inner, width);
    layout.extend(Lane, inner, 4);
    layout.extend(Lane, outer, 8);
    layout.extend(Register, outer, outer_size / 8);
    layout.extend(Register, inner, inner_size / (4 * width));
    let warps = fields.sizes("warpsPerCTA", rank)?;
    for dim in warp_order {
        if operand.is_some() && dim == inner {
            layout.replicate(Warp, warps[dim]);
        } else {
            layout.extend(Warp, dim, warps[dim]);
        }
    }
    layout.fit(shape, &[inner, outer, 0][..rank]);
    Ok(layout)
}

fn dot_operand(fields: &Fields, shape: &[u64], preamble: &Preamble) -> Built {
    fields.allow_only(&["opIdx", "parent", "kWidth"])?;
    let leading = shape.len().checked_sub(2).ok_or("an operand of a dot must have two dimensions or more")?;
    let contracted = leading + 1 - fields.below("opIdx", 2)?;
    let parent = expanded(fields.text("parent")?, preamble);
    match Fields::new(&parent) {
        parent if parent.kind == "#ttg.blocked" => blocked(&parent, shape, Some(contracted)),
        parent if parent.kind == "#ttg.nvidia_mma" => mma(&parent, shape, Some((contracted, fields.size("kWidth")?))),
        parent => Err(format!("opscope does not know the operands of {:.40}", parent.kind)),
    }
}

/// The parent's layout of a tensor with one more dimension, of size 1.
fn slice(fields: &Fields, shape: &[u64], preamble: &Preamble) -> Built {
    fields.allow_only(&["dim", "parent"])?;
    if shape.len() == MAX_RANK {
        return Err(format!("its parent has more than {MAX_RANK} dimensions"));
    }
    let (dim, mut whole) = (fields.below("dim", shape.len() + 1)?, shape.to_vec());
    whole.insert(dim, 1);
    let parent = expanded(fields.text("parent")?, preamble);
    let parent = Fields::new(&parent);
    let mut layout = builder(parent.kind)?(&parent, &whole, preamble)?;
    for indices in layout.bases.iter_mut().flatten().chain([&mut layout.shape]) {
        indices.remove(dim);
    }
    layout.drop_repeated_registers();
    Ok(layout)
}

fn linear(fields: &Fields, shape: &[u64]) -> Built {
    let (names, rank) = (["register", "lane", "warp"], shape.len());
    fields.allow_only(&names)?;
    let mut layout = LinearLayout::unit(rank);
    for (level, name) in names.into_iter().enumerate() {
        layout.bases[level] = fields.bases(name, rank)?;
    }
    for (dim, size) in layout.shape.iter_mut().enumerate() {
        *size = layout.bases.iter().flatten().map(|basis| (basis[dim] + 1).next_power_of_two()).max().unwrap_or(1);
    }
    // The tile repeats first along the dimensions that its registers run along.
    let registers = &mut layout.bases[Register as usize];
    let along = registers.iter().filter_map(|basis| basis.iter().position(|&index| index != 0));
    let order: Vec<usize> = along.chain((0..rank).rev()).collect();
    registers.retain(|basis| basis.iter().zip(shape).all(|(index, size)| index < size));
    layout.fit(shape, &order);
    Ok(layout)
}

/// Each row is stored whole, with its runs of `vec` elements permuted: a run's number is XORed with the row's phase.
fn swizzled(fields: &Fields, shape: &[u64]) -> Result<Layout, String> {
    fields.allow_only(&["vec", "perPhase", "maxPhase", "order"])?;
    let (vector, per_phase, phases) = (fields.size("vec")?, fields.size("perPhase")?, fields.size("maxPhase")?);
    let (order, mut map) = (order_of_rank(fields, shape.len())?, LinearLayout::unit(shape.len()));
    order.iter().for_each(|&dim| map.extend(Offset, dim, shape[dim]));
    if let [columns, rows, ..] = order[..] {
        for basis in &mut map.bases[Offset as usize] {
            basis[columns] ^= vector * (basis[rows] / per_phase % phases) % shape[columns];
        }
    }
    Ok(Layout::Shared { map, dim: order[0], vector: vector.min(shape[order[0]]) })
}
