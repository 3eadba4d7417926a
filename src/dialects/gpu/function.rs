//! `gpu.func`, and the launch of one by name.

use super::attributions::{WORKGROUP_COUNT, parse_attributions, print_attributions, verify_attributions};
use super::launch::verify_cluster;
use super::views::{Binary, Func, LaunchFunc, Module, Return};
use crate::dialects::builtin;
use crate::dialects::func::signature_syntax::{parse_body, parse_signature, print_body, print_signature};
use crate::dialects::func::{self, ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::ir::*;
use crate::syntax::{CustomSyntax, OpParser, OpPrinter, OpState, PResult};

pub const SYNTAX: CustomSyntax = CustomSyntax { op: Func::NAME, parse, print };

const KERNEL: &str = "gpu.kernel";
const CONTAINER: &str = "gpu.container_module";

pub static OPS: &[OpDef] = &[
    OpDef { name: Func::NAME, verify: Some(verify), ..OpDef::DEFAULT },
    OpDef { name: Return::NAME, verify: Some(func::verify::function_return), ..OpDef::DEFAULT },
    OpDef {
        name: LaunchFunc::NAME,
        verify: Some(verify_cluster),
        verify_symbol_uses: Some(verify_kernel),
        ..OpDef::DEFAULT
    },
];

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    state.set_attr(SYMBOL_NAME, parser.symbol_name()?);
    let (at, signature) = (parser.at(), parse_signature(parser, state, false)?);
    if signature.arguments.len() != signature.inputs.len() {
        return Err(parser.error_at(at, "gpu.func requires named arguments"));
    }
    state.set_attr(FUNCTION_TYPE, Attr::of_type(Type::function(&signature.inputs, &signature.results)));
    let arguments = [signature.arguments, parse_attributions(parser, state)?].concat();
    if parser.eat("kernel") {
        state.set_attr(KERNEL, Attr::unit());
    }
    parser.attr_dict_with_keyword(state)?;
    parse_body(parser, state, &arguments)
}

fn print(printer: &mut OpPrinter, op: Op) {
    let ir = printer.ir;
    let signature = ir.signature(op).unwrap_or_default();
    printer.write(" ");
    printer.symbol_name(ir.symbol_name(op).unwrap_or_default());
    print_signature(printer, op, signature, false);
    print_attributions(printer, op, signature.0.len());
    printer.write(if ir.has_attr(op, KERNEL) { " kernel" } else { "" });
    let (workgroup, private) = (Func::ATTR.workgroup_attrs, Func::ATTR.private_attrs);
    let spelled =
        [SYMBOL_NAME, FUNCTION_TYPE, ARGUMENT_ATTRS, RESULT_ATTRS, KERNEL, WORKGROUP_COUNT, workgroup, private];
    printer.attr_dict_with_keyword(op, &spelled);
    print_body(printer, op);
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    let (inputs, results) = ir.signature(op).unwrap_or_default();
    ir.require(op, ir.symbol_name(op).is_some(), format_args!("requires string attribute '{SYMBOL_NAME}'"))?;
    let body = ir.body(op).ok_or_else(|| ir.op_error(op, "expected body with at least one block"))?;
    ir.require(op, results.is_empty() || !ir.has_attr(op, KERNEL), "expected void return type for kernel function")?;
    func::verify::signature(ir, op, inputs, results, ir.arguments(body).len().saturating_sub(inputs.len()))?;
    verify_attributions(ir, op, inputs.len())
}

/// It runs with the checks of symbols, since a function that is dumped alone lacks its module.
fn verify_kernel(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let Some(module) = ir.ancestors(op).find(|&outer| builtin::Module::is(ir, outer)) else { return Ok(()) };
    let message = format_args!("expected the closest surrounding module to have the '{CONTAINER}' attribute");
    ir.require(op, ir.has_attr(module, CONTAINER), message)?;
    // MLIR checks only the launches in the functions of that module.
    if ir.ancestors(op).nth(1) != Some(module) {
        return Ok(());
    }
    let Some(name) = LaunchFunc::wrap(op).kernel(ir) else { return Ok(()) };
    let root = name.as_symbol_path().and_then(|path| path.first()?.as_str()).unwrap_or_default();
    let container = symbols.lookup(ir, module, root);
    let container = container.ok_or_else(|| ir.op_error(op, format_args!("kernel container '{root}' is undefined")))?;
    if Binary::is(ir, container) || ir.inferred_syntax(container).is_some() {
        return Ok(());
    }
    ir.require(op, Module::is(ir, container), format_args!("kernel module '{root}' is undefined"))?;
    let kernel = symbols.resolve(ir, op, name);
    let kernel = kernel.ok_or_else(|| ir.op_error(op, format_args!("kernel function '{name}' is undefined")))?;
    let is_kernel = ir.has_attr(kernel, KERNEL) || ir.inferred_syntax(kernel).is_some();
    ir.require(op, is_kernel, format_args!("kernel function is missing the '{KERNEL}' attribute"))?;
    // A function of another dialect has had its types converted.
    let Some((inputs, _)) = Func::cast(ir, kernel).and_then(|kernel| ir.signature(kernel.op())) else { return Ok(()) };
    let arguments = ir.operand_group(op, "kernelOperands");
    let (given, wanted) = (arguments.len(), inputs.len());
    ir.require(op, given == wanted, format_args!("got {given} kernel operands but expected {wanted}"))?;
    let misfit = arguments.iter().zip(inputs).position(|(&it, &input)| ir.ty(it) != input && !ir.ty(it).is_unknown());
    misfit
        .map_or(Ok(()), |index| Err(ir.op_error(op, format_args!("type of function argument {index} does not match"))))
}
