//! Works out, backwards from a function's results, how much of each value must be known at compile time.
//!
//! A result asks with `tf.constraint = "rank"`, `"shape"` or `"value"`. TensorFlow's test policy knows two ops:
//! both need their operand's shape to know their value, and `test.OpA` needs its rank to know its shape.

use super::why_not::STAYS_ITSELF;
use crate::dialects::func::{self, result_attrs};
use crate::ir::{Evidence, Ir, Op, PassResult, Reason, Severity, Value, View};
use crate::rewrite::{Options, Pass, Rewriter};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass::new(
    "tf-test-clustering-policy",
    "Propagates the constraints on a function's results backwards, and remarks on each constrained operand.",
    run,
)
.on_functions()
.looking_at("functions and the ops inside them", |_, _| true)
.differing("Remarks come in text order.");

static PROPAGATED: Reason = Reason::new("propagated", "The {1} of {0} is not known without the {3} of {2}");
static SATISFIED: Reason = Reason::new("needs-nothing", "The {1} of {0} is known whatever its operands are");
static NO_POLICY: Reason = Reason::new("no-policy", "No policy says what the {1} of {0} depends on");

static UNASKED: Reason = Reason::new("unconstrained", "Nothing is asked of the results of {0}").routine();
static STOPPED: Reason = Reason::new("not-reached", "{0} is not reached, as the sweep stops at {1}").routine();

/// Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Constraint {
    Rank,
    Shape,
    Value,
}

impl Constraint {
    const ALL: [Self; 3] = [Self::Rank, Self::Shape, Self::Value];

    fn name(self) -> &'static str {
        ["rank", "shape", "value"][self as usize]
    }
}

type Constraints = FxHashMap<Value, Constraint>;

fn tighten(constraints: &mut Constraints, value: Value, wanted: Constraint) {
    constraints.entry(value).and_modify(|known| *known = wanted.max(*known)).or_insert(wanted);
}

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let mut constraints = asked_by_results(rw, function)?;
    let ops: Vec<Op> = rw.walk_post_order(function).filter(|&op| op != function).collect();
    // Users come first, so one sweep sees all that is asked of an op.
    let mut sweep = ops.into_iter().rev();
    if let Some(last) = sweep.find(|&op| !propagate(rw, op, &mut constraints)) {
        sweep.for_each(|op| rw.refuse(STOPPED.of((op, last))));
    }
    rw.refuse(STAYS_ITSELF.of((function, "reports constraints")));
    for op in rw.walk(function).collect::<Vec<_>>() {
        for index in 0..rw.operand_count(op) {
            if let Some(constraint) = constraints.get(&rw.operand(op, index)) {
                rw.report(op, Severity::Remark, format_args!("operand #{index} constrained to: {}", constraint.name()));
            }
        }
    }
    Ok(())
}

fn asked_by_results(ir: &Ir, function: Op) -> PassResult<Constraints> {
    let mut constraints = Constraints::default();
    for exit in ir.children(function).filter(|&op| func::Return::is(ir, op)) {
        for (index, value) in ir.operands(exit).enumerate() {
            let Some(word) = result_attrs(ir, function, index).get("tf.constraint").and_then(|attr| attr.as_str())
            else {
                continue;
            };
            let constraint = Constraint::ALL.into_iter().find(|constraint| constraint.name() == word);
            let message = format_args!("result #{index} has the constraint '{word}', not 'rank', 'shape' or 'value'");
            tighten(&mut constraints, value, constraint.ok_or_else(|| ir.op_error(function, message))?);
        }
    }
    Ok(constraints)
}

/// False if something is asked of an op that the policy does not know.
fn propagate(rw: &mut Rewriter, op: Op, constraints: &mut Constraints) -> bool {
    let asked: Vec<Option<Constraint>> = rw.results(op).map(|result| constraints.get(&result).copied()).collect();
    let Some(strictest) = asked.iter().copied().max().flatten() else {
        rw.refuse(UNASKED.of(op));
        return true;
    };
    let needed = match (rw.name(op), asked[0]) {
        ("test.OpA" | "test.OpB", Some(Constraint::Value)) => Some(Constraint::Shape),
        ("test.OpA", Some(Constraint::Shape)) => Some(Constraint::Rank),
        ("test.OpA" | "test.OpB", _) => None,
        _ => {
            let describe = |(index, asked): (usize, &Option<Constraint>)| {
                format!(" {index}:{}", asked.map_or("None", Constraint::name))
            };
            let listed: String = asked.iter().enumerate().map(describe).collect();
            rw.report(op, Severity::Error, format_args!("failed to propagate results constraints:{listed}"));
            rw.refuse(NO_POLICY.of((op, strictest.name())));
            return false;
        }
    };
    let operand = rw.operands(op).next();
    match needed.zip(operand) {
        Some((needed, operand)) => {
            tighten(constraints, operand, needed);
            rw.refuse(
                PROPAGATED.of((op, strictest.name(), operand, needed.name())).seeing(Evidence::DefiningOp(operand)),
            );
        }
        None => rw.refuse(SATISFIED.of((op, strictest.name()))),
    }
    true
}
