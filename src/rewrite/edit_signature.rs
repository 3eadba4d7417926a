//! The edits that a rewrite can make to the inputs and results of functions and calls.

use super::{At, Edit, NewOp};
use crate::ir::{Attr, Dict, FUNCTION_TYPE, Op, Trait, Type, Value};

const ARGUMENT_ATTRS: &str = "arg_attrs";
const RESULT_ATTRS: &str = "res_attrs";

fn kept<T>(items: impl IntoIterator<Item = T>, is_erased: &[bool]) -> Vec<T> {
    items
        .into_iter()
        .enumerate()
        .filter(|&(index, _)| is_erased.get(index) != Some(&true))
        .map(|(_, item)| item)
        .collect()
}

impl Edit<'_> {
    /// Drops the marked arguments from the function's type, body and `arg_attrs`. Its calls are left as they are.
    pub fn erase_function_arguments(&mut self, function: Op, is_erased: &[bool]) {
        let Some((inputs, results)) = self.signature(function) else { return };
        self.set_signature(function, &kept(inputs.iter().copied(), is_erased), results);
        self.erase_group_attrs(function, ARGUMENT_ATTRS, is_erased);
        if let Some(body) = self.body(function) {
            self.erase_arguments(body, |index| is_erased.get(index) == Some(&true));
        }
    }

    /// Drops the marked results from the function's type, returns and `res_attrs`. Its calls are left as they are.
    pub fn erase_function_results(&mut self, function: Op, is_erased: &[bool]) {
        let Some((inputs, results)) = self.signature(function) else { return };
        self.set_signature(function, inputs, &kept(results.iter().copied(), is_erased));
        self.erase_group_attrs(function, RESULT_ATTRS, is_erased);
        for exit in self.children(function).filter(|&op| self.has_trait(op, Trait::ReturnLike)).collect::<Vec<_>>() {
            self.erase_operands(exit, is_erased);
        }
    }

    pub fn set_signature(&mut self, function: Op, inputs: &[Type], results: &[Type]) {
        self.set_attr(function, FUNCTION_TYPE, Attr::of_type(Type::function(inputs, results)));
    }

    /// Gives a one-block function the type that its arguments and its return now have. Other ops are left alone.
    pub fn match_signature_to_body(&mut self, function: Op) {
        let Some(body) = self.body(function).filter(|_| self.has_trait(function, Trait::FunctionLike)) else { return };
        let inputs: Vec<Type> = self.arguments(body).iter().map(|&argument| self.ty(argument)).collect();
        let results: Vec<Type> = self.last_op(body).into_iter().flat_map(|exit| self.operand_types(exit)).collect();
        self.set_signature(function, &inputs, &results);
        for (name, count) in [(ARGUMENT_ATTRS, inputs.len()), (RESULT_ATTRS, results.len())] {
            if let Some(mut all) = self.attr(function, name).and_then(Attr::as_array).map(<[Attr]>::to_vec) {
                all.resize(count, Attr::dict(Dict::empty()));
                self.set_attr(function, name, Attr::array(&all));
            }
        }
    }

    /// For an op without operand segments. A call's `arg_attrs` follow.
    pub fn erase_operands(&mut self, op: Op, is_erased: &[bool]) {
        self.set_operands(op, &kept(self.operands(op), is_erased));
        self.erase_group_attrs(op, ARGUMENT_ATTRS, is_erased);
    }

    /// Puts a copy without the marked results in the op's place, and gives it.
    pub fn erase_results(&mut self, op: Op, is_erased: &[bool]) -> Op {
        let results: Vec<Value> = kept(self.results(op), is_erased);
        let new =
            NewOp::like(self, op).operands(self.operands(op)).results(results.iter().map(|&result| self.ty(result)));
        let new = self.create(At::Before(op), new);
        self.erase_group_attrs(new, RESULT_ATTRS, is_erased);
        for index in 0..self.regions(op).len() {
            self.move_blocks(self.region(op, index), self.region(new, index), None);
        }
        self.note_replacement(op, new);
        results.into_iter().zip(self.results(new)).for_each(|(old, new)| self.replace_value(old, new));
        self.erase(op);
        new
    }

    /// As in MLIR, a list that holds only empty dictionaries is left out.
    fn erase_group_attrs(&mut self, op: Op, name: &str, is_erased: &[bool]) {
        let Some(all) = self.attr(op, name).and_then(Attr::as_array) else { return };
        let rest = kept(all.iter().copied(), is_erased);
        if rest.iter().all(|attrs| attrs.as_dict().is_some_and(|attrs| attrs.is_empty())) {
            self.remove_attr(op, name);
        } else {
            self.set_attr(op, name, Attr::array(&rest));
        }
    }
}
