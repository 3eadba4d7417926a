//! Constants of tensor and vector types, as little-endian bytes.

use super::{Attr, AttrKind, Float, Int, Type, TypeKind};

/// Each scalar takes whole bytes, an `i1` too. If all elements are equal, only one is stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dense {
    ty: Type,
    bytes: Box<[u8]>,
}

impl Dense {
    /// The scalar type of an element and their number: two for a complex element, else one.
    pub fn scalars_of(element: Type) -> (Type, usize) {
        match element.kind() {
            TypeKind::Complex(part) => (*part, 2),
            _ => (element, 1),
        }
    }

    /// The bytes that one element takes; `None` unless it is a number.
    pub fn element_size(element: Type) -> Option<usize> {
        let (scalar, count) = Self::scalars_of(element);
        Some(scalar.bit_width()?.div_ceil(8).max(1) as usize * count)
    }

    /// `bytes` holds every element of `ty`, or one for all.
    pub fn from_bytes(ty: Type, mut bytes: Vec<u8>) -> Self {
        let size = Self::element_size(ty.element_or_self()).unwrap_or(1);
        if bytes.len() > size && bytes[size..] == bytes[..bytes.len() - size] {
            bytes.truncate(size);
        }
        Self { ty, bytes: bytes.into() }
    }

    /// From every element or one for all, each as wide as the element type.
    pub fn from_ints(ty: Type, values: impl IntoIterator<Item = Int>) -> Self {
        let mut bytes = Vec::new();
        values.into_iter().for_each(|value| Self::push_int(&mut bytes, &value));
        Self::from_bytes(ty, bytes)
    }

    pub fn from_floats(ty: Type, values: impl IntoIterator<Item = Float>) -> Self {
        let mut bytes = Vec::new();
        values.into_iter().for_each(|value| Self::push_float(&mut bytes, value));
        Self::from_bytes(ty, bytes)
    }

    /// Wraps each value to the element type.
    pub fn from_i64s(ty: Type, values: impl IntoIterator<Item = i64>) -> Self {
        let width = ty.element_or_self().bit_width().unwrap_or(64);
        Self::from_ints(ty, values.into_iter().map(|value| Int::new(width, value)))
    }

    /// Rounds each value to the element type.
    pub fn from_f64s(ty: Type, values: impl IntoIterator<Item = f64>) -> Self {
        let kind = Self::scalars_of(ty.element_or_self()).0.float_kind().unwrap_or(super::FloatKind::F64);
        Self::from_floats(ty, values.into_iter().map(|value| Float::from_f64(kind, value)))
    }

    /// From integer or float attributes of the element type: every element, or one for all.
    pub fn from_attrs(ty: Type, values: impl IntoIterator<Item = Attr>) -> Self {
        let mut bytes = Vec::new();
        for value in values {
            match value.kind() {
                AttrKind::Int(_, value) => Self::push_int(&mut bytes, value),
                AttrKind::Float(_, value) => Self::push_float(&mut bytes, *value),
                _ => {}
            }
        }
        Self::from_bytes(ty, bytes)
    }

    pub fn splat(ty: Type, value: Attr) -> Self {
        Self::from_attrs(ty, [value])
    }

    pub fn push_int(bytes: &mut Vec<u8>, value: &Int) {
        if value.width() == 0 { bytes.push(0) } else { value.write_le_bytes(bytes) }
    }

    pub fn push_float(bytes: &mut Vec<u8>, value: Float) {
        bytes.extend_from_slice(&value.bits().to_le_bytes()[..value.kind().width().div_ceil(8) as usize]);
    }

    /// The same bytes under a type with as many elements of the same size; any shape for a splat.
    pub fn with_type(&self, ty: Type) -> Self {
        Self { ty, bytes: self.bytes.clone() }
    }

    pub fn ty(&self) -> Type {
        self.ty
    }

    /// What is stored: one element for a splat.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of elements. A splat's can be far more than fits in memory.
    pub fn len(&self) -> usize {
        self.ty.element_count().and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX)
    }

    pub fn is_splat(&self) -> bool {
        Some(self.bytes.len()) == Self::element_size(self.ty.element_or_self())
    }

    /// The bytes of the scalar at a flat index. A complex element is two scalars.
    fn scalar(&self, index: usize) -> Option<(Type, &[u8])> {
        let (scalar, per_element) = Self::scalars_of(self.ty.element_or_self());
        let size = Self::element_size(scalar)?;
        let index = if self.bytes.len() == size * per_element { index % per_element } else { index };
        Some((scalar, self.bytes.get(index.checked_mul(size)?..)?.get(..size)?))
    }

    /// `None` unless the elements are integers.
    pub fn int_at(&self, index: usize) -> Option<Int> {
        let (ty, bytes) = self.scalar(index).filter(|(ty, _)| !ty.is_float())?;
        Some(Int::from_le_bytes(ty.bit_width()?, bytes))
    }

    /// `None` unless the elements are floats.
    pub fn float_at(&self, index: usize) -> Option<Float> {
        let (ty, bytes) = self.scalar(index)?;
        let kind = ty.float_kind()?;
        let mut word = [0; 16];
        word[..bytes.len()].copy_from_slice(bytes);
        Some(Float::from_bits(kind, u128::from_le_bytes(word)))
    }

    /// An integer or float element as an attribute.
    pub fn attr_at(&self, index: usize) -> Option<Attr> {
        let element = self.ty.element().filter(|element| !element.is_complex())?;
        self.float_at(index).map(Attr::float).or_else(|| Some(Attr::int(element, self.int_at(index)?)))
    }

    pub fn splat_value(&self) -> Option<Attr> {
        self.is_splat().then(|| self.attr_at(0))?
    }

    fn scalar_indices(&self) -> std::ops::Range<usize> {
        0..self.len().saturating_mul(Self::scalars_of(self.ty.element_or_self()).1)
    }

    /// Every element, a splat's repeated; none unless they are integers.
    pub fn ints(&self) -> impl Iterator<Item = Int> {
        self.scalar_indices().map_while(|index| self.int_at(index))
    }

    /// Every element, a splat's repeated; none unless they are floats.
    pub fn floats(&self) -> impl Iterator<Item = Float> {
        self.scalar_indices().map_while(|index| self.float_at(index))
    }

    /// The floats that are stored: one for a splat.
    pub fn stored_f64s(&self) -> impl Iterator<Item = f64> {
        let is_f32 = self.ty.element_or_self() == Type::f32();
        let count = if self.is_splat() { self.len().min(1) } else { self.len() };
        // Weights are f32 by the million, and need no general conversion.
        (0..count).map_while(move |index| match is_f32 {
            true => Some(f32::from_le_bytes(*self.bytes.get(4 * index..)?.first_chunk()?).into()),
            false => self.float_at(index).map(Float::to_f64),
        })
    }

    /// Every element, as `Attr::as_i64` reads it. `None` for floats and past `MAX_FOLDED_ELEMENTS`.
    pub fn to_i64s(&self) -> Option<Vec<i64>> {
        let element = self.ty.element().filter(|element| element.is_int_or_index())?;
        (self.len() <= super::limits::MAX_FOLDED_ELEMENTS)
            .then(|| self.ints().map(|value| value.to_i64_as(element)).collect())?
    }

    /// Every element. `None` for integers and past `MAX_FOLDED_ELEMENTS`.
    pub fn to_f64s(&self) -> Option<Vec<f64>> {
        let fits = self.ty.element_or_self().is_float() && self.len() <= super::limits::MAX_FOLDED_ELEMENTS;
        fits.then(|| self.floats().map(Float::to_f64).collect())
    }
}
