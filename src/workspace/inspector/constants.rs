//! A constant tensor's shape, range and histogram.

use super::{remark, section};
use crate::dialects::quant::Storage;
use crate::ir::{Dense, Ir, Op, Type};
use crate::syntax::short_number;
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{Entry, Section};
use crate::workspace::scene::Lens;

/// Of a larger constant, evenly spaced elements stand for all, so that a click stays quick.
const MAX_SAMPLES: usize = 1 << 18;
const BINS: usize = 32;

pub fn constant(lens: Lens, op: Op) -> Option<Section> {
    describe(&lens, op)
}

fn describe(ir: &Ir, op: Op) -> Option<Section> {
    let value = ir.attr(op, "value").filter(|value| value.is_elements() && ir.operand_count(op) == 0)?;
    let ty = value.ty()?;
    let sizes: Vec<String> = ty.shape()?.iter().map(i64::to_string).collect();
    let shape = if sizes.is_empty() { "scalar".to_owned() } else { sizes.join(" × ") };
    let mut entries = vec![Entry::Field("Shape".into(), vec![code(shape), plain(" of "), code(ty.element_or_self())])];
    if let Some(dense) = value.as_dense() {
        let storage = ir.result_types(op).next().and_then(|ty| Storage::of(ty.element_or_self()));
        entries.extend(distribution(dense, storage.is_some_and(|storage| !storage.is_signed)));
    }
    let count = ty.element_count().and_then(|count| usize::try_from(count).ok());
    Some(section("Constant", count.map_or(String::new(), |count| counted(count, "element")), entries))
}

/// Quantized types keep unsigned integers in signless ones; `is_unsigned` says so.
fn samples(dense: &Dense, is_unsigned: bool) -> Vec<f64> {
    let element = dense.ty().element_or_self();
    let read_as = element
        .int_width()
        .filter(|_| is_unsigned)
        .map_or(element, |width| Type::int_with_sign(width, crate::ir::Signedness::Unsigned));
    let at = |index| match dense.float_at(index) {
        Some(float) => Some(float.to_f64()),
        None => Some(dense.int_at(index)?.to_i64_as(read_as)? as f64),
    };
    let count = if dense.is_splat() { dense.len().min(1) } else { dense.len() };
    // An odd stride does not keep to a few channels, whose number is mostly a power of two.
    let indices = (0..count).step_by(count.div_ceil(MAX_SAMPLES) | 1);
    indices.map(at).collect::<Option<_>>().filter(|_| !element.is_complex()).unwrap_or_default()
}

fn distribution(dense: &Dense, is_unsigned: bool) -> Vec<Entry> {
    let all = samples(dense, is_unsigned);
    let finite: Vec<f64> = all.iter().copied().filter(|value| value.is_finite()).collect();
    let is_float = dense.ty().element_or_self().is_float();
    let text = |value: f64| if is_float { short_number(value) } else { value.to_string() };
    let (low, high) = finite.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    let mut entries = Vec::new();
    if low == high {
        entries.push(Entry::Field("Value".into(), vec![code(text(low))]));
    } else if low < high {
        entries.push(Entry::Field("Range".into(), vec![code(text(low)), plain(" to "), code(text(high))]));
        let bins = if is_float { BINS } else { BINS.min(((high - low) as usize).saturating_add(1)) };
        entries.push(Entry::Histogram {
            low: text(low),
            high: text(high),
            counts: histogram(&finite, low, high, bins),
        });
    }
    if finite.len() < all.len() {
        let count = if dense.is_splat() { dense.len() } else { all.len() - finite.len() };
        entries.push(Entry::Field("Infinite or NaN".into(), vec![plain(counted(count, "element"))]));
    }
    if !dense.is_splat() && (1..dense.len()).contains(&all.len()) {
        entries.push(remark(format!("From a sample of {}.", counted(all.len(), "element"))));
    }
    entries
}

fn histogram(values: &[f64], low: f64, high: f64, bins: usize) -> Vec<u32> {
    let mut counts = vec![0; bins];
    for value in values {
        // Halved, because the whole range of f64 would overflow.
        let fraction = (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0);
        counts[((fraction * bins as f64) as usize).min(bins - 1)] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(constant: &str) -> Vec<Entry> {
        let ir = crate::dialects::read(format!("%0 = {constant}")).unwrap();
        describe(&ir, ir.children(ir.root()).next().unwrap()).unwrap().entries
    }

    #[test]
    fn counts_each_element_once() {
        let found = entries("arith.constant dense<[[1, 3], [3, 4]]> : tensor<2x2xi32>");
        assert_eq!(found[0], Entry::Field("Shape".into(), vec![code("2 × 2"), plain(" of "), code("i32")]));
        assert_eq!(found[2], Entry::Histogram { low: "1".into(), high: "4".into(), counts: vec![1, 0, 2, 1] });
    }

    #[test]
    fn sets_infinities_aside_and_reads_a_huge_splat_once() {
        let found = entries("arith.constant dense<[0x7F800000, -0.5, 2.0]> : tensor<3xf32>");
        assert_eq!(found[1], Entry::Field("Range".into(), vec![code("-0.5"), plain(" to "), code("2")]));
        assert_eq!(found[3], Entry::Field("Infinite or NaN".into(), vec![plain("1 element")]));
        let found = entries("arith.constant dense<1.5> : tensor<1000000x1000000xf32>");
        assert_eq!(found[1..], [Entry::Field("Value".into(), vec![code("1.5")])]);
    }

    #[test]
    fn reads_unsigned_storage_as_unsigned() {
        let ty = "tensor<2x!quant.uniform<u8:f32, 1.0>>";
        let found = entries(&format!("stablehlo.constant() {{value = dense<[-1, 3]> : tensor<2xi8>}} : () -> {ty}"));
        assert_eq!(found[1], Entry::Field("Range".into(), vec![code("3"), plain(" to "), code("255")]));
    }
}
