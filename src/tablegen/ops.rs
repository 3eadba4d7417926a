//! An op's record, as an entry of a table.

use super::cpp;
use super::import::Importer;
use super::records::{Argument, Record};
use super::{OpEntry, Rule, Spelling};
use crate::ir::{Aspect, EffectKind, UNNAMED};

/// Stand among an op's traits for what its record says in other ways.
pub const HAS_CUSTOM_SYNTAX: &str = "CustomSyntax";
pub const HAS_FOLDER: &str = "Folder";
pub const HAS_CANONICALIZER: &str = "Canonicalizer";
/// Its effects are listed, or else computed in C++.
pub const HAS_EFFECTS: &str = "MemoryEffectOpInterface";

const MAX_TRAITS: usize = 500;

/// A format's blanks mean nothing, but for those in a literal.
pub(super) fn one_line(format: &str) -> String {
    format.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The constraint inside `Arg<…>` or `Res<…>`, if that is what the record is.
fn constraint_of(record: Record) -> Record {
    if record.is("OpVariable") { record.record("constraint").unwrap_or(record) } else { record }
}

/// The op's traits, with lists opened and the interfaces that others build on.
fn all_traits(op: Record) -> Vec<Record> {
    let (mut traits, mut pending): (Vec<Record>, Vec<Record>) = (Vec::new(), op.records("traits").collect());
    pending.reverse();
    for _ in 0..MAX_TRAITS {
        let Some(next) = pending.pop() else { break };
        let start = pending.len();
        pending.extend(next.records("traits").chain(next.records("baseInterfaces")));
        pending[start..].reverse();
        if !next.is("TraitList") {
            traits.push(next);
        }
    }
    traits
}

/// `HasParent` and `A, B` of `ns::HasParent<A, B>::Impl`.
fn trait_name(record: Record<'_>) -> (&str, &str) {
    let name = record.text("trait").trim_end_matches("::Impl").trim_end_matches("::Trait");
    cpp::split_template(name).unwrap_or((cpp::unqualified(name), ""))
}

fn effect(record: Record, on: &str) -> Option<(EffectKind, String, String)> {
    let kind = match cpp::unqualified(record.text("effect")) {
        _ if !record.text("baseEffectName").contains("MemoryEffects") => return None,
        "Read" => EffectKind::Read,
        "Write" => EffectKind::Write,
        "Allocate" => EffectKind::Allocate,
        "Free" => EffectKind::Free,
        _ => return None,
    };
    let resource = cpp::unqualified(record.text("resource"));
    Some((kind, on.to_owned(), if resource == "DefaultResource" { "" } else { resource }.to_owned()))
}

/// The dialect that `getDefaultDialect` returns. Where its body is not in the record, it is taken to be the op's own.
fn default_dialect<'r>(op: Record<'r>, traits: &[Record<'r>]) -> Option<String> {
    const METHOD: &str = "getDefaultDialect";
    let code = cpp::squeezed(&[op.text("extraClassDeclaration"), op.text("extraClassDefinition")].concat());
    if let Some((_, rest)) = code.split_once(&format!("{METHOD}(){{return\"")) {
        return rest.split('"').next().map(str::to_owned);
    }
    let is_overridden = traits.iter().flat_map(|it| it.texts("alwaysOverriddenMethods")).any(|name| name == METHOD);
    (is_overridden || code.contains(METHOD)).then(|| op.dialect().to_owned())
}

/// Whether the op has one group of results, which can go by `result` or `results`.
fn has_plain_result(op: Record) -> bool {
    op.arguments("results").count() == 1 && !op.arguments("arguments").any(|it| matches!(it.name, "result" | "results"))
}

fn region(Argument { name, record, .. }: Argument) -> (String, u32, Option<u32>) {
    let is_variadic = record.is_some_and(|region| region.is("VariadicRegion"));
    let code = cpp::squeezed(record.and_then(|it| it.record("predicate")).map_or("", |it| it.text("predExpr")));
    let call = cpp::split_call(cpp::unwrapped(&code));
    let call = call.and_then(|(callee, arguments)| Some((callee, arguments.strip_prefix("$_self,")?.parse().ok()?)));
    let (fewest, most) = match call.map(|(callee, blocks)| (cpp::unqualified(callee), blocks)) {
        Some(("hasNItems", blocks)) => (blocks, Some(blocks)),
        Some(("hasNItemsOrMore", blocks)) => (blocks, None),
        Some(("hasNItemsOrLess", blocks)) => (0, Some(blocks)),
        _ => (0, None),
    };
    (format!("{name}{}", if is_variadic { "*" } else { "" }), fewest, most)
}

impl<'r> Importer<'r> {
    pub(super) fn op_entry(&mut self, op: Record<'r>) -> OpEntry {
        let successor = |successor: Argument| {
            let is_variadic = successor.record.is_some_and(|it| it.is("VariadicSuccessor"));
            format!("{}{}", successor.name, if is_variadic { "*" } else { "" })
        };
        let traits = all_traits(op);
        let mut entry = OpEntry {
            summary: self.prose(op),
            regions: op.arguments("regions").map(region).collect(),
            successors: op.arguments("successors").map(successor).collect(),
            default_dialect: default_dialect(op, &traits).unwrap_or_default(),
            format: one_line(op.text("assemblyFormat")),
            ..OpEntry::default()
        };
        let flags = [
            (op.flag("hasCustomAssemblyFormat") || !entry.format.is_empty(), HAS_CUSTOM_SYNTAX),
            (op.flag("hasFolder"), HAS_FOLDER),
            (op.flag("hasCanonicalizer") || op.flag("hasCanonicalizeMethod"), HAS_CANONICALIZER),
        ];
        entry.traits.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
        for (field, stem) in [("arguments", "operand"), ("results", "result")] {
            for (index, argument) in op.arguments(field).enumerate() {
                let is_list = argument.record.is_some_and(|it| constraint_of(it).is("Variadic"));
                let name = match argument.name {
                    "" if field == "results" && has_plain_result(op) => if is_list { field } else { stem }.to_owned(),
                    "" => format!("{UNNAMED}{stem}{index}"),
                    name => name.to_owned(),
                };
                if let Some(record) = argument.record {
                    self.add_argument(&mut entry, name, record, field == "results");
                }
            }
        }
        traits.iter().for_each(|&listed| self.add_trait(&mut entry, op, listed));
        if traits.iter().any(|&listed| trait_name(listed).0 == HAS_EFFECTS && !listed.is("SideEffectsTraitBase")) {
            entry.effects = None;
        }
        entry
    }

    fn add_argument(&mut self, entry: &mut OpEntry, name: String, record: Record<'r>, is_result: bool) {
        for found in record.records("decorators").filter_map(|decorator| effect(decorator, &name)) {
            entry.effects.get_or_insert_default().push(found);
        }
        let constraint = constraint_of(record);
        if constraint.is("TypeConstraint") {
            let suffix = match constraint {
                _ if constraint.is("Variadic") => format!("*{}", constraint.text("segmentAttrName")),
                _ if constraint.is("Optional") => "?".to_owned(),
                _ => String::new(),
            };
            let group = (name + &suffix, self.use_rule(self.type_rule(constraint)));
            return if is_result { &mut entry.results } else { &mut entry.operands }.push(group);
        }
        let has_default = !constraint.text("defaultValue").is_empty();
        let (rule, default) = if constraint.is("Property") {
            let (rule, spelling, default) = self.property(constraint);
            if spelling.is_none() {
                entry.format.clear();
            }
            (Rule { spelling: spelling.unwrap_or(Spelling::Full), ..rule }, default)
        } else {
            (self.attr_rule(constraint), if has_default { self.attr_default(constraint) } else { None })
        };
        // A default that is not understood cannot be filled in.
        let is_optional = constraint.flag("isOptional") || (has_default && default.is_none());
        entry.defaults.extend(default.map(|text| (name.clone(), text)));
        entry.attrs.push((name + if is_optional { "?" } else { "" }, self.use_rule(rule)));
    }

    fn add_trait(&self, entry: &mut OpEntry, op: Record<'r>, listed: Record<'r>) {
        let aspects = [
            ("AllTypesMatch", Aspect::Type),
            ("AllElementTypesMatch", Aspect::ElementType),
            ("AllShapesMatch", Aspect::Shape),
            ("AllRanksMatch", Aspect::Rank),
        ];
        if let Some(&(_, aspect)) = aspects.iter().find(|known| listed.is(known.0)) {
            entry.agreements.push((aspect, listed.texts("values").map(str::to_owned).collect()));
        }
        if listed.is("TypesMatchWith") {
            entry.derived.extend(derivation(listed));
        }
        if listed.is("SideEffectsTraitBase") && trait_name(listed).0 == HAS_EFFECTS {
            entry.effects.get_or_insert_default().extend(listed.records("effects").filter_map(|it| effect(it, "")));
        }
        let (name, classes) = trait_name(listed);
        let ops = || classes.split(',').map(|class| self.op_of_class(class.trim(), op)).collect::<Option<Vec<_>>>();
        match name {
            "HasParent" => entry.parents = ops().unwrap_or_default(),
            "SingleBlockImplicitTerminator" => match ops().and_then(|mut names| names.pop()) {
                Some(terminator) => entry.terminator = terminator,
                // The text leaves out an op that has no known name.
                None => entry.format.clear(),
            },
            _ if name.is_empty() || entry.traits.iter().any(|known| known == name) => {}
            _ => entry.traits.push(name.to_owned()),
        }
    }
}

/// A method's name starts with a dot.
fn derivation(listed: Record) -> Option<(String, String, Vec<String>)> {
    let code = cpp::squeezed(listed.text("transformer"));
    let calls = cpp::calls_on_self(&code).filter(|calls| calls.iter().all(|call| call.arguments.is_empty()))?;
    let predicate = listed.record("predicate")?.text("predExpr");
    if !predicate.contains("std::equal_to<>()") && !predicate.contains("llvm::equal") {
        return None;
    }
    let steps = calls.iter().map(|call| format!("{}{}", if call.is_method { "." } else { "" }, call.name));
    Some((listed.text("rhs").to_owned(), listed.text("lhs").to_owned(), steps.collect()))
}
