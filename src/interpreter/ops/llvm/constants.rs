//! Constants and globals. A global is made when its address is first taken.

use crate::dialects::llvm::views::{Constructors, Global};
use crate::interpreter::constants::{from_int, scalar};
use crate::interpreter::layout::{Layout, Parts};
use crate::interpreter::memory::Origin;
use crate::interpreter::ops::Table;
use crate::interpreter::ops::control::filled;
use crate::interpreter::{Datum, Machine, OrMalformed, Outcome, Site, Tensor, cannot_run};
use crate::ir::{Attr, Op, Trait, View};

pub static OPS: Table = &[
    ("llvm.mlir.constant", constant),
    ("llvm.mlir.zero", |site| filled(site, Layout::of(site.result_type(0)?)?, false)),
    ("llvm.mlir.addressof", |site| {
        let (symbol, to) = (site.callee(site.attr("global_name")?)?, site.result()?);
        site.step(move |machine| {
            let address = address_of(machine, symbol)?;
            machine.set(to, address);
            Ok(())
        })
    }),
];

fn constant(site: &mut Site) -> Outcome<()> {
    let (attr, ty) = (site.attr("value")?, site.result_type(0)?);
    let layout = Layout::of(ty)?;
    match layout.parts {
        Parts::Scalar(..) | Parts::Wide(_) => site.set(number(attr, &layout)?),
        Parts::Vector(..) if attr.ty() == Some(ty) => site.constant(attr),
        _ => site.kernel1(move |machine, _| value_of(machine, attr, &layout)),
    }
}

/// An integer's attribute may be wider or narrower than its type.
fn number(attr: Attr, layout: &Layout) -> Outcome<Datum> {
    match (attr.as_int(), &layout.parts) {
        (Some(int), Parts::Scalar(_, mask)) => Ok(from_int(int.sext(mask.count_ones()))),
        (Some(int), Parts::Wide(width)) => Ok(from_int(int.sext(*width))),
        _ => attr.as_float().or_malformed().and_then(|_| scalar(attr)),
    }
}

fn value_of(machine: &mut Machine, attr: Attr, layout: &Layout) -> Outcome<Datum> {
    machine.pay_for(layout)?;
    let items = |machine: &mut Machine, items: &[Attr], layouts: &mut dyn ExactSizeIterator<Item = &Layout>| {
        (items.len() == layouts.len()).or_malformed()?;
        Ok(Datum::tuple(
            items.iter().zip(layouts).map(|(&item, layout)| value_of(machine, item, layout)).collect::<Outcome<_>>()?,
        ))
    };
    match (&layout.parts, attr.as_array(), attr.dialect_name()) {
        (_, _, Some("llvm.zero")) => Ok(layout.filled(false)),
        (_, _, Some("llvm.undef" | "llvm.poison")) => Ok(layout.filled(true)),
        (Parts::Scalar(..) | Parts::Wide(_), ..) => number(attr, layout),
        (Parts::Struct(fields), Some(listed), _) => items(machine, listed, &mut fields.iter().map(|field| &field.1)),
        (Parts::Array(item, length), Some(listed), _) => {
            items(machine, listed, &mut std::iter::repeat_n(&**item, *length as usize))
        }
        _ if let Some(bytes) = attr.as_bytes() => {
            distribute(layout, &mut bytes.iter().map(|&byte| Datum::Bits(byte.into()))).or_malformed()
        }
        _ if attr.is_elements() => {
            let tensor = machine.constant(attr)?;
            let scalars = (0..tensor.len() * tensor.element().parts()).map(|index| Datum::Bits(tensor.bits(index)));
            distribute(layout, &mut { scalars }).or_malformed()
        }
        _ => distribute(layout, &mut std::iter::repeat(scalar(attr)?)).or_malformed(),
    }
}

/// The value that these scalars make, in order.
pub fn distribute(layout: &Layout, scalars: &mut dyn Iterator<Item = Datum>) -> Option<Datum> {
    match &layout.parts {
        Parts::Scalar(..) | Parts::Wide(_) => scalars.next(),
        Parts::Vector(element, shape) => {
            let mut vector = Tensor::zeros(*element, shape);
            for lane in 0..vector.len() {
                vector.set(lane, &scalars.next()?);
            }
            Some(vector.into())
        }
        Parts::Array(item, length) => {
            (0..*length).map(|_| distribute(item, scalars)).collect::<Option<_>>().map(Datum::tuple)
        }
        Parts::Struct(fields) => {
            fields.iter().map(|field| distribute(&field.1, scalars)).collect::<Option<_>>().map(Datum::tuple)
        }
    }
}

pub fn function_pointer(machine: &mut Machine, function: Op) -> Outcome<Datum> {
    if let Some(known) = machine.globals.get(&function) {
        return Ok(known.clone());
    }
    let address = Datum::Bits(machine.allocate(0, Origin::Function(function))?);
    Ok(machine.globals.entry(function).or_insert(address).clone())
}

fn address_of(machine: &mut Machine, symbol: Op) -> Outcome<Datum> {
    let ir = machine.ir;
    if let Some(known) = machine.globals.get(&symbol) {
        return Ok(known.clone());
    }
    let has_constructors =
        |op: Op| Constructors::cast(ir, op).and_then(|it| it.ctors(ir)).is_some_and(|all| !all.is_empty());
    if machine.globals.is_empty()
        && ir.parent_op(symbol).is_some_and(|module| ir.children(module).any(has_constructors))
    {
        return Err(cannot_run("needs a global of a module with global constructors"));
    }
    if ir.has_trait(symbol, Trait::FunctionLike) {
        return function_pointer(machine, symbol);
    }
    let global = Global::cast(ir, symbol).or_malformed()?;
    let layout = Layout::of(global.global_type(ir).or_malformed()?)?;
    let address = machine.allocate(layout.size, Origin::Global)?;
    // The initializer may take the global's own address.
    machine.globals.insert(symbol, Datum::Bits(address));
    let is_external = || ir.attr(symbol, "linkage").is_none_or(|linkage| linkage.to_string().contains("extern"));
    let value = match (global.value(ir), ir.body(symbol)) {
        (Some(attr), _) => value_of(machine, attr, &layout)?,
        (None, Some(_)) => machine.call(symbol, Vec::new())?.pop().or_malformed()?,
        (None, None) if is_external() => {
            let name = ir.symbol_name(symbol).unwrap_or_default();
            return Err(cannot_run(format_args!("needs @{name}, which is defined elsewhere")));
        }
        (None, None) => Datum::Poison,
    };
    layout.store(&mut machine.memory, address, &value)?;
    if global.constant(ir).is_some() {
        machine.memory.protect(address);
    }
    Ok(Datum::Bits(address))
}
