//! A file's aliases by name: those that the reader has come to, and those that it has read ahead.
//!
//! A location may use an alias that is defined further down, and compilers print hundreds of thousands of those, one
//! below the other. Such a run is read once, ahead of its turn, and the reader later takes it whole.

use crate::ir::{AliasName, Attr, Part};
use rustc_hash::FxHashMap;
use std::ops::Range;

const LOCATION_STEM: &str = "#loc";

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Reached,
    /// To be read again in its turn, since what it uses may not be defined by then.
    Ahead,
    InRun(u32),
}

/// Definitions of locations, with nothing between them.
struct Run {
    /// From its first name to the token that follows it.
    text: Range<u32>,
    aliases: Vec<(AliasName, Part)>,
    is_reached: bool,
}

pub(super) struct AliasTable<'a> {
    /// `#locN` by its number, which spares the hashing.
    locations: Vec<Option<(Attr, Stage)>>,
    /// Larger numbers go by name, so that a short file cannot claim much memory.
    location_limit: u32,
    others: FxHashMap<&'a str, (Part, Stage)>,
    runs: Vec<Run>,
}

impl<'a> AliasTable<'a> {
    pub fn for_text(text: &str) -> Self {
        Self {
            locations: Vec::new(),
            location_limit: (text.len() / 32) as u32,
            others: FxHashMap::default(),
            runs: Vec::new(),
        }
    }

    #[inline]
    fn location_number(&self, name: &str) -> Option<u32> {
        let number = AliasName::number(name.strip_prefix(LOCATION_STEM)?)?;
        (number < self.location_limit).then_some(number)
    }

    /// The number and the length of the name, if the text starts with `#loc12` and then a blank, a `)` or a `,`.
    /// It takes one look at each byte, where reading the name and then looking it up takes several.
    #[inline]
    pub fn leading_location(&self, text: &[u8]) -> Option<(u32, usize)> {
        let [first @ b'1'..=b'9', rest @ ..] = text.strip_prefix(LOCATION_STEM.as_bytes())? else { return None };
        let mut number = u32::from(first - b'0');
        for (digits, &byte) in (1..AliasName::MAX_DIGITS).zip(rest) {
            match byte {
                b'0'..=b'9' => number = number * 10 + u32::from(byte - b'0'),
                b' ' | b')' | b',' if number < self.location_limit => {
                    return Some((number, LOCATION_STEM.len() + digits));
                }
                _ => break,
            }
        }
        None
    }

    #[inline]
    pub fn location(&self, number: u32) -> Option<Attr> {
        self.locations.get(number as usize)?.map(|(attr, _)| attr)
    }

    #[inline]
    fn entry(&self, name: &str) -> Option<(Part, Stage)> {
        match self.location_number(name) {
            Some(number) => self.locations.get(number as usize)?.map(|(attr, stage)| (Part::Attr(attr), stage)),
            None => self.others.get(name).copied(),
        }
    }

    #[inline]
    fn insert(&mut self, name: &'a str, location_number: Option<u32>, part: Part, stage: Stage) {
        let (Some(number), Part::Attr(attr)) = (location_number.map(|number| number as usize), part) else {
            self.others.insert(name, (part, stage));
            return;
        };
        if self.locations.len() <= number {
            self.locations.resize((number + 1).next_multiple_of(64), None);
        }
        self.locations[number] = Some((attr, stage));
    }

    /// Wherever it is defined.
    #[inline]
    pub fn get(&self, name: &str) -> Option<Part> {
        self.entry(name).map(|(part, _)| part)
    }

    /// Only if the reader has come to its definition.
    pub fn get_reached(&self, name: &str) -> Option<Part> {
        match self.entry(name)? {
            (part, Stage::Reached) => Some(part),
            (part, Stage::InRun(run)) if self.runs[run as usize].is_reached => Some(part),
            _ => None,
        }
    }

    pub fn define(&mut self, name: &'a str, part: Part) {
        // The run would define the name again, which is found by reading its definitions one by one.
        if let Some((_, Stage::InRun(run))) = self.entry(name) {
            self.runs[run as usize].text = 0..0;
        }
        self.insert(name, self.location_number(name), part, Stage::Reached);
    }

    /// Only the first definition of a name counts.
    pub fn define_ahead(&mut self, name: &'a str, attr: Attr) {
        if self.get(name).is_none() {
            self.insert(name, self.location_number(name), Part::Attr(attr), Stage::Ahead);
        }
    }

    /// Makes room at once, as lists that double leave their old memory behind.
    pub fn expect_locations(&mut self, count: usize, at: u32) {
        // The rest of the text may be weights, so a guess must not claim much.
        let count = count.min(1 << 20);
        self.locations.reserve(count.min(self.location_limit as usize));
        self.runs.push(Run { text: at..at, aliases: Vec::with_capacity(count), is_reached: false });
    }

    /// Only the first definition of a name counts.
    #[inline]
    pub fn add_to_run(&mut self, name: &'a str, split_name: AliasName, location: Attr, text: Range<u32>) {
        let is_listed = |&number: &u32| split_name.stem.as_str() == LOCATION_STEM && number < self.location_limit;
        let number = split_name.number.filter(is_listed);
        if number.map_or_else(|| self.others.contains_key(name), |number| self.location(number).is_some()) {
            return;
        }
        let run = match self.runs.last_mut() {
            Some(run) if run.text.end == text.start => run,
            _ => self.runs.push_mut(Run { text: text.clone(), aliases: Vec::new(), is_reached: false }),
        };
        run.text.end = text.end;
        run.aliases.push((split_name, Part::Attr(location)));
        self.insert(name, number, Part::Attr(location), Stage::InRun(self.runs.len() as u32 - 1));
    }

    /// If a run starts with this name at `at`: its aliases, and where it ends.
    pub fn take_run(&mut self, name: &str, at: u32) -> Option<(Vec<(AliasName, Part)>, u32)> {
        let (_, Stage::InRun(run)) = self.entry(name)? else { return None };
        let run = &mut self.runs[run as usize];
        if run.text.start != at || run.text.is_empty() {
            return None;
        }
        run.is_reached = true;
        Some((std::mem::take(&mut run.aliases), run.text.end))
    }
}
