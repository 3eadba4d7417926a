//! MLIR's builtin classes of types and attributes, by their names in C++.

use crate::ir::{Attr, AttrKind, Part, Signedness, Type, TypeKind};

#[derive(Clone, Copy)]
enum Members {
    Types(fn(Type) -> bool),
    Attrs(fn(Attr) -> bool),
}

#[derive(Clone, Copy)]
pub struct BuiltinClass {
    /// What a message calls a member.
    pub noun: &'static str,
    members: Members,
    /// It is an interface, so a dialect's types or attributes may belong to it.
    is_open: bool,
}

impl BuiltinClass {
    /// `None` if there is no telling.
    pub fn contains(self, part: Part) -> Option<bool> {
        let (is_member, is_of_dialect) = match (self.members, part) {
            (Members::Types(test), Part::Type(ty)) => (test(ty), ty.dialect_name().is_some()),
            (Members::Attrs(test), Part::Attr(attr)) => (test(attr), attr.untyped().dialect_name().is_some()),
            _ => return None,
        };
        (is_member || !is_of_dialect || !self.is_open).then_some(is_member)
    }
}

fn is_scalable(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true))
}

fn is_dense_of(attr: Attr, is_element: fn(Type) -> bool) -> bool {
    attr.as_dense().is_some_and(|dense| is_element(dense.ty().element_or_self()))
}

fn is_array_of(attr: Attr, element: Type) -> bool {
    attr.dense_array_element() == Some(element)
}

pub fn builtin_class(name: &str) -> Option<BuiltinClass> {
    let types = |noun, test| BuiltinClass { noun, members: Members::Types(test), is_open: false };
    let attrs = |noun, test| BuiltinClass { noun, members: Members::Attrs(test), is_open: false };
    let open = |class| BuiltinClass { is_open: true, ..class };
    Some(match name {
        "IntegerType" => types("integer", Type::is_int),
        "Signless" => types("signless integer", Type::is_signless_int),
        "Signed" => types("signed integer", |ty| ty.signedness() == Some(Signedness::Signed)),
        "Unsigned" => types("unsigned integer", Type::is_unsigned_int),
        "IndexType" => types("index", Type::is_index),
        "FloatType" => types("floating-point", Type::is_float),
        "ComplexType" => types("complex", Type::is_complex),
        "NoneType" => types("none", Type::is_none),
        "TupleType" => types("tuple", |ty| matches!(ty.kind(), TypeKind::Tuple(_))),
        "FunctionType" => types("function type", |ty| ty.as_function().is_some()),
        "ShapedType" => open(types("shaped type", Type::is_shaped)),
        "ValueSemantics" => open(types("tensor or vector", |ty| ty.is_tensor() || ty.is_vector())),
        "Ranked" => open(types("with a rank", |ty| ty.rank().is_some())),
        "Static" => open(types("with a static shape", Type::has_static_shape)),
        "TensorType" => types("tensor", Type::is_tensor),
        "RankedTensorType" => types("ranked tensor", |ty| ty.is_tensor() && ty.rank().is_some()),
        "UnrankedTensorType" => types("unranked tensor", |ty| ty.is_tensor() && ty.rank().is_none()),
        "VectorType" => types("vector", Type::is_vector),
        "FixedVectorType" => types("fixed-length vector", |ty| ty.is_vector() && !is_scalable(ty)),
        "ScalableVectorType" => types("scalable vector", is_scalable),
        "BaseMemRefType" => types("memref", Type::is_memref),
        "MemRefType" => types("ranked memref", |ty| ty.is_memref() && ty.rank().is_some()),
        "UnrankedMemRefType" => types("unranked memref", |ty| ty.is_memref() && ty.rank().is_none()),
        "IntegerAttr" => attrs("integer", |attr| attr.as_int().is_some()),
        "PowerOfTwo" => attrs("that is a power of two", |attr| attr.as_i64().is_none_or(|it| it.count_ones() == 1)),
        "BoolAttr" => attrs("true or false", |attr| attr.as_bool().is_some()),
        "FloatAttr" => attrs("float", |attr| attr.as_float().is_some()),
        "StringAttr" => attrs("string", |attr| attr.as_bytes().is_some()),
        "UnitAttr" => attrs("unit", Attr::is_unit),
        "TypeAttr" => attrs("type", |attr| attr.as_type().is_some()),
        "ArrayAttr" => attrs("array", |attr| attr.as_array().is_some()),
        "DictionaryAttr" => attrs("dictionary", |attr| attr.as_dict().is_some()),
        "SymbolRefAttr" => attrs("symbol reference", |attr| attr.as_symbol_path().is_some()),
        "FlatSymbolRefAttr" => attrs("flat symbol reference", |attr| matches!(attr.as_symbol_path(), Some([_]))),
        "AffineMapAttr" => attrs("affine map", |attr| matches!(attr.kind(), AttrKind::AffineMap(_))),
        "IntegerSetAttr" => attrs("integer set", |attr| matches!(attr.kind(), AttrKind::IntegerSet(_))),
        "TypedAttr" => open(attrs("typed attribute", |attr| attr.ty().is_some() || attr.as_bytes().is_some())),
        "ElementsAttr" => open(attrs("shaped constant", Attr::is_elements)),
        "DenseIntElementsAttr" => attrs("dense integers", |attr| is_dense_of(attr, Type::is_int_or_index)),
        "DenseFPElementsAttr" => attrs("dense floats", |attr| is_dense_of(attr, Type::is_float)),
        "DenseArrayAttr" => attrs("dense array", |attr| attr.dense_array_element().is_some()),
        "DenseBoolArrayAttr" => attrs("array<i1>", |attr| is_array_of(attr, Type::i1())),
        "DenseI8ArrayAttr" => attrs("array<i8>", |attr| is_array_of(attr, Type::i8())),
        "DenseI16ArrayAttr" => attrs("array<i16>", |attr| is_array_of(attr, Type::int(16))),
        "DenseI32ArrayAttr" => attrs("array<i32>", |attr| attr.as_i32_array().is_some()),
        "DenseI64ArrayAttr" => attrs("array<i64>", |attr| attr.as_i64_array().is_some()),
        "DenseF32ArrayAttr" => attrs("array<f32>", |attr| is_array_of(attr, Type::f32())),
        "DenseF64ArrayAttr" => attrs("array<f64>", |attr| is_array_of(attr, Type::f64())),
        _ => return None,
    })
}

/// `f8E5M2` for `Float8E5M2Type`.
pub fn float_of_class(class: &str) -> Option<String> {
    let text = match class.strip_suffix("Type")? {
        "BFloat16" => "bf16".to_owned(),
        "FloatTF32" => "tf32".to_owned(),
        name => format!("f{}", name.strip_prefix("Float")?),
    };
    crate::ir::FloatKind::from_name(&text).map(|_| text)
}
