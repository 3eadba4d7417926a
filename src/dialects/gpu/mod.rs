//! The GPU dialect: what its table leaves to C++.

mod attributions;
mod directives;
mod function;
mod launch;
mod matrix;
mod subgroups;
mod views;

use super::type_rules::{dynamic_count, shapes_agree};
use crate::ir::*;
use crate::syntax::Dialect;
use views::{Alloc, Memcpy, SharedMemory};

pub static DIALECT: Dialect = Dialect {
    name: "gpu",
    refinements: &[MEMORY_OPS, function::OPS, launch::OPS, matrix::OPS, subgroups::OPS],
    refine: Some(refine),
    summaries: SUMMARIES,
    custom: &[function::SYNTAX, launch::SYNTAX, subgroups::LANE_ZERO_SYNTAX],
    directives: directives::DIRECTIVES,
    type_maps: &[
        ("getElementType", matrix::element_type),
        ("AsyncTokenType", |_| Some(directives::token_type())),
        ("SparseDnTensorHandleType", |_| Some(Type::dialect("gpu.sparse.dntensor_handle", &[], ""))),
        ("SparseSpMatHandleType", |_| Some(Type::dialect("gpu.sparse.spmat_handle", &[], ""))),
        ("SparseSpGEMMOpHandleType", |_| Some(Type::dialect("gpu.sparse.spgemmop_handle", &[], ""))),
    ],
    notations: &[matrix::NOTATION],
    ..Dialect::DEFAULT
};

const DIMENSION: &str = "dimension";

static SUMMARIES: &[(&str, &str)] = &[
    ("all_reduce", "Combines a value from every thread of the workgroup."),
    ("alloc", "Allocates device memory."),
    ("barrier", "Waits until every thread of the workgroup gets here."),
    ("binary", "Holds a GPU module's compiled objects."),
    ("block_dim", "The number of threads in a block, along one dimension."),
    ("block_id", "The block's position in the grid, along one dimension."),
    ("dealloc", "Frees device memory."),
    ("func", "Defines a function that runs on the GPU; the host can launch one that is a kernel."),
    ("global_id", "The thread's position in the whole grid, along one dimension."),
    ("grid_dim", "The number of blocks in the grid, along one dimension."),
    ("lane_id", "The thread's position in its subgroup."),
    ("launch", "Runs its body on a grid of blocks of threads."),
    ("launch_func", "Runs a kernel on a grid of blocks of threads."),
    ("memcpy", "Copies a buffer, to or from the device."),
    ("module", "Holds code that is compiled for the GPU."),
    ("return", "Leaves a GPU function."),
    ("shuffle", "Exchanges a value between the threads of a subgroup."),
    ("subgroup_reduce", "Combines a value from the threads of a subgroup."),
    ("terminator", "Ends the body of a launch."),
    ("thread_id", "The thread's position in its block, along one dimension."),
    ("wait", "Waits for asynchronous ops, or joins their tokens."),
];

static MEMORY_OPS: &[OpDef] = &[
    OpDef { name: Alloc::NAME, verify: Some(verify_alloc), ..OpDef::DEFAULT },
    OpDef { name: Memcpy::NAME, verify: Some(verify_copy), ..OpDef::DEFAULT },
    OpDef { name: SharedMemory::NAME, verify: Some(verify_shared_memory), ..OpDef::DEFAULT },
];

fn refine(def: &mut OpDef) {
    if def.is_inherent(DIMENSION) {
        def.name_hint = Some(|ir, value| {
            let op = ir.defining_op(value)?;
            Some(format!("{}_{}", ir.name(op).split_once('.')?.1, subgroups::case_of(ir.attr(op, DIMENSION))?))
        });
    }
}

fn verify_alloc(ir: &Ir, op: Op) -> PassResult {
    let alloc = Alloc::wrap(op);
    let is_sized = alloc.sizes(ir).len() == dynamic_count(ir.ty(alloc.memref(ir)).shape().unwrap_or_default());
    ir.require(op, is_sized, "dimension operand count does not equal memref dynamic dimension count")
}

fn verify_copy(ir: &Ir, op: Op) -> PassResult {
    let (target, source) = (ir.ty(Memcpy::wrap(op).target(ir)), ir.ty(Memcpy::wrap(op).source(ir)));
    ir.require(op, target.element() == source.element(), "arguments have incompatible element type")?;
    ir.require(op, shapes_agree(target, source), "arguments have incompatible shape")
}

fn verify_shared_memory(ir: &Ir, op: Op) -> PassResult {
    let ty = ir.ty(SharedMemory::wrap(op).memref(ir));
    let is_shared =
        matches!(ty.kind(), TypeKind::MemRef { space: Some(space), .. } if attributions::is_workgroup_space(*space));
    ir.require(op, is_shared && !ty.has_static_shape(), "result must be memref<?xi8, #gpu.address_space<workgroup>>")
}
