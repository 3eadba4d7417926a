//! Replaces each value that is the same constant on every run, looking through branches, loops and calls.

use crate::analysis::{Propagation, callee_reference, has_region_flow};
use crate::ir::{Attr, Block, Evidence, Fold, Ir, Op, PassResult, Reason, Region, Trait, Type, Value, Why};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter, constant_region};
use rustc_hash::FxHashMap;

pub static PASS: Pass =
    Pass::new("sccp", "Propagates constants through branches, loops and calls, ignoring paths that cannot run.", run)
        .looking_at("ops that give a value", |ir, op| ir.result_count(op) > 0);

static CONSTANT: Reason = Reason::new("constant", "{0} is {1} on every path that can run");
static POOLED: Reason = Reason::new("constant-pooled", "the constant {0} joins the others at the start of {1}");
static NEEDS_VARYING: Reason = Reason::new("varies", "{0} needs {1}, which is not known to be one constant").routine();
static ARRIVALS_DIFFER: Reason =
    Reason::new("arrivals-differ", "the paths that can run do not all give {0} one constant");
static UNSEEN_CALLERS: Reason =
    Reason::new("unseen-callers", "{0} may be anything, as {1} may have callers that cannot be seen").routine();
static NO_FOLD: Reason = Reason::new("no-fold", "{0} has no fold that could compute its result").routine();
static NOT_PORTED: Reason = Reason::new("not-ported", "{0} has a fold in MLIR that opscope lacks").routine();
static NO_RESULT: Reason = Reason::new("fold-unmatched", "the fold of {0} gives no constant for these operands");
static NEVER_RUNS: Reason = Reason::new("never-runs", "{0} can never run, so nothing is learned about it");

fn run(rw: &mut Rewriter, root: Op, _: &Options) -> PassResult {
    let mut pass = Replacer { known: Propagation::new(rw, root), root, pool: FxHashMap::default() };
    let mut pending = inner_blocks(rw, root);
    while let Some(block) = pending.pop() {
        for op in rw.ops(block).collect::<Vec<_>>() {
            if rw.is_recording()
                && let Some(why) = pass.why_not_constant(rw, op, block)
            {
                rw.refuse(why);
            }
            pass.replace_results(rw, op)?;
            if !rw.is_erased(op) && !rw.regions(op).is_empty() {
                pending.extend(inner_blocks(rw, op));
            }
        }
        for argument in rw.arguments(block).to_vec() {
            pass.replace_argument(rw, argument, block)?;
        }
    }
    Ok(())
}

/// In the order of a stack from which each region's blocks come in text order.
fn inner_blocks(ir: &Ir, op: Op) -> Vec<Block> {
    let backwards = |&region| std::iter::successors(ir.last_block(region), |&block| ir.previous_block(block));
    ir.regions(op).iter().flat_map(backwards).collect()
}

struct Replacer {
    known: Propagation,
    root: Op,
    pool: FxHashMap<(Region, &'static str, Attr, Type), Value>,
}

impl Replacer {
    fn replace_results(&mut self, rw: &mut Rewriter, op: Op) -> PassResult {
        let Some(first) = rw.results(op).find(|&result| self.known.constant(result).is_some()) else { return Ok(()) };
        let Some(why) = self.why_constant(rw, first) else { return Ok(()) };
        rw.rewrite(why, |edit| {
            let constants: Vec<Option<Value>> = edit.results(op).map(|result| self.replace(edit, result)).collect();
            if let Some(constants) =
                constants.into_iter().collect::<Option<Vec<Value>>>().filter(|_| edit.would_be_trivially_dead(op))
            {
                edit.replace_op(op, &constants);
            }
        })
    }

    fn replace_argument(&mut self, rw: &mut Rewriter, argument: Value, block: Block) -> PassResult {
        if let Some(why) = self.why_constant(rw, argument) {
            return rw.rewrite(why, |edit| _ = self.replace(edit, argument));
        }
        if let Some(owner) = rw.block_op(block).filter(|_| rw.is_recording() && self.known.is_executable(block)) {
            let is_parameter = rw.is_entry_block(block) && rw.has_trait(owner, Trait::FunctionLike);
            let is_open = is_parameter && self.known.all_calls(owner).is_none();
            rw.refuse(if is_open { UNSEEN_CALLERS.of((argument, owner)) } else { ARRIVALS_DIFFER.of(argument) });
        }
        Ok(())
    }

    fn pool_key(&self, ir: &Ir, value: Value) -> Option<(Region, &'static str, Attr, Type)> {
        let (constant, origin) = self.known.constant(value)?;
        let region = constant_region(ir, self.root, ir.value_region(value)?);
        let name = ir.registry().constant_op(ir.dialect(origin), constant, ir.ty(value))?;
        Some((region, name, constant, ir.ty(value)))
    }

    /// Gives the value's uses to its constant, which is made at the start of its region if it is new.
    fn replace(&mut self, edit: &mut Edit, value: Value) -> Option<Value> {
        let key @ (region, name, constant, ty) = self.pool_key(edit, value)?;
        let at = At::Start(edit.entry_block(region)?);
        let create = || edit.create_value(at, NewOp::new(name).attr("value", constant).results([ty]));
        let pooled = *self.pool.entry(key).or_insert_with(create);
        edit.replace_value(value, pooled);
        Some(pooled)
    }

    fn why_constant(&self, ir: &Ir, value: Value) -> Option<Why> {
        let (constant, _) = self.known.constant(value)?;
        Some(match ir.defining_op(value).filter(|&op| ir.has_trait(op, Trait::ConstantLike)) {
            Some(op) => POOLED.of((op, ir.region_op(constant_region(ir, self.root, ir.parent_region(op)?))?)),
            None => CONSTANT.of((value, constant)).seeing(Evidence::Uses(value)),
        })
    }

    fn why_not_constant(&self, ir: &Ir, op: Op, block: Block) -> Option<Why> {
        let result = ir.results(op).find(|&result| self.known.constant(result).is_none())?;
        if !self.known.is_executable(block) {
            return Some(NEVER_RUNS.of(op).seeing(Evidence::ParentRegionOfOp(op)));
        }
        if has_region_flow(ir, op) || callee_reference(ir, op).is_some() {
            return Some(ARRIVALS_DIFFER.of(result));
        }
        let Some(fold) = ir.def(op).and_then(|def| def.fold) else {
            let has_upstream = ir.has_trait(op, Trait::FoldsUpstream);
            return Some(if has_upstream { NOT_PORTED.of(op) } else { NO_FOLD.of(op).not_knowing(ir, op) });
        };
        if let Some(untyped) = ir.untyped_operand(op) {
            return Some(NEEDS_VARYING.of((op, untyped)).not_knowing_source(ir, untyped));
        }
        let value_of = |operand| ir.constant(operand).or_else(|| Some(self.known.constant(operand)?.0));
        let constants: Vec<Option<Attr>> = ir.operands(op).map(value_of).collect();
        if let Fold::Refused(why) = fold(ir, op, &constants) {
            return Some(why);
        }
        let Some(varying) = ir.operands(op).find(|&operand| value_of(operand).is_none()) else {
            return Some(NO_RESULT.of(op));
        };
        Some(NEEDS_VARYING.of((op, varying)).seeing(Evidence::DefiningOp(varying)))
    }
}
