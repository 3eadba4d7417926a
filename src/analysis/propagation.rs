//! Which blocks can run and which values are constant, found together and across calls.
//!
//! It starts from "nothing runs" and only ever learns more, so a value changes at most twice.

use super::{RegionEdge, call_operands, entry_edges, exit_edges, has_region_flow};
use super::{SymbolUses, callee_inside, callee_reference, is_plain_return, may_be_unknown_symbol_table};
use crate::ir::{Attr, Block, Branch, Fold, Ir, Op, SymbolTables, Trait, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Copy, Default)]
enum Fact {
    #[default]
    Unreached,
    Constant(Attr, Op),
    Varying,
}

#[derive(Default)]
pub struct Propagation {
    facts: FxHashMap<Value, Fact>,
    executable: FxHashSet<Block>,
    calls: FxHashMap<Op, Vec<Op>>,
    open_functions: FxHashSet<Op>,
}

impl Propagation {
    pub fn new(ir: &Ir, root: Op) -> Self {
        let mut solver = Solver {
            ir,
            known: Self { open_functions: open_functions(ir, root), ..Self::default() },
            tables: SymbolTables::default(),
            queue: VecDeque::new(),
            queued: FxHashSet::default(),
            copies: FxHashMap::default(),
            links: FxHashSet::default(),
            returned: FxHashMap::default(),
            called: FxHashSet::default(),
            root,
        };
        solver.enter_regions(root);
        while let Some(op) = solver.queue.pop_front() {
            solver.queued.remove(&op);
            solver.visit(op);
        }
        solver.known
    }

    /// The value that it has on every run, and the op whose fold gave it.
    pub fn constant(&self, value: Value) -> Option<(Attr, Op)> {
        match self.fact(value) {
            Fact::Constant(attr, origin) => Some((attr, origin)),
            _ => None,
        }
    }

    pub fn is_executable(&self, block: Block) -> bool {
        self.executable.contains(&block)
    }

    /// The calls to the function that can run; `None` if it may have callers that cannot be seen.
    pub fn all_calls(&self, function: Op) -> Option<&[Op]> {
        (!self.open_functions.contains(&function)).then(|| self.calls.get(&function).map_or(&[][..], Vec::as_slice))
    }

    fn fact(&self, value: Value) -> Fact {
        self.facts.get(&value).copied().unwrap_or_default()
    }
}

/// The functions that may be called other than by a direct call inside `root`.
fn open_functions(ir: &Ir, root: Op) -> FxHashSet<Op> {
    let uses = SymbolUses::new(ir, root);
    let may_hide_uses = ir.walk(root).any(|op| may_be_unknown_symbol_table(ir, op));
    let mut tables = SymbolTables::default();
    let is_open = |&function: &Op| {
        let is_visible = match ir.visibility(function) {
            "private" => false,
            "nested" => root != ir.root(),
            _ => true,
        };
        let mut has_other_use =
            || uses.users(function).iter().any(|&user| callee_inside(ir, &mut tables, root, user) != Some(function));
        is_visible || may_hide_uses || function == root || has_other_use()
    };
    ir.walk(root).filter(|&op| ir.has_trait(op, Trait::FunctionLike)).filter(is_open).collect()
}

struct Solver<'a> {
    ir: &'a Ir,
    root: Op,
    known: Propagation,
    tables: SymbolTables,
    queue: VecDeque<Op>,
    queued: FxHashSet<Op>,
    /// The values that take on whatever each value is.
    copies: FxHashMap<Value, Vec<Value>>,
    links: FxHashSet<(Value, Value)>,
    /// The returns of each function that can run.
    returned: FxHashMap<Op, Vec<Op>>,
    /// The calls and returns that are already linked.
    called: FxHashSet<Op>,
}

impl Solver<'_> {
    fn visit(&mut self, op: Op) {
        let ir = self.ir;
        if has_region_flow(ir, op) {
            if let Some(selector) = self.selector(op) {
                ir.induction_values(op).iter().for_each(|&counter| self.learn(counter, Fact::Varying));
                self.follow(entry_edges(ir, op, selector));
            }
        } else if ir.has_trait(op, Trait::FunctionLike) {
            if self.known.open_functions.contains(&op) {
                self.enter_regions(op);
            }
        } else if !ir.regions(op).is_empty() {
            self.enter_regions(op);
            self.give_up(op);
        } else if let Some(function) = callee_inside(ir, &mut self.tables, self.root, op) {
            self.call(op, function);
        } else if ir.result_count(op) > 0 {
            self.fold(op);
        }
        if ir.successor_count(op) > 0 {
            self.branch(op);
        } else if let Some(parent) = ir.parent_op(op).filter(|_| ir.next_op(op).is_none()) {
            if ir.has_trait(parent, Trait::FunctionLike) {
                self.return_from(parent, op);
            } else if let Some(selector) = self.selector(op).filter(|_| has_region_flow(ir, parent)) {
                self.follow(exit_edges(ir, parent, op, selector));
            }
        }
    }

    /// The first operand's constant, if it has one; `None` until all operands are reached.
    fn selector(&self, op: Op) -> Option<Option<Attr>> {
        let mut operands = self.ir.operands(op);
        let is_ready = operands.clone().all(|operand| !matches!(self.fact(operand), Fact::Unreached));
        is_ready.then(|| Some(self.known.constant(operands.next()?)?.0))
    }

    fn fact(&self, value: Value) -> Fact {
        self.known.fact(value)
    }

    fn fold(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(constant) = ir.constant(ir.result(op, 0)) {
            return self.learn(ir.result(op, 0), Fact::Constant(constant, op));
        }
        if self.selector(op).is_none() && callee_reference(ir, op).is_none() {
            return;
        }
        let Some(fold) = ir.def(op).and_then(|def| def.fold) else { return self.give_up(op) };
        let constants: Vec<Option<Attr>> =
            ir.operands(op).map(|operand| Some(self.known.constant(operand)?.0)).collect();
        let mut outcomes = match fold(ir, op, &constants).split_reason().0 {
            Fold::Each(outcomes) => outcomes,
            outcome => vec![outcome],
        }
        .into_iter();
        for result in ir.results(op) {
            match outcomes.next() {
                Some(Fold::Constant(constant)) => self.learn(result, Fact::Constant(constant, op)),
                Some(Fold::Value(source)) if source != result => self.link(source, result),
                _ => self.learn(result, Fact::Varying),
            }
        }
    }

    fn branch(&mut self, op: Op) {
        let ir = self.ir;
        let taken = match (ir.interface::<Branch>(op), self.selector(op)) {
            (None, _) => None,
            (Some(branch), Some(selector)) => selector.and_then(|selector| (branch.taken)(ir, op, selector)),
            (Some(_), None) => return,
        };
        // As in MLIR, several edges between two blocks count as one.
        let taken = taken.and_then(|taken| ir.successors(op).nth(taken));
        let ranges = ir.forwarded_ranges(op).unwrap_or_default();
        for (index, block) in
            ir.successors(op).enumerate().filter(|&(_, block)| taken.is_none_or(|taken| taken == block))
        {
            let mut operands = ranges.get(index).cloned().unwrap_or(0..0);
            for &argument in ir.arguments(block) {
                match operands.next() {
                    Some(operand) => self.link(ir.operand(op, operand), argument),
                    None => self.learn(argument, Fact::Varying),
                }
            }
            self.enter(block);
        }
    }

    fn follow(&mut self, edges: Vec<RegionEdge>) {
        let ir = self.ir;
        for edge in edges {
            edge.pairs(ir).for_each(|(operand, input)| self.link(operand, input));
            edge.inputs.iter().skip(edge.operands.len()).for_each(|&input| self.learn(input, Fact::Varying));
            if let Some(block) = edge.to.and_then(|region| ir.entry_block(region)) {
                self.enter(block);
            }
        }
    }

    fn call(&mut self, call: Op, function: Op) {
        let ir = self.ir;
        let Some(body) = ir.body(function).filter(|_| self.called.insert(call)) else { return };
        call_operands(ir, call).zip(ir.arguments(body)).for_each(|(operand, &argument)| self.link(operand, argument));
        self.enter(body);
        self.known.calls.entry(function).or_default().push(call);
        for exit in self.returned.get(&function).cloned().unwrap_or_default() {
            self.link_return(exit, call);
        }
    }

    fn return_from(&mut self, function: Op, exit: Op) {
        if self.called.insert(exit) {
            self.returned.entry(function).or_default().push(exit);
            for call in self.known.calls.get(&function).cloned().unwrap_or_default() {
                self.link_return(exit, call);
            }
        }
    }

    fn link_return(&mut self, exit: Op, call: Op) {
        let ir = self.ir;
        if !is_plain_return(ir, exit) {
            return self.give_up(call);
        }
        ir.operands(exit).zip(ir.results(call)).for_each(|(operand, result)| self.link(operand, result));
    }

    fn enter_regions(&mut self, op: Op) {
        let ir = self.ir;
        for block in ir.regions(op).iter().filter_map(|&region| ir.entry_block(region)) {
            ir.arguments(block).iter().for_each(|&argument| self.learn(argument, Fact::Varying));
            self.enter(block);
        }
    }

    fn enter(&mut self, block: Block) {
        if self.known.executable.insert(block) {
            self.ir.ops(block).for_each(|op| self.enqueue(op));
        }
    }

    fn enqueue(&mut self, op: Op) {
        if self.queued.insert(op) {
            self.queue.push_back(op);
        }
    }

    fn give_up(&mut self, op: Op) {
        self.ir.results(op).for_each(|result| self.learn(result, Fact::Varying));
    }

    fn link(&mut self, source: Value, copy: Value) {
        if !matches!(self.fact(source), Fact::Varying) && self.links.insert((source, copy)) {
            self.copies.entry(source).or_default().push(copy);
        }
        self.learn(copy, self.fact(source));
    }

    fn learn(&mut self, value: Value, fact: Fact) {
        let ir = self.ir;
        let mut news = smallvec::SmallVec::<[(Value, Fact); 4]>::from_slice(&[(value, fact)]);
        while let Some((value, fact)) = news.pop() {
            let joined = match (self.fact(value), fact) {
                (Fact::Varying, _) | (_, Fact::Unreached) => continue,
                (Fact::Constant(old, _), Fact::Constant(new, _)) if old == new => continue,
                (Fact::Unreached, fact) => fact,
                _ => Fact::Varying,
            };
            self.known.facts.insert(value, joined);
            for user in ir.users(value) {
                if ir.parent_block(user).is_some_and(|block| self.known.is_executable(block)) {
                    self.enqueue(user);
                }
            }
            news.extend(self.copies.get(&value).into_iter().flatten().map(|&copy| (copy, joined)));
        }
    }
}
