//! The attributes whose syntax is C++ upstream.

use super::convolution;
use super::numbers::{DOT, GATHER, OUTPUT_ALIAS, SCATTER};
use super::subject::shape_text;
use super::syntax::key;
use crate::ir::{Attr, DYNAMIC, Float, FloatKind};
use crate::syntax::{AttrParser, PResult, write_float};

const BOUNDS: &str = "stablehlo.bounds";
const ACCURACY: &str = "stablehlo.result_accuracy";

pub const DEFAULT_ACCURACY: &str = "#stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>";

pub fn parse(name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>> {
    Some(match name {
        "stablehlo.conv" => convolution::parse_attr(name, parser),
        BOUNDS => parse_bounds(parser, &["<"], ">"),
        // Another spelling of the same.
        "stablehlo.type_extensions" => {
            parse_bounds(parser, &["<", "bounds", "=", "["], "]").and_then(|bounds| parser.expect(">").map(|()| bounds))
        }
        ACCURACY => parse_accuracy(parser),
        _ => [&DOT, &GATHER, &SCATTER, &OUTPUT_ALIAS].iter().find(|structure| structure.name == name)?.parse(parser),
    })
}

fn parse_bounds(parser: &mut AttrParser, opening: &[&str], close: &str) -> PResult<Attr> {
    opening.iter().try_for_each(|token| parser.expect(token))?;
    let bounds = parser.list_until(close, |parser| if parser.eat("?") { Ok(DYNAMIC) } else { parser.integer() })?;
    Ok(Attr::dialect(
        BOUNDS,
        &[Attr::i64_array(&bounds)],
        &format!("<{}>", shape_text(&bounds).trim_matches(['[', ']'])),
    ))
}

/// Tolerances of 0 are left out.
fn parse_accuracy(parser: &mut AttrParser) -> PResult<Attr> {
    let (mut atol, mut rtol, mut ulps) = (0.0, 0.0, 0);
    parser.expect("<")?;
    while !parser.eat("mode") {
        match (parser.at(), key(parser)?) {
            (_, "atol") => atol = parser.float_literal()?,
            (_, "rtol") => rtol = parser.float_literal()?,
            (_, "ulps") => ulps = parser.integer()?,
            (at, _) => return Err(parser.error_at(at, "expected atol, rtol, ulps or mode")),
        }
        parser.expect(",")?;
    }
    parser.expect("=")?;
    let mode = parser.stripped_attr("stablehlo.result_accuracy_mode")?;
    parser.expect(">")?;
    let mut text = String::from("<");
    for (name, tolerance) in [("atol = ", atol), ("rtol = ", rtol)] {
        if tolerance != 0.0 {
            text += name;
            write_float(&mut text, Float::from_f64(FloatKind::F64, tolerance));
            text += ", ";
        }
    }
    if ulps != 0 {
        text += &format!("ulps = {ulps}, ");
    }
    Ok(Attr::dialect(
        ACCURACY,
        &[Attr::f64(atol), Attr::f64(rtol), Attr::i64(ulps), mode],
        &format!("{text}mode = {mode}>"),
    ))
}
