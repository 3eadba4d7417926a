//! The calls that keep some of what they are given. Unknown syntax hides types and attributes, so a filter has three
//! verdicts: an item fits, does not, or cannot be judged.

use super::functions::{Call, values_of};
use super::{Item, Unjudged, run_calls};
use crate::ir::{Attr, Ir, Op, Type};
use crate::syntax::{Aliases, AttrPrinter};
use rustc_hash::{FxHashMap, FxHashSet};

impl Call<'_> {
    /// By its full name, or by the one that the text shows where the dialect is implied, such as `return`.
    pub(super) fn is_named(&self, op: Op) -> bool {
        let (ir, name) = (self.ir, self.ir.written_name(op));
        let is_implied = |dialect| {
            let implies = |outer| ir.def(outer).is_some_and(|def| def.default_dialect == dialect);
            dialect == "builtin" || ir.ancestors(op).any(implies)
        };
        self.matches(0, name)
            || name.split_once('.').is_some_and(|(dialect, short)| self.matches(0, short) && is_implied(dialect))
    }

    fn keep(&self, hidden: &'static str, mut judge: impl FnMut(Item) -> Option<bool>) -> Vec<Item> {
        let fits = |&item: &Item| {
            judge(item).unwrap_or_else(|| {
                self.unjudged.borrow_mut().insert(item, hidden);
                false
            })
        };
        self.items.iter().copied().filter(fits).collect()
    }
}

/// Prints with the file's own aliases, as the text does.
fn aliased_printer(ir: &Ir) -> AttrPrinter {
    AttrPrinter::new(Aliases::of_source(ir.preamble()))
}

pub fn has_type(call: &Call) -> Vec<Item> {
    let (mut verdicts, mut printer) = (FxHashMap::<Type, bool>::default(), aliased_printer(call.ir));
    let mut fits = |ty: Type| {
        *verdicts.entry(ty).or_insert_with(|| {
            printer.ty(ty);
            call.matches(0, &std::mem::take(&mut printer.out)) || call.matches(0, &ty.to_string())
        })
    };
    call.keep("types", |item| {
        let types = || values_of(call.ir, item).map(|value| call.ir.ty(value));
        let fits = types().any(|ty| !ty.is_unknown() && fits(ty));
        (fits || !types().any(Type::is_unknown)).then_some(fits)
    })
}

pub fn has_attr(call: &Call) -> Vec<Item> {
    let (mut verdicts, mut printer) = (FxHashMap::default(), aliased_printer(call.ir));
    let mut fits = |attr: Attr| {
        let verdict = || {
            let printed = attr.as_str().map_or_else(|| attr.to_string(), str::to_owned);
            printer.attr(attr);
            // `3` is meant to match `3 : i64`.
            let without_type = printed.rsplit_once(" : ").map(|(value, _)| value);
            let shown = std::mem::take(&mut printer.out);
            [&*printed, &*shown].into_iter().chain(without_type).any(|text| call.matches(1, text))
        };
        call.arguments.texts.len() == 1 || *verdicts.entry(attr).or_insert_with(verdict)
    };
    call.keep("attributes", |item| {
        let op = item.op(call.ir)?;
        match call.ir.attr(op, &call.arguments.texts[0]) {
            Some(attr) => Some(fits(attr)),
            None => call.ir.inferred_syntax(op).is_none().then_some(false),
        }
    })
}

/// What cannot be judged stays out of the negation too.
pub fn not(call: &Call) -> Vec<Item> {
    let unjudged = Unjudged::default();
    let fitting = run_calls(&call.arguments.filters, call.ir, call.names, call.items.clone(), &unjudged);
    let (fitting, unjudged) = (FxHashSet::from_iter(fitting), unjudged.into_inner());
    let rest = call.items.iter().copied().filter(|item| !fitting.contains(item) && !unjudged.contains_key(item));
    let rest = rest.collect();
    call.unjudged.borrow_mut().extend(unjudged);
    rest
}
