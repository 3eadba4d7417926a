//! Integers of more than 64 bits, as in the lowering of an extended multiplication. These are the folders' `Int`s.

use super::{Prepare, Table, entries};
use crate::dialects::arith::IntPredicate;
use crate::interpreter::constants::from_int;
use crate::interpreter::{Datum, OrMalformed, Outcome, Site, cannot_run, trap};
use crate::ir::{Int, Ir, Op, Type};
use std::cmp::{max_by, min_by};

const MAX_WIDTH: u32 = 4096;

static OPS: Table = &[
    ("arith.addi llvm.add", |site| wrapping(site, Int::add)),
    ("arith.subi llvm.sub", |site| wrapping(site, Int::sub)),
    ("arith.muli llvm.mul", |site| wrapping(site, Int::mul)),
    ("arith.andi llvm.and", |site| wrapping(site, Int::and)),
    ("arith.ori llvm.or", |site| wrapping(site, Int::or)),
    ("arith.xori llvm.xor", |site| wrapping(site, Int::xor)),
    ("arith.maxsi llvm.intr.smax", |site| wrapping(site, |a, b| max_by(a.clone(), b.clone(), Int::signed_cmp))),
    ("arith.minsi llvm.intr.smin", |site| wrapping(site, |a, b| min_by(a.clone(), b.clone(), Int::signed_cmp))),
    ("arith.maxui llvm.intr.umax", |site| wrapping(site, |a, b| max_by(a.clone(), b.clone(), Int::unsigned_cmp))),
    ("arith.minui llvm.intr.umin", |site| wrapping(site, |a, b| min_by(a.clone(), b.clone(), Int::unsigned_cmp))),
    ("arith.divsi llvm.sdiv", |site| division(site, Int::signed_div)),
    ("arith.divui llvm.udiv", |site| division(site, Int::unsigned_div)),
    ("arith.remsi llvm.srem", |site| division(site, |a, b| a.signed_div(b).and(a.signed_rem(b)))),
    ("arith.remui llvm.urem", |site| division(site, Int::unsigned_rem)),
    ("arith.ceildivsi", |site| division(site, Int::signed_div_ceil)),
    ("arith.ceildivui", |site| division(site, Int::unsigned_div_ceil)),
    ("arith.floordivsi", |site| division(site, Int::signed_div_floor)),
    ("arith.shli llvm.shl", |site| shift(site, Int::shl)),
    ("arith.shrsi llvm.ashr", |site| shift(site, Int::ashr)),
    ("arith.shrui llvm.lshr", |site| shift(site, Int::lshr)),
    ("arith.extsi arith.trunci arith.index_cast llvm.sext llvm.trunc", |site| cast(site, Int::sext)),
    ("arith.extui arith.index_castui llvm.zext", |site| cast(site, Int::zext)),
    ("arith.cmpi llvm.icmp", |site| {
        let predicate = IntPredicate::of(site.ir, site.op).or_malformed()?;
        compile(site, move |a, b| Ok(Some(Int::from_bool(predicate.holds(a, b)))))
    }),
];

pub fn find(ir: &Ir, op: Op) -> Option<Prepare> {
    let is_wide = ir.operand_types(op).take(1).chain(ir.result_types(op).take(1)).any(|ty| ty.int_width() > Some(64));
    if is_wide { entries(OPS).find(|entry| entry.0 == ir.name(op)).map(|entry| entry.1) } else { None }
}

fn width(ty: Type) -> Outcome<u32> {
    let width = ty.bit_width().filter(|width| (1..=MAX_WIDTH).contains(width));
    width.ok_or_else(|| cannot_run(format_args!("works on {ty}, which the interpreter cannot hold")))
}

/// A function of the first and the last operand, where `None` is poison.
fn compile(site: &mut Site, function: impl Fn(&Int, &Int) -> Outcome<Option<Int>> + 'static) -> Outcome<()> {
    let has_promise = ["isExact", "isDisjoint", "nonNeg"].iter().any(|flag| site.ir.has_attr(site.op, flag));
    if has_promise {
        return Err(cannot_run("has a flag that is not checked on integers of more than 64 bits"));
    }
    let width = width(site.operand_type(0)?)?;
    let int = move |datum: &Datum| match datum {
        Datum::Bits(bits) => Some(Int::from_u64(width, *bits)),
        Datum::Wide(int) if int.width() == width => Some(Int::clone(int)),
        _ => None,
    };
    site.kernel1(move |machine, operands| {
        machine.charge(u64::from(width) / 8)?;
        let (Some(a), Some(b)) = (int(&operands[0]), int(&operands[operands.len() - 1])) else {
            return Ok(Datum::Poison);
        };
        Ok(function(&a, &b)?.map_or(Datum::Poison, from_int))
    })
}

/// Whether a result breaks the op's overflow flags, given how to compute it from operands that were widened.
fn overflows(flags: i64, result: &Int, widened: impl Fn(fn(&Int, u32) -> Int) -> Int) -> bool {
    let extensions: [fn(&Int, u32) -> Int; 2] = [Int::sext, Int::zext];
    (0..2).filter(|bit| flags >> bit & 1 == 1).any(|bit| {
        let exact = widened(extensions[bit]);
        exact != extensions[bit](result, exact.width())
    })
}

fn flags(site: &Site) -> i64 {
    site.case("overflowFlags").unwrap_or(0)
}

fn wrapping(site: &mut Site, function: fn(&Int, &Int) -> Int) -> Outcome<()> {
    let flags = flags(site);
    compile(site, move |a, b| {
        let (result, wider) = (function(a, b), 2 * a.width());
        Ok((!overflows(flags, &result, |extend| function(&extend(a, wider), &extend(b, wider)))).then_some(result))
    })
}

fn division(site: &mut Site, function: fn(&Int, &Int) -> Option<Int>) -> Outcome<()> {
    compile(site, move |a, b| {
        let cause = if b.is_zero() { "zero" } else { "-1, which overflows" };
        function(a, b).map(Some).ok_or_else(|| trap(format_args!("divides {} by {cause}", a.to_signed())))
    })
}

fn shift(site: &mut Site, function: fn(&Int, u32) -> Int) -> Outcome<()> {
    let flags = flags(site);
    compile(site, move |a, b| {
        let Some(by) = b.to_u64().filter(|&by| by < a.width().into()).map(|by| by as u32) else { return Ok(None) };
        let result = function(a, by);
        Ok((!overflows(flags, &result, |extend| function(&extend(a, 2 * a.width()), by))).then_some(result))
    })
}

fn cast(site: &mut Site, function: fn(&Int, u32) -> Int) -> Outcome<()> {
    let (flags, width) = (flags(site), width(site.result_type(0)?)?);
    compile(site, move |a, _| {
        let result = function(a, width);
        Ok((!overflows(flags, &result, |_| a.clone())).then_some(result))
    })
}
