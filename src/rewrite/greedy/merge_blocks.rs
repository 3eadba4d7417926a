//! Aggressive region simplification: one block does the work of all that look like it.

use super::forwarding::Forwarding;
use crate::ir::{Attr, Block, Branch, Dict, Ir, Op, OpName, PassResult, Reason, Region, Type, Use, Value};
use crate::rewrite::{Edit, Rewriter};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

const MANY_SUCCESSORS: usize = 64;
/// Each round looks at the whole region, and two long chains that are alike would take a round for each link.
const MAX_ROUNDS: usize = 16;

static IDENTICAL: Reason = Reason::new(
    "blocks-merged",
    "in {0}, {1} can stand in for {2}: they differ at most in the values that they take from outside",
);
static REDUNDANT: Reason = Reason::new("redundant-argument", "every branch passes {1} to the argument {0}");

/// Two blocks can merge if they spell the same tokens.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Op(OpName, Dict, Option<Attr>),
    Defines(Type),
    /// The number of a value of the same block.
    Local(usize),
    Outer(Type),
    Successor(Block),
}

/// A merge can make the blocks that lead there alike.
pub fn merge_identical_blocks(rw: &mut Rewriter, region: Region) -> PassResult {
    for _ in 0..MAX_ROUNDS {
        let rewrites = rw.rewrite_count();
        merge_once(rw, region)?;
        if rw.rewrite_count() == rewrites {
            break;
        }
    }
    Ok(())
}

fn merge_once(rw: &mut Rewriter, region: Region) -> PassResult {
    let Some(owner) = rw.region_op(region) else { return Ok(()) };
    let mut clusters: IndexMap<Vec<Token>, Vec<Block>, FxBuildHasher> = IndexMap::default();
    for block in rw.blocks(region).skip(1) {
        if let Some(tokens) = spell(rw, block) {
            clusters.entry(tokens).or_default().push(block);
        }
    }
    let mut clusters: Vec<Vec<Block>> = clusters.into_values().filter(|blocks| blocks.len() > 1).collect();
    let wide: Vec<_> =
        clusters.extract_if(.., |blocks| blocks.iter().any(|&block| follows_wide_branch(rw, block))).collect();
    for group in clusters.chunks(1).chain([&wide[..]]) {
        let merges: Vec<Merge> = group.iter().filter_map(|blocks| plan_merge(rw, blocks)).collect();
        if let Some(&Merge { blocks, .. }) = merges.first() {
            rw.rewrite(IDENTICAL.of((owner, blocks[0], blocks[1])), |edit| merge(edit, &merges))?;
        }
    }
    Ok(())
}

/// Such blocks all change in one rewrite, as each edit of the branch takes as long as it has successors.
fn follows_wide_branch(ir: &Ir, block: Block) -> bool {
    ir.incoming_edges(block).any(|(branch, _)| ir.successor_count(branch) > MANY_SUCCESSORS)
}

struct Merge<'a> {
    /// The first stays.
    blocks: &'a [Block],
    /// Each list of values in which the blocks differ, with the first block's uses of its own.
    differences: IndexMap<Vec<Value>, Vec<Use>, FxBuildHasher>,
}

fn plan_merge<'a>(ir: &Ir, blocks: &'a [Block]) -> Option<Merge<'a>> {
    // An earlier merge may have given the blocks' terminators new operands.
    let tokens = spell(ir, blocks[0]);
    if blocks.iter().any(|&block| spell(ir, block) != tokens) {
        return None;
    }
    let outer: Vec<Vec<Use>> = blocks.iter().map(|&block| outer_uses(ir, block)).collect();
    let mut differences: IndexMap<Vec<Value>, Vec<Use>, FxBuildHasher> = IndexMap::default();
    for (position, &operand) in outer[0].iter().enumerate() {
        let values: Vec<Value> = outer.iter().map(|uses| ir.used_value(uses[position])).collect();
        if values.iter().any(|&value| value != values[0]) {
            differences.entry(values).or_default().push(operand);
        }
    }
    let can_pass_them = differences.is_empty() || blocks.iter().all(|&block| has_only_known_branches(ir, block));
    can_pass_them.then_some(Merge { blocks, differences })
}

/// `None` if the block holds regions, or a value that is used elsewhere.
fn spell(ir: &Ir, block: Block) -> Option<Vec<Token>> {
    let (mut tokens, mut locals) = (Vec::new(), FxHashMap::default());
    for value in ir.arguments(block).iter().copied().chain(ir.ops(block).flat_map(|op| ir.results(op))) {
        if ir.users(value).any(|user| ir.parent_block(user) != Some(block)) {
            return None;
        }
        locals.insert(value, locals.len());
    }
    tokens.extend(ir.arguments(block).iter().map(|&argument| Token::Defines(ir.ty(argument))));
    for op in ir.ops(block) {
        if ir.inferred_syntax(op).is_some() || ir.regions(op).iter().any(|&region| ir.entry_block(region).is_some()) {
            return None;
        }
        tokens.push(Token::Op(ir.op_name(op), ir.attrs(op), ir.properties(op)));
        tokens.extend(ir.result_types(op).map(Token::Defines));
        let read = |value| locals.get(&value).map_or(Token::Outer(ir.ty(value)), |&number| Token::Local(number));
        tokens.extend(ir.operands(op).map(read));
        tokens.extend(ir.successors(op).map(Token::Successor));
    }
    Some(tokens)
}

fn outer_uses(ir: &Ir, block: Block) -> Vec<Use> {
    let uses = ir.ops(block).flat_map(|op| ir.operand_uses(op));
    uses.filter(|&operand| ir.value_block(ir.used_value(operand)) != Some(block)).collect()
}

fn has_only_known_branches(ir: &Ir, block: Block) -> bool {
    ir.incoming_edges(block).all(|(branch, _)| ir.interface::<Branch>(branch).is_some())
}

/// Each list of values in which the blocks differ becomes a new argument of the first block.
fn merge(edit: &mut Edit, merges: &[Merge]) {
    let (mut members, mut branches) = (FxHashMap::default(), IndexSet::<Op, FxBuildHasher>::default());
    for merge in merges {
        for (values, uses) in &merge.differences {
            let argument = edit.add_argument(merge.blocks[0], edit.ty(values[0]));
            uses.iter().for_each(|&operand| edit.set_use(operand, argument));
        }
        for (position, &block) in merge.blocks.iter().enumerate() {
            members.insert(block, (merge, position));
            branches.extend(edit.incoming_edges(block).map(|(branch, _)| branch));
        }
    }
    for branch in branches {
        let targets: Vec<_> = edit.successors(branch).map(|block| members.get(&block)).collect();
        if targets.iter().flatten().any(|(merge, _)| !merge.differences.is_empty()) {
            edit.edit_successor_operands(branch, |successor, passed| {
                if let Some(&(merge, position)) = targets[successor] {
                    passed.extend(merge.differences.keys().map(|values| values[position]));
                }
            });
        }
        for (successor, target) in targets.into_iter().enumerate() {
            target.into_iter().for_each(|(merge, _)| edit.set_successor(branch, successor, merge.blocks[0]));
        }
    }
    merges.iter().flat_map(|merge| &merge.blocks[1..]).for_each(|&block| edit.erase_block(block));
}

pub fn drop_redundant_arguments(rw: &mut Rewriter, region: Region) -> PassResult {
    let (wide, narrow): (Vec<Block>, Vec<Block>) =
        rw.blocks(region).skip(1).partition(|&block| follows_wide_branch(rw, block));
    for blocks in narrow.chunks(1).chain([&wide[..]]) {
        let mut forwarding = Forwarding::default();
        let mut arguments = blocks.iter().flat_map(|&block| rw.arguments(block));
        let Some(first) =
            arguments.find_map(|&argument| Some((argument, common_value(rw, &mut forwarding, argument)?)))
        else {
            continue;
        };
        rw.rewrite(REDUNDANT.of(first), |edit| {
            let mut erased = Vec::new();
            for &block in blocks {
                let arguments = edit.arguments(block).to_vec();
                let common: Vec<Option<Value>> =
                    arguments.iter().map(|&argument| common_value(edit, &mut forwarding, argument)).collect();
                for (old, &new) in arguments.into_iter().zip(&common) {
                    new.into_iter().for_each(|new| edit.replace_value(old, new));
                }
                erased.push((block, common.iter().map(Option::is_some).collect()));
            }
            edit.erase_forwarded_arguments(&erased);
        })?;
    }
    Ok(())
}

/// The value that every branch passes to the argument, if it comes from another block.
fn common_value(ir: &Ir, forwarding: &mut Forwarding, argument: Value) -> Option<Value> {
    let (block, index) = (ir.argument_owner(argument)?, ir.value_index(argument));
    let mut passed =
        ir.incoming_edges(block).map(|(branch, successor)| forwarding.passed(ir, branch, successor, index));
    let first = passed.next()??;
    (ir.value_block(first) != Some(block) && passed.all(|value| value == Some(first))).then_some(first)
}
