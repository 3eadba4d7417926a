//! Which value each `%name` means, and the uses that come before their definition.

use super::{OpParser, Operand};
use crate::ir::{Type, Value, ValueDef};
use crate::syntax::PResult;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Consecutive values under one name.
#[derive(Clone, Copy)]
struct Binding {
    first: Value,
    count: u32,
}

struct ForwardUse {
    placeholder: Value,
    at: u32,
}

pub(super) struct Scope<'a> {
    /// Printed files number nearly all values, and an array is much faster than a hash table.
    numbered: Vec<Option<Binding>>,
    highest_number: usize,
    named: FxHashMap<&'a str, Binding>,
    /// The names in scope, in order, so that a region can drop its own.
    defined: Vec<&'a str>,
    /// Names that were defined again, each with its place in `defined` and what it meant before.
    hidden: Vec<(usize, Binding)>,
    /// The names of values up to this number may be defined again.
    may_hide_until: usize,
    /// By name, then by result number.
    forward_uses: FxHashMap<&'a str, BTreeMap<u32, ForwardUse>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(text_len: usize) -> Self {
        Self {
            numbered: Vec::new(),
            highest_number: text_len / 8,
            named: FxHashMap::default(),
            defined: Vec::new(),
            hidden: Vec::new(),
            may_hide_until: 0,
            forward_uses: FxHashMap::default(),
        }
    }

    #[inline]
    fn number(&self, name: &str) -> Option<usize> {
        match &name.as_bytes()[1..] {
            [b'0'] => Some(0),
            // A name that starts with a digit is all digits.
            digits @ [b'1'..=b'9', ..] if digits.len() < 10 => {
                let number = digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
                (number <= self.highest_number).then_some(number)
            }
            _ => None,
        }
    }

    #[inline]
    fn get(&self, name: &str) -> Option<Binding> {
        match self.number(name) {
            Some(number) => self.numbered.get(number).copied().flatten(),
            None => self.named.get(name).copied(),
        }
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether the name means a value that came after the first `count`.
    pub(super) fn is_bound_after(&self, name: &str, count: usize) -> bool {
        self.get(name).is_some_and(|binding| binding.first.number() as usize > count)
    }

    #[inline]
    fn replace(&mut self, name: &'a str, binding: Option<Binding>) -> Option<Binding> {
        match (self.number(name), binding) {
            (Some(number), _) => {
                if number >= self.numbered.len() {
                    self.numbered.resize(number + 64, None);
                }
                std::mem::replace(&mut self.numbered[number], binding)
            }
            (None, Some(binding)) => self.named.insert(name, binding),
            (None, None) => self.named.remove(name),
        }
    }

    /// False if the name was taken, and may not be defined again.
    #[inline]
    fn bind(&mut self, name: &'a str, binding: Binding) -> bool {
        self.defined.push(name);
        let Some(before) = self.replace(name, Some(binding)) else { return true };
        self.hidden.push((self.defined.len() - 1, before));
        before.first.number() as usize <= self.may_hide_until
    }

    /// Starts a region, in which the names of the first `may_hide` values may be defined again.
    pub(super) fn open(&mut self, may_hide: Option<usize>) -> ScopeMark {
        let mark = ScopeMark { defined: self.defined.len(), may_hide_until: self.may_hide_until };
        self.may_hide_until = may_hide.unwrap_or(self.may_hide_until);
        mark
    }

    /// Forgets the names that the region defined.
    pub(super) fn close(&mut self, mark: ScopeMark) {
        for index in (mark.defined..self.defined.len()).rev() {
            let before = self.hidden.pop_if(|(place, _)| *place == index).map(|(_, binding)| binding);
            self.replace(self.defined[index], before);
        }
        self.defined.truncate(mark.defined);
        self.may_hide_until = mark.may_hide_until;
    }
}

pub(super) struct ScopeMark {
    defined: usize,
    may_hide_until: usize,
}

impl<'a> OpParser<'a> {
    /// The value that the operand names, which must have this type.
    #[inline]
    pub fn resolve(&mut self, operand: Operand<'a>, ty: Type) -> PResult<Value> {
        let value = match self.scope.get(operand.name) {
            Some(binding) if operand.member < binding.count => {
                Value::from_number(binding.first.number() + operand.member)
            }
            Some(_) => {
                self.tolerate(self.error_at(operand.at, "reference to invalid result number"))?;
                self.undefined_value(operand, ty)
            }
            None => self.placeholder(operand, ty),
        };
        if self.ir.ty(value) != ty && !self.agree_on_type(value, ty) {
            let (name, known) = (operand.name, self.ir.ty(value));
            let message = format!("use of value '{name}' expects different type than prior uses: '{ty}' vs '{known}'");
            self.tolerate(self.error_at(operand.at, message))?;
        }
        Ok(value)
    }

    /// Whether the value can have this type. One that unknown syntax defines takes it.
    fn agree_on_type(&mut self, value: Value, ty: Type) -> bool {
        let is_guess = self.ir.ty(value).is_unknown()
            || self.guessed_arguments.contains(&value)
            || self.ir.defining_op(value).is_some_and(|op| self.ir.kept_text(op).is_some());
        if is_guess && !ty.is_unknown() {
            self.ir.learn_type(value, ty);
        }
        ty.is_unknown() || self.ir.ty(value) == ty
    }

    fn undefined_value(&mut self, operand: Operand, ty: Type) -> Value {
        let value = self.ir.allocate_value(ty, ValueDef::Undefined);
        self.ir.set_name(value, Some(operand.at));
        value
    }

    fn placeholder(&mut self, operand: Operand<'a>, ty: Type) -> Value {
        if let Some(early) = self.scope.forward_uses.get(operand.name).and_then(|uses| uses.get(&operand.member)) {
            return early.placeholder;
        }
        let placeholder = self.undefined_value(operand, ty);
        self.scope
            .forward_uses
            .entry(operand.name)
            .or_default()
            .insert(operand.member, ForwardUse { placeholder, at: operand.at });
        placeholder
    }

    /// Binds the name, which stands at `at`, to `count` values from `first` on.
    #[inline]
    pub(super) fn define(&mut self, name: &'a str, at: u32, first: Value, count: usize) -> PResult<()> {
        for member in 0..count as u32 {
            self.ir.set_name(Value::from_number(first.number() + member), Some(at));
        }
        let binding = Binding { first, count: count as u32 };
        if !self.scope.bind(name, binding) {
            self.tolerate(self.error_at(at, format!("redefinition of SSA value '{name}'")))?;
        }
        if self.scope.forward_uses.is_empty() { Ok(()) } else { self.resolve_forward_uses(name, at, binding) }
    }

    fn resolve_forward_uses(&mut self, name: &'a str, at: u32, binding: Binding) -> PResult<()> {
        for (member, early) in self.scope.forward_uses.remove(name).unwrap_or_default() {
            // Its op was taken back, or is not made yet because this definition is inside it.
            if !self.ir.is_used(early.placeholder) {
                self.scope.forward_uses.entry(name).or_default().insert(member, early);
                continue;
            }
            if member >= binding.count {
                self.tolerate(self.error_at(early.at, "use of undeclared SSA value name"))?;
                continue;
            }
            let (value, used) = (Value::from_number(binding.first.number() + member), self.ir.ty(early.placeholder));
            if !self.agree_on_type(value, used) {
                let defined = self.ir.ty(value);
                let message =
                    format!("definition of SSA value '{name}' has type '{defined}', but it was used as '{used}'");
                self.tolerate(self.error_at(at, message))?;
            }
            self.ir.resolve_placeholder(early.placeholder, value);
        }
        Ok(())
    }

    pub(super) fn check_all_defined(&mut self) -> PResult<()> {
        let uses =
            self.scope.forward_uses.iter().flat_map(|(&name, uses)| uses.values().map(move |early| (early, name)));
        let mut undefined: Vec<_> = uses
            .filter(|(early, _)| self.ir.is_used(early.placeholder))
            .map(|(early, name)| (early.at, name))
            .collect();
        undefined.sort_unstable();
        undefined.into_iter().try_for_each(|(at, name)| {
            self.tolerate(self.error_at(at, format!("use of undeclared SSA value name '{name}'")))
        })
    }
}
