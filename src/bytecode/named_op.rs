//! The name, properties and attributes under which an op is shown.

use super::entries::{NamedAttrs, dictionary_text, plain_attr};
use super::file::OpKind;
use super::portable;
use super::properties::Properties;
use crate::ir::{OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES};

/// The two texts are empty, or start with a space.
pub struct NamedOp {
    pub name: Vec<u8>,
    pub properties: String,
    pub attrs: String,
    pub is_undecoded: bool,
}

impl NamedOp {
    pub fn new<'a>(
        kind: &OpKind,
        mut properties: Properties<'a>,
        mut attrs: NamedAttrs<'a>,
        is_in_function: bool,
    ) -> Self {
        // A name without a dot is stored as a dialect's.
        let mut name = if kind.name.is_empty() { kind.dialect.to_vec() } else { [kind.dialect, kind.name].join(&b'.') };
        if let (portable::DIALECT, Properties::Named(inherent)) = (kind.dialect, &properties)
            && let Some(op) = portable::to_stablehlo(kind.name, inherent, &attrs, is_in_function)
        {
            (name, properties, attrs) = (op.name.into_bytes(), Properties::Named(op.inherent), op.others);
        }
        // The names that they had until MLIR 17.
        for (name, _) in &mut attrs {
            match *name {
                b"operand_segment_sizes" => *name = OPERAND_SEGMENT_SIZES.as_bytes(),
                b"result_segment_sizes" => *name = RESULT_SEGMENT_SIZES.as_bytes(),
                _ => {}
            }
        }
        let is_undecoded = matches!(properties, Properties::Undecoded { .. });
        let properties = match properties {
            Properties::Named(entries) if entries.is_empty() => String::new(),
            Properties::Named(entries) => format!(" <{}>", dictionary_text(&entries)),
            Properties::Whole(attr) => format!(" <{attr}>"),
            Properties::Undecoded { text, is_known_op } => {
                // Under its own name, passes would take its attributes for absent.
                if is_known_op {
                    name.splice(..0, *b"undecoded.");
                }
                attrs.push((b"undecoded", plain_attr(text)));
                String::new()
            }
        };
        let attrs = if attrs.is_empty() { String::new() } else { format!(" {}", dictionary_text(&attrs)) };
        Self { name, properties, attrs, is_undecoded }
    }
}
