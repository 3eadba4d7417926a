//! Prints a whole file: aliases, the module, resources.

use super::{Names, OpPrinter, PrintOptions};
use crate::ir::{Ir, KeptPiece, Op};
use crate::syntax::{AliasCollector, Aliases, AttrPrinter};

/// Hands the text of `root` to `sink`, piece by piece.
pub fn print(ir: &Ir, root: Op, options: PrintOptions, sink: &mut dyn FnMut(&str)) {
    let (names, aliases) = if options.keep_names {
        (Names::kept_apart(ir), Aliases::of_source(ir.preamble()))
    } else {
        let mut collector = Aliases::collect(ir.preamble());
        collect_aliases(ir, root, options, &mut collector);
        (Names::numbered(ir, root, options.generic), collector.finish())
    };
    let mut attrs = AttrPrinter::new(aliases);
    attrs.aliases.write_definitions(&mut attrs.out);
    OpPrinter { sink: Some(sink), ..OpPrinter::new(ir, &names, &mut attrs, options) }.op(root);
    attrs.out.push('\n');
    attrs.aliases.write_trailer(&mut attrs.out);
    sink(&attrs.out);
}

/// Aliases are numbered by first sight. The generic form shows an op's regions first, a custom form mostly last.
fn collect_aliases(ir: &Ir, op: Op, options: PrintOptions, collector: &mut AliasCollector) {
    if let Some(location) = ir.location(op).filter(|_| options.locations) {
        collector.visit_location(location);
    }
    for piece in ir.kept_text(op).iter().flat_map(|kept| &kept.pieces) {
        if let KeptPiece::Text(text) = piece {
            collector.visit_kept_text(text);
        }
    }
    let is_generic = options.generic || ir.def(op).is_none();
    if !is_generic {
        collect_attrs(ir, op, collector);
    }
    for block in ir.regions(op).iter().flat_map(|&region| ir.blocks(region)) {
        for &argument in ir.arguments(block) {
            collector.visit_type(ir.ty(argument));
            if let Some(location) = ir.argument_location(argument).filter(|_| options.locations) {
                collector.visit_location(location);
            }
        }
        ir.ops(block).for_each(|inner| collect_aliases(ir, inner, options, collector));
    }
    ir.operand_types(op).chain(ir.result_types(op)).for_each(|ty| collector.visit_type(ty));
    if is_generic {
        collect_attrs(ir, op, collector);
    }
}

fn collect_attrs(ir: &Ir, op: Op, collector: &mut AliasCollector) {
    let attrs = ir.attrs(op).entries().iter().map(|entry| entry.1);
    ir.properties(op).into_iter().chain(attrs).for_each(|attr| collector.visit_attr(attr));
}

pub fn print_to_string(ir: &Ir, options: PrintOptions) -> String {
    let mut text = String::new();
    print(ir, ir.root(), options, &mut |piece| text.push_str(piece));
    text
}
