//! Prints attributes and locations.

use super::{AttrPrinter, write_float};
use crate::ir::{Attr, AttrKind, Dict, Ident, Int, Location, Part, Type};

impl AttrPrinter {
    pub fn attr(&mut self, attr: Attr) {
        if !self.alias(Part::Attr(attr)) {
            self.attr_in_full(attr);
        }
    }

    /// For syntax that gives the type elsewhere.
    pub fn attr_without_type(&mut self, attr: Attr) {
        if (attr.ty().is_some() && self.seen.is_none()) || !self.alias(Part::Attr(attr)) {
            self.attr_value(attr);
        }
    }

    /// Leaves out `: i64` and `: f64`, as inside an array.
    pub fn attr_without_default_type(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Int(ty, _) if *ty == Type::i64() => self.attr_value(attr),
            AttrKind::Float(ty, _) if *ty == Type::f64() => {
                let start = self.out.len();
                self.attr_value(attr);
                if self.out[start..].starts_with("0x") {
                    self.out.push_str(" : f64");
                }
            }
            _ => self.attr(attr),
        }
    }

    /// `name = value`, or just the name of a unit attribute.
    pub fn named_attr(&mut self, name: Ident, value: Attr) {
        self.key(name.as_str().as_bytes());
        if !value.is_unit() {
            self.out.push_str(" = ");
            self.attr(value);
        }
    }

    pub fn dict(&mut self, dict: Dict) {
        self.out.push('{');
        self.list(dict.entries(), |printer, &(name, value)| printer.named_attr(name, value));
        self.out.push('}');
    }

    pub(super) fn attr_in_full(&mut self, attr: Attr) {
        self.attr_value(attr);
        if let Some(ty) = attr.ty().filter(|_| attr.as_bool().is_none()) {
            self.out.push_str(" : ");
            self.ty(ty);
        }
    }

    pub(super) fn int(&mut self, ty: Type, value: &Int) {
        match value.to_i64_as(ty) {
            Some(bit) if ty.is_i1() => self.out.push_str(if bit == 0 { "false" } else { "true" }),
            Some(small) => self.integer(small),
            None if ty.is_unsigned_int() => self.out.push_str(&value.to_unsigned().to_string()),
            None => self.out.push_str(&value.to_signed().to_string()),
        }
    }

    /// With commas between them.
    pub fn dense_array_items(&mut self, array: Attr) {
        match array.kind() {
            AttrKind::I32Array(values) => self.list(values.iter().copied(), Self::integer),
            AttrKind::I64Array(values) => self.list(values.iter().copied(), Self::integer),
            AttrKind::DenseArray { values, .. } => self.list(values.iter().copied(), Self::attr_value),
            _ => self.attr(array),
        }
    }

    fn dense_array(&mut self, array: Attr, element: Type, is_empty: bool) {
        self.out.push_str("array<");
        self.ty(element);
        self.out.push_str(if is_empty { "" } else { ": " });
        self.dense_array_items(array);
        self.out.push('>');
    }

    fn attr_value(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Unit => self.out.push_str("unit"),
            AttrKind::Int(ty, value) => self.int(*ty, value),
            AttrKind::Float(_, value) => self.cached(Part::Attr(attr), |printer| write_float(&mut printer.out, *value)),
            AttrKind::String(bytes) => self.string(bytes),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(items) => {
                self.out.push('[');
                self.list(items.iter().copied(), Self::attr_without_default_type);
                self.out.push(']');
            }
            AttrKind::Dict(dict) => self.dict(*dict),
            AttrKind::Symbol(path) => {
                for (index, name) in path.iter().enumerate() {
                    self.out.push_str(if index == 0 { "@" } else { "::@" });
                    self.key(name.as_bytes().unwrap_or_default());
                }
            }
            AttrKind::I32Array(values) => self.dense_array(attr, Type::i32(), values.is_empty()),
            AttrKind::I64Array(values) => self.dense_array(attr, Type::i64(), values.is_empty()),
            AttrKind::DenseArray { element, values } => self.dense_array(attr, *element, values.is_empty()),
            AttrKind::Dense(_) | AttrKind::DenseStrings { .. } => {
                self.cached(Part::Attr(attr), |printer| printer.dense(attr))
            }
            AttrKind::DenseResource { key, .. } => {
                self.out.push_str("dense_resource<");
                self.key(key.as_str().as_bytes());
                self.out.push('>');
            }
            AttrKind::Sparse { indices, values, .. } => self.sparse(*indices, *values),
            AttrKind::AffineMap(map) => self.affine_map(map),
            AttrKind::IntegerSet(set) => self.integer_set(set),
            AttrKind::Strided { strides, offset } => self.strided(strides, *offset),
            AttrKind::Distinct { id, value } => {
                self.out.push_str("distinct[");
                self.integer(self.aliases.distinct_number(*id));
                self.out.push_str("]<");
                if !value.is_unit() {
                    self.attr(*value);
                }
                self.out.push('>');
            }
            AttrKind::Location(_) => self.location_in_full(attr),
            AttrKind::Typed { value, .. } => self.attr_value(*value),
            AttrKind::Dialect { .. } => self.cached(Part::Attr(attr), |printer| printer.dialect_part(Part::Attr(attr))),
        }
    }

    fn strided(&mut self, strides: &[i64], offset: i64) {
        self.out.push_str("strided<[");
        self.list(strides.iter().copied(), Self::dimension);
        self.out.push(']');
        if offset != 0 {
            self.out.push_str(", offset: ");
            self.dimension(offset);
        }
        self.out.push('>');
    }

    /// `loc(…)`, as it follows an op.
    pub fn location(&mut self, location: Attr) {
        if self.style.pretty_locations {
            return self.location_in_full(location);
        }
        self.out.push_str("loc(");
        self.inner_location(location, &mut { MAX_PRINTED_LOCATIONS });
        self.out.push(')');
    }

    /// `loc(…)` as it follows an argument: only its parts may be aliases.
    pub fn location_in_full(&mut self, location: Attr) {
        if self.style.pretty_locations {
            return self.location_body(location, &mut { MAX_PRINTED_LOCATIONS });
        }
        self.out.push_str("loc(");
        self.location_body(location, &mut { MAX_PRINTED_LOCATIONS });
        self.out.push(')');
    }

    fn inner_location(&mut self, location: Attr, budget: &mut u32) {
        if self.alias(Part::Attr(location)) {
            return;
        }
        *budget = budget.saturating_sub(1);
        if *budget == 0 { self.out.push_str("unknown") } else { self.location_body(location, budget) }
    }

    fn location_body(&mut self, attr: Attr, budget: &mut u32) {
        let is_pretty = self.style.pretty_locations;
        match attr.as_location() {
            None => self.attr(attr),
            Some(Location::Unknown) => self.out.push_str(if is_pretty { "[unknown]" } else { "unknown" }),
            Some(Location::File { file, start, end }) => {
                match file.as_str() {
                    Some(name) if is_pretty => self.out.push_str(name),
                    _ => self.attr_value(*file),
                }
                for number in [start.0, start.1] {
                    self.out.push(':');
                    self.integer(number);
                }
                if end != start {
                    self.out.push_str(" to ");
                    if end.0 != start.0 {
                        self.integer(end.0);
                    }
                    self.out.push(':');
                    self.integer(end.1);
                }
            }
            Some(Location::Name { name, child }) => {
                self.attr_value(*name);
                if child.as_location() != Some(&Location::Unknown) {
                    self.out.push('(');
                    self.inner_location(*child, budget);
                    self.out.push(')');
                }
            }
            Some(Location::CallSite { callee, caller }) if is_pretty => {
                let is_one_frame = matches!(
                    (callee.as_location(), caller.as_location()),
                    (Some(Location::Name { .. }), Some(Location::File { .. }))
                );
                self.inner_location(*callee, budget);
                self.out.push_str(if is_one_frame { " at " } else { "\n at " });
                self.inner_location(*caller, budget);
            }
            Some(Location::CallSite { callee, caller }) => {
                self.out.push_str("callsite(");
                self.inner_location(*callee, budget);
                self.out.push_str(" at ");
                self.inner_location(*caller, budget);
                self.out.push(')');
            }
            Some(Location::Fused { metadata, parts }) => {
                self.out.push_str(if is_pretty { "" } else { "fused" });
                if let Some(metadata) = metadata {
                    self.out.push('<');
                    self.attr(*metadata);
                    self.out.push('>');
                }
                self.out.push('[');
                self.list(parts, |printer, &part| printer.inner_location(part, budget));
                self.out.push(']');
            }
        }
    }
}

/// Locations share their parts, so without aliases one can be astronomically long. Past this many
/// parts, the rest print as `unknown`.
const MAX_PRINTED_LOCATIONS: u32 = 4096;
