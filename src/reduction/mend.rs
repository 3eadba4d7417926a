//! Makes a module whole again after cuts: each use of a value that is gone gets another.

use super::guess::TypeGuesser;
use super::signatures::{Function, are_calls, pass_one_more};
use super::sites::number_of;
use crate::analysis::{Dominance, SymbolUses};
use crate::dialects::arith;
use crate::ir::{Block, Ir, Op, SYMBOL_VISIBILITY, Trait, Type, Value, ValueDef};
use crate::rewrite::{At, Edit, NewOp};
use rustc_hash::FxHashMap;

/// Makes a value of any type from nothing, and every MLIR tool knows it.
const CAST: &str = "builtin.unrealized_conversion_cast";

#[derive(Clone, Copy)]
pub struct Mending {
    pub filler: Filler,
    /// Values that lose their last use are returned, and functions that lose theirs become public.
    pub keeps_alive: bool,
    /// Which guess to take at a type that unknown syntax hides.
    pub guess: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filler {
    /// A new argument of the function, else one that is there, else a constant.
    Argument,
    Constant,
}

fn is_gone(ir: &Ir, value: Value) -> bool {
    match ir.value_def(value) {
        ValueDef::Result(op, _) => ir.is_erased(op),
        ValueDef::Argument(block, index) => {
            ir.block_op(block).is_none_or(|op| ir.is_erased(op))
                || ir.arguments(block).get(index as usize) != Some(&value)
        }
        ValueDef::Label(_) | ValueDef::Undefined => false,
    }
}

struct Mender<'a, 'e> {
    edit: &'a mut Edit<'e>,
    before: &'a Ir,
    filler: Filler,
    symbol_uses: SymbolUses,
    /// The argument that stands for a value in a function.
    arguments: FxHashMap<(Op, Value), Value>,
    constants: FxHashMap<(Block, Type), Value>,
    /// The user's tool may lack the dialect.
    has_arith: bool,
}

/// `None` if a type that is needed cannot be guessed.
pub fn mend(edit: &mut Edit, before: &Ir, Mending { filler, keeps_alive, guess }: Mending) -> Option<()> {
    let symbol_uses = SymbolUses::new(edit, edit.root());
    let has_arith = before.walk(before.root()).any(|op| before.dialect(op) == "arith");
    let (arguments, constants) = Default::default();
    let mut mender = Mender { edit, before, filler, symbol_uses, arguments, constants, has_arith };
    if keeps_alive {
        mender.keep_alive();
    }
    let mut guesser = TypeGuesser::new(before);
    for (user, index, value) in mender.lost_operands() {
        let stated = mender.edit.ty(value);
        let ty = if stated.is_unknown() { guesser.guess(value, guess)? } else { stated };
        let filled = mender.fill(value, ty, user)?;
        mender.edit.set_operand(user, index, filled);
    }
    Some(())
}

impl Mender<'_, '_> {
    fn lost_operands(&self) -> Vec<(Op, usize, Value)> {
        let (ir, mut dominance): (&Ir, _) = (self.edit, Dominance::default());
        let operands =
            ir.walk(ir.root()).flat_map(|op| ir.operands(op).enumerate().map(move |(index, value)| (op, index, value)));
        // Only a new op can stand where its operand does not reach. An old one that does so may be the bug.
        let is_new = |op: Op| op.number() as usize > self.before.op_count();
        let lost = operands
            .filter(|&(op, _, value)| is_gone(ir, value) || (is_new(op) && !dominance.value_dominates(ir, value, op)));
        lost.collect()
    }

    fn keep_alive(&mut self) {
        let earlier_uses = SymbolUses::new(self.before, self.before.root());
        let ir: &Ir = self.edit;
        let uncalled = ir.walk(ir.root()).filter(|&op| ir.body(op).is_some() && self.symbol_uses.users(op).is_empty());
        for function in Vec::from_iter(uncalled.filter_map(|op| Function::of(ir, op))) {
            if !earlier_uses.users(function.op).is_empty() {
                self.edit.remove_attr(function.op, SYMBOL_VISIBILITY);
            }
            self.return_unused(function);
        }
    }

    /// What was returned and is gone is no longer returned.
    fn return_unused(&mut self, mut function: Function) {
        let (ir, mut dominance): (&Ir, _) = (self.edit, Dominance::default());
        let [exit] = function.exits(ir)[..] else { return };
        if !ir.has_trait(exit, Trait::ReturnLike) || ir.inferred_syntax(exit).is_some() {
            return;
        }
        let was_used =
            |value: Value| value.number() as usize <= self.before.value_count() && self.before.is_used(value);
        let computed = ir.children(function.op).filter(|&op| !ir.has_trait(op, Trait::ConstantLike));
        let orphans = computed.flat_map(|op| ir.results(op)).filter(|&value| {
            !ir.is_used(value)
                && was_used(value)
                && !ir.ty(value).is_unknown()
                && dominance.value_dominates(ir, value, exit)
        });
        let kept = ir.operands(exit).zip(function.results.iter().copied()).filter(|&(value, _)| !is_gone(ir, value));
        let returned = kept.chain(orphans.map(|value| (value, ir.ty(value)))).take(function.most_results());
        let (values, types): (Vec<Value>, Vec<Type>) = returned.unzip();
        function.results = types;
        self.edit.set_operands(exit, &values);
        function.store(self.edit);
    }

    fn fill(&mut self, value: Value, ty: Type, user: Op) -> Option<Value> {
        if self.filler == Filler::Argument
            && let Some(argument) = self.new_argument(value, ty, user).or_else(|| self.old_argument(ty, user))
        {
            return Some(argument);
        }
        let block = self.edit.parent_block(user)?;
        let zero = (self.has_arith
            && ty.element_or_self().signedness().is_none_or(|_| ty.element_or_self().is_signless_int()))
        .then(|| number_of(ty, 0))
        .flatten();
        let new = zero.map_or_else(|| NewOp::new(CAST).results([ty]), arith::constant);
        Some(*self.constants.entry((block, ty)).or_insert_with(|| self.edit.create_value(At::Start(block), new)))
    }

    /// Each call passes it, and so needs a value in its turn.
    fn new_argument(&mut self, value: Value, ty: Type, user: Op) -> Option<Value> {
        let ir: &Ir = self.edit;
        let scope = ir
            .ancestors(user)
            .find(|&op| ir.has_trait(op, Trait::IsolatedFromAbove) || Function::of(ir, op).is_some())?;
        if let Some(&argument) = self.arguments.get(&(scope, value)) {
            return Some(argument);
        }
        let (mut function, calls) = (Function::of(ir, scope)?, self.symbol_uses.users(scope).to_vec());
        let body = ir.body(scope)?;
        are_calls(ir, &calls, &function).then_some(())?;
        let argument = self.edit.add_argument(body, ty);
        self.arguments.insert((scope, value), argument);
        function.inputs.push(ty);
        function.store(self.edit);
        for call in calls {
            let passed = self.fill(value, ty, call)?;
            pass_one_more(self.edit, call, passed);
        }
        Some(argument)
    }

    fn old_argument(&self, ty: Type, user: Op) -> Option<Value> {
        let ir: &Ir = self.edit;
        let mut inner = user;
        loop {
            let (entry, holder) = (ir.entry_block(ir.parent_region(inner)?)?, ir.parent_op(inner)?);
            let found = ir.arguments(entry).iter().copied().find(|&argument| ir.ty(argument) == ty);
            if found.is_some() || ir.has_trait(holder, Trait::IsolatedFromAbove) {
                return found;
            }
            inner = holder;
        }
    }
}
