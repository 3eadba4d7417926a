//! The types and attributes that a dialect defines, with their parameters.

use super::attributes::{cases_named, spell_cases};
use super::cpp;
use super::import::Importer;
use super::records::{Argument, Record};
use super::{NotationEntry, Parameter, ParameterKind};

const SIGNED: &str = "int int8_t int16_t int32_t int64_t long APInt";
const UNSIGNED: &str = "unsigned unsignedint uint8_t uint16_t uint32_t uint64_t size_t";

/// Whether the parameter is a number, and all that its own parser reads is one word.
fn is_keyword(parameter: Record, cpp_type: &str) -> bool {
    let parser = parameter.text("parser");
    cpp_type == "unsigned"
        && parser.contains("$_parser.parseKeyword(&")
        && parser.matches("$_parser.parse").count() == 1
}

impl<'r> Importer<'r> {
    pub(super) fn notation_entry(&mut self, record: Record<'r>) -> NotationEntry {
        let format = record.text("assemblyFormat");
        let is_self_type = |argument: &Argument| argument.record.is_some_and(|it| it.is("AttributeSelfTypeParameter"));
        let (self_types, written): (Vec<_>, Vec<_>) = record.arguments("parameters").partition(is_self_type);
        let parameters: Option<Vec<_>> = written.into_iter().map(|argument| self.parameter(argument)).collect();
        let is_readable = parameters.is_some() && !format.is_empty();
        NotationEntry {
            parameters: parameters.filter(|_| is_readable).unwrap_or_default(),
            format: if is_readable { super::ops::one_line(format) } else { String::new() },
            is_typed: !self_types.is_empty(),
            has_alias: record.flag("genMnemonicAlias"),
        }
    }

    /// `None` if its syntax is C++.
    fn parameter(&mut self, Argument { name, record, text }: Argument<'r>) -> Option<Parameter> {
        let name = name.to_owned();
        let Some(record) = record else {
            return Some(Parameter { name, kind: self.kind_of(&cpp::squeezed(text), 0)?, ..Parameter::default() });
        };
        let cpp_type = cpp::squeezed(record.text("cppType"));
        let kind = match self.enum_of_class(&cpp_type) {
            Some(enumeration) if record.is("EnumParameter") => ParameterKind::Enum(self.use_enum(enumeration)),
            _ if record.text("parser").is_empty() => self.kind_of(&cpp_type, 0)?,
            _ if is_keyword(record, &cpp_type) => ParameterKind::Keyword,
            _ => return None,
        };
        let printer = record.text("printer");
        if !printer.is_empty()
            && !matches!(kind, ParameterKind::Enum(_) | ParameterKind::String | ParameterKind::Keyword)
        {
            return None;
        }
        let code = cpp::squeezed(record.text("defaultValue"));
        let is_zero = code == format!("{cpp_type}()") && !cpp_type.contains("optional<");
        let default = match (&kind, self.enum_of_class(&cpp_type)) {
            (_, Some(enumeration)) if is_zero => {
                let zero = enumeration.records("enumerants").find(|case| case.integer("value") == Some(0));
                zero.map(|case| case.text("str").to_owned())
            }
            (_, Some(enumeration)) => cases_named(enumeration, &code).map(|cases| spell_cases(enumeration, &cases)),
            (ParameterKind::Integer | ParameterKind::Unsigned, _) if is_zero => Some("0".to_owned()),
            (ParameterKind::Integer | ParameterKind::Unsigned, _) => cpp::integer(&code).map(|it| it.to_string()),
            (ParameterKind::Bool, _) if is_zero => Some("false".to_owned()),
            (ParameterKind::Bool, _) => matches!(&*code, "true" | "false").then(|| code.clone()),
            (ParameterKind::String, _) if is_zero => Some("\"\"".to_owned()),
            (ParameterKind::String, _) => code.starts_with('"').then(|| code.clone()),
            _ => None,
        };
        Some(Parameter { name, kind, is_optional: !code.is_empty(), default: default.unwrap_or_default() })
    }

    fn kind_of(&mut self, cpp_type: &str, depth: u32) -> Option<ParameterKind> {
        if let Some((container, item)) = cpp::split_template(cpp_type) {
            return match container {
                _ if depth > 1 => None,
                "ArrayRef" | "SmallVector" | "vector" => Some(ParameterKind::List(Box::new(self.kind_of(item, 2)?))),
                "optional" => self.kind_of(item, depth + 1),
                _ => None,
            };
        }
        if let Some(found) = self.definition(cpp_type).filter(|found| found.has_syntax()) {
            let stripped = if found.is_type() { ParameterKind::StrippedType } else { ParameterKind::StrippedAttr };
            return Some(stripped(found.name.clone()));
        }
        if let Some(enumeration) = self.enum_of_class(cpp_type) {
            let is_quoted = !enumeration.is("BitEnumBase") || enumeration.flag("printBitEnumQuoted");
            let kind = if is_quoted { ParameterKind::QuotedEnum } else { ParameterKind::Enum };
            return Some(kind(self.use_enum(enumeration)));
        }
        Some(match cpp::unqualified(cpp_type) {
            name if SIGNED.split(' ').any(|known| known == name) => ParameterKind::Integer,
            name if UNSIGNED.split(' ').any(|known| known == name) => ParameterKind::Unsigned,
            "bool" => ParameterKind::Bool,
            "double" | "float" => ParameterKind::Float,
            "StringRef" | "string" => ParameterKind::String,
            name if name.starts_with("Dense") && name.ends_with("ArrayAttr") => return None,
            name if name.ends_with("Type") => ParameterKind::Type,
            name if ["Attr", "Attribute", "Loc", "AttrInterface"].iter().any(|end| name.ends_with(end)) => {
                ParameterKind::Attr
            }
            _ => return None,
        })
    }
}
