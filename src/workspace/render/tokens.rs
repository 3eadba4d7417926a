//! The tokens of one row, with long ones folded and, in a modified row, those that differ marked.

use super::{lexer, overlap};
use crate::ir::{Attr, Op};
use crate::syntax::MarkKind;
use crate::syntax::scan::alias_mentions;
use crate::workspace::protocol::{Fold, Syntax, Target, Token};
use crate::workspace::scene::{Element, Entity, Excerpt, Lens};
use std::ops::Range;

/// The bytes of a constant and of a line that are shown when folded, and when unfolded.
const FOLDED: (usize, usize) = (64, 420);
const UNFOLDED: (usize, usize) = (3000, 6000);
/// The bytes shown on each side of a match within folded text.
const MATCH_CONTEXT: usize = 24;
/// Beyond this many pairs of tokens, all between a common start and end counts as changed.
const MAX_COMPARISONS: usize = 40_000;

#[derive(Clone)]
pub struct Piece {
    pub range: Range<usize>,
    pub syntax: Syntax,
    pub target: Option<Target>,
    pub is_changed: bool,
}

pub struct RowText {
    pub element: Element,
    pub op: Op,
    pub excerpt: Excerpt,
    pub pieces: Vec<Piece>,
}

impl RowText {
    pub fn new(lens: Lens, row: u32) -> Option<Self> {
        let (element, line) = lens.side.rows.at(row)?;
        let (op, excerpt) = (element.op(&lens)?, lens.side.excerpt(element).line(line));
        let (text, range) = (&excerpt.source.text, excerpt.range.clone());
        let mut pieces = Vec::new();
        let lex = |pieces: &mut Vec<Piece>, range: Range<usize>| {
            for (token, syntax) in lexer::tokens(&text[range.clone()]).take(UNFOLDED.1) {
                let range = range.start + token.start..range.start + token.end;
                let symbol =
                    (syntax == Syntax::Symbol).then(|| symbol_named(lens, op, &text[range.clone()], pieces)).flatten();
                let target = symbol.map(|op| lens.target(Entity::Symbol(op)));
                push_around_aliases(lens, text, Piece { range, syntax, target, is_changed: false }, pieces);
            }
        };
        let mut next = range.start;
        for mark in excerpt.source.marks.iter().filter(|mark| range.contains(&mark.range.start)).take(UNFOLDED.1) {
            lex(&mut pieces, next..mark.range.start);
            let (syntax, entity) = match mark.kind {
                MarkKind::Definition(value) => (Syntax::Definition, Entity::Value(value)),
                MarkKind::Use(value) => (Syntax::Value, Entity::Value(value)),
                MarkKind::BlockDefinition(block) | MarkKind::Block(block) => (Syntax::Block, Entity::Block(block)),
                MarkKind::OpName(op) => (Syntax::OpName, Entity::Op(op)),
            };
            pieces.push(Piece {
                range: mark.range.clone(),
                syntax,
                target: Some(lens.target(entity)),
                is_changed: false,
            });
            next = mark.range.end;
        }
        lex(&mut pieces, next..range.end);
        Some(Self { element, op, excerpt, pieces })
    }

    /// The row's block or op.
    pub fn target(&self, lens: Lens) -> Target {
        lens.target(if let Element::Header(block) = self.element { Entity::Block(block) } else { Entity::Op(self.op) })
    }

    pub fn text(&self, piece: &Piece) -> &str {
        &self.excerpt.source.text[piece.range.clone()]
    }

    /// Marks the pieces outside a longest common subsequence with the other row. Two texts may number one value differently.
    pub fn mark_differences(&mut self, other: &Self) {
        let alike = |a: &Piece, b: &Piece| match (a.syntax, b.syntax) {
            (Syntax::Value, Syntax::Value) | (Syntax::Block, Syntax::Block) => a.target == b.target,
            (Syntax::Definition, Syntax::Definition) if a.target == b.target => true,
            _ => self.text(a) == other.text(b),
        };
        let head = self.pieces.iter().zip(&other.pieces).take_while(|(a, b)| alike(a, b)).count();
        let (mine, theirs) = (&self.pieces[head..], &other.pieces[head..]);
        let tail = mine.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| alike(a, b)).count();
        let (mine, theirs) = (&mine[..mine.len() - tail], &theirs[..theirs.len() - tail]);
        let mut is_changed = vec![true; mine.len()];
        if mine.len().saturating_mul(theirs.len()) <= MAX_COMPARISONS {
            let mut common = vec![vec![0u16; theirs.len() + 1]; mine.len() + 1];
            for x in (0..mine.len()).rev() {
                for y in (0..theirs.len()).rev() {
                    common[x][y] = if alike(&mine[x], &theirs[y]) {
                        common[x + 1][y + 1] + 1
                    } else {
                        common[x + 1][y].max(common[x][y + 1])
                    };
                }
            }
            let (mut x, mut y) = (0, 0);
            while x < mine.len() && y < theirs.len() {
                if alike(&mine[x], &theirs[y]) {
                    is_changed[x] = false;
                    (x, y) = (x + 1, y + 1);
                } else if common[x + 1][y] >= common[x][y + 1] {
                    x += 1;
                } else {
                    y += 1;
                }
            }
        }
        self.pieces[head..].iter_mut().zip(is_changed).for_each(|(piece, is_changed)| piece.is_changed = is_changed);
    }

    /// `decorate` adds what depends on the selection and the search. `focus` is shown even within folded text.
    pub fn tokens(
        &self,
        fold: Fold,
        is_unfolded: bool,
        focus: Option<&Range<usize>>,
        decorate: impl Fn(&Piece, &mut Token),
    ) -> Vec<Token> {
        let (token_limit, line_limit) = if is_unfolded { UNFOLDED } else { FOLDED };
        let (source, line_end) = (&self.excerpt.source.text, self.excerpt.range.end);
        let show = |piece: &Piece| {
            let (text, changed) = (self.text(piece).to_owned(), piece.is_changed);
            let mut token = Token { text, syntax: piece.syntax, target: piece.target, changed, ..Token::default() };
            decorate(piece, &mut token);
            token
        };
        let offer =
            |text, changed| Token { text, syntax: Syntax::Elided, fold: Some(fold), changed, ..Token::default() };
        let elide = |tokens: &mut Vec<Token>, hidden: Range<usize>, is_changed| {
            let elision = |part: Range<usize>| {
                (!part.is_empty()).then(|| offer(format!("… {}", byte_count(part.len())), is_changed))
            };
            let Some(focus) = focus.filter(|focus| overlap(focus, &hidden)) else {
                return tokens.extend(elision(hidden));
            };
            let [start, first, last, end] =
                [focus.start.saturating_sub(MATCH_CONTEXT), focus.start, focus.end, focus.end + MATCH_CONTEXT]
                    .map(|at| source.floor_char_boundary(at.clamp(hidden.start, hidden.end)));
            let parts = [start..first, first..last, last..end].into_iter().filter(|part| !part.is_empty());
            tokens.extend(elision(hidden.start..start));
            tokens.extend(parts.map(|range| show(&Piece { range, syntax: Syntax::Plain, target: None, is_changed })));
            tokens.extend(elision(end..hidden.end));
        };
        let can_fold = |piece: &Piece| {
            matches!(piece.syntax, Syntax::String | Syntax::Number | Syntax::Attribute | Syntax::Comment)
        };
        // A definition is all that its line has to say.
        let defines_alias = self.pieces.first().is_some_and(|piece| matches!(piece.target, Some(Target::Alias(_))));
        let (mut tokens, mut shown) = (Vec::new(), 0);
        for (index, piece) in self.pieces.iter().enumerate() {
            let Range { start, end } = piece.range;
            if shown > line_limit && line_end - start > token_limit.min(FOLDED.0) {
                elide(&mut tokens, start..line_end, self.pieces[index..].iter().any(|piece| piece.is_changed));
                return tokens;
            }
            let limit = if can_fold(piece) && !defines_alias { token_limit } else { line_limit };
            let kept_end = if end - start > limit { source.floor_char_boundary(start + limit / 2) } else { end };
            tokens.push(show(&Piece { range: start..kept_end, ..*piece }));
            elide(&mut tokens, kept_end..end, piece.is_changed);
            shown += kept_end - start;
        }
        if is_unfolded && matches!(self.element, Element::Op(_)) {
            tokens.push(offer("fold".into(), false));
        }
        tokens
    }
}

/// Each alias within a type, an attribute or a location becomes a piece of its own.
fn push_around_aliases(lens: Lens, text: &str, mut rest: Piece, pieces: &mut Vec<Piece>) {
    let whole = rest.range.clone();
    if matches!(rest.syntax, Syntax::Type | Syntax::Attribute | Syntax::Comment) && whole.len() <= UNFOLDED.1 {
        for (at, name) in alias_mentions(&text[whole.clone()]) {
            let range = whole.start + at..whole.start + at + name.len();
            let target = lens.alias_target(name);
            if target.is_none() || text[range.end..].starts_with('<') {
                continue;
            }
            if rest.range.start < range.start {
                pieces.push(Piece { range: rest.range.start..range.start, ..rest });
            }
            rest.range.start = range.end;
            pieces.push(Piece { range, target, ..rest });
        }
    }
    if !rest.range.is_empty() {
        pieces.push(rest);
    }
}

pub fn byte_count(bytes: usize) -> String {
    match bytes {
        0..1000 => format!("{bytes} bytes"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// The op that an `@name` on this op's line means. After `@outer::` it lies within that symbol.
fn symbol_named(lens: Lens, user: Op, token: &str, earlier: &[Piece]) -> Option<Op> {
    let name = token[1..].trim_matches('"');
    let mut tables = lens.side.symbols.borrow_mut();
    if let [.., outer, colons] = earlier
        && colons.range.len() == 2
        && outer.range.end == colons.range.start
        && let Some((_, Entity::Symbol(table))) =
            outer.target.and_then(|target| lens.scene.locate(target)).filter(|(found, _)| found.is_old == lens.is_old)
        && let Some(inner) = tables.lookup(&lens, table, name)
    {
        return Some(inner);
    }
    if lens.symbol_name(user) == Some(name) {
        return Some(user);
    }
    // An unknown op may be a symbol table too, so every op around is tried.
    let nearest = tables.resolve(&lens, user, Attr::symbol(name));
    nearest.or_else(|| {
        lens.ancestors(user)
            .filter(|&outer| lens.might_have_trait(outer, crate::ir::Trait::SymbolTable))
            .find_map(|outer| tables.lookup(&lens, outer, name))
    })
}
