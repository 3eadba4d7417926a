//! Values, lists and attribute dictionaries within an op.

use super::{MarkKind, OpPrinter};
use crate::ir::{Attr, Block, Dict, Ident, Op, Type, Value};

impl OpPrinter<'_> {
    #[inline]
    pub fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Prints the items with commas between them.
    #[inline]
    pub fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }

    /// A use of the value.
    #[inline]
    pub fn value(&mut self, value: Value) {
        self.name(MarkKind::Use(value), value);
    }

    #[inline]
    pub fn values(&mut self, values: impl IntoIterator<Item = Value>) {
        self.separated(values, Self::value);
    }

    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.separated(types, |printer, ty| printer.ty(ty));
    }

    pub fn types_of(&mut self, values: impl IntoIterator<Item = Value>) {
        let ir = self.ir;
        self.types(values.into_iter().map(|value| ir.ty(value)));
    }

    /// The name of a block argument, where the op declares it.
    pub fn argument_name(&mut self, argument: Value) {
        self.name(MarkKind::Definition(argument), argument);
    }

    /// `%name: type {attributes} loc(...)`.
    pub fn typed_argument(&mut self, argument: Value, attrs: Dict) {
        self.argument_name(argument);
        self.write(": ");
        self.types_of([argument]);
        self.entries(" {", attrs.entries(), "}");
        if let Some(location) = self.ir.argument_location(argument).filter(|_| self.options.locations) {
            self.write(" ");
            self.location_in_full(location);
        }
    }

    /// `%argument = %operand, ...`.
    pub fn assignments(&mut self, arguments: &[Value], operands: impl IntoIterator<Item = Value>) {
        self.separated(arguments.iter().zip(operands), |printer, (&argument, operand)| {
            printer.argument_name(argument);
            printer.write(" = ");
            printer.value(operand);
        });
    }

    pub fn successor(&mut self, block: Block) {
        self.name(MarkKind::Block(block), self.ir.label(block));
    }

    #[inline]
    fn name(&mut self, kind: MarkKind, value: Value) {
        let (ir, names) = (self.ir, self.names);
        self.marked(kind, |printer| names.write(&mut printer.out, ir, value));
    }

    /// ` {...}` with the op's attributes, but for those elided or at their default; nothing if none is left.
    #[inline]
    pub fn attr_dict(&mut self, op: Op, elided: &[&str]) {
        self.remaining_attrs(" {", op, elided);
    }

    /// ` attributes {...}`, likewise.
    pub fn attr_dict_with_keyword(&mut self, op: Op, elided: &[&str]) {
        self.remaining_attrs(" attributes {", op, elided);
    }

    #[inline]
    fn remaining_attrs(&mut self, open: &str, op: Op, elided: &[&str]) {
        let (attrs, op_name) = (self.ir.attrs(op), self.ir.op_name(op));
        if attrs != op_name.defaults() {
            let is_shown = |&&(name, value): &&(Ident, Attr)| {
                !elided.contains(&name.as_str()) && !op_name.is_default(name.as_str(), value)
            };
            self.entries(open, attrs.entries().iter().filter(is_shown), "}");
        }
    }

    /// Named attributes between two brackets; nothing if there are none.
    pub fn entries<'e>(&mut self, open: &str, entries: impl IntoIterator<Item = &'e (Ident, Attr)>, close: &str) {
        let mut entries = entries.into_iter().peekable();
        if entries.peek().is_some() {
            self.write(open);
            self.list(entries, |printer, &(name, value)| printer.named_attr(name, value));
            self.write(close);
        }
    }

    /// New lines and regions lie one level deeper while `print` runs.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 1;
        print(self);
        self.indent -= 1;
    }

    /// Starts a line at the op's own indentation.
    #[inline]
    pub fn newline(&mut self) {
        self.out.push('\n');
        for _ in 0..self.indent {
            self.write("  ");
        }
    }
}
