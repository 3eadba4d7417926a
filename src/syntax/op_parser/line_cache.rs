//! Reads an op at a glance when an earlier line spelled the same, but for the names of its values and blocks
//! and for its location.
//!
//! Only an op that is exactly one line, and whose operands are just the values that the line names, is cached.

use super::{OpParser, Operand};
use crate::ir::{Attr, Block, Dict, Ir, Op, OpExtras, OpName, OpParts, Type, Value};
use crate::syntax::cursor::{has_dot, suffix_len};
use crate::syntax::patience::Patience;
use crate::syntax::recover::lookahead::{is_block_header, is_certainly_op, is_left_open, is_likely_op};
use crate::syntax::{Cursor, PResult};
use rustc_hash::FxHashMap;

const MAX_LINE_BYTES: usize = 512;
const MAX_CACHED_LINES: usize = 1 << 14;
const LOCATION: &[u8; 5] = b" loc(";
const WORD: usize = size_of::<u64>();

struct CachedLine {
    name: OpName,
    /// Present if the text leaves out the name's dialect.
    default_dialect: Option<&'static str>,
    /// Of each: which of the line's names it has, its result number and its type.
    operands: Box<[(u32, u32, Type)]>,
    results: Box<[Type]>,
    attrs: Dict,
    /// The spelling ends with `loc(`, and each op's own location is read from there.
    has_own_location: bool,
    location: Option<Attr>,
    extras: Option<OpExtras>,
    alias_expansion: u64,
}

impl CachedLine {
    fn is_inferred(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.inferred_syntax.is_some())
    }
}

/// The line at hand, taken apart.
struct Line<'a> {
    /// Its spelling is the first `len` of these: a byte that tells what follows it, and then its text without the names.
    buffer: Box<[u8; MAX_LINE_BYTES + 2 * WORD]>,
    len: usize,
    value_names: Vec<(&'a str, u32)>,
    block_names: Vec<(&'a str, u32)>,
    /// If it seems to end with a location: where that starts, and the length of the spelling up to its `(`.
    location: Option<(u32, usize)>,
}

impl Default for Line<'_> {
    fn default() -> Self {
        let buffer = Box::new([0; MAX_LINE_BYTES + 2 * WORD]);
        Self { buffer, len: 0, value_names: Vec::new(), block_names: Vec::new(), location: None }
    }
}

/// The index of the first `%`, `^` or line break among the bytes, or their number.
#[inline]
fn first_stop(bytes: [u8; WORD]) -> usize {
    let repeated = |byte| u64::from_le_bytes([byte; WORD]);
    // Subtracting 1 sets the high bit of a byte that was 0. What that borrows can mark only later bytes falsely.
    let marks = |stop| {
        let others = u64::from_le_bytes(bytes) ^ repeated(stop);
        others.wrapping_sub(repeated(1)) & !others & repeated(0x80)
    };
    (marks(b'%') | marks(b'^') | marks(b'\n')).trailing_zeros() as usize / 8
}

impl<'a> Line<'a> {
    fn spelling(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    /// Gives a cursor behind the line. The stretches between names are short, so a word at a time beats any call.
    #[inline]
    fn take_apart(&mut self, cursor: &Cursor<'a>) -> Option<Cursor<'a>> {
        self.value_names.clear();
        self.block_names.clear();
        let (start, rest) = (cursor.at() as usize, cursor.rest());
        let rest = &rest[..rest.len().min(MAX_LINE_BYTES)];
        let (mut from, mut at, mut len) = (0, 0, 1);
        let end = loop {
            let word = *rest[at..].first_chunk::<WORD>()?;
            self.buffer[len..len + WORD].copy_from_slice(&word);
            let plain = first_stop(word);
            (at, len) = (at + plain, len + plain);
            if plain == WORD {
                continue;
            }
            len += 1;
            let names = match rest[at] {
                b'%' => &mut self.value_names,
                b'^' => &mut self.block_names,
                _ => break at,
            };
            from = at + 1 + Some(suffix_len(&rest[at + 1..])).filter(|&len| len > 0)?;
            names.push((&cursor.text()[start + at..start + from], (start + at) as u32));
            at = from;
        };
        let tail = if rest[..end].ends_with(b")") { &rest[from..end] } else { &[] };
        self.len = len;
        self.location = tail.array_windows().rposition(|bytes| bytes == LOCATION).map(|blank| {
            let left_out = tail.len() + 1 - (blank + LOCATION.len());
            ((start + from + blank + 1) as u32, len - left_out)
        });
        let mut behind = cursor.clone();
        behind.advance(rest[..end].trim_ascii_end().len());
        self.buffer[0] = match behind.peek() {
            first @ (b'%' | b'"' | b'}' | b'^') => first,
            _ if has_dot(behind.peek_word()) => b'.',
            // Any other word might continue the op.
            _ => return None,
        };
        Some(behind)
    }
}

#[derive(Default)]
pub(super) struct LineCache<'a> {
    numbers: FxHashMap<Box<[u8]>, usize>,
    all: Vec<CachedLine>,
    line: Line<'a>,
    /// What the line's names mean.
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// Present while an op's own parser is watched: what it asks for.
    watched: Option<Requests<'a>>,
    patience: Patience,
}

#[derive(Default)]
struct Requests<'a> {
    operands: Vec<(Operand<'a>, Type, Value)>,
    successors: Vec<(u32, Block)>,
    /// Where it read the op's location, and the bytes that aliases had stood for by then.
    location: Option<(u32, u64)>,
}

impl Requests<'_> {
    /// Whether the op has just the line's names: the blocks in their order, the values in any.
    fn make_up(&self, line: &Line, ir: &Ir, op: Op) -> bool {
        let (values, blocks) = (self.operands.iter().map(|it| it.2), self.successors.iter().map(|it| it.1));
        let mut places: Vec<u32> = self.operands.iter().map(|it| it.0.at).collect();
        places.sort_unstable();
        places.into_iter().eq(line.value_names.iter().map(|name| name.1))
            && self.successors.iter().map(|it| it.0).eq(line.block_names.iter().map(|name| name.1))
            && are_same_and_distinct(values, ir.operands(op))
            && are_same_and_distinct(blocks, ir.successors(op))
    }
}

/// With one item in two places, equal lists would prove nothing about their order.
fn are_same_and_distinct<T: PartialEq>(first: impl Iterator<Item = T>, second: impl Iterator<Item = T>) -> bool {
    let first: Vec<T> = first.collect();
    (1..first.len()).all(|later| !first[..later].contains(&first[later])) && first.into_iter().eq(second)
}

impl<'a> LineCache<'a> {
    #[inline]
    pub(super) fn note_operand(&mut self, operand: Operand<'a>, ty: Type, value: Value) {
        if let Some(requests) = &mut self.watched {
            requests.operands.push((operand, ty, value));
        }
    }

    pub(super) fn note_successor(&mut self, at: u32, block: Block) {
        if let Some(requests) = &mut self.watched {
            requests.successors.push((at, block));
        }
    }

    /// The op at hand is to set no cached line.
    #[inline]
    pub(super) fn stop_watching(&mut self) {
        self.watched = None;
    }

    /// After a new alias, the same text may mean something else.
    pub(super) fn forget(&mut self) {
        (self.numbers, self.all) = Default::default();
    }

    #[cfg(test)]
    pub(super) fn ignore(&mut self) {
        self.patience.give_up();
    }

    #[inline]
    fn find(&self) -> Option<usize> {
        let (spelling, location) = (self.line.spelling(), self.line.location);
        let before_location = location.and_then(|(_, len)| self.numbers.get(&spelling[..len]));
        before_location.or_else(|| self.numbers.get(spelling)).copied()
    }
}

impl<'a> OpParser<'a> {
    /// Reads the op, from its name on, by a cached line or else with `parse`.
    #[inline]
    pub(super) fn op_from_line_cache(
        &mut self,
        block: Block,
        result_count: usize,
        parse: impl FnOnce(&mut Self) -> PResult<Op>,
    ) -> PResult<Op> {
        let line_cache = &mut self.line_cache;
        // An op around this one sets no cached line.
        line_cache.stop_watching();
        let behind = if line_cache.patience.is_worth_asking() { line_cache.line.take_apart(&self.attrs) } else { None };
        let Some(behind) = behind else { return parse(self) };
        let found = line_cache.find();
        if let Some(number) = found
            && self.holds_here(&self.line_cache.all[number], result_count, &behind)
            && let Some(location) = self.location_on_cached_line(number, &behind)
        {
            self.line_cache.patience.note_hit();
            return self.build_from_cached_line(block, number, location, behind);
        }
        let line_cache = &mut self.line_cache;
        line_cache.patience.note_miss();
        line_cache.watched = (found.is_none() && line_cache.all.len() < MAX_CACHED_LINES).then(Requests::default);
        let (ops, expansion) = (self.ir.op_count(), self.alias_expansion());
        let op = parse(self)?;
        if let Some(requests) = self.line_cache.watched.take()
            && (self.previous_end(), self.ir.op_count()) == (behind.previous_end(), ops + 1)
            && self.ir.regions(op).is_empty()
            && requests.make_up(&self.line_cache.line, &self.ir, op)
        {
            self.cache_line(op, &requests, expansion);
        }
        Ok(op)
    }

    /// Reads the location that ends an op, if it has one.
    #[inline]
    pub(super) fn op_location(&mut self) -> PResult<Option<Attr>> {
        if let Some(requests) = &mut self.line_cache.watched {
            requests.location = Some((self.attrs.at(), self.attrs.alias_expansion()));
        }
        self.trailing_location()
    }

    /// `None` if the rest of the line is no location, which the op's own parser is to report.
    #[inline]
    fn location_on_cached_line(&mut self, number: usize, behind: &Cursor) -> Option<Option<Attr>> {
        let CachedLine { has_own_location, location, .. } = self.line_cache.all[number];
        if !has_own_location {
            return Some(location);
        }
        let (start, (at, _)) = (Cursor::clone(self), self.line_cache.line.location?);
        self.seek(at);
        let location = self.trailing_location().ok();
        let ends_line = self.previous_end() == behind.previous_end();
        *self.attrs = start;
        location.filter(|_| ends_line)
    }

    #[inline]
    fn holds_here(&self, cached: &CachedLine, result_count: usize, behind: &Cursor) -> bool {
        if !cached.is_inferred() {
            return cached.default_dialect.is_none_or(|dialect| dialect == self.default_dialect);
        }
        // Unknown syntax takes its results from their names, and its end from the next line.
        let ends_here = match behind.peek() {
            b'}' => true,
            b'%' => is_certainly_op(behind),
            b'^' => is_block_header(behind),
            b'"' => false,
            _ => is_likely_op(behind),
        };
        // Values and blocks that are new get their numbers in the order of the text.
        let Line { value_names, block_names, .. } = &self.line_cache.line;
        let keeps_numbers = block_names.is_empty() || value_names.iter().all(|(name, _)| self.scope.contains(name));
        cached.results.len() == result_count && ends_here && keeps_numbers
    }

    #[inline]
    fn build_from_cached_line(
        &mut self,
        block: Block,
        number: usize,
        location: Option<Attr>,
        behind: Cursor<'a>,
    ) -> PResult<Op> {
        let (at, expansion) = (self.at(), self.line_cache.all[number].alias_expansion);
        if expansion > 0 {
            self.charge_expansion(at, expansion)?;
        }
        self.line_cache.blocks.clear();
        for index in 0..self.line_cache.line.block_names.len() {
            let (name, at) = self.line_cache.line.block_names[index];
            let successor = self.block_named(name, at);
            self.line_cache.blocks.push(successor);
        }
        self.line_cache.values.clear();
        for index in 0..self.line_cache.line.value_names.len() {
            let (place, member, ty) = self.line_cache.all[number].operands[index];
            let (name, at) = self.line_cache.line.value_names[place as usize];
            let value = self.resolve(Operand { name, member, at }, ty)?;
            self.line_cache.values.push(value);
        }
        *self.attrs = behind;
        if self.line_cache.all[number].is_inferred() {
            self.learn_from_name(self.line_cache.all[number].name.as_str());
        }
        let LineCache { all, values: operands, blocks: successors, .. } = &self.line_cache;
        let CachedLine { name, ref results, attrs, ref extras, .. } = all[number];
        let parts = OpParts { name, operands, results, attrs, successors, regions: &[], at: Some(at), location };
        let op = self.ir.append_op(block, parts);
        if let Some(extras) = extras {
            self.ir.set_extras(op, extras.clone());
        }
        Ok(op)
    }

    #[cold]
    fn cache_line(&mut self, op: Op, requests: &Requests, expansion_before: u64) {
        let (ir, LineCache { numbers, all, line, .. }) = (&self.ir, &mut self.line_cache);
        let name = ir.written_name(op);
        let text = &line.spelling()[1..];
        let is_named_in_full = text[0] == b'"' || (name.contains('.') && text.starts_with(name.as_bytes()));
        let depends_on_surroundings = match ir.inferred_syntax(op) {
            Some(_) => !is_named_in_full || text.contains(&b'@') || is_left_open(&self.attrs),
            None => requests.operands.iter().any(|(_, ty, _)| ty.is_unknown()),
        };
        if depends_on_surroundings {
            return;
        }
        let place = |operand: Operand| line.value_names.partition_point(|name| name.1 < operand.at) as u32;
        let (len, expansion_after) = match (line.location, requests.location) {
            (Some((seen, len)), Some((read, expansion))) if seen == read => (len, expansion),
            _ => (line.len, self.attrs.alias_expansion()),
        };
        numbers.insert(line.spelling()[..len].into(), all.len());
        all.push(CachedLine {
            name: ir.op_name(op),
            default_dialect: (!is_named_in_full).then_some(self.default_dialect),
            operands: requests.operands.iter().map(|&(operand, ty, _)| (place(operand), operand.member, ty)).collect(),
            results: ir.result_types(op).collect(),
            attrs: ir.attrs(op),
            has_own_location: len < line.len,
            location: ir.location(op),
            extras: ir.extras(op).cloned(),
            alias_expansion: expansion_after - expansion_before,
        });
    }
}
