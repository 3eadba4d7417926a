//! From what the Run panel is set to, to a function and its arguments.

use crate::input::shortened;
use crate::interpreter::{
    Datum, Element, Limits, Machine, Spread, Tensor, find_entry, from_npy, literal, parse_literal, seeded, signature,
};
use crate::ir::{Ir, Op, Trait, Type};
use crate::workspace::protocol::{InputFile, RunOptions};
use std::fmt::Write;

/// An argument is part of the view, which is stored at each scroll. This holds an image of 224 × 224 × 3 floats.
const MAX_ARRAY_BYTES: usize = 640 << 10;
/// A longer array is written in hexadecimal.
const MAX_DECIMAL_ELEMENTS: usize = 64;

pub fn functions(ir: &Ir) -> Vec<Op> {
    let (mut found, mut tables) = (Vec::new(), std::collections::VecDeque::from([ir.root()]));
    while let Some(op) = tables.pop_front() {
        if ir.has_trait(op, Trait::FunctionLike) && ir.body(op).is_some() {
            found.push(op);
        } else if ir.might_have_trait(op, Trait::SymbolTable) {
            tables.extend(ir.children(op));
        }
    }
    found
}

/// Where the command would ask for a name, the page starts with the first function.
pub fn entry(ir: &Ir, options: &RunOptions) -> Result<Op, String> {
    if !options.entry.is_empty() {
        return find_entry(ir, Some(&options.entry));
    }
    let first = || functions(ir).into_iter().min_by_key(|&function| ir.visibility(function) != "public");
    find_entry(ir, None).or_else(|error| first().ok_or(error))
}

pub fn input_types(ir: &Ir, function: Op) -> Vec<Type> {
    signature(ir, function).map_or_else(Vec::new, |(inputs, _)| inputs)
}

pub fn typed(options: &RunOptions, position: usize) -> Option<&str> {
    options.arguments.get(position).map(|text| text.trim()).filter(|text| !text.is_empty())
}

pub fn is_all_drawn(options: &RunOptions) -> bool {
    options.arguments.iter().all(|text| text.trim().is_empty())
}

/// About the fuel that making the arguments takes.
pub fn argument_work(types: &[Type]) -> u64 {
    types.iter().fold(0, |work, ty| work.saturating_add(ty.element_count().unwrap_or(1)))
}

pub fn data(options: &RunOptions, position: usize, ty: Type) -> Result<Tensor, String> {
    match typed(options, position) {
        Some(text) => parse_literal(text, Some(ty)),
        None => seeded(ty, options.seed.into(), position, Spread::Ordinary),
    }
}

pub fn argument(machine: &mut Machine, options: &RunOptions, position: usize, ty: Type) -> Result<Datum, String> {
    if ty.dialect_name().is_some_and(|name| name.ends_with(".token")) {
        return Ok(Datum::Token);
    }
    let datum = machine.argument(ty, &data(options, position, ty)?);
    datum.map_err(|stop| shortened(stop.message.replacen("takes", "expected", 1).as_str(), 300))
}

/// What is wrong with each argument that is typed.
pub fn errors(ir: &Ir, options: &RunOptions, types: &[Type]) -> Vec<Option<String>> {
    let error = |(position, &ty): (usize, &Type)| {
        typed(options, position)?;
        // One number may stand for a huge tensor, which only the execution makes.
        if argument_work(&[ty]) > MAX_ARRAY_BYTES as u64 {
            return None;
        }
        argument(&mut Machine::new(ir, Limits::default()), options, position, ty).err()
    };
    types.iter().enumerate().map(error).collect()
}

/// A `.npy` file as a literal.
pub fn read_array(file: &InputFile) -> Result<String, String> {
    let name = shortened(&file.name, 80);
    if file.bytes.len() > MAX_ARRAY_BYTES {
        let limit = MAX_ARRAY_BYTES >> 10;
        return Err(format!("{name} is past the page's limit of {limit} KiB for an argument. `opscope run` takes it."));
    }
    let tensor = from_npy(&file.bytes).map_err(|error| format!("{name}: {error}"))?;
    let element = tensor.element();
    if tensor.len() <= MAX_DECIMAL_ELEMENTS || element == Element::BOOL {
        return Ok(literal(&tensor, Type::none()));
    }
    let mut text = String::from("dense<\"0x");
    for index in 0..tensor.len() * element.parts() {
        for byte in &tensor.bits(index).to_le_bytes()[..element.part().bytes()] {
            let _ = write!(text, "{byte:02X}");
        }
    }
    let sizes: String = tensor.shape().iter().map(|size| format!("{size}x")).collect();
    Ok(format!("{text}\"> : tensor<{sizes}{element}>"))
}
