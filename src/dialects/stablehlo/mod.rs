//! StableHLO: all that its imported table lacks because it is C++ upstream.

mod attributes;
pub mod convolution;
pub mod dimensions;
mod directives;
mod dot;
pub mod numbers;
pub mod regions;
mod speculation;
pub mod subject;
pub mod syntax;
pub mod verify;
mod views;

pub use attributes::DEFAULT_ACCURACY;
pub use views::*;

use crate::ir::*;
use crate::syntax::{CustomSyntax, Dialect};

pub static DIALECT: Dialect = Dialect {
    name: "stablehlo",
    refine: Some(refine),
    has_tight_notations: true,
    custom: &[
        CustomSyntax { op: "stablehlo.constant", parse: syntax::parse_constant, print: syntax::print_constant },
        CustomSyntax { op: "stablehlo.convolution", parse: convolution::parse, print: convolution::print },
        CustomSyntax { op: "stablehlo.reduce", parse: regions::parse_reduce, print: regions::print_reduce },
        CustomSyntax { op: "stablehlo.while", parse: regions::parse_while, print: regions::print_while },
    ],
    directives: directives::DIRECTIVES,
    parse_attr: Some(attributes::parse),
    constant_op: Some(|value, ty| (value.is_elements() && value.ty() == Some(ty)).then_some("stablehlo.constant")),
    ..Dialect::DEFAULT
};

/// The rest of the line that starts with the op's name.
pub fn summary_in(lines: &'static str, op: &str) -> &'static str {
    lines.lines().find_map(|line| line.strip_prefix(op)?.strip_prefix(' ')).unwrap_or_default()
}

fn refine(def: &mut OpDef) {
    let name = def.name.trim_start_matches("stablehlo.");
    def.summary = summary_in(include_str!("summaries.txt"), name);
    def.verify = verify::verifier(name, def);
    def.interfaces.speculation = speculation::rule(name, def);
    // Its trait of that name is its own, by which MLIR's passes reorder nothing.
    let traits = def.traits.iter().copied().filter(|&listed| listed != Trait::Commutative);
    let has_body_to_ask = def.interfaces.speculation.is_some() && def.traits.contains(&Trait::RecursiveEffects);
    def.traits = Context::keep_all(traits.chain(has_body_to_ask.then_some(Trait::RecursivelySpeculatable)));
    if let (Some(rule), [first, others @ ..]) = (verify::first_operand_rule(name), def.operands) {
        def.operands = Context::keep_all([GroupDef { rule, ..*first }].into_iter().chain(others.iter().copied()));
    }
    let with_default = |&attr: &AttrDef| match attr.name {
        "result_accuracy" => AttrDef { presence: Presence::Implied(DEFAULT_ACCURACY), ..attr },
        _ => attr,
    };
    def.attrs = Context::keep_all(def.attrs.iter().map(with_default));
    match name {
        "composite" => def.verify_symbol_uses = Some(verify::calls::composite),
        "constant" => {
            def.name_hint =
                Some(|ir, value| Some(if ir.ty(value).element_or_self().is_int() { "c" } else { "cst" }.into()))
        }
        "custom_call" => def.effects = Some(custom_call_effects),
        "while" => {
            def.name_hint = Some(regions::name_in_while);
            def.interfaces.looping = Some(&Loop::OPAQUE);
        }
        _ => {}
    }
}

fn custom_call_effects(ir: &Ir, op: Op) -> Vec<Effect> {
    if ir.bool_attr(op, "has_side_effect") != Some(true) {
        return Vec::new();
    }
    let kinds = [EffectKind::Allocate, EffectKind::Free, EffectKind::Write, EffectKind::Read];
    kinds.map(|kind| Effect { kind, on: None, resource: "" }).into()
}

/// For a convolution or a product, the axis of its second operand that becomes the result's channels.
pub fn output_channel_axis(ir: &Ir, op: Op) -> Option<i64> {
    let of_kernel =
        ir.attr(op, "dimension_numbers").and_then(convolution::axes_of).map(|[_, kernel, _]| kernel.feature);
    of_kernel.or_else(|| dot::first_free_rhs_axis(ir, op))
}
