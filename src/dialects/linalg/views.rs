//! Typed views of the linalg dialect's ops.

use crate::ir::{Group, Ir, Op, Value};

crate::ir::views! {
    Generic = "linalg.generic" {
        regions(region) attrs(indexing_maps, iterator_types: array, doc, library_call)
    }
    Map = "linalg.map" {}
    Reduce = "linalg.reduce" { attrs(dimensions: ints) }
    Transpose = "linalg.transpose" { operands(input, init) attrs(permutation: ints) }
    Broadcast = "linalg.broadcast" { operands(input, init) attrs(dimensions: ints) }
    Contract = "linalg.contract" { attrs(cast_kind = "cast") }
    Elementwise = "linalg.elementwise" { attrs(kind) }
    Convolution = "linalg.conv_2d_nhwc_hwcf" { attrs(strides, dilations) }
    Fill = "linalg.fill" {}
    Index = "linalg.index" { attrs(dim: int) }
    Yield = "linalg.yield" {}
    Softmax = "linalg.softmax" { operands(input, output) attrs(dimension: int) }
    Pack = "linalg.pack" { operands(source, dest, padding_value: optional, inner_tiles: variadic) }
    Unpack = "linalg.unpack" { operands(source, dest, inner_tiles: variadic) }
    Relayout = Pack | Unpack {
        operands(source, dest) attrs(outer_dims_perm: ints, inner_dims_pos: ints, static_inner_tiles: ints)
    }
}

/// Any op with a body that runs on its operands' elements. Whatever their names, its first group of operands is
/// read, and its second is written.
#[derive(Clone, Copy)]
pub struct Structured(pub Op);

impl Structured {
    pub fn cast(ir: &Ir, op: Op) -> Option<Self> {
        (ir.def(op)?.implicit_terminator == Yield::NAME).then_some(Self(op))
    }

    pub fn inputs(self, ir: &Ir) -> impl Group<Value> + '_ {
        ir.operands_at(self.0, 0)
    }

    pub fn inits(self, ir: &Ir) -> impl Group<Value> + '_ {
        ir.operands_at(self.0, 1)
    }
}
