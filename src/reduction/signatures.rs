//! The cuts in lists of operands, results and arguments, with the lists elsewhere that must match them.

use super::cutter::Cutter;
use crate::analysis::{callee_reference, has_region_flow, region_edges};
use crate::dialects::llvm::types::FunctionType;
use crate::ir::{
    Arity, Attr, AttrKind, Call, Dict, FUNCTION_TYPE, GroupDef, Ir, OPERAND_SEGMENT_SIZES, Op, Trait, Type, Value,
};
use crate::rewrite::Edit;

const ARGUMENT_ATTRS: &str = "arg_attrs";
const RESULT_ATTRS: &str = "res_attrs";

/// An op, known or not, whose `function_type` can be changed.
pub struct Function {
    pub op: Op,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    llvm: Option<FunctionType>,
}

impl Function {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        if ir.regions(op).is_empty() || ir.inferred_syntax(op).is_some() {
            return None;
        }
        let ty = ir.attr(op, FUNCTION_TYPE)?.as_type()?;
        let llvm = FunctionType::of(ty);
        let (inputs, results) = match &llvm {
            Some(llvm) => (llvm.inputs.clone(), Vec::from_iter(llvm.result)),
            None => ty.as_function().map(|(inputs, results)| (inputs.to_vec(), results.to_vec()))?,
        };
        let fits = ir.body(op).is_none_or(|body| ir.arguments(body).len() == inputs.len());
        fits.then_some(Self { op, inputs, results, llvm })
    }

    pub fn most_results(&self) -> usize {
        if self.llvm.is_some() { 1 } else { usize::MAX }
    }

    /// The terminators that return its results.
    pub fn exits(&self, ir: &Ir) -> Vec<Op> {
        let last_ops = ir.blocks(ir.region(self.op, 0)).filter_map(|block| ir.last_op(block));
        last_ops.filter(|&op| ir.successor_count(op) == 0 && ir.operand_count(op) == self.results.len()).collect()
    }

    /// Gives the op this signature, and its lists of attributes the same lengths.
    pub fn store(&self, edit: &mut Edit) {
        let ty = match &self.llvm {
            Some(old) => {
                FunctionType { inputs: self.inputs.clone(), result: self.results.first().copied(), ..*old }.to_type()
            }
            None => Type::function(&self.inputs, &self.results),
        };
        edit.set_attr(self.op, FUNCTION_TYPE, Attr::of_type(ty));
        for (name, count) in [(ARGUMENT_ATTRS, self.inputs.len()), (RESULT_ATTRS, self.results.len())] {
            change_list(edit, self.op, name, |list| list.resize(count, Attr::dict(Dict::empty())));
        }
    }
}

fn change_list(edit: &mut Edit, op: Op, name: &str, change: impl FnOnce(&mut Vec<Attr>)) {
    if let Some(mut list) = edit.attr(op, name).and_then(Attr::as_array).map(<[Attr]>::to_vec) {
        change(&mut list);
        edit.set_attr(op, name, Attr::array(&list));
    }
}

fn remove_from_list(edit: &mut Edit, op: Op, name: &str, index: usize) {
    change_list(edit, op, name, |list| drop(list.drain(index.min(list.len())..(index + 1).min(list.len()))));
}

/// Changes the size of the first segment that ends at or after `position`.
fn resize_segment(edit: &mut Edit, op: Op, position: usize, change: i32) {
    let Some(mut sizes) = edit.attr(op, OPERAND_SEGMENT_SIZES).and_then(Attr::as_i32_array).map(<[i32]>::to_vec) else {
        return;
    };
    let mut end = 0;
    let reaches = |size: &&mut i32| {
        end += i64::from(**size);
        end >= position as i64
    };
    if let Some(size) = sizes.iter_mut().find(reaches) {
        *size = size.saturating_add(change);
    }
    edit.set_attr(op, OPERAND_SEGMENT_SIZES, Attr::i32_array(&sizes));
}

/// With its entry in any list that has a map or a dictionary for each operand.
fn remove_operand(edit: &mut Edit, op: Op, index: usize) {
    let mut operands = Vec::from_iter(edit.operands(op));
    let is_for_each = |list: &[Attr]| {
        list.len() == operands.len() && matches!(list[0].kind(), AttrKind::AffineMap(_) | AttrKind::Dict(_))
    };
    for (name, list) in edit.attrs(op).entries() {
        if name.as_str() != RESULT_ATTRS && list.as_array().is_some_and(is_for_each) {
            remove_from_list(edit, op, name.as_str(), index);
        }
    }
    operands.remove(index);
    edit.set_operands(op, &operands);
    resize_segment(edit, op, index + 1, -1);
}

/// Whether each of these users of a function is a call that passes as many arguments as it takes.
pub fn are_calls(ir: &Ir, users: &[Op], function: &Function) -> bool {
    users.iter().all(|&user| {
        callee_reference(ir, user).is_some()
            && ir.result_count(user) == function.results.len()
            && passed_range(ir, user).len() == function.inputs.len()
    })
}

fn passed_range(ir: &Ir, call: Op) -> std::ops::Range<usize> {
    ir.interface::<Call>(call).map_or(0..0, |interface| interface.arguments(ir, call))
}

pub fn pass_one_more(edit: &mut Edit, call: Op, value: Value) {
    let (mut operands, passed) = (Vec::from_iter(edit.operands(call)), passed_range(edit, call));
    operands.insert(passed.end, value);
    edit.set_operands(call, &operands);
    resize_segment(edit, call, passed.end, 1);
    change_list(edit, call, ARGUMENT_ATTRS, |list| list.push(Attr::dict(Dict::empty())));
}

/// What a known terminator or call passes on goes only with what receives it.
pub fn may_drop_operand(ir: &Ir, op: Op, index: usize) -> bool {
    let is_spare = |(group, declared): (usize, &GroupDef)| {
        declared.arity != Arity::One && ir.operand_range_at(op, group).contains(&index)
    };
    index < ir.operand_count(op)
        && ir.inferred_syntax(op).is_none()
        && !ir.has_trait(op, Trait::Terminator)
        && callee_reference(ir, op).is_none()
        && ir.def(op).is_none_or(|def| def.operands.iter().enumerate().any(is_spare))
}

pub fn may_drop_result(ir: &Ir, op: Op, index: usize) -> bool {
    let is_spare = |(group, declared): (usize, &GroupDef)| {
        declared.arity != Arity::One && ir.result_range_at(op, group).contains(&index)
    };
    index < ir.result_count(op)
        && ir.inferred_syntax(op).is_none()
        && ir.successor_count(op) == 0
        && callee_reference(ir, op).is_none()
        && ir.def(op).is_none_or(|def| def.results.iter().enumerate().any(is_spare))
}

impl Cutter<'_, '_> {
    fn remove_result(&mut self, op: Op, index: usize) {
        let marks = Vec::from_iter((0..=index).map(|other| other == index));
        let new = self.edit.erase_results(op, &marks);
        self.remade.insert(op, new);
    }

    fn calls_of(&self, function: &Function) -> Option<Vec<Op>> {
        let users = self.users(function.op);
        are_calls(self.edit, &users, function).then_some(users)
    }

    pub(super) fn drop_input(&mut self, mut function: Function, index: usize) -> Option<()> {
        let (calls, body) = (self.calls_of(&function)?, self.edit.body(function.op));
        if index >= function.inputs.len()
            || body.is_some_and(|body| self.edit.is_used(self.edit.arguments(body)[index]))
        {
            return None;
        }
        body.into_iter().for_each(|body| self.edit.erase_arguments(body, |other| other == index));
        for call in calls {
            let position = passed_range(self.edit, call).start + index;
            remove_operand(self.edit, call, position);
        }
        remove_from_list(self.edit, function.op, ARGUMENT_ATTRS, index);
        function.inputs.remove(index);
        function.store(self.edit);
        Some(())
    }

    pub(super) fn drop_returned(&mut self, mut function: Function, index: usize) -> Option<()> {
        let (calls, exits) = (self.calls_of(&function)?, function.exits(self.edit));
        if index >= function.results.len() || exits.iter().any(|&exit| self.edit.inferred_syntax(exit).is_some()) {
            return None;
        }
        exits.into_iter().for_each(|exit| remove_operand(self.edit, exit, index));
        calls.into_iter().for_each(|call| self.remove_result(call, index));
        remove_from_list(self.edit, function.op, RESULT_ATTRS, index);
        function.results.remove(index);
        function.store(self.edit);
        Some(())
    }

    /// A body that has an argument for each operand loses that one too.
    pub(super) fn drop_operand(&mut self, op: Op, index: usize) -> Option<()> {
        may_drop_operand(self.edit, op, index).then_some(())?;
        if has_region_flow(self.edit, op) {
            self.drop_carried(op, vec![(op, index)], Vec::new());
            return Some(());
        }
        let count = self.edit.operand_count(op);
        if let Some(body) = self.edit.body(op).filter(|&body| self.edit.arguments(body).len() == count) {
            self.edit.erase_arguments(body, |other| other == index);
        }
        remove_operand(self.edit, op, index);
        Some(())
    }

    /// A terminator that has an operand for each result loses that one too.
    pub(super) fn drop_result(&mut self, op: Op, index: usize) -> Option<()> {
        may_drop_result(self.edit, op, index).then_some(())?;
        if has_region_flow(self.edit, op) {
            self.drop_carried(op, Vec::new(), vec![self.edit.result(op, index)]);
            return Some(());
        }
        let ir: &Ir = self.edit;
        let last_ops = ir.regions(op).iter().filter_map(|&region| ir.last_op(ir.last_block(region)?));
        let yields = |&exit: &Op| ir.operand_count(exit) == ir.result_count(op) && ir.inferred_syntax(exit).is_none();
        Vec::from_iter(last_ops.filter(yields)).into_iter().for_each(|exit| remove_operand(self.edit, exit, index));
        self.remove_result(op, index);
        Some(())
    }

    /// Drops these operands and receiving values of a loop or a conditional, and all that its flow of values ties to them.
    fn drop_carried(&mut self, op: Op, mut operands: Vec<(Op, usize)>, mut receivers: Vec<Value>) {
        let mut ties: Vec<((Op, usize), Value)> = Vec::new();
        for edge in region_edges(self.edit, op) {
            ties.extend(edge.operands.map(|index| (edge.from, index)).zip(edge.inputs));
        }
        while let Some(found) = ties.iter().position(|tie| operands.contains(&tie.0) || receivers.contains(&tie.1)) {
            let (operand, receiver) = ties.swap_remove(found);
            operands.push(operand);
            receivers.push(receiver);
        }
        operands.sort_unstable();
        operands.dedup();
        operands.into_iter().rev().for_each(|(user, index)| remove_operand(self.edit, user, index));
        for &receiver in &receivers {
            if let Some(block) = self.edit.argument_owner(receiver) {
                let kept = Vec::from_iter(self.edit.arguments(block).iter().copied().filter(|&it| it != receiver));
                self.edit.set_arguments(block, &kept);
            }
        }
        if let Some(index) = self.edit.results(op).position(|result| receivers.contains(&result)) {
            self.remove_result(op, index);
        }
    }
}
