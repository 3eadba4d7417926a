//! The constraints that opscope defines, in place of the C++ that a compiler would register.

use super::ast::Ty;
use super::pattern::Bound;
use crate::ir::{Attr, Ir, Value};

pub struct Builtin {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Ty)],
    /// What is true of the first argument if it holds, and if it does not.
    pub words: [&'static str; 2],
    pub holds: fn(&Ir, &[Bound]) -> bool,
}

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "HasOneUse",
        parameters: &[("value", Ty::Value)],
        words: ["has exactly one use", "does not have exactly one use"],
        holds: |ir, arguments| each_value(ir, arguments, Ir::has_one_use),
    },
    Builtin {
        name: "IsUnused",
        parameters: &[("value", Ty::Value)],
        words: ["has no uses", "has a use"],
        holds: |ir, arguments| each_value(ir, arguments, |ir, value| !ir.is_used(value)),
    },
    Builtin {
        name: "IsConstant",
        parameters: &[("value", Ty::Value)],
        words: ["is a constant", "is not known to be a constant"],
        holds: |ir, arguments| each_value(ir, arguments, |ir, value| ir.constant(value).is_some()),
    },
    Builtin {
        name: "IsPure",
        parameters: &[("op", Ty::Op(None))],
        words: ["has no side effects and cannot trap", "may have side effects or trap"],
        holds: |ir, arguments| arguments[0].op().is_some_and(|op| ir.is_effect_free(op) && ir.is_speculatable(op)),
    },
    Builtin {
        name: "HasStaticShape",
        parameters: &[("type", Ty::Type)],
        words: ["has a static shape", "has no static shape"],
        holds: |_, arguments| arguments[0].types().iter().all(|ty| ty.has_static_shape()),
    },
    Builtin {
        name: "AreInversePermutations",
        parameters: &[("first", Ty::Attr), ("second", Ty::Attr)],
        words: ["is undone by the other permutation", "is not undone by the other permutation"],
        holds: |_, arguments| are_inverse(integers(&arguments[0]), integers(&arguments[1])),
    },
];

fn each_value(ir: &Ir, arguments: &[Bound], holds: fn(&Ir, Value) -> bool) -> bool {
    arguments[0].values(ir).into_iter().all(|value| holds(ir, value))
}

fn integers(list: &Bound) -> Option<Vec<i64>> {
    let attr = list.attr()?;
    let narrow = || Some(attr.as_i32_array()?.iter().copied().map(i64::from).collect());
    let each = || attr.as_array()?.iter().copied().map(Attr::as_i64).collect();
    attr.as_i64_array().map(<[i64]>::to_vec).or_else(narrow).or_else(each)
}

fn are_inverse(first: Option<Vec<i64>>, second: Option<Vec<i64>>) -> bool {
    let Some((first, second)) = first.zip(second) else { return false };
    let comes_back =
        |(index, &target): (i64, &i64)| usize::try_from(target).is_ok_and(|at| second.get(at) == Some(&index));
    first.len() == second.len() && (0..).zip(&first).all(comes_back)
}

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }

    /// The line that a text needs in order to use it.
    pub fn declaration(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        format!("Constraint {}({});", self.name, parameters.join(", "))
    }
}
