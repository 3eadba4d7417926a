//! Aggressive region simplification: one block does the work of all that look like it.

use crate::ir::{Attr, Block, Dict, Ir, OpName, PassResult, Reason, Region, Type, Use, Value};
use crate::rewrite::{Edit, Rewriter};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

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

pub fn merge_identical_blocks(rw: &mut Rewriter, region: Region) -> PassResult {
    let Some(owner) = rw.region_op(region) else { return Ok(()) };
    let mut clusters: IndexMap<Vec<Token>, Vec<Block>, FxBuildHasher> = IndexMap::default();
    for block in rw.blocks(region).skip(1) {
        if let Some(tokens) = spell(rw, block) {
            clusters.entry(tokens).or_default().push(block);
        }
    }
    for blocks in clusters.values().filter(|blocks| blocks.len() > 1) {
        // An earlier merge may have given the blocks' terminators new operands.
        let tokens = spell(rw, blocks[0]);
        if blocks.iter().any(|&block| spell(rw, block) != tokens) {
            continue;
        }
        let outer: Vec<Vec<Use>> = blocks.iter().map(|&block| outer_uses(rw, block)).collect();
        let mut differences: IndexMap<Vec<Value>, Vec<Use>, FxBuildHasher> = IndexMap::default();
        for (position, &operand) in outer[0].iter().enumerate() {
            let values: Vec<Value> = outer.iter().map(|uses| rw.used_value(uses[position])).collect();
            if values.iter().any(|&value| value != values[0]) {
                differences.entry(values).or_default().push(operand);
            }
        }
        if differences.is_empty() || blocks.iter().all(|&block| has_only_known_branches(rw, block)) {
            rw.step(IDENTICAL.of((owner, blocks[0], blocks[1])), |edit| merge(edit, blocks, &differences))?;
        }
    }
    Ok(())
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
        if ir.kept_text(op).is_some() || ir.regions(op).iter().any(|&region| ir.entry_block(region).is_some()) {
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
    ir.incoming_edges(block).all(|(branch, successor)| ir.successor_operands(branch, successor).is_some())
}

/// Each list of values in which the blocks differ becomes a new argument of the first block.
fn merge(edit: &mut Edit, blocks: &[Block], differences: &IndexMap<Vec<Value>, Vec<Use>, FxBuildHasher>) {
    for (values, uses) in differences {
        let argument = edit.add_argument(blocks[0], edit.ty(values[0]));
        uses.iter().for_each(|&operand| edit.set_use(operand, argument));
    }
    for (position, &block) in blocks.iter().enumerate() {
        for (branch, successor) in edit.incoming_edges(block).collect::<Vec<_>>() {
            if let Some(mut passed) = edit.forwarded(branch, successor).filter(|_| !differences.is_empty()) {
                passed.extend(differences.keys().map(|values| values[position]));
                edit.set_successor_operands(branch, successor, &passed);
            }
            edit.set_successor(branch, successor, blocks[0]);
        }
    }
    blocks[1..].iter().for_each(|&block| edit.erase_block(block));
}

pub fn drop_redundant_arguments(rw: &mut Rewriter, region: Region) -> PassResult {
    for block in rw.blocks(region).skip(1).collect::<Vec<_>>() {
        let arguments = rw.arguments(block).to_vec();
        let common: Vec<Option<Value>> = arguments.iter().map(|&argument| common_value(rw, block, argument)).collect();
        let replaced: Vec<(Value, Value)> =
            arguments.into_iter().zip(&common).filter_map(|(old, &new)| Some((old, new?))).collect();
        let Some(&first) = replaced.first() else { continue };
        rw.step(REDUNDANT.of(first), |edit| {
            replaced.iter().for_each(|&(old, new)| edit.replace_value(old, new));
            edit.erase_forwarded_arguments(block, &common.iter().map(Option::is_some).collect::<Vec<_>>());
        })?;
    }
    Ok(())
}

fn common_value(ir: &Ir, block: Block, argument: Value) -> Option<Value> {
    let index = ir.value_index(argument);
    let mut passed =
        ir.incoming_edges(block).map(|(branch, successor)| ir.forwarded_to_argument(branch, successor, index));
    let first = passed.next()??;
    (ir.value_block(first) != Some(block) && passed.all(|value| value == Some(first))).then_some(first)
}
