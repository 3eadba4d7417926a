//! Calls a function on plain data, however far it has been lowered.
//!
//! A tensor may have become a memref, and that the fields of LLVM's descriptor or a bare pointer. A result may have
//! become a trailing out-parameter, or been dropped because it is left in an argument. Several results may be one
//! struct. What fits none of these cannot be run, and is never a difference.

use crate::dialects::llvm::types::{as_array, fields, is_pointer};
use crate::input::shortened;
use crate::interpreter::{Datum, Element, Machine, MemRef, Outcome, Strided, Tensor};
use crate::interpreter::{cannot_run, field_type, literal, show_element, signature};
use crate::ir::{Op, Type, TypeKind};

const MAX_SHOWN_ELEMENTS: usize = 8;
const MAX_LITERAL_ELEMENTS: usize = 4096;

/// What a parameter or a result was in the baseline, apart from any context.
#[derive(Clone, Default)]
pub struct Port {
    is_index: bool,
    is_shaped: bool,
    /// A tensor or a memref, which a lowering passes in memory.
    is_array: bool,
    /// Of a memref whose type asks for gaps, which lowered code then counts on.
    view: Option<Strided>,
}

/// A result, or what is left in a buffer.
pub struct Observed {
    pub name: String,
    pub data: Tensor,
    port: Port,
    /// The number of the argument, for a buffer.
    argument: Option<usize>,
}

pub struct Behaviour {
    pub values: Vec<Observed>,
    pub output: String,
}

impl Port {
    pub fn of(ty: Type) -> Self {
        let is_array = ty.is_tensor() || ty.is_memref() || is_pointer(ty);
        Self { is_index: ty.element_or_self().is_index(), is_shaped: ty.is_shaped(), is_array, view: None }
    }

    pub fn literal(&self, data: &Tensor) -> String {
        if data.len() > MAX_LITERAL_ELEMENTS {
            return self.abridged(data);
        }
        let element = if self.is_index { Type::index() } else { Type::i64() };
        literal(data, if self.is_shaped { Type::unranked_tensor(element) } else { element })
    }

    fn abridged(&self, data: &Tensor) -> String {
        let element = if self.is_index { "index".into() } else { data.element().to_string() };
        let items =
            Vec::from_iter((0..data.len().min(MAX_SHOWN_ELEMENTS)).map(|index| show_element(data, index))).join(", ");
        if data.shape().is_empty() {
            return format!("{items} : {element}");
        }
        let sizes: String = data.shape().iter().map(|size| format!("{size}x")).collect();
        format!(
            "dense<[{items}{}]> : tensor<{sizes}{element}>",
            if data.len() > MAX_SHOWN_ELEMENTS { ", …" } else { "" }
        )
    }
}

impl Behaviour {
    pub fn shown(&self) -> Vec<String> {
        let values = self.values.iter().map(|value| match (value.argument, value.port.abridged(&value.data)) {
            (Some(_), text) => format!("{}: {text}", value.name),
            (None, text) => text,
        });
        let printed = (!self.output.is_empty()).then(|| format!("printed {:?}", shortened(&self.output, 200)));
        values.chain(printed).collect()
    }
}

/// The struct that stands for a memref.
fn is_descriptor(ty: Type) -> bool {
    let is_pointer_at = |index| field_type(ty, index).is_some_and(is_pointer);
    fields(ty).is_some_and(|fields| [3, 5].contains(&fields.len())) && is_pointer_at(0) && is_pointer_at(1)
}

/// Takes tuples and structs apart, but for the struct that a complex number is lowered to.
fn unpack(values: Vec<Datum>, types: &[Type], keeps_pair: bool, into: &mut Vec<(Datum, Type)>) {
    for (datum, &ty) in values.into_iter().zip(types) {
        let is_packed =
            matches!(ty.kind(), TypeKind::Tuple(_)) || (fields(ty).is_some() && !is_descriptor(ty) && !keeps_pair);
        match datum {
            Datum::Token => {}
            Datum::Tuple(parts) if is_packed => {
                let types = Vec::from_iter((0..parts.len()).map_while(|index| field_type(ty, index)));
                unpack(parts.to_vec(), &types, fields(ty).is_some(), into);
            }
            datum => into.push((datum, ty)),
        }
    }
}

/// Runs the baseline, and notes in `ports` how its memrefs are laid out.
pub fn call_as_declared(
    machine: &mut Machine,
    function: Op,
    ports: &mut [Port],
    arguments: &[Tensor],
) -> Outcome<Behaviour> {
    let (inputs, outputs) = signature(machine.ir, function).unwrap_or_default();
    let (mut passed, mut buffers) = (Vec::new(), Vec::new());
    for (index, ((&ty, data), port)) in inputs.iter().zip(arguments).zip(ports).enumerate() {
        let (datum, buffer) = pass_whole(machine, ty, data)?;
        port.view = buffer.as_ref().map(|it| it.view.clone()).filter(|view| !is_dense(view, data));
        passed.push(datum);
        buffers.extend(buffer.map(|buffer| (index, buffer, port.clone())));
    }
    let (mut returned, mut values) = (Vec::new(), Vec::new());
    unpack(machine.call(function, passed)?, &outputs, false, &mut returned);
    for (index, (datum, ty)) in returned.into_iter().enumerate() {
        if is_pointer(ty) {
            return Err(cannot_run("returns a pointer, and nothing says to what"));
        }
        let (name, data) = (format!("result {index}"), machine.read(&datum, ty)?);
        values.push(Observed { name, data, port: Port::of(ty), argument: None });
    }
    // A function may free its argument.
    for (index, buffer, port) in buffers {
        let name = format!("argument {index}");
        values.extend(machine.read_memref(&buffer).ok().map(|data| Observed {
            name,
            data,
            port,
            argument: Some(index),
        }));
    }
    Ok(Behaviour { values, output: machine.output().into() })
}

fn is_dense(view: &Strided, data: &Tensor) -> bool {
    view.sizes == data.shape() && view.offset == 0 && view.strides == Strided::dense(&view.sizes).strides
}

/// As one parameter, with its memory if it has any.
fn pass_whole(machine: &mut Machine, ty: Type, data: &Tensor) -> Outcome<(Datum, Option<MemRef>)> {
    if is_pointer(ty) {
        let memref = machine.new_memref(data)?;
        return Ok((Datum::Bits(memref.aligned), Some(memref)));
    }
    // LLVM has a vector of several dimensions as arrays of rows, and a complex number as a struct.
    if let (Some((row, _)), [count, inner @ ..]) = (as_array(ty), data.shape()) {
        let length = data.len() / count.max(&1);
        let rows =
            (0..*count).map(|at| Ok(pass_whole(machine, row, &data.select(inner, at * length..(at + 1) * length))?.0));
        return Ok((Datum::tuple(rows.collect::<Outcome<_>>()?), None));
    }
    if fields(ty).is_some_and(|fields| fields.len() == 2) && data.element().parts() == 2 && data.shape().is_empty() {
        return Ok((data.get(0), None));
    }
    let datum = machine.argument(ty, data)?;
    let buffer = if let Datum::MemRef(memref) = &datum { Some(MemRef::clone(memref)) } else { None };
    Ok((datum, buffer))
}

fn allocate(machine: &mut Machine, port: &Port, data: &Tensor) -> Outcome<MemRef> {
    let Some(view) = &port.view else { return machine.new_memref(data) };
    if view.sizes != data.shape() {
        return Err(cannot_run("takes a memref of vectors as pointers"));
    }
    let mut spread = Tensor::poison(data.element(), &[view.positions().max().map_or(0, |last| last + 1)]);
    view.positions().enumerate().for_each(|(from, to)| spread.copy_element(to, data, from));
    Ok(machine.new_memref(&spread)?.with_view(view.clone()))
}

/// How many parameters each of the values takes, if together they take all. Descriptors are tried before bare pointers.
fn widths(values: &[(&Port, &Tensor)], parameters: &[Type]) -> Option<Vec<usize>> {
    [true, false].into_iter().find_map(|is_unpacked| {
        let (mut widths, mut rest) = (Vec::new(), parameters);
        for (port, data) in values {
            let is_spread = is_unpacked && port.is_array && is_pointer(*rest.first()?);
            let own = rest.split_off(..if is_spread { 3 + 2 * data.shape().len() } else { 1 })?;
            let is_index = |ty: &Type| ty.int_width() == Some(64);
            if is_spread && !(is_pointer(own[1]) && own[2..].iter().all(is_index))
                || !port.is_array && is_pointer(own[0])
            {
                return None;
            }
            widths.push(own.len());
        }
        rest.is_empty().then_some(widths)
    })
}

/// Passes a value as these parameters, and gives its memory if it has any.
fn pass(
    machine: &mut Machine,
    port: &Port,
    data: &Tensor,
    types: &[Type],
    passed: &mut Vec<Datum>,
) -> Outcome<Option<MemRef>> {
    if !is_pointer(types[0]) && !is_descriptor(types[0]) {
        let (datum, buffer) = pass_whole(machine, types[0], data)?;
        passed.push(datum);
        return Ok(buffer);
    }
    let memref = allocate(machine, port, data)?;
    if types.len() > 1 {
        let Strided { offset, sizes, strides } = &memref.view;
        let numbers = sizes.iter().map(|&size| size as u64).chain(strides.iter().map(|&stride| stride as u64));
        passed.extend([memref.allocated, memref.aligned, *offset as u64].into_iter().chain(numbers).map(Datum::Bits));
    } else {
        passed.push(if is_pointer(types[0]) { Datum::Bits(memref.aligned) } else { memref.descriptor() });
    }
    Ok(Some(memref))
}

/// A returned value, with the elements of the one that it stands for.
fn read_like(machine: &Machine, datum: &Datum, ty: Type, wanted: &Tensor) -> Outcome<Tensor> {
    let (element, misfit) = (wanted.element(), || cannot_run(format_args!("returns a {ty}, which cannot be compared")));
    let data = match (as_array(ty), wanted.shape()) {
        _ if is_descriptor(ty) => machine.read_memref(&MemRef::from_descriptor(datum, element)?)?,
        (Some((row, _)), [count, inner @ ..]) => {
            let (mut whole, model) = (Tensor::poison(element, wanted.shape()), Tensor::zeros(element, inner));
            for (index, datum) in datum.fields().map_err(|_| misfit())?.iter().take(*count).enumerate() {
                let row = read_like(machine, datum, row, &model)?;
                (0..row.len().min(model.len())).for_each(|at| whole.copy_element(index * model.len() + at, &row, at));
            }
            whole
        }
        (_, []) if fields(ty).is_some() && element.parts() == 2 => Tensor::splat(element, &[], datum),
        _ if is_pointer(ty) || Element::of(ty).is_err() => return Err(misfit()),
        _ => machine.read(datum, ty)?,
    };
    let is_alike = data.element().is_like(element) && data.shape().len() == wanted.shape().len();
    if is_alike { Ok(data.with_element(element)) } else { Err(misfit()) }
}

/// Runs a function that stands for the baseline's, and gives its values in the same order. `is_same` takes the number
/// of a value: it settles which argument holds a result that is no longer returned.
pub fn call_like(
    machine: &mut Machine,
    function: Op,
    ports: &[Port],
    arguments: &[Tensor],
    wanted: &Behaviour,
    is_same: &dyn Fn(usize, &Tensor) -> bool,
) -> Outcome<Behaviour> {
    let unmatched = || cannot_run("has a signature that cannot be matched with the input's");
    let (parameters, outputs) = signature(machine.ir, function).ok_or_else(unmatched)?;
    let results = Vec::from_iter(wanted.values.iter().filter(|value| value.argument.is_none()));
    let mut values = Vec::from_iter(ports.iter().zip(arguments));
    let mut blanks = Vec::new();
    if widths(&values, &parameters).is_none() {
        let arrays = results.iter().filter(|result| result.port.is_array);
        blanks.extend(arrays.map(|result| (&result.port, Tensor::poison(result.data.element(), result.data.shape()))));
    }
    values.extend(blanks.iter().map(|(port, blank)| (*port, blank)));

    let (mut passed, mut buffers, mut rest) = (Vec::new(), Vec::new(), &parameters[..]);
    for (&(port, data), width) in values.iter().zip(widths(&values, &parameters).ok_or_else(unmatched)?) {
        buffers.push(pass(machine, port, data, &rest[..width], &mut passed)?);
        rest = &rest[width..];
    }
    let is_one_complex = matches!(results[..], [only] if only.data.element().parts() == 2);
    let mut returned = Vec::new();
    unpack(machine.call(function, passed)?, &outputs, is_one_complex, &mut returned);

    let machine = &*machine;
    let read_buffer = |index: usize| machine.read_memref(buffers[index].as_ref().ok_or_else(unmatched)?);
    let mut dropped = results.len().checked_sub(returned.len() + blanks.len()).ok_or_else(unmatched)?;
    let (mut returned, mut out_parameters) = (returned.into_iter().peekable(), arguments.len()..buffers.len());
    let mut observed = Vec::new();
    for (index, Observed { name, data: model, port, argument }) in wanted.values.iter().enumerate() {
        let mut next =
            || returned.peek().ok_or_else(unmatched).and_then(|(datum, ty)| read_like(machine, datum, *ty, model));
        let data = if let Some(argument) = *argument {
            read_buffer(argument)?
        } else if port.is_array && !blanks.is_empty() {
            read_buffer(out_parameters.next().ok_or_else(unmatched)?)?
        } else if port.is_array && dropped > 0 && !next().is_ok_and(|data| is_same(index, &data)) {
            let held = (0..arguments.len()).filter_map(|argument| read_buffer(argument).ok());
            let mut alike =
                Vec::from_iter(held.filter(|it| it.shape() == model.shape() && it.element().is_like(model.element())));
            // If none holds it, it differs wherever it is meant to be.
            let found = alike.iter().position(|data| is_same(index, data)).unwrap_or(0);
            if found < alike.len() {
                dropped -= 1;
                alike.swap_remove(found)
            } else {
                (next()?, returned.next()).0
            }
        } else {
            (next()?, returned.next()).0
        };
        observed.push(Observed {
            name: name.clone(),
            data: data.with_element(model.element()),
            port: port.clone(),
            argument: *argument,
        });
    }
    Ok(Behaviour { values: observed, output: machine.output().into() })
}
