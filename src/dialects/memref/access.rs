//! The ops that read and write buffers, and ask for their shapes.

use super::{ALIGNMENT, MEMREF, RANKED, effect, folds, layout};
use crate::dialects::shaped;
use crate::dialects::type_rules::{is_keyword_number, shapes_agree};
use crate::ir::EffectKind::{Read, Write};
use crate::ir::*;
use crate::syntax::{OpParser, OpPrinter, OpState, PResult};

const NONTEMPORAL: &str = "nontemporal";
const ACCESS_ATTRS: &[AttrDef] =
    &[optional_attr(NONTEMPORAL, AttrRule::new("bool attribute", |attr| attr.as_bool().is_some())), ALIGNMENT];
const STORED: &[Port] =
    &[one("value", ANY).derived_from("memref", Type::element), one("memref", RANKED), variadic("indices", INDEX)];

const ATOMIC_KINDS: &[&str] = &[
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu",
    "mulf", "muli", "ori", "xori",
];
const ATOMIC_KIND: AttrRule = AttrRule::new("kind of atomic update", |attr| is_keyword_number(attr, ATOMIC_KINDS))
    .spelled(AttrSpelling::Enum(&EnumDef::plain(64, &numbered::<{ ATOMIC_KINDS.len() }>(ATOMIC_KINDS))));

pub static OPS: &[OpDef] = &[
    OpDef {
        name: "memref.load",
        summary: "Reads one element of a buffer.",
        operands: &[one("memref", RANKED), variadic("indices", INDEX)],
        results: &[one("result", ANY).derived_from("memref", Type::element)],
        attrs: ACCESS_ATTRS,
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 0)),
        effects: Some(|ir, op| vec![effect(Read, ir.operand(op, 0))]),
        fold: Some(folds::skip_cast),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.store",
        summary: "Writes one element of a buffer.",
        operands: STORED,
        attrs: ACCESS_ATTRS,
        verify: Some(|ir, op| shaped::verify_indices(ir, op, 1)),
        effects: Some(|ir, op| vec![effect(Write, ir.operand(op, 1))]),
        fold: Some(folds::skip_cast_of_target),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.atomic_rmw",
        summary: "Updates one element of a buffer in one indivisible step, and gives its old value.",
        operands: STORED,
        results: &[one("result", ANY).same_as("value")],
        attrs: &[required_attr("kind", ATOMIC_KIND)],
        format: "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
        verify: Some(verify_atomic),
        effects: Some(|ir, op| vec![effect(Read, ir.operand(op, 1)), effect(Write, ir.operand(op, 1))]),
        fold: Some(folds::skip_cast_of_target),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.copy",
        summary: "Copies all elements of one buffer to another.",
        operands: &[one("source", MEMREF), one("target", MEMREF)],
        format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
        verify: Some(verify_copy),
        effects: Some(|ir, op| vec![effect(Read, ir.operand(op, 0)), effect(Write, ir.operand(op, 1))]),
        fold: Some(folds::copy),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "memref.cast",
        summary: "Gives the same buffer under a type that says more, or less, about its shape and layout.",
        operands: &[one("source", MEMREF)],
        results: &[one("cast", MEMREF)],
        verify: Some(|ir, op| shaped::verify_cast(ir, op, layout::are_cast_compatible)),
        fold: Some(folds::cast),
        ..shaped::CAST
    },
    OpDef {
        name: "memref.dim",
        summary: "Gives the size of one dimension of a buffer.",
        operands: &[
            one(
                "source",
                TypeRule::new("unranked or non-0-ranked memref", |ty| ty.is_memref() && ty.rank() != Some(0)),
            ),
            one("index", INDEX),
        ],
        fold: Some(folds::dim),
        ..shaped::DIM
    },
    OpDef {
        name: "memref.rank",
        summary: "Gives the number of dimensions of a buffer.",
        operands: &[one("source", MEMREF)],
        ..shaped::RANK
    },
];

fn verify_atomic(ir: &Ir, op: Op) -> PassResult {
    shaped::verify_indices(ir, op, 1)?;
    let kind = ir.int_attr(op, "kind").map_or("", |kind| ATOMIC_KINDS[kind as usize]);
    let (ty, needs_float) = (ir.ty(ir.operand(op, 0)), kind.ends_with('f'));
    let fits = (ty.is_float() || ty.is_signless_int()) && (kind == "assign" || ty.is_float() == needs_float);
    ir.require(
        op,
        fits,
        format_args!("with kind '{kind}' expects {} type", if needs_float { "a floating-point" } else { "an integer" }),
    )
}

fn verify_copy(ir: &Ir, op: Op) -> PassResult {
    let (source, target) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    ir.require(op, source.element() == target.element(), "requires the same element type for all operands")?;
    ir.require(op, shapes_agree(source, target), "requires the same shape for all operands")
}

pub fn parse_access(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let is_store = state.name.as_str() == "memref.store";
    let value =
        if is_store { Some(parser.operand().and_then(|value| parser.expect(",").map(|()| value))?) } else { None };
    let buffer = parser.operand()?;
    let indices = parser.operands_between("[", "]")?;
    parser.attr_dict(state)?;
    parser.expect(":")?;
    let at = parser.at();
    let ty = parser.ty()?;
    let Some(element) = ty.element().filter(|_| RANKED.accepts(ty)) else {
        return Err(
            parser.error_at(at, format!("invalid kind of type specified: expected a ranked memref, but got '{ty}'"))
        );
    };
    match value {
        Some(value) => parser.add_operands_of(state, &[value], element)?,
        None => state.results.push(element),
    }
    parser.add_operands_of(state, &[buffer], ty)?;
    parser.add_operands_of(state, &indices, Type::index())
}

pub fn print_access(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let buffer = usize::from(ir.result_count(op) == 0);
    printer.write(" ");
    printer.values(ir.operands(op).take(buffer + 1));
    printer.write("[");
    printer.values(ir.operands(op).skip(buffer + 1));
    printer.write("]");
    printer.attr_dict(op, if ir.bool_attr(op, NONTEMPORAL) == Some(false) { &[NONTEMPORAL] } else { &[] });
    printer.write(" : ");
    printer.types_of([ir.operand(op, buffer)]);
}
