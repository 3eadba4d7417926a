//! `slice(topk(x, 10), first 3)` becomes `topk(x, 3)`.

use crate::dialects::{arith, tfl};
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Type, Value, View, Why};
use crate::rewrite::{At, GreedyConfig, Options, Pass, Pattern, Rewriter, apply_patterns};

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
    let patterns = [Pattern::new("slice-into-top-k", tfl::TopKV2::NAMES, &narrow)];
    apply_patterns(rw, function, &patterns, GreedyConfig::DEFAULT).map(|_| ())
}

fn narrow(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let top_k = tfl::TopKV2::wrap(op);
    let k = match needed_k(rw, top_k) {
        Ok(k) => k?,
        Err(why) => {
            // A k that this pass made is already as small as it can be.
            if rw.is_source_value(top_k.k(rw)) {
                rw.refuse(why);
            }
            return None;
        }
    };
    let narrowed = |ty: Type| Some(ty.with_shape(&[ty.shape()?.split_last()?.1, &[k]].concat()));
    let types: Vec<Type> = rw.result_types(op).map(narrowed).collect::<Option<_>>()?;
    let why = rw.results(op).map(Evidence::Users).fold(NARROWED.of((op, k)), Why::seeing);
    Some(rw.rewrite(why, |edit| {
        let count = Attr::dense(Dense::from_i64s(Type::tensor(&[], Type::i32()), [k]));
        let count = edit.create_value(At::Before(op), arith::constant(count));
        edit.set_use(top_k.uses(edit).k(), count);
        for (result, ty) in edit.results(op).zip(types) {
            edit.set_type(result, ty);
            if let Some(slice) = edit.only_use(result).map(|only| edit.owner(only)) {
                edit.replace_op(slice, &[result]);
            }
        }
    }))
}

fn needed_k(ir: &Ir, top_k: tfl::TopKV2) -> Result<Option<i64>, Why> {
    let op = top_k.op();
    let taken = |result| taken_of(ir, op, result).map_err(|why| why.seeing(Evidence::Users(result)));
    match (taken(top_k.values(ir))?, taken(top_k.indices(ir))?) {
        (Some(values), Some(indices)) if values != indices => Err(UNEQUAL.of((op, values, indices))),
        (values, indices) => Ok(values.or(indices)),
    }
}

/// How many of each row the result's one slice takes; `None` if the result is unused.
fn taken_of(ir: &Ir, op: Op, result: Value) -> Result<Option<i64>, Why> {
    if !ir.is_used(result) {
        return Ok(None);
    }
    let user = ir.owner(ir.only_use(result).ok_or_else(|| SHARED.of((op, result)))?);
    let slice = tfl::Slice::cast(ir, user).ok_or_else(|| NOT_SLICED.of((op, user)))?;
    let bounds = |value| ir.constant(value)?.as_dense()?.to_i64s();
    let shape = |value: Value| ir.ty(value).shape().filter(|_| ir.ty(value).has_static_shape())?.split_last();
    let (Some(begin), Some(size), Some((_, rows)), Some((&taken, sliced_rows))) =
        (bounds(slice.begin(ir)), bounds(slice.size(ir)), shape(result), shape(slice.output(ir)))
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
