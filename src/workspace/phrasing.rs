//! Names, links and sentences for the inspector, the caption and `opscope explain`.

use super::protocol::{Action, Span, Text};
pub use super::protocol::{counted, grouped};
use super::scene::{Element, Entity, Lens};
use crate::input::shortened;
use crate::ir::{Ir, Mention, Op, Why};
use crate::rewrite::{Phrase, phrases};
use crate::syntax::Names;

const MAX_CODE_BYTES: usize = 120;

pub fn plain(text: impl Into<String>) -> Span {
    Span::Plain(text.into())
}

pub fn quiet(text: impl Into<String>) -> Span {
    Span::Quiet(text.into())
}

/// A type, an attribute or a name, cut short if long.
pub fn code(text: impl ToString) -> Span {
    Span::Code(shortened(&text.to_string(), MAX_CODE_BYTES))
}

/// An op goes by its symbol, else by its first result, else by its own name.
pub fn label(ir: &Ir, names: &Names, entity: Entity) -> String {
    let label = match entity {
        Entity::Value(value) => names.text(ir, value),
        Entity::Block(block) => names.text(ir, ir.label(block)),
        Entity::Region(region) => format!("region #{}", ir.region_index(region)),
        Entity::Op(op) | Entity::Symbol(op) => match (ir.symbol_name(op), ir.results(op).next()) {
            (Some(name), _) => format!("@{name}"),
            (None, Some(result)) if ir.regions(op).is_empty() => names.group_text(ir, result),
            (None, Some(result)) => format!("{} {}", ir.written_name(op), names.group_text(ir, result)),
            (None, None) => ir.written_name(op).to_owned(),
        },
    };
    shortened(&label, MAX_CODE_BYTES)
}

pub fn link(lens: Lens, entity: Entity) -> Span {
    Span::Link(label(&lens, &lens.side.names, entity), Action::Reveal(lens.target(entity)))
}

/// A link that shows the op's name too, such as `%sum = arith.addi`, and its line.
pub fn op_entry(lens: Lens, op: Op) -> Text {
    let result = lens.results(op).next().map(|result| format!("{} = ", lens.side.names.group_text(&lens, result)));
    let symbol = lens.symbol_name(op).map(|name| format!(" @{name}"));
    let text = format!("{}{}{}", result.unwrap_or_default(), lens.written_name(op), symbol.unwrap_or_default());
    let link = Span::Link(shortened(&text, MAX_CODE_BYTES), Action::Reveal(lens.target(Entity::Op(op))));
    let line = if lens.side.is_implicit_root(op) { None } else { lens.row_of(Entity::Op(op)) };
    std::iter::once(link).chain(line.map(|row| quiet(format!(" line {}", row + 1)))).collect()
}

/// The ops around an element, outermost first.
pub fn enclosing_ops(lens: Lens, element: Element) -> Text {
    let Some(op) = element.op(&lens) else { return Text::new() };
    let own = (!matches!(element, Element::Op(_))).then_some(op);
    let ops: Vec<Op> = own.into_iter().chain(lens.ancestors(op)).filter(|&op| op != lens.root()).collect();
    ops.into_iter().rev().filter_map(|op| op_entry(lens, op).into_iter().next()).collect()
}

/// A recorded reason in words. All moments of a run share their ids, so any of them can word it.
pub fn sentence(ir: &Ir, names: &Names, why: &Why) -> Text {
    let mut text = sentence_without_caution(ir, names, why);
    text.extend(why.reason.caution.map(|caution| plain(format!(". ⚠ Caution: {caution}"))));
    text
}

pub fn sentence_without_caution(ir: &Ir, names: &Names, why: &Why) -> Text {
    let link = |entity| Span::Link(label(ir, names, entity), Action::Reveal(Entity::target(entity)));
    let spans = phrases(why).into_iter().map(|phrase| match phrase {
        Phrase::Words(words) => plain(words),
        Phrase::Mention(Mention::Op(op)) => link(Entity::Op(op)),
        Phrase::Mention(Mention::Value(value)) => link(Entity::Value(value)),
        Phrase::Mention(Mention::Block(block)) => link(Entity::Block(block)),
        Phrase::Mention(Mention::Type(ty)) => code(ty),
        Phrase::Mention(Mention::Attr(attr)) => code(attr),
        Phrase::Mention(Mention::Pattern(name)) => code(name),
        Phrase::Mention(Mention::Number(number)) => plain(number.to_string()),
        Phrase::Mention(Mention::Text(text)) => plain(shortened(text, 400)),
    });
    spans.collect()
}

pub fn to_plain(text: &[Span]) -> String {
    let words = text.iter().map(|span| match span {
        Span::Plain(words) | Span::Quiet(words) | Span::Code(words) | Span::Link(words, _) | Span::Button(words, _) => {
            words.as_str()
        }
    });
    words.collect()
}

/// Such as "2 ops erased, 1 modified".
pub fn change_summary(counts: [usize; 4]) -> String {
    let kinds = counts.into_iter().zip(["added", "erased", "moved", "modified"]).filter(|&(count, _)| count > 0);
    let parts = kinds.enumerate().map(|(index, (count, kind))| match index {
        0 => format!("{} {kind}", counted(count, "op")),
        _ => format!("{} {kind}", grouped(count)),
    });
    parts.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        let shown = [1, 0, 999, 1000, 1_234_567].map(|count| super::counted(count, "op"));
        assert_eq!(shown, ["1 op", "0 ops", "999 ops", "1,000 ops", "1,234,567 ops"]);
    }
}
