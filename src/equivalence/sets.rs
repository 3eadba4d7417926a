//! The sets of arguments that a module is tried on.

use super::Trial;
use crate::interpreter::{Element, Spread, Tensor, parse_literal, seeded};
use crate::ir::{Ir, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Past this, a finite float overflows or swallows the rest of a sum, so that the order of the sum decides the result.
const HUGE: f64 = 1e30;
const MAX_LANDMARKS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Ordinary,
    Extreme,
    /// Extreme integers, but floats that a sum over a tensor survives: one NaN would hide all else.
    Wide,
    /// Each number is the same.
    All(i8),
    /// Scalars are at or beside the module's own constants, where a comparison is most likely to be off by one.
    Landmarks,
}

pub struct Sets<'a> {
    types: &'a [Type],
    trial: &'a Trial,
    given: Vec<Tensor>,
    landmarks: Vec<i64>,
    /// The module lets a compiler assume that there are no infinities or NaNs, or reorder scalar arithmetic.
    has_fast_math: bool,
}

impl<'a> Sets<'a> {
    pub fn new(ir: &Ir, entry: &str, types: &'a [Type], trial: &'a Trial) -> Result<Self, String> {
        if trial.arguments.len() > types.len() {
            return Err(format!("{} arguments are given, and @{entry} takes {}", trial.arguments.len(), types.len()));
        }
        let read = |(index, (text, &ty)): (usize, (&String, &Type))| {
            parse_literal(text, Some(ty)).map_err(|why| format!("argument {} of @{entry}: {why}", index + 1))
        };
        let given = trial.arguments.iter().zip(types).enumerate().map(read).collect::<Result<_, _>>()?;
        let constants = ir.walk(ir.root()).flat_map(|op| ir.results(op)).filter_map(|value| ir.constant(value));
        let numbers = constants.filter_map(|it| it.as_i64().or(it.as_f64().map(|number| number as i64)));
        let landmarks = IndexSet::<_, FxBuildHasher>::from_iter(numbers.chain([0])).into_iter().take(MAX_LANDMARKS);
        let has_fast_math = ir.source().split("fastmath<").skip(1).any(|flags| !flags.starts_with("none"));
        Ok(Self { types, trial, given, landmarks: landmarks.collect(), has_fast_math })
    }

    pub fn count(&self) -> usize {
        if self.given.len() == self.types.len() { 1 } else { self.trial.sets }
    }

    /// The plainest come first, since the first difference is the one shown.
    pub fn draw(&self, number: usize) -> Result<(Kind, Vec<Tensor>), String> {
        let kind = match (number, number % 4) {
            (1, _) => Kind::All(-1),
            (3, _) => Kind::All(0),
            (_, 0) => Kind::Ordinary,
            (_, 1) if self.types.iter().any(|ty| !ty.is_shaped()) => Kind::Landmarks,
            (_, 2) if self.types.iter().any(|ty| ty.is_shaped()) => Kind::Wide,
            _ => Kind::Extreme,
        };
        let seed = self.trial.seed.wrapping_add(number as u64);
        let drawn = (self.given.len()..self.types.len()).map(|position| self.argument(kind, seed, position));
        Ok((kind, self.given.iter().cloned().map(Ok).chain(drawn).collect::<Result<_, _>>()?))
    }

    fn argument(&self, kind: Kind, seed: u64, position: usize) -> Result<Tensor, String> {
        let ty = self.types[position];
        let mut data = seeded(
            ty,
            seed,
            position,
            if matches!(kind, Kind::Extreme | Kind::Wide) { Spread::Extreme } else { Spread::Ordinary },
        )?;
        let element = data.element();
        // A quantized number has a range of its own.
        if ty.element_or_self().dialect_name().is_some() {
            return Ok(data);
        }
        let is_int = matches!(element, Element::Int { .. });
        let bits_of = |number: i64| if is_int { element.wrap(number) } else { element.round(number as f64) };
        let is_unfair = |number: f64| match number.is_finite() {
            true => number.abs() > HUGE && (self.has_fast_math || self.types.iter().any(|ty| ty.is_shaped())),
            false => self.has_fast_math,
        };
        for index in 0..data.len() * element.parts() {
            match kind {
                Kind::All(number) => data.set_bits(index, bits_of(number.into())),
                Kind::Landmarks if !ty.is_shaped() => {
                    let random = (seed ^ (position as u64) << 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
                    let landmark = self.landmarks[(random / 4) as usize % self.landmarks.len()];
                    data.set_bits(index, bits_of(landmark.wrapping_add([0, 0, 1, -1][random as usize % 4])));
                }
                Kind::Extreme if !is_int && is_unfair(data.f64_at(index)) => data.set_bits(index, bits_of(200)),
                Kind::Wide if !is_int && data.f64_at(index).abs() != 1.0 => {
                    let number = data.f64_at(index);
                    data.set_bits(
                        index,
                        element.round(if number.is_nan() { 1.0 } else { number.clamp(-100.0, 100.0) / 16.0 }),
                    );
                }
                _ => {}
            }
        }
        Ok(data)
    }
}
