//! Attributes: MLIR's builtin ones, and one kind for those of every other dialect.

use super::context::with_storage;
use super::extent::{Extent, Measured};
use super::intern::compare_by_address;
use super::{AffineMap, Dense, Dict, Float, FloatKind, Ident, Int, IntegerSet, Location, Part, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    Unit,
    /// `true` and `false` are integers of type `i1`.
    Int(Type, Int),
    Float(Type, Float),
    String(Box<[u8]>),
    Type(Type),
    Array(Box<[Attr]>),
    Dict(Dict),
    /// `@root::@nested`, as string attributes. Never empty.
    Symbol(Box<[Attr]>),
    I32Array(Box<[i32]>),
    I64Array(Box<[i64]>),
    /// `array<T: …>` for any other element type.
    DenseArray {
        element: Type,
        values: Box<[Attr]>,
    },
    Dense(Dense),
    /// A splat holds one string.
    DenseStrings {
        ty: Type,
        values: Box<[Attr]>,
    },
    DenseResource {
        ty: Type,
        key: Ident,
    },
    Sparse {
        ty: Type,
        indices: Attr,
        values: Attr,
    },
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    Strided {
        strides: Box<[i64]>,
        offset: i64,
    },
    Distinct {
        id: u64,
        value: Attr,
    },
    Location(Location),
    /// A string or an unknown dialect's attribute that is followed by `: type`.
    Typed {
        value: Attr,
        ty: Type,
    },
    /// Prints as `#`, `name`, `text`. `params` is empty if the attribute is unknown; `text` is, if its notation prints them.
    Dialect {
        name: Ident,
        params: Box<[Attr]>,
        text: Box<str>,
    },
}

impl AttrKind {
    /// Visits each direct part, in the order of the text.
    pub fn for_each_part(&self, mut visit: impl FnMut(Part)) {
        match self {
            Self::Int(ty, _) | Self::Float(ty, _) | Self::Type(ty) => visit(Part::Type(*ty)),
            Self::DenseStrings { ty, .. } | Self::DenseResource { ty, .. } | Self::Sparse { ty, .. } => {
                visit(Part::Type(*ty))
            }
            Self::Dense(dense) => visit(Part::Type(dense.ty())),
            Self::Array(items) | Self::Dialect { params: items, .. } => {
                items.iter().for_each(|&item| visit(Part::Attr(item)))
            }
            Self::Dict(dict) => dict.entries().iter().for_each(|&(_, value)| visit(Part::Attr(value))),
            Self::Distinct { value, .. } => visit(Part::Attr(*value)),
            Self::Location(location) => location.for_each_part(|part| visit(Part::Attr(part))),
            Self::Typed { value, ty } => {
                visit(Part::Attr(*value));
                visit(Part::Type(*ty));
            }
            _ => {}
        }
    }

    /// For the interner. Numbers and the like would all name the slot of their type.
    #[inline]
    fn slot(&self) -> Option<usize> {
        let newest = |parts: &[Attr]| parts.iter().map(|part| part.serial() as usize).max();
        match self {
            Self::Location(Location::Name { name, child }) => newest(&[*name, *child]),
            Self::Location(Location::CallSite { callee, caller }) => newest(&[*callee, *caller]),
            Self::Location(Location::Fused { parts, .. }) | Self::Array(parts) | Self::Symbol(parts) => newest(parts),
            Self::AffineMap(map) => map.results.iter().map(|result| result.serial()).max(),
            _ => None,
        }
    }

    fn extent(&self) -> Extent {
        let total = |items: &[Attr]| items.iter().map(|item| item.extent().bytes as usize).sum();
        let own = match self {
            Self::String(bytes) => bytes.len(),
            Self::Dialect { text, .. } => text.len(),
            Self::Dict(dict) => dict.entries().iter().map(|(name, _)| name.as_str().len()).sum(),
            Self::I32Array(values) => 2 * values.len(),
            Self::I64Array(values) | Self::Strided { strides: values, .. } => 2 * values.len(),
            Self::Symbol(values) | Self::DenseArray { values, .. } | Self::DenseStrings { values, .. } => total(values),
            Self::Sparse { indices, values, .. } => total(&[*indices, *values]),
            Self::Dense(dense) => dense.bytes().len(),
            Self::AffineMap(map) => map.results.iter().map(|result| result.extent().bytes as usize).sum(),
            Self::IntegerSet(set) => set.constraints.iter().map(|(expr, _)| expr.extent().bytes as usize).sum(),
            _ => 0,
        };
        let mut extent = Extent::leaf(own);
        self.for_each_part(|part| extent = extent.around(part.extent()));
        extent
    }
}

/// An interned attribute.
#[derive(Clone, Copy)]
pub struct Attr(&'static Measured<AttrKind>);
compare_by_address!(Attr);

impl std::fmt::Debug for Attr {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

fn measure(kind: AttrKind, serial: u32) -> Measured<AttrKind> {
    Measured::new(kind.extent(), kind, serial)
}

impl Attr {
    pub fn new(kind: AttrKind) -> Self {
        if let AttrKind::String(bytes) = &kind {
            return Self::bytes(bytes);
        }
        let slot = kind.slot();
        Self(with_storage(|storage| storage.attrs.get(kind, slot, |entry, kind| entry.value == *kind, measure)))
    }

    pub fn unit() -> Self {
        Self::new(AttrKind::Unit)
    }

    pub fn bool(value: bool) -> Self {
        Self::int(Type::i1(), Int::from_bool(value))
    }

    /// `value` must be as wide as the type.
    pub fn int(ty: Type, value: Int) -> Self {
        Self::new(AttrKind::Int(ty, value))
    }

    /// `value` wrapped to the width of an integer or index type.
    pub fn int_of(ty: Type, value: i64) -> Self {
        Self::int(ty, Int::new(ty.bit_width().unwrap_or(64), value))
    }

    pub fn i64(value: i64) -> Self {
        Self::int_of(Type::i64(), value)
    }

    pub fn i32(value: i32) -> Self {
        Self::int_of(Type::i32(), value.into())
    }

    pub fn index(value: i64) -> Self {
        Self::int_of(Type::index(), value)
    }

    pub fn float(value: Float) -> Self {
        Self::new(AttrKind::Float(Type::float(value.kind()), value))
    }

    pub fn f32(value: f32) -> Self {
        Self::float(Float::from_bits(FloatKind::F32, value.to_bits().into()))
    }

    pub fn f64(value: f64) -> Self {
        Self::float(Float::from_f64(FloatKind::F64, value))
    }

    pub fn string(text: &str) -> Self {
        Self::bytes(text.as_bytes())
    }

    /// A string attribute, which need not be UTF-8.
    pub fn bytes(bytes: &[u8]) -> Self {
        // Strings are keyed by their bytes alone, so that a known one is found without a copy.
        let matches = |entry: &Measured<AttrKind>, bytes: &&[u8]| matches!(&entry.value, AttrKind::String(own) if **own == **bytes);
        let make = |bytes: &[u8], serial| measure(AttrKind::String(bytes.into()), serial);
        Self(with_storage(|storage| storage.attrs.get(bytes, None, matches, make)))
    }

    pub fn array(items: &[Attr]) -> Self {
        Self::new(AttrKind::Array(items.into()))
    }

    pub fn of_type(ty: Type) -> Self {
        Self::new(AttrKind::Type(ty))
    }

    pub fn symbol(name: &str) -> Self {
        Self::new(AttrKind::Symbol([Self::string(name)].into()))
    }

    pub fn dict(dict: Dict) -> Self {
        Self::new(AttrKind::Dict(dict))
    }

    pub fn i32_array(values: &[i32]) -> Self {
        Self::new(AttrKind::I32Array(values.into()))
    }

    pub fn i64_array(values: &[i64]) -> Self {
        Self::new(AttrKind::I64Array(values.into()))
    }

    pub fn dense(dense: Dense) -> Self {
        Self::new(AttrKind::Dense(dense))
    }

    /// `values` are string attributes: one for each element, or one for all.
    pub fn dense_strings(ty: Type, values: &[Attr]) -> Self {
        let is_splat = values.len() > 1 && values.iter().all(|&value| value == values[0]);
        Self::new(AttrKind::DenseStrings { ty, values: if is_splat { &values[..1] } else { values }.into() })
    }

    /// `text` is what follows the name, such as `<nnan,ninf>`, and must be determined by `params`.
    pub fn dialect(name: &str, params: &[Attr], text: &str) -> Self {
        Self::new(AttrKind::Dialect { name: Ident::new(name), params: params.into(), text: text.into() })
    }

    #[inline]
    pub fn kind(self) -> &'static AttrKind {
        &self.0.value
    }

    #[inline]
    pub fn extent(self) -> Extent {
        self.0.extent()
    }

    #[inline]
    pub(super) fn serial(self) -> u32 {
        self.0.serial
    }

    /// The type of the value that this attribute denotes.
    pub fn ty(self) -> Option<Type> {
        match self.kind() {
            AttrKind::Int(ty, _) | AttrKind::Float(ty, _) | AttrKind::Typed { ty, .. } => Some(*ty),
            AttrKind::DenseStrings { ty, .. } | AttrKind::DenseResource { ty, .. } | AttrKind::Sparse { ty, .. } => {
                Some(*ty)
            }
            AttrKind::Dense(dense) => Some(dense.ty()),
            _ => None,
        }
    }

    pub fn is_unit(self) -> bool {
        matches!(self.kind(), AttrKind::Unit)
    }

    /// Whether this is a constant of a shaped type, in any storage.
    pub fn is_elements(self) -> bool {
        matches!(
            self.kind(),
            AttrKind::Dense(_)
                | AttrKind::DenseStrings { .. }
                | AttrKind::DenseResource { .. }
                | AttrKind::Sparse { .. }
        )
    }

    pub fn as_bytes(self) -> Option<&'static [u8]> {
        match self.kind() {
            AttrKind::String(bytes) => Some(bytes),
            AttrKind::Typed { value, .. } => value.as_bytes(),
            _ => None,
        }
    }

    pub fn as_str(self) -> Option<&'static str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.kind() {
            AttrKind::Int(ty, value) if ty.is_i1() => Some(!value.is_zero()),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<&'static Int> {
        match self.kind() {
            AttrKind::Int(_, value) => Some(value),
            _ => None,
        }
    }

    /// The value of an integer that fits. It is signed, unless the type is unsigned or `i1`.
    pub fn as_i64(self) -> Option<i64> {
        match self.kind() {
            AttrKind::Int(ty, value) => value.to_i64_as(*ty),
            _ => None,
        }
    }

    pub fn as_float(self) -> Option<Float> {
        match self.kind() {
            AttrKind::Float(_, value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_f64(self) -> Option<f64> {
        self.as_float().map(Float::to_f64)
    }

    pub fn as_array(self) -> Option<&'static [Attr]> {
        match self.kind() {
            AttrKind::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_type(self) -> Option<Type> {
        match self.kind() {
            AttrKind::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    pub fn as_dict(self) -> Option<Dict> {
        match self.kind() {
            AttrKind::Dict(dict) => Some(*dict),
            _ => None,
        }
    }

    /// The root name of a symbol reference.
    pub fn as_symbol(self) -> Option<&'static str> {
        self.as_symbol_path()?.first()?.as_str()
    }

    /// The names in `@root::@nested`, as string attributes.
    pub fn as_symbol_path(self) -> Option<&'static [Attr]> {
        match self.kind() {
            AttrKind::Symbol(path) => Some(path),
            _ => None,
        }
    }

    pub fn as_i32_array(self) -> Option<&'static [i32]> {
        match self.kind() {
            AttrKind::I32Array(values) => Some(values),
            _ => None,
        }
    }

    pub fn as_i64_array(self) -> Option<&'static [i64]> {
        match self.kind() {
            AttrKind::I64Array(values) => Some(values),
            _ => None,
        }
    }

    /// The element type of `array<…>`.
    pub fn dense_array_element(self) -> Option<Type> {
        match self.kind() {
            AttrKind::I32Array(_) => Some(Type::i32()),
            AttrKind::I64Array(_) => Some(Type::i64()),
            AttrKind::DenseArray { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// Without any `: type` that follows a string or a dialect's attribute.
    pub fn untyped(self) -> Self {
        if let AttrKind::Typed { value, .. } = self.kind() { *value } else { self }
    }

    /// The name of a dialect's attribute, and the text that it keeps.
    pub fn dialect_text(self) -> Option<(&'static str, &'static str)> {
        if let AttrKind::Dialect { name, text, .. } = self.kind() { Some((name.as_str(), text)) } else { None }
    }

    pub fn as_dense(self) -> Option<&'static Dense> {
        match self.kind() {
            AttrKind::Dense(dense) => Some(dense),
            _ => None,
        }
    }

    /// The full name of a dialect's attribute, such as `arith.fastmath`.
    pub fn dialect_name(self) -> Option<&'static str> {
        match self.kind() {
            AttrKind::Dialect { name, .. } => Some(name.as_str()),
            _ => None,
        }
    }

    /// The parameters, if this is the dialect attribute of that name.
    pub fn as_dialect(self, wanted: &str) -> Option<&'static [Attr]> {
        match self.kind() {
            AttrKind::Dialect { name, params, .. } if name.as_str() == wanted => Some(params),
            _ => None,
        }
    }
}
