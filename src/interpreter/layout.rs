//! How values lie in memory: little-endian, and aligned as on x86-64.
//!
//! Each row of a vector is padded to a power of two, and lanes of less than a byte are packed, as in LLVM.

use super::memory::Memory;
use super::site::static_shape;
use super::strided::count;
use super::{Datum, Element, Machine, OrMalformed, Outcome, Tensor, cannot_run};
use crate::dialects::llvm::types::{as_array, fields, is_packed};
use crate::ir::{Int, Type};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Layout {
    /// With the padding that an array of them has.
    pub size: u64,
    align: u64,
    pub parts: Parts,
}

#[derive(Clone, Debug)]
pub enum Parts {
    /// The bytes that it takes, and the mask of its width.
    Scalar(usize, u64),
    Wide(u32),
    Vector(Element, Vec<usize>),
    Array(Rc<Layout>, u64),
    /// Each field with its offset.
    Struct(Vec<(u64, Layout)>),
}

/// So that no size overflows.
const MAX_BYTES: u64 = 1 << 48;

/// The distance between the lanes of a vector.
pub fn lane_bits(element: Element) -> u64 {
    if let width @ (1 | 2 | 4) = element.width() { width.into() } else { 8 * element.bytes() as u64 }
}

impl Layout {
    pub fn of(ty: Type) -> Outcome<Self> {
        let layout = if let Some((item, length)) = as_array(ty) {
            Self::array(Self::of(item)?, length as u64)
        } else if let Some(fields) = fields(ty) {
            let (mut size, mut align, mut placed) = (0u64, 1, Vec::new());
            for field in fields {
                let field = Self::of(field.as_type().or_malformed()?)?;
                let field_align = if is_packed(ty) { 1 } else { field.align };
                let offset = size.next_multiple_of(field_align);
                (size, align) = ((offset + field.size).min(MAX_BYTES), align.max(field_align));
                placed.push((offset, field));
            }
            Self { size: size.next_multiple_of(align), align, parts: Parts::Struct(placed) }
        } else if let Some(width @ 65..) = ty.int_width() {
            Self { size: u64::from(width.div_ceil(128)) * 16, align: 16, parts: Parts::Wide(width) }
        } else if ty.is_vector() {
            Self::of_lanes(Element::of(ty)?, &static_shape(ty)?)
        } else if ty.is_shaped() {
            return Err(cannot_run(format_args!("keeps a {ty} in memory")));
        } else {
            Self::of_lanes(Element::of(ty)?, &[])
        };
        if layout.size < MAX_BYTES {
            Ok(layout)
        } else {
            Err(cannot_run(format_args!("works on {ty}, which is too large")))
        }
    }

    /// A scalar, or a vector of this shape.
    pub fn of_lanes(element: Element, lanes: &[usize]) -> Self {
        let bytes = element.bytes() as u64;
        match (lanes.split_last(), element) {
            (None, Element::Complex(_)) => Self::array(Self::of_lanes(element.part(), &[]), 2),
            (None, _) => Self { size: bytes, align: bytes, parts: Parts::Scalar(bytes as usize, element.wrap(-1)) },
            (Some((&last, outer)), _) => {
                let align =
                    (last as u64).saturating_mul(lane_bits(element)).div_ceil(8).min(MAX_BYTES).next_power_of_two();
                let size = align.saturating_mul(count(outer) as u64);
                Self { size, align, parts: Parts::Vector(element, lanes.to_vec()) }
            }
        }
    }

    fn array(item: Self, length: u64) -> Self {
        // An empty item counts as a byte against the limit, so that a walk over the items ends.
        let size = if length >= MAX_BYTES { MAX_BYTES } else { item.size.saturating_mul(length) };
        Self { size, align: item.align, parts: Parts::Array(Rc::new(item), length) }
    }

    /// How many scalars and aggregates a value is made of, saturated.
    pub fn weight(&self) -> u64 {
        match &self.parts {
            Parts::Scalar(..) => 1,
            Parts::Wide(_) => self.size,
            Parts::Vector(_, shape) => count(shape) as u64,
            Parts::Array(item, length) => item.weight().saturating_mul(*length).saturating_add(1),
            Parts::Struct(fields) => fields.iter().map(|field| field.1.weight()).fold(1, u64::saturating_add),
        }
    }

    /// The value whose scalars are all zero, or all poison.
    pub fn filled(&self, is_poison: bool) -> Datum {
        match &self.parts {
            Parts::Scalar(..) | Parts::Wide(_) if is_poison => Datum::Poison,
            Parts::Scalar(..) => Datum::Bits(0),
            Parts::Wide(width) => Datum::Wide(Rc::new(Int::zero(*width))),
            Parts::Vector(element, shape) if is_poison => Tensor::poison(*element, shape).into(),
            Parts::Vector(element, shape) => Tensor::zeros(*element, shape).into(),
            Parts::Array(item, length) => Datum::tuple(vec![item.filled(is_poison); *length as usize]),
            Parts::Struct(fields) => Datum::tuple(fields.iter().map(|field| field.1.filled(is_poison)).collect()),
        }
    }

    /// What is loaded to get one lane of a vector: the lane, or the byte around it.
    fn unit(element: Element) -> Self {
        Self::of_lanes(if element.width() < 8 { Element::Int { width: 8, unsigned: true } } else { element }, &[])
    }

    /// For each lane of a vector, the offset of its unit and its shift in that.
    fn lane_places(&self, element: Element, shape: &[usize]) -> impl Iterator<Item = (u64, u64)> {
        let (row, align, step) = (shape.last().map_or(1, |&row| row as u64), self.align, lane_bits(element));
        (0..count(shape) as u64).map(move |lane| (lane / row * align + lane % row * step / 8, lane % row * step % 8))
    }

    #[inline]
    pub fn load(&self, memory: &Memory, address: u64) -> Outcome<Datum> {
        let Parts::Scalar(size, mask) = self.parts else { return self.load_parts(memory, address) };
        Ok(match memory.load(address, size)? {
            Datum::Bits(bits) => Datum::Bits(bits & mask),
            poison => poison,
        })
    }

    fn load_parts(&self, memory: &Memory, address: u64) -> Outcome<Datum> {
        let at = |offset: u64| address.wrapping_add(offset);
        Ok(match &self.parts {
            Parts::Scalar(..) => self.load(memory, address)?,
            Parts::Wide(width) => {
                let bytes = (0..width.div_ceil(8)).map(|byte| Ok(memory.load(at(byte.into()), 1)?.bits().ok()));
                let bytes = bytes.map(|byte: Outcome<Option<u64>>| Ok(byte?.map(|byte| byte as u8)));
                let bytes = bytes.collect::<Outcome<Option<Vec<u8>>>>()?;
                bytes.map_or(Datum::Poison, |bytes| Datum::Wide(Rc::new(Int::from_le_bytes(*width, &bytes))))
            }
            Parts::Vector(element, shape) => {
                let (unit, mut vector) = (Self::unit(*element), Tensor::zeros(*element, shape));
                for (lane, (offset, shift)) in self.lane_places(*element, shape).enumerate() {
                    match unit.load(memory, at(offset))? {
                        Datum::Bits(bits) => vector.set_bits(lane, element.wrap((bits >> shift) as i64)),
                        other => vector.set(lane, &other),
                    }
                }
                vector.into()
            }
            Parts::Array(item, length) => Datum::tuple(
                (0..*length).map(|index| item.load(memory, at(index * item.size))).collect::<Outcome<_>>()?,
            ),
            Parts::Struct(fields) => Datum::tuple(
                fields.iter().map(|(offset, field)| field.load(memory, at(*offset))).collect::<Outcome<_>>()?,
            ),
        })
    }

    #[inline]
    pub fn store(&self, memory: &mut Memory, address: u64, value: &Datum) -> Outcome<()> {
        if let Parts::Scalar(size, _) = self.parts {
            memory.store(address, size, value)
        } else {
            self.store_parts(memory, address, value)
        }
    }

    fn store_parts(&self, memory: &mut Memory, address: u64, value: &Datum) -> Outcome<()> {
        let at = |offset: u64| address.wrapping_add(offset);
        match (&self.parts, value) {
            (Parts::Wide(_), Datum::Wide(int)) => {
                let mut bytes = Vec::new();
                int.write_le_bytes(&mut bytes);
                (0..).zip(bytes).try_for_each(|(offset, byte)| memory.store(at(offset), 1, &Datum::Bits(byte.into())))
            }
            (Parts::Vector(element, shape), Datum::Tensor(vector)) if vector.len() == count(shape) => {
                let (unit, mut so_far) = (Self::unit(*element), Datum::Poison);
                self.lane_places(*element, shape).enumerate().try_for_each(|(lane, (offset, shift))| {
                    so_far = match (vector.get(lane), &so_far) {
                        (value, _) if shift == 0 => value,
                        (Datum::Bits(bits), Datum::Bits(lower)) => Datum::Bits(bits << shift | lower),
                        _ => Datum::Poison,
                    };
                    unit.store(memory, at(offset), &so_far)
                })
            }
            (Parts::Array(item, _), Datum::Tuple(items)) => {
                (0..).zip(items.iter()).try_for_each(|(index, value)| item.store(memory, at(index * item.size), value))
            }
            (Parts::Struct(fields), Datum::Tuple(values)) => {
                let mut pairs = fields.iter().zip(values.iter());
                pairs.try_for_each(|((offset, field), value)| field.store(memory, at(*offset), value))
            }
            _ => memory.fill(address, self.size, &Datum::Poison),
        }
    }
}

impl Machine<'_> {
    /// Pays for making or walking a whole value of this layout.
    #[inline]
    pub(super) fn pay_for(&mut self, layout: &Layout) -> Outcome<()> {
        if let Parts::Scalar(..) = layout.parts {
            return Ok(());
        }
        let weight = layout.weight();
        self.make_room(weight.saturating_mul(16))?;
        self.charge(weight)
    }
}
