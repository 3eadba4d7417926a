//! Prints an op by its format.

use super::{Element, Format, Group};
use crate::ir::{Arity, Attr, AttrDef, AttrKind, AttrSpelling, Ir, Op, Port, Type, Value};
use crate::syntax::{OpPrinter, RegionStyle};
use smallvec::SmallVec;
use std::ops::Range;

impl Format {
    pub(in crate::syntax) fn print(&self, printer: &mut OpPrinter, op: Op) {
        self.print_elements(&self.elements, printer, op);
    }

    #[inline]
    fn values<'a>(&self, ir: &'a Ir, op: Op, group: Group) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        let (is_result, range) = match group {
            Group::AllOperands => (false, 0..ir.operand_count(op)),
            Group::AllResults => (true, 0..ir.result_count(op)),
            Group::Port(port) => match port.checked_sub(self.def.operands.len()) {
                Some(result) => (true, ir.result_range_at(op, result)),
                None => (false, ir.operand_range_at(op, port)),
            },
        };
        range.map(move |index| if is_result { ir.result(op, index) } else { ir.operand(op, index) })
    }

    fn print_elements(&self, elements: &[Element], printer: &mut OpPrinter, op: Op) {
        let ir = printer.ir;
        let types = |group| self.values(ir, op, group).map(|value| ir.ty(value));
        for element in elements {
            match *element {
                Element::Space => printer.out.push(' '),
                Element::Literal(literal) => printer.write(literal),
                Element::Operands(group) => printer.values(self.values(ir, op, group)),
                Element::IndexList(port, name) => {
                    let entries = ir.attr(op, name).and_then(Attr::as_i64_array).unwrap_or_default();
                    printer.index_list(["[", "]"], entries, self.values(ir, op, Group::Port(port)));
                }
                Element::Types(group) => printer.types(types(group)),
                Element::FunctionType(from, to) => {
                    let [inputs, results]: [SmallVec<[Type; 8]>; 2] = [from, to].map(|group| types(group).collect());
                    printer.function_type(&inputs, &results);
                }
                Element::Attr(index, name) => {
                    if let Some(attr) = ir.attrs(op).get(name.as_str()) {
                        print_attr(printer, &self.def.attrs[index], attr);
                    }
                }
                Element::AttrDict { has_keyword: false } => printer.attr_dict(op, &self.spelled_attrs),
                Element::AttrDict { has_keyword: true } => printer.attr_dict_with_keyword(op, &self.spelled_attrs),
                Element::Region(port) => {
                    let regions = &ir.regions(op)[share_of(self.def.regions, port, ir.regions(op).len())];
                    printer.separated(regions, |printer, &region| {
                        let last = ir.entry_block(region).and_then(|block| ir.last_op(block));
                        let is_implicit = |last| {
                            ir.is(last, self.def.implicit_terminator)
                                && ir.operand_count(last) == 0
                                && ir.attrs(last).is_empty()
                        };
                        printer.region(
                            region,
                            RegionStyle { terminators: !last.is_some_and(is_implicit), ..RegionStyle::FULL },
                        );
                    });
                }
                Element::Successor(port) => {
                    let range = share_of(self.def.successors, port, ir.successor_count(op));
                    printer.separated(ir.successors(op).skip(range.start).take(range.len()), OpPrinter::successor);
                }
                Element::Optional { ref anchor, ref present, ref absent } => {
                    self.print_elements(if self.is_present(anchor, ir, op) { present } else { absent }, printer, op);
                }
            }
        }
    }

    #[inline]
    fn is_present(&self, anchor: &Element, ir: &Ir, op: Op) -> bool {
        match *anchor {
            Element::Operands(group) | Element::Types(group) | Element::FunctionType(group, _) => {
                self.values(ir, op, group).len() > 0
            }
            Element::Attr(_, name) => {
                let (attrs, op_name) = (ir.attrs(op), ir.op_name(op));
                attrs != op_name.defaults()
                    && attrs.get(name.as_str()).is_some_and(|attr| !op_name.is_default(name.as_str(), attr))
            }
            Element::Region(port) => ir.regions(op).get(port).is_some_and(|&region| ir.entry_block(region).is_some()),
            _ => true,
        }
    }
}

/// Only the last group of regions or successors can be variadic.
fn share_of(ports: &[Port], port: usize, count: usize) -> Range<usize> {
    port.min(count)..if ports[port].arity == Arity::One { (port + 1).min(count) } else { count }
}

fn print_attr(printer: &mut OpPrinter, def: &AttrDef, attr: Attr) {
    match (def.rule.spelling, attr.kind()) {
        (AttrSpelling::Flag, _) => {}
        (AttrSpelling::Untyped(_), _) => printer.attr_without_type(attr),
        (AttrSpelling::SymbolName, _) => printer.symbol_name(attr.as_str().unwrap_or_default()),
        (AttrSpelling::Stripped(_), AttrKind::Dialect { text, .. }) => printer.write(text),
        (AttrSpelling::Keyword(_, keywords), _) => match attr.as_i64().and_then(|index| keywords.get(index as usize)) {
            Some(keyword) => printer.write(keyword),
            None => printer.attr(attr),
        },
        (AttrSpelling::I32List, _) => {
            printer.write("[");
            printer.list(attr.as_i32_array().unwrap_or_default(), |printer, &value| printer.integer(value));
            printer.write("]");
        }
        (AttrSpelling::I64List, _) => {
            printer.write("[");
            printer.list(attr.as_i64_array().unwrap_or_default(), |printer, &value| printer.integer(value));
            printer.write("]");
        }
        _ => printer.attr(attr),
    }
}
