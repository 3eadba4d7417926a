//! An op's attributes and native properties: their rules, spellings and defaults.

use super::cpp;
use super::import::Importer;
use super::records::Record;
use super::{EnumEntry, Rule, Spelling, Test};

pub(super) fn enum_entry(record: Record) -> EnumEntry {
    let case = |case: Record| Some((case.text("str").to_owned(), case.integer("value")? as u64));
    EnumEntry {
        width: record.integer("bitwidth").or_else(|| record.record("valueType")?.integer("bitwidth")).unwrap_or(32)
            as u32,
        cases: record.records("enumerants").filter_map(case).collect(),
        separator: record.text("separator").to_owned(),
        has_primary_groups: record.flag("printBitEnumPrimaryGroups"),
    }
}

/// The cases that C++ such as `Flags::a | Flags::b` names. `{}` is the one that is zero.
pub(super) fn cases_named<'r>(enumeration: Record<'r>, code: &str) -> Option<Vec<Record<'r>>> {
    if code == "{}" {
        return Some(vec![enumeration.records("enumerants").find(|case| case.integer("value") == Some(0))?]);
    }
    let case = |symbol| enumeration.records("enumerants").find(|case| case.text("symbol") == cpp::unqualified(symbol));
    code.split('|').map(case).collect()
}

pub(super) fn spell_cases(enumeration: Record, cases: &[Record]) -> String {
    cases.iter().map(|case| case.text("str")).collect::<Vec<_>>().join(enumeration.text("separator"))
}

fn enum_value(enumeration: Record, code: &str) -> Option<String> {
    let value = cases_named(enumeration, code)?.iter().filter_map(|case| case.integer("value")).fold(0, |a, b| a | b);
    Some(format!("{value} : i{}", enum_entry(enumeration).width))
}

/// `i1` for `DenseBoolArrayAttr`.
fn dense_array_element(storage: &str) -> Option<String> {
    match cpp::unqualified(storage).strip_prefix("Dense")?.strip_suffix("ArrayAttr")? {
        "" => None,
        "Bool" => Some("i1".to_owned()),
        element => Some(element.to_lowercase()),
    }
}

impl<'r> Importer<'r> {
    pub(super) fn attr_rule(&mut self, attr: Record<'r>) -> Rule {
        let base = attr.chain("baseAttr").last().unwrap_or(attr);
        let storage = attr.text("storageType").trim();
        let spelling = if base.is("EnumAttrInfo") {
            Spelling::Enum(self.use_enum(base))
        } else if base.name() == "SymbolNameAttr" {
            Spelling::SymbolName
        } else if cpp::unqualified(storage) == "UnitAttr" {
            Spelling::Flag
        } else if let Some(ty) = self.value_type(attr) {
            Spelling::Untyped(ty)
        } else if let Some(found) = self.definition(storage).filter(|found| found.has_syntax()) {
            Spelling::Stripped(found.name.clone())
        } else {
            dense_array_element(storage).map_or(Spelling::Full, Spelling::List)
        };
        Rule { what: self.prose(attr), test: self.test_of(attr), spelling, ..Rule::default() }
    }

    fn value_type(&self, attr: Record) -> Option<String> {
        self.built_type(&cpp::squeezed(attr.record("valueType")?.text("builderCall")))
    }

    /// The definition of this attribute class and its enumeration, if that is its only parameter.
    fn enum_wrapper(&self, class: &str) -> Option<(Record<'r>, Record<'r>)> {
        let wrapper = self.definition(class)?.record;
        let [only] = &wrapper.arguments("parameters").collect::<Vec<_>>()[..] else { return None };
        Some((wrapper, self.enum_of_class(&cpp::squeezed(only.text))?))
    }

    /// The text of the attribute's default, if it has one that is understood.
    pub(super) fn attr_default(&self, attr: Record<'r>) -> Option<String> {
        let (code, base) = (cpp::squeezed(attr.text("defaultValue")), attr.chain("baseAttr").last()?);
        if base.is("EnumAttrInfo") {
            return enum_value(base, &code);
        }
        let storage = attr.text("storageType").trim();
        if let Some((wrapper, enumeration)) =
            base.record("enum").map(|it| (base, it)).or_else(|| self.enum_wrapper(storage))
        {
            let (words, name) = (spell_cases(enumeration, &cases_named(enumeration, &code)?), wrapper.text("mnemonic"));
            let format = cpp::squeezed(wrapper.text("assemblyFormat")).replace("```", "`");
            return match format.split_once(&format!("${}", wrapper.arguments("parameters").next()?.name))? {
                ("", "") => Some(format!("#{}<{name} {words}>", wrapper.dialect())),
                ("`<`", "`>`") => Some(format!("#{}.{name}<{words}>", wrapper.dialect())),
                _ => None,
            };
        }
        let list = code.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        if let Some(element) = dense_array_element(storage) {
            return Some(if list?.is_empty() {
                format!("array<{element}>")
            } else {
                format!("array<{element}: {}>", list?)
            });
        }
        match cpp::unqualified(storage) {
            "BoolAttr" if matches!(&*code, "true" | "false") => Some(code),
            "StringAttr" if code.starts_with('"') => Some(code),
            "IntegerAttr" if matches!(&*code, "true" | "false") => Some(code),
            "IntegerAttr" => Some(format!("{} : {}", cpp::integer(&code)?, self.value_type(attr)?)),
            "FloatAttr" => {
                Some(format!("{:.17e} : {}", code.trim_end_matches('f').parse::<f64>().ok()?, self.value_type(attr)?))
            }
            "ArrayAttr" if list == Some("") => Some("[]".to_owned()),
            "DictionaryAttr" if list == Some("") => Some("{}".to_owned()),
            _ => None,
        }
    }

    /// The rule and the default of a native property, in the form of the attribute that the generic form shows.
    /// The spelling is `None` if only C++ knows it.
    pub(super) fn property(&mut self, property: Record<'r>) -> (Rule, Option<Spelling>, Option<String>) {
        let base = property.chain("baseProperty").last().unwrap_or(property);
        let code = cpp::squeezed(property.text("defaultValue"));
        let is_plain = !property.chain("baseProperty").any(|wrapper| wrapper.is("OptionalProp"));
        let (spelling, default) = match (base.record("enum"), cpp::unqualified(base.text("storageType"))) {
            _ if !is_plain => (None, None),
            (Some(enumeration), _) if !base.flag("storeInCustomAttribute") => {
                let (name, mnemonic) = (self.use_enum(enumeration), base.text("mnemonic").to_owned());
                let spelling =
                    if mnemonic.is_empty() { Spelling::Enum(name) } else { Spelling::NamedEnum(mnemonic, name) };
                (Some(spelling), enum_value(enumeration, &code))
            }
            _ if base.is("_cls_UnitProp") => (Some(Spelling::Flag), None),
            (_, "bool") => (Some(Spelling::Untyped("i1".into())), matches!(&*code, "true" | "false").then_some(code)),
            (_, "string") => (Some(Spelling::Untyped("none".into())), code.starts_with('"').then_some(code)),
            (_, integer @ ("int32_t" | "int64_t")) => {
                let ty = format!("i{}", &integer[3..5]);
                let default = cpp::integer(&code).map(|value| format!("{value} : {ty}"));
                (Some(Spelling::Untyped(ty)), default)
            }
            _ => (None, None),
        };
        let rule = Rule { what: self.prose(property), test: Test::Unchecked, is_native: true, ..Rule::default() };
        (rule, spelling, default)
    }
}
