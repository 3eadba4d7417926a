//! Ops that stand for something outside StableHLO.

use crate::dialects::stablehlo::numbers::OUTPUT_ALIAS;
use crate::dialects::stablehlo::subject::Subject;
use crate::ir::{Attr, Ir, Op, PassResult, SymbolTables, Type, TypeKind};

const TYPED_FFI: i64 = 4;

pub fn custom_call(op: Subject) -> PassResult {
    if let Some(config) = op.attr("backend_config") {
        let message = "needs backend_config to be a dictionary if api_version is 4, and else a string";
        op.require(config.as_dict().is_some() == (op.int("api_version") == TYPED_FFI), message)?;
    }
    let results = op.results();
    let result = if let [only] = results[..] { only } else { Type::new(TypeKind::Tuple(results.into())) };
    let array = |name| op.attr(name).and_then(Attr::as_array);
    match (array("operand_layouts"), array("result_layouts")) {
        (Some(operands), Some(results)) => {
            require_layouts(op, "operand", operands, &op.operands())?;
            require_layouts(op, "result", results, members(result).unwrap_or(&[result]))?;
        }
        (None, None) => {}
        _ => return op.require(false, "needs layouts for both operands and results, or for neither"),
    }
    for &alias in array("output_operand_aliases").unwrap_or_default() {
        let Some([output_path, operand, operand_path]) = OUTPUT_ALIAS.lists(alias) else { continue };
        let operands = Type::new(TypeKind::Tuple(op.operands().into()));
        match (member_at(result, output_path), member_at(operands, &[operand, operand_path].concat())) {
            (Some(output), Some(input)) => {
                op.require(output == input, format_args!("aliases '{output}' with '{input}'"))?
            }
            _ => return op.require(false, "aliases a result or an operand that it does not have"),
        }
    }
    Ok(())
}

fn members(ty: Type) -> Option<&'static [Type]> {
    if let TypeKind::Tuple(members) = ty.kind() { Some(members) } else { None }
}

fn member_at(ty: Type, path: &[i64]) -> Option<Type> {
    path.iter().try_fold(ty, |ty, &index| members(ty)?.get(usize::try_from(index).ok()?).copied())
}

fn require_layouts(op: Subject, what: &str, layouts: &[Attr], types: &[Type]) -> PassResult {
    op.require(
        layouts.len() == types.len(),
        format_args!("needs {} {what} layouts, not {}", types.len(), layouts.len()),
    )?;
    for (layout, ty) in layouts.iter().filter_map(|layout| layout.as_dense()).zip(types) {
        let rank = ty.rank().unwrap_or(0);
        op.require(layout.len() == rank, format_args!("needs a layout of {rank} dimensions for '{ty}'"))?;
        op.require_axes("a layout", &[&layout.to_i64s().unwrap_or_default()], rank)?;
    }
    Ok(())
}

pub fn composite(ir: &Ir, op: Op, symbols: &mut SymbolTables) -> PassResult {
    let name = ir.str_attr(op, "name").unwrap_or_default();
    ir.require(
        op,
        name.contains('.'),
        format_args!("needs a name with a namespace, such as \"my.op\", not \"{name}\""),
    )?;
    let Some((inputs, results)) = symbols.resolve_attr(ir, op, "decomposition").and_then(|found| ir.signature(found))
    else {
        return ir.require(op, false, "needs its decomposition to name a function");
    };
    let op = Subject { ir, op };
    op.require_types("its operands", &op.operands(), inputs)?;
    op.require_types("its results", &op.results(), results)
}
