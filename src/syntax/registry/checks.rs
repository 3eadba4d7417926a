//! Runs a table's tests on types and attributes, and puts them into words.

use crate::ir::{Attr, AttrKind, Part, Type, TypeKind};
use crate::tablegen::{Bounds, Test, builtin_class};

/// Answers `None` where there is no telling, as for the shape of a dialect's type.
pub(super) type Check = Box<dyn Fn(Part) -> Option<bool> + Send + Sync>;

/// A longer description is cut short.
const MAX_WORDS_BYTES: usize = 160;

pub(super) fn compile(test: &Test) -> Check {
    let within = |(least, most): Bounds, measure: fn(Part) -> Option<i64>| -> Check {
        Box::new(move |part| measure(part).map(|it| least.is_none_or(|n| it >= n) && most.is_none_or(|n| it <= n)))
    };
    let after = |inner: &Test, step: fn(Part) -> Option<Type>| -> Check {
        let inner = compile(inner);
        Box::new(move |part| inner(Part::Type(step(part)?)))
    };
    match test {
        Test::Unchecked => Box::new(|_| None),
        Test::All(tests) | Test::Any(tests) => {
            let (checks, deciding) = (tests.iter().map(compile).collect::<Vec<_>>(), matches!(test, Test::Any(_)));
            Box::new(move |part| combined(checks.iter().map(|check| check(part)), deciding))
        }
        Test::Not(inner) => {
            let inner = compile(inner);
            Box::new(move |part| inner(part).map(|holds| !holds))
        }
        Test::Is(class) => {
            let class = builtin_class(class);
            Box::new(move |part| class?.contains(part))
        }
        Test::Named(name) => {
            let name = name.clone();
            Box::new(move |part| Some(dialect_name(part).as_deref() == Some(&*name)))
        }
        Test::Scalar(text) => scalar(text),
        Test::Rank(bounds) => within(*bounds, |part| Some(as_type(part)?.rank()? as i64)),
        Test::Count(bounds) => within(*bounds, count),
        Test::Value(bounds) => within(*bounds, |part| as_attr(part)?.as_i64()),
        Test::Element(inner) => after(inner, |part| element_of(as_type(part)?)),
        Test::Type(inner) => after(inner, |part| as_attr(part).and_then(|attr| attr.as_type().or(attr.ty()))),
        Test::Each(inner) => {
            let inner = compile(inner);
            Box::new(move |part| combined(as_attr(part)?.as_array()?.iter().map(|&it| inner(Part::Attr(it))), false))
        }
    }
}

/// One answer that is `deciding` settles it; else one that is open leaves it open.
fn combined(answers: impl Iterator<Item = Option<bool>>, deciding: bool) -> Option<bool> {
    let mut outcome = Some(!deciding);
    for answer in answers {
        match answer {
            Some(answer) if answer == deciding => return Some(deciding),
            Some(_) => {}
            None => outcome = None,
        }
    }
    outcome
}

fn as_type(part: Part) -> Option<Type> {
    if let Part::Type(ty) = part { Some(ty) } else { None }
}

fn as_attr(part: Part) -> Option<Attr> {
    if let Part::Attr(attr) = part { Some(attr) } else { None }
}

pub(super) fn element_of(ty: Type) -> Option<Type> {
    if let TypeKind::Complex(part) = ty.kind() { Some(*part) } else { ty.element() }
}

/// `#dialect<name …>` is kept whole if its notation is unknown.
fn dialect_name(part: Part) -> Option<std::borrow::Cow<'static, str>> {
    let (name, text) = match part {
        Part::Type(ty) => ty.dialect_text()?,
        Part::Attr(attr) => attr.untyped().dialect_text()?,
    };
    let mnemonic = || crate::syntax::Cursor::new(text.get(1..).unwrap_or_default()).peek_word();
    Some(if name.contains('.') { name.into() } else { format!("{name}.{}", mnemonic()).into() })
}

fn count(part: Part) -> Option<i64> {
    let len = match part {
        Part::Type(ty) => return ty.element_count().map(|count| count as i64),
        Part::Attr(attr) => match attr.kind() {
            AttrKind::Array(items) | AttrKind::DenseArray { values: items, .. } => items.len(),
            AttrKind::I32Array(values) => values.len(),
            AttrKind::I64Array(values) => values.len(),
            _ => return count(Part::Type(attr.ty()?)),
        },
    };
    Some(len as i64)
}

fn scalar(text: &str) -> Check {
    if let Some(width) = text.strip_prefix("int").and_then(|digits| digits.parse().ok()) {
        return Box::new(move |part| Some(as_type(part)?.int_width() == Some(width)));
    }
    let wanted = crate::syntax::builtin_scalar(text);
    Box::new(move |part| Some(as_type(part)? == wanted?))
}

/// Completes "must be ...".
pub(super) fn words(test: &Test) -> String {
    let words = phrase(test);
    if words.len() <= MAX_WORDS_BYTES {
        words
    } else {
        format!("{}…", &words[..words.floor_char_boundary(MAX_WORDS_BYTES)])
    }
}

fn phrase(test: &Test) -> String {
    let joined = |tests: &[Test], separator| tests.iter().map(phrase).collect::<Vec<_>>().join(separator);
    let bounds = |bounds: &Bounds| match *bounds {
        (Some(least), Some(most)) if least == most => least.to_string(),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (None, most) => format!("at most {}", most.unwrap_or(i64::MAX)),
    };
    match test {
        Test::Unchecked => "anything".to_owned(),
        Test::All(tests) => joined(tests, " "),
        Test::Any(tests) if tests.iter().any(|it| matches!(it, Test::All(_))) => joined(tests, ", or "),
        Test::Any(tests) => joined(tests, " or "),
        Test::Not(inner) => format!("not {}", phrase(inner)),
        Test::Is(class) => builtin_class(class).map_or("", |class| class.noun).to_owned(),
        Test::Named(name) | Test::Scalar(name) => name.clone(),
        Test::Rank(range) => format!("of rank {}", bounds(range)),
        Test::Count(range) => format!("with {} elements", bounds(range)),
        Test::Value(range) => bounds(range),
        Test::Element(inner) | Test::Each(inner) if matches!(**inner, Test::Any(_)) => {
            format!("of ({})", phrase(inner))
        }
        Test::Element(inner) | Test::Each(inner) => format!("of {}", phrase(inner)),
        Test::Type(inner) => format!("of type {}", phrase(inner)),
    }
}
