//! Prints types.

use super::AttrPrinter;
use crate::ir::{DYNAMIC, Part, Signedness, Type, TypeKind};

impl AttrPrinter {
    pub fn ty(&mut self, ty: Type) {
        self.cached(Part::Type(ty), |printer| {
            if !printer.alias(Part::Type(ty)) {
                printer.type_in_full(ty);
            }
        });
    }

    /// With commas between them.
    pub fn type_list(&mut self, types: &[Type]) {
        self.list(types.iter().copied(), Self::ty);
    }

    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.enclosed_types("(", inputs, ") -> ");
        self.result_types(results);
    }

    /// What follows `->`: in parentheses, unless it is one type that needs none.
    pub fn result_types(&mut self, results: &[Type]) {
        match results {
            [only] if only.as_function().is_none() => self.ty(*only),
            _ => self.enclosed_types("(", results, ")"),
        }
    }

    fn enclosed_types(&mut self, open: &str, types: &[Type], close: &str) {
        self.out.push_str(open);
        self.type_list(types);
        self.out.push_str(close);
    }

    /// A size, stride or offset, which may be `?`.
    pub fn dimension(&mut self, size: i64) {
        if size == DYNAMIC { self.out.push('?') } else { self.integer(size) }
    }

    fn shaped_start(&mut self, open: &str, shape: Option<&[i64]>, element: Type) {
        self.out.push_str(open);
        if shape.is_none() {
            self.out.push_str("*x");
        }
        for &size in shape.unwrap_or_default() {
            self.dimension(size);
            self.out.push('x');
        }
        self.ty(element);
    }

    pub(super) fn type_in_full(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Int { width, sign } => {
                self.out.push_str(match sign {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer(*width);
            }
            TypeKind::Index => self.out.push_str("index"),
            TypeKind::Float(kind) => self.out.push_str(kind.name()),
            TypeKind::None => self.out.push_str("none"),
            TypeKind::Unknown => self.out.push_str("!opscope.unknown"),
            TypeKind::Complex(part) => self.enclosed_types("complex<", &[*part], ">"),
            TypeKind::Tuple(types) => self.enclosed_types("tuple<", types, ">"),
            TypeKind::Function { inputs, results } => self.function_type(inputs, results),
            TypeKind::Vector { shape, scalable, element } => {
                self.out.push_str("vector<");
                for (&size, &is_scalable) in shape.iter().zip(scalable) {
                    self.out.push_str(if is_scalable { "[" } else { "" });
                    self.integer(size);
                    self.out.push_str(if is_scalable { "]x" } else { "x" });
                }
                self.enclosed_types("", &[*element], ">");
            }
            TypeKind::Tensor { shape, element, encoding } => {
                self.shaped_start("tensor<", shape.as_deref(), *element);
                if let Some(encoding) = encoding {
                    self.out.push_str(", ");
                    self.attr(*encoding);
                }
                self.out.push('>');
            }
            TypeKind::MemRef { shape, element, layout, space } => {
                self.shaped_start("memref<", shape.as_deref(), *element);
                for &attr in layout.iter().chain(space) {
                    self.out.push_str(", ");
                    self.attr_without_default_type(attr);
                }
                self.out.push('>');
            }
            TypeKind::Dialect { .. } => self.dialect_part(Part::Type(ty)),
        }
    }
}
