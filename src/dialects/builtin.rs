//! The builtin dialect: modules, and the cast that stands in during a conversion.

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect, OpParser, OpPrinter, OpState, PResult, RegionStyle};

crate::ir::views! {
    Module = "builtin.module" { regions(body) }
}

pub static DIALECT: Dialect = Dialect {
    name: "builtin",
    ops: &[OPS],
    custom: &[CustomSyntax { op: "builtin.module", parse: parse_module, print: print_module }],
    is_core: true,
    ..Dialect::DEFAULT
};

static OPS: &[OpDef] = &[
    OpDef {
        name: "builtin.module",
        summary: "Holds a graph of ops, usually functions, and their symbol table.",
        attrs: &[optional_attr(SYMBOL_NAME, SYMBOL_NAME_ATTR), optional_attr(SYMBOL_VISIBILITY, STRING_ATTR)],
        regions: &[named("body")],
        traits: &[
            Trait::IsolatedFromAbove,
            Trait::SymbolTable,
            Trait::Symbol,
            Trait::GraphRegions,
            Trait::SingleBlock,
            Trait::NoTerminator,
            Trait::NoRegionArguments,
        ],
        default_dialect: "builtin",
        verify: Some(verify_module),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: "builtin.unrealized_conversion_cast",
        summary: "Pretends that values have other types, until a conversion is complete.",
        operands: &[variadic("inputs", ANY)],
        results: &[variadic("outputs", ANY)],
        traits: &[Trait::Pure],
        format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
        verify: Some(|ir, op| {
            ir.require(op, ir.result_count(op) > 0, "expected at least one result for cast operation")
        }),
        fold: Some(fold_conversion),
        interfaces: Interfaces { inlining: Some(&Inlining::OPS), ..Interfaces::NONE },
        ..OpDef::DEFAULT
    },
];

static SAME_TYPES: Reason = Reason::new("same-type", "{0} converts {1} to the type that it has");
static UNDONE: Reason = Reason::new("undone", "{0} undoes the op before it, which leaves {1}");

fn fold_conversion(ir: &Ir, op: Op, _: &[Option<Attr>]) -> Fold {
    let forward = |cast| {
        let fits = ir.operand_types(cast).eq(ir.result_types(op));
        fits.then(|| Fold::Each(ir.operands(cast).map(Fold::Value).collect()))
    };
    let undo = || {
        let earlier = ir.defined_by(ir.operands(op).next()?, ir.name(op))?;
        forward(earlier).filter(|_| ir.results(earlier).eq(ir.operands(op)))
    };
    forward(op)
        .map(|fold| fold.because(&SAME_TYPES))
        .or_else(|| Some(undo()?.because(&UNDONE)))
        .unwrap_or(Fold::NoMatch)
}

fn parse_module(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    if parser.peek() == b'@' {
        state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    }
    parser.attr_dict_with_keyword(state)?;
    let region = parser.region(&[])?;
    parser.ensure_block(region);
    state.regions.push(region);
    Ok(())
}

fn print_module(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    if let Some(name) = ir.symbol_name(op) {
        printer.write(" ");
        printer.symbol_name(name);
    }
    printer.attr_dict_with_keyword(op, &[SYMBOL_NAME]);
    printer.write(" ");
    printer.region(ir.region(op, 0), RegionStyle::FULL);
}

fn verify_module(ir: &Ir, op: Op) -> PassResult {
    ir.require(
        op,
        ir.body(op).is_some(),
        "region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks",
    )?;
    for name in ir.attrs(op).entries().iter().map(|entry| entry.0.as_str()) {
        let is_allowed = name.contains('.') || [SYMBOL_NAME, SYMBOL_VISIBILITY].contains(&name);
        ir.require(
            op,
            is_allowed,
            format_args!("can only contain attributes with dialect-prefixed names, found: '{name}'"),
        )?;
    }
    Ok(())
}
