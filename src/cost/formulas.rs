//! The work of one run of one op, from its rule, its types and its attributes.
//!
//! The op need not have been verified, so nothing here indexes: what is missing is unknown.

use super::amount::{Amount, Work};
use super::rules::{Formula, Rule, Rules};
use super::sizes::{element_count, memory_bytes, product, stored_bytes};
use crate::dialects::linalg;
use crate::dialects::stablehlo::subject::{Subject, size_at};
use crate::dialects::stablehlo::{convolution, dimensions};
use crate::ir::{Attr, Ir, Op, Type};

/// Past this many window positions along one axis, those in the padding are not told apart.
const MAX_COUNTED_POSITIONS: i64 = 1 << 16;

pub fn work(ir: &Ir, rules: &mut Rules, op: Op) -> Work {
    let rule = rules.of(ir, op);
    let it = Subject { ir, op };
    Work { flops: flops(it, rule, rules).into(), bytes: bytes(it, rule) }
}

fn bytes(it: Subject, rule: Rule) -> Amount {
    let Subject { ir, op } = it;
    let size = |ty| Amount::from(memory_bytes(ty));
    let (read, written) = (ir.operand_types(op).map(size), ir.result_types(op).map(size));
    match rule {
        Rule::Free | Rule::View | Rule::Sequence | Rule::Choice | Rule::Repeat | Rule::While => Amount::ZERO,
        Rule::Slice => written.sum::<Amount>().times(2.into()) + read.skip(1).sum(),
        Rule::Update(operand) => size(it.operand(operand)).times(2.into()),
        Rule::Load => stored_bytes(it.result(0)).into(),
        Rule::Store => stored_bytes(it.operand(0)).into(),
        Rule::Structured => linalg::accessed_types(ir, op).into_iter().map(size).sum(),
        Rule::Unknown if !ir.operand_types(op).chain(ir.result_types(op)).all(Type::is_tensor) => Amount::UNKNOWN,
        Rule::Unknown if !ir.regions(op).is_empty() => Amount::UNKNOWN,
        _ => read.chain(written).sum(),
    }
}

fn flops(it: Subject, rule: Rule, rules: &mut Rules) -> Option<u64> {
    let Subject { ir, op } = it;
    let (inputs, outputs) = (element_count(it.operand(0)), element_count(it.result(0)));
    match rule {
        Rule::Unknown => None,
        Rule::Each(0) => Some(0),
        // Arithmetic on addresses is no part of the model.
        Rule::Each(_) if ir.operand_types(op).chain(ir.result_types(op)).any(Type::is_index) => Some(0),
        Rule::Each(factor) => outputs?.checked_mul(u64::from(factor) + fused_flops(it)),
        Rule::EachInput(factor) => inputs?.checked_mul(factor.into()),
        Rule::Reduce => inputs?.saturating_sub(outputs?).checked_mul(body_flops(it, 0, rules)?),
        Rule::Mean => inputs,
        Rule::Structured => match body_flops(it, 0, rules)? {
            0 => Some(0),
            each => linalg::iteration_count(ir, op)?.checked_mul(each),
        },
        Rule::By(formula) => by_formula(it, formula, rules),
        _ => Some(0),
    }
}

/// Of one run of a region that works on elements; 1 if the op has none.
fn body_flops(it: Subject, region: usize, rules: &mut Rules) -> Option<u64> {
    let ir = it.ir;
    let Some(&region) = ir.regions(it.op).get(region) else { return Some(1) };
    ir.walk_region(region).try_fold(0u64, |sum, op| match rules.of(ir, op) {
        rule @ Rule::Each(_) => sum.checked_add(flops(Subject { ir, op }, rule, rules)?),
        Rule::Free | Rule::View | Rule::Copy | Rule::Slice | Rule::Load | Rule::Choice => Some(sum),
        _ => None,
    })
}

/// For each element of the result: what TFLite's and TensorFlow's fused ops do after their main work.
fn fused_flops(it: Subject) -> u64 {
    let has_activation = it.ir.str_attr(it.op, "fused_activation_function").is_some_and(|name| name != "NONE");
    u64::from(has_activation) + it.attr("fused_ops").and_then(Attr::as_array).map_or(0, |ops| ops.len() as u64)
}

/// Of an op whose every result is a sum of `terms` products.
fn sums_of_products(it: Subject, terms: u64) -> Option<u64> {
    let has_bias = it.attr("fused_activation_function").is_some() && it.operand(2).is_tensor();
    let each = terms.checked_mul(2)?.checked_add(u64::from(has_bias) + fused_flops(it))?;
    element_count(it.result(0))?.checked_mul(each)
}

fn by_formula(it: Subject, formula: Formula, rules: &mut Rules) -> Option<u64> {
    let count = |operand| element_count(it.operand(operand));
    let shape = |operand| it.operand(operand).shape();
    let from_end = |operand, back: usize| product(Some(*shape(operand)?.iter().rev().nth(back)?));
    let outputs = element_count(it.result(0));
    let list = |name| it.attr(name).and_then(dimensions::integers);
    let halvings = |length: u64| u64::from(length.max(1).next_power_of_two().ilog2());
    match formula {
        Formula::Dot => {
            let summed = match it.attr("dot_dimension_numbers") {
                Some(numbers) => {
                    let [_, _, lhs, rhs] = dimensions::of_dot(numbers)?;
                    let sizes = |operand, axes: &[i64]| {
                        let shape = shape(operand)?;
                        product(axes.iter().map(|&axis| size_at(shape, axis)))
                    };
                    sizes(0, &lhs).or_else(|| sizes(1, &rhs))
                }
                None => from_end(0, 0),
            };
            sums_of_products(it, summed?)
        }
        Formula::Einsum => einsum(it),
        Formula::Convolution => general_convolution(it),
        Formula::ReduceWindow => {
            let window = product(list("window_dimensions")?)?;
            outputs?.checked_mul(window.saturating_sub(1))?.checked_mul(body_flops(it, 0, rules)?)
        }
        Formula::SelectAndScatter => {
            let choosing =
                product(list("window_dimensions")?)?.saturating_sub(1).checked_mul(body_flops(it, 0, rules)?);
            count(1)?.checked_mul(choosing?.checked_add(body_flops(it, 1, rules)?)?)
        }
        Formula::Scatter => count(it.ir.operand_count(it.op).checked_sub(1)?)?.checked_mul(body_flops(it, 0, rules)?),
        Formula::Map => outputs?.checked_mul(body_flops(it, 0, rules)?),
        Formula::Sort => {
            let (shape, axis) = (shape(0)?, it.ir.int_attr(it.op, "dimension").unwrap_or(-1));
            let length = product([size_at(shape, if axis < 0 { axis + shape.len() as i64 } else { axis })])?;
            count(0)?.checked_mul(halvings(length))
        }
        Formula::Fft => count(0)?.max(outputs?).checked_mul(5 * halvings(product(list("fft_length")?)?)),
        Formula::Cholesky => Some(count(0)?.checked_mul(from_end(0, 0)?)? / 3),
        Formula::TriangularSolve => count(1)?.checked_mul(from_end(0, 0)?),
        Formula::AddMany => outputs?.checked_mul(it.ir.operand_count(it.op).saturating_sub(1) as u64),
        Formula::MatMul => {
            let is_turned = |names: [&str; 2]| names.iter().any(|name| it.flag(name));
            let of_lhs = from_end(0, usize::from(is_turned(["transpose_a", "adj_x"])));
            sums_of_products(it, of_lhs.or_else(|| from_end(1, usize::from(!is_turned(["transpose_b", "adj_y"]))))?)
        }
        Formula::FullyConnected => sums_of_products(it, from_end(1, 0)?),
        Formula::ConvolutionByLast => sums_of_products(it, product(shape(1)?.split_last()?.1.iter().copied())?),
        Formula::ConvolutionByFirst => sums_of_products(it, product(shape(1)?.split_first()?.1.iter().copied())?),
        Formula::Depthwise => {
            // TFLite's filter starts with a 1, and TensorFlow's with the window.
            let start = usize::from(it.attr("depth_multiplier").is_some());
            sums_of_products(it, product(shape(1)?.get(start..start + 2)?.iter().copied())?)
        }
        Formula::TransposedConvolution => {
            count(2)?.checked_mul(product(shape(1)?.split_last()?.1.iter().copied())?)?.checked_mul(2)
        }
        Formula::FilterGradient => {
            count(2)?.checked_mul(product(it.result(0).shape()?.split_last()?.1.iter().copied())?)?.checked_mul(2)
        }
        Formula::Pool => {
            let window = list("ksize").unwrap_or_else(|| vec![it.int("filter_height"), it.int("filter_width")]);
            outputs?.checked_mul(product(window)?.checked_add(fused_flops(it))?)
        }
        Formula::VectorContraction => {
            linalg::points(it.attr("indexing_maps")?, it.ir.operand_types(it.op))?.checked_mul(2)
        }
    }
}

/// A multiply-add for each combination of the letters' values.
fn einsum(it: Subject) -> Option<u64> {
    let equation = it.attr("equation").or(it.attr("einsum_config"))?.as_str()?;
    let (inputs, output) = equation.split_once("->")?;
    let mut summed = std::collections::BTreeMap::new();
    for (operand, letters) in inputs.split(',').enumerate() {
        let shape = it.operand(operand).shape()?;
        let (first, last) = letters.split_once("...").unwrap_or((letters, ""));
        let sizes = first.chars().zip(shape).chain(last.chars().rev().zip(shape.iter().rev()));
        summed.extend(sizes.filter(|(letter, _)| !output.contains(*letter)).map(|(letter, &size)| (letter, size)));
    }
    sums_of_products(it, product(summed.into_values())?)
}

/// As in XLA, a product with padding, or with a hole of a dilated input, is not counted.
fn general_convolution(it: Subject) -> Option<u64> {
    let [input, kernel, output] = convolution::axes_of(it.attr("dimension_numbers")?)?;
    let shapes = [it.operand(0).shape()?, it.operand(1).shape()?, it.result(0).shape()?];
    let setting = |name, index: usize, default| {
        it.attr(name).and_then(dimensions::integers).and_then(|list| list.get(index).copied()).unwrap_or(default)
    };
    let features =
        [size_at(shapes[1], kernel.outer), size_at(shapes[2], output.outer), size_at(shapes[2], output.feature)];
    let mut flops = product(features)?.checked_mul(2)?;
    for (index, ((&along, &window), &result)) in
        input.spatial.iter().zip(&kernel.spatial).zip(&output.spatial).enumerate()
    {
        let [size, window, results] =
            [size_at(shapes[0], along), size_at(shapes[1], window), size_at(shapes[2], result)];
        let all = product([size.min(1), window, results])?;
        let [stride, low, spread, dilation] = [
            setting("window_strides", index, 1),
            setting("padding", 2 * index, 0),
            setting("lhs_dilation", index, 1).max(1),
            setting("rhs_dilation", index, 1),
        ]
        .map(i128::from);
        let is_inside = |at: i128| at >= 0 && at % spread == 0 && at / spread < size.into();
        let inside = |result: i64| {
            (0..window).filter(|&tap| is_inside(i128::from(result) * stride + i128::from(tap) * dilation - low)).count()
        };
        let is_countable = (1..=MAX_COUNTED_POSITIONS as u64).contains(&all);
        flops = flops.checked_mul(if is_countable { (0..results).map(inside).sum::<usize>() as u64 } else { all })?;
    }
    Some(flops)
}
