//! The generic form: `"name"(operands)[successors] <properties> (regions) {attributes} : type`.

use super::{OpParser, OpState};
use crate::ir::{Block, Op, OpName, OpRegistry, Type};
use crate::syntax::PResult;
use std::borrow::Cow;

impl OpParser<'_> {
    /// Reads an op in generic form, from its name to its location, onto the end of the block.
    #[inline(never)]
    pub fn generic_op(&mut self, block: Block) -> PResult<Op> {
        let at = self.at();
        let mut state = OpState::new(self.quoted_op_name()?, Some(at));
        self.doubt(state.name, at);
        self.generic_after_name(&mut state)?;
        state.location = self.op_location()?;
        Ok(self.append(block, &state))
    }

    /// From the operands to the type. Some custom forms end so.
    pub fn generic_after_name(&mut self, state: &mut OpState) -> PResult<()> {
        if !self.eat("(") {
            return Err(self.expected("'(' to start operand list"));
        }
        let operands = self.operand_list()?;
        if !self.eat(")") {
            return Err(self.expected("')' to end operand list"));
        }
        if self.peek() == b'[' {
            self.successor_list(state)?;
        }
        if self.eat("<") {
            self.properties(state)?;
        }
        if self.eat("(") {
            let outer = std::mem::replace(&mut self.inner_dialect, self.default_dialect);
            let outcome = self.region_list(state);
            self.inner_dialect = outer;
            outcome?;
            if self.is_cut_off() {
                return self.add_operands_of(state, &operands, Type::unknown());
            }
        }
        self.attr_dict(state)?;
        if !self.eat(":") {
            return Err(self.expected("':' followed by operation type"));
        }
        let type_at = self.at();
        let (inputs, results) = self.function_type()?;
        if inputs.len() != operands.len() {
            return Err(
                self.error_at(type_at, format!("expected {} operand types but had {}", operands.len(), inputs.len()))
            );
        }
        self.add_operands(state, &operands, inputs)?;
        state.results.extend_from_slice(results);
        state.supply_segment_sizes();
        Ok(())
    }

    fn region_list(&mut self, state: &mut OpState) -> PResult<()> {
        loop {
            state.regions.push(self.region(&[])?);
            if self.is_cut_off() || self.eat(")") {
                return Ok(());
            }
            if !self.eat(",") {
                return Err(self.expected("',' or ')' after a region"));
            }
        }
    }

    fn quoted_op_name(&mut self) -> PResult<OpName> {
        let at = self.at();
        match self.string()? {
            name if name.is_empty() => Err(self.error_at(at, "empty operation name is invalid")),
            name if name.contains(&0) => Err(self.error_at(at, "null character not allowed in operation name")),
            Cow::Borrowed(name) if name.contains(&b'.') => {
                Ok(self.op_name(&self.text()[at as usize + 1..][..name.len()]))
            }
            name => Ok(self.registry.resolve(&String::from_utf8_lossy(&name))),
        }
    }

    fn successor_list(&mut self, state: &mut OpState) -> PResult<()> {
        if state.name.def().is_some() && !state.name.has_trait(crate::ir::Trait::Terminator) {
            return Err(self.error("successors in non-terminator"));
        }
        self.expect("[")?;
        state.successors.push(self.successor()?);
        while self.eat(",") {
            state.successors.push(self.successor()?);
        }
        self.expect("]")
    }

    /// Reads on from the `<`. A known op holds its properties among its attributes.
    pub fn properties(&mut self, state: &mut OpState) -> PResult<()> {
        match state.name.def() {
            Some(_) if self.peek() == b'{' => state.add_properties(self.dict()?),
            Some(_) => return Err(self.error_at(state.at.unwrap_or(0), "invalid properties: expected a dictionary")),
            None => state.properties = Some(self.attr()?),
        }
        self.expect(">")
    }
}
