//! Prints a whole file: aliases, the module, resources.

use super::alias_order::collect_aliases;
use super::{Names, OpPrinter, PrintOptions};
use crate::ir::{Ir, Op, Resource};
use crate::syntax::{Aliases, AttrPrinter, AttrStyle};

const REPRODUCER: &str = "mlir_reproducer";

/// What mlir-opt's printing flags can ask of a file, beyond the `PrintOptions`.
#[derive(Clone, Default)]
pub struct Layout {
    pub attrs: AttrStyle,
    /// No aliases and no resources.
    pub local_scope: bool,
    pub skip_regions: bool,
    /// Numbers values straight through the file.
    pub unique_names: bool,
    pub names_from_locations: bool,
    /// Resources with more characters are left out.
    pub elide_resources_above: Option<usize>,
    /// Leaves out the resources that belong to no dialect.
    pub skip_external_resources: bool,
    /// Takes the place of the module's own `mlir_reproducer` resources.
    pub reproducer: Option<Vec<Resource>>,
}

/// Prints ops of one module as files of their own.
#[derive(Clone)]
pub struct FilePrinter {
    pub options: PrintOptions,
    pub layout: Layout,
    /// Kept, so that printing one function takes no time for the others.
    names: Names,
}

impl FilePrinter {
    pub fn new(options: PrintOptions, layout: Layout) -> Self {
        Self { options, layout, names: Names::default() }
    }

    /// Hands the text of `root` to `sink`, piece by piece. It ends with a line break unless its scope is local.
    pub fn print(&mut self, ir: &Ir, root: Op, sink: &mut dyn FnMut(&str)) {
        let (options, layout) = (self.options, &self.layout);
        self.names = match options.keep_names {
            true => Names::kept_apart(ir),
            false => std::mem::take(&mut self.names).numbered(ir, root, options.generic, layout),
        };
        let mut attrs = AttrPrinter::new(self.aliases(ir, root));
        attrs.style = layout.attrs;
        attrs.aliases.write_definitions(sink);
        let printer = OpPrinter::new(ir, &self.names, &mut attrs, options);
        OpPrinter { sink: Some(sink), skips_regions: layout.skip_regions, ..printer }.op(root);
        sink(&attrs.out);
        if !layout.local_scope {
            sink("\n");
            attrs.aliases.write_trailer(sink);
        }
    }

    fn aliases(&self, ir: &Ir, root: Op) -> Aliases {
        let layout = &self.layout;
        if layout.skip_regions || (layout.local_scope && root != ir.root()) {
            return Aliases::none();
        }
        let mut aliases = match self.options.keep_names && !layout.local_scope {
            true => Aliases::of_source(ir.preamble()),
            false => collect_aliases(ir, root, &self.names, self.options, !layout.local_scope),
        };
        aliases.style = layout.attrs;
        if let Some(most) = layout.elide_resources_above {
            aliases.resources.retain(|resource| resource.value.len() <= most);
        }
        if layout.skip_external_resources {
            aliases.resources.retain(|resource| resource.section.as_str() != "external_resources");
        }
        if let Some(reproducer) = &layout.reproducer {
            aliases.resources.retain(|resource| resource.group.as_str() != REPRODUCER);
            aliases.resources.extend_from_slice(reproducer);
        }
        aliases
    }
}

pub fn print_to_string(ir: &Ir, options: PrintOptions) -> String {
    let mut text = String::new();
    FilePrinter::new(options, Layout::default()).print(ir, ir.root(), &mut |piece| text.push_str(piece));
    text
}
