//! Checks the types of a known op's operands and results against its definition.

use crate::ir::{Arity, Aspect, GroupDef, Ir, Op, OpDef, PassResult, Trait, Type};
use smallvec::SmallVec;

pub fn verify_types(ir: &Ir, op: Op, def: &OpDef) -> PassResult {
    for (position, group) in def.operands.iter().enumerate() {
        for (member, index) in ir.operand_range_at(op, position).enumerate() {
            verify_group(ir, op, (group, member), ("operand", index), ir.ty(ir.operand(op, index)))?;
        }
    }
    for (position, group) in def.results.iter().enumerate() {
        for (member, index) in ir.result_range_at(op, position).enumerate() {
            verify_group(ir, op, (group, member), ("result", index), ir.ty(ir.result(op, index)))?;
        }
    }
    def.agreements.iter().try_for_each(|&(aspect, names)| verify_agreement(ir, op, aspect, names))?;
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
fn verify_group(
    ir: &Ir,
    op: Op,
    (group, member): (&GroupDef, usize),
    (what, index): (&str, usize),
    ty: Type,
) -> PassResult {
    if !group.rule.accepts(ty) {
        return Err(ir.op_error(op, format_args!("{what} #{index} must be {}, but got '{ty}'", group.rule.what)));
    }
    // A list of types decides another list one for one.
    if let Some((source, map)) = group.derived
        && let Some(&source_type) = types_named(ir, op, source).get(if is_list(ir, op, source) { member } else { 0 })
        && map.call(source_type).is_some_and(|wanted| wanted != ty)
    {
        let message = format_args!("failed to verify that the type of {} matches the type of {source}", group.name);
        return Err(ir.op_error(op, message));
    }
    Ok(())
}

fn is_list(ir: &Ir, op: Op, name: &str) -> bool {
    let mut groups = ir.def(op).into_iter().flat_map(|def| def.operands.iter().chain(def.results));
    groups.any(|group| group.arity == Arity::Variadic && group.name == name)
}

fn types_named(ir: &Ir, op: Op, name: &str) -> SmallVec<[Type; 4]> {
    match ir.values_named(op, name) {
        Some(values) => values.map(|value| ir.ty(value)).collect(),
        None => ir.attr(op, name).and_then(|attr| attr.ty()).into_iter().collect(),
    }
}

fn verify_agreement(ir: &Ir, op: Op, aspect: Aspect, names: &[&str]) -> PassResult {
    let lists = || names.iter().map(|name| types_named(ir, op, name));
    // A dialect's type may have elements and a shape that only C++ knows.
    let mut builtin = lists().flatten().filter(|ty| ty.dialect_name().is_none());
    let (holds, what) = match aspect {
        Aspect::Type if names.iter().any(|name| is_list(ir, op, name)) => {
            (!names.iter().all(|name| is_list(ir, op, name)) || all_equal(lists()), "type")
        }
        Aspect::Type => (all_equal(lists().flatten()), "type"),
        Aspect::ElementType => (all_equal(builtin.map(Type::element_or_self)), "element type"),
        Aspect::Rank => (all_equal(builtin.filter_map(Type::rank)), "rank"),
        Aspect::Shape => (builtin.next().is_none_or(|first| builtin.all(|ty| dimensions_fit(first, ty))), "shape"),
    };
    if holds {
        Ok(())
    } else {
        Err(ir.op_error(op, format_args!("failed to verify that all of {{{}}} have same {what}", names.join(", "))))
    }
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}

fn all_compatible(mut types: impl Iterator<Item = Type>) -> bool {
    let Some(first) = types.next() else { return true };
    types
        .all(|ty| ty == first || (ty.element_or_self() == first.element_or_self() && have_compatible_shapes(ty, first)))
}

fn dimensions_fit(first: Type, second: Type) -> bool {
    let fits = |(&a, &b): (&i64, &i64)| a == b || a == crate::ir::DYNAMIC || b == crate::ir::DYNAMIC;
    first.shape().zip(second.shape()).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(fits))
}

fn have_compatible_shapes(first: Type, second: Type) -> bool {
    first.is_tensor() == second.is_tensor() && first.is_vector() == second.is_vector() && dimensions_fit(first, second)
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
