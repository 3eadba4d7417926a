//! TFLite's ops. The table has their operands, attributes and effects, but not the types that each kernel accepts.

mod folds;
mod syntax;
mod verify;
mod views;

pub use views::*;

use crate::ir::*;
use crate::syntax::Dialect;

pub static DIALECT: Dialect = Dialect {
    name: "tfl",
    lookup: Some(lookup),
    custom: syntax::CUSTOM,
    constant_op: Some(constant_op),
    ..Dialect::DEFAULT
};

const TABLE: &str = include_str!("ops.txt");
const TENSOR_OR_NONE: TypeRule = TypeRule::new("tensor or none type", |ty| ty.is_tensor() || ty.is_none());

fn lookup(name: &str) -> Option<&'static OpDef> {
    let short_name = name.strip_prefix("tfl.")?;
    let row = TABLE.lines().find_map(|line| line.strip_prefix(short_name)?.strip_prefix('|'))?;
    let [flags, operands, results, attrs, summary] = row.split('|').collect::<Vec<_>>()[..] else { return None };
    let flags = || flags.split_whitespace();
    // Kernels take tensors; ops with regions or outside code pass on whatever they are given.
    let is_open = flags().any(|flag| matches!(flag, "region" | "terminator")) || name == Custom::NAME;
    let groups = |text: &'static str| {
        let rule = if is_open { ANY } else { TENSOR_OR_NONE };
        let group = |name: &'static str| name.strip_suffix('*').map_or(one(name, rule), |name| variadic(name, rule));
        Context::keep_all(text.split_whitespace().map(group))
    };
    Some(Context::keep(OpDef {
        name: Ident::new(name).as_str(),
        summary,
        operands: groups(operands),
        results: groups(results),
        attrs: Context::keep_all(attrs.split_whitespace().map(attr_def)),
        regions: Context::keep_all(flags().filter(|&flag| flag == "region").map(named)),
        traits: Context::keep_all(flags().filter_map(flag_trait)),
        verify: flags().any(|flag| flag == "same-scales").then_some(verify::same_scales),
        fold: folds::folder(name),
        ..OpDef::DEFAULT
    }))
}

fn attr_def(text: &'static str) -> AttrDef {
    match (text.strip_suffix('?'), text.split_once('=')) {
        (Some(name), _) => optional_attr(name, ANY_ATTR),
        (_, Some((name, value))) => default_attr(name, ANY_ATTR, value),
        _ => required_attr(text, ANY_ATTR),
    }
}

fn flag_trait(flag: &str) -> Option<Trait> {
    Some(match flag {
        "pure" => Trait::Pure,
        "commutative" => Trait::Commutative,
        "constant" => Trait::ConstantLike,
        "terminator" => Trait::Terminator,
        "isolated" => Trait::IsolatedFromAbove,
        "recursive-effects" => Trait::RecursiveEffects,
        _ => return None,
    })
}

pub fn fits_arith_constant(value: Attr, ty: Type) -> bool {
    value.is_elements() && value.ty() == Some(ty)
}

fn constant_op(value: Attr, ty: Type) -> Option<&'static str> {
    if fits_arith_constant(value, ty) {
        Some(super::arith::Constant::NAME)
    } else if value.is_elements() {
        Some(PseudoConst::NAME)
    } else {
        (value.is_unit() && ty.is_none()).then_some(NoValue::NAME)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole() {
        for row in TABLE.lines().filter(|row| !row.starts_with('#')) {
            let fields: Vec<&str> = row.split('|').collect();
            let def = lookup(&format!("tfl.{}", fields[0])).expect(row);
            assert!(def.summary.ends_with('.'), "{row}");
            let flags = def.traits.len() + def.regions.len() + usize::from(def.verify.is_some());
            assert_eq!(flags, fields[1].split_whitespace().count(), "{row}");
        }
    }
}
