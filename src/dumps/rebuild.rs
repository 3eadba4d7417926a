//! Puts a module's text together from the pieces that were current at one time.

use super::Log;
use super::aliases::Merged;
use super::history::{Piece, SlotId, Time};
use super::line::lines;
use std::ops::Range;

/// Lines from one dump, and how far to shift them to the right.
struct Run {
    step: usize,
    text: Range<usize>,
    shift: isize,
}

fn piece_at(log: &Log, slot: SlotId, time: Time) -> Option<&Piece> {
    let history = log.history(time);
    history.piece_at(slot, time).map(|piece| &history.pieces[piece])
}

fn indent_of(log: &Log, text: &Range<usize>) -> isize {
    log.text[text.clone()].bytes().take_while(|&byte| byte == b' ').count() as isize
}

fn collect_runs(log: &Log, slot: SlotId, time: Time, indent: isize) -> Vec<Run> {
    enum Task {
        Copy(Run),
        Slot(SlotId, isize),
    }
    let mut runs = Vec::new();
    let mut tasks = vec![Task::Slot(slot, indent)];
    while let Some(task) = tasks.pop() {
        let (piece, indent) = match task {
            Task::Slot(slot, indent) => (piece_at(log, slot, time), indent),
            Task::Copy(run) => {
                runs.push(run);
                continue;
            }
        };
        let Some(piece) = piece else { continue };
        let shift = indent - indent_of(log, &piece.text);
        let copy = |text: Range<usize>| Task::Copy(Run { step: piece.step, text, shift });
        let mut end = piece.text.end;
        if !piece.appended.is_empty() {
            let after_slots = piece.inner.last().map_or(piece.text.start, |(_, text)| text.end);
            let last_line = log.text[after_slots..end].rfind('\n').map_or(end, |at| after_slots + at + 1);
            tasks.push(copy(last_line..end));
            tasks.extend(piece.appended.iter().rev().map(|&slot| Task::Slot(slot, indent + 2)));
            end = last_line;
        }
        for (slot, text) in piece.inner.iter().rev() {
            tasks.extend([copy(text.end + 1..end), Task::Slot(*slot, indent_of(log, text) + shift)]);
            end = text.start;
        }
        tasks.push(copy(piece.text.start..end));
    }
    runs
}

fn write_runs<'a>(log: &'a Log, runs: &[Run], mut copy: impl FnMut(usize, &'a str, &mut String)) -> String {
    let mut out = String::with_capacity(runs.iter().map(|run| run.text.len() + 1).sum());
    for run in runs {
        for line in log.dumps[run.step].lines(&log.text, run.text.clone()) {
            let indent = line.indent();
            out.extend(std::iter::repeat_n(' ', indent.saturating_add_signed(run.shift)));
            copy(run.step, &line.text[indent..], &mut out);
            out.push('\n');
        }
    }
    out
}

/// The step whose dump the runs are all of, if they are that and no more.
fn sole_dump(log: &Log, runs: &[Run]) -> Option<usize> {
    let (first, last) = (runs.first()?, runs.last()?);
    let op = &log.dumps[first.step].op;
    (runs.iter().all(|run| run.step == first.step) && first.text.start == op.start && last.text.end == op.end)
        .then_some(first.step)
}

fn outermost(log: &Log, time: Time) -> impl Iterator<Item = (SlotId, &Piece)> {
    log.history(time).outermost.iter().filter_map(move |&slot| Some((slot, piece_at(log, slot, time)?)))
}

pub fn is_whole(log: &Log, time: Time) -> bool {
    let mut pieces = outermost(log, time);
    pieces.next().is_some_and(|(_, piece)| log.shows_module(piece.step)) && pieces.next().is_none()
}

pub fn module(log: &Log, time: Time) -> String {
    let is_whole = is_whole(log, time);
    let indent = if is_whole { 0 } else { 2 };
    let runs: Vec<Run> = outermost(log, time).flat_map(|(slot, _)| collect_runs(log, slot, time, indent)).collect();
    if let Some(step) = sole_dump(log, &runs).filter(|_| is_whole) {
        let body = Run { step, text: log.dumps[step].body.clone(), shift: runs[0].shift };
        return write_runs(log, &[body], |_, text, out| out.push_str(text));
    }
    let mut aliases = Merged::default();
    let ops = write_runs(log, &runs, |step, text, out| aliases.copy(log, step, text, out));
    let (open, close) = if is_whole { ("", "") } else { ("module {\n", "}\n") };
    let mut module = [&aliases.definitions, open, &ops, close].concat();
    // A lone function is dumped without the resources that it uses.
    if let Some(resources) = runs.iter().map(|run| &log.dumps[run.step].resources).find(|range| !range.is_empty()) {
        module.extend(lines(&log.text, resources.clone()).flat_map(|line| ["\n", line.text]).chain(["\n"]));
    }
    module
}
