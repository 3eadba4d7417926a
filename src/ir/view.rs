//! Typed views of ops, so that the compiler checks the names of ops, operands and attributes.
//!
//! A view is an op's id and nothing more. It borrows nothing, so it can be held across an edit, and each accessor
//! takes the `Ir`. Operands, results, regions and successors are found by their position in the declaration, and
//! attributes by name; a test that [`views!`] writes holds both to the op's table entry.

use super::{Ir, Mention, Op, Use, Value};

/// An op that is known to be of one kind, or of one of a family.
pub trait View: Copy {
    const NAMES: &'static [&'static str];

    /// Takes the op's kind on trust: for a hook of its own table entry, or for an op just created.
    fn wrap(op: Op) -> Self;

    fn op(self) -> Op;

    /// False for an op that only bears the name, as one read from unknown syntax may.
    #[inline]
    fn is(ir: &Ir, op: Op) -> bool {
        match Self::NAMES {
            [name] => ir.is(op, name) && ir.def(op).is_some(),
            names => ir.is_known_as(op, names),
        }
    }

    #[inline]
    fn cast(ir: &Ir, op: Op) -> Option<Self> {
        Self::is(ir, op).then(|| Self::wrap(op))
    }

    /// The op that defines the value, if it is of this kind.
    #[inline]
    fn defining(ir: &Ir, value: Value) -> Option<Self> {
        Self::cast(ir, ir.defining_op(value)?)
    }

    #[inline]
    fn defines(ir: &Ir, value: Value) -> bool {
        Self::defining(ir, value).is_some()
    }

    /// The op's parent, if it is of this kind.
    #[inline]
    fn parent_of(ir: &Ir, op: Op) -> Option<Self> {
        Self::cast(ir, ir.parent_op(op)?)
    }

    /// The nearest op of this kind around `op`.
    #[inline]
    fn enclosing(ir: &Ir, op: Op) -> Option<Self> {
        ir.enclosing_known_as(op, Self::NAMES).map(Self::wrap)
    }

    /// The ops of this kind in `root`, in post-order. The list is made at once, so they can be edited on the way.
    #[inline]
    fn collect(ir: &Ir, root: Op) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone + use<Self> {
        ir.collect_known_as(root, Self::NAMES).into_iter().map(Self::wrap)
    }
}

impl<V: View> From<V> for Mention {
    fn from(view: V) -> Self {
        Self::Op(view.op())
    }
}

/// What views are made of. None of it is generic, so that one more view adds no code of its own.
impl Ir {
    fn is_known_as(&self, op: Op, names: &[&str]) -> bool {
        names.contains(&self.name(op)) && self.def(op).is_some()
    }

    fn enclosing_known_as(&self, op: Op, names: &[&str]) -> Option<Op> {
        self.ancestors(op).find(|&outer| self.is_known_as(outer, names))
    }

    fn collect_known_as(&self, root: Op, names: &[&str]) -> Vec<Op> {
        self.walk_post_order(root).filter(|&op| self.is_known_as(op, names)).collect()
    }

    #[inline]
    pub fn operand_use(&self, op: Op, index: usize) -> Use {
        let operands = self.ops[op].operands;
        assert!(index < operands.len as usize, "{} has no operand {index}", self.name(op));
        Use::at_index(operands.start + index as u32)
    }

    /// The uses in the table entry's `group`th group of operands.
    pub fn uses_at(&self, op: Op, group: usize) -> impl Group<Use> + use<> {
        let range = self.operand_range_at(op, group);
        self.ops[op].operands.part(range).uses()
    }

    pub fn operands_at(&self, op: Op, group: usize) -> impl Group<Value> + '_ {
        self.uses_at(op, group).map(|operand| self.used_value(operand))
    }

    pub fn results_at(&self, op: Op, group: usize) -> impl Group<Value> + use<> {
        let range = self.result_range_at(op, group);
        self.ops[op].results.part(range).range().map(|number| Value::from_number(number as u32))
    }
}

/// The members of a variadic group, in order.
pub trait Group<T>: DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone {}
impl<T, I: DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone> Group<T> for I {}

/// Declares a module's views; `docs/writing-a-pass.md` shows what each part gives.
///
/// ```text
/// views! {
///     Relu = "tf.Relu" {}
///     Elu = "tf.Elu" {}
///     Activation = Relu | Elu { operands(features) results(activations) }
///     WhileRegion = "tf.WhileRegion" {
///         operands(input: variadic) results(output: variadic) regions(cond, body) attrs(is_stateless: bool)
///     }
/// }
/// ```
///
/// `operands`, `results`, `regions` and `successors` follow the table entry's order, and may stop early.
/// `name = "tableName"` gives an accessor another name than the table's.
macro_rules! views {
    ($($(#[$doc:meta])* $view:ident = $($kind:tt)|+ { $($list:ident $entries:tt)* })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, PartialEq, Eq)]
            #[allow(dead_code)]
            pub struct $view($crate::ir::Op);

            impl $crate::ir::View for $view {
                const NAMES: &'static [&'static str] = &[$($crate::ir::view_part!(@op_name $kind)),+];

                #[inline]
                fn wrap(op: $crate::ir::Op) -> Self {
                    Self(op)
                }

                #[inline]
                fn op(self) -> $crate::ir::Op {
                    self.0
                }
            }

            #[allow(dead_code, non_camel_case_types, unused_imports, clippy::wrong_self_convention)]
            const _: () = {
                use $crate::ir::{Attr, Block, Group, Ir, Op, Region, Type, Use, Value, view_part};
                view_part!(@constant $view $($kind)+);
                $(view_part!($list $view $entries);)*
            };
        )+

        #[test]
        fn views_match_their_table_entries() {
            $($crate::ir::check_view(
                <$view as $crate::ir::View>::NAMES,
                &[$((stringify!($list), $crate::ir::view_part!(@declared $entries))),*],
            );)+
        }
    };
}
pub(crate) use views;

/// The items of one list of a view. An enum gives each entry its position.
macro_rules! view_part {
    (operands $view:ident ($($group:ident $(: $arity:ident)? $(= $name:literal)?),+ $(,)?)) => {
        enum OperandGroup { $($group),+ }
        const ARE_OPERANDS_SINGLE: bool = <[&str]>::is_empty(&[$($(stringify!($arity),)?)+]);
        pub struct Uses<'a>(&'a Ir, Op);
        impl Uses<'_> {
            $(view_part!(@use $group $($arity)?);)+
        }
        impl $view {
            #[inline]
            pub fn uses(self, ir: &Ir) -> Uses<'_> {
                Uses(ir, self.0)
            }
            $(view_part!(@operand $group $($arity)?);)+
        }
    };
    (results $view:ident ($($group:ident $(: $arity:ident)? $(= $name:literal)?),+ $(,)?)) => {
        enum ResultGroup { $($group),+ }
        const ARE_RESULTS_SINGLE: bool = <[&str]>::is_empty(&[$($(stringify!($arity),)?)+]);
        impl $view {
            $(view_part!(@result $group $($arity)?);)+
        }
    };
    (regions $view:ident ($($group:ident $(: $arity:ident)? $(= $name:literal)?),+ $(,)?)) => {
        enum RegionGroup { $($group),+ }
        impl $view {
            $(view_part!(@region $group $($arity)?);)+
        }
    };
    (successors $view:ident ($($group:ident $(: $arity:ident)? $(= $name:literal)?),+ $(,)?)) => {
        enum SuccessorGroup { $($group),+ }
        impl $view {
            $(view_part!(@successor $group $($arity)?);)+
        }
    };
    (attrs $view:ident ($($attr:ident $(: $kind:ident)? $(= $name:literal)?),+ $(,)?)) => {
        pub struct AttrNames { $(pub $attr: &'static str),+ }
        impl $view {
            pub const ATTR: AttrNames = AttrNames { $($attr: view_part!(@name $attr $($name)?)),+ };
            $(view_part!(@attr $attr $($kind)?);)+
        }
    };

    (@op_name $name:literal) => { $name };
    (@op_name $member:ident) => { $member::NAME };
    (@constant $view:ident $name:literal) => { impl $view { pub const NAME: &'static str = $name; } };
    (@constant $view:ident $($member:ident)+) => {};
    (@name $entry:ident) => { stringify!($entry) };
    (@name $entry:ident $name:literal) => { $name };
    (@declared ($($entry:ident $(: $kind:ident)? $(= $name:literal)?),+ $(,)?)) => {
        &[$(($crate::ir::view_part!(@name $entry $($name)?), stringify!($($kind)?))),+]
    };

    (@operand $group:ident) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Value {
            let group = OperandGroup::$group as usize;
            ir.operand(self.0, if ARE_OPERANDS_SINGLE { group } else { ir.operand_range_at(self.0, group).start })
        }
    };
    (@operand $group:ident optional) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Option<Value> {
            ir.operands_at(self.0, OperandGroup::$group as usize).next()
        }
    };
    (@operand $group:ident variadic) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> impl Group<Value> + '_ {
            ir.operands_at(self.0, OperandGroup::$group as usize)
        }
    };

    (@use $group:ident) => {
        #[inline]
        pub fn $group(self) -> Use {
            self.0.operand_use(self.1, self.0.operand_range_at(self.1, OperandGroup::$group as usize).start)
        }
    };
    (@use $group:ident optional) => {
        #[inline]
        pub fn $group(self) -> Option<Use> {
            self.0.uses_at(self.1, OperandGroup::$group as usize).next()
        }
    };
    (@use $group:ident variadic) => {
        #[inline]
        pub fn $group(self) -> impl Group<Use> + use<> {
            self.0.uses_at(self.1, OperandGroup::$group as usize)
        }
    };

    (@result $group:ident) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Value {
            let group = ResultGroup::$group as usize;
            ir.result(self.0, if ARE_RESULTS_SINGLE { group } else { ir.result_range_at(self.0, group).start })
        }
    };
    (@result $group:ident optional) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Option<Value> {
            ir.results_at(self.0, ResultGroup::$group as usize).next()
        }
    };
    (@result $group:ident variadic) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> impl Group<Value> + use<> {
            ir.results_at(self.0, ResultGroup::$group as usize)
        }
    };

    (@region $group:ident) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Region {
            ir.region(self.0, RegionGroup::$group as usize)
        }
    };
    (@region $group:ident variadic) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> &[Region] {
            &ir.regions(self.0)[RegionGroup::$group as usize..]
        }
    };

    (@successor $group:ident) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> Option<Block> {
            ir.successors(self.0).nth(SuccessorGroup::$group as usize)
        }
    };
    (@successor $group:ident variadic) => {
        #[inline]
        pub fn $group(self, ir: &Ir) -> impl Iterator<Item = Block> + Clone + '_ {
            ir.successors(self.0).skip(SuccessorGroup::$group as usize)
        }
    };

    (@attr $attr:ident) => { view_part!(@attr_as $attr, Attr, Some); };
    (@attr $attr:ident str) => { view_part!(@attr_as $attr, &'static str, Attr::as_str); };
    (@attr $attr:ident int) => { view_part!(@attr_as $attr, i64, Attr::as_i64); };
    (@attr $attr:ident bool) => { view_part!(@attr_as $attr, bool, Attr::as_bool); };
    (@attr $attr:ident array) => { view_part!(@attr_as $attr, &'static [Attr], Attr::as_array); };
    (@attr $attr:ident ints) => { view_part!(@attr_as $attr, &'static [i64], Attr::as_i64_array); };
    (@attr $attr:ident map) => { view_part!(@attr_as $attr, &'static $crate::ir::AffineMap, Attr::as_affine_map); };
    (@attr $attr:ident type) => { view_part!(@attr_as $attr, Type, Attr::as_type); };
    (@attr_as $attr:ident, $ty:ty, $read:expr) => {
        #[inline]
        pub fn $attr(self, ir: &Ir) -> Option<$ty> {
            ir.attr(self.0, Self::ATTR.$attr).and_then($read)
        }
    };
}
pub(crate) use view_part;
