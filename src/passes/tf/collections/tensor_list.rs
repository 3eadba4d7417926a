//! Replaces each tensor list with two values: a buffer of the largest size, and the number of elements in it.

use super::buffer::{Builder, buffer_type, constant_ints, dimensions, size_type};
use super::tracked::{Collection, Family, Kind, Tracked};
use super::traversal::decompose;
use crate::dialects::tf::subtypes;
use crate::ir::{Attr, Evidence, Op, PassResult, Reason, Type, Value};
use crate::rewrite::{At, NewOp, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tensor-list-ops-decomposition",
    "Replaces tensor lists with a buffer and its size.",
    |rw, module, _| decompose(rw, module, &LISTS),
)
.on_modules()
.differing("Loops and conditionals may share a function if they pass it their lists alike.");

static LISTS: Family = Family {
    kind: Kind::List,
    noun: "tensor list",
    op_prefixes: &["tf.TensorList", "tf.EmptyTensorList"],
    copy_suffix: "_tensorlist_decomposed",
    lower,
};

static EMPTY: Reason =
    Reason::new("list-created", "{0} becomes a buffer of zeros with room for all its elements, and a size of zero");
static RESERVED: Reason = Reason::new("list-reserved", "{0} becomes a buffer of zeros whose size is fixed");
static FROM_TENSOR: Reason = Reason::new("list-from-tensor", "{0} becomes its tensor, as a buffer whose size is fixed");
static PUSHED: Reason =
    Reason::new("list-pushed", "{0} becomes an update of the buffer at the size, which then grows by one");
static POPPED: Reason =
    Reason::new("list-popped", "{0} shrinks the size by one, and becomes a slice of the buffer there");
static GOT: Reason = Reason::new("list-item-read", "{0} becomes a slice of the buffer");
static SET: Reason = Reason::new("list-item-set", "{0} becomes an update of one row of the buffer");
static LENGTH: Reason =
    Reason::new("list-length", "{0} becomes the size that goes with the buffer, or a constant if that is fixed");
static STACKED: Reason = Reason::new("list-stacked", "{0} goes, as the buffer already is the stacked elements");
static SHAPE: Reason = Reason::new("list-element-shape", "{0} becomes a constant, read off the buffer's type");
static GATHERED: Reason =
    Reason::new("list-gathered", "{0} becomes a gather from the buffer, or a slice if its indices count up");
static SCATTERED: Reason = Reason::new("list-scattered", "{0} becomes a scatter into the buffer");
static RETYPED: Reason =
    Reason::new("list-retyped", "{0} works on buffers as it did on lists, so only its type changes");

/// Gives what stands for the op's results.
type Lowering = fn(&mut Builder, &mut Tracked) -> PassResult<Vec<Value>>;

fn lower(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    let (reason, lowering): (&Reason, Lowering) = match rw.name(op) {
        "tf.EmptyTensorList" => (&EMPTY, create),
        "tf.TensorListReserve" => (&RESERVED, create),
        "tf.TensorListFromTensor" => (&FROM_TENSOR, from_tensor),
        "tf.TensorListPushBack" => (&PUSHED, push),
        "tf.TensorListPopBack" => (&POPPED, pop),
        "tf.TensorListGetItem" => (&GOT, get),
        "tf.TensorListSetItem" => (&SET, set),
        "tf.TensorListLength" => (&LENGTH, length),
        "tf.TensorListStack" => (&STACKED, |build, _| Ok(vec![operand(build, 0)])),
        "tf.TensorListElementShape" => (&SHAPE, element_shape),
        "tf.TensorListGather" => (&GATHERED, gather),
        "tf.TensorListScatterIntoExistingList" => (&SCATTERED, scatter),
        "tf.AddN" | "tf.ZerosLike" => return retype(rw, tracked, op),
        _ => return None,
    };
    Some(rw.try_rewrite(reason.of(op).seeing(Evidence::DefiningOp(rw.operand(op, 0))), |edit| {
        let results = lowering(&mut Builder { edit, before: op }, tracked)?;
        edit.replace_op(op, &results);
        Ok(())
    }))
}

fn retype(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    let (buffer, result) = (rw.operands(op).next()?, rw.result(op, 0));
    let list = tracked.collections.get(&buffer)?.clone();
    tracked.collections.insert(result, list);
    Some(rw.rewrite(RETYPED.of(op).seeing(Evidence::DefiningOp(buffer)), |edit| edit.set_type(result, edit.ty(buffer))))
}

fn operand(build: &Builder, index: usize) -> Value {
    build.edit.operand(build.before, index)
}

/// The op's first operand, with what is known of it.
fn input(build: &Builder, tracked: &Tracked) -> PassResult<(Value, Collection)> {
    Ok((operand(build, 0), tracked.require(build.edit, build.before, operand(build, 0))?.clone()))
}

fn track(tracked: &mut Tracked, buffer: Value, list: Collection) -> Vec<Value> {
    tracked.collections.insert(buffer, list);
    vec![buffer]
}

fn create(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (ir, op, count) = (&**build.edit, build.before, operand(build, 1));
    let element = subtypes(ir.ty(ir.result(op, 0)).element_or_self()).first().copied();
    let stated = element.filter(|element| element.has_static_shape()).and_then(Type::shape).map(<[i64]>::to_vec);
    let given = || constant_ints(ir, ir.operand(op, 0))?.to_i64s().filter(|shape| !shape.contains(&-1));
    let (shape, element) = stated
        .or_else(given)
        .zip(element)
        .ok_or_else(|| ir.op_error(op, "makes a tensor list of unknown element shape"))?;
    let (ty, is_fixed) =
        (buffer_type(ir, op, count, &shape, element.element_or_self())?, ir.is(op, "tf.TensorListReserve"));
    let buffer = build.zeros(ty);
    let size = if is_fixed { build.reshape(count, size_type()) } else { build.vector(&[0]) };
    Ok(track(tracked, buffer, Collection::sized(size, is_fixed)))
}

/// Gives the buffer a value of its own, for what is known of it to belong to.
fn alias(build: &mut Builder, buffer: Value) -> Value {
    build.op("tf.Identity", &[buffer], build.edit.ty(buffer))
}

fn from_tensor(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let ty = build.edit.ty(operand(build, 0));
    build.edit.require(
        build.before,
        ty.has_static_shape() && ty.rank() > Some(0),
        "has an input of unknown shape, or a scalar one",
    )?;
    let buffer = alias(build, operand(build, 0));
    Ok(track(tracked, buffer, Collection::sized(build.vector(&[dimensions(ty).0]), true)))
}

/// The size of a list that the op is to grow or shrink.
fn changeable_size(build: &Builder, tracked: &Tracked, verb: &str) -> PassResult<Value> {
    build.edit.require(
        build.before,
        !input(build, tracked)?.1.is_fixed,
        format_args!("cannot {verb} a tensor list of fixed size"),
    )?;
    tracked.require_size(build.edit, build.before)
}

fn push(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let size = changeable_size(build, tracked, "push on")?;
    let buffer = build.with_element(operand(build, 0), size, operand(build, 1));
    Ok(track(tracked, buffer, Collection::sized(build.step_size("tf.AddV2", size), false)))
}

fn pop(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let size = changeable_size(build, tracked, "pop from")?;
    let buffer = alias(build, operand(build, 0));
    let top = build.step_size("tf.Sub", size);
    tracked.collections.insert(buffer, Collection::sized(top, false));
    Ok(vec![buffer, build.element(buffer, top)])
}

fn get(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    let index = build.reshape(operand(build, 1), size_type());
    Ok(vec![build.element(buffer, index)])
}

fn set(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, list) = input(build, tracked)?;
    let index = build.reshape(operand(build, 1), size_type());
    Ok(track(tracked, build.with_element(buffer, index, operand(build, 2)), list))
}

fn length(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let ((buffer, list), size) = (input(build, tracked)?, tracked.require_size(build.edit, build.before)?);
    let count = dimensions(build.edit.ty(buffer)).0;
    Ok(vec![if list.is_fixed { build.scalar(count) } else { build.reshape(size, Type::tensor(&[], Type::int(32))) }])
}

fn element_shape(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    let size = build.edit.ty(build.edit.result(build.before, 0)).element_or_self();
    Ok(vec![build.vector_of(size, dimensions(build.edit.ty(buffer)).1)])
}

fn gather(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    Ok(vec![build.gather(buffer, operand(build, 1))])
}

fn scatter(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let ((buffer, list), rows, indices) = (input(build, tracked)?, operand(build, 1), operand(build, 2));
    let ty = build.edit.ty(indices);
    build.edit.require(build.before, ty.rank() > Some(0), "has indices of unranked or scalar shape")?;
    let column = build.reshape(indices, Type::tensor(&[dimensions(ty).0, 1], ty.element_or_self()));
    let update = NewOp::new("tf.TensorScatterUpdate").operands([buffer, column, rows]).results([build.edit.ty(buffer)]);
    let buffer = build.edit.create_value(At::Before(build.before), update.attr("bad_indices_policy", Attr::string("")));
    Ok(track(tracked, buffer, list))
}
