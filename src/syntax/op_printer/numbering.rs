//! Names values as mlir-opt does.

use super::names::{Names, Stem, hinted_name, source_name};
use crate::ir::{Ir, Op, Region, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
    next: Counters,
    /// Each hinted name once, however many regions use it. They become `Names::texts`.
    texts: IndexSet<String, FxBuildHasher>,
    /// The numbers of those in scope, outermost first.
    taken: IndexSet<usize, FxBuildHasher>,
}

impl Names {
    pub(super) fn numbered(ir: &Ir, root: Op, is_generic: bool) -> Self {
        let (names, next, taken) = (Self::blank(ir), Counters::default(), IndexSet::default());
        let mut numbering = Numbering { ir, names, is_generic, next, texts: IndexSet::default(), taken };
        numbering.name_results(root);
        // A region is numbered whole before those inside it, and of these the last goes first.
        let mut pending: Vec<_> = ir.regions(root).iter().map(|&region| (region, numbering.next, 0)).collect();
        let mut inner = Vec::new();
        while let Some((region, next, scope)) = pending.pop() {
            if !is_generic {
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
            None if self.is_generic => None,
            None => hinted_name(self.ir, op, value),
        }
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
