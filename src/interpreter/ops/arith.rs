//! The arith and index dialects, with the LLVM ops that mean the same.

use super::Table;
use crate::interpreter::code::Instr;
use crate::interpreter::scalar::{DIVIDES, Format, Scalar, casts, floats, ints, lane};
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site};

pub static OPS: Table = &[
    ("arith.constant index.constant index.bool.constant", |site| site.constant(site.attr("value")?)),
    ("index.sizeof", |site| site.set(Datum::Bits(64))),
    ("arith.addi index.add llvm.add", |site| site.scalar(ints::add)),
    ("arith.subi index.sub llvm.sub", |site| site.scalar(ints::sub)),
    ("arith.muli index.mul llvm.mul", |site| site.scalar(ints::mul)),
    ("arith.divsi index.divs llvm.sdiv", |site| division(site, ints::div_signed)),
    ("arith.divui index.divu llvm.udiv", |site| division(site, ints::div_unsigned)),
    ("arith.remsi index.rems llvm.srem", |site| division(site, ints::rem_signed)),
    ("arith.remui index.remu llvm.urem", |site| division(site, ints::rem_unsigned)),
    ("arith.ceildivsi index.ceildivs", |site| division(site, ints::ceil_div_signed)),
    ("arith.ceildivui index.ceildivu", |site| division(site, ints::ceil_div_unsigned)),
    ("arith.floordivsi index.floordivs", |site| division(site, ints::floor_div_signed)),
    ("arith.andi index.and llvm.and llvm.intr.ptrmask", |site| site.scalar(ints::and)),
    ("arith.ori index.or llvm.or", |site| site.scalar(ints::or)),
    ("arith.xori index.xor llvm.xor", |site| site.scalar(ints::xor)),
    ("arith.shli index.shl llvm.shl", |site| site.scalar(ints::shl)),
    ("arith.shrsi index.shrs llvm.ashr", |site| site.scalar(ints::shr_signed)),
    ("arith.shrui index.shru llvm.lshr", |site| site.scalar(ints::shr_unsigned)),
    ("arith.maxsi index.maxs llvm.intr.smax", |site| site.scalar(ints::max_signed)),
    ("arith.maxui index.maxu llvm.intr.umax", |site| site.scalar(ints::max_unsigned)),
    ("arith.minsi index.mins llvm.intr.smin", |site| site.scalar(ints::min_signed)),
    ("arith.minui index.minu llvm.intr.umin", |site| site.scalar(ints::min_unsigned)),
    ("arith.addui_extended", |site| {
        two_results(site, [ints::add, |f, a, b, _| Ok((((a as u128 + b as u128) >> f.width()) as u64) & 1)])
    }),
    ("arith.mulsi_extended", |site| two_results(site, [ints::mul, ints::mul_high_signed])),
    ("arith.mului_extended", |site| two_results(site, [ints::mul, ints::mul_high_unsigned])),
    ("arith.cmpi llvm.icmp", |site| compare_ints(site, "predicate")),
    ("index.cmp", |site| compare_ints(site, "pred")),
    ("arith.addf llvm.fadd", |site| site.scalar(floats::add)),
    ("arith.subf llvm.fsub", |site| site.scalar(floats::sub)),
    ("arith.mulf llvm.fmul", |site| site.scalar(floats::mul)),
    ("arith.divf llvm.fdiv", |site| site.scalar(floats::div)),
    ("arith.remf llvm.frem", |site| site.scalar(|f, a, b, _| floats::binary(f, a, b, libm::fmod))),
    ("arith.negf llvm.fneg", |site| site.scalar(floats::neg)),
    ("arith.maximumf llvm.intr.maximum", |site| site.scalar(floats::maximum)),
    ("arith.minimumf llvm.intr.minimum", |site| site.scalar(floats::minimum)),
    ("arith.maxnumf llvm.intr.maxnum", |site| site.scalar(floats::max_number)),
    ("arith.minnumf llvm.intr.minnum", |site| site.scalar(floats::min_number)),
    ("arith.cmpf llvm.fcmp", |site| with_mode(site, floats::compare, site.case("predicate").or_malformed()?)),
    ("arith.extsi arith.trunci arith.index_cast index.casts llvm.sext llvm.trunc", |site| site.scalar(casts::signed)),
    ("arith.extui arith.index_castui index.castu llvm.zext", |site| site.scalar(casts::unsigned)),
    ("llvm.ptrtoint llvm.inttoptr llvm.addrspacecast", |site| site.scalar(casts::unsigned)),
    ("arith.bitcast tensor.bitcast", |site| site.scalar(|f, a, _, _| Ok(f.wrap(a)))),
    ("arith.sitofp llvm.sitofp", |site| site.scalar(casts::signed_to_float)),
    ("arith.uitofp llvm.uitofp", |site| site.scalar(casts::unsigned_to_float)),
    ("arith.fptosi llvm.fptosi", |site| site.scalar(casts::float_to_signed)),
    ("arith.fptoui llvm.fptoui", |site| site.scalar(casts::float_to_unsigned)),
    ("arith.extf llvm.fpext llvm.fptrunc", |site| site.scalar(casts::float)),
    ("arith.truncf", |site| with_mode(site, casts::float, site.case("roundingmode").unwrap_or(0))),
    ("arith.select llvm.select", select),
];

fn division(site: &mut Site, function: Scalar) -> Outcome<()> {
    let mut format = site.format()?;
    format.flags |= DIVIDES;
    site.scalar_with(function, format)
}

pub fn with_mode(site: &mut Site, function: Scalar, mode: i64) -> Outcome<()> {
    site.scalar_with(function, site.format()?.with_mode(mode as u8))
}

fn compare_ints(site: &mut Site, predicate: &str) -> Outcome<()> {
    let function = site.case(predicate).and_then(|number| ints::COMPARISONS.get(number as usize));
    site.scalar(*function.or_malformed()?)
}

/// Each result is a function of the first and the last operand.
pub fn two_results(site: &mut Site, functions: [Scalar; 2]) -> Outcome<()> {
    let first = site.format()?;
    let formats = [first, Format::new(first.from, Element::of(site.result_type(1)?)?)];
    site.kernel(move |machine, operands| {
        let last = operands.len() - 1;
        let result = |which: usize| {
            machine.map_lanes(formats[which].to, &operands, |index| {
                let (a, b) = (lane(&operands[0], index), lane(&operands[last], index));
                formats[which].apply(functions[which], &a, &b, &a)
            })
        };
        (0..2).map(result).collect()
    })
}

/// Poison in the operand that is not chosen does no harm.
fn select(site: &mut Site) -> Outcome<()> {
    let (slots, to) = (site.operand_slots(0..3)?, site.result()?);
    if !site.operand_type(0)?.is_shaped() {
        site.emit(Instr::Select { condition: slots[0], choices: [slots[1], slots[2]], to });
        return Ok(());
    }
    let element = Element::of(site.result_type(0)?)?;
    site.kernel1(move |machine, operands| {
        machine.map_lanes(element, &operands, |index| {
            Ok(match lane(&operands[0], index) {
                Datum::Bits(holds) => lane(&operands[if holds != 0 { 1 } else { 2 }], index),
                _ => Datum::Poison,
            })
        })
    })
}
