//! Which types and attributes print as `#name` or `!name`, and what surrounds the ops: the
//! definitions of those names, and resources.

use super::{AttrPrinter, AttrStyle};
use crate::ir::{AliasName, AttrKind, FETCHED_AT_ONCE, Part, PartMap, Preamble, Resource, beside, is_worth_a_thread};
use crate::syntax::append_in_place;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// How much text is gathered before it is handed on.
const PIECE_BYTES: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Definitions {
    /// Each refers only to those before it.
    pub list: Vec<(AliasName, Part)>,
    /// How many stand above the ops. The rest are locations.
    pub leading: usize,
    positions: PartMap<u32>,
    pub distinct_numbers: FxHashMap<u64, u64>,
}

#[derive(Clone, Default)]
pub struct Aliases {
    definitions: Option<Arc<Definitions>>,
    /// How many may be used. While the definitions are printed, only the earlier ones may.
    usable: usize,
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

impl Definitions {
    pub fn define_all(&mut self, more: Vec<(AliasName, Part)>) {
        for (position, &(_, part)) in (self.list.len() as u32..).zip(&more) {
            if !is_too_plain_for_alias(part) && !self.names(part) {
                self.positions.insert(part, position);
            }
        }
        append_in_place(&mut self.list, more);
    }

    #[inline]
    pub fn names(&self, part: Part) -> bool {
        self.positions.get(part).is_some()
    }

    pub fn finish(self, resources: Vec<Resource>) -> Aliases {
        Aliases { usable: self.list.len(), definitions: Some(Arc::new(self)), resources, style: AttrStyle::default() }
    }
}

impl Aliases {
    pub fn none() -> Self {
        Self::default()
    }

    /// The file's own aliases, under their names.
    pub fn of_source(preamble: &Preamble) -> Self {
        let mut definitions = Definitions { leading: preamble.leading_aliases, ..Definitions::default() };
        definitions.define_all(preamble.aliases.clone());
        definitions.finish(preamble.resources.clone())
    }

    #[inline]
    pub fn name_of(&self, part: Part) -> Option<AliasName> {
        let definitions = self.definitions.as_ref()?;
        let position = definitions.positions.get(part)? as usize;
        (position < self.usable).then(|| definitions.list[position].0)
    }

    pub(super) fn distinct_number(&self, id: u64) -> u64 {
        self.definitions.as_ref().and_then(|it| it.distinct_numbers.get(&id).copied()).unwrap_or(id)
    }

    /// The lines above the ops.
    pub fn write_definitions(&self, sink: &mut dyn FnMut(&str)) {
        if let Some(definitions) = &self.definitions {
            self.write_aliases(definitions, 0..definitions.leading, sink);
        }
    }

    /// The lines below the ops: locations, then resources.
    pub fn write_trailer(&self, sink: &mut dyn FnMut(&str)) {
        if let Some(definitions) = &self.definitions {
            self.write_aliases(definitions, definitions.leading..definitions.list.len(), sink);
        }
        write_resources(&self.resources, sink);
    }

    fn write_aliases(&self, definitions: &Definitions, wanted: Range<usize>, sink: &mut dyn FnMut(&str)) {
        let half = wanted.start + wanted.len() / 2;
        if !is_worth_a_thread(wanted.len() / 2) {
            return self.write_in_turn(definitions, wanted, sink);
        }
        let print_later = || {
            let mut pieces = Vec::new();
            self.write_in_turn(definitions, half..wanted.end, &mut |piece| pieces.push(piece.to_owned()));
            pieces
        };
        let ((), later) = beside(|| self.write_in_turn(definitions, wanted.start..half, sink), print_later);
        later.unwrap_or_else(print_later).iter().for_each(|piece| sink(piece));
    }

    fn write_in_turn(&self, definitions: &Definitions, wanted: Range<usize>, sink: &mut dyn FnMut(&str)) {
        let mut printer = AttrPrinter::new(self.clone());
        printer.style = self.style;
        for position in wanted {
            if position % FETCHED_AT_ONCE == 0 {
                let attr = |&(_, part): &(AliasName, Part)| if let Part::Attr(attr) = part { Some(attr) } else { None };
                definitions.positions.fetch_callers(definitions.list[position..].iter().map_while(attr));
            }
            let (name, part) = definitions.list[position];
            printer.aliases.usable = position;
            name.write(&mut printer.out);
            printer.out.push_str(" = ");
            printer.part_in_full(part);
            printer.out.push('\n');
            if printer.out.len() > PIECE_BYTES {
                sink(&printer.out);
                printer.out.clear();
            }
        }
        sink(&printer.out);
    }
}

fn write_resources(resources: &[Resource], sink: &mut dyn FnMut(&str)) {
    if resources.is_empty() {
        return;
    }
    let mut printer = AttrPrinter::new(Aliases::none());
    printer.out.push_str("\n{-#");
    for (index, section) in resources.chunk_by(|a, b| a.section == b.section).enumerate() {
        printer.out.extend([if index > 0 { "," } else { "" }, "\n  ", section[0].section.as_str(), ": {"]);
        for (index, group) in section.chunk_by(|a, b| a.group == b.group).enumerate() {
            printer.out.extend([if index > 0 { "," } else { "" }, "\n    ", group[0].group.as_str(), ": {"]);
            for (index, resource) in group.iter().enumerate() {
                printer.out.push_str(if index > 0 { ",\n      " } else { "\n      " });
                printer.key(resource.key.as_str().as_bytes());
                printer.out.push_str(": ");
                sink(&printer.out);
                printer.out.clear();
                sink(&resource.value);
            }
            printer.out.push_str("\n    }");
        }
        printer.out.push_str("\n  }");
    }
    printer.out.push_str("\n#-}\n");
    sink(&printer.out);
}
