//! Checks a known op against its table entry.

use super::verify_types::verify_types;
use crate::ir::{Arity, Attr, GroupDef, Ir, Op, OpDef, PassResult, Presence, Trait, Type};
use crate::ir::{OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES, SYMBOL_VISIBILITY};

/// What needs only the op itself. The ops inside may rely on it.
#[inline(never)]
pub fn verify_before_contents(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    verify_count(ir, op, "region", def.regions, ir.regions(op).len())?;
    if ir.has_trait(op, Trait::AttrSizedResults) {
        verify_segments(ir, op, ("result", RESULT_SEGMENT_SIZES), def.results, ir.result_count(op))?;
    } else {
        verify_count(ir, op, "result", def.results, ir.result_count(op))?;
    }
    verify_count(ir, op, "successor", def.successors, ir.successor_count(op))?;
    if ir.has_trait(op, Trait::AttrSizedOperands) {
        verify_segments(ir, op, ("operand", OPERAND_SEGMENT_SIZES), def.operands, ir.operand_count(op))?;
    } else {
        verify_count(ir, op, "operand", def.operands, ir.operand_count(op))?;
    }
    verify_place(ir, op, def)?;
    verify_attrs(ir, op, def)?;
    if !ir.regions(op).is_empty() {
        verify_region_shapes(ir, op, def)?;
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
            && ((!def.format.is_empty() && !def.format.contains("custom<"))
                || verify_after_contents(ir, op, def).is_ok())
    })
}

fn has_unknown_types(ir: &Ir, op: Op) -> bool {
    ir.operand_types(op).any(Type::is_unknown)
}

#[inline]
fn verify_count(ir: &Ir, op: Op, what: &str, declared_groups: &[GroupDef], found: usize) -> PassResult {
    let least = declared_groups.iter().filter(|declared| declared.arity == Arity::One).count();
    if found == least
        || (found > least
            && (found <= declared_groups.len()
                || declared_groups.iter().any(|declared| declared.arity == Arity::Variadic)))
    {
        return Ok(());
    }
    let wanted = match (least == declared_groups.len(), found < least) {
        (true, _) => format!("{least}"),
        (false, true) => format!("{least} or more"),
        (false, false) => format!("at most {}", declared_groups.len()),
    };
    Err(ir.op_error(op, format_args!("expected {wanted} {what}s, but found {found}")))
}

fn verify_segments(
    ir: &Ir,
    op: Op,
    (what, name): (&str, &str),
    declared_groups: &[GroupDef],
    count: usize,
) -> PassResult {
    let (sizes, groups) = (ir.attr(op, name).and_then(Attr::as_i32_array).unwrap_or_default(), declared_groups.len());
    ir.require(op, sizes.len() == groups, format_args!("requires the attribute '{name}' with {groups} elements"))?;
    for (&size, declared) in sizes.iter().zip(declared_groups) {
        let fits = match declared.arity {
            Arity::One => size == 1,
            Arity::Optional => (0..=1).contains(&size),
            Arity::Variadic => size >= 0,
        };
        ir.require(op, fits, format_args!("{what} group '{}' cannot have {size} elements", declared.name))?;
    }
    let total: i64 = sizes.iter().map(|&size| i64::from(size)).sum();
    let message = format_args!("{what} count ({count}) does not match the total size ({total}) in '{name}'");
    ir.require(op, total == count as i64, message)
}

#[inline]
pub fn verify_place(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    // A known op's own syntax may leave out an op between the two.
    let may_hide_parent =
        |outer| ir.inferred_syntax(outer).is_some() && ir.registry().resolve(ir.written_name(outer)).def().is_some();
    let is_fit = |parent| def.parents.contains(&ir.written_name(parent)) || may_hide_parent(parent);
    if !def.parents.is_empty() && !ir.parent_op(op).is_some_and(is_fit) {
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
            Some(attr) if !wanted.rule.accepts(attr) => {
                let what = wanted.rule.what;
                return Err(ir.op_error(op, format_args!("attribute '{name}' failed to satisfy constraint: {what}")));
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn verify_region_shapes(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    for (index, &region) in ir.regions(op).iter().enumerate() {
        if let Some(&GroupDef { name, blocks: (fewest, most), .. }) = def.regions.get(index).or(def.regions.last())
            && (fewest, most) != (0, u32::MAX)
        {
            let count = ir.blocks(region).count() as u32;
            let wanted = count.clamp(fewest.min(most), most);
            let message =
                format_args!("region #{index} ('{name}') failed to verify constraint: region with {wanted} blocks");
            ir.require(op, count == wanted, message)?;
        }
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
