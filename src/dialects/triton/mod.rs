//! Triton's `tt` and `ttg`: functions, pointers, and the effects that are C++ there.
//!
//! Layouts and memory descriptors keep their text. No rule is checked that has changed between Triton's releases.

#[cfg(test)]
mod layout_tests;
mod layout_text;
mod layouts;
mod linear_layout;

pub use layout_text::LaidOut;
pub use layouts::Layout;
pub use linear_layout::{Holder, Level, LinearLayout, xor};

use super::func;
use crate::ir::*;
use crate::syntax::{
    AttrParser, AttrPrinter, CustomNotation, CustomSyntax, Dialect, Directive, NamedTypeMap, OpParser, OpPrinter,
    OpState, PResult,
};

pub static DIALECT: Dialect = Dialect {
    name: "tt",
    refinements: &[OPS],
    summaries: SUMMARIES,
    custom: &[CustomSyntax { op: Func::NAME, parse: func::parse_function, print: func::print_function }],
    type_maps: TYPE_MAPS,
    notations: &[CustomNotation { name: "!tt.ptr", parse: parse_pointer, print: print_pointer }],
    ..Dialect::DEFAULT
};

pub static GPU_DIALECT: Dialect = Dialect {
    name: "ttg",
    refinements: &[GPU_OPS],
    summaries: GPU_SUMMARIES,
    custom: &[CustomSyntax { op: Barrier::NAME, parse: parse_barrier, print: print_barrier }],
    directives: &[OFFSETS],
    keeps_aliases: true,
    type_maps: TYPE_MAPS,
    ..Dialect::DEFAULT
};

views! {
    Func = "tt.func" {}
    Load = "tt.load" { operands(pointer = "ptr") attrs(is_volatile: bool = "isVolatile") }
    InlineAsm = "tt.elementwise_inline_asm" {}
    Extern = "tt.extern_elementwise" {}
    Foreign = InlineAsm | Extern { attrs(is_pure: bool = "pure") }
    Barrier = "ttg.barrier" { attrs(spaces: int = "addrSpace") }
    ConvertLayout = "ttg.convert_layout" {}
    LocalLoad = "ttg.local_load" {}
    LocalStore = "ttg.local_store" {}
    LocalAlloc = "ttg.local_alloc" { operands(source: optional = "src") results(result) }
}

/// The types before and after, if the op only puts the same elements into another layout.
pub fn layout_change(ir: &Ir, op: Op) -> Option<[Type; 2]> {
    let to = match ir.name(op) {
        ConvertLayout::NAME | LocalAlloc::NAME | LocalLoad::NAME => ir.result_types(op).next(),
        LocalStore::NAME => ir.operand_types(op).nth(1),
        _ => None,
    };
    Some([ir.operand_types(op).next()?, to?])
}

const POINTER: &str = "tt.ptr";
const GLOBAL_SPACE: i64 = 1;

const TYPE_MAPS: &[NamedTypeMap] = &[
    ("getPointeeType", |ty| Some(ty.with_element(ty.element_or_self().as_dialect(POINTER)?.first()?.as_type()?))),
    ("getPointerTypeSameShape", |ty| {
        let parameters = [Attr::of_type(ty.element_or_self()), Attr::i64(GLOBAL_SPACE)];
        Some(ty.with_element(Type::dialect(POINTER, &parameters, "")))
    }),
];

const FOREIGN: OpDef = OpDef {
    effects: Some(|ir, op| {
        if is_pure(ir, op) { Vec::new() } else { [EffectKind::Write, EffectKind::Read].map(anywhere).into() }
    }),
    interfaces: Interfaces {
        speculation: Some(&Speculation::risking(|ir, op| {
            (!is_pure(ir, op)).then_some("do anything, as it is not marked pure")
        })),
        ..Interfaces::NONE
    },
    ..OpDef::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: Func::NAME,
        verify: Some(|ir, op| {
            let (inputs, results) = ir.signature(op).unwrap_or_default();
            func::verify::signature(ir, op, inputs, results, 0)
        }),
        ..OpDef::DEFAULT
    },
    OpDef { name: "tt.return", verify: Some(func::verify::function_return), ..OpDef::DEFAULT },
    OpDef {
        name: "tt.call",
        verify_symbol_uses: Some(|ir, op, symbols| func::verify::call_of(ir, op, symbols, Func::NAME)),
        ..OpDef::DEFAULT
    },
    OpDef { name: Load::NAME, effects: Some(load_effects), ..OpDef::DEFAULT },
    OpDef { name: InlineAsm::NAME, ..FOREIGN },
    OpDef { name: Extern::NAME, ..FOREIGN },
    OpDef {
        name: "tt.unsplat",
        infer_results: Some(|operands, _| Some(vec![operands.first()?.element()?])),
        ..OpDef::DEFAULT
    },
];

static GPU_OPS: &[OpDef] = &[
    OpDef { name: LocalAlloc::NAME, effects: Some(allocation_effects), ..OpDef::DEFAULT },
    // The custom form of `ttg.warp_specialize` is inferred, so the op that it implies in between is missing.
    OpDef {
        name: "ttg.warp_return",
        parents: &["ttg.warp_specialize.partitions", "ttg.warp_specialize"],
        ..OpDef::DEFAULT
    },
];

static SUMMARIES: &[(&str, &str)] = &[
    ("addptr", "Moves each pointer by a number of elements."),
    ("broadcast", "Repeats a tensor along its dimensions of size 1."),
    ("call", "Calls a function by name."),
    ("dot", "Multiplies two matrices, and adds a third."),
    ("expand_dims", "Inserts a dimension of size 1."),
    ("func", "Defines a kernel, or a function that one calls."),
    ("get_program_id", "This instance's position in the grid, along one axis."),
    ("load", "Reads through each pointer whose mask is true."),
    ("make_range", "Gives the integers from start up to, but without, end."),
    ("reduce", "Combines the elements along an axis, by its region."),
    ("return", "Leaves the function."),
    ("splat", "Fills a tensor with one value."),
    ("store", "Writes through each pointer whose mask is true."),
];

static GPU_SUMMARIES: &[(&str, &str)] = &[
    ("convert_layout", "Spreads the same tensor over the threads in another way."),
    ("local_alloc", "Allocates shared memory, and may fill it."),
    ("local_load", "Reads a tensor from shared memory."),
    ("local_store", "Writes a tensor to shared memory."),
];

const OFFSETS: Directive = Directive {
    name: "Offsets",
    arity: Some(1),
    parse: |parser, slots| {
        let mut offsets = Vec::new();
        while offsets.is_empty() || parser.eat(",") {
            let (at, offset) = (parser.at(), i32::try_from(parser.integer()?));
            offsets.push(offset.map_err(|_| parser.error_at(at, "an offset must fit in 32 bits"))?);
        }
        slots[0].attr = Some(Attr::i32_array(&offsets));
        Ok(())
    },
    print: |printer, slots| slots[0].attr.into_iter().for_each(|offsets| printer.dense_array_items(offsets)),
    starts: None,
};

fn address_spaces(barrier: Option<&OpDef>) -> Option<&'static EnumDef> {
    if let AttrSpelling::Enum(cases) = barrier?.attrs.first()?.rule.spelling { Some(cases) } else { None }
}

/// `local|global_read`, which a format would put in quotes.
fn parse_barrier(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if let Some(cases) = address_spaces(state.name.def()) {
        let spaces = parser.enum_value(cases, Barrier::ATTR.spaces)?;
        state.set_attr(Barrier::ATTR.spaces, Attr::i32(spaces as i32));
    }
    parser.attr_dict(state)
}

fn print_barrier(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    if let (Some(cases), Some(spaces)) = (address_spaces(ir.def(op)), Barrier::wrap(op).spaces(ir)) {
        printer.write(" ");
        printer.enum_value(&EnumDef { has_primary_groups: true, ..*cases }, spaces as u64);
    }
    printer.attr_dict(op, &[Barrier::ATTR.spaces]);
}

fn parse_pointer(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let pointee = parser.ty()?;
    let space = if parser.eat(",") { parser.integer()? } else { GLOBAL_SPACE };
    parser.expect(">").map(|()| vec![Attr::of_type(pointee), Attr::i64(space)])
}

fn print_pointer(printer: &mut AttrPrinter, parameters: &[Attr]) {
    printer.out.push('<');
    let written = parameters.iter().filter(|parameter| parameter.as_i64() != Some(GLOBAL_SPACE));
    printer.list(written, |printer, &parameter| printer.attr_without_type(parameter));
    printer.out.push('>');
}

fn is_pure(ir: &Ir, op: Op) -> bool {
    Foreign::wrap(op).is_pure(ir) == Some(true)
}

fn anywhere(kind: EffectKind) -> Effect {
    Effect { kind, on: None, resource: "" }
}

fn load_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let load = Load::wrap(op);
    let read = Effect { kind: EffectKind::Read, on: Some(load.pointer(ir)), resource: "GlobalMemory" };
    if load.is_volatile(ir) == Some(true) { vec![read, anywhere(EffectKind::Write)] } else { vec![read] }
}

/// Memory that cannot change is a mere value, until it is given its place.
fn allocation_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    let alloc = LocalAlloc::wrap(op);
    let is_immutable = ir.ty(alloc.result(ir)).dialect_text().is_some_and(|(_, text)| !text.contains("mutable"));
    if is_immutable && !ir.has_attr(op, "allocation.offset") {
        return Vec::new();
    }
    let kinds = [EffectKind::Allocate].into_iter().chain(alloc.source(ir).map(|_| EffectKind::Write));
    kinds.map(|kind| Effect { kind, on: Some(alloc.result(ir)), resource: "SharedMemory" }).collect()
}
