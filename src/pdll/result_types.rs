//! The result types that an op's definition implies, for a new op whose pattern states none.

use crate::ir::{Arity, Aspect, Dict, GroupDef, OpDef, Trait, Type, even_range};

/// What TableGen's own rules give.
pub fn declared(def: &OpDef, operands: &[Type], attrs: Dict) -> Option<Vec<Type>> {
    let type_of = |name: &str| match def.operands.iter().position(|group| group.name == name) {
        Some(group) if group > 0 && def.traits.contains(&Trait::AttrSizedOperands) => None,
        Some(group) => operands.get(even_range(def.operands, group, operands.len()))?.first().copied(),
        None => attrs.get(name)?.ty(),
    };
    let of_result = |result: &GroupDef| {
        if result.arity != Arity::One {
            return None;
        }
        let agreeing = def.agreements.iter().filter(|it| it.0 == Aspect::Type && it.1.contains(&result.name));
        let is_like_operands = def.traits.contains(&Trait::SameOperandsAndResultType);
        (result.derived.and_then(|(source, map)| map.call(type_of(source)?)))
            .or_else(|| result.rule.only.map(|only| only.call(())))
            .or_else(|| agreeing.flat_map(|it| it.1).find_map(|name| type_of(name)))
            .or_else(|| if is_like_operands { operands.first().copied() } else { None })
    };
    def.results.iter().map(of_result).collect()
}

/// What stands in for an inference that is C++ in MLIR.
pub fn written_by_hand(def: &OpDef, operands: &[Type], attrs: Dict) -> Option<Vec<Type>> {
    if let Some(infer) = def.infer_results {
        return infer(operands, attrs);
    }
    let ([result], &first) = (def.results, operands.first()?) else { return None };
    let is_elementwise = def.declares("InferTypeOpInterface") && def.traits.contains(&Trait::Elementwise);
    (is_elementwise && result.rule.accepts(first)).then(|| vec![first])
}
