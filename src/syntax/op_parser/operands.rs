//! Operands, and the arguments that an op declares for its regions.

use super::{OpParser, OpState};
use crate::ir::{Attr, Code, Diagnostic, Dict, Type};
use crate::syntax::{Cursor, PResult};
use smallvec::SmallVec;

/// A `%name` or `%name#member` whose type is not known yet.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub name: &'a str,
    pub member: u32,
    pub at: u32,
}

pub type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

/// A name for a block argument.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: &'a str,
    pub at: u32,
    pub ty: Type,
    pub attrs: Dict,
    pub location: Option<Attr>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn operand(&mut self) -> PResult<Operand<'a>> {
        let at = self.at();
        let name = self.sigil_name(b'%').ok_or_else(|| self.expected("SSA operand"))?;
        let member = if self.peek() == b'#' { self.member()? } else { 0 };
        Ok(Operand { name, member, at })
    }

    fn member(&mut self) -> PResult<u32> {
        let at = self.at();
        let number = self.sigil_name(b'#').and_then(|name| name[1..].parse().ok());
        number.ok_or_else(|| self.error_at(at, "invalid SSA value result number"))
    }
}

impl<'a> OpParser<'a> {
    /// Comma-separated operands, perhaps none.
    #[inline]
    pub fn operand_list(&mut self) -> PResult<Operands<'a>> {
        let mut operands = Operands::new();
        if self.peek() == b'%' {
            operands.push(self.operand()?);
            while self.eat(",") {
                operands.push(self.operand()?);
            }
        }
        Ok(operands)
    }

    /// Operands between two brackets.
    pub fn operands_between(&mut self, open: &str, close: &str) -> PResult<Operands<'a>> {
        self.expect(open)?;
        let operands = self.operand_list()?;
        self.expect(close)?;
        Ok(operands)
    }

    /// Gives the op these operands, each with its type.
    #[inline]
    pub fn add_operands(&mut self, state: &mut OpState, operands: &[Operand<'a>], types: &[Type]) -> PResult<()> {
        if operands.len() != types.len() {
            return Err(self.type_count_error(state, operands.len(), types.len()));
        }
        for (&operand, &ty) in operands.iter().zip(types) {
            state.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    #[cold]
    pub(in crate::syntax) fn type_count_error(
        &self,
        state: &OpState,
        operands: usize,
        types: usize,
    ) -> Box<Diagnostic> {
        let message = format!("number of operands and types do not match: got {operands} operands and {types} types");
        self.error_at(state.at.unwrap_or(self.at()), message)
    }

    /// An error in an op that is spelt well, so that no other version's syntax can explain it.
    #[cold]
    pub fn invalid_op(&self, state: &OpState, message: impl std::fmt::Display) -> Box<Diagnostic> {
        let message = format!("custom op '{}' {message}", state.name.as_str());
        self.error_at(state.at.unwrap_or(self.at()), message).coded(Code::Invalid)
    }

    /// Gives the op these operands, all of one type.
    #[inline]
    pub fn add_operands_of(&mut self, state: &mut OpState, operands: &[Operand<'a>], ty: Type) -> PResult<()> {
        for &operand in operands {
            state.operands.push(self.resolve(operand, ty)?);
        }
        Ok(())
    }

    /// `%name`, for an argument whose type the op implies or gives later.
    pub fn argument_name(&mut self, ty: Type) -> PResult<Argument<'a>> {
        let at = self.at();
        let name = self.sigil_name(b'%').ok_or_else(|| self.expected("SSA operand"))?;
        if self.peek() == b'#' {
            return Err(self.error("result number not allowed in argument list"));
        }
        Ok(Argument { name, at, ty, attrs: Dict::empty(), location: self.trailing_location()? })
    }

    /// `%name: type`, then attributes if they are allowed, then a location.
    pub fn typed_argument(&mut self, allows_attrs: bool) -> PResult<Argument<'a>> {
        let mut argument = self.argument_name(Type::unknown())?;
        if !self.eat(":") {
            return Err(self.expected("':' and type for SSA operand"));
        }
        argument.ty = self.ty()?;
        if allows_attrs && self.peek() == b'{' {
            argument.attrs = self.dict()?;
        }
        argument.location = self.trailing_location()?;
        Ok(argument)
    }

    /// `(%argument = %operand, ...)`. The caller fills in the arguments' types.
    pub fn assignments(&mut self) -> PResult<(Vec<Argument<'a>>, Operands<'a>)> {
        self.expect("(")?;
        let pairs = self.items_until(")", |parser| {
            let argument = parser.argument_name(Type::unknown())?;
            parser.expect("=")?;
            Ok((argument, parser.operand()?))
        })?;
        Ok(pairs.into_iter().unzip())
    }

    /// Comma-separated items, perhaps none, and then `close`.
    pub fn items_until<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> PResult<T>) -> PResult<Vec<T>> {
        let mut items = Vec::new();
        while self.has_next_item(items.is_empty(), close)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `(inputs) -> results`.
    pub fn function_type(&mut self) -> PResult<(&'static [Type], &'static [Type])> {
        let at = self.at();
        self.ty()?.as_function().ok_or_else(|| self.error_at(at, "expected function type"))
    }

    /// `-> results`, if it comes next.
    pub fn arrow_types(&mut self) -> PResult<Vec<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(Vec::new()) }
    }
}
