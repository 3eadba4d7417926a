//! Moves each run of ops of one foreign dialect into a function of its own.

use super::clusters::live_outs;
use crate::dialects::func;
use crate::ir::{
    Attr, Block, Evidence, FUNCTION_TYPE, Ir, Op, PassResult, Reason, Region, SYMBOL_NAME, Type, Value, View, Why,
};
use crate::rewrite::{At, Edit, NewOp, Options, Pass, Rewriter};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub static PASS: Pass =
    Pass::new("tf-group-by-dialect", "Moves each run of ops of one dialect into a function of its own.", run)
        .on_modules()
        .looking_at("ops inside functions", |ir, op| func::Func::enclosing(ir, op).is_some())
        .explaining(obstacles);

static OUTLINED: Reason = Reason::new("outlined", "{0} starts a run of {1} ops, {2} long, which becomes {3}");
static AT_HOME: Reason = Reason::new("dialect-stays", "{0} starts a run of {1} ops, which may stay in this region");
static UNTYPED: Reason =
    Reason::new("unknown-type", "{0} starts a run that passes {1}, whose type is hidden in unknown syntax");
static GROUPED: Reason = Reason::new("already-grouped", "{0} is already marked as holding one dialect");

static STAYS: Reason = Reason::new("dialect-stays", "{0} is of the dialect {1}, whose ops may stay in {2}");
static IN_UNTYPED: Reason =
    Reason::new("unknown-type", "{0} is in a run that passes {1}, whose type is hidden in unknown syntax");
static IN_GROUPED: Reason = Reason::new("already-grouped", "{0} lies in {1}, which is marked as holding one dialect");

/// The dialects that may stay in a function's body.
const TOP_LEVEL: &[&str] = &["func", "glue", "ml_program"];

type Values = IndexSet<Value, FxBuildHasher>;

struct Grouper {
    module_body: Block,
    /// Numbers the new functions. TensorFlow also spends a number on the start of each block.
    counter: usize,
}

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let Some(module_body) = rw.body(module) else { return Ok(()) };
    let mut grouper = Grouper { module_body, counter: 0 };
    for function in func::Func::collect(rw, module) {
        if rw.has_attr(function.op(), "dialect") {
            rw.refuse(GROUPED.of(function));
        } else {
            grouper.group_region(rw, function.body(rw), TOP_LEVEL)?;
        }
    }
    Ok(())
}

fn obstacles(rw: &mut Rewriter, _: Op, op: Op, _: &Options) {
    let Some((function, parent)) = func::Func::enclosing(rw, op).zip(rw.parent_op(op)) else { return };
    if rw.has_attr(function.op(), "dialect") {
        rw.refuse(IN_GROUPED.of((op, function)));
    }
    let dialect = rw.dialect(op);
    let stays = if parent == function.op() {
        TOP_LEVEL.contains(&dialect)
    } else {
        [rw.dialect(parent), "func"].contains(&dialect)
    };
    if stays {
        return rw.refuse(STAYS.of((op, dialect, parent)).seeing(Evidence::ParentRegionOfOp(op)));
    }
    let in_run = |other: Option<Op>| other.filter(|&other| rw.dialect(other) == dialect);
    let first = std::iter::successors(Some(op), |&op| in_run(rw.previous_op(op))).last();
    let run: Vec<Op> = std::iter::successors(first, |&op| in_run(rw.next_op(op))).collect();
    for hidden in live_ins(rw, &run).into_iter().chain(live_outs(rw, &run)) {
        if rw.ty(hidden).is_unknown() {
            rw.refuse(IN_UNTYPED.of((op, hidden)).seeing(Evidence::DefiningOp(hidden)).not_knowing_source(rw, hidden));
        }
    }
}

impl Grouper {
    fn group_region(&mut self, rw: &mut Rewriter, region: Region, staying: &[&str]) -> PassResult {
        for block in rw.blocks(region).collect::<Vec<_>>() {
            let mut run: Vec<Op> = Vec::new();
            for op in rw.ops(block).collect::<Vec<_>>() {
                for inner in rw.regions(op).to_vec() {
                    self.group_region(rw, inner, &[rw.dialect(op), "func"])?;
                }
                if run.first().is_none_or(|&first| rw.dialect(first) != rw.dialect(op)) {
                    self.end_run(rw, &std::mem::take(&mut run), staying)?;
                }
                run.push(op);
            }
            self.end_run(rw, &run, staying)?;
        }
        Ok(())
    }

    fn end_run(&mut self, rw: &mut Rewriter, run: &[Op], staying: &[&str]) -> PassResult {
        let Some(&first) = run.first() else {
            self.counter += 1;
            return Ok(());
        };
        let dialect = rw.dialect(first);
        if staying.contains(&dialect) {
            if rw.next_op(first).is_some() {
                rw.refuse(AT_HOME.of((first, dialect)).seeing(Evidence::ParentRegionOfOp(first)));
            }
            return Ok(());
        }
        let (name, outputs) = (format!("{dialect}{}", self.counter), live_outs(rw, run));
        self.counter += 1;
        let inputs = live_ins(rw, run);
        if let Some(&hidden) = inputs.iter().chain(&outputs).find(|&&value| rw.ty(value).is_unknown()) {
            rw.refuse(UNTYPED.of((first, hidden)).seeing(Evidence::DefiningOp(hidden)).not_knowing_source(rw, hidden));
            return Ok(());
        }
        let why =
            outputs.iter().copied().map(Evidence::Users).fold(OUTLINED.of((first, dialect, run.len())), Why::seeing);
        rw.rewrite(why, |edit| self.outline(edit, run, inputs, &outputs, &name))
    }

    fn outline(&self, edit: &mut Edit, run: &[Op], inputs: Values, outputs: &[Value], name: &str) {
        let contents: Vec<Op> = run.iter().flat_map(|&op| edit.walk_post_order(op)).collect();
        let inside: FxHashSet<Op> = contents.iter().copied().collect();
        let input_types: Vec<Type> = inputs.iter().map(|&input| edit.ty(input)).collect();
        let output_types: Vec<Type> = outputs.iter().map(|&output| edit.ty(output)).collect();

        let function = NewOp::new(func::Func::NAME)
            .attr(SYMBOL_NAME, Attr::string(name))
            .attr(FUNCTION_TYPE, Attr::of_type(Type::function(&input_types, &output_types)))
            .attr("dialect", Attr::string(edit.dialect(run[0])));
        let function = edit.create(At::End(self.module_body), function.regions(1));
        edit.mention(function);
        let body = edit.create_block(func::Func::wrap(function).body(edit), None, &input_types);
        for operand in contents.iter().flat_map(|&op| edit.operand_uses(op)).collect::<Vec<_>>() {
            if let Some(index) = inputs.get_index_of(&edit.used_value(operand)) {
                edit.set_use(operand, edit.arguments(body)[index]);
            }
        }
        let call = NewOp::new(func::Call::NAME)
            .attr(func::Call::ATTR.callee, Attr::symbol(name))
            .operands(inputs)
            .results(output_types);
        let call = edit.create(At::Before(run[0]), call);
        for (&output, result) in outputs.iter().zip(edit.results(call)) {
            edit.replace_uses_if(output, result, |ir, operand| !inside.contains(&ir.owner(operand)));
        }
        edit.move_ops(run, At::End(body));
        edit.create(At::End(body), NewOp::new(func::Return::NAME).operands(outputs.iter().copied()));
    }
}

/// The values from outside that the run uses, in the order of TensorFlow's arguments.
fn live_ins(ir: &Ir, run: &[Op]) -> Values {
    let contents = run.iter().flat_map(|&op| ir.walk_post_order(op));
    let inside: FxHashSet<Op> = contents.clone().collect();
    let is_outside = |&value: &Value| {
        let owner = ir.value_op(value);
        owner.is_none_or(|owner| !inside.contains(&owner))
    };
    contents.flat_map(|op| ir.operands(op)).filter(is_outside).collect()
}
