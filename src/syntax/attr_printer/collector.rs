//! Chooses and numbers aliases as mlir-opt does: by depth, then in order of first sight.

use super::aliases::Definitions;
use super::dialect::DialectPart;
use super::{Aliases, AttrPrinter};
use crate::ir::{AliasName, Attr, AttrKind, Ident, Part, PartMap, Preamble, Resource, TypeKind};
use crate::syntax::registry::keeps_aliases_in_context;
use crate::syntax::scan::{alias_mentions, string_len};
use crate::syntax::suffix_len;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
struct Visit {
    /// Zero if neither it nor any part of it has an alias.
    depth: u32,
    can_trail: bool,
}

/// Must be shown all that will be printed, in order.
pub struct AliasCollector<'a> {
    preamble: &'a Preamble,
    /// For each of the file's aliases, whether text that is printed as written names it.
    is_mentioned: Vec<bool>,
    /// What keeps the alias that the file gave it, with that alias's index.
    kept_aliases: FxHashMap<Part, usize>,
    visited: PartMap<Visit>,
    /// What is to get an alias, by its depth and then by its stem, in order of first sight.
    candidates: Vec<Vec<(&'static str, Vec<Part>)>>,
    /// The ids of the `distinct[N]` that were visited, in order of first sight.
    distinct_ids: Vec<u64>,
    noted: FxHashSet<Part>,
    /// The keys, each with its rank in the order of first use.
    used_resources: FxHashMap<Ident, usize>,
    /// Text that is printed as written holds a `distinct[N]`, so none can be renumbered.
    has_fixed_distinct: bool,
}

fn alias_stem(part: Part) -> Option<&'static str> {
    if let Some(part) = DialectPart::of(part) {
        return part.notation()?.alias_stem(part.name, part.parameters);
    }
    match part {
        Part::Type(ty) => matches!(ty.kind(), TypeKind::Tuple(types) if types.len() > 16).then_some("!tuple"),
        Part::Attr(attr) => match attr.kind() {
            AttrKind::AffineMap(_) => Some("#map"),
            AttrKind::IntegerSet(_) => Some("#set"),
            AttrKind::Location(_) => Some("#loc"),
            AttrKind::Distinct { value, .. } if !value.is_unit() => Some("#distinct"),
            _ => None,
        },
    }
}

/// The text of a dialect's type or attribute that has no notation. It is printed as it is, so its parts get no aliases.
fn fixed_text(part: Part) -> Option<&'static str> {
    DialectPart::of(part).filter(|part| part.notation().is_none()).map(|part| part.text)
}

/// Visits the parts that are printed as such. Only its notation knows which those of a dialect's type or attribute are.
fn for_each_printed_part(whole: Part, visit: &mut dyn FnMut(Part)) {
    let Some((notation, part)) = DialectPart::of(whole).and_then(|part| Some((part.notation()?, part))) else {
        return whole.for_each_part(visit);
    };
    let mut watcher = AttrPrinter::watching();
    notation.print(&mut watcher, part.parameters);
    watcher.into_seen().into_iter().for_each(|(_, inner)| visit(inner));
}

/// Lists what the text of `whole` spells out, in its order: all but the parts that have aliases, or were `seen`.
fn list_written_parts(whole: Part, aliases: &Definitions, seen: &mut FxHashSet<Part>, written: &mut Vec<Part>) {
    written.push(whole);
    for_each_printed_part(whole, &mut |inner| {
        if !aliases.names(inner) && seen.insert(inner) {
            list_written_parts(inner, aliases, seen, written);
        }
    });
}

#[inline]
fn distinct_id(part: Part) -> Option<u64> {
    let Part::Attr(attr) = part else { return None };
    if let AttrKind::Distinct { id, .. } = attr.kind() { Some(*id) } else { None }
}

#[inline]
fn is_scalar(part: Part) -> bool {
    match part {
        Part::Type(ty) => ty.bit_width().is_some(),
        Part::Attr(attr) => {
            matches!(attr.kind(), AttrKind::Unit | AttrKind::Int(..) | AttrKind::Float(..) | AttrKind::String(_))
        }
    }
}

impl<'a> AliasCollector<'a> {
    pub fn new(preamble: &'a Preamble) -> Self {
        let is_kept = |part| DialectPart::of(part).is_some_and(|it| keeps_aliases_in_context(it.name));
        let aliased = preamble.aliases.iter().enumerate().rev().map(|(index, &(_, part))| (part, index));
        Self {
            preamble,
            kept_aliases: aliased.filter(|&(part, _)| is_kept(part)).collect(),
            is_mentioned: vec![false; preamble.aliases.len()],
            visited: PartMap::default(),
            candidates: Vec::new(),
            distinct_ids: Vec::new(),
            noted: FxHashSet::default(),
            used_resources: FxHashMap::default(),
            has_fixed_distinct: false,
        }
    }

    #[inline]
    pub fn visit(&mut self, part: Part) {
        self.visit_part(part, false);
    }

    /// An op's own location, which may be defined below the ops.
    pub fn visit_location(&mut self, location: Attr) {
        self.visit_part(Part::Attr(location), true);
    }

    pub fn expect_locations(&self, coming: impl Iterator<Item = Attr>) {
        self.visited.fetch_callers(coming);
    }

    /// Whether a visit would choose a new alias. If not, it counts as visited: its turn does not matter.
    #[inline]
    pub fn would_add_alias(&mut self, part: Part) -> bool {
        if is_scalar(part) || self.visited.get(part).is_some_and(|visit| !visit.can_trail) {
            return false;
        }
        let mut would_add = alias_stem(part).is_some();
        if fixed_text(part).is_none() {
            for_each_printed_part(part, &mut |inner| would_add = would_add || self.would_add_alias(inner));
        }
        if !would_add {
            self.visit(part);
        }
        would_add
    }

    /// Text that will be printed as written: the aliases and resources that it names are kept.
    pub fn visit_inferred_syntax(&mut self, text: &str) {
        for index in alias_mentions(text).filter_map(|(_, name)| self.preamble.alias_index(name)) {
            self.is_mentioned[index] = true;
        }
        self.has_fixed_distinct |= text.contains("distinct[");
        if !self.preamble.resources.is_empty() {
            for after in text.split("dense_resource<").skip(1) {
                let quoted = after.starts_with('"').then(|| string_len(after.as_bytes())).flatten();
                self.use_resource(Ident::new(
                    quoted.map_or(&after[..suffix_len(after.as_bytes())], |len| &after[1..len - 1]),
                ));
            }
        }
    }

    /// What is printed in full, though it might have had an alias.
    pub fn visit_without_alias(&mut self, part: Part) {
        if self.noted.insert(part) && self.note(part) {
            for_each_printed_part(part, &mut |inner| self.visit_without_alias(inner));
        }
    }

    fn use_resource(&mut self, key: Ident) {
        let rank = self.used_resources.len();
        self.used_resources.entry(key).or_insert(rank);
    }

    /// Notes what must be defined for it to be read back. False if its parts are not printed from it.
    fn note(&mut self, part: Part) -> bool {
        if let Part::Attr(attr) = part
            && let AttrKind::DenseResource { key, .. } = attr.kind()
        {
            self.use_resource(*key);
        }
        if let Some(&index) = self.kept_aliases.get(&part) {
            self.is_mentioned[index] = true;
        }
        fixed_text(part).map(|text| self.visit_inferred_syntax(text)).is_none()
    }

    fn visit_part(&mut self, part: Part, can_trail: bool) -> u32 {
        if is_scalar(part) {
            return 0;
        }
        let earlier = self.visited.get(part);
        if let Some(visit) = earlier.filter(|visit| can_trail || !visit.can_trail) {
            return visit.depth;
        }
        let stem = alias_stem(part);
        let mut depth = u32::from(stem.is_some());
        self.distinct_ids.extend(distinct_id(part));
        if self.note(part) {
            for_each_printed_part(part, &mut |inner| {
                let inner_depth = self.visit_part(inner, can_trail && matches!(inner, Part::Attr(_)));
                depth = if inner_depth > 0 { depth.max(inner_depth + 1) } else { depth };
            });
        }
        self.visited.insert(part, Visit { depth, can_trail });
        // Parts of one depth do not hold each other, so their visits end in the order in which they began.
        if let (Some(stem), None) = (stem, earlier) {
            self.candidates_like(depth as usize, stem).push(part);
        }
        depth
    }

    #[inline]
    fn candidates_like(&mut self, depth: usize, stem: &'static str) -> &mut Vec<Part> {
        if self.candidates.len() <= depth {
            self.candidates.resize(depth + 1, Vec::new());
        }
        let groups = &mut self.candidates[depth];
        match groups.iter().position(|group| group.0 == stem) {
            Some(index) => &mut groups[index].1,
            None => &mut groups.push_mut((stem, Vec::new())).1,
        }
    }

    /// The file's aliases that kept text names, directly or through other such aliases.
    fn mentioned_aliases(&mut self) -> Vec<(AliasName, Part)> {
        let mut mentioned = Vec::new();
        for (index, &(name, part)) in self.preamble.aliases.iter().enumerate().rev() {
            if self.is_mentioned[index] {
                mentioned.push((name, part));
                self.visit_without_alias(part);
            }
        }
        mentioned.reverse();
        mentioned
    }

    /// Unless it `makes_aliases`, it gives only those that text which is printed as written needs.
    pub fn finish(mut self, makes_aliases: bool) -> Aliases {
        let mut aliases = Definitions::default();
        aliases.define_all(self.mentioned_aliases());
        if makes_aliases {
            self.number_aliases(&mut aliases);
        }
        if !self.has_fixed_distinct {
            self.number_distinct(&mut aliases);
        }
        let rank = |resource: &Resource| match resource.group.as_str() {
            "builtin" => self.used_resources.get(&resource.key).copied(),
            _ => Some(usize::MAX),
        };
        let mut resources: Vec<_> =
            self.preamble.resources.iter().filter(|resource| rank(resource).is_some()).cloned().collect();
        resources.sort_by_key(|resource| (resource.section.as_str(), rank(resource)));
        aliases.finish(resources)
    }

    fn number_aliases(&mut self, aliases: &mut Definitions) {
        let taken: FxHashSet<String> = aliases.list.iter().map(|(name, _)| name.to_string()).collect();
        self.candidates.iter_mut().for_each(|groups| groups.sort_by_key(|group| group.0));
        let groups = self.candidates.iter().flatten();
        let (mut counts, mut leading) = (FxHashMap::<&str, u32>::default(), Vec::new());
        let mut trailing = Vec::with_capacity(groups.clone().map(|group| group.1.len()).sum());
        for &(stem, ref parts) in groups {
            let (count, stem) = (counts.entry(stem).or_default(), Ident::new(stem));
            for &part in parts.iter().filter(|&&part| !aliases.names(part)) {
                let name = loop {
                    let name = AliasName { stem, number: (*count > 0).then_some(*count) };
                    *count += 1;
                    if taken.is_empty() || !taken.contains(&name.to_string()) {
                        break name;
                    }
                };
                let can_trail = self.visited.get(part).is_some_and(|visit| visit.can_trail);
                if can_trail { &mut trailing } else { &mut leading }.push((name, part));
            }
        }
        (self.visited, self.candidates) = Default::default();
        aliases.define_all(leading);
        aliases.leading = aliases.list.len();
        aliases.define_all(trailing);
    }

    fn number_distinct(&self, aliases: &mut Definitions) {
        let mut unaliased: Vec<u64> = self.noted.iter().copied().filter_map(distinct_id).collect();
        if unaliased.is_empty() && self.distinct_ids.is_empty() {
            return;
        }
        unaliased.sort_unstable();
        let (mut defined, mut seen) = (Vec::new(), FxHashSet::default());
        aliases.list[..aliases.leading]
            .iter()
            .for_each(|&(_, part)| list_written_parts(part, aliases, &mut seen, &mut defined));
        for id in defined.into_iter().filter_map(distinct_id).chain(self.distinct_ids.iter().copied()).chain(unaliased)
        {
            let number = aliases.distinct_numbers.len() as u64;
            aliases.distinct_numbers.entry(id).or_insert(number);
        }
    }
}
