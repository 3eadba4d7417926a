//! Passes a collection's companions along with it, into a site's bodies and out again.

use super::buffer::Builder;
use super::gradients::Gradients;
use super::site::{Shape, Site};
use super::tracked::{Collection, Kind, SIZE, Tracked};
use crate::analysis::tf::holds_resource;
use crate::dialects::tf;
use crate::ir::{Attr, Block, Evidence, Ir, Op, PassResult, Reason, Type, Value};
use crate::rewrite::{At, Edit, NewOp, Rewriter};

static ARGUMENTS: Reason =
    Reason::new("arguments-widened", "{0} is given a {1} by {2}, so it takes the buffer and what goes with it");
static RESULTS: Reason =
    Reason::new("results-widened", "{0} hands back what the decomposed body gives, with whatever goes with each {1}");
static REBUILT: Reason =
    Reason::new("op-widened", "{0} carries a {1}, so it now carries the buffer and what goes with it");

/// A collection among the values that a site hands on.
#[derive(Clone, PartialEq)]
pub struct Passed {
    argument: usize,
    ty: Type,
    pub companions: Vec<&'static str>,
}

pub type Layout = Vec<Passed>;

pub fn layout(ir: &Ir, tracked: &Tracked, gradients: &Gradients, site: &Site) -> Layout {
    let mut sources = gradients.asked_for(site);
    let passed = ir
        .operands(site.op)
        .skip(site.first_passed())
        .enumerate()
        .filter(|(_, value)| tracked.collections.contains_key(value));
    let mut companions = |argument| {
        if tracked.family.kind == Kind::Array { sources.remove(&argument).unwrap_or_default() } else { vec![SIZE] }
    };
    passed.map(|(argument, value)| Passed { argument, ty: ir.ty(value), companions: companions(argument) }).collect()
}

pub fn add_arguments(
    rw: &mut Rewriter,
    tracked: &mut Tracked,
    site: &Site,
    index: usize,
    layout: &Layout,
) -> PassResult {
    let (body, kind) = (site.bodies[index], tracked.family.kind);
    let Some((first, owner)) = layout.first().zip(rw.block_op(body)) else { return Ok(()) };
    rw.require(
        site.op,
        layout.iter().all(|passed| passed.argument < rw.arguments(body).len()),
        "passes more operands than its body takes",
    )?;
    let operand = |ir: &Ir, passed: &Passed| ir.operand(site.op, site.first_passed() + passed.argument);
    let why = ARGUMENTS.of((owner, tracked.family.noun, site.op)).seeing(Evidence::DefiningOp(operand(rw, first)));
    rw.try_rewrite(why, |edit| {
        for passed in layout {
            let argument = edit.arguments(body)[passed.argument];
            let mut collection = tracked.require(edit, site.op, operand(edit, passed))?.clone();
            edit.set_type(argument, passed.ty);
            let ty = match collection.companion(SIZE) {
                Some(size) if kind != Kind::Array => edit.ty(size),
                _ => passed.ty,
            };
            collection.companions = passed.companions.iter().map(|&name| (name, edit.add_argument(body, ty))).collect();
            if kind == Kind::Array {
                tracked
                    .collections
                    .extend(collection.companions.iter().map(|&(_, gradient)| (gradient, Collection::gradient())));
            }
            // TensorFlow follows no stack into a loop's condition, and no array into a body that asks for none of its gradients.
            let is_condition = site.shape == Shape::Loop && index == 1;
            if !(collection.companions.is_empty() || (kind == Kind::Stack && is_condition)) {
                tracked.collections.insert(argument, collection);
            }
        }
        if kind == Kind::Stack && site.shape == Shape::Loop && index == 0 {
            let arguments = edit.arguments(body).to_vec();
            append_results(edit, body, &arguments[arguments.len() - layout.len()..]);
        }
        edit.match_signature_to_body(owner);
        Ok(())
    })
}

fn returned(ir: &Ir, body: Block) -> Vec<Value> {
    ir.last_op(body).into_iter().flat_map(|exit| ir.operands(exit)).collect()
}

fn append_results(edit: &mut Edit, body: Block, values: &[Value]) {
    if !values.is_empty()
        && let Some(exit) = edit.last_op(body)
    {
        edit.set_operands(exit, &[&returned(edit, body), values].concat());
    }
}

pub fn add_results(rw: &mut Rewriter, tracked: &mut Tracked, site: &Site, index: usize, layout: &Layout) -> PassResult {
    let (body, mut added) = (site.bodies[index], Vec::new());
    let Some(owner) = rw.block_op(body) else { return Ok(()) };
    let results = returned(rw, body);
    match tracked.family.kind {
        _ if index >= site.result_bodies().len() => {}
        Kind::List => {
            let lists = results
                .iter()
                .enumerate()
                .filter_map(|(number, value)| Some((number, tracked.collections.get(value)?)));
            added.extend(lists.clone().filter_map(|(_, list)| list.companion(SIZE)));
            tracked.returned_lists.insert(body, lists.map(|(number, list)| (number, list.is_fixed)).collect());
        }
        Kind::Array if site.shape == Shape::Loop => {
            for passed in layout {
                let handle = results.get(passed.argument).filter(|&&result| rw.argument_owner(result).is_some());
                let handle = handle.ok_or_else(|| {
                    rw.op_error(site.op, "is a while loop whose output tensor array does not alias an input")
                })?;
                let array = tracked.collections.get(handle);
                added.extend(passed.companions.iter().filter_map(|source| array?.companion(source)));
            }
        }
        _ => {}
    }
    rw.rewrite(RESULTS.of((owner, tracked.family.noun)), |edit| {
        append_results(edit, body, &added);
        edit.match_signature_to_body(owner);
    })
}

pub fn rebuild(rw: &mut Rewriter, tracked: &mut Tracked, site: &Site, layout: &Layout) -> PassResult {
    let (op, first) = (site.op, site.bodies[0]);
    rw.try_rewrite(REBUILT.of((op, tracked.family.noun)), |edit| {
        let mut operands: Vec<Value> = edit.operands(op).collect();
        for passed in layout {
            let handle = edit.operand(op, site.first_passed() + passed.argument);
            for &name in &passed.companions {
                operands.push(companion(edit, tracked, op, handle, name)?);
            }
        }
        let takes_input_types = site.shape == Shape::Loop && !site.has_regions(edit);
        let models = if takes_input_types { edit.arguments(first).to_vec() } else { returned(edit, first) };
        let mut new = NewOp::like(edit, op).operands(operands).results(models.into_iter().map(|value| edit.ty(value)));
        if site.shape == Shape::Call
            && let Some(name) = edit.block_op(first).and_then(|callee| edit.symbol_name(callee))
        {
            new = new.attr(tf::AnyPartitionedCall::ATTR.f, Attr::symbol(name));
        }
        let new = edit.create(At::Before(op), new);
        for index in 0..edit.regions(op).len() {
            edit.move_blocks(edit.region(op, index), edit.region(new, index), None);
        }
        let lists = tracked.returned_lists.get(&first).into_iter().flatten();
        for (&(number, is_fixed), size) in lists.zip(edit.results(new).skip(edit.result_count(op))) {
            tracked.collections.insert(edit.result(new, number), Collection::sized(size, is_fixed));
        }
        if tracked.family.kind != Kind::List {
            bypass_handles(edit, tracked, site)?;
        }
        edit.replace_op_with(op, new);
        Ok(())
    })
}

/// Makes an array's gradient on first need.
pub fn companion(
    edit: &mut Edit,
    tracked: &mut Tracked,
    user: Op,
    handle: Value,
    name: &'static str,
) -> PassResult<Value> {
    if let Some(known) = tracked.require(edit, user, handle)?.companion(name) {
        return Ok(known);
    }
    let gradient = Builder { edit, before: user }.gradient_variable(handle);
    tracked.collections.entry(handle).or_default().companions.push((name, gradient));
    tracked.collections.insert(gradient, Collection::gradient());
    Ok(gradient)
}

/// A handle that comes out as it went in is taken from before the op, so that later ops are seen to use it.
fn bypass_handles(edit: &mut Edit, tracked: &Tracked, site: &Site) -> PassResult {
    let op = site.op;
    let returns: Vec<Vec<Value>> = site.result_bodies().iter().map(|&body| returned(edit, body)).collect();
    for (number, result) in edit.results(op).enumerate() {
        let argument_of = |results: &Vec<Value>| {
            results
                .get(number)
                .filter(|&&value| edit.argument_owner(value).is_some())
                .map(|&value| edit.value_index(value))
        };
        let argument =
            argument_of(&returns[0]).filter(|&first| returns.iter().all(|results| argument_of(results) == Some(first)));
        let source = argument.and_then(|argument| edit.operands(op).nth(site.first_passed() + argument));
        let is_array = tracked.family.kind == Kind::Array;
        match (site.shape, source) {
            _ if !holds_resource(edit.ty(result)) => {}
            (Shape::Loop, Some(source))
                if argument == Some(number) && (!is_array || tracked.collections.contains_key(&source)) =>
            {
                edit.replace_all_uses(result, source);
            }
            (Shape::Branch | Shape::Call, Some(source)) => edit.replace_all_uses(result, source),
            (Shape::Branch, None) if is_array => {
                return Err(edit.op_error(op, "has branches that do not forward the same input resource"));
            }
            _ => {}
        }
    }
    Ok(())
}
