//! The tokens of one row, with long ones folded and, in a modified row, those that differ marked.

use super::lexer;
use crate::ir::{Attr, Op};
use crate::syntax::MarkKind;
use crate::workspace::protocol::{Fold, Syntax, Target, Token};
use crate::workspace::scene::{Element, Entity, Excerpt, Lens};
use std::ops::Range;

/// The bytes of a constant and of a line that are shown when folded, and when unfolded.
const FOLDED: (usize, usize) = (64, 420);
const UNFOLDED: (usize, usize) = (3000, 6000);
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
                pieces.push(Piece {
                    range,
                    syntax,
                    target: symbol.map(|op| lens.target(Entity::Symbol(op))),
                    is_changed: false,
                });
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

    /// `decorate` adds what depends on the selection and the search.
    pub fn tokens(&self, fold: Fold, is_unfolded: bool, decorate: impl Fn(&Piece, &mut Token)) -> Vec<Token> {
        let (token_limit, line_limit) = if is_unfolded { UNFOLDED } else { FOLDED };
        let elision = |text: String, changed| Token {
            text,
            syntax: Syntax::Elided,
            fold: Some(fold),
            changed,
            ..Token::default()
        };
        let can_fold = |piece: &Piece| {
            matches!(piece.syntax, Syntax::String | Syntax::Number | Syntax::Attribute | Syntax::Comment)
        };
        let (mut tokens, mut shown) = (Vec::new(), 0);
        for (index, piece) in self.pieces.iter().enumerate() {
            if shown > line_limit && self.excerpt.range.end - piece.range.start > token_limit.min(FOLDED.0) {
                let is_changed = self.pieces[index..].iter().any(|piece| piece.is_changed);
                tokens
                    .push(elision(format!("… {}", byte_count(self.excerpt.range.end - piece.range.start)), is_changed));
                return tokens;
            }
            let text = self.text(piece);
            let limit = if can_fold(piece) { token_limit } else { line_limit };
            let kept = if text.len() > limit { &text[..text.floor_char_boundary(limit / 2)] } else { text };
            let mut token = Token {
                text: kept.to_owned(),
                syntax: piece.syntax,
                target: piece.target,
                changed: piece.is_changed,
                ..Token::default()
            };
            decorate(piece, &mut token);
            tokens.push(token);
            if kept.len() < text.len() {
                tokens.push(elision(format!("… {}", byte_count(text.len() - kept.len())), piece.is_changed));
            }
            shown += kept.len();
        }
        if is_unfolded && matches!(self.element, Element::Op(_)) {
            tokens.push(elision("fold".into(), false));
        }
        tokens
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
