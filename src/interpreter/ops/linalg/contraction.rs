//! Matrix products and convolutions on `f32`, without running their bodies.
//!
//! The loop along the output's rows is moved innermost, where the compiler can vectorize it. Each element of the output
//! still gets its terms in the op's own order, so the bits are those that the body would give.

use super::nest::Nest;
use crate::dialects::arith::flags::FASTMATH;
use crate::dialects::arith::{AddF, MulF};
use crate::interpreter::memory::is_same_allocation;
use crate::interpreter::strided::for_each_index;
use crate::interpreter::{Buffer, Datum, Machine, Outcome, Strided};
use crate::ir::{AffineMap, Block, Ir, Op, Type, Value, View};

/// Whether the body adds the product of its first two arguments to the third.
pub fn is_multiply_add(ir: &Ir, body: Block) -> bool {
    let ops: Vec<Op> = ir.ops(body).take(4).collect();
    let (&[a, b, total], &[mul, add, end]) = (ir.arguments(body), &ops[..]) else { return false };
    let takes = |op: Op, x: Value, y: Value| {
        let promises = ["nnan", "ninf"].iter().any(|flag| FASTMATH.is_set(ir, op, flag));
        !promises && (ir.operands(op).eq([x, y]) || ir.operands(op).eq([y, x]))
    };
    (MulF::is(ir, mul) && AddF::is(ir, add) && ir.ty(total) == Type::f32())
        && (takes(mul, a, b) && takes(add, total, ir.result(mul, 0)) && ir.operands(end).eq(ir.results(add)))
}

/// `None` if the operands need the general way.
pub fn run(machine: &mut Machine, maps: &[AffineMap], operands: &[Datum]) -> Outcome<Option<Vec<Datum>>> {
    let [lhs, rhs, output] = operands else { return Ok(None) };
    let is_apart = |input: &Datum| match (input, output) {
        (Datum::MemRef(input), Datum::MemRef(output)) => !is_same_allocation(input.aligned, output.aligned),
        (input, output) => matches!((input, output), (Datum::Tensor(_), Datum::Tensor(_))),
    };
    let dims: Option<Vec<usize>> = maps[2].results.iter().map(|result| result.as_dim()).collect();
    let (Some(&inner), true) = (dims.as_ref().and_then(|dims| dims.last()), is_apart(lhs) && is_apart(rhs)) else {
        return Ok(None);
    };
    let (lhs, rhs, mut total) = (machine.contents(lhs)?, machine.contents(rhs)?, machine.contents(output)?);
    let nest = Nest::new(maps, [&lhs, &rhs, &total].map(|tensor| Strided::dense(tensor.shape())).into())?;
    let has_poison = lhs.has_poison() || rhs.has_poison() || total.has_poison();
    let (Some(a), Some(b), Some(walks), false) = (lhs.as_f32(), rhs.as_f32(), &nest.walks, has_poison) else {
        return Ok(None);
    };
    machine.reserve(total.element(), total.shape())?;
    let steps = [0, 1].map(|operand| walks[operand].strides[inner] as isize);
    let (Buffer::F32(sums), 1) = (total.buffer_mut(), walks[2].strides[inner]) else { return Ok(None) };
    let (mut outer, length) = (nest.sizes.clone(), nest.sizes[inner]);
    outer[inner] = length.min(1);
    for_each_index(&outer, |point| {
        let [x, y, at] = [0, 1, 2].map(|operand| walks[operand].at(point) as usize);
        let row = sums[at..at + length].iter_mut();
        match steps {
            [0, 1] => row.zip(&b[y..]).for_each(|(sum, b)| *sum += a[x] * b),
            [1, 0] => row.zip(&a[x..]).for_each(|(sum, a)| *sum += a * b[y]),
            [from_x, from_y] => (0..).zip(row).for_each(|(step, sum)| {
                *sum += a[x.wrapping_add_signed(step * from_x)] * b[y.wrapping_add_signed(step * from_y)]
            }),
        }
        machine.charge(1 + length as u64 / 8)
    })?;
    sums.iter_mut().filter(|sum| sum.is_nan()).for_each(|sum| *sum = f32::from_bits(0x7FC0_0000));
    machine.overwrite(output, total).map(Some)
}
