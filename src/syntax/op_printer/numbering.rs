//! Names values as mlir-opt does.

use super::Layout;
use super::names::{Name, Names, Stem, hinted_name, safe_name, source_name};
use crate::ir::{Ir, Location, Op, Region, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

const MAX_SEARCHED_LOCATIONS: usize = 256;

#[derive(Clone, Copy, Default)]
struct Counters {
    values: u32,
    arguments: u32,
    conflicts: u32,
}

struct Numbering<'a> {
    ir: &'a Ir,
    names: Names,
    /// The generic form takes no hints, and numbers straight through the file.
    is_generic: bool,
    names_from_locations: bool,
    next: Counters,
    /// Each hinted name once, however many regions use it. They become `Names::texts`.
    texts: IndexSet<String, FxBuildHasher>,
    /// The numbers of those in scope, outermost first.
    taken: IndexSet<usize, FxBuildHasher>,
}

impl Names {
    /// Names what is in `root` anew, in time for its size only. Names outside it lose their meaning.
    pub(super) fn numbered(mut self, ir: &Ir, root: Op, is_generic: bool, layout: &Layout) -> Self {
        self.names.resize(ir.value_count() + 1, Name::default());
        let (next, texts, taken) = (Counters::default(), IndexSet::default(), IndexSet::default());
        let names_from_locations = layout.names_from_locations;
        let mut numbering = Numbering { ir, names: self, is_generic, names_from_locations, next, texts, taken };
        numbering.name_results(root);
        // A region is numbered whole before those inside it, and of these the last goes first.
        let mut pending: Vec<_> = ir.regions(root).iter().map(|&region| (region, numbering.next, 0)).collect();
        let mut inner = Vec::new();
        while let Some((region, next, scope)) = pending.pop() {
            if !is_generic && !layout.unique_names {
                numbering.next = next;
            }
            numbering.taken.truncate(scope);
            numbering.name_region(region, &mut inner);
            pending.extend(inner.drain(..).map(|region| (region, numbering.next, numbering.taken.len())));
        }
        numbering.names.texts = numbering.texts.into_iter().collect();
        for op in ir.walk(root).filter(|&op| !ir.regions(op).is_empty()) {
            numbering.names.share_within(ir, op);
        }
        numbering.names
    }
}

impl Numbering<'_> {
    fn name_region(&mut self, region: Region, inner: &mut Vec<Region>) {
        let ir = self.ir;
        for (index, block) in ir.blocks(region).enumerate() {
            self.names.set_group(ir.label(block), 1, Stem::Block(index as u32));
            for &argument in ir.arguments(block) {
                let stem = match ir.region_op(region).and_then(|op| self.hint(op, argument)) {
                    Some(hint) => self.unique(hint),
                    None if index == 0 => Stem::Argument(post_increment(&mut self.next.arguments)),
                    None => Stem::Number(post_increment(&mut self.next.values)),
                };
                self.names.set_group(argument, 1, stem);
            }
            for op in ir.ops(block) {
                self.name_results(op);
                inner.extend_from_slice(ir.regions(op));
            }
        }
    }

    /// Each hinted result starts a group.
    #[inline]
    fn name_results(&mut self, op: Op) {
        let mut results = self.ir.results(op);
        let Some(mut first) = results.next() else { return };
        let mut stem = match self.hint(op, first) {
            Some(hint) => self.unique(hint),
            None => Stem::Number(post_increment(&mut self.next.values)),
        };
        let mut count = 1;
        for result in results {
            if let Some(hint) = self.hint(op, result) {
                self.names.set_group(first, count, stem);
                (first, count, stem) = (result, 0, self.unique(hint));
            }
            count += 1;
        }
        self.names.set_group(first, count, stem);
    }

    #[inline]
    fn hint(&self, op: Op, value: Value) -> Option<String> {
        match self.ir.inferred_syntax(op) {
            Some(_) => telling_name(self.ir, value),
            None if self.names_from_locations => self.name_from_location(op, value),
            None if self.is_generic => None,
            None => hinted_name(self.ir, op, value),
        }
    }

    /// A name location goes before the op's own hint. Of results without a hint, it names the whole group.
    #[cold]
    fn name_from_location(&self, op: Op, value: Value) -> Option<String> {
        let ir = self.ir;
        let own = if self.is_generic { None } else { hinted_name(ir, op, value) };
        let location = match ir.defining_op(value) {
            None => ir.argument_location(value),
            Some(_) if own.is_none() && ir.value_index(value) > 0 => None,
            Some(_) => ir.location(op),
        };
        let mut pending = Vec::from_iter(location);
        // Locations share their parts, so a whole walk could take for ever.
        for _ in 0..MAX_SEARCHED_LOCATIONS {
            let Some(location) = pending.pop() else { break };
            match location.as_location() {
                Some(Location::Name { name, .. }) => return name.as_str().and_then(safe_name).or(own),
                Some(Location::CallSite { callee, caller }) => pending.extend([*caller, *callee]),
                Some(Location::Fused { parts, .. }) => pending.extend(parts.iter().rev().copied()),
                _ => {}
            }
        }
        own
    }

    fn unique(&mut self, hint: String) -> Stem {
        let (len, mut name) = (hint.len(), hint);
        loop {
            let number = self.texts.get_index_of(&name).unwrap_or_else(|| self.texts.insert_full(name.clone()).0);
            if self.taken.insert(number) {
                return Stem::Text(number as u32);
            }
            name.truncate(len);
            name.push('_');
            name.push_str(itoa::Buffer::new().format(post_increment(&mut self.next.conflicts)));
        }
    }
}

/// The name that an unknown op gave a value, unless it is a mere number. It may mean something,
/// as the name of a group does in a hardware dialect.
fn telling_name(ir: &Ir, value: Value) -> Option<String> {
    let at = ir.name_offset(value)?;
    let starts_group = ir.defining_op(value).is_none()
        || ir.value_index(value) == 0
        || ir.name_offset(Value::from_number(value.number() - 1)) != Some(at);
    let name = source_name(ir, at);
    let number = name.strip_prefix("%arg").unwrap_or(&name[1..]);
    (starts_group && number.parse::<u64>().is_err() && !name[1..].starts_with(|first: char| first.is_ascii_digit()))
        .then(|| name.to_owned())
}

fn post_increment(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
