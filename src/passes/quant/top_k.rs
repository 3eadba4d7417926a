//! `slice(topk(x, 10), first 3)` becomes `topk(x, 3)`.

use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Type, Value, Why};
use crate::rewrite::{At, GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("tfl-optimize", "Only one pattern of TFLite's optimizer: folds a slice of a TopK into its k.", run)
        .on_functions()
        .differing("The original has hundreds of other patterns, and options for them. None of those is here.");

static NARROWED: Reason =
    Reason::new("narrowed", "only the first {1} of each row of {0} are used, so its k becomes {1}");
static SHARED: Reason = Reason::new("shared", "{0} keeps its k: {1} has more than one use");
static NOT_SLICED: Reason = Reason::new("not-sliced", "{0} keeps its k: {1} uses a whole result");
static NOT_CONSTANT: Reason =
    Reason::new("unknown-bounds", "{0} keeps its k: the bounds or shapes of {1} are not static");
static OFFSET: Reason = Reason::new("offset", "{0} keeps its k: {1} does not start at the first element");
static NOT_ROWS: Reason = Reason::new("partial-rows", "{0} keeps its k: {1} does not take the same few of every row");
static UNEQUAL: Reason = Reason::new("unequal-slices", "{0} keeps its k: {1} values are used, but {2} indices");

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    let patterns = [Pattern::new("slice-into-top-k", &["tfl.topk_v2"], &narrow)];
    apply_patterns(rw, function, &patterns, GreedyConfig::DEFAULT).map(|_| ())
}

fn narrow(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let k = match needed_k(rw, op) {
        Ok(k) => k?,
        Err(why) => {
            // A k that this pass made is already as small as it can be.
            if rw.is_source_value(rw.operand(op, 1)) {
                rw.refuse(why);
            }
            return None;
        }
    };
    let narrowed = |ty: Type| Some(ty.with_shape(&[ty.shape()?.split_last()?.1, &[k]].concat()));
    let types: Vec<Type> = rw.result_types(op).map(narrowed).collect::<Option<_>>()?;
    let why = rw.results(op).map(Evidence::Users).fold(NARROWED.of((op, k)), Why::seeing);
    Some(rw.rewrite(why, |edit| {
        let ty = Type::tensor(&[], Type::i32());
        let constant = NewOp::new("arith.constant").attr("value", Attr::dense(Dense::from_i64s(ty, [k])));
        let count = edit.create_value(At::Before(op), constant.results([ty]));
        edit.set_operand(op, 1, count);
        for (result, ty) in edit.results(op).zip(types) {
            edit.set_type(result, ty);
            if let Some(slice) = edit.only_use(result).map(|only| edit.owner(only)) {
                edit.replace_op(slice, &[result]);
            }
        }
    }))
}

fn needed_k(ir: &Ir, op: Op) -> Result<Option<i64>, Why> {
    let taken = |index| {
        let result = ir.result(op, index);
        taken_of(ir, op, result).map_err(|why| why.seeing(Evidence::Users(result)))
    };
    match (taken(0)?, taken(1)?) {
        (Some(values), Some(indices)) if values != indices => Err(UNEQUAL.of((op, values, indices))),
        (values, indices) => Ok(values.or(indices)),
    }
}

/// How many of each row the result's one slice takes; `None` if the result is unused.
fn taken_of(ir: &Ir, op: Op, result: Value) -> Result<Option<i64>, Why> {
    if !ir.is_used(result) {
        return Ok(None);
    }
    let slice = ir.owner(ir.only_use(result).ok_or_else(|| SHARED.of((op, result)))?);
    if !ir.is(slice, "tfl.slice") {
        return Err(NOT_SLICED.of((op, slice)));
    }
    let bounds = |index| ir.constant(ir.operand(slice, index))?.as_dense()?.to_i64s();
    let shape = |value: Value| ir.ty(value).shape().filter(|_| ir.ty(value).has_static_shape())?.split_last();
    let (Some(begin), Some(size), Some((_, rows)), Some((&taken, sliced_rows))) =
        (bounds(1), bounds(2), shape(result), shape(ir.result(slice, 0)))
    else {
        return Err(NOT_CONSTANT.of((op, slice)));
    };
    if begin.iter().any(|&start| start != 0) {
        return Err(OFFSET.of((op, slice)));
    }
    if rows != sliced_rows || size.last() != Some(&taken) || !(1..=i32::MAX.into()).contains(&taken) {
        return Err(NOT_ROWS.of((op, slice)));
    }
    Ok(Some(taken))
}
