//! Globals, aliases and comdats, and the ops that name them.

use super::keywords::*;
use super::types::{address_space, as_array, byte_array, is_array, is_pointer};
use super::views::{
    AddressOf, Alias, BlockAddress, Comdat, ComdatSelector, Constructors, Destructors, Func, Global, GlobalOrAlias,
    IFunc, LocalEquivalent, Return,
};
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult, RegionStyle};

pub const GLOBAL_SYNTAX: CustomSyntax = CustomSyntax { op: Global::NAME, parse: parse_global, print: print_global };
pub const ALIAS_SYNTAX: CustomSyntax = CustomSyntax { op: Alias::NAME, parse: parse_alias, print: print_alias };

const fn naming(name: &'static str, verify: SymbolVerifier) -> OpDef {
    OpDef { name, verify_symbol_uses: Some(verify), ..OpDef::DEFAULT }
}

pub static OPS: &[OpDef] = &[
    OpDef { name: Global::NAME, verify: Some(verify_global), ..OpDef::DEFAULT },
    OpDef { name: Alias::NAME, verify: Some(verify_alias), ..OpDef::DEFAULT },
    OpDef { name: Comdat::NAME, verify: Some(verify_comdat), ..OpDef::DEFAULT },
    naming(AddressOf::NAME, verify_address),
    naming(IFunc::NAME, |ir, op, symbols| {
        verify_named(ir, op, symbols, IFunc::wrap(op).resolver(ir), FUNCTION_OR_ALIAS).map(drop)
    }),
    naming(LocalEquivalent::NAME, |ir, op, symbols| {
        verify_named(ir, op, symbols, LocalEquivalent::wrap(op).function_name(ir), FUNCTION_OR_ALIAS).map(drop)
    }),
    naming(BlockAddress::NAME, |ir, op, symbols| {
        let function = BlockAddress::wrap(op).block_addr(ir).and_then(|it| it.as_dialect(BlockAddress::NAME)?.first());
        verify_named(ir, op, symbols, function.copied(), &[Func::NAME]).map(drop)
    }),
    naming(Constructors::NAME, |ir, op, symbols| {
        let list = Constructors::wrap(op);
        verify_function_list(ir, op, symbols, [list.ctors(ir), list.priorities(ir), list.data(ir)])
    }),
    naming(Destructors::NAME, |ir, op, symbols| {
        let list = Destructors::wrap(op);
        verify_function_list(ir, op, symbols, [list.dtors(ir), list.priorities(ir), list.data(ir)])
    }),
];

const FUNCTION_OR_ALIAS: &[&str] = &[Func::NAME, Alias::NAME];
const PREFIX_ATTRS: [&str; 4] = {
    let names = GlobalOrAlias::ATTR;
    [names.linkage, names.visibility, names.thread_local, names.unnamed_addr]
};

fn parse_prefix(parser: &mut OpParser, state: &mut OpState) {
    let names = GlobalOrAlias::ATTR;
    parse_keyword(parser, state, names.linkage);
    parse_keyword(parser, state, names.visibility);
    parse_flag(parser, state, "thread_local", names.thread_local);
    parse_keyword(parser, state, names.unnamed_addr);
}

fn print_prefix(printer: &mut OpPrinter, op: Op) {
    let names = GlobalOrAlias::ATTR;
    print_keyword(printer, op, names.linkage);
    print_keyword(printer, op, names.visibility);
    print_flag(printer, op, "thread_local", names.thread_local);
    print_keyword(printer, op, names.unnamed_addr);
}

fn print_name(printer: &mut OpPrinter, op: Op) {
    printer.write(" ");
    let name = printer.ir.symbol_name(op).unwrap_or_default();
    printer.symbol_name(name);
}

/// Unlike a format's dictionary, this one shows defaults.
fn print_other_attrs(printer: &mut OpPrinter, op: Op, spelled: &[&str]) {
    let is_other = |name: &str| name != SYMBOL_NAME && !PREFIX_ATTRS.contains(&name) && !spelled.contains(&name);
    let attrs = printer.ir.attrs(op);
    printer.entries(" {", attrs.entries().iter().filter(|entry| is_other(entry.0.as_str())), "}");
}

fn print_type_and_initializer(printer: &mut OpPrinter, ty: Option<Type>, initializer: Region) {
    printer.write(" : ");
    printer.types(ty);
    if printer.ir.entry_block(initializer).is_some() {
        printer.write(" ");
        printer.region(initializer, RegionStyle::BODY);
    }
}

fn parse_global(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    parse_prefix(parser, state);
    parse_flag(parser, state, "constant", Global::ATTR.constant);
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    parser.expect("(")?;
    let value = if parser.peek() == b')' { None } else { Some(parser.attr()?) };
    value.into_iter().for_each(|value| state.set_attr(Global::ATTR.value, value));
    parser.expect(")")?;
    parse_clause(parser, state, "comdat", Global::ATTR.comdat)?;
    parser.attr_dict(state)?;
    let ty = match value.and_then(Attr::as_bytes) {
        _ if parser.eat(":") => parser.ty()?,
        Some(text) => byte_array(text.len()),
        None => return Err(parser.error_at(parser.previous_end(), "type can only be omitted for string globals")),
    };
    state.set_attr(Global::ATTR.global_type, Attr::of_type(ty));
    state.regions.push(parser.optional_region(&[])?);
    Ok(())
}

fn print_global(printer: &mut OpPrinter, op: Op) {
    let (ir, global, names) = (printer.ir, Global::wrap(op), Global::ATTR);
    print_prefix(printer, op);
    print_flag(printer, op, "constant", names.constant);
    print_name(printer, op);
    printer.write("(");
    global.value(ir).into_iter().for_each(|value| printer.attr(value));
    printer.write(")");
    print_clause(printer, op, "comdat", names.comdat);
    print_other_attrs(printer, op, &[names.global_type, names.constant, names.value, names.comdat]);
    if global.value(ir).and_then(Attr::as_bytes).is_none() {
        print_type_and_initializer(printer, global.global_type(ir), global.initializer(ir));
    }
}

fn parse_alias(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    parse_prefix(parser, state);
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    parser.attr_dict(state)?;
    parser.expect(":")?;
    state.set_attr(Alias::ATTR.alias_type, Attr::of_type(parser.ty()?));
    state.regions.push(parser.region(&[])?);
    Ok(())
}

fn print_alias(printer: &mut OpPrinter, op: Op) {
    let (ir, alias) = (printer.ir, Alias::wrap(op));
    print_prefix(printer, op);
    print_name(printer, op);
    print_other_attrs(printer, op, &[Alias::ATTR.alias_type]);
    print_type_and_initializer(printer, alias.alias_type(ir), alias.initializer(ir));
}

/// The type that the region returns, unless it is empty or ends in unknown syntax.
fn initial_type(ir: &Ir, op: Op) -> PassResult<Option<Type>> {
    let Some(end) = ir.body(op).and_then(|body| Return::cast(ir, ir.last_op(body)?)) else { return Ok(None) };
    let value = end.value(ir).ok_or_else(|| ir.op_error(op, "initializer region cannot return void"))?;
    Ok(Some(ir.ty(value)).filter(|ty| !ty.is_unknown()))
}

fn verify_global(ir: &Ir, op: Op) -> PassResult {
    let global = Global::wrap(op);
    let Some(ty) = global.global_type(ir) else { return Ok(()) };
    if let Some(text) = global.value(ir).and_then(Attr::as_bytes) {
        let fits = as_array(ty) == Some((Type::int(8), text.len() as i64));
        ir.require(op, fits, "requires an i8 array type of the length equal to that of the string attribute")?;
    }
    let is_appended = keyword(ir, op, GlobalOrAlias::ATTR.linkage) == "appending";
    ir.require(op, !is_appended || is_array(ty), "expected array type for 'appending' linkage")?;
    let is_aligned = global.alignment(ir).is_none_or(|alignment| (alignment as u64).is_power_of_two());
    ir.require(op, is_aligned, "alignment attribute is not a power of 2")?;
    ir.require(
        op,
        ir.body(op).is_none() || global.value(ir).is_none(),
        "cannot have both initializer value and region",
    )?;
    let given = initial_type(ir, op)?.unwrap_or(ty);
    ir.require(op, given == ty, format_args!("initializer region type '{given}' does not match global type '{ty}'"))
}

fn verify_alias(ir: &Ir, op: Op) -> PassResult {
    ir.require(op, ir.body(op).is_some(), "requires an initializer region")?;
    let linkage = keyword(ir, op, GlobalOrAlias::ATTR.linkage);
    let is_allowed = !matches!(linkage, "appending" | "extern_weak" | "common");
    ir.require(op, is_allowed, format_args!("'{linkage}' linkage not supported in aliases"))?;
    ir.require(op, initial_type(ir, op)?.is_none_or(is_pointer), "initializer region must always return a pointer")
}

fn verify_comdat(ir: &Ir, op: Op) -> PassResult {
    let stranger = ir.children(op).find(|&inner| ir.written_name(inner) != ComdatSelector::NAME);
    stranger.map_or(Ok(()), |inner| Err(ir.error(inner, "only comdat selector symbols can appear in a comdat region")))
}

/// The symbol, which must be one of these kinds. One in unknown syntax may be anything, and gives `None`.
pub fn verify_named(
    ir: &Ir,
    op: Op,
    symbols: &mut SymbolTables,
    name: Option<Attr>,
    kinds: &[&str],
) -> PassResult<Option<Op>> {
    let Some(name) = name else { return Ok(None) };
    match symbols.resolve(ir, op, name) {
        Some(symbol) if ir.inferred_syntax(symbol).is_some() => Ok(None),
        Some(symbol) if kinds.contains(&ir.written_name(symbol)) => Ok(Some(symbol)),
        Some(_) => Err(ir.op_error(op, format_args!("{name} must be defined by '{}'", kinds.join("' or '")))),
        None => Err(ir.op_error(op, format_args!("{name} does not reference a symbol in the current scope"))),
    }
}

fn verify_address(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let address = AddressOf::wrap(op);
    let kinds = [Global::NAME, Func::NAME, Alias::NAME, IFunc::NAME];
    let symbol = verify_named(ir, op, symbols, address.global_name(ir), &kinds)?;
    let wanted = symbol.and_then(|symbol| Global::cast(ir, symbol)?.addr_space(ir));
    let fits = wanted.zip(address_space(ir.ty(address.result(ir)))).is_none_or(|(wanted, given)| wanted == given);
    ir.require(op, fits, "pointer address space must match address space of the referenced global")
}

fn verify_function_list(ir: &Ir, op: Op, symbols: &mut SymbolTables, lists: [Option<&[Attr]>; 3]) -> PassResult {
    let [functions, priorities, data] = lists.map(Option::unwrap_or_default);
    let are_alike = functions.len() == priorities.len() && functions.len() == data.len();
    ir.require(op, are_alike, "functions, priorities and data must have the same number of elements")?;
    for &name in functions {
        let function = verify_named(ir, op, symbols, Some(name), &[Func::NAME])?;
        let is_defined = function.is_none_or(|function| ir.body(function).is_some());
        ir.require(op, is_defined, format_args!("{name} does not have a definition"))?;
    }
    Ok(())
}
