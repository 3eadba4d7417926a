//! Names values as the user did, and makes up names only for what passes add.

use super::names::{Names, Stem, hinted_name, source_name};
use crate::ir::{Block, Ir, Op, Region, Value, ValueDef};
use rustc_hash::{FxHashMap, FxHashSet};

impl Names {
    /// Names every value that the module has ever held, so that one table serves each step of a run.
    /// A moved or copied value may share a name with a neighbour; `separate` mends that.
    pub fn kept(ir: &Ir) -> Self {
        let mut names = Self::default();
        names.name_new_values(ir);
        names
    }

    /// Names the values that were made since the table was.
    pub fn name_new_values(&mut self, ir: &Ir) {
        let mut number = self.names.len().max(1);
        self.names.resize(ir.value_count() + 1, Default::default());
        let values = (1..=ir.value_count() as u32).map(Value::from_number);
        let highest = |prefix: &str| {
            let named = values.clone().filter_map(|value| ir.name_offset(value));
            named.filter_map(|at| source_name(ir, at).strip_prefix(prefix)?.parse::<u32>().ok()).max()
        };
        // Most modules are never edited, and need no new number.
        let [mut next_value, mut next_block] = self.next_numbers;
        let next = |counter: &mut Option<u32>, prefix, first| {
            let number = counter.unwrap_or_else(|| highest(prefix).map_or(first, |number| number.saturating_add(1)));
            *counter = Some(number.saturating_add(1));
            number
        };
        while number <= ir.value_count() {
            let value = Value::from_number(number as u32);
            let hint = || hinted_name(ir, ir.defining_op(value)?, value);
            let stem = match (ir.name_offset(value), ir.value_def(value)) {
                (Some(at), _) => Stem::Source(at),
                (None, ValueDef::Label(block)) if ir.is_entry_block(block) && ir.is_source_value(value) => {
                    Stem::Block(0)
                }
                (None, ValueDef::Label(_)) => Stem::Block(next(&mut next_block, "^bb", 1)),
                (None, _) => {
                    hint().map_or_else(|| Stem::Number(next(&mut next_value, "%", 0)), |hint| self.add_text(hint))
                }
            };
            let count = group_size(ir, value);
            self.set_group(value, count, stem);
            number += count;
        }
        self.next_numbers = [next_value, next_block];
    }

    /// Takes the names that this table lacks from one that grew out of it.
    pub fn complete_from(&mut self, later: &Self) {
        self.names.extend(later.names.iter().skip(self.names.len()));
        self.texts.extend(later.texts.iter().skip(self.texts.len()).cloned());
    }

    pub fn has(&self, value: Value) -> bool {
        (value.number() as usize) < self.names.len()
    }

    /// Whether two values are spelled alike, as when one took over the other's name.
    pub fn are_alike(&self, first: Value, second: Value) -> bool {
        self.get(first) == self.get(second)
    }

    /// Kept names that can be read back.
    pub fn kept_apart(ir: &Ir) -> Self {
        let mut names = Self::kept(ir);
        names.separate(ir, &|value| !ir.is_source_value(value));
        names
    }

    /// Gives a suffix to one of any two values that clash in the module as it stands; to the newcomer, if one is.
    pub fn separate(&mut self, ir: &Ir, is_newcomer: &dyn Fn(Value) -> bool) {
        let mut scopes = Scopes { ir, names: self, is_newcomer, in_scope: FxHashMap::default(), clashes: Vec::new() };
        scopes.visit_op(ir.root(), &mut Vec::new());
        let clashes = scopes.clashes;
        if clashes.is_empty() {
            return ir.walk(ir.root()).for_each(|op| self.share_within(ir, op));
        }
        let values = (1..=ir.value_count() as u32).map(Value::from_number);
        let taken: FxHashSet<String> =
            values.map(|value| self.group_text(ir, value)).filter(|name| name.contains('_')).collect();
        let mut last_suffixes = FxHashMap::<String, usize>::default();
        let mut last_numbers = [None; 2];
        for value in clashes {
            let base = self.group_text(ir, value);
            // A number says nothing, so another one does as well.
            if let Some(kind) = ["%", "^bb"].iter().position(|prefix| number_after(prefix, &base).is_some()) {
                let last = last_numbers[kind].unwrap_or_else(|| self.highest_number(ir, ["%", "^bb"][kind]));
                let number = last.saturating_add(1);
                (last_numbers[kind], self.next_numbers[kind]) = (Some(number), Some(number.saturating_add(1)));
                self.set_group(value, group_size(ir, value), [Stem::Number, Stem::Block][kind](number));
                continue;
            }
            // A name that starts with a digit can hold nothing else.
            let base =
                if base.as_bytes()[1].is_ascii_digit() { format!("{}_{}", &base[..1], &base[1..]) } else { base };
            let suffix = last_suffixes.entry(base.clone()).or_default();
            let mut candidates = std::iter::repeat_with(|| {
                *suffix += 1;
                format!("{base}_{suffix}")
            });
            let stem = self.add_text(candidates.find(|name| !taken.contains(name)).unwrap_or_default());
            self.set_group(value, group_size(ir, value), stem);
        }
        ir.walk(ir.root()).for_each(|op| self.share_within(ir, op));
    }

    fn highest_number(&self, ir: &Ir, prefix: &str) -> u32 {
        let values = (1..=ir.value_count() as u32).map(Value::from_number);
        values.filter_map(|value| number_after(prefix, &self.group_text(ir, value))).max().unwrap_or(0)
    }

    /// Without the `#member`.
    pub fn group_text(&self, ir: &Ir, value: Value) -> String {
        let mut text = String::new();
        self.write_group(&mut text, ir, value);
        text
    }
}

/// How many results from `first` on share its name, or like it have none.
fn group_size(ir: &Ir, first: Value) -> usize {
    let ValueDef::Result(op, _) = ir.value_def(first) else { return 1 };
    let name = ir.name_offset(first);
    let joins = |&next: &Value| ir.name_offset(next) == name && (name.is_some() || hinted_name(ir, op, next).is_none());
    // Results are numbered consecutively, so the op's own record need not be fetched.
    let later = (first.number() + 1..=ir.value_count() as u32).map(Value::from_number);
    1 + later.take_while(|&next| ir.defining_op(next) == Some(op)).take_while(joins).count()
}

/// Follows the reader's scoping: a region's names end with it, and an op's results begin after its regions.
struct Scopes<'a> {
    ir: &'a Ir,
    names: &'a Names,
    is_newcomer: &'a dyn Fn(Value) -> bool,
    in_scope: FxHashMap<String, Value>,
    clashes: Vec<Value>,
}

impl Scopes<'_> {
    fn visit_op(&mut self, op: Op, declared: &mut Vec<String>) {
        let ir = self.ir;
        ir.regions(op).iter().for_each(|&region| self.visit_region(region));
        for result in ir.results(op).filter(|&result| !self.names.continues_group(result)) {
            self.declare(result, declared);
        }
    }

    fn visit_region(&mut self, region: Region) {
        let ir = self.ir;
        let (mut declared, mut labels) = (Vec::new(), FxHashSet::default());
        for block in ir.blocks(region) {
            self.visit_label(block, &mut labels);
            ir.arguments(block).iter().for_each(|&argument| self.declare(argument, &mut declared));
            ir.ops(block).for_each(|op| self.visit_op(op, &mut declared));
        }
        for name in declared {
            self.in_scope.remove(&name);
        }
    }

    fn visit_label(&mut self, block: Block, labels: &mut FxHashSet<String>) {
        let label = self.ir.label(block);
        let is_shown = !self.ir.is_entry_block(block) || !self.ir.arguments(block).is_empty();
        if is_shown && !labels.insert(self.names.group_text(self.ir, label)) {
            self.clashes.push(label);
        }
    }

    fn declare(&mut self, value: Value, declared: &mut Vec<String>) {
        let name = self.names.group_text(self.ir, value);
        match self.in_scope.get(&name) {
            Some(&earlier) if (self.is_newcomer)(value) || !(self.is_newcomer)(earlier) => self.clashes.push(value),
            earlier => {
                self.clashes.extend(earlier);
                self.in_scope.insert(name.clone(), value);
                declared.push(name);
            }
        }
    }
}

fn number_after(prefix: &str, name: &str) -> Option<u32> {
    name.strip_prefix(prefix)?.parse().ok()
}
