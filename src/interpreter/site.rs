//! What an entry of the op tables uses: reading the op without trusting it, and compiling it as a kernel, a call or
//! moves between slots.

use super::code::{Body, Call, Callee, Instr, Slot, Slots, Source};
use super::compile::Exit;
use super::strided::show_shape;
use super::{Datum, Element, Machine, OrMalformed, Outcome, Site, cannot_run, ops, trap};
use crate::ir::{Attr, DYNAMIC, Op, Region, Type, TypeKind, Value};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The dimensions of a type that has no `?`.
pub fn static_shape(ty: Type) -> Outcome<Vec<usize>> {
    if matches!(ty.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true)) {
        return Err(cannot_run(format_args!("works on {ty}, whose length depends on the hardware")));
    }
    let shape = ty.shape().and_then(|shape| shape.iter().map(|&size| usize::try_from(size).ok()).collect());
    shape.ok_or_else(|| cannot_run(format_args!("needs a static shape, and has {ty}")))
}

/// Whether a type allows this shape.
pub fn fits_shape(ty: Type, shape: &[usize]) -> bool {
    let fits = |(&wanted, &size): (&i64, &usize)| wanted == DYNAMIC || wanted == size as i64;
    ty.shape().is_none_or(|wanted| wanted.len() == shape.len() && wanted.iter().zip(shape).all(fits))
}

/// Holds a result to its type, so that the next op can rely on that.
fn conform(result: Datum, ty: Type, element: Option<Element>) -> Outcome<Datum> {
    let shape = match &result {
        Datum::Tensor(tensor) => tensor.shape(),
        Datum::MemRef(memref) => &memref.view.sizes,
        _ => return Ok(result),
    };
    if !fits_shape(ty, shape) {
        return Err(trap(format_args!("gives a shape of {} where its type is {ty}", show_shape(shape))));
    }
    match (&result, element) {
        (Datum::Tensor(tensor), Some(element)) if tensor.element() != element => {
            element.is_like(tensor.element()).or_malformed()?;
            Ok(tensor.with_element(element).into())
        }
        _ => Ok(result),
    }
}

impl Site<'_> {
    pub fn attr(&self, name: &str) -> Outcome<Attr> {
        self.ir.attr(self.op, name).ok_or_else(|| cannot_run(format_args!("has no `{name}`")))
    }

    /// An attribute that lists integers, in any of the ways to write that.
    pub fn ints(&self, name: &str) -> Outcome<Vec<i64>> {
        let attr = self.attr(name)?;
        let dense = || attr.as_i32_array().map(|items| items.iter().map(|&item| item.into()).collect());
        let listed = || attr.as_array()?.iter().map(|item| item.as_i64()).collect();
        let found = attr.as_i64_array().map(<[i64]>::to_vec).or_else(dense).or_else(listed);
        found.or_else(|| attr.as_dense()?.to_i64s()).or_malformed()
    }

    /// Likewise, for integers that cannot be negative.
    pub fn naturals(&self, name: &str) -> Outcome<Vec<usize>> {
        self.ints(name)?.into_iter().map(|item| usize::try_from(item).ok().or_malformed()).collect()
    }

    /// The number of an enumeration's case or of a set of flags.
    pub fn case(&self, name: &str) -> Option<i64> {
        case_number(self.ir.attr(self.op, name)?)
    }

    pub fn operand(&self, index: usize) -> Outcome<Value> {
        self.ir.operands(self.op).nth(index).or_malformed()
    }

    /// The operand numbers of a declared group.
    pub fn group(&self, name: &str) -> Outcome<Range<usize>> {
        let declared = self.ir.def(self.op).and_then(|def| def.operands.iter().position(|group| group.name == name));
        Ok(self.ir.operand_range_at(self.op, declared.or_malformed()?))
    }

    pub fn operand_type(&self, index: usize) -> Outcome<Type> {
        Ok(self.ir.ty(self.operand(index)?))
    }

    pub fn result_type(&self, index: usize) -> Outcome<Type> {
        self.ir.result_types(self.op).nth(index).or_malformed()
    }

    pub fn result_shape(&self, index: usize) -> Outcome<Vec<usize>> {
        static_shape(self.result_type(index)?)
    }

    pub fn region(&self, index: usize) -> Outcome<Region> {
        self.ir.regions(self.op).get(index).copied().or_malformed()
    }

    /// The symbol that an attribute of the op names.
    pub fn callee(&mut self, reference: Attr) -> Outcome<Op> {
        let found = self.symbols.resolve(self.ir, self.op, reference);
        found.ok_or_else(|| cannot_run(format_args!("names {reference}, which is not defined")))
    }

    pub(super) fn operand_slot(&mut self, index: usize) -> Outcome<Slot> {
        Ok(self.slot(self.operand(index)?))
    }

    pub(super) fn operand_slots(&mut self, range: Range<usize>) -> Outcome<Vec<Slot>> {
        range.map(|index| self.operand_slot(index)).collect()
    }

    pub(super) fn sources(&mut self, range: Range<usize>) -> Vec<Source> {
        let ir = self.ir;
        ir.operands(self.op).skip(range.start).take(range.len()).map(|operand| self.source(operand)).collect()
    }

    /// The operands from one on.
    pub(super) fn sources_from(&mut self, first: usize) -> Vec<Source> {
        self.sources(first..self.ir.operand_count(self.op))
    }

    /// The slot of the op's only result.
    pub(super) fn result(&mut self) -> Outcome<Slot> {
        let results = self.results();
        (results.count == 1).then_some(results.first).or_malformed()
    }

    /// Compiles the op as a closure that reads and writes slots itself, for ops in inner loops.
    pub(super) fn step(&mut self, step: impl Fn(&mut Machine) -> Outcome<()> + 'static) -> Outcome<()> {
        self.emit(Instr::Step(Box::new(step)));
        Ok(())
    }

    /// Compiles the op as a function from its operands to its results.
    pub fn kernel(&mut self, run: impl Fn(&mut Machine, Vec<Datum>) -> Outcome<Vec<Datum>> + 'static) -> Outcome<()> {
        self.boxed_kernel(Box::new(run))
    }

    /// For an op with one result.
    pub fn kernel1(&mut self, run: impl Fn(&mut Machine, Vec<Datum>) -> Outcome<Datum> + 'static) -> Outcome<()> {
        self.kernel(move |machine, operands| Ok(vec![run(machine, operands)?]))
    }

    fn boxed_kernel(&mut self, run: Box<Kernel>) -> Outcome<()> {
        let (sources, results) = (self.sources_from(0), self.results());
        let types: Vec<_> = self.ir.result_types(self.op).map(|ty| (ty, Element::of(ty).ok())).collect();
        self.step(move |machine| {
            let operands = sources.iter().map(|&source| machine.fetch(source)).collect();
            let made = run(machine, operands)?;
            (made.len() == types.len()).or_malformed()?;
            for ((result, slot), &(ty, element)) in made.into_iter().zip(results.iter()).zip(&types) {
                machine.set(slot, conform(result, ty, element)?);
            }
            Ok(())
        })
    }

    /// Compiles a region of the op for `Machine::run_body`, which gives its terminator's operands.
    pub fn body(&mut self, index: usize) -> Outcome<Body> {
        self.body_with(self.region(index)?, &mut |site| site.leave())
    }

    pub(super) fn body_with(&mut self, region: Region, exit: Exit) -> Outcome<Body> {
        let after = self.label();
        self.emit(Instr::Jump(after));
        let body = Body { start: self.here(), arguments: self.region_arguments(region)? };
        self.inline(region, exit)?;
        self.place(after);
        Ok(body)
    }

    pub(super) fn leave(&mut self) -> Outcome<()> {
        let sources = self.sources_from(0);
        self.emit(Instr::Return(sources.into()));
        Ok(())
    }

    /// Compiles the op as a call with all its operands.
    pub fn call(&mut self, function: Op) -> Outcome<()> {
        if self.ir.body(function).is_none() {
            return ops::library_call(self, self.ir.symbol_name(function).unwrap_or_default());
        }
        self.call_with(Callee::Direct(function), 0..self.ir.operand_count(self.op))
    }

    pub(super) fn call_with(&mut self, callee: Callee, arguments: Range<usize>) -> Outcome<()> {
        let call = Call { callee, arguments: self.sources(arguments), results: self.results() };
        self.emit(Instr::Call(Box::new(call)));
        Ok(())
    }

    /// Compiles an op whose results are its operands.
    pub fn forward(&mut self) -> Outcome<()> {
        self.kernel(|_, operands| Ok(operands))
    }

    pub(super) fn set(&mut self, value: Datum) -> Outcome<()> {
        let to = self.result()?;
        self.emit(Instr::Set { value, to });
        Ok(())
    }

    /// A new slot that holds these bits from here on.
    pub(super) fn slot_with(&mut self, bits: u64) -> Slot {
        let to = self.temporary();
        self.emit(Instr::Set { value: Datum::Bits(bits), to });
        to
    }

    /// Assigns all at once, so that a loop may exchange its arguments.
    pub(super) fn assign(&mut self, sources: &[Source], targets: Slots) -> Outcome<()> {
        (sources.len() == targets.count as usize).or_malformed()?;
        let (mut written, mut copies) = (FxHashSet::default(), Vec::new());
        for (&(mut from), to) in sources.iter().zip(targets.iter()).filter(|(from, to)| from.slot != *to) {
            if written.contains(&from.slot) {
                let saved = self.temporary();
                self.emit(Instr::Copy { from, to: saved });
                from = Source { slot: saved, is_last: true };
            }
            written.insert(to);
            copies.push(Instr::Copy { from, to });
        }
        copies.into_iter().for_each(|copy| self.emit(copy));
        Ok(())
    }
}

type Kernel = dyn Fn(&mut Machine, Vec<Datum>) -> Outcome<Vec<Datum>>;

/// An enumeration is an integer attribute, or a dialect's attribute around one.
pub fn case_number(attr: Attr) -> Option<i64> {
    attr.as_i64().or_else(|| attr.as_dialect(attr.dialect_name()?)?.first()?.as_i64())
}
