//! The LLVM dialect: what its table leaves to C++.

mod aggregates;
mod branches;
mod bundles;
mod calls;
mod function;
mod globals;
mod keywords;
mod memory;
mod metadata;
mod scalars;
mod summaries;
pub mod types;
pub mod views;

pub use calls::callee_type;

use crate::ir::{Arity, AttrDef, Context, Func, GroupDef, Ident, OpDef, Presence, Trait, Type, TypeRule};
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "llvm",
    refinements: &[function::OPS, globals::OPS, calls::OPS, branches::OPS, aggregates::OPS, memory::OPS, scalars::OPS],
    refine: Some(refine),
    summaries: summaries::SUMMARIES,
    custom: &[
        function::SYNTAX,
        globals::GLOBAL_SYNTAX,
        globals::ALIAS_SYNTAX,
        calls::CALL_SYNTAX,
        calls::INVOKE_SYNTAX,
        calls::INTRINSIC_SYNTAX,
        calls::PAD_SYNTAX,
        scalars::INT_COMPARE_SYNTAX,
        scalars::FLOAT_COMPARE_SYNTAX,
    ],
    directives: &[
        aggregates::INDICES_DIRECTIVE,
        aggregates::MEMBER_TYPE_DIRECTIVE,
        aggregates::SHUFFLE_TYPE_DIRECTIVE,
        branches::CASES_DIRECTIVE,
        branches::TARGETS_DIRECTIVE,
        bundles::DIRECTIVE,
        keywords::LINKAGE_DIRECTIVE,
    ],
    type_maps: &[
        ("getValAndBoolStructType", |value| Some(types::literal_struct(&[value, Type::i1()]))),
        ("LLVMTokenType", |_| Some(Type::dialect("llvm.token", &[], ""))),
    ],
    notations: &[
        types::ARRAY_NOTATION,
        types::STRUCT_NOTATION,
        types::FUNCTION_NOTATION,
        types::TARGET_NOTATION,
        metadata::NULL_TYPE,
        metadata::EXPRESSION_ELEMENT,
        metadata::TYPE_DESCRIPTOR,
    ],
    constant_op: Some(|value, ty| {
        (value.ty() == Some(ty) && types::is_compatible(ty)).then_some(views::Constant::NAME)
    }),
    ..Dialect::DEFAULT
};

/// TableGen asks C++ whether a type is one of LLVM's, so the table has no such rule. One intrinsic takes any type.
fn refine(def: &mut OpDef) {
    if def.name == "llvm.intr.ssa.copy" {
        return;
    }
    def.attrs = Context::keep_all(def.attrs.iter().map(with_default));
    let is_float_math =
        def.declares("FastmathFlagsInterface") && def.traits.contains(&Trait::SameOperandsAndResultType);
    let general = if is_float_math { types::FLOAT_LIKE } else { types::COMPATIBLE };
    // Some branches pass on values of any type.
    let narrowed = |&group: &GroupDef| {
        if group.arity == Arity::Variadic { group } else { GroupDef { rule: both(group.rule, general), ..group } }
    };
    def.operands = Context::keep_all(def.operands.iter().map(narrowed));
    def.results = Context::keep_all(def.results.iter().map(narrowed));
}

/// This default is a C++ constructor, which the table lacks.
fn with_default(attr: &AttrDef) -> AttrDef {
    let is_expression = attr.name == "locationExpr";
    if is_expression { AttrDef { presence: Presence::Default("#llvm.di_expression<>"), ..*attr } } else { *attr }
}

fn both(own: TypeRule, general: TypeRule) -> TypeRule {
    let says_little = own.accepts(Type::index());
    let what = if says_little { general.what } else { Ident::new(&format!("{}, as LLVM has it", own.what)).as_str() };
    TypeRule { what, test: Func::of(move |ty| own.accepts(ty) && general.accepts(ty)), ..own }
}
