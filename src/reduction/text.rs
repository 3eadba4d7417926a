//! Cuts in the text itself, for what the IR does not hold apart: the syntax of inferred ops, aliases, comments, chunks.

use super::search::{Case, Cuttable, Search};
use crate::dialects::read_tolerantly;
use crate::ir::Diagnostic;
use crate::syntax::scan::{bracketed_len, string_len};
use std::ops::Range;

/// How deep in the brackets of an inferred op cuts are looked for.
const MAX_DEPTH: usize = 8;

/// Stretches of the text, each with what takes its place.
type Splices = Vec<(Range<usize>, &'static str)>;

struct Text<'a> {
    original: &'a str,
    is_valid: bool,
    made: Splices,
}

fn is_valid(text: &str) -> bool {
    !read_tolerantly(text.to_owned()).1.iter().any(Diagnostic::is_error)
}

impl Cuttable for Text<'_> {
    type Cut = Splices;

    fn cut(&self, best: &Case, cuts: &[Splices]) -> Option<(Self, Case)> {
        let mut made = [self.made.clone(), cuts.concat()].concat();
        made.sort_by_key(|(range, _)| range.start);
        let (mut text, mut done) = (String::new(), 0);
        for (range, with) in &made {
            if range.start >= done {
                text.extend([&self.original[done..range.start], with]);
            }
            done = done.max(range.end);
        }
        text += &self.original[done..];
        let is_smaller = (text.len(), &text) < (best.module.len(), &best.module);
        (is_smaller && (!self.is_valid || is_valid(&text))).then(|| (Self { made, ..*self }, best.with_module(text)))
    }
}

/// True if any cut was made.
pub fn shrink(search: &mut Search, find: fn(&str) -> Vec<Vec<Splices>>) -> bool {
    let original = search.best().module.clone();
    let sets = find(&original);
    !sets.is_empty()
        && search.sweep(Text { original: &original, is_valid: is_valid(&original), made: Vec::new() }, sets)
}

fn removal(range: Range<usize>) -> Splices {
    vec![(range, "")]
}

/// Each chunk goes with the `// -----` line above it.
pub fn chunks(text: &str) -> Vec<Vec<Splices>> {
    let chunks = crate::input::chunks(text);
    let starts = std::iter::once(0).chain(chunks.iter().map(|chunk| chunk.end));
    let cuts = Vec::from_iter(starts.zip(&chunks).map(|(start, chunk)| removal(start..chunk.end)));
    if cuts.len() > 1 { vec![cuts] } else { Vec::new() }
}

fn line_ranges(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line))
    })
}

/// The stretches between braces, and then single lines. The last go first, as uses follow definitions.
pub fn lines(text: &str) -> Vec<Vec<Splices>> {
    let (mut open, mut braced, mut single) = (Vec::new(), Vec::new(), Vec::new());
    for (range, line) in line_ranges(text) {
        match (line.trim_start().starts_with('}'), line.trim_end().ends_with('{')) {
            (false, true) => open.push(range.start),
            (true, false) => braced.extend(open.pop().map(|start| removal(start..range.end))),
            (false, false) => single.push(removal(range)),
            (true, true) => {}
        }
    }
    braced.reverse();
    single.reverse();
    vec![braced, single]
}

/// Aliases, resources, and the attributes, operands and numbers in the text of inferred ops.
pub fn details(text: &str) -> Vec<Vec<Splices>> {
    let aliases = line_ranges(text).filter(|(_, line)| line.starts_with(['#', '!']) && line.contains(" = "));
    let resources = text.find("\n{-#").map(|start| removal(start..text.len()));
    let mut sets = vec![aliases.map(|(range, _)| removal(range)).chain(resources).collect()];
    let ir = read_tolerantly(text.to_owned()).0;
    for at in ir.walk(ir.root()).filter(|&op| ir.inferred_syntax(op).is_some()).filter_map(|op| ir.offset(op)) {
        let line = text[at as usize..].lines().next().unwrap_or("").trim_end_matches([' ', '{']);
        let Some(name_length) = line.find([' ', '(']) else { continue };
        let range = at as usize + name_length..at as usize + line.len();
        let mut lists = Vec::new();
        find_lists(text, range.clone(), None, 0, &mut lists);
        lists.sort_by_key(|list| list.items[0].start);
        // Each goes alone: few are right, and one that is wrong would spoil its set.
        let cuts = (0..lists.len()).flat_map(|index| list_cuts(text, &lists[index], &lists[index + 1..]));
        sets.extend(cuts.chain(number_cuts(text, range)).map(|cut| vec![cut]));
    }
    sets
}

/// Items between commas, of which there is at least one.
struct List {
    /// With the brackets.
    enclosure: Option<Range<usize>>,
    items: Vec<Range<usize>>,
}

impl List {
    /// With a comma beside it.
    fn removal(&self, index: usize) -> (Range<usize>, &'static str) {
        let Range { start, end } = self.items[index];
        match (self.items.get(index + 1), index.checked_sub(1)) {
            (Some(next), _) => (start..next.start, ""),
            (None, Some(previous)) => (self.items[previous].end..end, ""),
            (None, None) => (start..end, ""),
        }
    }
}

/// Outside any brackets, `:` and `->` start a new list.
fn find_lists(text: &str, range: Range<usize>, enclosure: Option<Range<usize>>, depth: usize, lists: &mut Vec<List>) {
    let bytes = &text.as_bytes()[..range.end];
    let (mut items, mut start, mut at) = (Vec::new(), range.start, range.start);
    while at <= range.end {
        let (ends_list, length) = match bytes[at..] {
            [] => (true, 1),
            [b':', ..] => (enclosure.is_none(), 1),
            [b'-', b'>', ..] => (enclosure.is_none(), 2),
            [b'"', ..] => (false, string_len(&bytes[at..]).unwrap_or(1)),
            [b'(' | b'[' | b'{' | b'<', ..] => (false, bracketed_len(&bytes[at..]).unwrap_or(1)),
            _ => (false, 1),
        };
        if length > 1 && b"([{".contains(&bytes[at]) && depth < MAX_DEPTH {
            find_lists(text, at + 1..at + length - 1, Some(at..at + length), depth + 1, lists);
        }
        if ends_list || bytes[at] == b',' {
            let item = &text[start..at];
            if !item.trim().is_empty() {
                items.push(at - item.trim_start().len()..start + item.trim_end().len());
            }
            start = at + length;
        }
        if ends_list && !items.is_empty() {
            lists.push(List { enclosure: enclosure.clone(), items: std::mem::take(&mut items) });
        }
        at += length;
    }
}

/// A dictionary and its entries; a value, and with it the type at the same position of a later list.
fn list_cuts(text: &str, list: &List, later: &[List]) -> Vec<Splices> {
    let each = (0..list.items.len()).rev();
    if let Some(braces) = list.enclosure.clone().filter(|range| text[range.clone()].starts_with('{')) {
        let start = text[..braces.start].trim_end().trim_end_matches(" attributes").len();
        return std::iter::once(removal(start..braces.end))
            .chain(each.map(|index| vec![list.removal(index)]))
            .collect();
    }
    let types = later.iter().find(|other| {
        other.items.len() == list.items.len() && other.items.iter().all(|item| !text[item.clone()].contains(['%', '=']))
    });
    let mut cuts = Vec::new();
    for index in each.filter(|&index| text[list.items[index].clone()].contains('%')) {
        if let Some(types) = types.filter(|_| !text[list.items[index].clone()].contains(':')) {
            cuts.push(vec![list.removal(index), types.removal(index)]);
        }
        cuts.push(vec![list.removal(index)]);
    }
    cuts
}

fn number_cuts(text: &str, range: Range<usize>) -> Vec<Splices> {
    let (mut cuts, mut start) = (Vec::new(), range.start);
    for word in text[range].split([' ', ',', '(', ')', '[', ']', '{', '}']) {
        if word.parse::<i128>().is_ok_and(|number| !(0..=1).contains(&number)) {
            cuts.extend(["0", "1"].map(|small| vec![(start..start + word.len(), small)]));
        }
        start += word.len() + 1;
    }
    cuts
}
