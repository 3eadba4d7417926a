//! An alias: its definition, its uses, and a picture of what it stands for.

use super::{affine_maps, layouts, remark, section};
use crate::input::shortened;
use crate::ir::Part;
use crate::syntax::scan::alias_mentions;
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::{code, counted, op_entry, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Hover, Section, Span, Target, TickKind};
use crate::workspace::render::Highlights;
use crate::workspace::scene::{Alias, Lens};

/// Printing a larger definition only to cut it short would make a click slow.
const MAX_PRINTED_BYTES: u64 = 1 << 16;
/// Uses take a walk of the module. In a larger one, that waits for a click.
const MAX_OPS_TO_HOVER: usize = 100_000;

/// With the names of other aliases in it, as the text has it.
fn definition(alias: Alias) -> String {
    match alias.part {
        part if part.extent().bytes <= MAX_PRINTED_BYTES => alias.lens.side.spelled_out(part),
        Part::Attr(attr) if attr.is_elements() => "a large constant".to_owned(),
        _ => "too large to show".to_owned(),
    }
}

fn alias_link(lens: Lens, name: &str) -> Option<Span> {
    Some(Span::Link(shortened(name, 80), Action::Reveal(lens.alias_target(name)?)))
}

impl Frame<'_> {
    pub(in crate::workspace) fn alias_sections(&self, target: Target) -> Vec<Section> {
        let Some(alias @ Alias { lens, name, part }) = self.scene.alias(target) else { return Vec::new() };
        let (text, uses) = (definition(alias), self.alias_uses(target));
        let mut entries = vec![Entry::Preformatted(shortened(&text, 2000))];
        let parts = alias_mentions(&text).filter_map(|(_, name)| alias_link(lens, name)).take(20);
        let parts: Vec<Span> = parts.flat_map(|link| [link, plain(" ")]).collect();
        entries.extend((!parts.is_empty()).then(|| Entry::Field("made of".into(), parts)));
        match lens.side.alias_name(part) {
            Some(first) if first != name => {
                let link = alias_link(lens, first).into_iter();
                entries.push(Entry::Line(
                    [quiet("It is the same as, and is shown as, ")].into_iter().chain(link).collect(),
                ));
            }
            Some(_) => {}
            None => entries.push(remark("What it stands for is shown in full, so its uses may not all be found.")),
        }
        let picture = match part {
            Part::Attr(attr) if attr.as_affine_map().is_some() => {
                affine_maps::of_alias(lens, attr, &uses.ops, &self.selection.point)
            }
            _ => layouts::of_alias(lens, part, &uses.ops, &self.selection.point),
        };
        let aliases = uses.aliases.iter().filter_map(|name| Some(vec![quiet("in "), alias_link(lens, name)?]));
        let listed = aliases.chain(uses.ops.iter().map(|&op| op_entry(lens, op))).map(Entry::Line);
        let uses = section("Uses", counted(uses.ops.len(), "op"), listed);
        [section("Alias", shortened(name, 80), entries)].into_iter().chain(picture).chain([uses]).collect()
    }

    pub(in crate::workspace) fn alias_hover(&self, target: Target) -> Option<Hover> {
        let alias = self.scene.alias(target)?;
        let mut hover = Hover { summary: vec![code(alias.name)], ticks: Vec::new() };
        if alias.lens.op_count() <= MAX_OPS_TO_HOVER {
            let uses = self.alias_uses(target);
            hover.summary.push(quiet(format!(" · used by {} · ", counted(uses.ops.len(), "op"))));
            hover.ticks = self.mark_ticks(&Highlights::of_alias(target, alias, &uses.ops), TickKind::Mark);
        } else {
            hover.summary.push(plain(" = "));
        }
        hover.summary.push(Span::Code(shortened(&definition(alias), 400)));
        Some(hover)
    }
}
