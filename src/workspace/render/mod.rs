//! Draws the rows in sight.

mod highlights;
mod lexer;
mod tint;
mod tokens;

pub use highlights::Highlights;
pub use tint::{Tints, tint_choices};
pub use tokens::byte_count;

use super::Session;
use super::phrasing::{counted, enclosing_ops};
use super::protocol::{
    DiffStyle, Fold, Line, ROW_MARGIN, Remark, Row, Rows, StoredView, Syntax, Target, Token, Tone, Window, Windowed,
};
use super::scene::{Element, Entity, Half, Lens, ViewRow};
use crate::input::shortened;
use crate::ir::{Op, Severity};
use tokens::{Piece, RowText};

const MAX_ROWS: u32 = 2000;
const MAX_REMARK_BYTES: usize = 140;

impl Session {
    pub(super) fn rows(&self, window: Window) -> Rows {
        let total = self.layout.len();
        let start = window.start.min(total).saturating_sub(ROW_MARGIN);
        let end = window.start.saturating_add(window.count.min(MAX_ROWS) + ROW_MARGIN).min(total);
        let items = (start..end).filter_map(|index| Some(self.row(self.layout.row(index)?))).collect();
        let enclosing = self.element_at(window.start).map(|(lens, element)| enclosing_ops(lens, element));
        let stored_view = StoredView(serde_json::to_string(&self.view).expect("a view is plain data"));
        Rows { rows: Windowed { total, start, items }, enclosing: enclosing.unwrap_or_default(), stored_view }
    }

    /// What a row in view shows: on the new side, unless only the old one has it.
    pub(super) fn element_at(&self, index: u32) -> Option<(Lens<'_>, Element)> {
        let (lens, row) = match self.layout.row(index)? {
            ViewRow::Gap(rows) => (self.scene.lens(), rows.start),
            ViewRow::Halves { new: Some(new), .. } => (self.scene.lens(), new.row),
            ViewRow::Halves { old, .. } => (self.scene.old_lens(), old?.row),
        };
        Some((lens, lens.side.rows.at(row)?.0))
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
        match self.view.options.diff {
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
        let folded = fold.is_some_and(|fold| self.view.folds.contains(&fold));

        let mut tokens = vec![Token { text: "  ".repeat(lens.side.depth(element)), ..Token::default() }];
        let is_unfolded = self.view.folds.contains(&Fold::Long(id));
        let found = self.search.ranges_in(&text.excerpt);
        tokens.extend(text.tokens(Fold::Long(id), is_unfolded, |piece, token| {
            self.mark_token(lens, &text, piece, token);
            token.found = found.iter().any(|range| range.start < piece.range.end && piece.range.start < range.end);
        }));
        if folded {
            let hidden = self.foldable_rows(op).map_or(0, |rows| rows.len());
            tokens.push(Token { text: counted(hidden, "line"), syntax: Syntax::Elided, fold, ..Token::default() });
        }
        let is_first = matches!(element, Element::Op(_)) && lens.side.row_of(element) == Some(half.row);
        Some(Line {
            number: half.row + 1,
            old: lens.is_old,
            change: half.change,
            tokens,
            target: Some(lens.target(if let Element::Header(block) = element {
                Entity::Block(block)
            } else {
                Entity::Op(op)
            })),
            mark: self.highlights.line_mark(lens, element, op),
            fold,
            folded,
            tint: self.tints.of_op(&lens, op),
            remark: (is_first && !lens.is_old).then(|| self.remark(lens, op)).flatten(),
            inferred: lens.kept_text(op).is_some() && !matches!(element, Element::Header(_)),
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
            Element::Header(block) if target == lens.target(Entity::Block(block)) => piece.range.start == 0,
            _ => piece.syntax == Syntax::Definition || target == lens.target(Entity::Symbol(text.op)),
        };
        token.mark = self.highlights.token_mark(&targets, piece.syntax, defines);
        token.pin = self.shown_pins.iter().position(|pin| targets.contains(pin)).map(|index| index as u32);
    }

    fn remark(&self, lens: Lens, op: Op) -> Option<Remark> {
        let diagnostics = &lens.side.diagnostics;
        let on_same_line = |at: u32, other: u32| {
            let between = lens.source().as_bytes().get(at.min(other) as usize..at.max(other) as usize);
            between.is_some_and(|between| memchr::memchr(b'\n', between).is_none())
        };
        let at = lens.offset(op).filter(|_| lens.is_from_source(op));
        let diagnostic =
            at.and_then(|at| diagnostics.iter().take(100).find(|diagnostic| on_same_line(at, diagnostic.at)));
        let own = diagnostic
            .map(|diagnostic| Remark { tone: tone_of(diagnostic.severity), text: diagnostic.message.clone() });
        let wrapped = lens.children(op).next().filter(|&inner| lens.side.rows.height(Element::Op(inner)) == 0);
        let told =
            || std::iter::once(op).chain(wrapped).find_map(|op| self.source.remark(lens, self.view.position, op));
        own.or_else(|| self.lesson_remark(op))
            .or_else(told)
            .map(|remark| Remark { text: shortened(&remark.text, MAX_REMARK_BYTES), ..remark })
    }
}

pub fn tone_of(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Error,
        Severity::Warning => Tone::Warning,
        Severity::Remark => Tone::Plain,
    }
}
