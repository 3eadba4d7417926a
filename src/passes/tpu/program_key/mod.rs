//! Gives embedding preprocessing ops the key of the compiled program, moving them behind the compile op if need be.

mod compiles;

use super::IndexSet;
use super::attributes::DEVICE;
use super::region_ops::{ancestor_beside, body_ops, body_terminator, bypass_results, new_launch, return_instead};
use crate::dialects::{tf, tf_device};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, View};
use crate::passes::tf::clusters::{live_outs, wrap_ops};
use crate::passes::tf::why_not::ONLY_IF;
use crate::rewrite::{At, Edit, Options, Pass, Rewriter};
use compiles::Compiles;

pub static PASS: Pass = Pass::new(
    "tf-embedding-program-key",
    "Gives embedding preprocessing ops the key of the compiled program, moving them behind the compile op if need be.",
    run,
)
.on_functions()
.looking_at("ops with the attribute mini_batch_splits or mini_batch_in_csr", is_marked)
.explaining(obstacles);

const SPLITS: &str = "mini_batch_splits";
const IN_CSR: &str = "mini_batch_in_csr";
/// Any op can bear those attributes, and takes the key here.
const KEY_OPERAND: usize = 0;

static KEYED: Reason =
    Reason::new("key-inserted", "{0} takes {1}, the program key that the compile op {2} makes before it");
static SPLIT: Reason = Reason::new("launch-split", "{0} and its users move to a launch behind the compile op {1}");
static RAISED: Reason =
    Reason::new("compile-raised", "{0} needs a program key, so the compile op {1} moves in front of it");
static NO_KEY: Reason = Reason::new("no-key", "no program key is made before {0}, so it keeps {1}");

static HAS_KEY: Reason = Reason::new("already-keyed", "{0} already takes {1}, the program key");

fn is_marked(ir: &Ir, op: Op) -> bool {
    ir.has_attr(op, SPLITS) || ir.has_attr(op, IN_CSR)
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    if !is_marked(rw, op) && (tf_device::Launch::is(rw, op) || tf::TPUCompileMlir::is(rw, op)) {
        rw.refuse(
            ONLY_IF.of((op, "an op with mini_batch_splits comes before the compile op's launch, and has no key yet")),
        );
    }
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let marked = |name| rw.walk_post_order(function).filter(|&op| rw.has_attr(op, name)).collect::<Vec<_>>();
    let (splitters, converters) = (marked(SPLITS), marked(IN_CSR));
    for &op in splitters.iter().chain(&converters) {
        rw.require(op, rw.operand_count(op) > KEY_OPERAND, "has no operand to take a program key")?;
    }
    let mut compiles = Compiles::of(rw, function);
    for &op in &splitters {
        if compiles.key_before(rw, op).is_none() {
            put_compile_first(rw, &mut compiles, op)?;
        }
        insert_key(rw, &compiles, op)?;
    }
    converters.iter().try_for_each(|&op| insert_key(rw, &compiles, op))?;
    match splitters.iter().chain(&converters).find(|&&op| tf::Const::defines(rw, rw.operand(op, KEY_OPERAND))) {
        Some(&op) => Err(rw.error(op, "couldn't find a program key to insert into this op, in place of its constant")),
        None => Ok(()),
    }
}

fn insert_key(rw: &mut Rewriter, compiles: &Compiles, op: Op) -> PassResult {
    match compiles.key_before(rw, op) {
        Some((_, key)) if key == rw.operand(op, KEY_OPERAND) => {
            rw.refuse(HAS_KEY.of((op, key)));
            Ok(())
        }
        Some((compile, key)) => rw.rewrite(KEYED.of((op, key, compile)).seeing(Evidence::DefiningOp(key)), |edit| {
            edit.set_operand(op, KEY_OPERAND, key)
        }),
        None => {
            rw.refuse(NO_KEY.of((op, rw.operand(op, KEY_OPERAND))).seeing(Evidence::ParentRegionOfOp(op)));
            Ok(())
        }
    }
}

fn put_compile_first(rw: &mut Rewriter, compiles: &mut Compiles, op: Op) -> PassResult {
    let launch = tf_device::Launch::parent_of(rw, op).map(View::op);
    let Some((compile, compile_launch)) = compiles.launched_after(rw, launch.unwrap_or(op)) else { return Ok(()) };
    let place = Evidence::ParentRegionOfOp(op);
    match launch {
        Some(launch) => {
            let lacks_key = |&op: &Op| rw.has_attr(op, SPLITS) && compiles.key_before(rw, op).is_none();
            let waiting: Vec<Op> = body_ops(rw, launch).into_iter().filter(lacks_key).collect();
            rw.rewrite(SPLIT.of((op, compile)).seeing(place), |edit| {
                split_launch(edit, launch, &waiting, compile_launch)
            })
        }
        None => {
            rw.rewrite(RAISED.of((op, compile)).seeing(place), |edit| edit.move_op(compile_launch, At::Before(op)))?;
            compiles.note_raised(rw, compile);
            Ok(())
        }
    }
}

/// `op` and all in its launch that depends on it, in the order of the text.
fn with_dependents(ir: &Ir, launch: Op, op: Op) -> Vec<Op> {
    let mut found = IndexSet::from_iter([op]);
    let mut next = 0;
    while let Some(&current) = found.get_index(next) {
        let users = ir.op_users(current).filter_map(|user| ancestor_beside(ir, op, user));
        found.extend(users.filter(|&user| Some(user) != body_terminator(ir, launch)));
        next += 1;
    }
    found.sort_by_key(|&op| ir.order(op));
    found.into_iter().collect()
}

/// Each waiting op gets a launch of its own, unless an earlier one takes it along.
fn split_launch(edit: &mut Edit, launch: Op, waiting: &[Op], compile_launch: Op) {
    let device = edit.attr(launch, DEVICE).unwrap_or_else(|| Attr::string(""));
    bypass_results(edit, launch);
    for &op in waiting {
        if edit.parent_op(op) == Some(launch) {
            wrap_ops(edit, &with_dependents(edit, launch, op), At::After(compile_launch), new_launch(device));
        }
    }
    let still_needed = live_outs(edit, &body_ops(edit, launch));
    return_instead(edit, launch, new_launch(device), &still_needed);
}
