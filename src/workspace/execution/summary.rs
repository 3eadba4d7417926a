//! What is kept of a value that an execution made: itself if it is small, or else its range and a heat map.

use super::heat::Grid;
use crate::interpreter::{Datum, Element, Limits, Machine, Tensor, nested, real_values, show_element};
use crate::ir::{Ir, Type};
use crate::syntax::short_number;
use crate::workspace::inspector::remark;
use crate::workspace::phrasing::{code, counted, grouped, plain};
use crate::workspace::protocol::{Entry, ShownValue, Tone};
use std::rc::Rc;

/// A tensor with no more elements is kept whole.
const MAX_KEPT: usize = 64;
/// One with no more is spelled out beside its op.
const MAX_LISTED: usize = 4;
/// Columns and rows of the heat map beside an op.
const SMALL_GRID: (usize, usize) = (16, 4);

#[derive(Clone)]
pub enum Seen {
    Kept(Datum),
    Summary(Rc<Summary>),
    Words(Rc<str>),
}

pub struct Summary {
    shape: Vec<usize>,
    count: usize,
    /// Of the finite elements: the least and the greatest, exactly and in short.
    range: Option<[(String, String); 2]>,
    nans: usize,
    infinities: usize,
    poisons: usize,
    grid: Grid,
    /// The first elements, or all in their brackets.
    elements: String,
    /// Those of a quantized tensor as they are stored, and their range. All else is of the numbers that they stand for.
    stored: Option<(String, [i64; 2])>,
}

/// A complex number goes by its magnitude.
fn number_at(tensor: &Tensor, index: usize) -> f64 {
    match tensor.element() {
        Element::Complex(_) => match (tensor.f64_at(2 * index), tensor.f64_at(2 * index + 1)) {
            (real, imaginary) if real.is_nan() || imaginary.is_nan() => f64::NAN,
            (real, imaginary) => libm::hypot(real, imaginary),
        },
        _ => tensor.f64_at(index),
    }
}

fn short_element(tensor: &Tensor, index: usize) -> String {
    match tensor.element() {
        Element::Float(_) if !tensor.is_poison(index) => short_number(tensor.f64_at(index)),
        _ => show_element(tensor, index),
    }
}

fn spelled(tensor: &Tensor, show: fn(&Tensor, usize) -> String) -> String {
    match tensor.len() {
        0 => "[]".into(),
        1..=MAX_KEPT => nested(tensor.shape(), ["[", "]"], &mut |index| show(tensor, index)),
        _ => format!("[{}, …]", (0..8).map(|index| show(tensor, index)).collect::<Vec<_>>().join(", ")),
    }
}

fn reals(ir: &Ir, tensor: &Tensor, ty: Type) -> Option<Tensor> {
    real_values(&mut Machine::new(ir, Limits::default()), tensor, ty)
}

fn stored_range(tensor: &Tensor) -> [i64; 2] {
    let stored = (0..tensor.len()).map(|index| tensor.i64_at(index));
    stored.fold([i64::MAX, i64::MIN], |[low, high], number| [low.min(number), high.max(number)])
}

impl Summary {
    fn of(ir: &Ir, given: &Tensor, ty: Type) -> Self {
        let real = reals(ir, given, ty);
        let tensor = real.as_ref().unwrap_or(given);
        let (has_poison, floats) = (tensor.has_poison(), tensor.as_f32().filter(|all| all.len() == tensor.len()));
        let (mut least, mut greatest) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0));
        let (mut nans, mut infinities, mut poisons) = (0, 0, 0);
        let grid = Grid::of(tensor.shape(), |index| {
            if has_poison && tensor.is_poison(index) {
                poisons += 1;
                return None;
            }
            let number = floats.map_or_else(|| number_at(tensor, index), |all| all[index].into());
            if number.is_finite() {
                least = if number < least.0 { (number, index) } else { least };
                greatest = if number > greatest.0 { (number, index) } else { greatest };
            } else {
                *if number.is_nan() { &mut nans } else { &mut infinities } += 1;
            }
            Some(number)
        });
        let end = |(_, index)| (show_element(tensor, index), short_element(tensor, index));
        Self {
            shape: tensor.shape().to_vec(),
            count: tensor.len(),
            range: (least.0 <= greatest.0).then(|| [end(least), end(greatest)]),
            nans,
            infinities,
            poisons,
            grid,
            elements: spelled(tensor, show_element),
            stored: real.is_some().then(|| (spelled(given, show_element), stored_range(given))),
        }
    }

    fn oddities(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let counts = [(self.nans, "NaN"), (self.infinities, "infinite"), (self.poisons, "poison")];
        counts.into_iter().filter(|&(count, _)| count > 0)
    }

    fn brief(&self) -> String {
        let is_plain = self.oddities().next().is_none();
        let range = self.range.as_ref().map(|[low, high]| match low.0 == high.0 {
            true if is_plain => format!("all {}", low.1),
            true => low.1.clone(),
            false => format!("{} to {}", low.1, high.1),
        });
        let odd = self.oddities().map(|(count, what)| match count == self.count {
            true => format!("all {what}"),
            false => format!("{} {what}", grouped(count)),
        });
        let stored = match self.stored {
            Some((_, [low, high])) if low < high => format!("{low} to {high} → "),
            Some((_, [low, _])) => format!("{low} → "),
            None => String::new(),
        };
        stored + &odd.chain(range).collect::<Vec<_>>().join(", ")
    }

    fn entries(&self) -> Vec<Entry> {
        let field = |key: &str, text| Entry::Field(key.into(), text);
        let mut entries = Vec::new();
        if self.count > 1 {
            let sizes: Vec<String> = self.shape.iter().map(usize::to_string).collect();
            entries.push(Entry::Heat(self.grid.heat_map(), self.brief()));
            entries.push(field("Shape", vec![code(sizes.join(" × "))]));
            let range = self.range.iter().map(|[low, high]| vec![code(&low.0), plain(" to "), code(&high.0)]);
            entries.extend(range.map(|range| field("Range", range)));
            entries.extend(self.oddities().map(|(count, what)| field(what, vec![plain(counted(count, "element"))])));
        }
        if let Some((stored, _)) = &self.stored {
            entries.extend([remark("Stored as"), Entry::Preformatted(stored.clone()), remark("which stands for")]);
        }
        entries.push(Entry::Preformatted(self.elements.clone()));
        entries
    }
}

/// Whether holding the datum holds only a few bytes.
fn is_light(datum: &Datum) -> bool {
    match datum {
        Datum::Tensor(tensor) => tensor.len() <= MAX_KEPT,
        Datum::Tuple(fields) => fields.len() <= 8 && fields.iter().all(is_light),
        Datum::MemRef(_) => false,
        _ => true,
    }
}

impl Seen {
    /// Adds the number of elements that it looks at to `work`. A memref is only described, as its contents will change.
    #[inline]
    pub fn of(machine: &Machine, datum: &Datum, ty: Type, work: &mut u64) -> Self {
        match datum {
            _ if is_light(datum) => Self::Kept(datum.clone()),
            Datum::Tensor(tensor) => {
                *work += tensor.len() as u64;
                Self::Summary(Rc::new(Summary::of(machine.ir, tensor, ty)))
            }
            Datum::MemRef(memref) => {
                let sizes: Vec<String> = memref.view.sizes.iter().map(usize::to_string).collect();
                Self::Words(format!("memref {}", sizes.join("×")).trim_end().into())
            }
            _ => Self::Words(machine.show(datum, ty).into()),
        }
    }

    /// As `of`, but with what a memref holds now.
    pub fn with_contents(machine: &Machine, datum: &Datum, ty: Type, work: &mut u64) -> Self {
        let Datum::MemRef(memref) = datum else { return Self::of(machine, datum, ty, work) };
        match machine.read_memref(memref) {
            Ok(contents) => Self::of(machine, &contents.into(), ty, work),
            Err(_) => Self::Words("unreadable".into()),
        }
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Kept(Datum::Bits(_)) => 32,
            Self::Kept(_) | Self::Words(_) => 512,
            Self::Summary(_) => 3072,
        }
    }

    pub fn has_nan(&self, ty: Type) -> bool {
        match self {
            Self::Kept(Datum::Bits(bits)) => ty.is_float() && Element::of(ty).is_ok_and(|it| it.to_f64(*bits).is_nan()),
            Self::Kept(Datum::Tensor(tensor)) => {
                tensor.element().part().is_float()
                    && (0..tensor.len()).any(|index| !tensor.is_poison(index) && number_at(tensor, index).is_nan())
            }
            Self::Summary(summary) => summary.nans > 0,
            _ => false,
        }
    }

    /// The elements, if they are at hand. A plain scalar has none.
    fn tensor(&self, ir: &Ir, ty: Type) -> Option<Tensor> {
        match self {
            Self::Kept(Datum::Tensor(tensor)) => Some(Tensor::clone(tensor)),
            Self::Kept(Datum::Bits(bits)) => {
                Some(Tensor::scalar(Element::of(ty).ok()?, *bits)).filter(|stored| reals(ir, stored, ty).is_some())
            }
            _ => None,
        }
    }

    fn summary(&self, ir: &Ir, ty: Type) -> Option<Rc<Summary>> {
        match self {
            Self::Summary(summary) => Some(summary.clone()),
            _ => Some(Rc::new(Summary::of(ir, &self.tensor(ir, ty)?, ty))),
        }
    }

    /// In a few words.
    pub fn text(&self, ir: &Ir, ty: Type) -> String {
        match (self, self.tensor(ir, ty)) {
            (_, Some(tensor)) if tensor.len() <= MAX_LISTED => match reals(ir, &tensor, ty) {
                Some(real) => format!("{} → {}", spelled(&tensor, show_element), spelled(&real, short_element)),
                None => spelled(&tensor, if tensor.len() == 1 { show_element } else { short_element }),
            },
            (_, Some(tensor)) => Summary::of(ir, &tensor, ty).brief(),
            (Self::Kept(datum), None) => Machine::new(ir, Limits::default()).show(datum, ty),
            (Self::Summary(summary), None) => summary.brief(),
            (Self::Words(words), None) => words.to_string(),
        }
    }

    pub fn beside_op(&self, ir: &Ir, ty: Type) -> ShownValue {
        let summary = self.summary(ir, ty).filter(|summary| summary.count > 1);
        ShownValue {
            text: self.text(ir, ty),
            tone: if self.has_nan(ty) { Tone::Error } else { Tone::Plain },
            heat: summary.map(|summary| summary.grid.shrunk(SMALL_GRID).heat_map()),
        }
    }

    /// For the inspector. Empty if `text` says it all.
    pub fn details(&self, ir: &Ir, ty: Type) -> Vec<Entry> {
        let summary = self.summary(ir, ty).filter(|summary| summary.count > 1 || summary.stored.is_some());
        summary.map_or_else(Vec::new, |summary| summary.entries())
    }
}
