//! Writes the tree of ops in generic form.
//!
//! A region says how many values it defines, and they are numbered on from those of the regions around it, back to the
//! nearest isolated op. `values` is that stack, and a value's place in it is its name. The generic form states the
//! type of each operand, so where a use comes before its definition, the type is filled in at the end.

use super::entries::{AttrKind, Decoder, Fields, NamedAttrs, Type, check_text_size};
use super::file::{OpKind, since};
use super::named_op::NamedOp;
use super::portable;
use super::properties::{Properties, PropertyReader};
use super::reader::{Decoded, Fault};
use super::spelling::{joined, quoted};
use crate::ir::limits::MAX_NESTING;
use std::fmt::Write;
use std::ops::Range;

const HAS_ATTRS: u8 = 1;
const HAS_RESULTS: u8 = 2;
const HAS_OPERANDS: u8 = 4;
const HAS_SUCCESSORS: u8 = 8;
const HAS_REGIONS: u8 = 16;
const HAS_USE_LIST_ORDERS: u8 = 32;
const HAS_PROPERTIES: u8 = 64;
const OPS_SECTION: u8 = 4;

#[derive(Clone, Copy)]
struct Value {
    name: usize,
    /// Its place in `Writer::types`, which outlives its region.
    id: usize,
    is_used: bool,
}

/// The region that is being written.
struct Scope {
    /// Where the numbering of values starts.
    first_visible: usize,
    undefined: Range<usize>,
    block_count: usize,
    depth: usize,
    is_function_body: bool,
}

/// What is written after an op's regions.
struct Tail {
    attrs: String,
    operands: Vec<Value>,
    results: Vec<Type>,
    location: String,
    is_function: bool,
}

struct Writer<'d, 'a> {
    input: Fields<'d, 'a>,
    properties: PropertyReader<'a>,
    is_portable_artifact: bool,
    out: String,
    values: Vec<Value>,
    types: Vec<Option<Type>>,
    /// A place in `out`, and the id of the value whose type belongs there.
    missing_types: Vec<(usize, usize)>,
}

pub fn write(decoder: &mut Decoder) -> Decoded<String> {
    let file = decoder.file;
    let mut writer = Writer {
        input: decoder.fields(file.ops),
        properties: PropertyReader::default(),
        is_portable_artifact: file.dialects.contains(&portable::DIALECT),
        out: String::new(),
        values: Vec::new(),
        types: Vec::new(),
        missing_types: Vec::new(),
    };
    let mut top = Scope { first_visible: 0, undefined: 0..0, block_count: 1, depth: 0, is_function_body: false };
    writer.block(&mut top, 0)?;
    writer.input.expect_end("the section of ops")?;
    writer.finish()
}

impl<'a> Writer<'_, 'a> {
    fn finish(self) -> Decoded<String> {
        if self.missing_types.is_empty() {
            return Ok(self.out);
        }
        let (mut text, mut copied) = (String::with_capacity(self.out.len()), 0);
        for &(at, id) in &self.missing_types {
            let ty = self.types[id].as_ref().ok_or_else(|| self.input.damaged("a value is used but never defined"))?;
            text.extend([&self.out[copied..at], &ty.text]);
            copied = at;
            check_text_size(self.input.decoder.file, &self.input, text.len())?;
        }
        Ok(text + &self.out[copied..])
    }

    fn version(&self) -> u64 {
        self.input.decoder.file.version
    }

    fn indent(&mut self, depth: usize) {
        self.out.extend(std::iter::repeat_n("  ", depth));
    }

    /// Gives the new value's name.
    fn define(&mut self, scope: &mut Scope, ty: &Type) -> Decoded<usize> {
        let name = scope.undefined.next().ok_or_else(|| self.input.damaged("a region has more values than it says"))?;
        self.types[self.values[name].id] = Some(ty.clone());
        Ok(name)
    }

    fn region(&mut self, first_visible: usize, depth: usize, is_function_body: bool) -> Decoded<()> {
        if depth > MAX_NESTING {
            return Err(self.input.error(Fault::OverLimit, &format_args!("regions nest more than {MAX_NESTING} deep")));
        }
        let block_count = self.input.count()?;
        let value_count = if block_count > 0 { self.input.count()? } else { 0 };
        if self.types.len() + value_count > self.input.decoder.file.ops.rest().len() {
            return Err(self.input.damaged("the regions claim more values than the file can define"));
        }
        let (first, first_id) = (self.values.len(), self.types.len());
        self.values.extend((0..value_count).map(|at| Value { name: first + at, id: first_id + at, is_used: false }));
        self.types.resize(first_id + value_count, None);
        let mut scope =
            Scope { first_visible, undefined: first..first + value_count, block_count, depth, is_function_body };
        self.out.push_str("{\n");
        for index in 0..block_count {
            self.block(&mut scope, index)?;
        }
        self.indent(depth - 1);
        self.out.push('}');
        self.values.truncate(first);
        Ok(())
    }

    fn block(&mut self, scope: &mut Scope, index: usize) -> Decoded<()> {
        let (op_count, has_arguments) = self.input.flagged()?;
        // Without its label, an empty block would read as no block.
        if scope.depth > 0 && (index > 0 || op_count == 0) || has_arguments {
            self.block_label(scope, index, has_arguments)?;
        }
        for _ in 0..self.input.plausible(op_count)? {
            self.op(scope)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn block_label(&mut self, scope: &mut Scope, index: usize, has_arguments: bool) -> Decoded<()> {
        self.indent(scope.depth.saturating_sub(1));
        let _ = write!(self.out, "^bb{index}");
        if has_arguments {
            let arguments = (0..self.input.count()?).map(|_| self.argument(scope)).collect::<Decoded<Vec<_>>>()?;
            let _ = write!(self.out, "({})", joined(&arguments));
            if self.version() >= since::USE_LIST_ORDERS && self.input.bool()? {
                self.skip_use_list_orders(arguments.len())?;
            }
        }
        self.out.push_str(":\n");
        check_text_size(self.input.decoder.file, &self.input, self.out.len())
    }

    fn argument(&mut self, scope: &mut Scope) -> Decoded<String> {
        let (ty, has_location) = match self.version() >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            true => self.input.flagged()?,
            false => (self.input.unsigned()?, true),
        };
        let ty = self.input.type_at(ty)?;
        let location = if has_location { self.input.attr()?.text.clone() } else { "unknown".into() };
        Ok(format!("%{}: {ty} loc({location})", self.define(scope, &ty)?))
    }

    /// Text cannot state the order of a value's uses.
    fn skip_use_list_orders(&mut self, value_count: usize) -> Decoded<()> {
        for _ in 0..if value_count > 1 { self.input.count()? } else { 1 } {
            if value_count > 1 {
                self.input.unsigned()?;
            }
            for _ in 0..self.input.flagged()?.0 {
                self.input.unsigned()?;
            }
        }
        Ok(())
    }

    fn op(&mut self, scope: &mut Scope) -> Decoded<()> {
        let Some((tail, has_regions)) = self.op_head(scope)? else { return Ok(()) };
        if has_regions {
            self.regions(scope, tail.is_function)?;
        }
        self.op_tail(tail)
    }

    fn regions(&mut self, scope: &Scope, is_function: bool) -> Decoded<()> {
        let (count, is_isolated) = self.input.flagged()?;
        let mut after_section = None;
        if is_isolated && self.version() >= since::ISOLATED_SECTIONS {
            let origin = self.input.decoder.file.range.start;
            let (OPS_SECTION, section) = self.input.section(origin)? else {
                return Err(self.input.damaged("an op's regions are in another kind of section"));
            };
            after_section = Some(std::mem::replace(&mut self.input.reader, section));
        }
        let first_visible = if is_isolated { self.values.len() } else { scope.first_visible };
        for index in 0..self.input.plausible(count)? {
            self.out.push_str(if index == 0 { " (" } else { ", " });
            self.region(first_visible, scope.depth + 1, is_function)?;
            check_text_size(self.input.decoder.file, &self.input, self.out.len())?;
        }
        self.out.push_str(if count > 0 { ")" } else { "" });
        if let Some(rest) = after_section {
            self.input.expect_end("the section of an op's regions")?;
            self.input.reader = rest;
        }
        Ok(())
    }

    /// Writes all that comes before the regions. `None` for an op that is left out.
    #[inline(never)]
    fn op_head(&mut self, scope: &mut Scope) -> Decoded<Option<(Tail, bool)>> {
        let file = self.input.decoder.file;
        let kind_index = self.input.unsigned()?;
        let kind_index = self.input.index_below(kind_index, file.op_kinds.len(), "op name")?;
        let (kind, mask, location) = (&file.op_kinds[kind_index], self.input.byte()?, self.input.attr()?.text.clone());
        let attrs = if mask & HAS_ATTRS != 0 { self.attributes()? } else { Vec::new() };
        let properties = match mask & HAS_PROPERTIES != 0 {
            true => self.properties.read(&mut self.input, kind_index)?,
            false => Properties::Named(Vec::new()),
        };
        let results = if mask & HAS_RESULTS != 0 { self.input.list(Fields::ty)? } else { Vec::new() };
        let operands = if mask & HAS_OPERANDS != 0 { self.operands(scope)? } else { Vec::new() };
        let successors = if mask & HAS_SUCCESSORS != 0 { self.successors(scope)? } else { String::new() };
        if mask & HAS_USE_LIST_ORDERS != 0 {
            self.skip_use_list_orders(results.len())?;
        }
        let names = results.iter().map(|ty| self.define(scope, ty)).collect::<Decoded<Vec<_>>>()?;
        if mask & HAS_REGIONS == 0 && self.bypass_cast(kind, &operands, &names) {
            return Ok(None);
        }
        let op = NamedOp::new(kind, properties, attrs, scope.is_function_body);
        self.input.decoder.has_undecoded |= op.is_undecoded;
        self.input.charge((op.name.len() + op.properties.len() + op.attrs.len()) as u64)?;
        self.indent(scope.depth);
        let _ = write!(
            self.out,
            "{}{}{}({}){successors}{}",
            joined(names.iter().map(|name| format!("%{name}"))),
            if names.is_empty() { "" } else { " = " },
            quoted(&op.name),
            joined(operands.iter().map(|operand| format!("%{}", operand.name))),
            op.properties
        );
        let tail = Tail { attrs: op.attrs, operands, results, location, is_function: op.name == b"func.func" };
        Ok(Some((tail, mask & HAS_REGIONS != 0)))
    }

    /// A portable artifact casts between the types of VHLO and those of other dialects, which are now the same.
    fn bypass_cast(&mut self, kind: &OpKind, operands: &[Value], results: &[usize]) -> bool {
        let (true, b"builtin", b"unrealized_conversion_cast", &[input], &[result]) =
            (self.is_portable_artifact, kind.dialect, kind.name, operands, results)
        else {
            return false;
        };
        let text = |value: Value| self.types[value.id].as_ref().map(|ty| &ty.text);
        let can_bypass = !self.values[result].is_used && text(input) == text(self.values[result]);
        if can_bypass {
            self.values[result] = input;
        }
        can_bypass
    }

    fn attributes(&mut self) -> Decoded<NamedAttrs<'a>> {
        match &self.input.attr()?.kind {
            AttrKind::Dictionary(entries) => Ok(entries.clone()),
            _ => Err(self.input.damaged("an op's attributes are not a dictionary")),
        }
    }

    fn operands(&mut self, scope: &Scope) -> Decoded<Vec<Value>> {
        let visible = &mut self.values[scope.first_visible..];
        let count = self.input.count()?;
        let operand = |_| {
            let index = self.input.unsigned()?;
            let index = self.input.index_below(index, visible.len(), "value")?;
            visible[index].is_used = true;
            Ok(visible[index])
        };
        (0..count).map(operand).collect()
    }

    fn successors(&mut self, scope: &Scope) -> Decoded<String> {
        let count = self.input.count()?;
        let label = |_| {
            let index = self.input.unsigned()?;
            Ok(format!("^bb{}", self.input.index_below(index, scope.block_count, "block")?))
        };
        Ok(format!("[{}]", joined((0..count).map(label).collect::<Decoded<Vec<_>>>()?)))
    }

    #[inline(never)]
    fn op_tail(&mut self, tail: Tail) -> Decoded<()> {
        self.out.extend([&tail.attrs, " : ("]);
        for (index, operand) in tail.operands.iter().enumerate() {
            self.out.push_str(if index > 0 { ", " } else { "" });
            match &self.types[operand.id] {
                Some(ty) => self.out.push_str(&ty.text),
                None => self.missing_types.push((self.out.len(), operand.id)),
            }
            check_text_size(self.input.decoder.file, &self.input, self.out.len())?;
        }
        let _ = writeln!(self.out, ") -> ({}) loc({})", joined(&tail.results), tail.location);
        check_text_size(self.input.decoder.file, &self.input, self.out.len())
    }
}
