//! Dense tensors and vectors: plain data, shared and copied on write.

use super::strided::count;
use super::{Datum, Element};
use crate::ir::FloatKind;
use std::cell::Cell;
use std::rc::Rc;

/// `f32` and `f64` are held as such, and all else as bits. The parts of a complex number alternate.
#[derive(Clone, Debug)]
pub enum Buffer {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Makes a buffer of the same kind from the items of one.
macro_rules! map_items {
    ($buffer:expr, $items:ident => $made:expr) => {
        match $buffer {
            Buffer::U8($items) => Buffer::U8($made),
            Buffer::U16($items) => Buffer::U16($made),
            Buffer::U32($items) => Buffer::U32($made),
            Buffer::U64($items) => Buffer::U64($made),
            Buffer::F32($items) => Buffer::F32($made),
            Buffer::F64($items) => Buffer::F64($made),
        }
    };
}

impl Buffer {
    #[inline]
    fn set(&mut self, index: usize, bits: u64) {
        match self {
            Self::U8(items) => items[index] = bits as u8,
            Self::U16(items) => items[index] = bits as u16,
            Self::U32(items) => items[index] = bits as u32,
            Self::U64(items) => items[index] = bits,
            Self::F32(items) => items[index] = f32::from_bits(bits as u32),
            Self::F64(items) => items[index] = f64::from_bits(bits),
        }
    }

    fn zeros(element: Element, scalars: usize) -> Self {
        match (element.part(), element.part().bytes()) {
            (Element::Float(FloatKind::F32), _) => Self::F32(vec![0.0; scalars]),
            (Element::Float(FloatKind::F64), _) => Self::F64(vec![0.0; scalars]),
            (_, 1) => Self::U8(vec![0; scalars]),
            (_, 2) => Self::U16(vec![0; scalars]),
            (_, 4) => Self::U32(vec![0; scalars]),
            _ => Self::U64(vec![0; scalars]),
        }
    }
}

thread_local! {
    static LIVE_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// The bytes of all this thread's tensors.
pub(super) fn live_bytes() -> u64 {
    LIVE_BYTES.get()
}

/// Counts towards `live_bytes` while it lives.
#[derive(Debug)]
struct Claim(u64);

impl Claim {
    fn new(bytes: u64) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + bytes);
        Self(bytes)
    }
}

impl Clone for Claim {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.0);
    }
}

#[derive(Clone, Debug)]
struct Contents {
    buffer: Buffer,
    /// A flag for each element, or empty while none is poison.
    poison: Vec<bool>,
    poison_count: usize,
    _claim: Claim,
}

/// As plain data, a scalar is a tensor of rank 0.
#[derive(Clone, Debug)]
pub struct Tensor {
    element: Element,
    shape: Vec<usize>,
    contents: Rc<Contents>,
}

impl Tensor {
    /// No constructor checks the memory limit: see `Machine::reserve`.
    pub fn new(element: Element, shape: &[usize], buffer: Buffer) -> Self {
        let _claim = Claim::new(count(shape) as u64 * element.bytes() as u64);
        let contents = Rc::new(Contents { buffer, poison: Vec::new(), poison_count: 0, _claim });
        Self { element, shape: shape.to_vec(), contents }
    }

    pub fn zeros(element: Element, shape: &[usize]) -> Self {
        Self::new(element, shape, Buffer::zeros(element, count(shape) * element.parts()))
    }

    pub fn poison(element: Element, shape: &[usize]) -> Self {
        let mut tensor = Self::zeros(element, shape);
        let contents = Rc::make_mut(&mut tensor.contents);
        (contents.poison, contents.poison_count) = (vec![true; count(shape)], count(shape));
        tensor
    }

    pub fn from_bits(element: Element, shape: &[usize], scalars: impl IntoIterator<Item = u64>) -> Self {
        let mut buffer = Buffer::zeros(element, count(shape) * element.parts());
        (0..count(shape) * element.parts()).zip(scalars).for_each(|(index, bits)| buffer.set(index, bits));
        Self::new(element, shape, buffer)
    }

    pub fn scalar(element: Element, bits: u64) -> Self {
        Self::from_bits(element, &[], [bits])
    }

    pub fn splat(element: Element, shape: &[usize], value: &Datum) -> Self {
        let mut one = Self::zeros(element, &[]);
        one.set(0, value);
        one.select(shape, std::iter::repeat_n(0, count(shape)))
    }

    pub fn element(&self) -> Element {
        self.element
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn len(&self) -> usize {
        count(&self.shape)
    }

    pub fn buffer(&self) -> &Buffer {
        &self.contents.buffer
    }

    pub fn buffer_mut(&mut self) -> &mut Buffer {
        &mut Rc::make_mut(&mut self.contents).buffer
    }

    pub fn as_f32(&self) -> Option<&[f32]> {
        if let (Element::F32, Buffer::F32(items)) = (self.element, self.buffer()) { Some(items) } else { None }
    }

    /// Whether a write would copy it.
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.contents) > 1
    }

    /// The shape must have as many elements.
    pub fn reshaped(&self, shape: &[usize]) -> Self {
        Self { element: self.element, shape: shape.to_vec(), contents: self.contents.clone() }
    }

    /// The element must be held in the same kind of buffer.
    pub fn with_element(&self, element: Element) -> Self {
        Self { element, ..self.clone() }
    }

    /// Here and in the next three, the index counts scalars: a complex element is two.
    #[inline]
    pub fn bits(&self, index: usize) -> u64 {
        match &self.contents.buffer {
            Buffer::U8(items) => items[index].into(),
            Buffer::U16(items) => items[index].into(),
            Buffer::U32(items) => items[index].into(),
            Buffer::U64(items) => items[index],
            Buffer::F32(items) => items[index].to_bits().into(),
            Buffer::F64(items) => items[index].to_bits(),
        }
    }

    #[inline]
    pub fn set_bits(&mut self, index: usize, bits: u64) {
        self.buffer_mut().set(index, bits);
    }

    #[inline]
    pub fn f64_at(&self, index: usize) -> f64 {
        self.element.to_f64(self.bits(index))
    }

    #[inline]
    pub fn i64_at(&self, index: usize) -> i64 {
        self.element.to_i64(self.bits(index))
    }

    #[inline]
    pub fn has_poison(&self) -> bool {
        self.contents.poison_count > 0
    }

    #[inline]
    pub fn is_poison(&self, index: usize) -> bool {
        self.has_poison() && self.contents.poison[index]
    }

    #[inline]
    pub fn get(&self, index: usize) -> Datum {
        match self.element {
            _ if self.is_poison(index) => Datum::Poison,
            Element::Complex(_) => Datum::tuple([0, 1].map(|part| Datum::Bits(self.bits(2 * index + part))).into()),
            _ => Datum::Bits(self.bits(index)),
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: &Datum) {
        let is_poison = match (value, self.element) {
            (Datum::Bits(bits), Element::Int { .. } | Element::Float(_)) => {
                self.set_bits(index, *bits);
                false
            }
            (Datum::Tuple(parts), Element::Complex(_)) if let [Datum::Bits(re), Datum::Bits(im)] = parts[..] => {
                self.set_bits(2 * index, re);
                self.set_bits(2 * index + 1, im);
                false
            }
            _ => true,
        };
        if is_poison != self.is_poison(index) {
            self.flip_poison(index);
        }
    }

    fn flip_poison(&mut self, index: usize) {
        let contents = Rc::make_mut(&mut self.contents);
        if contents.poison.is_empty() {
            contents.poison = vec![false; count(&self.shape)];
        }
        contents.poison[index] ^= true;
        if contents.poison[index] { contents.poison_count += 1 } else { contents.poison_count -= 1 }
    }

    pub fn copy_element(&mut self, to: usize, source: &Self, from: usize) {
        self.set(to, &source.get(from));
    }

    /// The elements at these positions, of which there must be as many as the shape has.
    pub fn select(&self, shape: &[usize], positions: impl Iterator<Item = usize>) -> Self {
        if self.has_poison() || self.element.parts() > 1 {
            let mut made = Self::zeros(self.element, shape);
            positions.enumerate().for_each(|(to, from)| made.copy_element(to, self, from));
            return made;
        }
        Self::new(self.element, shape, map_items!(self.buffer(), items => positions.map(|at| items[at]).collect()))
    }
}

/// Bit for bit, with poison equal to poison.
impl PartialEq for Tensor {
    fn eq(&self, other: &Self) -> bool {
        let parts = self.element.parts();
        let is_same = |index: usize| match (self.is_poison(index / parts), other.is_poison(index / parts)) {
            (false, false) => self.bits(index) == other.bits(index),
            (first, second) => first == second,
        };
        self.element == other.element && self.shape == other.shape && (0..self.len() * parts).all(is_same)
    }
}
