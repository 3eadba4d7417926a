//! The convolution of StableHLO and of MHLO, and its `#stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>`.

use super::numbers::CONVOLUTION;
use super::syntax::{bracketed, integers, key, parse_tail, print_tail};
use crate::ir::*;
use crate::syntax::{AttrParser, OpParser, OpPrinter, OpState, PResult};

const NUMBERS: &str = "dimension_numbers";
const PADDING: &str = "padding";
const REVERSAL: &str = "window_reversal";
/// Each keyword of `window = {…}`, and the attribute that it stands for.
const WINDOW: [(&str, &str); 5] = [
    ("stride", "window_strides"),
    ("pad", PADDING),
    ("lhs_dilate", "lhs_dilation"),
    ("rhs_dilate", "rhs_dilation"),
    ("reverse", REVERSAL),
];

const INTEGER: AttrRule = AttrRule::new("64-bit signless integer attribute", |attr| attr.as_i64().is_some());
pub const ATTRS: &[AttrDef] = &[
    required_attr(NUMBERS, AttrRule::new("dimension numbers of a convolution", |attr| layouts(attr).is_some())),
    required_attr("feature_group_count", INTEGER),
    required_attr("batch_group_count", INTEGER),
    optional_attr("window_strides", ANY_ATTR),
    optional_attr(PADDING, ANY_ATTR),
    optional_attr("lhs_dilation", ANY_ATTR),
    optional_attr("rhs_dilation", ANY_ATTR),
    optional_attr(REVERSAL, ANY_ATTR),
    optional_attr("precision_config", ARRAY_ATTR),
];

/// A layout has, for each axis, its number among the spatial ones, or one of these.
pub const BATCH_OR_INPUT: i64 = -1;
pub const FEATURE_OR_OUTPUT: i64 = -2;
const UNUSED: i64 = -3;

/// For the input, the kernel and the output: the letters of the two other axes.
const LETTERS: [[&str; 2]; 3] = [["b", "f"], ["i", "o"], ["b", "f"]];

/// The layouts of the input, the kernel and the output.
pub fn layouts(numbers: Attr) -> Option<[&'static [i64]; 3]> {
    let params = numbers.as_dialect(numbers.dialect_name().filter(|name| name.ends_with(".conv"))?)?;
    Some(<&[Attr; 3]>::try_from(params).ok()?.map(|layout| layout.as_i64_array().unwrap_or_default()))
}

/// Where a tensor has its dimensions.
pub struct Axes {
    /// The batch or, in a kernel, the input features.
    pub outer: i64,
    pub feature: i64,
    pub spatial: Vec<i64>,
}

/// Of the input, the kernel and the output.
pub fn axes_of(numbers: Attr) -> Option<[Axes; 3]> {
    Some(layouts(numbers)?.map(|layout| {
        let mut roles: Vec<(i64, i64)> = layout.iter().copied().zip(0..).filter(|&(role, _)| role != UNUSED).collect();
        roles.sort_unstable();
        let mut axes = roles.into_iter().map(|(_, axis)| axis);
        Axes { feature: axes.next().unwrap_or(0), outer: axes.next().unwrap_or(0), spatial: axes.collect() }
    }))
}

fn layouts_text(layouts: [&[i64]; 3]) -> String {
    let [input, kernel, output] = [0, 1, 2].map(|tensor| {
        bracketed(layouts[tensor].iter().map(|&role| match role {
            BATCH_OR_INPUT => LETTERS[tensor][0].to_owned(),
            FEATURE_OR_OUTPUT => LETTERS[tensor][1].to_owned(),
            UNUSED => "?".to_owned(),
            spatial => spatial.to_string(),
        }))
    });
    format!("{input}x{kernel}->{output}")
}

/// `name` is the attribute's, such as `mhlo.conv`.
pub fn parse_attr(name: &str, parser: &mut AttrParser) -> PResult<Attr> {
    parser.expect("<")?;
    let numbers = parse_numbers(name, parser)?;
    parser.expect(">").map(|()| numbers)
}

fn parse_numbers(name: &str, parser: &mut AttrParser) -> PResult<Attr> {
    let at = parser.at();
    let layouts = if parser.eat("raw") { parse_raw_layouts(parser)? } else { parse_layouts(parser)? };
    for layout in &layouts {
        let mut roles: Vec<i64> = layout.iter().copied().filter(|&role| role != UNUSED).collect();
        roles.sort_unstable();
        if roles.len() < 2 || !roles.iter().zip(FEATURE_OR_OUTPUT..).all(|(&role, wanted)| role == wanted) {
            return Err(parser.error_at(at, "expected each dimension of a convolution's layout exactly once"));
        }
    }
    let layouts = layouts.each_ref().map(Vec::as_slice);
    Ok(Attr::dialect(name, &layouts.map(Attr::i64_array), &format!("<{}>", layouts_text(layouts))))
}

fn parse_layouts(parser: &mut AttrParser) -> PResult<[Vec<i64>; 3]> {
    let mut layouts: [Vec<i64>; 3] = Default::default();
    for ((layout, letters), after) in layouts.iter_mut().zip(LETTERS).zip([Some("x"), Some("->"), None]) {
        parser.expect("[")?;
        *layout = parser.list_until("]", |parser| {
            let mut roles = [(letters[0], BATCH_OR_INPUT), (letters[1], FEATURE_OR_OUTPUT), ("?", UNUSED)].into_iter();
            roles.find(|role| parser.eat(role.0)).map_or_else(|| parser.integer(), |role| Ok(role.1))
        })?;
        after.map_or(Ok(()), |token| parser.expect(token))?;
    }
    Ok(layouts)
}

fn parse_raw_layouts(parser: &mut AttrParser) -> PResult<[Vec<i64>; 3]> {
    const MAX_RANK: usize = 64;
    let mut layouts: [Vec<i64>; 3] = Default::default();
    while parser.peek() != b'>' {
        let (at, name) = (parser.at(), key(parser)?);
        let field = CONVOLUTION.fields.iter().position(|&field| field == name);
        let field =
            field.ok_or_else(|| parser.error_at(at, "expected a field of a convolution's dimension numbers"))?;
        let (axes, first_role) = match field % 3 {
            0 => (vec![parser.integer()?], BATCH_OR_INPUT),
            1 => (vec![parser.integer()?], FEATURE_OR_OUTPUT),
            _ => (integers(parser)?, 0),
        };
        let layout = &mut layouts[field / 3];
        for (axis, role) in axes.into_iter().zip(first_role..) {
            let axis = usize::try_from(axis).ok().filter(|&axis| axis < MAX_RANK);
            let axis =
                axis.ok_or_else(|| parser.error_at(at, format!("expected dimensions from 0 to {}", MAX_RANK - 1)))?;
            layout.resize(layout.len().max(axis + 1), UNUSED);
            layout[axis] = role;
        }
        parser.eat(",");
    }
    Ok(layouts)
}

pub fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let dialect = state.name.dialect();
    let operands = parser.operands_between("(", ")")?;
    ["dim_numbers", "="].into_iter().try_for_each(|token| parser.expect(token))?;
    state.set_attr(NUMBERS, parse_numbers(&format!("{dialect}.conv"), parser)?);
    [",", "window", "=", "{"].into_iter().try_for_each(|token| parser.expect(token))?;
    for (name, value) in parser.list_until("}", |parser| parse_window_entry(parser, dialect == "mhlo"))? {
        state.set_attr(name, value);
    }
    parse_tail(parser, state, &operands)
}

/// MHLO keeps as tensors the lists that StableHLO keeps as arrays.
fn parse_window_entry(parser: &mut AttrParser, is_tensor: bool) -> PResult<(&'static str, Attr)> {
    let (at, word) = (parser.at(), key(parser)?);
    let entry = WINDOW.iter().find(|entry| entry.0 == word);
    let name = entry.ok_or_else(|| parser.error_at(at, "expected stride, pad, lhs_dilate, rhs_dilate or reverse"))?.1;
    let tensor = |shape: &[i64], element, values| Attr::dense(Dense::from_i64s(Type::tensor(shape, element), values));
    parser.expect("[")?;
    if name == PADDING {
        let pairs = parser.list_until("]", integers)?;
        if pairs.iter().any(|pair| pair.len() != 2) {
            return Err(parser.error_at(at, "expected the padding of each dimension to have 2 elements"));
        }
        return Ok((name, tensor(&[pairs.len() as i64, 2], Type::i64(), pairs.concat())));
    }
    let values =
        parser.list_until("]", |parser| match ["false", "true"].into_iter().position(|word| parser.eat(word)) {
            Some(truth) => Ok(truth as i64),
            None => parser.integer(),
        })?;
    let element = if name == REVERSAL { Type::i1() } else { Type::i64() };
    let truths = || values.iter().map(|&value| Attr::bool(value != 0)).collect();
    let list = match (is_tensor, name) {
        (true, _) => tensor(&[values.len() as i64], element, values),
        (false, REVERSAL) => Attr::new(AttrKind::DenseArray { element, values: truths() }),
        (false, _) => Attr::i64_array(&values),
    };
    Ok((name, list))
}

/// `None` for an attribute that is not a list of the usual kind; it stays in the dictionary.
fn window_text(name: &str, value: Attr) -> Option<String> {
    let values = match value.kind() {
        AttrKind::I64Array(values) => values.to_vec(),
        AttrKind::DenseArray { values, .. } => values.iter().map(|value| value.as_i64()).collect::<Option<_>>()?,
        _ => value.as_dense().filter(|dense| dense.len() <= 256)?.to_i64s()?,
    };
    Some(match name {
        PADDING if values.len() % 2 == 1 => return None,
        PADDING => bracketed(values.chunks(2).map(bracketed)),
        REVERSAL => bracketed(values.iter().map(|&value| value != 0)),
        _ => bracketed(values),
    })
}

pub fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let numbers = layouts_text(ir.attr(op, NUMBERS).and_then(layouts).unwrap_or_default());
    let entry = |&(word, name): &(&str, &'static str)| {
        Some((name, format!("{word} = {}", window_text(name, ir.attr(op, name)?)?)))
    };
    let (mut elided, window): (Vec<&str>, Vec<String>) = WINDOW.iter().filter_map(entry).unzip();
    elided.push(NUMBERS);
    printer.write("(");
    printer.values(ir.operands(op));
    printer.write(&format!(") dim_numbers = {numbers}, window = {{{}}}", window.join(", ")));
    print_tail(printer, op, &elided);
}
