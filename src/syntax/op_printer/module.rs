//! Prints a whole file: aliases, the module, resources.

use super::alias_order::collect_aliases;
use super::{Names, OpPrinter, PrintOptions};
use crate::ir::{Ir, Op};
use crate::syntax::{Aliases, AttrPrinter};

/// Hands the text of `root` to `sink`, piece by piece.
pub fn print(ir: &Ir, root: Op, options: PrintOptions, sink: &mut dyn FnMut(&str)) {
    let (names, aliases) = if options.keep_names {
        (Names::kept_apart(ir), Aliases::of_source(ir.preamble()))
    } else {
        let names = Names::numbered(ir, root, options.generic);
        let aliases = collect_aliases(ir, root, &names, options);
        (names, aliases)
    };
    let mut attrs = AttrPrinter::new(aliases);
    attrs.aliases.write_definitions(&mut attrs.out);
    OpPrinter { sink: Some(sink), ..OpPrinter::new(ir, &names, &mut attrs, options) }.op(root);
    attrs.out.push('\n');
    attrs.aliases.write_trailer(&mut attrs.out);
    sink(&attrs.out);
}

pub fn print_to_string(ir: &Ir, options: PrintOptions) -> String {
    let mut text = String::new();
    print(ir, ir.root(), options, &mut |piece| text.push_str(piece));
    text
}
