//! Finds the type of a collection's elements from an op that accesses it.

use super::site::{Site, is_identity};
use crate::ir::{Ir, Op, SymbolTables, Type, Value};
use rustc_hash::FxHashSet;

/// Follows the handle depth first through identities and into functions, until `type_shown_by` a user is static.
/// Gives that user too.
pub fn find_element_type(
    ir: &Ir,
    tables: &mut SymbolTables,
    handle: Value,
    type_shown_by: fn(&Ir, Op) -> Option<Type>,
) -> Option<(Type, Op)> {
    let mut seen = FxHashSet::default();
    let mut pending = vec![ir.uses(handle)];
    while let Some(uses) = pending.last_mut() {
        let Some(operand) = uses.next() else {
            pending.pop();
            continue;
        };
        let (user, number) = (ir.owner(operand), ir.operand_number(operand));
        let aliases: Vec<Value> = if is_identity(ir, user) {
            vec![ir.result(user, number)]
        } else if let Some(site) = Site::of(ir, tables, user).filter(|site| !site.has_regions(ir)) {
            let argument = |&body| ir.arguments(body).get(number.checked_sub(site.first_passed())?).copied();
            site.result_bodies().iter().rev().filter_map(argument).collect()
        } else {
            match ir.def(user).and_then(|_| type_shown_by(ir, user)) {
                Some(ty) if ty.is_tensor() && ty.has_static_shape() => return Some((ty, user)),
                _ => continue,
            }
        };
        pending.extend(aliases.into_iter().filter(|&alias| seen.insert(alias)).map(|alias| ir.uses(alias)));
    }
    None
}
