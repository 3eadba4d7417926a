//! Chooses which types and attributes print as `#name` or `!name`, and prints what surrounds the
//! ops: the definitions of those names, and resources.

use super::AttrPrinter;
use crate::ir::{Attr, AttrKind, Ident, Part, Preamble, Resource, Type, TypeKind};
use crate::syntax::scan::alias_mentions;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Clone, Default)]
pub struct Aliases {
    names: FxHashMap<Part, Ident>,
    /// Each refers only to those before it.
    leading: Vec<(Ident, Part)>,
    /// Locations, which are defined below the ops.
    trailing: Vec<(Ident, Part)>,
    distinct_numbers: FxHashMap<u64, u64>,
    resources: Vec<Resource>,
}

/// After `!word = i32`, not every `i32` is meant as a `!word`.
fn is_too_plain_for_alias(part: Part) -> bool {
    match part {
        Part::Type(ty) => ty.bit_width().is_some() || ty.is_none(),
        Part::Attr(attr) => matches!(
            attr.kind(),
            AttrKind::Unit
                | AttrKind::Int(..)
                | AttrKind::Float(..)
                | AttrKind::String(_)
                | AttrKind::Symbol(_)
                | AttrKind::Type(_)
        ),
    }
}

impl Aliases {
    pub fn none() -> Self {
        Self::default()
    }

    /// The file's own aliases, under their names.
    pub fn of_source(preamble: &Preamble) -> Self {
        let (leading, trailing) = preamble.aliases.split_at(preamble.leading_aliases);
        let mut aliases = Self {
            leading: leading.to_vec(),
            trailing: trailing.to_vec(),
            resources: preamble.resources.clone(),
            ..Self::default()
        };
        preamble.aliases.iter().for_each(|&(name, part)| aliases.adopt(name, part));
        aliases
    }

    /// Starts to choose aliases as mlir-opt does. Show it all that will be printed, in order.
    pub fn collect(preamble: &Preamble) -> AliasCollector<'_> {
        AliasCollector {
            preamble,
            source_indices: preamble
                .aliases
                .iter()
                .enumerate()
                .map(|(index, (name, _))| (name.as_str(), index))
                .collect(),
            is_mentioned: vec![false; preamble.aliases.len()],
            visited: IndexMap::default(),
            used_resources: FxHashMap::default(),
        }
    }

    fn adopt(&mut self, name: Ident, part: Part) {
        if !is_too_plain_for_alias(part) {
            self.names.entry(part).or_insert(name);
        }
    }

    #[inline]
    pub(super) fn name_of(&self, part: Part) -> Option<&'static str> {
        self.names.get(&part).map(|name| name.as_str())
    }

    pub(super) fn distinct_number(&self, id: u64) -> u64 {
        self.distinct_numbers.get(&id).copied().unwrap_or(id)
    }

    /// The lines above the ops.
    pub fn write_definitions(&self, out: &mut String) {
        self.write_aliases(&[], &self.leading, out);
    }

    /// The lines below the ops: locations, then resources.
    pub fn write_trailer(&self, out: &mut String) {
        self.write_aliases(&self.leading, &self.trailing, out);
        self.write_resources(out);
    }

    fn write_aliases(&self, defined: &[(Ident, Part)], wanted: &[(Ident, Part)], out: &mut String) {
        let mut printer = AttrPrinter::new(Self { distinct_numbers: self.distinct_numbers.clone(), ..Self::default() });
        std::mem::swap(out, &mut printer.out);
        defined.iter().for_each(|&(name, part)| printer.aliases.adopt(name, part));
        for &(name, part) in wanted {
            printer.out.extend([name.as_str(), " = "]);
            match part {
                Part::Type(ty) => printer.type_in_full(ty),
                Part::Attr(attr) => printer.attr_in_full(attr),
            }
            printer.out.push('\n');
            printer.aliases.adopt(name, part);
        }
        *out = printer.out;
    }

    fn write_resources(&self, out: &mut String) {
        if self.resources.is_empty() {
            return;
        }
        let mut printer = AttrPrinter::new(Self::none());
        std::mem::swap(out, &mut printer.out);
        printer.out.push_str("\n{-#");
        for (index, section) in self.resources.chunk_by(|a, b| a.section == b.section).enumerate() {
            printer.out.extend([if index > 0 { "," } else { "" }, "\n  ", section[0].section.as_str(), ": {"]);
            for (index, group) in section.chunk_by(|a, b| a.group == b.group).enumerate() {
                printer.out.extend([if index > 0 { "," } else { "" }, "\n    ", group[0].group.as_str(), ": {"]);
                for (index, resource) in group.iter().enumerate() {
                    printer.out.push_str(if index > 0 { ",\n      " } else { "\n      " });
                    printer.key(resource.key.as_str().as_bytes());
                    printer.out.extend([": ", &resource.value]);
                }
                printer.out.push_str("\n    }");
            }
            printer.out.push_str("\n  }");
        }
        printer.out.push_str("\n#-}\n");
        *out = printer.out;
    }
}

#[derive(Clone, Copy)]
struct Visit {
    /// Zero if neither it nor any part of it has an alias.
    depth: u32,
    can_trail: bool,
}

pub struct AliasCollector<'a> {
    preamble: &'a Preamble,
    source_indices: FxHashMap<&'static str, usize>,
    /// For each of the file's aliases, whether text that is printed as written names it.
    is_mentioned: Vec<bool>,
    visited: IndexMap<Part, Visit, FxBuildHasher>,
    /// The keys, each with its rank in the order of first use.
    used_resources: FxHashMap<Ident, usize>,
}

fn alias_stem(part: Part) -> Option<&'static str> {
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

/// The text of a dialect's type or attribute. It is printed as it is, so its parts get no aliases.
fn fixed_text(part: Part) -> Option<&'static str> {
    match part {
        Part::Type(ty) => {
            if let TypeKind::Dialect { text, .. } = ty.kind() {
                Some(text)
            } else {
                None
            }
        }
        Part::Attr(attr) => {
            if let AttrKind::Dialect { text, .. } = attr.kind() {
                Some(text)
            } else {
                None
            }
        }
    }
}

impl AliasCollector<'_> {
    pub fn visit_type(&mut self, ty: Type) {
        if ty.bit_width().is_none() {
            self.visit(Part::Type(ty), false);
        }
    }

    pub fn visit_attr(&mut self, attr: Attr) {
        self.visit(Part::Attr(attr), false);
    }

    /// An op's own location, which may be defined below the ops.
    pub fn visit_location(&mut self, location: Attr) {
        self.visit(Part::Attr(location), true);
    }

    /// Text that will be printed as written: the aliases in it keep their names and definitions.
    pub fn visit_kept_text(&mut self, text: &str) {
        if self.source_indices.is_empty() {
            return;
        }
        for (_, name) in alias_mentions(text) {
            if let Some(&index) = self.source_indices.get(name) {
                self.is_mentioned[index] = true;
            }
        }
    }

    fn visit(&mut self, part: Part, can_trail: bool) -> u32 {
        let mut depth = u32::from(alias_stem(part).is_some());
        if matches!(part, Part::Attr(attr) if matches!(attr.kind(), AttrKind::Int(..) | AttrKind::Float(..) | AttrKind::String(_)))
        {
            return 0;
        }
        match self.visited.get(&part) {
            Some(visit) if can_trail || !visit.can_trail => return visit.depth,
            _ => self.visited.insert(part, Visit { depth, can_trail }),
        };
        if let Part::Attr(attr) = part
            && let AttrKind::DenseResource { key, .. } = attr.kind()
        {
            let rank = self.used_resources.len();
            self.used_resources.entry(*key).or_insert(rank);
        }
        match fixed_text(part) {
            Some(text) => self.visit_kept_text(text),
            None => part.for_each_part(&mut |inner| {
                let inner_depth = self.visit(inner, can_trail);
                depth = if inner_depth > 0 { depth.max(inner_depth + 1) } else { depth };
            }),
        }
        self.visited[&part].depth = depth;
        depth
    }

    /// The file's aliases that kept text names, directly or through other such aliases.
    fn mentioned_aliases(&mut self) -> Vec<(Ident, Part)> {
        let mut mentioned = Vec::new();
        let mut seen = FxHashSet::default();
        for (index, &(name, part)) in self.preamble.aliases.iter().enumerate().rev() {
            if !self.is_mentioned[index] {
                continue;
            }
            mentioned.push((name, part));
            let mut pending = vec![part];
            while let Some(part) = pending.pop() {
                match fixed_text(part) {
                    _ if !seen.insert(part) => {}
                    Some(text) => self.visit_kept_text(text),
                    None => part.for_each_part(&mut |inner| pending.push(inner)),
                }
            }
        }
        mentioned.reverse();
        mentioned
    }

    pub fn finish(mut self) -> Aliases {
        let mut aliases = Aliases { leading: self.mentioned_aliases(), ..Aliases::default() };
        let taken: FxHashSet<Ident> = aliases.leading.iter().map(|&(name, _)| name).collect();
        aliases.leading.clone().into_iter().for_each(|(name, part)| aliases.adopt(name, part));

        let mut chosen: Vec<_> =
            self.visited.iter().filter_map(|(&part, &visit)| Some((part, visit, alias_stem(part)?))).collect();
        chosen.retain(|(part, ..)| aliases.name_of(*part).is_none());
        chosen.sort_by_key(|&(_, visit, stem)| (visit.depth, stem));
        let mut counts = FxHashMap::<&str, usize>::default();
        for (part, visit, stem) in chosen {
            let count = counts.entry(stem).or_default();
            let name = loop {
                let name = if *count == 0 { Ident::new(stem) } else { Ident::new(&format!("{stem}{count}")) };
                *count += 1;
                if !taken.contains(&name) {
                    break name;
                }
            };
            aliases.adopt(name, part);
            if visit.can_trail && stem == "#loc" { &mut aliases.trailing } else { &mut aliases.leading }
                .push((name, part));
        }

        for part in aliases.leading.iter().map(|(_, part)| part).chain(self.visited.keys()) {
            if let Part::Attr(attr) = part
                && let AttrKind::Distinct { id, .. } = attr.kind()
            {
                let number = aliases.distinct_numbers.len() as u64;
                aliases.distinct_numbers.entry(*id).or_insert(number);
            }
        }

        let rank = |resource: &Resource| {
            if resource.group.as_str() == "builtin" {
                self.used_resources.get(&resource.key).copied()
            } else {
                Some(usize::MAX)
            }
        };
        aliases.resources =
            self.preamble.resources.iter().filter(|resource| rank(resource).is_some()).cloned().collect();
        aliases.resources.sort_by_key(|resource| (resource.section.as_str(), rank(resource)));
        aliases
    }
}
