//! Which types and attributes print as `#name` or `!name`, and what surrounds the ops: the
//! definitions of those names, and resources.

use super::{AttrPrinter, AttrStyle};
use crate::ir::{AttrKind, Ident, Part, Preamble, Resource};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Aliases {
    names: FxHashMap<Part, Ident>,
    /// Each refers only to those before it.
    pub(super) leading: Vec<(Ident, Part)>,
    /// Locations, which are defined below the ops.
    trailing: Vec<(Ident, Part)>,
    pub(super) distinct_numbers: FxHashMap<u64, u64>,
    pub resources: Vec<Resource>,
    /// Of the definitions.
    pub style: AttrStyle,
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

    pub(super) fn define(&mut self, name: Ident, part: Part, is_trailing: bool) {
        self.adopt(name, part);
        if is_trailing { &mut self.trailing } else { &mut self.leading }.push((name, part));
    }

    fn adopt(&mut self, name: Ident, part: Part) {
        if !is_too_plain_for_alias(part) {
            self.names.entry(part).or_insert(name);
        }
    }

    #[inline]
    pub fn name_of(&self, part: Part) -> Option<&'static str> {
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
        printer.style = self.style;
        std::mem::swap(out, &mut printer.out);
        defined.iter().for_each(|&(name, part)| printer.aliases.adopt(name, part));
        for &(name, part) in wanted {
            printer.out.extend([name.as_str(), " = "]);
            printer.part_in_full(part);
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
