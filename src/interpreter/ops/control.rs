//! Calls, branches and assertions, in the func, cf, ub and LLVM dialects.

use super::Table;
use crate::interpreter::code::{Callee, Instr, Label};
use crate::interpreter::layout::Layout;
use crate::interpreter::site::static_shape;
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site, Tensor, trap};
use crate::ir::{self, Attr, Dense};

pub static OPS: Table = &[
    ("func.call func.call_indirect llvm.call", call),
    ("func.constant", |site| {
        let function = site.callee(site.attr("value")?)?;
        site.set(Datum::Function(function))
    }),
    ("cf.br llvm.br", |site| jump(site, 0)),
    ("cf.cond_br llvm.cond_br", |site| {
        let condition = site.operand_slot(0)?;
        (site.ir.successor_count(site.op) == 2).or_malformed()?;
        choose(site, |labels| Instr::Branch { condition, then: labels[0], otherwise: labels[1] })
    }),
    ("cf.switch llvm.switch", switch),
    ("cf.assert", |site| {
        let message = site.attr("msg")?.as_str().unwrap_or_default();
        require(site, format!("fails: {message}"))
    }),
    ("llvm.intr.assume", |site| require(site, "assumes what is false".into())),
    ("llvm.unreachable ub.unreachable", |_| Err(trap("is reached"))),
    ("llvm.intr.trap llvm.intr.debugtrap llvm.intr.ubsantrap", |_| Err(trap("is reached"))),
    ("ub.poison llvm.mlir.poison llvm.mlir.undef", poison),
];

fn call(site: &mut Site) -> Outcome<()> {
    let (ir, op) = (site.ir, site.op);
    let call = ir.interface::<ir::Call>(op).or_malformed()?;
    let callee = match call.callee(ir, op) {
        Some(name) => match site.callee(name)? {
            declared if ir.body(declared).is_none() => return site.call(declared),
            function => Callee::Direct(function),
        },
        None => Callee::Indirect(site.operand_slot(0)?),
    };
    site.call_with(callee, call.arguments(ir, op))
}

fn jump(site: &mut Site, successor: usize) -> Outcome<()> {
    let block = site.ir.successors(site.op).nth(successor).or_malformed()?;
    jump_to(site, block, site.ir.successor_operands(site.op, successor).or_malformed()?)
}

fn jump_to(site: &mut Site, block: ir::Block, passed: std::ops::Range<usize>) -> Outcome<()> {
    let (sources, arguments, label) = (site.sources(passed), site.arguments(block), site.block_label(block));
    site.assign(&sources, arguments)?;
    site.emit(Instr::Jump(label));
    Ok(())
}

/// A successor that takes arguments is reached through a few instructions that set them.
fn choose(site: &mut Site, branch: impl FnOnce(&[Label]) -> Instr) -> Outcome<()> {
    let (ir, op) = (site.ir, site.op);
    let edges: Vec<_> = ir.successors(op).zip(ir.forwarded_ranges(op).or_malformed()?).collect();
    let label = |(block, passed): &(_, std::ops::Range<usize>)| {
        if passed.is_empty() { site.block_label(*block) } else { site.label() }
    };
    let labels: Vec<Label> = edges.iter().map(label).collect();
    site.emit(branch(&labels));
    for ((block, passed), label) in edges.into_iter().zip(labels).filter(|((_, passed), _)| !passed.is_empty()) {
        site.place(label);
        jump_to(site, block, passed)?;
    }
    Ok(())
}

fn switch(site: &mut Site) -> Outcome<()> {
    let (selector, element) = (site.operand_slot(0)?, Element::of(site.operand_type(0)?)?);
    let listed = site.ir.attr(site.op, "case_values").and_then(Attr::as_dense);
    (listed.map_or(0, Dense::len).checked_add(1) == Some(site.ir.successor_count(site.op))).or_malformed()?;
    let values = listed.into_iter().flat_map(Dense::ints).map(|value| element.wrap(value.to_i64().unwrap_or(0)));
    choose(site, |labels| Instr::Switch { selector, cases: sorted_cases(values, &labels[1..]), default: labels[0] })
}

/// Of equal cases, the first counts.
pub fn sorted_cases(values: impl Iterator<Item = u64>, labels: &[Label]) -> Box<[(u64, Label)]> {
    let mut cases: Vec<_> = values.zip(labels.iter().copied()).collect();
    cases.sort_by_key(|case| case.0);
    cases.dedup_by_key(|case| case.0);
    cases.into()
}

fn require(site: &mut Site, failure: String) -> Outcome<()> {
    let condition = site.operand_slot(0)?;
    site.step(move |machine| if machine.get(condition).bits()? != 0 { Ok(()) } else { Err(trap(&failure)) })
}

/// Aggregates are poison part by part, since their parts can be replaced one by one.
fn poison(site: &mut Site) -> Outcome<()> {
    let ty = site.result_type(0)?;
    if ty.is_vector() || ty.is_tensor() && ty.has_static_shape() {
        let (element, shape) = (Element::of(ty)?, static_shape(ty)?);
        return site.kernel1(move |machine, _| {
            machine.reserve(element, &shape).map(|_| Tensor::poison(element, &shape).into())
        });
    }
    match Layout::of(ty) {
        Ok(layout) => filled(site, layout, true),
        Err(_) => site.set(Datum::Poison),
    }
}

pub fn filled(site: &mut Site, layout: Layout, is_poison: bool) -> Outcome<()> {
    if layout.weight() <= 64 {
        return site.set(layout.filled(is_poison));
    }
    site.kernel1(move |machine, _| machine.pay_for(&layout).map(|()| layout.filled(is_poison)))
}
