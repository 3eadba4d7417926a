//! What each dialect lets the inliner do. MLIR states this in C++ only, so no table of ops carries it.

use crate::dialects::cf;
use crate::dialects::memref;
use crate::ir::{CallSite, InlineRule, Inlining, Ir, Op, Reason, Trait, Value, View, Why};

static NO_AFFINE_SCOPE: Reason = Reason::new(
    "no-affine-scope",
    "{0} would bring {1} into {2}, and affine ops are inlined only into a function or another affine op",
);
static NOT_AFFINE_ANY_MORE: Reason = Reason::new(
    "not-affine-any-more",
    "{0} would bring {1} into an affine region, where {2} is not known to be a valid dimension or symbol",
);
static LLVM_REFUSES: Reason = Reason::new("llvm-not-inlinable", "{0} stays, because {1} {2}");
static LLVM_NOT_PORTED: Reason = Reason::new(
    "not-ported",
    "{0} stays, because {1} {2}; MLIR would inline it and adjust for that, which opscope cannot",
);

/// The op's own rules, or else its dialect's. `None` if it has none, or they are not known.
pub fn inlining(ir: &Ir, op: Op) -> Option<&'static Inlining> {
    ir.def(op)?;
    ir.interface::<Inlining>(op).or(match ir.dialect(op) {
        "func" | "tt" => Some(&Inlining { jump: cf::Br::NAME, ..Inlining::ALL }),
        "llvm" => Some(&LLVM),
        "affine" => Some(&Inlining {
            ops: InlineRule::If(has_affine_scope),
            regions: InlineRule::If(stays_affine),
            ..Inlining::OPS
        }),
        "chlo" | "linalg" | "memref" | "mhlo" | "scf" | "shape" | "shard" | "stablehlo" | "tensor" | "tf"
        | "tf_device" | "tf_executor" | "tfl" => Some(&Inlining::OPS_AND_REGIONS),
        "amdgpu" | "arith" | "bufferization" | "cf" | "complex" | "gpu" | "index" | "math" | "ml_program" | "nvvm"
        | "quant" | "quantfork" | "quantization" | "rocdl" | "tosa" | "ttg" | "ub" | "vector" => Some(&Inlining::OPS),
        _ => None,
    })
}

fn has_affine_scope(ir: &Ir, op: Op, site: CallSite) -> Result<(), Why> {
    let holder = ir.parent_op(site.call).unwrap_or(site.call);
    let is_fit = ir.has_trait(holder, Trait::FunctionLike) || ir.dialect(holder) == ir.dialect(op);
    if is_fit { Ok(()) } else { Err(NO_AFFINE_SCOPE.of((site.call, op, holder))) }
}

/// Whatever the top level of a function defines is an affine symbol, but no longer once it lies in a loop.
fn stays_affine(ir: &Ir, holder: Op, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    let is_affine = |op| ir.dialect(op) == ir.dialect(holder);
    let is_top_level = |value| ir.value_block(value).and_then(|block| ir.block_op(block));
    let is_fixed = |value: Value| {
        ir.constant(value).is_some() || is_top_level(value).is_some_and(|op| ir.has_trait(op, Trait::FunctionLike))
    };
    let is_dimension = |value: Value| match ir.defining_op(value) {
        Some(op) => is_affine(op) && ir.regions(op).is_empty() && ir.is_effect_free(op),
        None => ir.value_op(value).is_some_and(|op| is_affine(op) && ir.induction_values(op).contains(&value)),
    };
    for op in ir.walk(callee).filter(|&op| is_affine(op) && !ir.has_trait(op, Trait::Terminator)) {
        let indices = ir.operands(op).filter(|&value| ir.ty(value).is_index() && is_top_level(value) == Some(callee));
        for index in indices {
            let is_parameter = ir.argument_owner(index) == ir.body(callee);
            let given = if is_parameter { ir.operands(call).nth(ir.value_index(index)) } else { None };
            let is_valid = match given {
                Some(given) => is_fixed(given) || is_dimension(given),
                None => ir.constant(index).is_some() || is_dimension(index),
            };
            if !is_valid {
                return Err(NOT_AFFINE_ANY_MORE.of((call, op, given.unwrap_or(index))));
            }
        }
    }
    Ok(())
}

const LLVM: Inlining =
    Inlining { calls: InlineRule::If(llvm_call), ops: InlineRule::If(llvm_op), jump: "llvm.br", ..Inlining::ALL };

fn llvm_call(ir: &Ir, _: Op, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    let list = |name| ir.attr(callee, name).and_then(|list| list.as_array()).unwrap_or_default().iter();
    let has_parameter = |mark| list("arg_attrs").any(|attrs| attrs.as_dict().is_some_and(|it| it.get(mark).is_some()));
    let is_pinned = list("passthrough")
        .any(|word| matches!(word.as_str(), Some("noduplicate" | "presplitcoroutine" | "returns_twice" | "strictfp")));
    let forbidden = [
        (ir.has_attr(call, "var_callee_type"), "takes a variable number of arguments"),
        (has_parameter("llvm.inalloca"), "has an inalloca argument"),
        (ir.has_attr(callee, "personality"), "has a personality function"),
        (is_pinned, "has a passthrough attribute that forbids it"),
    ];
    if let Some((_, cause)) = forbidden.into_iter().find(|&(holds, _)| holds) {
        return Err(LLVM_REFUSES.of((call, callee, cause)));
    }
    let unported = [
        (has_parameter("llvm.byval"), callee, "takes an argument by value"),
        (has_parameter("llvm.noalias"), callee, "has a noalias argument"),
        (has_alias_metadata(ir, call), call, "has alias scopes or access groups"),
    ];
    let found = unported.into_iter().find(|&(holds, ..)| holds);
    found.map_or(Ok(()), |(_, op, cause)| Err(LLVM_NOT_PORTED.of((call, op, cause))))
}

fn has_alias_metadata(ir: &Ir, op: Op) -> bool {
    ["alias_scopes", "noalias_scopes", "access_groups"].iter().any(|name| ir.has_attr(op, name))
}

fn llvm_op(ir: &Ir, op: Op, CallSite { call, .. }: CallSite) -> Result<(), Why> {
    match ir.name(op) {
        "llvm.intr.vastart" | "llvm.blocktag" => Err(LLVM_REFUSES.of((call, op, "is tied to its own function"))),
        "llvm.alloca" => Err(LLVM_NOT_PORTED.of((call, op, "allocates on the callee's stack"))),
        _ if has_alias_metadata(ir, op) => Err(LLVM_NOT_PORTED.of((call, op, "has alias scopes or access groups"))),
        _ => Ok(()),
    }
}

pub fn allocates_on_stack(ir: &Ir, op: Op) -> bool {
    memref::Alloca::is(ir, op)
}

/// Whether, once lowered, the op gives back the stack space that was taken inside it.
pub fn frees_stack(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::FunctionLike) || memref::AllocaScope::is(ir, op)
}
