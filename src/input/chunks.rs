//! Splits a test file at its `// -----` lines.

use super::{AliasDefinition, alias_definitions, alias_names};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

const MARKER: &str = "// -----";

/// The stretches of text between marker lines. There is always at least one.
pub fn chunks(text: &str) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), MARKER) {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let after = text[at + MARKER.len()..].trim_start_matches([' ', '\t', '\r']);
        if (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n')) {
            chunks.push(start..before.len());
            start = text.len() - after.len().saturating_sub(1);
        }
    }
    chunks.push(start..text.len());
    chunks
}

/// A chunk that reads on its own.
pub struct Chunk {
    /// The definitions of the aliases that it takes from earlier chunks, and then its own text.
    pub source: String,
    /// Added to an offset in its own part of `source`, this gives the offset in the file.
    pub shift: usize,
}

pub fn standalone_chunks(text: &str) -> impl Iterator<Item = Chunk> {
    let mut earlier = FxHashMap::<&str, (usize, AliasDefinition)>::default();
    let mut count = 0;
    chunks(text).into_iter().map(move |range| {
        let own = &text[range.clone()];
        let defined: Vec<_> = alias_definitions(own).collect();
        let mut settled: FxHashSet<&str> = defined.iter().map(|definition| definition.name).collect();
        let (mut wanted, mut borrowed) = (Vec::from_iter(alias_names(own)), BTreeMap::new());
        while let Some(name) = wanted.pop() {
            if let Some(&(order, definition)) = earlier.get(name)
                && settled.insert(name)
            {
                borrowed.insert(order, definition.text);
                wanted.extend(alias_names(definition.value));
            }
        }
        for definition in defined {
            earlier.insert(definition.name, (count, definition));
            count += 1;
        }
        let prefix: String = borrowed.into_values().flat_map(|text| [text, "\n"]).collect();
        Chunk { shift: range.start - prefix.len(), source: prefix + own }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_chunk_takes_the_aliases_that_it_lacks_from_earlier_ones() {
        let text = "#a = 1\n#b = [\n  #a\n]\n#c = 2\n!d = i1\n// -----\n#c = 3\nx.y #b, #c\n// -----\nx.y #c";
        let chunks: Vec<_> = super::standalone_chunks(text).collect();
        assert_eq!(chunks[1].source, "#a = 1\n#b = [\n  #a\n]\n#c = 3\nx.y #b, #c\n");
        assert_eq!(chunks[2].source, "#c = 3\nx.y #c");
        assert_eq!(chunks[1].shift + chunks[1].source.find("x.y").unwrap(), text.find("x.y").unwrap());
    }

    fn split(text: &str) -> Vec<&str> {
        super::chunks(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn splits_only_at_whole_marker_lines() {
        assert_eq!(split(""), [""]);
        assert_eq!(split("a\n// -----\nb\n  // ----- \n// -----"), ["a\n", "b\n", "", ""]);
        for whole in ["a // -----\nb", "// ------\nb", "// -----// IR Dump After CSE //----- //\nb"] {
            assert_eq!(split(whole), [whole]);
        }
    }
}
