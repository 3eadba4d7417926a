//! Questions that are answered by predicting what the program computes.

use super::marking::{MARKING_FUEL, verdict};
use crate::interpreter::{
    Event, Limits, Machine, Observer, Outcome, StopKind, Tensor, find_entry, nested, parse_literal, show_element,
    signature,
};
use crate::ir::{Ir, Type, Value};
use crate::lesson::{Answer, Settings};
use crate::workspace::Session;
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{Tone, Verdict};
use crate::workspace::scene::Entity;

/// Nobody works out more by hand.
const MAX_ELEMENTS: usize = 64;
/// Four significant digits are always enough.
const FLOAT_TOLERANCE: f64 = 1e-3;

pub(super) enum Computed {
    Value(Tensor, Type),
    Poison,
    /// With the cause.
    Trap(String),
}

/// Keeps what a value last was.
struct Watch<'a> {
    ir: &'a Ir,
    value: Value,
    last: Option<Outcome<Tensor>>,
}

impl Observer for Watch<'_> {
    fn event(&mut self, machine: &Machine, event: Event) -> bool {
        let (position, data) = match event {
            Event::Done(op, results) => (self.ir.results(op).position(|result| result == self.value), results),
            Event::Block(block, given) => {
                (self.ir.arguments(block).iter().position(|&argument| argument == self.value), given)
            }
            Event::Start(_) => return true,
        };
        if let Some(datum) = position.and_then(|position| data.get(position)) {
            self.last = Some(machine.read(datum, self.ir.ty(self.value)));
        }
        true
    }
}

/// The watched value, or else the function's first result.
fn compute(ir: &Ir, settings: &Settings, watched: Option<Value>) -> Result<Computed, String> {
    let function = find_entry(ir, Some(&*settings.entry).filter(|entry| !entry.is_empty()))?;
    let (inputs, outputs) = signature(ir, function).ok_or("the function has no known signature")?;
    if inputs.len() != settings.arguments.len() {
        let (taken, given) = (counted(inputs.len(), "argument"), settings.arguments.len());
        return Err(format!("the function takes {taken}, and 'arguments' has {given}"));
    }
    let ty = watched.map(|value| ir.ty(value)).or(outputs.first().copied()).ok_or("the function has no result")?;
    let mut watch = watched.map(|value| Watch { ir, value, last: None });
    let returned = {
        let mut machine = Machine::new(ir, Limits { fuel: MARKING_FUEL, ..Limits::default() });
        if let Some(watch) = &mut watch {
            machine.observe(watch);
        }
        let mut arguments = Vec::new();
        for (text, &ty) in settings.arguments.iter().zip(&inputs) {
            let misfit = |cause: String| format!("the argument '{text:.40}' does not fit: {cause}");
            let data = parse_literal(text, Some(ty)).map_err(misfit)?;
            arguments.push(machine.argument(ty, &data).map_err(|stop| misfit(format!("it {}", stop.message)))?);
        }
        match machine.call(function, arguments) {
            Ok(results) => results.first().map(|result| machine.read(result, ty)),
            Err(stop) if stop.kind == StopKind::Trap => return Ok(Computed::Trap(stop.describe(ir))),
            Err(stop) => return Err(format!("the program cannot be run: {}", stop.describe(ir))),
        }
    };
    match watch.map_or(returned, |watch| watch.last).ok_or("the value is never computed with these arguments")? {
        Ok(data) if data.len() > MAX_ELEMENTS => Err(format!("the value has over {MAX_ELEMENTS} elements to type")),
        Ok(data) if data.has_poison() => Ok(Computed::Poison),
        Ok(data) => Ok(Computed::Value(data, ty)),
        Err(_) => Err(format!("a value of type {ty} cannot be typed")),
    }
}

fn agree(guess: &Tensor, truth: &Tensor) -> bool {
    let is_close = |index| {
        let (guess, truth) = (guess.f64_at(index), truth.f64_at(index));
        let is_near = truth.is_finite() && (guess - truth).abs() <= truth.abs() * FLOAT_TOLERANCE;
        is_near || guess == truth || (guess.is_nan() && truth.is_nan())
    };
    let is_same =
        |index| if truth.element().is_float() { is_close(index) } else { guess.bits(index) == truth.bits(index) };
    (guess.shape(), guess.element()) == (truth.shape(), truth.element())
        && (0..truth.len() * truth.element().parts()).all(is_same)
}

impl Session {
    /// Of a page that is as its author set it up. An error is the author's.
    pub(super) fn right_value(&self) -> Result<Computed, String> {
        let (ir, settings) = (&self.timeline.scene.after.ir, &self.page().ok_or("the page is gone")?.settings);
        if self.module.is_broken {
            return Err("the IR has errors, so it cannot be run".into());
        }
        let Some(Answer::Result(Some(query))) = &settings.answer else { return compute(ir, settings, None) };
        let value = match self.found_by(query)[..] {
            [Entity::Value(value)] => Some(value),
            [Entity::Op(op)] => ir.results(op).next(),
            _ => None,
        };
        compute(ir, settings, Some(value.ok_or("the answer's query must find exactly one value")?))
    }

    /// Also says whether the verdict tells the value. What is no guess at all gets another go.
    pub(super) fn mark_value(&self, typed: &str) -> Result<(Verdict, bool), String> {
        let word = typed.trim().replace('−', "-").to_lowercase();
        let is_word = ["", "trap", "poison"].contains(&&*word);
        let (is_right, truth) = match self.trying(None).right_value()? {
            Computed::Trap(cause) => (word == "trap", vec![plain(format!("It traps: {cause}."))]),
            Computed::Poison => (word == "poison", vec![plain("It is poison.")]),
            Computed::Value(data, ty) => {
                let is_right = match parse_literal(&word, Some(ty)) {
                    Ok(guess) => agree(&guess, &data),
                    Err(_) if is_word => false,
                    Err(cause) => return Ok((verdict(false, vec![(Tone::Warning, vec![plain(cause + ".")])]), false)),
                };
                let text = nested(data.shape(), ["[", "]"], &mut |index| show_element(&data, index));
                (is_right, vec![plain("It is "), code(text), plain(".")])
            }
        };
        let mut marked = verdict(is_right, vec![(if is_right { Tone::Rewrite } else { Tone::Plain }, truth)]);
        if word.is_empty() {
            marked.headline = "Nothing was typed.".into();
        }
        Ok((marked, true))
    }
}
