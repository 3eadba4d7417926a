//! What each dialect lets the inliner do. MLIR states this in C++ only, so no table of ops carries it.

pub mod llvm;

use super::{cf, memref, tensor};
use crate::ir::{AttrKind, CallSite, InlineRule, Inlining, Ir, Op, Reason, Trait, Value, View, Why};

static NO_AFFINE_SCOPE: Reason = Reason::new(
    "no-affine-scope",
    "{0} would bring {1} into {2}, and affine ops are inlined only into a function or another affine op",
);
static NOT_FOR_AFFINE: Reason = Reason::new(
    "not-for-affine-region",
    "{0} would bring {1} into {2}, which takes only affine loads and stores, and ops that declare no effects",
);
static NOT_AFFINE_ANY_MORE: Reason = Reason::new(
    "not-affine-any-more",
    "{0} would bring {1} into an affine region, where {2} is not known to be a valid dimension or symbol",
);

/// The op's own rules, or else its dialect's. `None` if it has none, or they are not known.
pub fn inlining(ir: &Ir, op: Op) -> Option<&'static Inlining> {
    ir.def(op)?;
    ir.interface::<Inlining>(op).or(match ir.dialect(op) {
        "func" | "tt" => Some(&Inlining { jump: cf::Br::NAME, ..Inlining::ALL }),
        "llvm" => Some(&llvm::RULES),
        "affine" => Some(&Inlining {
            ops: InlineRule::If(has_affine_scope),
            regions: InlineRule::If(stays_affine),
            ..Inlining::OPS
        }),
        "chlo" | "linalg" | "memref" | "mhlo" | "scf" | "shape" | "shard" | "stablehlo" | "tensor" | "tf"
        | "tf_device" | "tf_executor" | "tfl" | "tosa" => Some(&Inlining::OPS_AND_REGIONS),
        "amdgpu" | "arith" | "bufferization" | "cf" | "complex" | "gpu" | "index" | "math" | "ml_program" | "nvvm"
        | "quant" | "quantfork" | "quantization" | "rocdl" | "ttg" | "ub" | "vector" => Some(&Inlining::OPS),
        _ => None,
    })
}

fn is_affine_scope(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::FunctionLike) || ir.def(op).is_some_and(|def| def.declares("AffineScope"))
}

fn has_affine_scope(ir: &Ir, op: Op, site: CallSite) -> Result<(), Why> {
    let holder = ir.parent_op(site.call).unwrap_or(site.call);
    let is_fit = is_affine_scope(ir, holder) || ir.dialect(holder) == ir.dialect(op);
    if is_fit { Ok(()) } else { Err(NO_AFFINE_SCOPE.of((site.call, op, holder))) }
}

/// Into an affine op, MLIR inlines only ops without effects, and affine loads and stores whose indices stay valid:
/// whatever the top level of a function defines is an affine symbol, but no longer once it lies in a loop.
fn stays_affine(ir: &Ir, holder: Op, CallSite { call, callee }: CallSite) -> Result<(), Why> {
    let is_affine = |op| ir.dialect(op) == ir.dialect(holder);
    let passed = |value| match ir.argument_owner(value) == ir.body(callee) {
        true => ir.operands(call).nth(ir.value_index(value)),
        false => None,
    };
    let is_fixed = |value: Value| {
        let owner = ir.value_block(value).and_then(|block| ir.block_op(block));
        ir.constant(value).is_some() || owner.is_some_and(|op| op != callee && is_affine_scope(ir, op))
    };
    let is_symbol = |value: Value| {
        let dim = ir.defining_op(value).filter(|&op| memref::Dim::is(ir, op) || tensor::Dim::is(ir, op));
        is_fixed(value) || dim.is_some_and(|dim| ir.operands(dim).all(|it| is_fixed(passed(it).unwrap_or(it))))
    };
    let is_dimension = |value: Value| match ir.defining_op(value) {
        Some(op) => is_affine(op) && ir.regions(op).is_empty() && ir.is_effect_free(op) && !ir.is_ancestor(callee, op),
        None => ir.value_op(value).is_some_and(|op| is_affine(op) && ir.induction_values(op).contains(&value)),
    };
    for op in ir.children(callee) {
        let is_harmless = !ir.has_trait(op, Trait::RecursiveEffects) && ir.is_effect_free(op);
        let map = match ir.attr(op, "map").map(|map| map.kind()) {
            Some(AttrKind::AffineMap(map)) if is_affine(op) => map,
            _ if is_harmless => continue,
            _ => return Err(NOT_FOR_AFFINE.of((call, op, holder)).not_knowing(ir, op)),
        };
        let symbols = map.symbols as usize;
        for (from_end, index) in ir.operands(op).rev().take(map.dims as usize + symbols).enumerate() {
            let index = passed(index).unwrap_or(index);
            let is_own = is_harmless && ir.defining_op(index).is_some_and(is_affine);
            if !is_symbol(index) && (from_end < symbols || !(is_own || is_dimension(index))) {
                return Err(NOT_AFFINE_ANY_MORE.of((call, op, index)));
            }
        }
    }
    Ok(())
}

pub fn allocates_on_stack(ir: &Ir, op: Op) -> bool {
    memref::Alloca::is(ir, op)
}

/// Whether, once lowered, the op gives back the stack space that was taken inside it.
pub fn frees_stack(ir: &Ir, op: Op) -> bool {
    ir.has_trait(op, Trait::FunctionLike) || memref::AllocaScope::is(ir, op)
}
