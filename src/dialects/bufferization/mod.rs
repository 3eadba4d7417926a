//! The bufferization dialect: the ops that stand between tensors and buffers.

use super::linalg::verify_destinations;
use super::type_rules::{dynamic_count, shapes_agree};
use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect, OpParser, OpPrinter, OpState, Operands, PResult};

views! {
    AllocTensor = "bufferization.alloc_tensor" {
        operands(dynamic_sizes: variadic, copy: optional, size_hint: optional) results(result)
    }
    CloneBuffer = "bufferization.clone" { operands(input) results(output) }
    Dealloc = "bufferization.dealloc" { operands(memrefs: variadic, conditions: variadic, retained: variadic) }
    Materialize = "bufferization.materialize_in_destination" { operands(source, dest) attrs(restrict, writable) }
    ToBuffer = "bufferization.to_buffer" { operands(tensor) results(buffer) }
    ToTensor = "bufferization.to_tensor" { operands(buffer) results(result) }
}

pub static DIALECT: Dialect = Dialect {
    name: "bufferization",
    refinements: &[OPS],
    custom: &[CustomSyntax { op: AllocTensor::NAME, parse: parse_alloc_tensor, print: print_alloc_tensor }],
    ..Dialect::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: AllocTensor::NAME,
        summary: "Makes a tensor that will get a buffer of its own, empty or with a copy of another.",
        verify: Some(verify_alloc_tensor),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: CloneBuffer::NAME,
        summary: "Allocates a buffer with the contents of another.",
        effects: Some(clone_effects),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: Dealloc::NAME,
        summary: "Frees each buffer whose condition holds, unless a retained buffer aliases it.",
        infer_results: Some(|_, attrs| {
            let &retained = attrs.get(OPERAND_SEGMENT_SIZES)?.as_i32_array()?.last()?;
            Some(vec![Type::i1(); usize::try_from(retained).ok().filter(|&count| count <= limits::MAX_RESULTS)?])
        }),
        verify: Some(verify_dealloc),
        ..OpDef::DEFAULT
    },
    OpDef::DEFAULT.named("bufferization.dealloc_tensor", "Frees the buffer behind a tensor."),
    OpDef {
        name: Materialize::NAME,
        summary: "Ensures that a tensor's contents end up in the destination's buffer.",
        verify: Some(verify_materialize),
        effects: Some(|ir, op| {
            let dest = Materialize::wrap(op).dest(ir);
            ir.ty(dest).is_memref().then(|| effect(EffectKind::Write, dest)).into_iter().collect()
        }),
        interfaces: Interfaces { destination_style: Some(&DestinationStyle { inits: "dest" }), ..Interfaces::NONE },
        ..OpDef::DEFAULT
    },
    OpDef {
        name: ToBuffer::NAME,
        summary: "Gives the buffer that will hold a tensor.",
        verify: Some(|ir, op| verify_kinds(ir, op, ToBuffer::wrap(op).tensor(ir), ToBuffer::wrap(op).buffer(ir))),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: ToTensor::NAME,
        summary: "Gives a tensor with the contents of a buffer.",
        verify: Some(|ir, op| verify_kinds(ir, op, ToTensor::wrap(op).result(ir), ToTensor::wrap(op).buffer(ir))),
        ..OpDef::DEFAULT
    },
];

fn effect(kind: EffectKind, buffer: Value) -> Effect {
    Effect { kind, on: Some(buffer), resource: "" }
}

fn clone_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let (input, output) = (CloneBuffer::wrap(op).input(ir), CloneBuffer::wrap(op).output(ir));
    vec![effect(EffectKind::Read, input), effect(EffectKind::Write, output), effect(EffectKind::Allocate, output)]
}

fn parse_alloc_tensor(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let sizes = parser.operands_between("(", ")")?;
    let copy = if parser.eat("copy") { parser.operands_between("(", ")")? } else { Operands::new() };
    let hint = if parser.eat("size_hint") { Some(parser.expect("=").and_then(|()| parser.operand())?) } else { None };
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    parser.add_operands_of(state, &sizes, Type::index())?;
    parser.add_operands_of(state, &copy, ty)?;
    parser.add_operands_of(state, hint.as_slice(), Type::index())?;
    state.set_segment_sizes([sizes.len(), copy.len(), hint.iter().len()]);
    state.results.push(ty);
    Ok(())
}

fn print_alloc_tensor(printer: &mut OpPrinter, op: Op) {
    let (ir, alloc) = (printer.ir, AllocTensor::wrap(op));
    printer.write("(");
    printer.values(alloc.dynamic_sizes(ir));
    if let Some(copy) = alloc.copy(ir) {
        printer.write(") copy(");
        printer.value(copy);
    }
    printer.write(")");
    if let Some(hint) = alloc.size_hint(ir) {
        printer.write(" size_hint=");
        printer.value(hint);
    }
    printer.attr_dict(op, &[OPERAND_SEGMENT_SIZES]);
    printer.write(" : ");
    printer.types(ir.result_types(op));
}

fn verify_alloc_tensor(ir: &Ir, op: Op) -> PassResult {
    let alloc = AllocTensor::wrap(op);
    let (ty, given) = (ir.ty(alloc.result(ir)), alloc.dynamic_sizes(ir).len());
    let Some(copy) = alloc.copy(ir) else {
        let wanted = dynamic_count(ty.shape().unwrap_or_default());
        return ir.require(op, given == wanted, format_args!("expected {wanted} dynamic sizes"));
    };
    ir.require(op, given == 0, "dynamic sizes not needed when copying a tensor")?;
    ir.require(op, ir.ty(copy) == ty, "expected that `copy` and return type match")
}

fn verify_dealloc(ir: &Ir, op: Op) -> PassResult {
    let dealloc = Dealloc::wrap(op);
    let are_paired = dealloc.memrefs(ir).len() == dealloc.conditions(ir).len();
    ir.require(op, are_paired, "must have the same number of conditions as memrefs to deallocate")?;
    let are_answered = dealloc.retained(ir).len() == ir.result_count(op);
    ir.require(op, are_answered, "must have the same number of updated conditions (results) as retained operands")
}

fn verify_materialize(ir: &Ir, op: Op) -> PassResult {
    let view = Materialize::wrap(op);
    let (source, dest) = (ir.ty(view.source(ir)), ir.ty(view.dest(ir)));
    ir.require(op, dest.is_tensor() || dest.is_memref(), "'dest' must be a tensor or a memref")?;
    verify_destinations(ir, op, [view.dest(ir)].into_iter())?;
    ir.require(
        op,
        view.restrict(ir).is_none() || dest.is_memref(),
        "'restrict' is valid only for memref destinations",
    )?;
    let message = "'writable' must be specified if and only if the destination is of memref type";
    ir.require(op, view.writable(ir).is_some() == dest.is_memref(), message)?;
    ir.require(op, shapes_agree(source, dest), "source/destination shapes are incompatible")
}

/// Other dialects have types that count as tensors or buffers.
fn verify_kinds(ir: &Ir, op: Op, tensor: Value, buffer: Value) -> PassResult {
    let may_be = |value, kind: fn(Type) -> bool| kind(ir.ty(value)) || ir.ty(value).dialect_name().is_some();
    let fits = may_be(tensor, Type::is_tensor) && may_be(buffer, Type::is_memref);
    ir.require(op, fits, "must convert between a tensor and a buffer")
}
