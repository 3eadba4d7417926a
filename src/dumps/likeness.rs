//! How alike two printed ops are, for telling apart those that share a name or have none.

use super::line::{Key, Line};
use rustc_hash::{FxBuildHasher, FxHasher};
use std::hash::{BuildHasher, Hasher};

const SAMPLED_LINES: usize = 300;
const SAMPLED_BYTES: usize = 200;

pub struct Likeness {
    signature: u64,
    lines: Vec<u64>,
    /// The symbols that the op defines.
    members: Vec<u64>,
}

/// Digits are left out, as values are renumbered, and so is a location, which may or may not be an alias.
fn hash_line(line: Line) -> u64 {
    let content = line.content();
    let sample = &content[..content.floor_char_boundary(SAMPLED_BYTES)];
    let mut hasher = FxHasher::default();
    let bytes = sample.split(" loc(").take(1).flat_map(str::bytes);
    bytes.filter(|byte| !byte.is_ascii_digit()).for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}

fn hash_signature(line: Line) -> u64 {
    let mut pieces = line.content().split(" loc(");
    let head = pieces.next();
    let tails = pieces.map(|piece| piece.split_once(", %").map_or("", |(_, next_argument)| next_argument));
    FxBuildHasher.hash_one(head.into_iter().chain(tails).collect::<String>())
}

/// The symbols that the ops directly within an op define. `body` starts at the op's second line.
pub fn members<'a>(body: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Option<&'a str>> {
    let mut margin = None;
    body.filter(|line| !line.content().starts_with(['^', '}']))
        .filter(move |line| *margin.get_or_insert(line.indent()) == line.indent())
        .map(|line| Key::of(line.content(), "")?.symbol)
}

impl Likeness {
    pub fn of<'a>(mut op: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let sorted = |mut hashes: Vec<u64>| {
            hashes.sort_unstable();
            hashes
        };
        let signature = op.next().map_or(0, hash_signature);
        let members = members(op.clone()).take(SAMPLED_LINES).flatten().map(|symbol| FxBuildHasher.hash_one(symbol));
        Self {
            signature,
            members: sorted(members.collect()),
            lines: sorted(op.take(SAMPLED_LINES).map(hash_line).collect()),
        }
    }

    pub fn has_signature_of(&self, other: &Self) -> bool {
        self.signature == other.signature
    }

    pub fn shares_most_lines(&self, other: &Self) -> bool {
        percent_shared(&self.lines, &other.lines) > 60
    }

    /// From 0 to 350.
    pub fn score(&self, other: &Self) -> usize {
        2 * percent_shared(&self.members, &other.members)
            + percent_shared(&self.lines, &other.lines)
            + 50 * usize::from(self.has_signature_of(other))
    }
}

fn percent_shared(left: &[u64], right: &[u64]) -> usize {
    let (mut l, mut r, mut shared) = (0, 0, 0);
    while l < left.len() && r < right.len() {
        shared += usize::from(left[l] == right[r]);
        (l, r) = (l + usize::from(left[l] <= right[r]), r + usize::from(right[r] <= left[l]));
    }
    200 * shared / (left.len() + right.len()).max(1)
}
