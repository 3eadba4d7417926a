//! Replaces each tensor list with two values: a buffer of the largest size, and the number of elements in it.

use super::buffer::{Builder, buffer_type, constant_ints, dimensions, size_type};
use super::tracked::{Collection, Family, Kind, Tracked};
use super::traversal::decompose;
use crate::dialects::tf::{self, subtypes};
use crate::ir::{Attr, Evidence, Op, PassResult, Reason, Type, Value, View, Why};
use crate::rewrite::{At, NewOp, Pass, Rewriter};

pub static PASS: Pass = Pass::new(
    "tf-tensor-list-ops-decomposition",
    "Replaces tensor lists with a buffer and its size.",
    |rw, module, _| decompose(rw, module, &LISTS),
)
.on_modules()
.looking_at("tensor list ops, and the identities, loops, conditionals and calls that may pass one on", |ir, op| {
    LISTS.concerns(ir, op)
})
.differing("Loops and conditionals may share a function if they pass it their lists alike.");

static LISTS: Family = Family {
    kind: Kind::List,
    noun: "tensor list",
    op_prefixes: &["tf.TensorList", tf::EmptyTensorList::NAME],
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

static NO_LIST: Reason =
    Reason::new("no-list", "{0} works on {1}, which is no tensor list that the pass knows of").routine();

/// Gives what stands for the op's results.
type Lowering = fn(&mut Builder, &mut Tracked) -> PassResult<Vec<Value>>;

fn lower(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    let (reason, lowering): (&Reason, Lowering) = match rw.name(op) {
        tf::EmptyTensorList::NAME => (&EMPTY, create),
        tf::TensorListReserve::NAME => (&RESERVED, create),
        tf::TensorListFromTensor::NAME => (&FROM_TENSOR, from_tensor),
        tf::TensorListPushBack::NAME => (&PUSHED, push),
        tf::TensorListPopBack::NAME => (&POPPED, pop),
        tf::TensorListGetItem::NAME => (&GOT, get),
        tf::TensorListSetItem::NAME => (&SET, set),
        tf::TensorListLength::NAME => (&LENGTH, length),
        tf::TensorListStack::NAME => (&STACKED, |build, _| Ok(vec![input_handle(build)])),
        tf::TensorListElementShape::NAME => (&SHAPE, element_shape),
        tf::TensorListGather::NAME => (&GATHERED, gather),
        tf::TensorListScatter::NAME => (&SCATTERED, scatter),
        tf::AddN::NAME | tf::ZerosLike::NAME => return retype(rw, tracked, op),
        _ => return None,
    };
    let why = rw.operands(op).take(1).map(Evidence::DefiningOp).fold(reason.of(op), Why::seeing);
    Some(rw.try_rewrite(why, |edit| {
        let results = lowering(&mut Builder { edit, before: op }, tracked)?;
        edit.replace_op(op, &results);
        Ok(())
    }))
}

fn retype(rw: &mut Rewriter, tracked: &mut Tracked, op: Op) -> Option<PassResult> {
    let (buffer, result) = (rw.operands(op).next()?, rw.results(op).next()?);
    let Some(list) = tracked.collections.get(&buffer).cloned() else {
        rw.refuse(NO_LIST.of((op, buffer)));
        return None;
    };
    tracked.collections.insert(result, list);
    Some(rw.rewrite(RETYPED.of(op).seeing(Evidence::DefiningOp(buffer)), |edit| edit.set_type(result, edit.ty(buffer))))
}

fn input_handle(build: &Builder) -> Value {
    tf::TensorListAccess::wrap(build.before).input_handle(build.edit)
}

/// The buffer of the op's list, with what is known of it.
fn input(build: &Builder, tracked: &Tracked) -> PassResult<(Value, Collection)> {
    let buffer = input_handle(build);
    Ok((buffer, tracked.require(build.edit, build.before, buffer)?.clone()))
}

fn track(tracked: &mut Tracked, buffer: Value, list: Collection) -> Vec<Value> {
    tracked.collections.insert(buffer, list);
    vec![buffer]
}

fn create(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (ir, op, list) = (&**build.edit, build.before, tf::NewTensorList::wrap(build.before));
    let (count, element) = (list.num_elements(ir), subtypes(ir.ty(list.handle(ir)).element_or_self()).first().copied());
    let stated = element.filter(|element| element.has_static_shape()).and_then(Type::shape).map(<[i64]>::to_vec);
    let given = || constant_ints(ir, list.element_shape(ir))?.to_i64s().filter(|shape| !shape.contains(&-1));
    let (shape, element) = stated
        .or_else(given)
        .zip(element)
        .ok_or_else(|| ir.op_error(op, "makes a tensor list of unknown element shape"))?;
    let (ty, is_fixed) =
        (buffer_type(ir, op, count, &shape, element.element_or_self())?, tf::TensorListReserve::is(ir, op));
    let buffer = build.zeros(ty);
    let size = if is_fixed { build.reshape(count, size_type()) } else { build.vector(&[0]) };
    Ok(track(tracked, buffer, Collection::sized(size, is_fixed)))
}

/// Gives the buffer a value of its own, for what is known of it to belong to.
fn alias(build: &mut Builder, buffer: Value) -> Value {
    build.op(tf::Identity::NAME, &[buffer], build.edit.ty(buffer))
}

fn from_tensor(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let tensor = tf::TensorListFromTensor::wrap(build.before).tensor(build.edit);
    let ty = build.edit.ty(tensor);
    build.edit.require(
        build.before,
        ty.has_static_shape() && ty.rank() > Some(0),
        "has an input of unknown shape, or a scalar one",
    )?;
    let buffer = alias(build, tensor);
    Ok(track(tracked, buffer, Collection::sized(build.vector(&[dimensions(ty).0]), true)))
}

/// The size of a list that the op is to grow or shrink.
fn changeable_size(build: &Builder, tracked: &Tracked, verb: &str) -> PassResult<Value> {
    build.edit.require(
        build.before,
        !input(build, tracked)?.1.is_fixed,
        format_args!("cannot {verb} a tensor list of fixed size"),
    )?;
    tracked.require_size(build.edit, build.before, input_handle(build))
}

fn push(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let size = changeable_size(build, tracked, "push on")?;
    let push = tf::TensorListPushBack::wrap(build.before);
    let buffer = build.with_element(push.input_handle(build.edit), size, push.tensor(build.edit));
    Ok(track(tracked, buffer, Collection::sized(build.step_size(tf::AddV2::NAME, size), false)))
}

fn pop(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let size = changeable_size(build, tracked, "pop from")?;
    let buffer = alias(build, input_handle(build));
    let top = build.step_size(tf::Sub::NAME, size);
    tracked.collections.insert(buffer, Collection::sized(top, false));
    Ok(vec![buffer, build.element(buffer, top)])
}

fn get(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    let index = build.reshape(tf::TensorListGetItem::wrap(build.before).index(build.edit), size_type());
    Ok(vec![build.element(buffer, index)])
}

fn set(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, list) = input(build, tracked)?;
    let set = tf::TensorListSetItem::wrap(build.before);
    let index = build.reshape(set.index(build.edit), size_type());
    Ok(track(tracked, build.with_element(buffer, index, set.item(build.edit)), list))
}

fn length(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let ((buffer, list), size) =
        (input(build, tracked)?, tracked.require_size(build.edit, build.before, input_handle(build))?);
    let count = dimensions(build.edit.ty(buffer)).0;
    Ok(vec![if list.is_fixed { build.scalar(count) } else { build.reshape(size, Type::tensor(&[], Type::int(32))) }])
}

fn element_shape(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    let size =
        build.edit.ty(tf::TensorListElementShape::wrap(build.before).element_shape(build.edit)).element_or_self();
    Ok(vec![build.vector_of(size, dimensions(build.edit.ty(buffer)).1)])
}

fn gather(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let (buffer, _) = input(build, tracked)?;
    Ok(vec![build.gather(buffer, tf::TensorListGather::wrap(build.before).indices(build.edit))])
}

fn scatter(build: &mut Builder, tracked: &mut Tracked) -> PassResult<Vec<Value>> {
    let ((buffer, list), scatter) = (input(build, tracked)?, tf::TensorListScatter::wrap(build.before));
    let (rows, indices) = (scatter.tensor(build.edit), scatter.indices(build.edit));
    let ty = build.edit.ty(indices);
    build.edit.require(build.before, ty.rank() > Some(0), "has indices of unranked or scalar shape")?;
    let column = build.reshape(indices, Type::tensor(&[dimensions(ty).0, 1], ty.element_or_self()));
    let update =
        NewOp::new(tf::TensorScatterUpdate::NAME).operands([buffer, column, rows]).results([build.edit.ty(buffer)]);
    let buffer = build.edit.create_value(
        At::Before(build.before),
        update.attr(tf::TensorScatterUpdate::ATTR.bad_indices_policy, Attr::string("")),
    );
    Ok(track(tracked, buffer, list))
}
