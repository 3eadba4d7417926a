//! Where cuts can be made. Each finder gives sets of cuts that are worth trying together.

use super::cutter::Cut;
use super::signatures::{Function, may_drop_operand, may_drop_result};
use crate::analysis::callee_reference;
use crate::ir::{Attr, AttrKind, Dense, FUNCTION_TYPE, Ir, Op, Presence, SYMBOL_NAME, Trait, Type};
use crate::ir::{Float, OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES};

pub type Finder = fn(&Ir) -> Vec<Vec<Cut>>;

/// What a constant may shrink to, the best first.
const SMALL_NUMBERS: [i64; 10] = [0, 1, 2, 4, 8, -1, 16, 256, 65536, 1 << 32];

/// Whether an op that opscope does not know stands where a terminator would.
pub fn may_end_block(ir: &Ir, op: Op) -> bool {
    ir.next_op(op).is_none()
        && ir.result_count(op) == 0
        && ir.might_have_trait(op, Trait::Terminator)
        && ir.parent_op(op).is_some_and(|parent| !ir.has_trait(parent, Trait::NoTerminator))
}

fn all_ops(ir: &Ir) -> impl Iterator<Item = Op> {
    ir.walk(ir.root()).skip(1)
}

/// Each op's cuts exclude one another, so the first ones of all ops make a set, then the second ones, and so on.
fn by_rank<C: IntoIterator<Item = Cut>>(choices: impl Iterator<Item = C>) -> Vec<Vec<Cut>> {
    let mut sets: Vec<Vec<Cut>> = Vec::new();
    for (rank, cut) in choices.flat_map(|cuts| cuts.into_iter().enumerate()) {
        sets.resize_with(sets.len().max(rank + 1), Vec::new);
        sets[rank].push(cut);
    }
    sets
}

pub fn ops(ir: &Ir) -> Vec<Vec<Cut>> {
    ops_in(ir, ir.root())
}

/// One level of ops. What may be a terminator goes alone, as it would spoil any set.
pub fn ops_in(ir: &Ir, holder: Op) -> Vec<Vec<Cut>> {
    let mut sets = vec![Vec::new()];
    for op in ir.children(holder) {
        if ir.has_trait(op, Trait::Terminator) || ir.successor_count(op) > 0 {
            sets.extend(ops_in(ir, op));
        } else if may_end_block(ir, op) {
            sets.push(vec![Cut::Erase(op)]);
        } else {
            sets[0].push(Cut::Erase(op));
        }
    }
    sets
}

pub fn blocks(ir: &Ir) -> Vec<Vec<Cut>> {
    let regions = ir.walk(ir.root()).flat_map(|op| (0..ir.regions(op).len()).map(move |index| (op, index)));
    let graphs = regions.filter(|&(op, index)| ir.blocks(ir.region(op, index)).nth(1).is_some());
    let whole = by_rank(graphs.map(|(op, index)| [Cut::Flatten(op, index), Cut::Tidy(op, index)]));
    let branches = all_ops(ir).filter(|&op| ir.successor_count(op) > 0);
    let choices = |op| (0..ir.successor_count(op)).map(move |index| Cut::Jump(op, index)).chain([Cut::Exit(op)]);
    [whole, by_rank(branches.map(choices))].concat()
}

pub fn regions(ir: &Ir) -> Vec<Vec<Cut>> {
    let filled =
        |op: Op| (0..ir.regions(op).len()).filter(move |&index| ir.entry_block(ir.region(op, index)).is_some());
    let unwraps = |op: Op| {
        let ways = filled(op).flat_map(move |region| {
            let last = ir.last_block(ir.region(op, region)).and_then(|block| ir.last_op(block));
            let is_doubtful =
                last.is_some_and(|last| !ir.has_trait(last, Trait::Terminator) && may_end_block(ir, last));
            [false, true].into_iter().take(1 + usize::from(is_doubtful)).map(move |keeps| (region, keeps))
        });
        ways.map(move |(region, keeps_last)| Cut::Unwrap { op, region, keeps_last })
    };
    // What stands in a function makes no sense in the module around it.
    let holders = all_ops(ir).filter(|&op| ir.symbol_name(op).is_none() || ir.might_have_trait(op, Trait::SymbolTable));
    let calls = all_ops(ir).filter(|&op| callee_reference(ir, op).is_some()).map(Cut::Inline).collect();
    let emptied = all_ops(ir).map(|op| filled(op).map(move |index| Cut::Empty(op, index)));
    [by_rank(holders.map(unwraps)), vec![calls], by_rank(emptied)].concat()
}

pub fn bypasses(ir: &Ir) -> Vec<Vec<Cut>> {
    let used = all_ops(ir).filter(|&op| ir.has_used_results(op));
    by_rank(used.map(|op| (0..ir.operand_count(op)).map(move |index| Cut::Bypass(op, index))))
}

// Numbered parts go from the last to the first, so that a cut does not renumber those after it in its set.

pub fn returned(ir: &Ir) -> Vec<Vec<Cut>> {
    let functions = all_ops(ir).filter_map(|op| Function::of(ir, op));
    vec![functions.flat_map(|it| (0..it.results.len()).rev().map(move |index| Cut::Returned(it.op, index))).collect()]
}

pub fn arguments(ir: &Ir) -> Vec<Vec<Cut>> {
    let (mut passed, mut inputs) = (Vec::new(), Vec::new());
    for op in all_ops(ir) {
        let later_blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region).skip(1));
        passed.extend(later_blocks.flat_map(|block| ir.arguments(block)).map(|&value| Cut::Passed(op, value)));
        let count = Function::of(ir, op).map_or(0, |function| function.inputs.len());
        inputs.extend((0..count).rev().map(|index| Cut::Input(op, index)));
    }
    vec![passed, inputs]
}

pub fn operands_and_results(ir: &Ir) -> Vec<Vec<Cut>> {
    let results = |op| {
        let indices = (0..ir.result_count(op)).rev().filter(move |&index| may_drop_result(ir, op, index));
        indices.map(move |index| Cut::Result(op, index))
    };
    let operands = |op| {
        let indices = (0..ir.operand_count(op)).rev().filter(move |&index| may_drop_operand(ir, op, index));
        indices.map(move |index| Cut::Operand(op, index))
    };
    vec![all_ops(ir).flat_map(results).collect(), all_ops(ir).flat_map(operands).collect()]
}

/// The attributes and properties that are printed from the IR. Those of an inferred op are part of its text.
fn attributes_of(ir: &Ir, op: Op) -> impl Iterator<Item = (&'static str, Attr)> {
    let dicts = [Some(ir.attrs(op)), ir.properties(op).and_then(Attr::as_dict)];
    let dicts = dicts.into_iter().flatten().take(if ir.inferred_syntax(op).is_some() { 0 } else { 2 });
    dicts.flat_map(|dict| dict.entries()).map(|&(name, value)| (name.as_str(), value))
}

pub fn attributes(ir: &Ir) -> Vec<Vec<Cut>> {
    let mut cuts = Vec::new();
    for op in ir.walk(ir.root()) {
        let declared = ir.def(op).map_or(&[][..], |def| def.attrs);
        let is_needed = |name: &str| {
            [FUNCTION_TYPE, OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES].contains(&name)
                || (name == SYMBOL_NAME && op != ir.root())
                || declared.iter().any(|attr| attr.name == name && matches!(attr.presence, Presence::Required))
        };
        let optional = attributes_of(ir, op).filter(|(name, _)| !is_needed(name));
        cuts.extend(optional.map(|(name, _)| Cut::Attribute(op, name, None)));
    }
    vec![cuts]
}

/// `number` in each element of the type, if it is of numbers.
pub fn number_of(ty: Type, number: i64) -> Option<Attr> {
    let element = ty.element_or_self();
    let scalar = match element.float_kind() {
        Some(kind) => Attr::float(Float::from_f64(kind, number as f64)),
        None if element.is_int_or_index() => Attr::int_of(element, number),
        None => return None,
    };
    if !ty.is_shaped() {
        return Some(scalar);
    }
    (ty.has_static_shape() && !ty.is_memref()).then(|| Attr::dense(Dense::splat(ty, scalar)))
}

fn smaller_constants(constant: Attr) -> Vec<Attr> {
    let numbers = |ty, numbers: &[i64]| Vec::from_iter(numbers.iter().filter_map(|&number| number_of(ty, number)));
    let size = |attr: &Attr| attr.as_f64().or(attr.as_i64().map(|value| value as f64)).map_or(f64::MAX, f64::abs);
    let mut smaller = match *constant.kind() {
        AttrKind::Int(ty, _) => {
            numbers(ty, &SMALL_NUMBERS).into_iter().filter(|it| size(it) <= size(&constant)).collect()
        }
        AttrKind::Float(ty, _) | AttrKind::DenseResource { ty, .. } => numbers(ty, &SMALL_NUMBERS[..3]),
        AttrKind::Dense(ref dense) => {
            let first = (dense.len() > 0).then(|| dense.attr_at(0)).flatten();
            let splat = first.map(|first| Attr::dense(Dense::splat(dense.ty(), first)));
            numbers(dense.ty(), &SMALL_NUMBERS[..2]).into_iter().chain(splat).collect()
        }
        _ => Vec::new(),
    };
    smaller.truncate(smaller.iter().position(|&attr| attr == constant).unwrap_or(smaller.len()));
    smaller
}

/// A known op's scalars are mostly enums and axes, so only a constant's are tried.
pub fn constants(ir: &Ir) -> Vec<Vec<Cut>> {
    let attributes = all_ops(ir).flat_map(|op| attributes_of(ir, op).map(move |(name, value)| (op, name, value)));
    let data = attributes.filter(|&(op, _, value)| value.is_elements() || ir.might_have_trait(op, Trait::ConstantLike));
    by_rank(data.map(|(op, name, value)| {
        smaller_constants(value).into_iter().map(move |smaller| Cut::Attribute(op, name, Some(smaller)))
    }))
}
