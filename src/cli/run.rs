//! `opscope run`: runs a function and prints its results.

use super::files::{self, write_json, write_output};
use super::modules::{self, Module};
use super::{Failure, report};
use crate::interpreter::{
    Datum, Element, Limits, Machine, Outcome, Spread, Stop, StopKind, Tensor, field_type, find_entry, from_npy, nested,
    parse_literal, seeded, show_element, signature,
};
use crate::ir::{Diagnostic, Op, Type};
use serde::Serialize;
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

/// Run a function, and print its results or where its behaviour is undefined
#[derive(clap::Args)]
#[command(after_help = "Examples:
  opscope run loop.mlir --arg=10 --arg='[1.5, 2]'
  opscope run model.mlir --arg=image.npy --seed 1")]
pub struct Arguments {
    file: PathBuf,
    /// The function to run [default: main, or the only public one]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The next argument: `3`, `[1, 2]`, an attribute such as `3 : i32`, or a .npy file
    #[arg(long = "arg", value_name = "LITERAL", allow_hyphen_values = true)]
    values: Vec<String>,
    /// Draw the remaining arguments from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after about this many scalar operations
    #[arg(long, value_name = "N", default_value_t = Limits::default().fuel)]
    fuel: u64,
    /// Stop if the program holds more than this
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    memory: u64,
    /// Of a pass log, run the module at step N instead of the last
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Plain output abridges a result with more elements.
const MAX_SHOWN: usize = 1000;

/// The calls of a deep recursion that are named.
const MAX_CALLS: usize = 12;

#[derive(Serialize, Default)]
struct Answer {
    results: Vec<Given>,
    trap: Option<Place>,
    /// Why there is neither a result nor a trap.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Place>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
}

#[derive(Serialize)]
struct Given {
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Vec<usize>>,
    values: Vec<Json>,
}

#[derive(Serialize)]
struct Place {
    at: Option<(u32, u32)>,
    message: String,
    calls: Vec<Option<(u32, u32)>>,
}

/// An `--arg`, for a parameter of this type if that is known.
pub fn read_argument(text: &str, ty: Option<Type>) -> Result<Tensor, Failure> {
    let path = Path::new(text);
    if text.ends_with(".npy") {
        return from_npy(&files::read_bytes(path)?).map_err(|error| files::bad_input(path, error));
    }
    parse_literal(text, ty)
        .map_err(|error| Failure::usage(format!("--arg={}: {error}", crate::input::shortened(text, 60))))
}

fn pass_arguments(
    machine: &mut Machine,
    arguments: &Arguments,
    name: &str,
    inputs: &[Type],
) -> Result<Vec<Datum>, Failure> {
    let given = arguments.values.len();
    if given > inputs.len() || given < inputs.len() && arguments.seed.is_none() {
        let types = crate::input::shortened(&inputs.iter().map(Type::to_string).collect::<Vec<_>>().join(", "), 200);
        let hint = if given < inputs.len() { "; give each with --arg, or draw the rest with --seed 1" } else { "" };
        return Err(Failure::usage(format!(
            "@{name} takes {} ({types}), and got {given}{hint}",
            count_of(inputs.len())
        )));
    }
    let pass = |(position, &ty): (usize, &Type)| {
        let misfit = |cause: String| Failure::usage(format!("argument {} of @{name}: {cause}", position + 1));
        let data = match arguments.values.get(position) {
            Some(text) => read_argument(text, Some(ty))?,
            None if ty.dialect_name().is_some_and(|name| name.ends_with(".token")) => return Ok(Datum::Token),
            None => seeded(ty, arguments.seed.unwrap_or(0), position, Spread::Ordinary).map_err(misfit)?,
        };
        machine.argument(ty, &data).map_err(|stop| match stop.kind {
            StopKind::Limit => Failure::input(stop.message),
            _ => misfit(format!("it {}", stop.message)),
        })
    };
    inputs.iter().enumerate().map(pass).collect()
}

fn count_of(arguments: usize) -> String {
    format!("{arguments} argument{}", if arguments == 1 { "" } else { "s" })
}

fn json_scalar(element: Element, bits: u64) -> Json {
    let text = element.show(bits);
    text.parse().map_or(Json::String(text), Json::Number)
}

/// Tuples, structs and complex numbers are flattened too.
fn flatten(machine: &Machine, datum: &Datum, ty: Type, values: &mut Vec<Json>) -> Outcome<()> {
    match datum {
        Datum::Tuple(fields) => {
            for (index, field) in fields.iter().enumerate() {
                flatten(machine, field, field_type(ty, index).unwrap_or(Type::i64()), values)?;
            }
        }
        Datum::Token => {}
        Datum::Poison | Datum::Function(_) => values.push(machine.show(datum, ty).into()),
        Datum::Wide(int) => values.push(int.to_i64_as(ty).map_or_else(|| machine.show(datum, ty).into(), Json::from)),
        _ => {
            let tensor = machine.read(datum, ty)?;
            let (element, parts) = (tensor.element(), tensor.element().parts());
            values.extend((0..tensor.len() * parts).map(|index| match tensor.is_poison(index / parts) {
                true => "poison".into(),
                false => json_scalar(element, tensor.bits(index)),
            }));
        }
    }
    Ok(())
}

/// A function that must return several results as one tuple or struct is shown with them apart.
fn unpacked(datum: &Datum, ty: Type) -> Vec<(&Datum, Type)> {
    match datum {
        Datum::Tuple(fields) if !ty.is_complex() => {
            fields.iter().zip((0..).map_while(|index| field_type(ty, index))).collect()
        }
        _ => vec![(datum, ty)],
    }
}

fn given(machine: &Machine, datum: &Datum, ty: Type) -> Outcome<Given> {
    let mut values = Vec::new();
    flatten(machine, datum, ty, &mut values)?;
    let shape =
        datum.lanes().map(|tensor| tensor.shape().to_vec()).or_else(|_| datum.memref().map(|it| it.view.sizes.clone()));
    Ok(Given { ty: ty.to_string(), shape: shape.ok(), values })
}

fn plain(machine: &Machine, datum: &Datum, ty: Type) -> Outcome<String> {
    if !matches!(datum, Datum::Tensor(_) | Datum::MemRef(_)) {
        return Ok(format!("{} : {ty}\n", machine.show(datum, ty)));
    }
    let tensor = machine.read(datum, ty)?;
    if tensor.len() > MAX_SHOWN {
        return Ok(format!("{} : {ty} (--json gives all {} elements)\n", machine.show(datum, ty), tensor.len()));
    }
    Ok(format!("{} : {ty}\n", nested(tensor.shape(), ["[", "]"], &mut |index| show_element(&tensor, index))))
}

/// What a quantized result stands for.
fn real_line(machine: &mut Machine, datum: &Datum, ty: Type) -> Option<String> {
    let stored = machine.read(datum, ty).ok().filter(|stored| stored.len() <= MAX_SHOWN && !stored.has_poison())?;
    let reals = crate::interpreter::real_values(machine, &stored, ty)?;
    Some(format!("  stands for {}\n", nested(reals.shape(), ["[", "]"], &mut |index| show_element(&reals, index))))
}

/// An op that its holder's syntax implies has no place of its own.
fn offset(module: &Module, op: Op) -> Option<u32> {
    std::iter::once(op).chain(module.ir.ancestors(op)).find_map(|op| module.ir.offset(op))
}

fn place(module: &Module, stop: &Stop) -> Place {
    let at = |op: Op| offset(module, op).map(|at| module.place(at));
    let hint = if stop.kind == StopKind::Limit { "; see --fuel and --memory" } else { "" };
    let calls = stop.calls.iter().map(|&call| at(call)).collect();
    Place { at: stop.op.and_then(at), message: stop.describe(&module.ir) + hint, calls }
}

fn report_stop(module: &Module, stop: &Stop, place: Place) {
    let (ir, message) =
        (&module.ir, if stop.kind == StopKind::Trap { format!("trap: {}", place.message) } else { place.message });
    module.report(&Diagnostic::error(stop.op.and_then(|op| offset(module, op)).unwrap_or(0), message));
    for (&call, at) in stop.calls.iter().zip(place.calls).take(MAX_CALLS) {
        let caller = ir.ancestors(call).find_map(|outer| ir.symbol_name(outer)).unwrap_or_default();
        let at = at.map_or_else(String::new, |(line, column)| format!(":{line}:{column}"));
        report(format_args!("{}{at}: note: called from @{caller}", module.file_name()));
    }
    if stop.calls.len() > MAX_CALLS {
        report(format_args!("note: and {} more calls", stop.calls.len() - MAX_CALLS));
    }
}

/// Of a file in chunks, the first that has the function.
fn choose_module(arguments: &Arguments) -> Result<(Module, Op), Failure> {
    let mut modules = modules::read_path(&arguments.file, arguments.step)?;
    let entry = |module: &Module| find_entry(&module.ir, arguments.entry.as_deref());
    let module = modules.swap_remove(modules.iter().position(|module| entry(module).is_ok()).unwrap_or(0));
    if module.diagnostics.iter().any(Diagnostic::is_error) {
        module.diagnostics.iter().for_each(|diagnostic| module.report(diagnostic));
        return Err(Failure::rendered(String::new()));
    }
    let function = entry(&module).map_err(|error| files::bad_input(&arguments.file, error))?;
    Ok((module, function))
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (module, function) = choose_module(&arguments)?;
    let (ir, name) = (&module.ir, module.ir.symbol_name(function).unwrap_or_default());
    let (inputs, outputs) =
        signature(ir, function).ok_or_else(|| Failure::input(format!("@{name} has no known signature")))?;
    let mut machine =
        Machine::new(ir, Limits { fuel: arguments.fuel, memory: arguments.memory.saturating_mul(1 << 20) });
    let values = pass_arguments(&mut machine, &arguments, name, &inputs)?;
    let results = machine.call(function, values);
    let mut answer = Answer { output: machine.output().into(), ..Answer::default() };
    let outcome = results.and_then(|results| {
        for (datum, ty) in results.iter().zip(outputs).flat_map(|(datum, ty)| unpacked(datum, ty)) {
            let unreadable = |mut stop: Box<Stop>| {
                (stop.op, stop.message) =
                    (Some(function), format!("returns a {ty}, but whoever uses it {}", stop.message));
                stop
            };
            match arguments.json {
                true => answer.results.push(given(&machine, datum, ty).map_err(unreadable)?),
                false => {
                    answer.output += &plain(&machine, datum, ty).map_err(unreadable)?;
                    answer.output.extend(real_line(&mut machine, datum, ty));
                }
            }
        }
        Ok(())
    });
    if !arguments.json {
        write_output(None, &answer.output)?;
    }
    match &outcome {
        Ok(()) => {}
        Err(stop) if !arguments.json => report_stop(&module, stop, place(&module, stop)),
        Err(stop) => {
            answer.results.clear();
            *if stop.kind == StopKind::Trap { &mut answer.trap } else { &mut answer.error } =
                Some(place(&module, stop));
        }
    }
    if arguments.json {
        write_json(&answer)?;
    }
    outcome.map_err(|_| Failure::rendered(String::new()))
}
