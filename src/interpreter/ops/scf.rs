//! Structured control flow that compiles to jumps.

use super::Table;
use super::control::sorted_cases;
use crate::dialects::scf::For;
use crate::interpreter::code::{Instr, Label, Slot, Slots, Source};
use crate::interpreter::scalar::{Format, Scalar, ints};
use crate::interpreter::{Datum, Element, OrMalformed, Outcome, Site, trap};
use crate::ir::View;

pub static OPS: Table = &[
    ("scf.for", for_loop),
    ("scf.while", while_loop),
    ("scf.if", |site| {
        let condition = site.operand_slot(0)?;
        conditional(site, condition)
    }),
    ("scf.index_switch", index_switch),
    ("scf.execute_region", |site| alternatives(site, &[], 0..1)),
    ("memref.alloca_scope", alloca_scope),
];

/// Compiles regions, each at its label if it has one, so that they give the op's results.
pub fn alternatives(site: &mut Site, labels: &[Label], regions: std::ops::Range<usize>) -> Outcome<()> {
    let (results, after) = (site.results(), site.label());
    for index in regions {
        let region = site.region(index)?;
        labels.get(index).into_iter().for_each(|&label| site.place(label));
        // Only an `else` may be empty, and it comes last.
        if index > 0 && results.count == 0 && site.ir.entry_block(region).is_none() {
            site.emit(Instr::Jump(after));
            continue;
        }
        site.inline(region, &mut |site| pass_and_jump(site, 0, results, after))?;
    }
    site.place(after);
    Ok(())
}

/// Passes the terminator's operands from one on.
fn pass_and_jump(site: &mut Site, first: usize, targets: Slots, label: Label) -> Outcome<()> {
    let sources = site.sources_from(first);
    site.assign(&sources, targets)?;
    site.emit(Instr::Jump(label));
    Ok(())
}

pub fn conditional(site: &mut Site, condition: Slot) -> Outcome<()> {
    let (then, otherwise) = (site.label(), site.label());
    site.emit(Instr::Branch { condition, then, otherwise });
    alternatives(site, &[then, otherwise], 0..2)
}

/// The default is the first region.
fn index_switch(site: &mut Site) -> Outcome<()> {
    let (selector, values) = (site.operand_slot(0)?, site.ints("cases")?);
    let labels: Vec<Label> = (0..=values.len()).map(|_| site.label()).collect();
    let cases = sorted_cases(values.into_iter().map(|value| value as u64), &labels[1..]);
    site.emit(Instr::Switch { selector, cases, default: labels[0] });
    alternatives(site, &labels, 0..labels.len())
}

fn alloca_scope(site: &mut Site) -> Outcome<()> {
    let mark = site.temporary();
    site.step(move |machine| {
        machine.set(mark, Datum::Bits(machine.memory.allocas() as u64));
        Ok(())
    })?;
    alternatives(site, &[], 0..1)?;
    site.step(move |machine| {
        let kept = machine.index(mark)? as usize;
        machine.memory.pop_allocas(kept);
        Ok(())
    })
}

fn for_loop(site: &mut Site) -> Outcome<()> {
    let (ir, view) = (site.ir, For::wrap(site.op));
    let bounds = [view.lower_bound(ir), view.upper_bound(ir), view.step(ir)].map(|value| site.slot(value));
    let (element, is_unsigned) = (Element::of(ir.ty(view.step(ir)))?, ir.has_attr(site.op, "unsignedCmp"));
    site.step(move |machine| {
        let [lower, upper, step] = bounds.map(|slot| machine.get(slot).bits());
        let read = |bits: u64| if is_unsigned { i128::from(bits) } else { element.signed(bits).into() };
        match (read(lower?) < read(upper?), read(step?)) {
            (true, step @ ..=0) => Err(trap(format_args!("has a step of {step}"))),
            _ => Ok(()),
        }
    })?;
    let inits = site.sources_from(3);
    counted_loop(site, bounds, &inits, element, is_unsigned)
}

/// A loop from a lower bound up to an upper one by a positive step, whose body takes the counter and carried values.
pub fn counted_loop(
    site: &mut Site,
    bounds: [Slot; 3],
    inits: &[Source],
    element: Element,
    is_unsigned: bool,
) -> Outcome<()> {
    let ([lower, upper, step], region) = (bounds, site.region(0)?);
    let Slots { first: counter, count } = site.region_arguments(region)?;
    let carried = Slots { first: counter + 1, count: count.checked_sub(1).or_malformed()? };
    // The counter saturates, so that a loop whose last round is near the greatest number still ends.
    let (less, add): (Scalar, Scalar) = match is_unsigned {
        true => (ints::less_unsigned, ints::saturating_add_unsigned),
        false => (ints::less_signed, ints::saturating_add_signed),
    };
    let (condition, then, otherwise) = (site.temporary(), site.label(), site.label());
    let test = |site: &mut Site| {
        site.compute(less, Format::new(element, Element::BOOL), [counter, upper], condition);
        site.emit(Instr::Branch { condition, then, otherwise });
    };
    site.emit(Instr::Copy { from: lower.into(), to: counter });
    site.assign(inits, carried)?;
    test(site);
    site.place(then);
    site.inline(region, &mut |site| {
        let sources = site.sources_from(0);
        site.assign(&sources, carried)?;
        site.compute(add, Format::new(element, element), [counter, step], counter);
        test(site);
        Ok(())
    })?;
    site.place(otherwise);
    let (finals, results): (Vec<_>, _) =
        (carried.iter().map(|slot| Source { slot, is_last: true }).collect(), site.results());
    site.assign(&finals, results)
}

fn while_loop(site: &mut Site) -> Outcome<()> {
    let (before, after) = (site.region(0)?, site.region(1)?);
    let (tested, passed, results) = (site.region_arguments(before)?, site.region_arguments(after)?, site.results());
    let (head, body, end) = (site.label(), site.label(), site.label());
    let inits = site.sources_from(0);
    site.assign(&inits, tested)?;
    site.place(head);
    site.inline(before, &mut |site| {
        let (condition, then, otherwise) = (site.operand_slot(0)?, site.label(), site.label());
        site.emit(Instr::Branch { condition, then, otherwise });
        site.place(then);
        pass_and_jump(site, 1, passed, body)?;
        site.place(otherwise);
        pass_and_jump(site, 1, results, end)
    })?;
    site.place(body);
    site.inline(after, &mut |site| pass_and_jump(site, 0, tested, head))?;
    site.place(end);
    Ok(())
}
