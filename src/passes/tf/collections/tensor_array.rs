//! Replaces each tensor array, and each of its gradients, with a local variable that holds all its elements.

use super::buffer::{Builder, buffer_type, constant_ints, content_type, covers_buffer, dimensions, size_type};
use super::element_type::find_element_type;
use super::tracked::{Collection, Family, Kind, Tracked};
use super::traversal::decompose;
use super::widen::companion;
use crate::dialects::tensor;
use crate::dialects::tf::{self, shape_of_attr};
use crate::ir::{Attr, DYNAMIC, Dense, Evidence, Ir, Op, PassResult, Reason, Trait, Type, Value, View, limits};
use crate::rewrite::{Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tensor-array-ops-decomposition",
    "Replaces tensor arrays and their gradients with local variables that hold a buffer.",
    |rw, module, _| decompose(rw, module, &ARRAYS),
)
.on_modules().looking_at("tensor array ops, and the identities, loops, conditionals and calls that may pass one on", |ir, op| ARRAYS.concerns(ir, op))
.differing("A `tf.While` that carries an array keeps its other results, where TensorFlow replaces them with their initial values.");

static ARRAYS: Family = Family {
    kind: Kind::Array,
    noun: "tensor array",
    op_prefixes: &["tf.TensorArray"],
    copy_suffix: "_tensorarray_decomposed",
    lower,
};

static CREATED: Reason =
    Reason::new("array-created", "{0} becomes a variable of type {1}; {2} shows the elements' shape");
static READ: Reason = Reason::new("array-read", "{0} becomes a slice of the buffer");
static WRITTEN: Reason = Reason::new("array-written", "{0} becomes an update of one row of the buffer");
static ACCUMULATED: Reason =
    Reason::new("gradient-accumulated", "{0} writes to a gradient, so it adds to the row that is there");
static CONCATENATED: Reason =
    Reason::new("array-concatenated", "{0} becomes a reshape that merges the buffer's first two dimensions");
static SPLIT: Reason = Reason::new(
    "array-split",
    "{0} cuts its value into equal parts, so it becomes a reshape that is added to the buffer",
);
static SIZED: Reason = Reason::new("array-size", "{0} becomes a constant, as the buffer's size is fixed");
static GRADIENT: Reason =
    Reason::new("array-gradient", "{0} becomes the variable that holds this source's gradient, made on first need");
static GATHERED: Reason =
    Reason::new("array-gathered", "{0} becomes a gather from the buffer, or a slice if its indices count up");
static SCATTERED: Reason =
    Reason::new("array-scattered", "{0} adds each of its rows to the buffer at that row's index");
static CLOSED: Reason = Reason::new("array-closed", "{0} goes, as a local variable needs no closing");

/// A scatter makes about this many ops for each row.
const OPS_PER_SCATTERED_ROW: usize = 16;

/// Takes the op's first operand, now a variable, and gives what stands for the op's results.
type Access = fn(&mut Builder, &mut Tracked, Value) -> PassResult<Vec<Value>>;

fn lower(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    let variable = || tf::TensorArrayAccess::wrap(op).handle(rw);
    let accumulates = || tracked.collections.get(&variable()).is_some_and(|array| array.accumulates);
    let (reason, access): (&Reason, Access) = match rw.name(op) {
        tf::TensorArrayV3::NAME => return Some(create(rw, tracked, tf::TensorArrayV3::wrap(op))),
        tf::TensorArrayCloseV3::NAME => return Some(rw.rewrite(CLOSED.of(op), |edit| edit.erase(op))),
        tf::TensorArrayReadV3::NAME => (&READ, read),
        tf::TensorArrayWriteV3::NAME => (if accumulates() { &ACCUMULATED } else { &WRITTEN }, write),
        tf::TensorArrayConcatV3::NAME => (&CONCATENATED, concatenate),
        tf::TensorArraySplitV3::NAME => (&SPLIT, split),
        tf::TensorArraySizeV3::NAME => (&SIZED, size),
        tf::TensorArrayGradV3::NAME => (&GRADIENT, gradient),
        tf::TensorArrayGatherV3::NAME => (&GATHERED, gather),
        tf::TensorArrayScatterV3::NAME => (&SCATTERED, scatter),
        _ => return None,
    };
    let variable = variable();
    Some(rw.try_rewrite(reason.of(op).seeing(Evidence::DefiningOp(variable)), |edit| {
        tracked.require(edit, op, variable)?;
        let results = access(&mut Builder { edit, before: op }, tracked, variable)?;
        edit.replace_op(op, &results);
        Ok(())
    }))
}

fn static_shape(attr: Option<Attr>) -> Option<&'static [i64]> {
    shape_of_attr(attr?).filter(|shape| shape.iter().all(|&size| size >= 0))
}

fn accessed_type(ir: &Ir, user: Op) -> Option<Type> {
    let row_of = |ty: Type| Some(Type::tensor(ty.shape()?.get(1..)?, ty.element_or_self()));
    match ir.name(user) {
        tf::TensorArrayWriteV3::NAME => Some(ir.ty(tf::TensorArrayWriteV3::wrap(user).value(ir))),
        tf::TensorArraySplitV3::NAME => row_of(split_type(ir, tf::TensorArraySplitV3::wrap(user)).ok()?),
        tf::TensorArrayScatterV3::NAME => row_of(ir.ty(tf::TensorArrayScatterV3::wrap(user).value(ir))),
        tf::TensorArrayGatherV3::NAME => {
            let gather = tf::TensorArrayGatherV3::wrap(user);
            let ty = ir.ty(gather.value(ir));
            row_of(ty).or_else(|| Some(Type::tensor(static_shape(gather.element_shape(ir))?, ty.element_or_self())))
        }
        _ => None,
    }
}

fn create(rw: &mut Rewriter, tracked: &mut Tracked, array: tf::TensorArrayV3) -> PassResult {
    let (op, handle) = (array.op(), array.handle(rw));
    let accessed = || {
        find_element_type(rw, &mut tracked.symbols, handle, accessed_type)
            .and_then(|(ty, user)| Some((ty.shape()?, user)))
    };
    let found = static_shape(array.element_shape(rw)).map(|shape| (shape, op)).or_else(accessed);
    let (shape, witness) = found.ok_or_else(|| {
        rw.op_error(op, "has an unknown element shape: neither it nor any access states a static one")
    })?;
    rw.require(op, array.dynamic_size(rw) != Some(true), "makes a tensor array of dynamic size, which is unsupported")?;
    let element = array.dtype(rw).ok_or_else(|| rw.op_error(op, "has no element type"))?;
    let ty = buffer_type(rw, op, array.size(rw), shape, element)?;
    rw.rewrite(CREATED.of((op, ty, witness)).seeing(Evidence::Users(handle)), |edit| {
        let mut build = Builder { edit, before: op };
        let zeros = build.zeros(ty);
        let variable = build.variable(ty);
        build.write(variable, zeros);
        // The flow value only ordered the accesses, which the variable now does.
        let flow = build.constant(Dense::from_f64s(Type::tensor(&[], Type::f32()), [0.0]));
        edit.replace_op(op, &[variable, flow]);
        tracked.collections.insert(variable, Collection::default());
    })
}

/// The value for the op's result `old`. If its type is sharper, the function's return still gets the old one.
fn refined(build: &mut Builder, old: Value, value: Value) -> Value {
    let op = build.before;
    if build.edit.ty(old) == build.edit.ty(value) {
        return value;
    }
    let function = build.edit.ancestors(op).find(|&outer| build.edit.has_trait(outer, Trait::FunctionLike));
    let exit = function.and_then(|function| build.edit.last_op(build.edit.body(function)?));
    build.edit.replace_uses_if(old, value, |ir, operand| Some(ir.owner(operand)) != exit);
    if build.edit.is_used(old) { build.op(tensor::CAST, &[value], build.edit.ty(old)) } else { value }
}

fn read(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let (read, buffer) = (tf::TensorArrayReadV3::wrap(build.before), build.read(variable));
    let index = build.reshape(read.index(build.edit), size_type());
    let element = build.element(buffer, index);
    Ok(vec![refined(build, read.value(build.edit), element)])
}

fn write(build: &mut Builder, tracked: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let (write, buffer) = (tf::TensorArrayWriteV3::wrap(build.before), build.read(variable));
    let index = build.reshape(write.index(build.edit), size_type());
    let mut element = write.value(build.edit);
    if tracked.require(build.edit, build.before, variable)?.accumulates {
        let old = build.row(buffer, index);
        let row = build.reshape(element, build.edit.ty(old));
        element = build.sum(row, old);
    }
    let buffer = build.with_element(buffer, index, element);
    build.write(variable, buffer);
    Ok(vec![write.flow_in(build.edit)])
}

fn concatenate(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let (op, ty) = (build.before, content_type(build.edit, variable));
    let (count, &[length, ref rest @ ..]) = dimensions(ty) else {
        return Err(build.edit.op_error(op, "cannot concat a tensor array in which each element is a scalar"));
    };
    let total = if count == DYNAMIC { None } else { count.checked_mul(length) };
    let total = total.ok_or_else(|| build.edit.op_error(op, "cannot concat so many elements"))?;
    let buffer = build.read(variable);
    let joined = build.reshape(buffer, Type::tensor(&[&[total], rest].concat(), ty.element_or_self()));
    let joined = refined(build, tf::TensorArrayConcatV3::wrap(op).value(build.edit), joined);
    Ok(vec![joined, build.constant(Dense::splat(Type::tensor(&[count], Type::int(64)), Attr::i64(length)))])
}

/// The type of a split's value once it is cut into its parts.
fn split_type(ir: &Ir, split: tf::TensorArraySplitV3) -> PassResult<Type> {
    let op = split.op();
    let lengths = constant_ints(ir, split.lengths(ir))
        .ok_or_else(|| ir.op_error(op, "has split lengths that are not constant"))?;
    let (count, ty) = (lengths.len() as i64, ir.ty(split.value(ir)));
    ir.require(op, count > 0, "has a split count that is not positive")?;
    ir.require(op, ty.has_static_shape() && ty.rank() > Some(0), "splits a tensor of unknown or invalid shape")?;
    let (total, rest) = dimensions(ty);
    let are_equal = lengths
        .ints()
        .take(if lengths.is_splat() { 1 } else { usize::MAX })
        .all(|length| length.to_i64() == Some(total / count));
    ir.require(op, are_equal, "has different split lengths, which are not supported")?;
    Ok(Type::tensor(&[&[count, total / count], rest].concat(), ty.element_or_self()))
}

fn split(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let split = tf::TensorArraySplitV3::wrap(build.before);
    let parts = build.reshape(split.value(build.edit), split_type(build.edit, split)?);
    let buffer = build.read(variable);
    let buffer = build.sum(buffer, parts);
    build.write(variable, buffer);
    Ok(vec![split.flow_in(build.edit)])
}

fn size(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    Ok(vec![build.scalar(dimensions(content_type(build.edit, variable)).0)])
}

fn gradient(build: &mut Builder, tracked: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let gradient = tf::TensorArrayGradV3::wrap(build.before);
    let source = gradient.source(build.edit).unwrap_or_default();
    Ok(vec![companion(build.edit, tracked, build.before, variable, source)?, gradient.flow_in(build.edit)])
}

fn gather(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let (gather, buffer) = (tf::TensorArrayGatherV3::wrap(build.before), build.read(variable));
    let rows = build.gather(buffer, gather.indices(build.edit));
    Ok(vec![refined(build, gather.value(build.edit), rows)])
}

fn scatter(build: &mut Builder, _: &mut Tracked, variable: Value) -> PassResult<Vec<Value>> {
    let (op, scatter) = (build.before, tf::TensorArrayScatterV3::wrap(build.before));
    let (indices, updates) = (scatter.indices(build.edit), scatter.value(build.edit));
    if !covers_buffer(build.edit, content_type(build.edit, variable), indices, updates) {
        let (rows, most) = (
            dimensions(build.edit.ty(updates)).0,
            limits::MAX_OPS.saturating_sub(build.edit.op_count()) / OPS_PER_SCATTERED_ROW,
        );
        build.edit.require(op, rows != DYNAMIC, "scatters an unknown number of rows")?;
        build.edit.require(
            op,
            rows <= most as i64,
            format_args!("scatters so many rows that the run would pass the limit of {} ops", limits::MAX_OPS),
        )?;
    }
    let buffer = build.read(variable);
    let buffer = build.scatter_sum(buffer, indices, updates);
    build.write(variable, buffer);
    Ok(vec![scatter.flow_in(build.edit)])
}
