//! Which properties an op has, and in which order and encoding they are stored: attributes by name, then native
//! properties as they are declared, then segment sizes.

use super::encodings::shardy;
use super::file::{OpKind, since};
use super::portable;
use crate::dialects::REGISTRY;
use crate::ir::*;
use crate::syntax::AttrParser;

#[derive(Clone, Copy)]
pub enum Encoding {
    Attr,
    OptionalAttr,
    SegmentSizes(usize),
    /// Shown as an integer of this width.
    Number(u32),
    OptionalNumber(u32),
    Flag,
}

pub struct Field {
    pub name: &'static str,
    pub encoding: Encoding,
    rule: Option<AttrRule>,
}

pub struct Layout {
    pub fields: Vec<Field>,
}

/// Most hand-written definitions do not say exactly which attributes are optional, and a wrong guess would read
/// another attribute in place of the right one.
fn definition(name: &str) -> Option<OpDef> {
    if name.starts_with("builtin.") {
        REGISTRY.resolve(name).def().copied()
    } else {
        REGISTRY.imported_definition(name)
    }
}

/// `None` for a native property whose encoding only its C++ knows.
fn encoding_of(attr: &AttrDef) -> Option<Encoding> {
    Some(match (attr.is_native, attr.rule.spelling) {
        (false, _) if attr.presence == Presence::Required => Encoding::Attr,
        (false, _) => Encoding::OptionalAttr,
        (true, AttrSpelling::Flag) => Encoding::Flag,
        (true, AttrSpelling::Enum(cases) | AttrSpelling::NamedEnum(_, cases)) => Encoding::Number(cases.width),
        (true, _) if (attr.name, attr.presence) == ("alignment", Presence::Optional) => Encoding::OptionalNumber(64),
        (true, _) => return None,
    })
}

pub fn is_known(kind: &OpKind) -> bool {
    kind.full_name().is_some_and(|name| REGISTRY.resolve(&name).def().is_some())
}

/// Whether an attribute may be the field's. One that cannot be read alone gets the benefit of the doubt.
pub fn satisfies(field: &Field, text: &str) -> bool {
    if field.name == SYMBOL_VISIBILITY {
        return matches!(text, "\"public\"" | "\"private\"" | "\"nested\"");
    }
    let text = if text.starts_with("#loc_") { "loc(unknown)" } else { text };
    field.rule.is_none_or(|rule| AttrParser::new(text, &REGISTRY).attr().ok().is_none_or(|attr| rule.accepts(attr)))
}

impl Layout {
    /// `None` for an op whose definition we lack.
    pub fn of(kind: &OpKind, version: u64) -> Option<Self> {
        if let Some(def) = definition(&kind.full_name()?) {
            return Self::of_definition(&def, version);
        }
        let names = match kind.dialect {
            portable::DIALECT => portable::attribute_names(kind.name)?,
            b"sdy" => shardy::attribute_names(kind.name)?.to_vec(),
            _ => return None,
        };
        Some(Self {
            fields: names.into_iter().map(|name| Field { name, encoding: Encoding::Attr, rule: None }).collect(),
        })
    }

    fn of_definition(def: &OpDef, version: u64) -> Option<Self> {
        let (mut fields, mut native) = (Vec::new(), Vec::new());
        for attr in def.attrs {
            let field = Field { name: attr.name, encoding: encoding_of(attr)?, rule: Some(attr.rule) };
            if attr.is_native { &mut native } else { &mut fields }.push(field);
        }
        let segments = [
            (Trait::AttrSizedOperands, OPERAND_SEGMENT_SIZES, def.operands.len()),
            (Trait::AttrSizedResults, RESULT_SEGMENT_SIZES, def.results.len()),
        ];
        for (_, name, count) in segments.into_iter().filter(|segments| def.traits.contains(&segments.0)) {
            match version >= since::SPARSE_SEGMENT_SIZES {
                true => native.push(Field { name, encoding: Encoding::SegmentSizes(count), rule: None }),
                false => fields.push(Field { name, encoding: Encoding::Attr, rule: None }),
            }
        }
        // As attributes, segment sizes stand where their old names did.
        fields.sort_by_key(|field| match field.name {
            OPERAND_SEGMENT_SIZES => "operand_segment_sizes",
            RESULT_SEGMENT_SIZES => "result_segment_sizes",
            name => name,
        });
        fields.extend(native);
        Some(Self { fields })
    }
}
