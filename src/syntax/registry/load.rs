//! Makes an op's definition from its table entry, and what is written by hand for it.

use super::checks::{self, element_of};
use super::{Dialect, Registry};
use crate::ir::*;
use crate::syntax::DialectHooks;
use crate::tablegen::{self, EntryKind, EnumEntry, OpEntry, Rule, Spelling, Table};

/// The traits that mean the same here as in TableGen.
const TRAITS: &[(&str, Trait)] = &[
    ("IsTerminator", Trait::Terminator),
    ("ReturnLike", Trait::ReturnLike),
    ("NoTerminator", Trait::NoTerminator),
    ("SingleBlock", Trait::SingleBlock),
    ("NoRegionArguments", Trait::NoRegionArguments),
    ("HasOnlyGraphRegion", Trait::GraphRegions),
    ("IsIsolatedFromAbove", Trait::IsolatedFromAbove),
    ("SymbolTable", Trait::SymbolTable),
    ("SymbolOpInterface", Trait::Symbol),
    ("FunctionOpInterface", Trait::FunctionLike),
    ("LoopLikeOpInterface", Trait::LoopLike),
    ("IsCommutative", Trait::Commutative),
    ("AlwaysSpeculatableImplTrait", Trait::AlwaysSpeculatable),
    ("HasRecursiveMemoryEffects", Trait::RecursiveEffects),
    ("RecursivelySpeculatableImplTrait", Trait::RecursivelySpeculatable),
    ("SameOperandsAndResultType", Trait::SameOperandsAndResultType),
    ("SameTypeOperands", Trait::SameTypeOperands),
    ("Elementwise", Trait::Elementwise),
    ("AttrSizedOperandSegments", Trait::AttrSizedOperands),
    ("AttrSizedResultSegments", Trait::AttrSizedResults),
    (tablegen::HAS_FOLDER, Trait::FoldsUpstream),
    (tablegen::HAS_CANONICALIZER, Trait::CanonicalizesUpstream),
];

/// The traits that ask all operands to agree, and whether the results too.
const AGREEMENTS: &[(&str, Aspect, bool)] = &[
    ("SameOperandsElementType", Aspect::ElementType, false),
    ("SameOperandsAndResultElementType", Aspect::ElementType, true),
    ("SameOperandsShape", Aspect::Shape, false),
    ("SameOperandsAndResultShape", Aspect::Shape, true),
    ("SameOperandsAndResultRank", Aspect::Rank, true),
];

fn kept(text: &str) -> &'static str {
    Ident::new(text).as_str()
}

fn all_kept(texts: &[String]) -> &'static [&'static str] {
    Context::keep_all(texts.iter().map(|text| kept(text)))
}

/// Whether two entries are read and printed in one way.
pub(super) fn are_alike(first: &OpEntry, second: &OpEntry) -> bool {
    let names = |entry: &OpEntry| {
        [&entry.operands, &entry.results, &entry.attrs]
            .map(|groups| groups.iter().map(|it| it.0.clone()).collect::<Vec<_>>())
    };
    first.format == second.format && names(first) == names(second)
}

pub(super) fn enum_def(table: &Table, name: &str) -> Option<&'static EnumDef> {
    let entry: EnumEntry = table.get(EntryKind::Enum, name)?;
    Some(Context::keep(EnumDef {
        width: entry.width.clamp(1, 64),
        cases: Context::keep_all(entry.cases.iter().map(|(word, value)| (kept(word), *value))),
        separator: kept(&entry.separator),
        has_primary_groups: entry.has_primary_groups,
    }))
}

/// A name, the arity that its ending gives, and what follows that.
fn split_arity(written: &str) -> (&'static str, Arity, &'static str) {
    match (written.split_once('*'), written.strip_suffix('?')) {
        (Some((name, segments)), _) => (kept(name), Arity::Variadic, kept(segments)),
        (_, Some(name)) => (kept(name), Arity::Optional, ""),
        _ => (kept(written), Arity::One, ""),
    }
}

fn bare_group(written: &str) -> GroupDef {
    let (name, arity, segments) = split_arity(written);
    GroupDef { arity, segments, ..named(name) }
}

struct Loader {
    registry: &'static Registry,
    table: &'static Table,
    dialect: &'static Dialect,
}

/// `None` if the table is damaged.
pub(super) fn op_def(
    registry: &'static Registry,
    table: &'static Table,
    dialect: &'static Dialect,
    name: &str,
    entry: OpEntry,
) -> Option<OpDef> {
    let loader = Loader { registry, table, dialect };
    let by_hand = dialect.refinements.iter().copied().flatten().find(|def| def.name == name).unwrap_or(&OpDef::DEFAULT);
    let groups = |listed: &[(String, u32)], replacements: &[GroupDef]| {
        let group = |(written, rule): &(String, u32)| {
            let group = loader.group(written, *rule, &entry)?;
            Some(replacements.iter().copied().find(|it| it.name == group.name).unwrap_or(group))
        };
        listed.iter().map(group).collect::<Option<Vec<_>>>().map(Context::keep_all)
    };
    let attr = |(written, rule): &(String, u32)| {
        let attr = loader.attr(written, *rule, &entry)?;
        Some(by_hand.attrs.iter().copied().find(|it| it.name == attr.name).unwrap_or(attr))
    };
    let region = |(name, fewest, most): &(String, u32, Option<u32>)| GroupDef {
        blocks: (*fewest, most.unwrap_or(u32::MAX)),
        ..bare_group(name)
    };
    let effect = |(kind, on, resource): &(EffectKind, String, String)| DeclaredEffect {
        kind: *kind,
        on: kept(on),
        resource: kept(resource),
    };
    let or_imported = |by_hand: &'static str, imported| if by_hand.is_empty() { kept(imported) } else { by_hand };
    let mut def = OpDef {
        name: kept(name),
        summary: if entry.summary.is_empty() { by_hand.summary } else { kept(&entry.summary) },
        operands: groups(&entry.operands, by_hand.operands)?,
        results: groups(&entry.results, by_hand.results)?,
        attrs: Context::keep_all(entry.attrs.iter().map(attr).collect::<Option<Vec<_>>>()?),
        regions: Context::keep_all(entry.regions.iter().map(region)),
        successors: Context::keep_all(entry.successors.iter().map(|name| bare_group(name))),
        declared_traits: all_kept(&entry.traits),
        declared_effects: Context::keep_all(entry.effects.iter().flatten().map(effect)),
        parents: if by_hand.parents.is_empty() { all_kept(&entry.parents) } else { by_hand.parents },
        implicit_terminator: or_imported(by_hand.implicit_terminator, &entry.terminator),
        default_dialect: or_imported(by_hand.default_dialect, &entry.default_dialect),
        format: or_imported(by_hand.format, &entry.format),
        ..*by_hand
    };
    if def.summary.is_empty() {
        let listed = dialect.summaries.iter().find(|it| name.split_once('.') == Some((dialect.name, it.0)));
        def.summary = listed.map_or("", |it| it.1);
    }
    add_declared_behaviour(&mut def, &entry);
    if let Some(refine) = dialect.refine {
        refine(&mut def);
    }
    // The ops inside do not tell all, if C++ adds effects of the op's own.
    if entry.effects.is_none() && def.declares(tablegen::HAS_EFFECTS) && def.effects.is_none() {
        def.traits = Context::keep_all(def.traits.iter().copied().filter(|&it| it != Trait::RecursiveEffects));
    }
    Some(def)
}

/// Traits, agreements, effects, interfaces and names, as far as the entry tells them.
fn add_declared_behaviour(def: &mut OpDef, entry: &OpEntry) {
    let mut traits = def.traits.to_vec();
    traits.extend(TRAITS.iter().filter(|known| def.declares(known.0)).map(|known| known.1));
    let has_attr = |name| def.attrs.iter().any(|attr| attr.name == name);
    if def.declares("ConstantLike")
        && has_attr("value")
        && matches!((def.operands, def.results), ([], [GroupDef { arity: Arity::One, .. }]))
    {
        traits.push(Trait::ConstantLike);
    }
    // C++ says which regions are graphs. With one block each, taking all for graphs rejects nothing valid.
    if def.declares("RegionKindInterface") && def.declares("SingleBlock") {
        traits.push(Trait::GraphRegions);
    }
    match entry.effects.as_deref() {
        _ if def.effects.is_some() => {}
        Some([]) => traits.push(Trait::NoMemoryEffect),
        Some(_) => def.effects = Some(DeclaredEffect::all_of),
        None => {}
    }
    def.traits = Context::keep_all(traits);

    let of_traits = AGREEMENTS.iter().filter(|known| def.declares(known.0)).map(|&(_, aspect, has_results)| {
        let results = if has_results { def.results } else { &[] };
        (aspect, Context::keep_all(def.operands.iter().chain(results).map(|group| group.name)))
    });
    let listed = entry.agreements.iter().map(|(aspect, names)| (*aspect, all_kept(names)));
    def.agreements = Context::keep_all(def.agreements.iter().copied().chain(listed).chain(of_traits));

    if def.name_hint.is_none() && def.results.len() > 1 && !def.declares("OpAsmOpInterface") {
        def.name_hint = Some(group_name);
    }
    // C++ names the callee and the arguments, but there is little choice if the op has just one list of operands.
    if let ([list], true) = (def.operands, def.declares("CallOpInterface") && has_attr("callee"))
        && list.arity == Arity::Variadic
    {
        def.interfaces.call.get_or_insert(&Call { callee: "callee", arguments: "" });
    }
}

impl Loader {
    fn rule(&self, number: u32) -> Option<(Rule, &'static str, checks::Check)> {
        let rule: Rule = self.table.get(EntryKind::Rule, &number.to_string())?;
        let what = if rule.what.is_empty() { kept(&checks::words(&rule.test)) } else { kept(&rule.what) };
        let check = checks::compile(&rule.test);
        Some((rule, what, check))
    }

    fn fixed(&self, text: &str) -> Option<FixedType> {
        self.registry.type_of(text).map(|ty| Func::of(move |()| ty))
    }

    fn named_map(&self, name: &str) -> Option<fn(Type) -> Option<Type>> {
        self.dialect.type_maps.iter().find(|known| known.0 == name.trim_start_matches('.')).map(|known| known.1)
    }

    fn group(&self, written: &str, rule: u32, entry: &OpEntry) -> Option<GroupDef> {
        let (group, (rule, what, check)) = (bare_group(written), self.rule(rule)?);
        let of_class = self.named_map(&rule.only_class).and_then(|build| build(Type::none()));
        let rule = TypeRule {
            what: of_class.map_or(what, |only| kept(&only.to_string())),
            test: Func::of(move |ty| of_class.is_none_or(|only| only == ty) && check(Part::Type(ty)) != Some(false)),
            only: self.fixed(&rule.only).or_else(|| of_class.map(|ty| Func::of(move |()| ty))),
            stripped: if let Spelling::Stripped(name) = &rule.spelling { kept(name) } else { "" },
        };
        let mut derivations = entry.derived.iter().filter(|(target, ..)| target == group.name);
        let derived = derivations.find_map(|(_, source, steps)| Some((kept(source), self.type_map(steps)?)));
        Some(GroupDef { rule, derived, ..group })
    }

    fn type_map(&self, steps: &[String]) -> Option<TypeMap> {
        let steps = steps.iter().map(|name| self.type_step(name)).collect::<Option<Vec<_>>>()?;
        Some(Func::of(move |ty| steps.iter().try_fold(ty, |ty, step| step.call(ty))))
    }

    /// A method of a dialect's type is taken for the getter of the parameter that it names.
    fn type_step(&self, name: &str) -> Option<TypeMap> {
        Some(match name {
            _ if self.named_map(name).is_some() => Func::Plain(self.named_map(name)?),
            "getElementTypeOrSelf" => Func::Plain(|ty| Some(ty.element_or_self())),
            "getI1SameShape" => Func::Plain(|ty| Some(ty.with_element(Type::i1()))),
            _ => {
                let (wanted, registry) = (kept(name.strip_prefix(".get")?), self.registry);
                Func::of(move |ty: Type| {
                    let Some(name) = ty.dialect_name() else {
                        return if wanted == "ElementType" { element_of(ty) } else { None };
                    };
                    let is_wanted = |parameter: &str| parameter.replace('_', "").eq_ignore_ascii_case(wanted);
                    ty.as_dialect(name)?.get(registry.notation(name, true)?.position_of(is_wanted)?)?.as_type()
                })
            }
        })
    }

    fn attr(&self, written: &str, rule: u32, entry: &OpEntry) -> Option<AttrDef> {
        let ((name, arity, _), (rule, what, check)) = (split_arity(written), self.rule(rule)?);
        let spelling = match &rule.spelling {
            Spelling::Full => AttrSpelling::Full,
            Spelling::Untyped(ty) => AttrSpelling::Untyped(self.fixed(ty)?),
            Spelling::Enum(cases) => AttrSpelling::Enum(enum_def(self.table, cases)?),
            Spelling::NamedEnum(word, cases) => AttrSpelling::NamedEnum(kept(word), enum_def(self.table, cases)?),
            Spelling::Stripped(name) => AttrSpelling::Stripped(kept(name)),
            Spelling::SymbolName => AttrSpelling::SymbolName,
            Spelling::Flag => AttrSpelling::Flag,
            Spelling::List(element) => AttrSpelling::List(self.fixed(element)?),
        };
        let accepts = move |attr: Attr| match (spelling, attr.as_int().and_then(Int::to_u64)) {
            (AttrSpelling::Enum(cases), Some(value)) if cases.spell(value).is_none() => false,
            _ => check(Part::Attr(attr)) != Some(false),
        };
        let default = entry.defaults.iter().find(|default| default.0 == name).map(|default| kept(&default.1));
        let presence = match (arity, default) {
            // A flag that MLIR holds as a C++ `bool` is never absent.
            _ if rule.is_native && matches!(spelling, AttrSpelling::Flag) => Presence::Default("false"),
            (Arity::One, None) => Presence::Required,
            (Arity::One, Some(text)) => Presence::Default(text),
            (_, None) => Presence::Optional,
            (_, Some(text)) => Presence::Implied(text),
        };
        Some(AttrDef {
            name,
            rule: AttrRule { what, test: Func::of(accepts), spelling },
            presence,
            is_native: rule.is_native,
        })
    }
}
