//! The inspector's sections on an op's call stack and on a line's ops.

use crate::analysis::source::{SourceLine, StackFrame, all_frames, call_stack, name_scope};
use crate::input::{path_parts, shortened};
use crate::ir::Op;
use crate::workspace::frame::Frame;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{counted, op_entry, plain};
use crate::workspace::protocol::{Action, Entry, Section, Span};
use crate::workspace::scene::Lens;

/// Printing a larger location only to cut it short would make a click slow.
const MAX_PRINTED_BYTES: u64 = 4096;
const MAX_FRAMES: usize = 100;

fn short_place(file: &str, line: u32) -> String {
    format!("{}:{line}", shortened(path_parts(file).last().unwrap_or(&file), 60))
}

/// The frames from which all of these ops' stacks agree on the line, from the innermost.
fn common_stack(lens: Lens, ops: &[Op]) -> Vec<StackFrame> {
    let stacks = ops.iter().map(|&op| lens.location(op).map(call_stack).unwrap_or_default());
    let common = stacks.reduce(|mut common, stack| {
        common.truncate(common.iter().zip(&stack).take_while(|(a, b)| a.is_on_line_of(b)).count());
        common
    });
    common.unwrap_or_default()
}

fn frame_entry(frame: &StackFrame) -> Entry {
    let place = Span::Link(short_place(frame.file, frame.line), Action::MarkSourceLine(frame.file.into(), frame.line));
    let name = frame.name.map(|name| plain(format!(" {}", shortened(name, 80))));
    Entry::Line([place].into_iter().chain(name).collect())
}

impl Frame<'_> {
    pub(in crate::workspace) fn location_section(&self) -> Option<Section> {
        let (lens, op) = self.selected_op()?;
        let location = lens.location(op);
        // An op with a line of its own needs no walk of the module.
        let (line, lenders) = match location.and_then(|location| all_frames(location).next()) {
            Some(frame) => (SourceLine::Own(frame), [op].into()),
            None => (lens.side.source_lines().line(&lens, op), lens.side.source_lines().lenders(&lens, op)),
        };
        let mut entries = Vec::new();
        let scope = location.map(name_scope).unwrap_or_default().join("/");
        if !scope.is_empty() {
            let query = Action::Query(format!("op().inScope(\"{scope}\")"));
            entries.push(Entry::Field("scope".into(), vec![Span::Link(shortened(&scope, 120), query)]));
        }
        let mut frames = common_stack(lens, &lenders);
        match line {
            SourceLine::Own(_) => {}
            SourceLine::Borrowed(_) if lens.is_ancestor(lenders[0], op) => {
                entries.push(remark("It has no line of its own. This is the stack of the op around it."));
            }
            SourceLine::Borrowed(_) => entries.push(remark("It has no line of its own. This is its caller's stack.")),
            SourceLine::Several => {
                entries.push(remark("It has no line of its own, and its function is called from several places:"));
                for frame in lenders.iter().filter_map(|&call| all_frames(lens.location(call)?).next()) {
                    if frames.len() <= MAX_FRAMES && !frames.iter().any(|known| known.is_on_line_of(&frame)) {
                        frames.push(frame);
                    }
                }
            }
            SourceLine::Unknown => {
                let location = location.filter(|location| location.extent().bytes <= MAX_PRINTED_BYTES)?;
                entries.push(Entry::Preformatted(location.to_string()));
            }
        }
        entries.extend(frames.iter().take(MAX_FRAMES + 1).map(frame_entry));
        let fused = location.into_iter().flat_map(all_frames).filter(|frame| !frames.contains(frame));
        for (index, frame) in fused.take(MAX_FRAMES).enumerate() {
            entries.extend((index == 0).then(|| remark("Fused with:")));
            entries.push(frame_entry(&frame));
        }
        let summary = line.frame().map(|frame| short_place(frame.file, frame.line));
        Some(section("Location", summary.unwrap_or_default(), entries))
    }

    pub(in crate::workspace) fn source_line_section(&self) -> Option<Section> {
        let (options, ops) = (&self.viewport.options.source, &self.marks.line_ops);
        let title = format!("Ops from {}", short_place(&options.file, options.line?));
        let none = ops.is_empty().then(|| remark("No op at this step has this line in its location."));
        let entries = ops.iter().map(|&op| Entry::Line(op_entry(self.scene.lens(), op)));
        Some(section(&title, counted(ops.len(), "op"), entries.chain(none)))
    }
}
