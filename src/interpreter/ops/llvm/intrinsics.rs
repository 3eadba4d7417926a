//! The intrinsics on numbers that no other dialect has, and those that are only hints.

use crate::interpreter::ops::Table;
use crate::interpreter::ops::tensor::take;
use crate::interpreter::scalar::ints::{self, saturate_signed};
use crate::interpreter::scalar::{Fault, Format, NO_SIGNED_WRAP, NO_UNSIGNED_WRAP, Scalar, casts, floats, lane};
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site};

pub static OPS: Table = &[
    ("llvm.intr.sadd.with.overflow", |site| with_overflow(site, ints::add, NO_SIGNED_WRAP)),
    ("llvm.intr.uadd.with.overflow", |site| with_overflow(site, ints::add, NO_UNSIGNED_WRAP)),
    ("llvm.intr.ssub.with.overflow", |site| with_overflow(site, ints::sub, NO_SIGNED_WRAP)),
    ("llvm.intr.usub.with.overflow", |site| with_overflow(site, ints::sub, NO_UNSIGNED_WRAP)),
    ("llvm.intr.smul.with.overflow", |site| with_overflow(site, ints::mul, NO_SIGNED_WRAP)),
    ("llvm.intr.umul.with.overflow", |site| with_overflow(site, ints::mul, NO_UNSIGNED_WRAP)),
    ("llvm.intr.sadd.sat", |site| site.scalar(ints::saturating_add_signed)),
    ("llvm.intr.uadd.sat", |site| site.scalar(ints::saturating_add_unsigned)),
    ("llvm.intr.ssub.sat", |site| {
        site.scalar(|f, a, b, _| saturate_signed(f, f.signed(a) as i128 - f.signed(b) as i128))
    }),
    ("llvm.intr.usub.sat", |site| site.scalar(|_, a, b, _| Ok(a.saturating_sub(b)))),
    ("llvm.intr.scmp", |site| site.scalar(|f, a, b, _| Ok(f.wrap(f.signed(a).cmp(&f.signed(b)) as i64 as u64)))),
    ("llvm.intr.ucmp", |site| site.scalar(|f, a, b, _| Ok(f.wrap(a.cmp(&b) as i64 as u64)))),
    ("llvm.intr.fshl", |site| site.scalar(ints::funnel_left)),
    ("llvm.intr.fshr", |site| site.scalar(ints::funnel_right)),
    ("llvm.intr.bswap", |site| site.scalar(|f, a, _, _| Ok(a.swap_bytes() >> (64 - f.width())))),
    ("llvm.intr.bitreverse", |site| site.scalar(|f, a, _, _| Ok(a.reverse_bits() >> (64 - f.width())))),
    ("llvm.intr.lround llvm.intr.llround", |site| {
        site.scalar(|f, a, _, _| casts::whole_to_signed(f, libm::round(f.from.to_f64(a))))
    }),
    ("llvm.intr.lrint llvm.intr.llrint", |site| {
        site.scalar(|f, a, _, _| casts::whole_to_signed(f, libm::rint(f.from.to_f64(a))))
    }),
    ("llvm.intr.is.fpclass", is_class),
    ("llvm.intr.sincos", |site| {
        pair(site, [|f, a, _, _| floats::unary(f, a, libm::sin), |f, a, _, _| floats::unary(f, a, libm::cos)], 0)
    }),
    (
        "llvm.intr.expect llvm.intr.expect.with.probability llvm.intr.ssa.copy llvm.intr.threadlocal.address
         llvm.intr.launder.invariant.group llvm.intr.strip.invariant.group",
        |site| site.kernel1(|_, mut operands| take(&mut operands, 0)),
    ),
    (
        "llvm.fence llvm.intr.prefetch llvm.intr.lifetime.start llvm.intr.lifetime.end llvm.intr.dbg.value
         llvm.intr.dbg.declare llvm.intr.dbg.label llvm.intr.experimental.noalias.scope.decl",
        |_| Ok(()),
    ),
];

fn with_overflow(site: &mut Site, function: Scalar, flag: u8) -> Outcome<()> {
    pair(site, [function; 2], flag)
}

/// A struct of two functions of the operands. With flags, the second is instead whether they would make poison.
fn pair(site: &mut Site, [first, second]: [Scalar; 2], flags: u8) -> Outcome<()> {
    let element = Element::of(site.operand_type(0)?)?;
    let format = Format::new(element, element);
    let mut strict = format;
    strict.flags = flags;
    site.kernel1(move |machine, operands| {
        let at = |index: usize| [0, operands.len() - 1].map(|operand| lane(&operands[operand], index));
        let first = machine.map_lanes(element, &operands, |index| {
            let [a, b] = at(index);
            format.apply(first, &a, &b, &b)
        })?;
        let second =
            machine.map_lanes(if flags == 0 { element } else { Element::BOOL }, &operands, |index| {
                match at(index) {
                    [Datum::Bits(a), Datum::Bits(b)] if flags != 0 => {
                        Ok(Datum::Bits((second(&strict, a, b, b) == Err(Fault::Poison)).into()))
                    }
                    [a, b] => format.apply(second, &a, &b, &b),
                }
            })?;
        Ok(Datum::tuple(vec![first, second]))
    })
}

/// The attribute has a bit for each class: two kinds of NaN, then the numbers from minus to plus infinity.
fn is_class(site: &mut Site) -> Outcome<()> {
    let (wanted, format) = (site.case("bit").or_malformed()?, site.format()?);
    let Element::Float(kind) = format.from else { return false.or_malformed() };
    site.kernel1(move |machine, operands| {
        machine.map_lanes(Element::BOOL, &operands, |index| {
            let Datum::Bits(bits) = lane(&operands[0], index) else { return Ok(Datum::Poison) };
            let value = format.from.to_f64(bits);
            let rank = match value.abs() {
                f64::INFINITY => 3,
                _ if floats::is_normal(&format, bits, 0, 0) == Ok(1) => 2,
                magnitude => u64::from(magnitude != 0.0),
            };
            let class = match value {
                _ if value.is_nan() => bits >> kind.precision().saturating_sub(2) & 1,
                _ if value.is_sign_negative() => 5 - rank,
                _ => 6 + rank,
            };
            Ok(Datum::Bits(wanted as u64 >> class & 1))
        })
    })
}
