//! Reads and checks `!quant.uniform`, `!quant.any` and `!quant.calibrated`.

use super::uniform::{ANY, CALIBRATED, Granularity, Grid, Storage, UNIFORM, Uniform, write_double};
use crate::ir::{Attr, Float, FloatKind, Signedness, Type, limits};
use crate::syntax::{AttrParser, PResult};

pub fn parse_type(name: &str, parser: &mut AttrParser) -> Option<PResult<Type>> {
    let body = match name {
        UNIFORM => uniform,
        ANY => any,
        CALIBRATED => calibrated,
        _ => return None,
    };
    Some(parser.expect("<").and_then(|()| body(parser)).and_then(|ty| parser.expect(">").map(|()| ty)))
}

fn storage(parser: &mut AttrParser) -> PResult<Storage> {
    let at = parser.at();
    let (is_signed, width) = match parser.peek_word().strip_prefix('u').and_then(|digits| digits.parse().ok()) {
        Some(width) => parser.word().map(|_| (false, width)),
        None => {
            let ty = parser.ty()?;
            ty.int_width().map(|width| (ty.signedness() != Some(Signedness::Unsigned), width))
        }
    }
    .ok_or_else(|| parser.error_at(at, "illegal storage type: expected an integer type such as i8 or u8"))?;
    if !(1..=Storage::MAX_WIDTH).contains(&width) {
        return Err(parser.error_at(at, format!("illegal storage type size: {width}")));
    }
    let full = Storage::full(is_signed, width);
    if !parser.eat("<") {
        return Ok(full);
    }
    let min = parser.integer()?;
    parser.expect(":")?;
    let max = parser.integer()?;
    parser.expect(">")?;
    if min < full.min || max > full.max || min >= max {
        return Err(parser.error_at(at, format!("illegal storage minimum and maximum for {full}: ({min}:{max})")));
    }
    Ok(Storage { min, max, ..full })
}

fn expressed(parser: &mut AttrParser) -> PResult<Type> {
    let (at, ty) = (parser.at(), parser.ty()?);
    if ty.is_float() { Ok(ty) } else { Err(parser.error_at(at, "the expressed type must be floating point")) }
}

fn any(parser: &mut AttrParser) -> PResult<Type> {
    let storage = storage(parser)?;
    if !parser.eat(":") {
        return Ok(Type::dialect(ANY, &[storage.to_attr()], &format!("<{storage}>")));
    }
    let expressed = expressed(parser)?;
    Ok(Type::dialect(ANY, &[storage.to_attr(), Attr::of_type(expressed)], &format!("<{storage}:{expressed}>")))
}

fn calibrated(parser: &mut AttrParser) -> PResult<Type> {
    let (at, expressed) = (parser.at(), expressed(parser)?);
    parser.expect("<")?;
    let min = parser.float_literal()?;
    parser.expect(":")?;
    let max = parser.float_literal()?;
    parser.expect(">")?;
    if max <= min {
        return Err(parser.error_at(at, format!("illegal min and max: ({min}:{max})")));
    }
    let mut text = format!("<{expressed}<");
    write_double(&mut text, min);
    text.push(':');
    write_double(&mut text, max);
    Ok(Type::dialect(CALIBRATED, &[Attr::of_type(expressed), Attr::f64(min), Attr::f64(max)], &(text + ">>")))
}

fn uniform(parser: &mut AttrParser) -> PResult<Type> {
    let storage = storage(parser)?;
    parser.expect(":")?;
    let expressed = expressed(parser)?;
    let mut granularity = granularity(parser)?;
    parser.expect(",")?;
    let (at, mut grids) = (parser.at(), Vec::new());
    let found = nested_grids(parser, expressed, &mut grids, 0)?;
    match (&mut granularity, found.len()) {
        (Granularity::Tensor, 0) | (Granularity::Axis(_), 1) => {}
        (Granularity::Blocks { shape, .. }, 1..) => *shape = found,
        _ => return Err(parser.error_at(at, "expected one scale, or a list in braces after a quantized dimension")),
    }
    Ok(Uniform { storage, expressed, granularity, grids }.to_type())
}

fn granularity(parser: &mut AttrParser) -> PResult<Granularity> {
    if !parser.eat(":") {
        return Ok(Granularity::Tensor);
    }
    if !parser.eat("{") {
        return Ok(Granularity::Axis(bounded(parser, 0, "quantized dimension")? as usize));
    }
    let sizes = parser.list_until("}", |parser| {
        let axis = bounded(parser, 0, "quantized dimension")?;
        parser.expect(":")?;
        Ok([axis, bounded(parser, 1, "block size")?])
    })?;
    Ok(Granularity::Blocks { sizes: sizes.concat(), shape: Vec::new() })
}

fn bounded(parser: &mut AttrParser, min: i64, what: &str) -> PResult<i64> {
    let (at, value) = (parser.at(), parser.integer()?);
    let is_legal = (min..=i32::MAX.into()).contains(&value);
    if is_legal { Ok(value) } else { Err(parser.error_at(at, format!("illegal {what}: {value}"))) }
}

/// Reads one grid or a list of like things, and gives the shape of what it read.
fn nested_grids(parser: &mut AttrParser, expressed: Type, grids: &mut Vec<Grid>, depth: usize) -> PResult<Vec<i64>> {
    let at = parser.at();
    if !parser.eat("{") {
        grids.push(grid(parser, expressed)?);
        return Ok(Vec::new());
    }
    if depth >= limits::MAX_NESTING {
        return Err(parser.error(format!("the scales nest past the limit of {} levels", limits::MAX_NESTING)));
    }
    let shapes = parser.list_until("}", |parser| nested_grids(parser, expressed, grids, depth + 1))?;
    match shapes.first() {
        None => Err(parser.error_at(at, "expected at least one scale")),
        Some(first) if shapes.iter().all(|shape| shape == first) => Ok([&[shapes.len() as i64], &first[..]].concat()),
        Some(_) => Err(parser.error_at(at, "the ranks of the scales are not consistent between elements")),
    }
}

fn grid(parser: &mut AttrParser, expressed: Type) -> PResult<Grid> {
    let (at, scale) = (parser.at(), parser.float_literal()?);
    if !is_legal_scale(scale, expressed) {
        return Err(
            parser.error_at(at, format!("scale {scale:e} is out of the range of the expressed type {expressed}"))
        );
    }
    Ok(Grid { scale, zero_point: if parser.eat(":") { parser.integer()? } else { 0 } })
}

/// Whether the scale is positive, and neither vanishes nor overflows in the expressed type.
pub fn is_legal_scale(scale: f64, expressed: Type) -> bool {
    let rounded = Float::from_f64(expressed.float_kind().unwrap_or(FloatKind::F64), scale);
    scale > 0.0 && !(rounded.is_zero() || rounded.is_infinite() || rounded.is_nan())
}
