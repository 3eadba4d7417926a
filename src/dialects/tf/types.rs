//! The types and attributes of `tf_type`, and when TensorFlow takes two types to be compatible.

use crate::ir::{Attr, DYNAMIC, FloatKind, Signedness, Type, TypeKind};
use crate::syntax::{AttrParser, PResult};

const RESOURCE: &str = "tf_type.resource";
const VARIANT: &str = "tf_type.variant";
const PLAIN: &[&str] = &["string", "qint8", "qint16", "qint32", "quint8", "quint16", "control", "tensor"];

pub fn parse_type(name: &str, parser: &mut AttrParser) -> Option<PResult<Type>> {
    let short = name.strip_prefix("tf_type.")?;
    Some(match name {
        RESOURCE | VARIANT => parse_subtypes(parser).map(|subtypes| with_subtypes(name, &subtypes)),
        _ if PLAIN.contains(&short) || referent(short).is_some() || short.starts_with("float8") => Ok(plain(short)),
        _ => Err(parser.error_at(parser.previous_end(), format!("unknown type in the tf_type dialect: {short}"))),
    })
}

fn parse_subtypes(parser: &mut AttrParser) -> PResult<Vec<Type>> {
    if !parser.eat("<") {
        return Ok(Vec::new());
    }
    parser.list_until(">", |parser| {
        let (at, ty) = (parser.at(), parser.ty()?);
        if ty.is_tensor() { Ok(ty) } else { Err(parser.error_at(at, format!("invalid subtype '{ty}': not a tensor"))) }
    })
}

pub fn parse_attr(name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>> {
    match name {
        "tf_type.shape" => Some(parse_shape(parser)),
        "tf_type.func" => Some(parse_func(parser)),
        _ => None,
    }
}

fn parse_shape(parser: &mut AttrParser) -> PResult<Attr> {
    parser.expect("<")?;
    if parser.eat("*") {
        return parser.expect(">").map(|()| shape_attr(None));
    }
    let mut shape = Vec::new();
    while !parser.eat(">") {
        if !shape.is_empty() {
            if parser.peek() != b'x' {
                return Err(parser.expected("'x' or '>' in a shape"));
            }
            parser.advance(1);
        }
        if parser.eat("?") {
            shape.push(DYNAMIC);
            continue;
        }
        let error = parser.expected("an integer or '?' in a shape");
        let sign = usize::from(parser.peek() == b'-');
        let len = sign + parser.rest()[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        shape.push(parser.take(len).parse().map_err(|_| error)?);
    }
    Ok(shape_attr(Some(&shape)))
}

/// A function with the attributes to instantiate it with. Its symbol counts as a use.
fn parse_func(parser: &mut AttrParser) -> PResult<Attr> {
    parser.expect("<")?;
    let function = parser.attr()?;
    parser.expect(",")?;
    let attrs = Attr::dict(parser.dict()?);
    parser.expect(">")?;
    Ok(func_attr(function, attrs))
}

pub fn func_attr(function: Attr, attrs: Attr) -> Attr {
    Attr::dialect("tf_type.func", &[function, attrs], &format!("<{function}, {attrs}>"))
}

/// `#tf_type.shape`; unranked without dimensions.
pub fn shape_attr(shape: Option<&[i64]>) -> Attr {
    let Some(shape) = shape else { return Attr::dialect("tf_type.shape", &[], "<*>") };
    let sizes: Vec<String> =
        shape.iter().map(|&size| if size == DYNAMIC { "?".into() } else { size.to_string() }).collect();
    Attr::dialect("tf_type.shape", &[Attr::i64_array(shape)], &format!("<{}>", sizes.join("x")))
}

/// The dimensions of a `#tf_type.shape`, if it is ranked.
pub fn shape_of_attr(attr: Attr) -> Option<&'static [i64]> {
    attr.as_dialect("tf_type.shape")?.first()?.as_i64_array()
}

fn plain(short: &str) -> Type {
    Type::dialect(&format!("tf_type.{short}"), &[], "")
}

pub fn string_type() -> Type {
    plain("string")
}

pub fn resource_type(subtypes: &[Type]) -> Type {
    with_subtypes(RESOURCE, subtypes)
}

fn with_subtypes(name: &str, subtypes: &[Type]) -> Type {
    let params: Vec<Attr> = subtypes.iter().copied().map(Attr::of_type).collect();
    let listed: Vec<String> = subtypes.iter().map(Type::to_string).collect();
    Type::dialect(name, &params, &if listed.is_empty() { String::new() } else { format!("<{}>", listed.join(", ")) })
}

/// What a resource or variant, or a tensor of them, is known to hold.
pub fn subtypes(ty: Type) -> Vec<Type> {
    let element = ty.element_or_self();
    let params = element.as_dialect(RESOURCE).or_else(|| element.as_dialect(VARIANT)).unwrap_or_default();
    params.iter().filter_map(|param| param.as_type()).collect()
}

/// The type that a reference type of TensorFlow 1, such as `f32ref`, refers to.
fn referent(short: &str) -> Option<Type> {
    let unsigned = |width| Type::int_with_sign(width, Signedness::Unsigned);
    Some(match short.strip_suffix("ref")? {
        "half" => Type::float(FloatKind::F16),
        "bfloat16" => Type::float(FloatKind::BF16),
        "f32" => Type::f32(),
        "f64" => Type::f64(),
        "bool" => Type::i1(),
        "complex64" => Type::new(TypeKind::Complex(Type::f32())),
        "complex128" => Type::new(TypeKind::Complex(Type::f64())),
        name @ ("int4" | "int8" | "int16" | "int32" | "int64") => Type::int(name[3..].parse().ok()?),
        name @ ("uint4" | "uint8" | "uint16" | "uint32" | "uint64") => unsigned(name[4..].parse().ok()?),
        name if PLAIN.contains(&name) || matches!(name, "resource" | "variant") => plain(name),
        _ => return None,
    })
}

/// The element type, seen through a reference.
pub fn element_behind_ref(ty: Type) -> Type {
    let element = ty.element_or_self();
    element.dialect_name().and_then(|name| referent(name.strip_prefix("tf_type.")?)).unwrap_or(element)
}

/// Whether one tensor could have both shapes.
pub fn have_compatible_shapes(first: Type, second: Type) -> bool {
    let fits = |(&a, &b): (&i64, &i64)| a == b || a == DYNAMIC || b == DYNAMIC;
    first.shape().zip(second.shape()).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(fits))
}

/// Whether one value could have both types.
pub fn are_cast_compatible(first: Type, second: Type) -> bool {
    if first == second || first.is_unknown() || second.is_unknown() {
        return true;
    }
    if first.is_tensor() && second.is_tensor() {
        return have_compatible_shapes(first, second)
            && are_cast_compatible(first.element_or_self(), second.element_or_self());
    }
    match (first.dialect_name(), second.dialect_name()) {
        (Some(VARIANT), Some(VARIANT)) => true,
        (Some(RESOURCE), Some(RESOURCE)) => {
            let (a, b) = (subtypes(first), subtypes(second));
            a.is_empty()
                || b.is_empty()
                || (a.len() == b.len() && a.iter().zip(b).all(|(&a, b)| are_cast_compatible(a, b)))
        }
        _ => false,
    }
}

/// The shape to which both broadcast, by NumPy's rule.
pub fn broadcast_shapes(first: &[i64], second: &[i64]) -> Option<Vec<i64>> {
    let rank = first.len().max(second.len());
    let size = |shape: &[i64], axis: usize| (axis + shape.len()).checked_sub(rank).map_or(1, |index| shape[index]);
    let broadcast = |axis| match (size(first, axis), size(second, axis)) {
        (1, other) | (other, 1) => Some(other),
        (DYNAMIC, other) | (other, DYNAMIC) => Some(other),
        (a, b) => (a == b).then_some(a),
    };
    (0..rank).map(broadcast).collect()
}
