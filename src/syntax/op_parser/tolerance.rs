//! Reads on after an error, so that a broken file shows all the rest.
//!
//! An op that does not read exactly is taken back, and read again as unknown syntax. If its dialect changes from
//! version to version, that is only worth a warning, and even a strict reader goes on.

use super::OpParser;
use crate::ir::limits::MAX_ERRORS;
use crate::ir::{Block, Code, Diagnostic, OpName, OpRegistry};
use crate::syntax::attr_parser::is_type_keyword;
use crate::syntax::recover::lookahead::{is_likely_op, is_on_new_line, is_top_level_item, rest_of_line};
use crate::syntax::registry::{OpSyntax, Strictness};
use crate::syntax::{Cursor, PResult};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Tolerance {
    /// The first error ends the reading.
    pub is_strict: bool,
    pub errors: Vec<Diagnostic>,
    /// The ops that did not read exactly, by their start. The op around one may be read twice, and
    /// trying both ways again at each level would take exponential time.
    failures: FxHashMap<u32, Box<Diagnostic>>,
    /// A strict reader has met its error, which the ops around only hand on.
    has_stopped: bool,
    /// The text ended inside a region.
    is_cut_off: bool,
}

impl Tolerance {
    pub fn strict() -> Self {
        Self { is_strict: true, ..Self::default() }
    }
}

impl OpParser<'_> {
    /// Records the error if the reader is tolerant; else returns it.
    #[cold]
    pub(super) fn tolerate(&mut self, error: Box<Diagnostic>) -> PResult<()> {
        let tolerance = &mut self.tolerance;
        if tolerance.is_strict {
            tolerance.has_stopped = true;
            return Err(error);
        }
        self.line_cache.stop_watching();
        if tolerance.errors.len() < MAX_ERRORS && tolerance.errors.iter().all(|earlier| earlier.at != error.at) {
            tolerance.errors.push(*error);
        }
        Ok(())
    }

    /// Ends a region at the end of the text.
    pub(super) fn tolerate_end_of_text(&mut self) -> PResult<()> {
        self.tolerate(self.expected("operation name in quotes or '}', but the text ends"))?;
        self.tolerance.is_cut_off = true;
        Ok(())
    }

    /// Whether the ops that are open must do without the rest of their text.
    #[inline]
    pub(super) fn is_cut_off(&self) -> bool {
        self.tolerance.is_cut_off && self.is_done()
    }

    /// Reads an op exactly if it can, else as unknown syntax; skips what is no op at all.
    #[inline]
    pub(super) fn tolerant_op(&mut self, block: Block) -> PResult<()> {
        let (start, counts) = (Cursor::clone(self), (self.tolerance.errors.len(), self.ir.op_count()));
        let failures = &self.tolerance.failures;
        let known_failure = if failures.is_empty() { None } else { failures.get(&start.at()).cloned() };
        match known_failure.or_else(|| self.op(block).err()) {
            None => Ok(()),
            Some(error) if self.tolerance.has_stopped => Err(error),
            Some(error) => self.recover(block, start, counts, error),
        }
    }

    #[cold]
    #[inline(never)]
    fn recover(
        &mut self,
        block: Block,
        start: Cursor,
        (errors, ops): (usize, usize),
        error: Box<Diagnostic>,
    ) -> PResult<()> {
        self.ir.abandon_ops_after(ops);
        self.line_cache.stop_watching();
        self.tolerance.failures.insert(start.at(), error.clone());
        self.seek(start.at());
        // What only C++ knows is no fault of the text.
        let is_hidden = error.code == Code::UnknownSyntax;
        let other_version = self.next_op_name().filter(|&name| is_hidden || self.may_be_other_version(name, &error));
        // The first error is where a strict reader stops. Later ones may come from the wrong reading.
        self.tolerance.errors.truncate(errors + usize::from(other_version.is_none()));
        if other_version.is_none() {
            self.tolerate(error.clone())?;
        }
        self.seek(start.at());
        match (self.op_as_unknown(block, is_hidden), other_version) {
            (Ok(()), Some(name)) if !is_hidden => self.warn_of_syntax(name.as_str(), &error),
            (Ok(()), _) => {}
            (Err(inner), _) if self.tolerance.has_stopped && inner.at > error.at => return Err(inner),
            (Err(_), _) => {
                self.tolerate(error)?;
                self.ir.abandon_ops_after(ops);
                self.seek(start.at());
                self.skip_line();
            }
        }
        Ok(())
    }

    /// The name of the op in custom form that starts here.
    fn next_op_name(&mut self) -> Option<OpName> {
        self.result_groups(&mut super::ResultGroups::new()).ok()?;
        let word = self.word()?;
        Some(self.custom_op_name(word))
    }

    fn may_be_other_version(&self, name: OpName, error: &Diagnostic) -> bool {
        error.code == Code::Syntax
            && match name.syntax::<OpSyntax>().map_or(Strictness::Exact, |syntax| syntax.strictness) {
                Strictness::Exact => false,
                Strictness::Core => !self.tolerance.is_strict && self.is_extra_keyword(error.at),
                Strictness::Versioned => true,
            }
    }

    /// Whether the op at hand reads exactly as far as a word that follows a value: the place of a new flag.
    fn is_extra_keyword(&self, at: u32) -> bool {
        let (before, mut word) = (self.text()[..at as usize].trim_end_matches(' '), Cursor::clone(self));
        word.seek(at);
        let follows_value = before.rsplit([' ', ',', '(', '[']).next().is_some_and(|token| token.starts_with('%'));
        let is_word = word.at() == at && !is_type_keyword(word.peek_word()) && word.word().is_some();
        follows_value && is_word && matches!(word.peek(), b':' | b'<' | b'{' | b'a'..=b'z')
    }

    /// Many ops are whole without their last clauses, so one in another spelling may read as far as
    /// the first clause that is new. What is left over on its line tells.
    #[inline]
    pub(super) fn check_op_ends(&self) -> PResult<()> {
        let (next, word) = (self.peek(), || self.peek_word());
        let starts_something =
            || is_likely_op(self) || is_top_level_item(self) || (!word().is_empty() && self.may_be_bare_op(word()));
        if is_on_new_line(self) || self.is_done() || matches!(next, b'}' | b'^') || starts_something() {
            return Ok(());
        }
        Err(self.expected("operation name in quotes, or the end of the op"))
    }

    fn op_as_unknown(&mut self, block: Block, keeps_traits: bool) -> PResult<()> {
        let start = self.at();
        let mut groups = super::ResultGroups::new();
        self.result_groups(&mut groups)?;
        let at = self.at();
        let name = match self.word() {
            Some(word) => self.custom_op_name(word),
            None => self.registry.resolve(&String::from_utf8_lossy(&self.string()?)),
        };
        let registry = self.registry;
        let unknown =
            if keeps_traits { registry.resolve_as_inferred(name) } else { registry.resolve_as_unknown(name.as_str()) };
        let dialect = name.def().map_or("", |def| def.default_dialect);
        let op = self.inferred_op(block, at, unknown, dialect, super::named_count(&groups))?;
        self.define_results(op, &groups, start)
    }

    pub(super) fn skip_line(&mut self) {
        let len = rest_of_line(self).len();
        self.advance(len.max(1));
    }

    /// After an alias or resources that failed at `start`, goes to the next line that starts something.
    pub(super) fn skip_top_level_item(&mut self, start: u32) {
        self.seek(start);
        self.skip_line();
        while !self.is_done()
            && !(is_on_new_line(self) && (is_top_level_item(self) || is_likely_op(self) || self.is_at("module")))
        {
            self.skip_line();
        }
    }
}
