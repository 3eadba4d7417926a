//! The rules of structure that hold for every op, known or not.

use super::Dominance;
use super::verified_signatures::VerifiedSignatures;
use super::verify_def::{verify_after_contents, verify_before_contents};
use crate::ir::limits::MAX_NESTING;
use crate::ir::{Block, Code, Ir, Op, OpError, PassResult, Region, SymbolTables, Trait, Value, ValueDef, beside};
use rustc_hash::FxHashSet;

/// The first fault in the module. As in MLIR, faults of dominance come after all others.
pub fn verify(ir: &Ir) -> PassResult {
    Verifier { sound_children: verify_halves(ir), ..Verifier::new(ir) }.verify_root(ir.root())
}

/// The first fault in an op that uses no value from outside. Uses of symbols outside it go unchecked.
#[cfg(not(target_arch = "wasm32"))]
pub fn verify_isolated(ir: &Ir, op: Op) -> PassResult {
    Verifier::new(ir).verify_root(op)
}

/// Checks the ops of a large module on two threads, and gives the users of symbols in them. After any fault it gives
/// `None`, and one thread then finds which is the first.
fn verify_halves(ir: &Ir) -> Option<Vec<Op>> {
    let (children, half) = ir.halves().filter(|_| ir.is(ir.root(), "builtin.module"))?;
    let block = ir.only_block(*ir.regions(ir.root()).first()?)?;
    let verify_all = |ops: &[Op]| {
        let mut verifier = Verifier::new(ir);
        for &op in ops {
            verifier.verify_child(block, op, Surroundings::of_root(ir.root())).ok()?;
        }
        verifier.misplaced_use.is_none().then_some(verifier.symbol_users)
    };
    let (earlier, later) = beside(|| verify_all(&children[..half]), || verify_all(&children[half..]));
    Some([earlier?, later??].concat())
}

/// The known ops that break their table entries, so that their printers and folds cannot be trusted.
pub fn malformed_ops(ir: &Ir) -> Vec<OpError> {
    let mut faults = Vec::new();
    let mut malformed = FxHashSet::default();
    for op in ir.walk(ir.root()) {
        if let Some(Err(fault)) = ir.def(op).map(|def| verify_before_contents(ir, op, def)) {
            malformed.insert(op);
            faults.push(*fault);
        }
    }
    // An op's own verifier relies on its parent and its children.
    let is_sound = |op: Op| {
        !malformed.contains(&op)
            && ir.inferred_syntax(op).is_none_or(|_| ir.registry().resolve(ir.written_name(op)).def().is_none())
    };
    let checked = ir
        .walk_post_order(ir.root())
        .filter(|&op| is_sound(op) && ir.parent_op(op).is_none_or(is_sound) && ir.children(op).all(is_sound));
    faults.extend(checked.filter_map(|op| verify_after_contents(ir, op, ir.def(op)?).err().map(|fault| *fault)));
    faults
}

struct Verifier<'a> {
    ir: &'a Ir,
    dominance: Dominance,
    symbols: SymbolTables,
    /// Checked when the symbol table around them has been.
    symbol_users: Vec<Op>,
    misplaced_use: Option<Box<OpError>>,
    verified_signatures: VerifiedSignatures,
    /// The op at hand and those around it, each with its block, the outermost first. The root is left out.
    path: Vec<(Block, Op)>,
    /// If the root's children are known to be sound: the users of symbols in them.
    sound_children: Option<Vec<Op>>,
}

#[derive(Clone, Copy)]
struct Surroundings {
    /// The nearest op around that is isolated from above.
    isolated: Op,
    /// How much of the path lies outside that op's regions.
    isolated_depth: usize,
    is_reachable: bool,
}

impl Surroundings {
    fn of_root(root: Op) -> Self {
        Self { isolated: root, isolated_depth: 0, is_reachable: true }
    }
}

impl<'a> Verifier<'a> {
    fn new(ir: &'a Ir) -> Self {
        Self {
            ir,
            dominance: Dominance::default(),
            symbols: SymbolTables::default(),
            symbol_users: Vec::new(),
            misplaced_use: None,
            verified_signatures: VerifiedSignatures::new(ir),
            path: Vec::new(),
            sound_children: None,
        }
    }

    fn verify_root(mut self, root: Op) -> PassResult {
        self.verify_op(root, Surroundings::of_root(root))?;
        self.misplaced_use.map_or(Ok(()), Err)
    }

    #[inline]
    fn verify_child(&mut self, block: Block, op: Op, around: Surroundings) -> PassResult {
        if self.ir.successor_count(op) > 0 && self.ir.next_op(op).is_some() {
            return Err(self.ir.error(op, "operation with block successors must terminate its parent block"));
        }
        self.path.push((block, op));
        self.verify_op(op, around)?;
        self.path.pop();
        Ok(())
    }

    fn verify_op(&mut self, op: Op, around: Surroundings) -> PassResult {
        let ir = self.ir;
        let def = ir.def(op);
        if let Some(def) = def {
            self.verified_signatures.verify_before_contents(ir, op, def)?;
        }
        // A body that does not fit the signature is the function's fault, whatever else follows from it.
        if let Some(verify) = def.filter(|_| ir.has_trait(op, Trait::FunctionLike)).and_then(|def| def.verify) {
            verify(ir, op)?;
        }
        if !ir.operands(op).all(|value| self.is_defined_on_path(value, around)) {
            self.verify_operands(op, around)?;
        }
        if !ir.regions(op).is_empty() {
            let outer_users = self.symbol_users.len();
            self.verify_regions(op, around)?;
            if ir.has_trait(op, Trait::SymbolTable) {
                for user in self.symbol_users.drain(outer_users..) {
                    ir.def(user)
                        .and_then(|def| def.verify_symbol_uses)
                        .map_or(Ok(()), |verify| verify(ir, user, &mut self.symbols))
                        .map_err(|error| error.coded(Code::UndefinedSymbol))?;
                }
            }
        }
        let Some(def) = def else { return Ok(()) };
        if def.verify_symbol_uses.is_some() {
            self.symbol_users.push(op);
        }
        verify_after_contents(ir, op, def)
    }

    /// The usual case, in which no more need be asked: the value comes earlier in this block or in one around it.
    #[inline]
    fn is_defined_on_path(&self, value: Value, around: Surroundings) -> bool {
        let ir = self.ir;
        let op_in = |wanted| self.path[around.isolated_depth..].iter().rfind(|&&(block, _)| Some(block) == wanted);
        match ir.value_def(value) {
            ValueDef::Result(source, _) => {
                op_in(ir.parent_block(source)).is_some_and(|&(_, op)| ir.is_before(source, op))
            }
            ValueDef::Argument(block, index) => {
                op_in(Some(block)).is_some() && ir.arguments(block).get(index as usize) == Some(&value)
            }
            ValueDef::Label(_) | ValueDef::Undefined => false,
        }
    }

    #[inline(never)]
    fn verify_operands(&mut self, op: Op, around: Surroundings) -> PassResult {
        let ir = self.ir;
        let block = ir.parent_block(op);
        for (index, value) in ir.operands(op).enumerate() {
            // The reader has reported a name that nothing defines.
            if ir.value_def(value) == ValueDef::Undefined {
                continue;
            }
            if ir.value_block(value) != block && !ir.is_defined_in(value, around.isolated) {
                let is_gone = ir.defining_op(value).is_some_and(|source| ir.is_erased(source));
                ir.require(op, !is_gone, format_args!("operand #{index} is the result of an erased op"))?;
                let error = ir.op_error(op, "using value defined outside the region");
                return Err(error.noted(around.isolated, "required by region isolation constraints"));
            }
            if let ValueDef::Argument(owner, position) = ir.value_def(value) {
                let is_present = ir.arguments(owner).get(position as usize) == Some(&value);
                ir.require(op, is_present, format_args!("operand #{index} is an erased block argument"))?;
            }
            // Unknown syntax may declare a name in ways that the reader cannot see.
            let is_checked = around.is_reachable && self.misplaced_use.is_none();
            if is_checked && !self.dominance.value_dominates(ir, value, op) && ir.inferred_syntax(op).is_none() {
                self.misplaced_use = Some(misplaced_use(ir, op, index));
            }
        }
        Ok(())
    }

    // Out of line, so that a browser optimises the short path for one op sooner.
    #[inline(never)]
    fn verify_regions(&mut self, op: Op, around: Surroundings) -> PassResult {
        let ir = self.ir;
        ir.require(
            op,
            self.path.len() <= MAX_NESTING,
            format_args!("nests regions past the limit of {MAX_NESTING} levels"),
        )?;
        let around = match ir.has_trait(op, Trait::IsolatedFromAbove) {
            true => Surroundings { isolated: op, isolated_depth: self.path.len(), ..around },
            false => around,
        };
        for (index, &region) in ir.regions(op).iter().enumerate() {
            let Some(entry) = ir.entry_block(region) else { continue };
            if ir.has_trait(op, Trait::GraphRegions) && ir.only_block(region).is_none() {
                return Err(ir.op_error(op, format_args!("expects graph region #{index} to have 0 or 1 blocks")));
            }
            if ir.predecessors(entry).next().is_some() {
                return Err(ir.error(op, "entry block of region may not have predecessors"));
            }
            for block in ir.blocks(region) {
                let is_reachable = self.dominance.is_reachable(ir, block);
                verify_block_end(ir, op, region, block)?;
                if let Some(symbol_users) = self.sound_children.take() {
                    self.symbol_users.extend(symbol_users);
                } else {
                    for inner in ir.ops(block) {
                        self.verify_child(block, inner, Surroundings { is_reachable, ..around })?;
                    }
                }
                verify_terminator(ir, op, region, block)?;
            }
        }
        if ir.has_trait(op, Trait::SymbolTable) { verify_unique_symbols(ir, op) } else { Ok(()) }
    }
}

/// The error for an operand that does not dominate its use, with MLIR's note on where it is defined.
#[cold]
fn misplaced_use(ir: &Ir, op: Op, index: usize) -> Box<OpError> {
    let error = ir.error(op, format_args!("operand #{index} does not dominate this use")).coded(Code::Dominance);
    let value = ir.operand(op, index);
    let Some(block) = ir.value_block(value) else { return error };
    let (Some(region), Some(holder)) = (ir.block_region(block), ir.block_op(block)) else { return error };
    let lies_in = |op, region| std::iter::once(op).chain(ir.ancestors(op)).any(|op| ir.parent_region(op) == region);
    let relation = match ir.parent_region(op) {
        _ if ir.parent_block(op) == Some(block) => "in the same block",
        own if own == Some(region) => "in the same region",
        _ if lies_in(op, Some(region)) => "in a parent region",
        own if lies_in(holder, own) => "in a child region",
        _ => "is neither in a parent nor in a child region",
    };
    let Some(source) = ir.defining_op(value) else {
        let number = ir.blocks(region).take_while(|&other| other != block).count();
        let relation = relation.trim_start_matches("is ");
        return error.noted(holder, format_args!("operand defined as a block argument (block #{number} {relation})"));
    };
    error.noted(source, format_args!("operand defined here (op {relation})"))
}

fn needs_terminator(ir: &Ir, parent: Op, region: Region) -> bool {
    ir.only_block(region).is_none() || !ir.might_have_trait(parent, Trait::NoTerminator)
}

pub(super) fn verify_block_end(ir: &Ir, parent: Op, region: Region, block: Block) -> PassResult {
    match ir.last_op(block) {
        None if needs_terminator(ir, parent, region) => {
            Err(ir.error(parent, "empty block: expect at least a terminator"))
        }
        Some(last) if ir.successors(last).any(|successor| ir.block_region(successor) != Some(region)) => {
            Err(ir.op_error(last, "branching to block of a different region"))
        }
        _ => Ok(()),
    }
}

pub(super) fn verify_terminator(ir: &Ir, parent: Op, region: Region, block: Block) -> PassResult {
    match ir.last_op(block) {
        Some(last) if needs_terminator(ir, parent, region) && !ir.might_have_trait(last, Trait::Terminator) => {
            Err(ir.error(last, format_args!("block with no terminator, has '{}' last", ir.written_name(last))))
        }
        _ => Ok(()),
    }
}

fn verify_unique_symbols(ir: &Ir, table: Op) -> PassResult {
    let mut names = FxHashSet::default();
    // Unknown syntax may only seem to define a name.
    for op in ir.children(table).filter(|&op| ir.inferred_syntax(op).is_none()) {
        if let Some(name) = ir.symbol_name(op)
            && !names.insert(name)
        {
            let first = ir.children(table).find(|&other| ir.symbol_name(other) == Some(name)).unwrap_or(op);
            let error = ir.error(op, format_args!("redefinition of symbol named '{name}'"));
            return Err(error.noted(first, "see existing symbol definition here"));
        }
    }
    Ok(())
}
