//! Which value each `%name` means, and the uses that come before their definition.

use super::{OpParser, Operand};
use crate::ir::{Type, Value, ValueDef};
use crate::syntax::PResult;
use rustc_hash::FxHashMap;

/// Consecutive values under one name.
#[derive(Clone, Copy)]
struct Binding {
    first: Value,
    count: u32,
}

struct ForwardUse {
    member: u32,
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
    forward_uses: FxHashMap<&'a str, Vec<ForwardUse>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(text_len: usize) -> Self {
        Self {
            numbered: Vec::new(),
            highest_number: text_len / 8,
            named: FxHashMap::default(),
            defined: Vec::new(),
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

    /// False, with nothing changed, if the name is taken.
    #[inline]
    fn bind(&mut self, name: &'a str, binding: Binding) -> bool {
        let bound = match self.number(name) {
            Some(number) => {
                if number >= self.numbered.len() {
                    self.numbered.resize(number + 64, None);
                }
                *self.numbered[number].get_or_insert(binding)
            }
            None => *self.named.entry(name).or_insert(binding),
        };
        let is_new = bound.first == binding.first;
        if is_new {
            self.defined.push(name);
        }
        is_new
    }

    pub(super) fn mark(&self) -> usize {
        self.defined.len()
    }

    /// Forgets the names defined since the mark.
    pub(super) fn unwind(&mut self, mark: usize) {
        for index in mark..self.defined.len() {
            match self.number(self.defined[index]) {
                Some(number) => self.numbered[number] = None,
                None => drop(self.named.remove(self.defined[index])),
            }
        }
        self.defined.truncate(mark);
    }
}

impl<'a> OpParser<'a> {
    /// The value that the operand names, which must have this type.
    #[inline]
    pub fn resolve(&mut self, operand: Operand<'a>, ty: Type) -> PResult<Value> {
        let value = match self.scope.get(operand.name) {
            Some(binding) if operand.member < binding.count => Value::from_number(binding.first.number() + operand.member),
            Some(_) => return Err(self.error_at(operand.at, "reference to invalid result number")),
            None => self.placeholder(operand, ty),
        };
        let known = self.ir.ty(value);
        if known != ty && !known.is_unknown() && !ty.is_unknown() {
            let name = operand.name;
            let message = format!("use of value '{name}' expects different type than prior uses: '{ty}' vs '{known}'");
            return Err(self.error_at(operand.at, message));
        }
        Ok(value)
    }

    fn placeholder(&mut self, operand: Operand<'a>, ty: Type) -> Value {
        let uses = self.scope.forward_uses.entry(operand.name).or_default();
        let position = uses.binary_search_by_key(&operand.member, |earlier| earlier.member).unwrap_or_else(|position| {
            let placeholder = self.ir.allocate_value(ty, ValueDef::Undefined);
            self.ir.set_name(placeholder, Some(operand.at));
            uses.insert(position, ForwardUse { member: operand.member, placeholder, at: operand.at });
            position
        });
        uses[position].placeholder
    }

    /// Binds the name, which stands at `at`, to `count` values from `first` on.
    #[inline]
    pub(super) fn define(&mut self, name: &'a str, at: u32, first: Value, count: usize) -> PResult<()> {
        for member in 0..count as u32 {
            self.ir.set_name(Value::from_number(first.number() + member), Some(at));
        }
        let binding = Binding { first, count: count as u32 };
        if !self.scope.bind(name, binding) {
            return Err(self.error_at(at, format!("redefinition of SSA value '{name}'")));
        }
        if self.scope.forward_uses.is_empty() { Ok(()) } else { self.resolve_forward_uses(name, at, binding) }
    }

    fn resolve_forward_uses(&mut self, name: &str, at: u32, binding: Binding) -> PResult<()> {
        for early in self.scope.forward_uses.remove(name).unwrap_or_default() {
            if early.member >= binding.count {
                return Err(self.error_at(early.at, "use of undeclared SSA value name"));
            }
            let value = Value::from_number(binding.first.number() + early.member);
            let (used, defined) = (self.ir.ty(early.placeholder), self.ir.ty(value));
            if used != defined && !used.is_unknown() && !defined.is_unknown() {
                let message = format!("definition of SSA value '{name}' has type '{defined}', but it was used as '{used}'");
                return Err(self.error_at(at, message));
            }
            self.ir.resolve_placeholder(early.placeholder, value);
        }
        Ok(())
    }

    pub(super) fn check_all_defined(&self) -> PResult<()> {
        let uses = self.scope.forward_uses.iter().flat_map(|(name, uses)| uses.iter().map(move |early| (early.at, name)));
        uses.min().map_or(Ok(()), |(at, name)| Err(self.error_at(at, format!("use of undeclared SSA value name '{name}'"))))
    }
}
