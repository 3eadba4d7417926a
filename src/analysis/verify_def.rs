//! Checks a known op against its table entry.

use crate::ir::{
    Arity, Attr, Ir, OPERAND_SEGMENT_SIZES, Op, OpDef, PassResult, Port, Presence, SYMBOL_VISIBILITY, Trait, Type,
};

/// What needs only the op itself. The ops inside may rely on it.
#[inline(never)]
pub fn verify_before_contents(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    verify_count(ir, op, "region", def.regions, ir.regions(op).len())?;
    verify_count(ir, op, "result", def.results, ir.result_count(op))?;
    verify_count(ir, op, "successor", def.successors, ir.successor_count(op))?;
    if ir.has_trait(op, Trait::AttrSizedOperands) {
        verify_segments(ir, op, def)?;
    } else {
        verify_count(ir, op, "operand", def.operands, ir.operand_count(op))?;
    }
    verify_place(ir, op, def)?;
    verify_attrs(ir, op, def)?;
    if !ir.regions(op).is_empty() {
        verify_region_shapes(ir, op)?;
    }
    if has_unknown_types(ir, op) { Ok(()) } else { verify_types(ir, op, def) }
}

pub fn verify_after_contents(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    if !def.implicit_terminator.is_empty() {
        let last_ops = ir.regions(op).iter().filter_map(|&region| ir.last_op(ir.entry_block(region)?));
        if let Some(found) = last_ops.map(|last| ir.written_name(last)).find(|&name| name != def.implicit_terminator) {
            let expected = def.implicit_terminator;
            return Err(ir.op_error(op, format_args!("expects regions to end with '{expected}', found '{found}'")));
        }
    }
    if def.interfaces.branch.is_some() {
        verify_branch(ir, op)?;
    }
    match def.verify {
        Some(verify) if !has_unknown_types(ir, op) => verify(ir, op),
        _ => Ok(()),
    }
}

/// Whether the op is in a state that its custom syntax can print. A format needs less than a hand-written printer.
pub fn fits_its_syntax(ir: &Ir, op: Op) -> bool {
    ir.def(op).is_none_or(|def| {
        verify_before_contents(ir, op, def).is_ok()
            && (!def.format.is_empty() || verify_after_contents(ir, op, def).is_ok())
    })
}

fn has_unknown_types(ir: &Ir, op: Op) -> bool {
    ir.operand_types(op).any(Type::is_unknown)
}

#[inline]
fn verify_count(ir: &Ir, op: Op, what: &str, ports: &[Port], found: usize) -> PassResult {
    let least = ports.iter().filter(|port| port.arity == Arity::One).count();
    if found == least
        || (found > least && (found <= ports.len() || ports.iter().any(|port| port.arity == Arity::Variadic)))
    {
        return Ok(());
    }
    let wanted = match (least == ports.len(), found < least) {
        (true, _) => format!("{least}"),
        (false, true) => format!("{least} or more"),
        (false, false) => format!("at most {}", ports.len()),
    };
    Err(ir.op_error(op, format_args!("expected {wanted} {what}s, but found {found}")))
}

fn verify_segments(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    let sizes = ir.attr(op, OPERAND_SEGMENT_SIZES).and_then(Attr::as_i32_array).unwrap_or_default();
    let (groups, count) = (def.operands.len(), ir.operand_count(op));
    ir.require(
        op,
        sizes.len() == groups,
        format_args!("requires the attribute '{OPERAND_SEGMENT_SIZES}' with {groups} elements"),
    )?;
    for (&size, port) in sizes.iter().zip(def.operands) {
        let fits = match port.arity {
            Arity::One => size == 1,
            Arity::Optional => (0..=1).contains(&size),
            Arity::Variadic => size >= 0,
        };
        ir.require(op, fits, format_args!("operand group '{}' cannot have {size} elements", port.name))?;
    }
    let total: i64 = sizes.iter().map(|&size| i64::from(size)).sum();
    let message =
        format_args!("operand count ({count}) does not match the total size ({total}) in '{OPERAND_SEGMENT_SIZES}'");
    ir.require(op, total == count as i64, message)
}

#[inline]
pub fn verify_place(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    if !def.parents.is_empty() && !ir.parent_op(op).is_some_and(|parent| def.parents.contains(&ir.written_name(parent)))
    {
        return Err(ir.op_error(op, format_args!("expects parent op '{}'", def.parents.join("' or '"))));
    }
    if ir.has_trait(op, Trait::Terminator) && ir.next_op(op).is_some() {
        return Err(ir.op_error(op, "must be the last operation in the parent block"));
    }
    if ir.has_trait(op, Trait::Symbol) && ir.symbol_name(op).is_some() {
        let visibility = ir.visibility(op);
        let message =
            format_args!("{SYMBOL_VISIBILITY} must be \"public\", \"private\" or \"nested\", but is \"{visibility}\"");
        ir.require(op, matches!(visibility, "public" | "private" | "nested"), message)?;
        let is_in_table = ir.parent_op(op).is_none_or(|parent| ir.might_have_trait(parent, Trait::SymbolTable));
        ir.require(op, is_in_table, "symbol's parent must have the SymbolTable trait")?;
    }
    Ok(())
}

fn verify_attrs(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    let attrs = ir.attrs(op);
    let are_defaults = attrs == ir.op_name(op).defaults();
    for wanted in def.attrs.iter().filter(|wanted| !are_defaults || wanted.presence == Presence::Required) {
        let name = wanted.name;
        match attrs.get(name) {
            None if wanted.presence == Presence::Required => {
                return Err(ir.op_error(op, format_args!("requires attribute '{name}'")));
            }
            Some(attr) if !(wanted.rule.accepts)(attr) => {
                let what = wanted.rule.what;
                return Err(ir.op_error(op, format_args!("attribute '{name}' failed to satisfy constraint: {what}")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn verify_region_shapes(ir: &Ir, op: Op) -> PassResult {
    for (index, &region) in ir.regions(op).iter().enumerate() {
        let Some(entry) = ir.entry_block(region) else { continue };
        if ir.has_trait(op, Trait::SingleBlock) {
            ir.require(
                op,
                ir.only_block(region).is_some(),
                format_args!("expects region #{index} to have 0 or 1 blocks"),
            )?;
            ir.require(
                op,
                ir.has_trait(op, Trait::NoTerminator) || ir.first_op(entry).is_some(),
                "expects a non-empty block",
            )?;
        }
        if ir.has_trait(op, Trait::NoRegionArguments) {
            ir.require(op, ir.arguments(entry).is_empty(), format_args!("region #{index} should have no arguments"))?;
        }
    }
    Ok(())
}

fn verify_types(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    for (position, port) in def.operands.iter().enumerate() {
        for index in ir.operand_range_at(op, position) {
            verify_port(ir, op, port, ("operand", index), ir.ty(ir.operand(op, index)))?;
        }
    }
    for (position, port) in def.results.iter().enumerate() {
        for index in ir.result_range_at(op, position) {
            verify_port(ir, op, port, ("result", index), ir.ty(ir.result(op, index)))?;
        }
    }
    if ir.has_trait(op, Trait::SameOperandsAndResultType) {
        let is_uniform = all_compatible(ir.operand_types(op).chain(ir.result_types(op)));
        ir.require(op, is_uniform, "requires the same type for all operands and results")?;
    } else if ir.has_trait(op, Trait::SameTypeOperands) {
        let first = ir.operand_types(op).next();
        ir.require(
            op,
            ir.operand_types(op).all(|ty| Some(ty) == first),
            "requires all operands to have the same type",
        )?;
    }
    if ir.has_trait(op, Trait::Elementwise) && !ir.has_trait(op, Trait::SameOperandsAndResultType) {
        verify_elementwise(ir, op)?;
    }
    Ok(())
}

#[inline]
fn verify_port(ir: &Ir, op: Op, port: &Port, (what, index): (&str, usize), ty: Type) -> PassResult {
    if !(port.rule.accepts)(ty) {
        return Err(ir.op_error(op, format_args!("{what} #{index} must be {}, but got '{ty}'", port.rule.what)));
    }
    if let Some((source, map)) = port.derived
        && let Some(source_type) = type_named(ir, op, source)
        && map(source_type).is_some_and(|wanted| wanted != ty)
    {
        let message = format_args!("failed to verify that the type of {} matches the type of {source}", port.name);
        return Err(ir.op_error(op, message));
    }
    Ok(())
}

fn type_named(ir: &Ir, op: Op, name: &str) -> Option<Type> {
    let def = ir.def(op)?;
    let position = |ports: &[Port]| ports.iter().position(|port| port.name == name);
    if let Some(port) = position(def.operands) {
        return ir.operand_range_at(op, port).next().map(|index| ir.ty(ir.operand(op, index)));
    }
    match position(def.results) {
        Some(port) => ir.result_range_at(op, port).next().map(|index| ir.ty(ir.result(op, index))),
        None => ir.attr(op, name)?.ty(),
    }
}

fn all_compatible(mut types: impl Iterator<Item = Type>) -> bool {
    let Some(first) = types.next() else { return true };
    types
        .all(|ty| ty == first || (ty.element_or_self() == first.element_or_self() && have_compatible_shapes(ty, first)))
}

fn have_compatible_shapes(first: Type, second: Type) -> bool {
    let fits = |(&a, &b): (&i64, &i64)| a == b || a == crate::ir::DYNAMIC || b == crate::ir::DYNAMIC;
    first.is_tensor() == second.is_tensor()
        && first.is_vector() == second.is_vector()
        && first.shape().zip(second.shape()).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(fits))
}

fn verify_elementwise(ir: &Ir, op: Op) -> PassResult {
    let is_mapped = |ty: &Type| ty.is_tensor() || ty.is_vector();
    let Some(first) = ir.operand_types(op).find(is_mapped) else {
        let message = "if a result is non-scalar, then at least one operand must be non-scalar";
        return ir.require(op, !ir.result_types(op).any(|ty| is_mapped(&ty)), message);
    };
    let message = "if an operand is non-scalar, then all results must be non-scalar";
    ir.require(op, ir.result_types(op).all(|ty| is_mapped(&ty)), message)?;
    let mut mapped = ir.operand_types(op).chain(ir.result_types(op)).filter(is_mapped);
    let message = "all non-scalar operands/results must have the same shape and base type";
    ir.require(op, mapped.all(|ty| have_compatible_shapes(ty, first)), message)
}

fn verify_branch(ir: &Ir, op: Op) -> PassResult {
    for (index, (successor, passed)) in ir.successors(op).zip(ir.forwarded_ranges(op).unwrap_or_default()).enumerate() {
        let (given, arguments) = (passed.len(), ir.arguments(successor));
        if given != arguments.len() {
            let taken = arguments.len();
            return Err(ir.error(
                op,
                format_args!("branch has {given} operands for successor #{index}, but target block has {taken}"),
            ));
        }
        let mut pairs = passed.map(|operand| ir.ty(ir.operand(op, operand))).zip(arguments);
        if let Some(position) = pairs.position(|(ty, &argument)| ty != ir.ty(argument) && !ty.is_unknown()) {
            return Err(ir.error(op, format_args!("type mismatch for bb argument #{position} of successor #{index}")));
        }
    }
    Ok(())
}
