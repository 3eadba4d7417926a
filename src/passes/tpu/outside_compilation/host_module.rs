//! The text of a module that holds a copy of some host ops, from which the device later infers their shapes.

use crate::dialects::{builtin, func};
use crate::ir::{
    Attr, Block, Dict, FUNCTION_TYPE, Ir, Op, OpParts, Preamble, Region, SYMBOL_NAME, Type, Value, ValueDef,
};
use crate::rewrite::Mapping;
use crate::syntax::{PrintOptions, print_to_string};
use std::sync::Arc;

pub fn host_module(source: &Ir, ops: &[Op], inputs: &[Value], outputs: &[Value]) -> String {
    let mut copier = Copier {
        source,
        copy: Ir::new(Arc::default(), source.registry()),
        mapping: Mapping::default(),
        is_closed: true,
    };
    let (module_region, module_body) = copier.new_region();
    let (function_region, body) = copier.new_region();
    copier.add_arguments(body, inputs);
    ops.iter().for_each(|&op| copier.copy_op(op, body));
    let results: Vec<Value> = outputs.iter().map(|&output| copier.value(output)).collect();

    let types = |values: &[Value]| -> Vec<Type> { values.iter().map(|&value| source.ty(value)).collect() };
    let signature = Attr::of_type(Type::function(&types(inputs), &types(outputs)));
    let attrs = Dict::empty().with(SYMBOL_NAME, Attr::string("host_func")).with(FUNCTION_TYPE, signature);
    let Copier { mut copy, is_closed, .. } = copier;
    copy.append_op(body, OpParts { operands: &results, ..bare(source, func::Return::NAME) });
    copy.append_op(module_body, OpParts { attrs, regions: &[function_region], ..bare(source, func::Func::NAME) });
    let top = copy.allocate_block();
    let module = copy.append_op(top, OpParts { regions: &[module_region], ..bare(source, builtin::Module::NAME) });
    copy.finish(module, Preamble::default());
    // MLIR prints a module that does not verify in the generic form.
    print_to_string(&copy, PrintOptions { generic: !is_closed, ..PrintOptions::default() })
}

fn bare(ir: &Ir, name: &str) -> OpParts<'static> {
    let name = ir.registry().resolve(name);
    OpParts {
        name,
        operands: &[],
        results: &[],
        attrs: Dict::empty(),
        successors: &[],
        regions: &[],
        at: None,
        location: None,
    }
}

struct Copier<'a> {
    source: &'a Ir,
    copy: Ir,
    mapping: Mapping,
    /// Whether every value that the copy uses is defined in it. Strings and resources are never passed in.
    is_closed: bool,
}

impl Copier<'_> {
    fn new_region(&mut self) -> (Region, Block) {
        let (region, block) = (self.copy.allocate_region(), self.copy.allocate_block());
        self.copy.append_block(region, block);
        (region, block)
    }

    fn add_arguments(&mut self, block: Block, originals: &[Value]) {
        for &original in originals {
            self.mapping.values.insert(original, self.copy.append_argument(block, self.source.ty(original)));
        }
    }

    fn value(&mut self, original: Value) -> Value {
        *self.mapping.values.entry(original).or_insert_with(|| {
            self.is_closed = false;
            self.copy.allocate_value(self.source.ty(original), ValueDef::Undefined)
        })
    }

    fn copy_op(&mut self, op: Op, block: Block) {
        let source = self.source;
        let operands: Vec<Value> = source.operands(op).map(|value| self.value(value)).collect();
        let regions: Vec<Region> = source.regions(op).iter().map(|&region| self.copy_region(region)).collect();
        let successors: Vec<Block> =
            source.successors(op).filter_map(|next| self.mapping.blocks.get(&next).copied()).collect();
        let results: Vec<Type> = source.result_types(op).collect();
        let (name, attrs) = (source.op_name(op), source.attrs(op));
        let parts = OpParts {
            name,
            operands: &operands,
            results: &results,
            attrs,
            successors: &successors,
            regions: &regions,
            at: None,
            location: None,
        };
        let copy = self.copy.append_op(block, parts);
        if let Some(extras) = source.extras(op) {
            self.copy.set_extras(copy, extras.clone());
        }
        self.mapping.values.extend(source.results(op).zip(self.copy.results(copy)));
    }

    fn copy_region(&mut self, original: Region) -> Region {
        let (source, region) = (self.source, self.copy.allocate_region());
        for block in source.blocks(original) {
            let copy = self.copy.allocate_block();
            self.copy.append_block(region, copy);
            self.add_arguments(copy, source.arguments(block));
            self.mapping.blocks.insert(block, copy);
        }
        for block in source.blocks(original) {
            source.ops(block).for_each(|op| self.copy_op(op, self.mapping.block(block)));
        }
        region
    }
}
