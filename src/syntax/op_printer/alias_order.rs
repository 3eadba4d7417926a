//! Shows the alias collector a module's types and attributes in the order that mlir-opt meets them.

use super::{Names, OpText, PrintOptions};
use crate::ir::{Dict, FETCHED_AT_ONCE, InferredSyntax, Ir, Op, Part, Region};
use crate::syntax::registry::OpSyntax;
use crate::syntax::{AliasCollector, Aliases, AttrPrinter};
use rustc_hash::FxHashSet;

struct AliasOrder<'a> {
    ir: &'a Ir,
    names: &'a Names,
    options: PrintOptions,
    collector: AliasCollector<'a>,
    /// Runs of ops tend to share their attributes.
    last_plain_attrs: Dict,
    plain_attrs: FxHashSet<Dict>,
    /// Unknown ops that are spelled alike share their text.
    seen_texts: FxHashSet<*const InferredSyntax>,
}

pub(super) fn collect_aliases(ir: &Ir, root: Op, names: &Names, options: PrintOptions, makes_aliases: bool) -> Aliases {
    let mut order = AliasOrder {
        ir,
        names,
        options,
        collector: AliasCollector::new(ir.preamble()),
        last_plain_attrs: Dict::empty(),
        plain_attrs: FxHashSet::default(),
        seen_texts: FxHashSet::default(),
    };
    order.visit_op(root);
    order.collector.finish(makes_aliases)
}

impl AliasOrder<'_> {
    fn visit_op(&mut self, op: Op) {
        let ir = self.ir;
        if let Some(location) = ir.location(op).filter(|_| self.options.locations) {
            self.collector.visit_location(location);
        }
        if let Some(kept) = ir.inferred_syntax(op) {
            if self.seen_texts.insert(kept) {
                kept.texts().for_each(|text| self.collector.visit_inferred_syntax(text));
            }
            return ir.regions(op).iter().for_each(|&region| self.visit_region(region, true));
        }
        if let Some(properties) = ir.properties(op) {
            self.collector.visit_without_alias(Part::Attr(properties));
        }
        // A body that the custom form hides has locations too.
        let may_hide_locations = self.options.locations && !ir.regions(op).is_empty();
        if !may_hide_locations && !self.would_add_alias(op) {
            return ir.regions(op).iter().for_each(|&region| self.visit_region(region, true));
        }
        if !self.options.generic && ir.op_name(op).syntax::<OpSyntax>().is_some() {
            return self.visit_custom_form(op);
        }
        ir.regions(op).iter().for_each(|&region| self.visit_region(region, true));
        ir.operand_types(op).chain(ir.result_types(op)).for_each(|ty| self.collector.visit(Part::Type(ty)));
        ir.attrs(op).entries().iter().for_each(|&(_, attr)| self.collector.visit(Part::Attr(attr)));
    }

    /// Whether the order within the op's own text matters.
    #[inline]
    fn would_add_alias(&mut self, op: Op) -> bool {
        let (ir, attrs) = (self.ir, self.ir.attrs(op));
        if attrs != self.last_plain_attrs && !attrs.is_empty() {
            if !self.plain_attrs.contains(&attrs) {
                if attrs.entries().iter().any(|&(_, attr)| self.collector.would_add_alias(Part::Attr(attr))) {
                    return true;
                }
                self.plain_attrs.insert(attrs);
            }
            self.last_plain_attrs = attrs;
        }
        ir.operand_types(op).chain(ir.result_types(op)).any(|ty| self.collector.would_add_alias(Part::Type(ty)))
    }

    /// Only the op's printer knows the order, so it is watched at work.
    fn visit_custom_form(&mut self, op: Op) {
        let mut attrs = AttrPrinter::watching();
        let text =
            OpText::of_op(self.ir, self.names, &mut attrs, PrintOptions { locations: false, ..self.options }, op);
        let mut seen = attrs.into_seen().into_iter().peekable();
        for hole in text.holes {
            while let Some((_, part)) = seen.next_if(|&(at, _)| at < hole.at) {
                self.collector.visit(part);
            }
            self.visit_region(hole.region, hole.style.entry_arguments);
        }
        seen.for_each(|(_, part)| self.collector.visit(part));
    }

    fn visit_region(&mut self, region: Region, shows_entry_types: bool) {
        let ir = self.ir;
        for block in ir.blocks(region) {
            for &argument in ir.arguments(block) {
                if shows_entry_types || !ir.is_entry_block(block) {
                    self.collector.visit(Part::Type(ir.ty(argument)));
                }
                if let Some(location) = ir.argument_location(argument).filter(|_| self.options.locations) {
                    self.collector.visit(Part::Attr(location));
                }
            }
            for (index, op) in ir.ops(block).enumerate() {
                if self.options.locations && index % FETCHED_AT_ONCE == 0 {
                    let coming = std::iter::successors(Some(op), |&op| ir.next_op(op));
                    self.collector.expect_locations(coming.map_while(|op| ir.location(op)));
                }
                self.visit_op(op);
            }
        }
    }
}
