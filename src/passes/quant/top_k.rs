//! `slice(topk(x, 10), first 3)` becomes `topk(x, 3)`.

use crate::dialects::{arith, func, tfl};
use crate::ir::{Attr, Dense, Evidence, Ir, Op, PassResult, Reason, Severity, Type, Value, View, Why};
use crate::passes::tf::why_not::{ALONG_WITH, Checked, both, refuse_all, refuse_patterns, unless};
use crate::rewrite::{At, GreedyConfig, Options, Pass, Pattern, Rewriter, apply_patterns};

pub static PASS: Pass =
    Pass::new("tfl-optimize", "Only one pattern of TFLite's optimizer: folds a slice of a TopK into its k.", run)
        .on_functions()
        .explaining(obstacles)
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

static NOT_PORTED: Reason = Reason::new(
    "not-ported",
    "{0} might be changed by TFLite's own tfl-optimize; opscope has one of its hundreds of patterns",
);

const PATTERNS: &[Pattern] =
    &[Pattern::new("slice-into-top-k", tfl::TopKV2::NAMES, &narrow).needing("ranked results that are only sliced")];

fn run(rw: &mut Rewriter, function: Op, _: &Options) -> PassResult {
    // Once for a module is enough.
    if rw
        .parent_op(function)
        .is_none_or(|module| rw.children(module).find(|&op| func::Func::is(rw, op)) == Some(function))
    {
        let message =
            "tfl-optimize has only one pattern here, which folds a slice of a TopK into its k; TFLite's has hundreds";
        rw.report(function, Severity::Warning, message);
    }
    apply_patterns(rw, function, PATTERNS, GreedyConfig::DEFAULT).map(drop)
}

fn obstacles(rw: &mut Rewriter, function: Op, op: Op, _: &Options) {
    let sliced = tfl::Slice::cast(rw, op).and_then(|slice| tfl::TopKV2::defining(rw, slice.input(rw)));
    if let Some(top_k) = sliced {
        rw.refuse(ALONG_WITH.of((op, top_k)));
        narrow(rw, top_k.op());
    }
    refuse_patterns(rw, function, op, PATTERNS);
    if op != function {
        rw.refuse(NOT_PORTED.of(op));
    }
}

fn narrow(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let top_k = tfl::TopKV2::wrap(op);
    let k = match needed_k(rw, top_k) {
        Ok(k) => k?,
        Err(obstacles) => {
            // A k that this pass made is already as small as it can be.
            if rw.is_source_value(top_k.k(rw)) {
                refuse_all(rw, obstacles);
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

fn needed_k(ir: &Ir, top_k: tfl::TopKV2) -> Checked<Option<i64>> {
    let op = top_k.op();
    let taken = |result| {
        let seeing =
            |obstacles: Vec<Why>| obstacles.into_iter().map(|why| why.seeing(Evidence::Users(result))).collect();
        taken_of(ir, op, result).map_err(seeing)
    };
    match both(taken(top_k.values(ir)), taken(top_k.indices(ir)))? {
        (Some(values), Some(indices)) if values != indices => Err(vec![UNEQUAL.of((op, values, indices))]),
        (values, indices) => Ok(values.or(indices)),
    }
}

/// How many of each row the result's one slice takes; `None` if the result is unused.
fn taken_of(ir: &Ir, op: Op, result: Value) -> Checked<Option<i64>> {
    let Some(user) = ir.users(result).next() else { return Ok(None) };
    let alone = if ir.has_one_use(result) { Ok(()) } else { Err(vec![SHARED.of((op, result))]) };
    let slicing = |user| tfl::Slice::cast(ir, user).filter(|slice| slice.input(ir) == result);
    let taken = match ir.users(result).find(|&user| slicing(user).is_none()) {
        Some(other) => Err(vec![NOT_SLICED.of((op, other))]),
        None => taken_by(ir, op, tfl::Slice::wrap(user)),
    };
    both(alone, taken).map(|((), taken)| Some(taken))
}

fn taken_by(ir: &Ir, op: Op, slice: tfl::Slice) -> Checked<i64> {
    let bounds = |value| ir.constant(value)?.as_dense()?.to_i64s();
    let shape = |value: Value| Some(ir.ty(value)).filter(|ty| ty.has_static_shape())?.shape()?.split_last();
    let (Some(begin), Some(size), Some((_, rows)), Some((&taken, sliced_rows))) =
        (bounds(slice.begin(ir)), bounds(slice.size(ir)), shape(slice.input(ir)), shape(slice.output(ir)))
    else {
        return Err(vec![NOT_CONSTANT.of((op, slice))]);
    };
    let mut obstacles = Vec::from_iter(begin.iter().any(|&start| start != 0).then(|| OFFSET.of((op, slice))));
    if rows != sliced_rows || size.last() != Some(&taken) || !(1..=i32::MAX.into()).contains(&taken) {
        obstacles.push(NOT_ROWS.of((op, slice)));
    }
    unless(obstacles, taken)
}
