//! A `#name` or `!name` that the text defines. Its id is its number among the definitions.

use super::lens::OLD;
use super::{Lens, Scene};
use crate::ir::{Op, Part};
use crate::syntax::scan::alias_mentions;
use crate::workspace::protocol::Target;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Alias<'a> {
    pub lens: Lens<'a>,
    pub name: &'static str,
    pub part: Part,
}

impl Lens<'_> {
    /// An earlier dump may have given the name to something else, and then its alias is another.
    pub fn alias_target(&self, name: &str) -> Option<Target> {
        let number = self.side.alias_number(name)?;
        if !self.is_old || self.scene.diff.is_none() {
            return Some(Target::Alias(number));
        }
        let (new, own) = (&self.scene.after, self.preamble().aliases[number as usize]);
        let same = new.alias_number(name).filter(|&number| new.ir.preamble().aliases[number as usize] == own);
        Some(Target::Alias(same.unwrap_or(number | OLD)))
    }
}

impl Scene {
    pub fn alias(&self, target: Target) -> Option<Alias<'_>> {
        let Target::Alias(id) = target else { return None };
        let lens = if id & OLD == 0 { self.lens() } else { self.old_lens() };
        let &(name, part) = lens.preamble().aliases.get((id & !OLD) as usize)?;
        Some(Alias { lens, name: name.interned(), part })
    }

    /// The alias that stands for this, by whatever name.
    pub fn alias_of(&self, part: Part) -> Option<Target> {
        self.after.ir.preamble().aliases.iter().position(|alias| alias.1 == part).map(|at| Target::Alias(at as u32))
    }
}

/// Finds the alias in types and attributes. What another alias stands for is that one's use of it, not an op's.
struct Finder<'a> {
    alias: Alias<'a>,
    known: FxHashMap<Part, bool>,
}

impl Finder<'_> {
    fn is_in_text(&self, text: &str) -> bool {
        alias_mentions(text).any(|(_, name)| name == self.alias.name)
    }

    fn is_within(&mut self, part: Part) -> bool {
        let text = match part {
            Part::Type(ty) => ty.dialect_text(),
            Part::Attr(attr) => attr.dialect_text(),
        };
        let mut is_found = text.is_some_and(|(_, text)| self.is_in_text(text));
        part.for_each_part(&mut |inner| is_found = is_found || self.is_in(inner));
        is_found
    }

    fn is_in(&mut self, part: Part) -> bool {
        if let Some(&known) = self.known.get(&part) {
            return known;
        }
        let is_found = match self.alias.lens.side.alias_name(part) {
            Some(_) => part == self.alias.part,
            None => self.is_within(part),
        };
        self.known.insert(part, is_found);
        is_found
    }

    fn is_in_op(&mut self, op: Op) -> bool {
        let ir = &self.alias.lens.side.ir;
        let arguments =
            ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.arguments(block));
        let types = ir.operand_types(op).chain(ir.result_types(op)).chain(arguments.map(|&value| ir.ty(value)));
        let attrs = ir.attrs(op).entries().iter().map(|entry| entry.1).chain(ir.properties(op)).chain(ir.location(op));
        types.map(Part::Type).chain(attrs.map(Part::Attr)).any(|part| self.is_in(part))
            || ir.inferred_syntax(op).is_some_and(|syntax| syntax.texts().any(|text| self.is_in_text(text)))
    }
}

#[derive(Default)]
pub struct AliasUses {
    /// In text order.
    pub ops: Vec<Op>,
    /// The aliases whose definitions name it.
    pub aliases: Vec<&'static str>,
}

impl Alias<'_> {
    /// It walks the whole module.
    pub fn uses(self) -> AliasUses {
        let (ir, mut finder) = (&self.lens.side.ir, Finder { alias: self, known: FxHashMap::default() });
        let ops = ir.walk(ir.root()).filter(|&op| finder.is_in_op(op)).collect();
        let others = ir.preamble().aliases.iter().filter(|&&(_, part)| finder.is_within(part));
        AliasUses { ops, aliases: others.map(|(name, _)| name.interned()).collect() }
    }

    /// The row that defines it. Locations that the text defines below its ops have none.
    pub fn row(self) -> Option<u32> {
        self.lens.side.alias_row(self.name)
    }
}
