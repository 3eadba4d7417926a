//! Finds the weights: constants, parameters, and the ops that only prepare them. They sit inside their users' nodes.

use super::items::{Item, Kind};
use super::wording::family;
use crate::analysis::tf::holds_resource;
use crate::ir::{DYNAMIC, Trait, Type};
use crate::workspace::protocol::Family;

/// A function with fewer tensor arguments keeps a node for each.
const MANY_ARGUMENTS: usize = 8;
/// More ops and operands than this are a computation worth seeing.
const LARGEST_WEIGHT: usize = 32;

pub fn mark_weights(items: &mut [Item]) {
    let parameters = parameters(items);
    // For each item that depends on weights alone, the size of its expression.
    let mut sizes: Vec<Option<usize>> = Vec::new();
    let mut users = vec![Vec::new(); items.len()];
    for (index, item) in items.iter().enumerate() {
        item.inputs.iter().for_each(|input| users[input.from].push(index));
        let size: Option<usize> = item.inputs.iter().map(|input| *sizes.get(input.from)?).sum();
        sizes.push(
            size.map(|size| size + 1).filter(|&size| size <= LARGEST_WEIGHT && (parameters[index] || prepares(item))),
        );
    }
    // A chain that ends in no other computation is all that there is to see, and stays.
    for index in (0..items.len()).rev().filter(|&index| sizes[index].is_some() && !users[index].is_empty()) {
        let takes_it = |&user: &usize| items[user].is_weight || (sizes[user].is_none() && !items[user].is_terminator());
        items[index].is_weight = items[index].inputs.is_empty() || users[index].iter().all(takes_it);
    }
}

/// Whether the op is a weight if all its inputs are.
fn prepares(item: &Item) -> bool {
    let (Some(op), Some(ty), lens) = (item.named_op(), item.ty(), item.lens) else { return false };
    let is_source = lens.free_values(item.op().unwrap_or(op)).next().is_none();
    if item.is_open || matches!(family(lens.written_name(op)), Some(Family::Input | Family::Contraction)) {
        return false;
    }
    if is_source {
        return lens.has_trait(op, Trait::ConstantLike) || lens.is_effect_free(op) || holds_resource(ty);
    }
    // Arithmetic on scalars is the program itself. So is an op whose inputs a slice leaves out.
    ty.is_tensor() && !item.inputs.is_empty() && lens.first_observable(op).is_none()
}

/// For each item, whether it is an argument of the function that seems to be a parameter of a model: a variable that is
/// only read; or, among many tensors, any but the input and the indices and masks.
fn parameters(items: &[Item]) -> Vec<bool> {
    let tensor = |item: &Item| match item.kind {
        Kind::Argument(value) if item.parent.is_none() && item.lens.ty(value).is_tensor() => Some(value),
        _ => None,
    };
    let has_many = items.iter().filter_map(tensor).count() >= MANY_ARGUMENTS;
    let holds_indices = |ty: Type| matches!(ty.element_or_self().int_width(), Some(1 | 32 | 64));
    let input = if has_many { main_input(items) } else { None };
    let is_parameter = |(index, item): (usize, &Item)| {
        let (Some(value), lens) = (tensor(item), item.lens) else { return false };
        if holds_resource(lens.ty(value)) {
            return has_many || lens.users(value).all(|user| lens.first_observable(user).is_none());
        }
        has_many && input != Some(index) && !holds_indices(lens.ty(value))
    };
    items.iter().enumerate().map(is_parameter).collect()
}

/// The argument that starts the heaviest path. A path weighs the elements of each op at which it meets another, so work
/// on weights alone counts for little. Between equals the first operand wins, which is the data by convention.
fn main_input(items: &[Item]) -> Option<usize> {
    let mut paths: Vec<Option<(u64, usize)>> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if matches!(item.kind, Kind::Argument(_)) {
            paths.push((item.parent.is_none() && !item.ty().is_some_and(holds_resource)).then_some((0, index)));
            continue;
        }
        let incoming = || item.inputs.iter().rev().filter_map(|input| *paths.get(input.from)?);
        let extents = item.ty().and_then(Type::shape).unwrap_or_default().iter().filter(|&&extent| extent != DYNAMIC);
        let elements = extents.fold(1, |count: u64, extent| count.saturating_mul(extent.unsigned_abs()));
        let own = if incoming().count() > 1 { elements } else { 0 };
        let path = incoming().max_by_key(|path| path.0).map(|(weight, start)| (weight.saturating_add(own), start));
        paths.push(path);
    }
    paths.into_iter().flatten().rev().max_by_key(|path| path.0).map(|(_, start)| start)
}
