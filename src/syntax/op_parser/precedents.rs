//! Reads an op at a glance when an earlier line spelled the same, but for the names of its values.
//!
//! Only an op that is exactly one line, and whose operands come in the order of the text, sets a precedent.

use super::{OpParser, Operand};
use crate::ir::{Attr, Block, Dict, Op, OpName, OpParts, Type, Value};
use crate::syntax::cursor::suffix_len;
use crate::syntax::{Cursor, PResult};
use rustc_hash::FxHashMap;

const MAX_LINE_BYTES: usize = 512;
const MAX_PRECEDENTS: usize = 1 << 14;
/// Once misses outnumber hits by this many, as in a file of unknown syntax, the reader stops looking for a while.
const PATIENCE: u32 = 256;
const PAUSE_OPS: u32 = 4096;

struct Precedent {
    name: OpName,
    /// Present if the text leaves out the name's dialect.
    default_dialect: Option<&'static str>,
    /// The result number and the type of each.
    operands: Box<[(u32, Type)]>,
    results: Box<[Type]>,
    attrs: Dict,
    location: Option<Attr>,
    alias_expansion: u64,
}

#[derive(Default)]
pub(super) struct Precedents<'a> {
    numbers: FxHashMap<Box<[u8]>, usize>,
    all: Vec<Precedent>,
    /// Of the line at hand: its text without names, the first byte of what follows it, and the names.
    spelling: Vec<u8>,
    names: Vec<(&'a str, u32)>,
    values: Vec<Value>,
    /// What the op's own parser made of the names.
    resolved: Vec<(Operand<'a>, Type, Value)>,
    is_watching: bool,
    misses: u32,
    pause: u32,
}

impl<'a> Precedents<'a> {
    #[inline]
    pub(super) fn note_operand(&mut self, operand: Operand<'a>, ty: Type, value: Value) {
        if self.is_watching {
            self.resolved.push((operand, ty, value));
        }
    }

    /// Gives a cursor behind the line.
    #[inline]
    fn spell(&mut self, cursor: &Cursor<'a>) -> Option<Cursor<'a>> {
        self.spelling.clear();
        self.names.clear();
        let (start, rest) = (cursor.at() as usize, cursor.rest());
        let line = &rest[..memchr::memchr(b'\n', &rest[..rest.len().min(MAX_LINE_BYTES)])?];
        let mut from = 0;
        while let Some(sigil) = memchr::memchr(b'%', &line[from..]).map(|offset| from + offset) {
            self.spelling.extend_from_slice(&line[from..=sigil]);
            from = sigil + 1 + Some(suffix_len(&line[sigil + 1..])).filter(|&len| len > 0)?;
            self.names.push((&cursor.text()[start + sigil..start + from], (start + sigil) as u32));
        }
        self.spelling.extend_from_slice(&line[from..]);
        let mut behind = cursor.clone();
        behind.advance(line.len());
        self.spelling.push(behind.peek());
        // A word on the next line might continue the op.
        matches!(behind.peek(), b'%' | b'"' | b'}' | b'^').then_some(behind)
    }
}

impl<'a> OpParser<'a> {
    /// Reads the op, from its name on, by a precedent or else with `parse`.
    #[inline]
    pub(super) fn op_by_precedent(
        &mut self,
        block: Block,
        parse: impl FnOnce(&mut Self) -> PResult<Op>,
    ) -> PResult<Op> {
        let precedents = &mut self.precedents;
        precedents.is_watching = false;
        precedents.pause = precedents.pause.saturating_sub(1);
        let behind = if precedents.pause == 0 { precedents.spell(&self.attrs) } else { None };
        let Some(behind) = behind else { return parse(self) };
        let found = precedents.numbers.get(&precedents.spelling[..]).copied();
        let holds_here =
            |&number: &usize| precedents.all[number].default_dialect.is_none_or(|it| it == self.default_dialect);
        if let Some(number) = found.filter(holds_here) {
            precedents.misses = precedents.misses.saturating_sub(1);
            return self.follow_precedent(block, number, behind);
        }
        precedents.misses += 1;
        if precedents.misses == PATIENCE {
            (precedents.misses, precedents.pause) = (0, PAUSE_OPS);
        }
        precedents.resolved.clear();
        precedents.is_watching = precedents.all.len() < MAX_PRECEDENTS;
        let (ops, errors, expansion) = (self.ir.op_count(), self.error_count(), self.alias_expansion());
        let op = parse(self)?;
        let is_whole_line = self.previous_end() == behind.previous_end();
        if self.precedents.is_watching && is_whole_line && (self.ir.op_count(), self.error_count()) == (ops + 1, errors)
        {
            self.set_precedent(op, self.alias_expansion() - expansion);
        }
        self.precedents.is_watching = false;
        Ok(op)
    }

    #[inline]
    fn follow_precedent(&mut self, block: Block, number: usize, behind: Cursor<'a>) -> PResult<Op> {
        let at = self.at();
        let expansion = self.precedents.all[number].alias_expansion;
        if expansion > 0 {
            self.charge_expansion(at, expansion)?;
        }
        self.precedents.values.clear();
        for index in 0..self.precedents.names.len() {
            let ((name, at), (member, ty)) =
                (self.precedents.names[index], self.precedents.all[number].operands[index]);
            let value = self.resolve(Operand { name, member, at }, ty)?;
            self.precedents.values.push(value);
        }
        *self.attrs = behind;
        let Precedent { name, ref results, attrs, location, .. } = self.precedents.all[number];
        let operands = &self.precedents.values;
        let parts = OpParts { name, operands, results, attrs, successors: &[], regions: &[], at: Some(at), location };
        Ok(self.ir.append_op(block, parts))
    }

    fn set_precedent(&mut self, op: Op, alias_expansion: u64) {
        let Self { ir, precedents, .. } = self;
        let resolved = &precedents.resolved;
        let is_plain = ir.regions(op).is_empty() && ir.successor_count(op) == 0 && ir.extras(op).is_none();
        let is_in_text_order =
            resolved.iter().map(|&(operand, ..)| (operand.name, operand.at)).eq(precedents.names.iter().copied())
                && resolved.iter().map(|&(.., value)| value).eq(ir.operands(op));
        // With a value in two places, the order could be any.
        let are_distinct =
            (1..resolved.len()).all(|later| resolved[..later].iter().all(|other| other.2 != resolved[later].2));
        if is_plain && is_in_text_order && are_distinct && resolved.iter().all(|(_, ty, _)| !ty.is_unknown()) {
            let spelling = &precedents.spelling;
            let is_named_in_full =
                spelling.starts_with(b"\"") || spelling.starts_with(format!("{} ", ir.written_name(op)).as_bytes());
            precedents.numbers.insert(precedents.spelling[..].into(), precedents.all.len());
            precedents.all.push(Precedent {
                name: ir.op_name(op),
                default_dialect: (!is_named_in_full).then_some(self.default_dialect),
                operands: resolved.iter().map(|&(operand, ty, _)| (operand.member, ty)).collect(),
                results: ir.result_types(op).collect(),
                attrs: ir.attrs(op),
                location: ir.location(op),
                alias_expansion,
            });
        }
    }
}
