//! Joins each use of a `%name` to its definition, which may come later.

use super::scope::Binding;
use super::{Argument, OpParser, Operand};
use crate::ir::{Code, Diagnostic, Type, Value, ValueDef};
use crate::syntax::PResult;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(super) struct ForwardUse {
    placeholder: Value,
    at: u32,
}

/// By name, then by result number.
pub(super) type ForwardUses<'a> = FxHashMap<&'a str, BTreeMap<u32, ForwardUse>>;

#[cold]
fn name_error(at: u32, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(at, message)).coded(Code::Name)
}

impl<'a> OpParser<'a> {
    /// The type of the value that the operand names, for syntax that does not state it; unknown ahead of its definition.
    pub fn type_so_far(&mut self, operand: Operand<'a>) -> Type {
        // The same text may mean another type next time.
        self.line_cache.stop_watching();
        let binding = self.scope.get(operand.name).filter(|binding| operand.member < binding.count);
        binding.map_or(Type::unknown(), |it| self.ir.ty(Value::from_number(it.first.number() + operand.member)))
    }

    /// The value that the operand names, which must have this type.
    #[inline]
    pub fn resolve(&mut self, operand: Operand<'a>, ty: Type) -> PResult<Value> {
        let value = match self.scope.get(operand.name) {
            Some(binding) if operand.member < binding.count => {
                Value::from_number(binding.first.number() + operand.member)
            }
            Some(_) => {
                self.tolerate(name_error(operand.at, "reference to invalid result number"))?;
                self.undefined_value(operand, ty)
            }
            None => self.placeholder(operand, ty),
        };
        if self.ir.ty(value) != ty && !self.agree_on_type(value, ty) {
            let (name, known) = (operand.name, self.ir.ty(value));
            let message = format!("use of value '{name}' expects different type than prior uses: '{ty}' vs '{known}'");
            self.tolerate(name_error(operand.at, message).noted(self.ir.name_offset(value), "prior use here"))?;
        }
        self.line_cache.note_operand(operand, ty, value);
        Ok(value)
    }

    /// Whether the value can have this type. One that unknown syntax defines takes it.
    fn agree_on_type(&mut self, value: Value, ty: Type) -> bool {
        let is_guess = self.ir.ty(value).is_unknown()
            || self.guessed_arguments.contains(&value)
            || self.ir.defining_op(value).is_some_and(|op| self.ir.inferred_syntax(op).is_some());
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
        if let Some(early) = self.forward_uses.get(operand.name).and_then(|uses| uses.get(&operand.member)) {
            return early.placeholder;
        }
        let placeholder = self.undefined_value(operand, ty);
        self.forward_uses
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
        if let Some(earlier) = self.scope.rebind(name, binding) {
            let error = name_error(at, format!("redefinition of SSA value '{name}'"));
            self.tolerate(error.noted(self.ir.name_offset(earlier.first), "previously defined here"))?;
        }
        if self.forward_uses.is_empty() { Ok(()) } else { self.resolve_forward_uses(name, at, binding) }
    }

    /// An argument that its op declares cannot be what an earlier use meant.
    pub(super) fn define_entry_argument(
        &mut self,
        Argument { name, at, .. }: Argument<'a>,
        value: Value,
    ) -> PResult<()> {
        let Some(earlier) = self.forward_uses.remove(name) else { return self.define(name, at, value, 1) };
        let is_known = self.innermost().holder.inferred_name.is_none();
        if is_known && earlier.values().next().is_some_and(|early| self.ir.is_used(early.placeholder)) {
            self.tolerate(name_error(
                at,
                format!("region entry argument '{name}' is already in use: a use above has no definition"),
            ))?;
        }
        let outcome = self.define(name, at, value, 1);
        self.forward_uses.insert(name, earlier);
        outcome
    }

    fn resolve_forward_uses(&mut self, name: &'a str, at: u32, binding: Binding) -> PResult<()> {
        for (member, early) in self.forward_uses.remove(name).unwrap_or_default() {
            // Its op was taken back, or is not made yet because this definition is inside it.
            if !self.ir.is_used(early.placeholder) {
                self.forward_uses.entry(name).or_default().insert(member, early);
                continue;
            }
            if member >= binding.count {
                self.tolerate(name_error(early.at, "use of undeclared SSA value name"))?;
                continue;
            }
            let (value, used) = (Value::from_number(binding.first.number() + member), self.ir.ty(early.placeholder));
            if !self.agree_on_type(value, used) {
                let defined = self.ir.ty(value);
                let message =
                    format!("definition of SSA value '{name}' has type '{defined}', but it was used as '{used}'");
                let note = format!("previously used here with type '{used}'");
                self.tolerate(name_error(at, message).noted(Some(early.at), note))?;
            }
            self.ir.resolve_placeholder(early.placeholder, value);
        }
        Ok(())
    }

    pub(super) fn check_all_defined(&mut self) -> PResult<()> {
        let uses = self.forward_uses.iter().flat_map(|(&name, uses)| uses.values().map(move |early| (early, name)));
        let mut undefined: Vec<_> = uses
            .filter(|(early, _)| self.ir.is_used(early.placeholder))
            .map(|(early, name)| (early.at, name))
            .collect();
        undefined.sort_unstable();
        undefined.into_iter().try_for_each(|(at, name)| {
            self.tolerate(name_error(at, format!("use of undeclared SSA value name '{name}'")))
        })
    }
}
