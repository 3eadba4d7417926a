//! Draws the rows in sight.

mod heat;
mod highlights;
mod lexer;
mod tint;
mod tokens;

pub use highlights::Highlights;
pub use tint::{Tints, tint_choices};
pub use tokens::byte_count;

use super::frame::Frame;
use super::phrasing::{counted, enclosing_ops};
use super::protocol::{DiffStyle, Fold, Line, ROW_MARGIN, Remark, Row, Rows, Syntax, Target, Token, Tone, Windowed};
use super::scene::{Element, Entity, Excerpt, Half, Lens, ViewRow};
use crate::input::shortened;
use crate::ir::{Op, Severity};
use std::ops::Range;
use tokens::{Piece, RowText};

const MAX_ROWS: u32 = 2000;
const MAX_REMARK_BYTES: usize = 140;
const MAX_LOCATION_BYTES: u64 = 1 << 16;

impl Frame<'_> {
    pub(super) fn rows(&self) -> Rows {
        let (window, total) = (self.viewport.window(), self.layout.len());
        let start = window.start.min(total).saturating_sub(ROW_MARGIN);
        let end = window.start.saturating_add(window.count.min(MAX_ROWS) + ROW_MARGIN).min(total);
        let items = (start..end).filter_map(|index| Some(self.row(self.layout.row(index)?))).collect();
        let enclosing = self.element_at(window.start).map(|(lens, element)| enclosing_ops(lens, element));
        let stored_view = self.stored_view();
        Rows { rows: Windowed { total, start, items }, enclosing: enclosing.unwrap_or_default(), stored_view }
    }

    fn row(&self, row: ViewRow) -> Row {
        let (old, new) = match row {
            ViewRow::Halves { old, new } => (old, new),
            ViewRow::Gap(rows) => {
                let (text, fold) = (counted(rows.len(), "unchanged line"), Some(Fold::Unchanged(rows.start)));
                let tokens = vec![Token { text, syntax: Syntax::Elided, fold, ..Token::default() }];
                return Row { before: None, line: Some(Line { tokens, ..Line::default() }) };
            }
        };
        let (old_lens, new_lens) = (self.scene.old_lens(), self.scene.lens());
        // With nothing changed, the old side may be at any moment of the run.
        let old_lens = if self.scene.alignment.has_changes() { old_lens } else { Lens { is_old: true, ..new_lens } };
        let old = old.and_then(|half| self.line(old_lens, new_lens, half));
        let new = new.and_then(|half| self.line(new_lens, old_lens, half));
        match self.viewport.options.diff {
            DiffStyle::SideBySide => Row { before: old, line: new },
            _ => Row { before: None, line: new.or(old) },
        }
    }

    fn line(&self, lens: Lens, other: Lens, half: Half) -> Option<Line> {
        let mut text = RowText::new(lens, half.row)?;
        if let Some(partner) = half.partner.and_then(|row| RowText::new(other, row)) {
            text.mark_differences(&partner);
        }
        let (element, op) = (text.element, text.op);
        let Target::Op(id) = lens.target(Entity::Op(op)) else { return None };
        let own_rows = lens.side.rows.rows(element)?;
        let opens =
            matches!(element, Element::Op(_)) && half.row + 1 == own_rows.end && !text.excerpt.source.holes.is_empty();
        let fold = (opens && !lens.is_old).then_some(Fold::Regions(id));
        let folded = fold.is_some_and(|fold| self.viewport.folds.contains(&fold));

        let mut tokens = vec![Token { text: "  ".repeat(lens.side.depth(element)), ..Token::default() }];
        let is_unfolded = self.viewport.folds.contains(&Fold::Long(id));
        let found = self.matches.pattern.ranges_in(&text.excerpt);
        let current = self.current_match().filter(|current| (current.row, current.is_old) == (half.row, lens.is_old));
        let focus = current.and_then(|current| found.get(current.nth));
        let location = if current.is_some() && focus.is_none() { location_remark(lens, op) } else { None };
        tokens.extend(text.tokens(Fold::Long(id), is_unfolded, focus, |piece, token| {
            self.mark_token(lens, &text, piece, token);
            token.found = found.iter().any(|range| overlap(range, &piece.range));
            token.is_current_match = focus.is_some_and(|focus| overlap(focus, &piece.range));
        }));
        if folded {
            let hidden = lens.side.foldable_rows(op).map_or(0, |rows| rows.len());
            tokens.push(Token { text: counted(hidden, "line"), syntax: Syntax::Elided, fold, ..Token::default() });
        }
        let is_first = matches!(element, Element::Op(_)) && lens.side.row_of(element) == Some(half.row);
        Some(Line {
            number: half.row + 1,
            old: lens.is_old,
            change: half.change,
            tokens,
            target: Some(text.target(lens)),
            mark: self.marks.highlights.line_mark(lens, element, op),
            fold,
            folded,
            tint: self.tints.of_op(lens.side, op),
            remark: location.or_else(|| (is_first && !lens.is_old).then(|| self.remark(lens, op)).flatten()),
            executed: self.executed(lens, element, half.row),
            inferred: lens.inferred_syntax(op).is_some() && !matches!(element, Element::Header(_)),
        })
    }

    fn mark_token(&self, lens: Lens, text: &RowText, piece: &Piece, token: &mut Token) {
        let Some(target) = piece.target else { return };
        let mut targets = vec![target];
        // `%x:2` defines each of its members.
        if piece.syntax == Syntax::Definition
            && let Some((owner, Entity::Value(first))) = lens.scene.locate(target)
            && let Some(op) = owner.defining_op(first)
        {
            let members = owner
                .results(op)
                .skip(owner.value_index(first) + 1)
                .take_while(|&next| owner.side.names.continues_group(next));
            targets.extend(members.map(|member| owner.target(Entity::Value(member))));
        }
        let defines = match text.element {
            _ if matches!(target, Target::Alias(_)) => {
                text.op == lens.root() && piece.range.start == text.excerpt.range.start
            }
            Element::Header(block) if target == lens.target(Entity::Block(block)) => piece.range.start == 0,
            _ => piece.syntax == Syntax::Definition || target == lens.target(Entity::Symbol(text.op)),
        };
        token.mark = self.marks.highlights.token_mark(&targets, piece.syntax, defines);
        token.pin = self.marks.pins.iter().position(|pin| targets.contains(pin)).map(|index| index as u32);
    }

    fn remark(&self, lens: Lens, op: Op) -> Option<Remark> {
        let diagnostics = &lens.side.diagnostics;
        let on_same_line = |at: u32, other: u32| {
            let between = lens.source().as_bytes().get(at.min(other) as usize..at.max(other) as usize);
            between.is_some_and(|between| memchr::memchr(b'\n', between).is_none())
        };
        let at = if lens.is_from_source(op) { lens.offset(op) } else { None };
        let diagnostic =
            at.and_then(|at| diagnostics.iter().take(100).find(|diagnostic| on_same_line(at, diagnostic.at)));
        let own = diagnostic
            .map(|diagnostic| Remark { tone: tone_of(diagnostic.severity), text: diagnostic.message.clone() });
        let wrapped = lens.side.wrapped_op(op);
        let told = || {
            std::iter::once(op)
                .chain(wrapped)
                .find_map(|op| self.timeline.source.remark(lens, self.timeline.position(), op))
        };
        own.or_else(|| self.lesson_remark(lens, op))
            .or_else(told)
            .map(|remark| Remark { text: shortened(&remark.text, MAX_REMARK_BYTES), ..remark })
    }
}

/// What a click on that part of the row selects: the name there, or else the row's op or block.
pub fn target_at(lens: Lens, row: u32, part: impl FnOnce(&Excerpt) -> Option<Range<usize>>) -> Option<Target> {
    let text = RowText::new(lens, row)?;
    let named = part(&text.excerpt).and_then(|part| {
        text.pieces.iter().filter(|piece| overlap(&piece.range, &part)).find_map(|piece| piece.target)
    });
    Some(named.unwrap_or_else(|| text.target(lens)))
}

/// For a match that the line itself does not show.
fn location_remark(lens: Lens, op: Op) -> Option<Remark> {
    let location = lens.location(op)?;
    let text = if location.extent().bytes <= MAX_LOCATION_BYTES { location.to_string() } else { "its location".into() };
    Some(Remark { tone: Tone::Plain, text: format!("found in {}", shortened(&text, MAX_REMARK_BYTES)) })
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

pub fn tone_of(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Error,
        Severity::Warning => Tone::Warning,
        Severity::Remark => Tone::Plain,
    }
}
