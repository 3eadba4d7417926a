//! Why the ops that a traversal left have no decomposition.

use super::tracked::Family;
use crate::ir::{Block, Evidence, Op, Reason, Trait};
use crate::rewrite::Rewriter;

static NOT_REACHED: Reason = Reason::new("not-reached", "{0} lies in {1}, which the pass does not reach from @main");
static NO_MAIN: Reason =
    Reason::new("not-reached", "{0} is not reached: the pass starts from @main, and there is none");
static NOT_ENTERED: Reason =
    Reason::new("region-not-entered", "{0} lies in {1}, and the pass enters only TensorFlow's loops and conditionals");
static LATER_BLOCK: Reason =
    Reason::new("block-not-entered", "{0} lies past the first block of {1}, and the pass follows no branch");
static NOT_SUPPORTED: Reason =
    Reason::new("not-decomposed", "{0} is not among the {1} ops that the pass can decompose");

/// `is_visited` tells the blocks whose ops have had their turn.
pub fn refuse_unvisited(
    rw: &mut Rewriter,
    module: Op,
    family: &Family,
    has_main: bool,
    is_visited: &dyn Fn(Block) -> bool,
) {
    for op in rw.walk(module).filter(|&op| family.concerns(rw, op)).collect::<Vec<_>>() {
        let outwards = std::iter::once(op).chain(rw.ancestors(op)).filter_map(|inner| rw.parent_block(inner));
        let blocks = outwards.take_while(|&block| rw.block_op(block) != Some(module));
        let closed = blocks.filter(|&block| !is_visited(block)).last().and_then(|block| rw.block_op(block));
        let why = match closed {
            _ if !has_main => NO_MAIN.of(op),
            Some(holder) if rw.body(holder).is_some_and(is_visited) => LATER_BLOCK.of((op, holder)),
            Some(function) if rw.has_trait(function, Trait::FunctionLike) => NOT_REACHED.of((op, function)),
            Some(holder) => NOT_ENTERED.of((op, holder)).seeing(Evidence::ParentRegionOfOp(op)).not_knowing(rw, holder),
            None if rw.parent_op(op) == Some(module) => NOT_REACHED.of((op, module)),
            None if family.owns(rw, op) => NOT_SUPPORTED.of((op, family.noun)).not_knowing(rw, op),
            None => continue,
        };
        rw.refuse(why);
    }
}
