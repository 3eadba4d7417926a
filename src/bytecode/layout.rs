//! Which properties an op has, and in which order and encoding they are stored: attributes by name, then native
//! properties as they are declared, then segment sizes.

use super::encodings::shardy;
use super::file::{OpKind, since};
use super::portable;
use crate::dialects::REGISTRY;
use crate::ir::{AttrRule, OPERAND_SEGMENT_SIZES, OpDef, OpRegistry, Presence, Trait};
use crate::syntax::AttrParser;

#[derive(Clone, Copy)]
pub enum Encoding {
    Attr,
    OptionalAttr,
    SegmentSizes(usize),
    /// Shown as an integer of this type.
    Number(&'static str),
    OptionalNumber(&'static str),
    Flag,
    OverflowFlags,
}

pub struct Field {
    pub name: &'static str,
    pub encoding: Encoding,
    rule: Option<AttrRule>,
}

pub struct Layout {
    pub fields: Vec<Field>,
}

/// The properties of upstream's ops that are not stored as attributes, by dialect and name.
const NATIVE: &[(&[u8], &str, Encoding)] = &[
    (b"llvm", "overflowFlags", Encoding::OverflowFlags),
    (b"llvm", "noWrapFlags", Encoding::Number("i32")),
    (b"ptr", "alignment", Encoding::OptionalNumber("i64")),
    (b"ptr", "volatile_", Encoding::Flag),
    (b"ptr", "nontemporal", Encoding::Flag),
    (b"ptr", "invariant", Encoding::Flag),
    (b"ptr", "invariantGroup", Encoding::Flag),
    (b"ptr", "ordering", Encoding::Number("i32")),
    (b"ptr", "flags", Encoding::Number("i32")),
];

fn definition(name: &str) -> Option<&'static OpDef> {
    REGISTRY.resolve(name).def()
}

/// Whether an attribute may be the field's. One that cannot be read alone gets the benefit of the doubt.
pub fn satisfies(field: &Field, text: &str) -> bool {
    field.rule.is_none_or(|rule| AttrParser::new(text, &REGISTRY).attr().ok().is_none_or(|attr| rule.accepts(attr)))
}

impl Layout {
    /// `None` for an op whose definition we lack.
    pub fn of(kind: &OpKind, version: u64) -> Option<Self> {
        let name = String::from_utf8([kind.dialect, b".", kind.name].concat()).ok()?;
        if let Some(def) = definition(&name) {
            return Some(Self::of_definition(def, kind.dialect, version));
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

    fn of_definition(def: &'static OpDef, dialect: &[u8], version: u64) -> Self {
        let (mut fields, mut native) = (Vec::new(), Vec::new());
        for attr in def.attrs {
            let (name, rule) = (attr.name, Some(attr.rule));
            match NATIVE.iter().find(|entry| (entry.0, entry.1) == (dialect, name)) {
                Some(&(.., encoding)) => native.push(Field { name, encoding, rule: None }),
                None if attr.presence == Presence::Required => {
                    fields.push(Field { name, encoding: Encoding::Attr, rule })
                }
                None => fields.push(Field { name, encoding: Encoding::OptionalAttr, rule }),
            }
        }
        let segments =
            def.traits.contains(&Trait::AttrSizedOperands).then_some((OPERAND_SEGMENT_SIZES, def.operands.len()));
        if let Some((name, count)) = segments {
            match version >= since::SPARSE_SEGMENT_SIZES {
                true => native.push(Field { name, encoding: Encoding::SegmentSizes(count), rule: None }),
                false => fields.push(Field { name, encoding: Encoding::Attr, rule: None }),
            }
        }
        // As attributes, segment sizes stand where their old names did.
        fields.sort_by_key(|field| match field.name {
            OPERAND_SEGMENT_SIZES => "operand_segment_sizes",
            "resultSegmentSizes" => "result_segment_sizes",
            name => name,
        });
        fields.extend(native);
        Self { fields }
    }
}
