//! Each dump numbers its aliases afresh, so `#map` in one is not `#map` in the next.

use super::Log;
use super::line::{alias_definition, split_name, split_string};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// How deep one alias may refer to others. Further down, names stay as they are.
const MAX_DEPTH: usize = 300;

/// The name and the value of each alias of a dump, sorted by name.
pub struct Aliases(Vec<(Range<usize>, Range<usize>)>);

fn aliases(log: &Log, step: usize) -> &Aliases {
    let dump = &log.dumps[step];
    dump.aliases.get_or_init(|| {
        let around_op = [dump.body.start..dump.op.start, dump.op.end..dump.body.end];
        let mut found = Vec::new();
        for line in around_op.into_iter().flat_map(|range| dump.lines(&log.text, range)) {
            if let Some((name, value)) = alias_definition(&line.text[line.indent()..]) {
                let start = line.start + line.indent();
                found.push((start..start + name.len(), line.end() - value.len()..line.end()));
            }
        }
        found.sort_by_key(|(name, _)| &log.text[name.clone()]);
        Aliases(found)
    })
}

/// Copies text of a dump, but lets `replace` write each alias, given its name and its value.
fn rewrite<'a>(
    log: &'a Log,
    step: usize,
    mut text: &'a str,
    out: &mut String,
    replace: &mut dyn FnMut(&'a str, &'a str, &mut String),
) {
    let Aliases(table) = aliases(log, step);
    while !table.is_empty()
        && let Some(at) = memchr::memchr3(b'#', b'!', b'"', text.as_bytes())
    {
        out.push_str(&text[..at]);
        text = &text[at..];
        let (_, rest) = split_string(text).unwrap_or_else(|| split_name(&text[1..]));
        let token = &text[..text.len() - rest.len()];
        match table.binary_search_by_key(&token, |(name, _)| &log.text[name.clone()]) {
            Ok(found) if !rest.starts_with('<') => replace(token, &log.text[table[found].1.clone()], out),
            _ => out.push_str(token),
        }
        text = rest;
    }
    out.push_str(text);
}

/// The aliases of text from several dumps, under names that do not clash.
#[derive(Default)]
pub struct Merged<'a> {
    pub definitions: String,
    renamed: FxHashMap<(usize, &'a str), String>,
    name_of_value: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl<'a> Merged<'a> {
    pub fn copy(&mut self, log: &'a Log, step: usize, text: &'a str, out: &mut String) {
        self.copy_at_depth(log, step, text, 0, out);
    }

    fn copy_at_depth(&mut self, log: &'a Log, step: usize, text: &'a str, depth: usize, out: &mut String) {
        rewrite(log, step, text, out, &mut |name, value, out| {
            if depth < MAX_DEPTH && !self.renamed.contains_key(&(step, name)) {
                // An alias that refers to itself finds this entry.
                self.renamed.insert((step, name), name.into());
                let mut copied = String::new();
                self.copy_at_depth(log, step, value, depth + 1, &mut copied);
                let merged = self.define(name, copied);
                self.renamed.insert((step, name), merged);
            }
            out.push_str(self.renamed.get(&(step, name)).map_or(name, String::as_str));
        });
    }

    fn define(&mut self, wanted: &str, value: String) -> String {
        let entry = self.name_of_value.entry(format!("{}{value}", &wanted[..1]));
        let name = entry.or_insert_with(|| {
            let mut name = wanted.to_owned();
            while !self.taken.insert(name.clone()) {
                name = format!("{name}_{}", self.taken.len());
            }
            self.definitions.extend([name.as_str(), " = ", &value, "\n"]);
            name
        });
        name.clone()
    }
}

/// Copies text with its aliases written out, as in the dump of a lone function. Each takes its
/// length from `budget`; at 0 the text is incomplete.
pub fn expand(log: &Log, step: usize, text: &str, budget: &mut usize, out: &mut String) {
    expand_at_depth(log, step, text, 0, budget, out);
}

fn expand_at_depth(log: &Log, step: usize, text: &str, depth: usize, budget: &mut usize, out: &mut String) {
    rewrite(log, step, text, out, &mut |_, value, out| {
        *budget = if depth < MAX_DEPTH { budget.saturating_sub(value.len() + 1) } else { 0 };
        if *budget > 0 {
            let location = value.strip_prefix("loc(").and_then(|value| value.strip_suffix(')'));
            expand_at_depth(log, step, location.unwrap_or(value), depth + 1, budget, out);
        }
    });
}
