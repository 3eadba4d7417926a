//! Prints ops, and offers dialects the pieces that their syntax is made of.

mod alias_order;
mod inferred_syntax;
mod kept_names;
mod module;
mod names;
mod numbering;
mod op_text;
mod pieces;
mod regions;

#[cfg(not(target_arch = "wasm32"))]
pub use module::FilePrinter;
pub use module::{Layout, print_to_string};
pub use names::Names;
use op_text::Hole;
pub use op_text::{MarkKind, OpText};
pub use regions::RegionStyle;

use super::AttrPrinter;
use super::registry::{CustomForm, OpSyntax};
use crate::ir::{Attr, AttrDef, Ident, Ir, Op, Type};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PrintOptions {
    pub generic: bool,
    pub locations: bool,
    /// Keeps the names of values, blocks and aliases as the source has them.
    pub keep_names: bool,
}

pub struct OpPrinter<'a> {
    attrs: &'a mut AttrPrinter,
    pub ir: &'a Ir,
    names: &'a Names,
    options: PrintOptions,
    skips_regions: bool,
    indent: usize,
    default_dialect: &'static str,
    /// Present when printing one op for display: regions become holes, and names are marked.
    display: Option<&'a mut OpText>,
    /// Takes the text in pieces, so that it is never all in memory.
    sink: Option<&'a mut dyn FnMut(&str)>,
}

impl std::ops::Deref for OpPrinter<'_> {
    type Target = AttrPrinter;

    #[inline]
    fn deref(&self) -> &AttrPrinter {
        self.attrs
    }
}

impl std::ops::DerefMut for OpPrinter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut AttrPrinter {
        self.attrs
    }
}

impl<'a> OpPrinter<'a> {
    fn new(ir: &'a Ir, names: &'a Names, attrs: &'a mut AttrPrinter, options: PrintOptions) -> Self {
        Self {
            attrs,
            ir,
            names,
            options,
            skips_regions: false,
            indent: 0,
            default_dialect: "builtin",
            display: None,
            sink: None,
        }
    }

    fn op(&mut self, op: Op) {
        let ir = self.ir;
        self.result_names(op);
        self.op_after_results(op);
        self.trailing_location(ir.location(op));
    }

    /// The op without its results' names or its location.
    #[inline]
    pub fn op_after_results(&mut self, op: Op) {
        let ir = self.ir;
        match ir.op_name(op).syntax::<OpSyntax>().filter(|_| !self.options.generic) {
            Some(syntax) => {
                self.custom_name(op);
                match &syntax.form {
                    CustomForm::Declarative(format) => format.print(self, op),
                    CustomForm::Custom(custom) => (custom.print)(self, op),
                }
            }
            None => match ir.inferred_syntax(op) {
                Some(kept) => self.kept_op(op, kept),
                None => self.generic_op(op),
            },
        }
    }

    fn trailing_location(&mut self, location: Option<Attr>) {
        if self.options.locations
            && let Some(location) = location
        {
            self.write(" ");
            self.location(location);
        }
    }

    fn result_names(&mut self, op: Op) {
        let (ir, names) = (self.ir, self.names);
        let (mut index, count) = (0, ir.result_count(op));
        while index < count {
            let first = ir.result(op, index);
            let size = 1 + (index + 1..count).take_while(|&next| names.continues_group(ir.result(op, next))).count();
            self.marked(MarkKind::Definition(first), |printer| names.write_group(&mut printer.out, ir, first));
            if size > 1 {
                self.write(":");
                self.integer(size);
            }
            index += size;
            self.write(if index < count { ", " } else { " = " });
        }
    }

    fn custom_name(&mut self, op: Op) {
        let name = self.ir.written_name(op);
        let short = name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        let shown = short.filter(|short| !short.contains('.')).unwrap_or(name);
        self.marked(MarkKind::OpName(op), |printer| printer.write(shown));
    }

    /// The op in generic form, without its results' names or its location.
    pub fn generic_op(&mut self, op: Op) {
        let ir = self.ir;
        self.marked(MarkKind::OpName(op), |printer| printer.string(ir.written_name(op).as_bytes()));
        self.generic_after_name(op);
    }

    /// From the operands to the type. Some custom forms end so.
    pub fn generic_after_name(&mut self, op: Op) {
        let ir = self.ir;
        self.write("(");
        self.values(ir.operands(op));
        self.write(")");
        if ir.successor_count(op) > 0 {
            self.write("[");
            self.separated(ir.successors(op), Self::successor);
            self.write("]");
        }
        let is_property = |&&(name, value): &&(Ident, Attr)| {
            let is_stray = |attr: &AttrDef| attr.is_stray(value) && attr.name == name.as_str();
            ir.def(op).is_some_and(|def| def.is_inherent(name.as_str()) && !def.attrs.iter().any(is_stray))
        };
        let (properties, attrs): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) =
            ir.attrs(op).entries().iter().partition(is_property);
        self.entries(" <{", properties, "}>");
        if let Some(properties) = ir.properties(op) {
            self.write(" <");
            self.attr(properties);
            self.write(">");
        }
        if !ir.regions(op).is_empty() {
            self.write(" (");
            let style = RegionStyle { empty_entry: true, ..RegionStyle::FULL };
            self.separated(ir.regions(op), |printer, &region| printer.region(region, style));
            self.write(")");
        }
        self.entries(" {", attrs, "}");
        self.write(" : ");
        self.op_type(op);
    }

    /// `(operand types) -> result types`.
    pub fn op_type(&mut self, op: Op) {
        let inputs: SmallVec<[Type; 8]> = self.ir.operand_types(op).collect();
        let results: SmallVec<[Type; 4]> = self.ir.result_types(op).collect();
        self.function_type(&inputs, &results);
    }
}
