//! Types: MLIR's builtin ones, and one kind for those of every other dialect.

use super::context::with_storage;
use super::extent::{Extent, Measured};
use super::intern::{Interner, compare_by_address};
use super::{Attr, FloatKind, Ident};
use std::num::NonZeroUsize;
use std::ptr::NonNull;

/// The size of a `?` dimension, stride or offset.
pub const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Int {
        width: u32,
        sign: Signedness,
    },
    Index,
    Float(FloatKind),
    None,
    /// The type of a value that unknown syntax defines.
    Unknown,
    Complex(Type),
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    /// `scalable` has one entry for each dimension.
    Vector {
        shape: Box<[i64]>,
        scalable: Box<[bool]>,
        element: Type,
    },
    /// Unranked without a shape.
    Tensor {
        shape: Option<Box<[i64]>>,
        element: Type,
        encoding: Option<Attr>,
    },
    /// Unranked without a shape. The identity layout and the default space are `None`.
    MemRef {
        shape: Option<Box<[i64]>>,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    /// Prints as `!`, `name`, `text`. `params` is empty if the type is unknown; `text` is, if its notation prints them.
    Dialect {
        name: Ident,
        params: Box<[Attr]>,
        text: Box<str>,
    },
}

impl TypeKind {
    /// Visits each direct part, in the order of the text.
    pub fn for_each_part(&self, mut visit: impl FnMut(Part)) {
        let (types, more_types, attrs): (&[Type], &[Type], _) = match self {
            Self::Complex(element) | Self::Vector { element, .. } => (std::slice::from_ref(element), &[], [None; 2]),
            Self::Tuple(types) => (types, &[], [None; 2]),
            Self::Function { inputs, results } => (inputs, results, [None; 2]),
            Self::Tensor { element, encoding, .. } => (std::slice::from_ref(element), &[], [*encoding, None]),
            Self::MemRef { element, layout, space, .. } => (std::slice::from_ref(element), &[], [*layout, *space]),
            Self::Dialect { params, .. } => return params.iter().for_each(|&param| visit(Part::Attr(param))),
            Self::Int { .. } | Self::Index | Self::Float(_) | Self::None | Self::Unknown => return,
        };
        types.iter().chain(more_types).for_each(|&ty| visit(Part::Type(ty)));
        attrs.into_iter().flatten().for_each(|attr| visit(Part::Attr(attr)));
    }

    fn extent(&self) -> Extent {
        let own = match self {
            Self::Dialect { text, .. } => text.len(),
            Self::Vector { shape, .. }
            | Self::Tensor { shape: Some(shape), .. }
            | Self::MemRef { shape: Some(shape), .. } => 2 * shape.len(),
            _ => 0,
        };
        let mut extent = Extent::leaf(own);
        self.for_each_part(|part| extent = extent.around(part.extent()));
        extent
    }
}

/// What types and attributes are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Type(Type),
    Attr(Attr),
}

impl Part {
    pub fn for_each_part(self, visit: &mut dyn FnMut(Part)) {
        match self {
            Self::Type(ty) => ty.kind().for_each_part(visit),
            Self::Attr(attr) => attr.kind().for_each_part(visit),
        }
    }

    pub fn extent(self) -> Extent {
        match self {
            Self::Type(ty) => ty.0.extent(),
            Self::Attr(attr) => attr.extent(),
        }
    }

    #[inline]
    pub(super) fn address(self) -> NonZeroUsize {
        match self {
            Self::Type(ty) => NonNull::from(ty.kind()).addr(),
            Self::Attr(attr) => NonNull::from(attr.kind()).addr(),
        }
    }

    /// A small number that no other part of its context has.
    #[inline]
    pub(super) fn serial(self) -> usize {
        match self {
            Self::Type(ty) => 2 * ty.0.serial as usize,
            Self::Attr(attr) => 2 * attr.serial() as usize + 1,
        }
    }
}

/// An interned type.
#[derive(Clone, Copy)]
pub struct Type(&'static Measured<TypeKind>);
compare_by_address!(Type);

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}

/// Constructors for the commonest types, which all contexts share and so need no lookup.
macro_rules! common_types {
    ($($serial:literal: $name:ident = $kind:expr;)*) => {
        $(#[inline]
        pub fn $name() -> Self {
            static TYPE: Measured<TypeKind> = Measured::new(Extent::leaf(0), $kind, $serial);
            Self(&TYPE)
        })*

        pub(super) fn seed(types: &mut Interner<Measured<TypeKind>>) {
            $(types.share(Self::$name().kind(), Self::$name().0);)*
        }
    };
}

const fn signless(width: u32) -> TypeKind {
    TypeKind::Int { width, sign: Signedness::Signless }
}

impl Type {
    pub fn new(kind: TypeKind) -> Self {
        let measure = |kind: TypeKind, serial| Measured::new(kind.extent(), kind, serial);
        let mut slot = None;
        kind.for_each_part(|part| slot = slot.max(Some(part.serial())));
        Self(with_storage(|storage| storage.types.get(kind, slot, |entry, kind| entry.value == *kind, measure)))
    }

    common_types! {
        0: i1 = signless(1);
        1: i8 = signless(8);
        2: i32 = signless(32);
        3: i64 = signless(64);
        4: index = TypeKind::Index;
        5: f32 = TypeKind::Float(FloatKind::F32);
        6: f64 = TypeKind::Float(FloatKind::F64);
        7: none = TypeKind::None;
        8: unknown = TypeKind::Unknown;
    }

    /// A signless integer type.
    pub fn int(width: u32) -> Self {
        Self::new(signless(width))
    }

    pub fn int_with_sign(width: u32, sign: Signedness) -> Self {
        Self::new(TypeKind::Int { width, sign })
    }

    pub fn float(kind: FloatKind) -> Self {
        Self::new(TypeKind::Float(kind))
    }

    pub fn function(inputs: &[Type], results: &[Type]) -> Self {
        Self::new(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    pub fn tensor(shape: &[i64], element: Type) -> Self {
        Self::new(TypeKind::Tensor { shape: Some(shape.into()), element, encoding: None })
    }

    pub fn unranked_tensor(element: Type) -> Self {
        Self::new(TypeKind::Tensor { shape: None, element, encoding: None })
    }

    /// `text` is what follows the name, such as `<tensor<f32>>`, and must be determined by `params`.
    pub fn dialect(name: &str, params: &[Attr], text: &str) -> Self {
        Self::new(TypeKind::Dialect { name: Ident::new(name), params: params.into(), text: text.into() })
    }

    #[inline]
    pub fn kind(self) -> &'static TypeKind {
        &self.0.value
    }

    /// The element type of a tensor, memref or vector.
    pub fn element(self) -> Option<Type> {
        match self.kind() {
            TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } | TypeKind::MemRef { element, .. } => {
                Some(*element)
            }
            _ => None,
        }
    }

    pub fn element_or_self(self) -> Type {
        self.element().unwrap_or(self)
    }

    /// The dimensions of a ranked tensor, ranked memref or vector.
    pub fn shape(self) -> Option<&'static [i64]> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => Some(shape),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// The number of elements, if the shape is static and their number fits an `i64`.
    pub fn element_count(self) -> Option<u64> {
        let count =
            self.shape()?.iter().try_fold(1i64, |count, &size| if size < 0 { None } else { count.checked_mul(size) });
        count.map(|count| count as u64)
    }

    /// The same container around another element type; for a scalar, that type itself.
    pub fn with_element(self, new: Type) -> Type {
        if self.element().is_none() {
            return new;
        }
        let mut kind = self.kind().clone();
        if let TypeKind::Vector { element, .. } | TypeKind::Tensor { element, .. } | TypeKind::MemRef { element, .. } =
            &mut kind
        {
            *element = new;
        }
        Self::new(kind)
    }

    /// The same container with other dimensions. A scalar stays as it is.
    pub fn with_shape(self, new: &[i64]) -> Type {
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => *shape = Some(new.into()),
            TypeKind::Vector { shape, scalable, .. } => {
                *shape = new.into();
                *scalable = (0..new.len()).map(|index| scalable.get(index) == Some(&true)).collect();
            }
            _ => {}
        }
        Self::new(kind)
    }

    /// The width of an integer type. `index` has none.
    pub fn int_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } => Some(*width),
            _ => None,
        }
    }

    /// The width of a constant of an integer, float or index type. An index takes 64 bits.
    pub fn bit_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { width, .. } => Some(*width),
            TypeKind::Index => Some(64),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    pub fn signedness(self) -> Option<Signedness> {
        match self.kind() {
            TypeKind::Int { sign, .. } => Some(*sign),
            _ => None,
        }
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        match self.kind() {
            TypeKind::Float(kind) => Some(*kind),
            _ => None,
        }
    }

    /// The inputs and the results.
    pub fn as_function(self) -> Option<(&'static [Type], &'static [Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The full name of a dialect's type, such as `tf_type.resource`.
    pub fn dialect_name(self) -> Option<&'static str> {
        match self.kind() {
            TypeKind::Dialect { name, .. } => Some(name.as_str()),
            _ => None,
        }
    }

    /// The name of a dialect's type, and the text that it keeps.
    pub fn dialect_text(self) -> Option<(&'static str, &'static str)> {
        if let TypeKind::Dialect { name, text, .. } = self.kind() { Some((name.as_str(), text)) } else { None }
    }

    /// The parameters, if this is the dialect type of that name.
    pub fn as_dialect(self, wanted: &str) -> Option<&'static [Attr]> {
        match self.kind() {
            TypeKind::Dialect { name, params, .. } if name.as_str() == wanted => Some(params),
            _ => None,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int { .. })
    }

    pub fn is_signless_int(self) -> bool {
        self.signedness() == Some(Signedness::Signless)
    }

    pub fn is_unsigned_int(self) -> bool {
        self.signedness() == Some(Signedness::Unsigned)
    }

    pub fn is_i1(self) -> bool {
        matches!(self.kind(), TypeKind::Int { width: 1, sign: Signedness::Signless })
    }

    pub fn is_index(self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    pub fn is_int_or_index(self) -> bool {
        self.is_int() || self.is_index()
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float(_))
    }

    pub fn is_complex(self) -> bool {
        matches!(self.kind(), TypeKind::Complex(_))
    }

    pub fn is_none(self) -> bool {
        matches!(self.kind(), TypeKind::None)
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.kind(), TypeKind::Unknown)
    }

    pub fn is_tensor(self) -> bool {
        matches!(self.kind(), TypeKind::Tensor { .. })
    }

    pub fn is_memref(self) -> bool {
        matches!(self.kind(), TypeKind::MemRef { .. })
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::Vector { .. })
    }

    pub fn is_shaped(self) -> bool {
        self.element().is_some()
    }
}
