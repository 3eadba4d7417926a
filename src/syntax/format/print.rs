//! Prints an op by its format.

use super::attrs::print_attr;
use super::{DirectiveArgument, Element, Format, Group, Slot, group_of};
use crate::ir::{Arity, Attr, AttrDef, Block, Dict, GroupDef, Ir, Op, Region, Type, Value};
use crate::syntax::{OpPrinter, RegionStyle};
use smallvec::SmallVec;
use std::borrow::Cow;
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
            Group::Declared(declared) => match declared.checked_sub(self.def.operands.len()) {
                Some(result) => (true, ir.result_range_at(op, result)),
                None => (false, ir.operand_range_at(op, declared)),
            },
        };
        range.map(move |index| if is_result { ir.result(op, index) } else { ir.operand(op, index) })
    }

    fn regions<'a>(&self, ir: &'a Ir, op: Op, declared: Option<usize>) -> &'a [Region] {
        &ir.regions(op)[share_of(self.def.regions, declared, ir.regions(op).len())]
    }

    fn successors<'a>(&self, ir: &'a Ir, op: Op, declared: Option<usize>) -> impl Iterator<Item = Block> + use<'a> {
        let range = share_of(self.def.successors, declared, ir.successor_count(op));
        ir.successors(op).skip(range.start).take(range.len())
    }

    fn print_elements(&self, elements: &[Element], printer: &mut OpPrinter, op: Op) {
        let ir = printer.ir;
        let types = |group| self.values(ir, op, group).map(|value| ir.ty(value));
        for element in elements {
            match *element {
                Element::Space => printer.out.push(' '),
                Element::Newline => printer.newline(),
                Element::Literal(literal) => printer.write(literal),
                Element::Operands(group) => printer.values(self.values(ir, op, group)),
                Element::Types(group, "") => printer.types(types(group)),
                Element::Types(group, name) => types(group).for_each(|ty| printer.stripped_type(name, ty)),
                Element::FunctionType(from, to) => {
                    let [inputs, results]: [SmallVec<[Type; 8]>; 2] = [from, to].map(|group| types(group).collect());
                    printer.function_type(&inputs, &results);
                }
                Element::Attr { index, name, is_qualified, .. } => {
                    if let Some(attr) = ir.attrs(op).get(name.as_str()) {
                        print_attr(printer, &self.def.attrs[index], attr, is_qualified);
                    }
                }
                Element::AttrDict { has_keyword: false } => printer.attr_dict(op, &self.spelled_attrs_of(ir, op)),
                Element::AttrDict { has_keyword: true } => printer.attr_dict_with_keyword(op, &self.spelled_attrs),
                Element::PropDict => {
                    let entries = ir.attrs(op).entries().iter().filter(|&&(name, value)| {
                        self.property_attrs.contains(&name.as_str()) && !ir.op_name(op).is_default(name.as_str(), value)
                    });
                    // MLIR leaves this blank even if no property follows.
                    printer.write(" ");
                    printer.entries("<{", entries, "}>");
                }
                Element::Regions(declared) => printer
                    .separated(self.regions(ir, op, declared), |printer, &region| self.print_region(printer, region)),
                Element::Successors(declared) => {
                    printer.separated(self.successors(ir, op, declared), OpPrinter::successor)
                }
                Element::Optional { ref anchor, is_inverted, ref first, ref second } => {
                    let is_first = self.is_present(anchor, ir, op) != is_inverted;
                    self.print_elements(if is_first { first } else { second }, printer, op);
                }
                Element::Clauses(ref clauses) => {
                    for clause in clauses {
                        if clause.iter().any(|element| self.is_present(element, ir, op)) {
                            self.print_elements(clause, printer, op);
                        }
                    }
                }
                Element::Custom(directive, ref arguments) => {
                    self.print_directive(directive.print, arguments, printer, op)
                }
            }
        }
    }

    #[inline]
    fn spelled_attrs_of(&self, ir: &Ir, op: Op) -> Cow<'_, [&'static str]> {
        let mut spelled = Cow::from(&self.spelled_attrs[..]);
        for stray in self.def.attrs.iter().filter(|attr| is_stray(attr, ir.attrs(op))) {
            spelled.to_mut().retain(|&name| name != stray.name);
        }
        spelled
    }

    fn print_region(&self, printer: &mut OpPrinter, region: Region) {
        let ir = printer.ir;
        let is_implicit = |last| {
            ir.is(last, self.def.implicit_terminator) && ir.operand_count(last) == 0 && ir.attrs(last).is_empty()
        };
        let last = ir.entry_block(region).and_then(|block| ir.last_op(block));
        printer.region(region, RegionStyle { terminators: !last.is_some_and(is_implicit), ..RegionStyle::FULL });
    }

    /// Out of line, as its slots would swell the frame of each level of regions.
    #[inline(never)]
    fn print_directive(
        &self,
        print: fn(&mut OpPrinter, &[Slot<Value>]),
        arguments: &[DirectiveArgument],
        printer: &mut OpPrinter,
        op: Op,
    ) {
        let slots: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.slot(printer.ir, op, argument)).collect();
        print(printer, &slots);
    }

    fn slot(&self, ir: &Ir, op: Op, argument: &DirectiveArgument) -> Slot<Value> {
        let mut slot = Slot::default();
        let element = match argument {
            DirectiveArgument::Text(text) => return Slot { text, ..slot },
            DirectiveArgument::Bound(element) | DirectiveArgument::Ref(element) => element,
        };
        match *element {
            Element::Operands(group) => {
                slot.operands.extend(self.values(ir, op, group));
                if let Group::Declared(declared) = group {
                    let sizes = ir.attrs(op).get(group_of(self.def, declared).segments).and_then(Attr::as_i32_array);
                    slot.segments.extend(sizes.unwrap_or_default());
                }
            }
            Element::Types(group, _) => slot.types.extend(self.values(ir, op, group).map(|value| ir.ty(value))),
            Element::Attr { name, .. } => slot.attr = ir.attrs(op).get(name.as_str()),
            Element::AttrDict { .. } => {
                let unspelled = ir.attrs(op).entries().iter().filter(|it| !self.spelled_attrs.contains(&it.0.as_str()));
                slot.attr = Some(Attr::dict(Dict::new(unspelled.copied())));
            }
            Element::Regions(declared) => slot.regions.extend_from_slice(self.regions(ir, op, declared)),
            Element::Successors(declared) => slot.successors.extend(self.successors(ir, op, declared)),
            _ => {}
        }
        slot
    }

    /// Whether the element has anything to show, other than a default.
    #[inline]
    fn is_present(&self, element: &Element, ir: &Ir, op: Op) -> bool {
        match *element {
            Element::Operands(group) | Element::Types(group, _) | Element::FunctionType(group, _) => {
                self.values(ir, op, group).len() > 0
            }
            Element::Attr { index, name, .. } => {
                let (attrs, op_name) = (ir.attrs(op), ir.op_name(op));
                attrs != op_name.defaults()
                    && !is_stray(&self.def.attrs[index], attrs)
                    && attrs.get(name.as_str()).is_some_and(|attr| !op_name.is_default(name.as_str(), attr))
            }
            Element::Regions(declared) => self.regions(ir, op, declared).iter().any(|&it| ir.entry_block(it).is_some()),
            Element::Successors(declared) => self.successors(ir, op, declared).next().is_some(),
            Element::Optional { ref anchor, .. } => self.is_present(anchor, ir, op),
            Element::Custom(_, ref arguments) => arguments.iter().any(|argument| match argument {
                DirectiveArgument::Bound(inner) => self.is_present(inner, ir, op),
                _ => false,
            }),
            _ => false,
        }
    }
}

#[inline]
fn is_stray(def: &AttrDef, attrs: Dict) -> bool {
    def.is_native && attrs.get(def.name).is_some_and(|attr| def.is_stray(attr))
}

/// Only the last group of regions or successors can be variadic.
fn share_of(declared_groups: &[GroupDef], declared: Option<usize>, count: usize) -> Range<usize> {
    let Some(declared) = declared else { return 0..count };
    declared.min(count)..if declared_groups[declared].arity == Arity::One { (declared + 1).min(count) } else { count }
}
