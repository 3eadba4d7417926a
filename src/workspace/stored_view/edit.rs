//! Carries a view's places across an edit of the text.
//!
//! A place moves with its line. A line is followed only where that is certain: above or below the edited stretch; within
//! it, if the line occurs there once before and once after; or if it is the one line that changed. Any other place is
//! given up, since a structural diff would sooner pair an op with a similar one than with none.

use super::ViewRecord;
use crate::workspace::Session;
use std::ops::Range;
use std::sync::Arc;

/// The page may send the view of a screen that is a few keystrokes behind.
const MAX_TEXTS: usize = 4;
/// The editor takes no more than this, and a larger text is kept only while the next is opened.
const MAX_KEPT_BYTES: usize = 8 << 20;
/// No op or name has this place.
const NOWHERE: u32 = u32::MAX;

struct EarlierText {
    document: Arc<String>,
    module_start: usize,
    fingerprint: u32,
    is_broken: bool,
}

/// The latest texts that were open, one of which a stored view may be of.
#[derive(Default)]
pub struct EarlierTexts(Vec<EarlierText>);

impl EarlierTexts {
    pub fn add(&mut self, session: &Session) {
        if session.timeline.keeps_ids() {
            let (document, module_start) = (session.document.text.clone(), session.module.range.start);
            let (fingerprint, is_broken) = (session.fingerprint(), session.module.is_broken);
            self.0.insert(0, EarlierText { document, module_start, fingerprint, is_broken });
        }
        if self.0.len() > MAX_TEXTS {
            // However long a typo lasts, the text from before it stays.
            let is_last_sound = self.0[..MAX_TEXTS].iter().all(|text| text.is_broken) && !self.0[MAX_TEXTS].is_broken;
            self.0.remove(MAX_TEXTS - usize::from(is_last_sound));
        }
    }

    pub fn drop_large(&mut self) {
        self.0.retain(|text| text.document.len() <= MAX_KEPT_BYTES);
    }
}

impl Session {
    /// Of the texts that the scene's modules were read from.
    pub(super) fn fingerprint(&self) -> u32 {
        *self.cache.fingerprint.get(self.timeline.text_revision(), || {
            let (scene, mut crc) = (&self.timeline.scene, flate2::Crc::new());
            crc.update(scene.after.ir.source().as_bytes());
            if scene.diff.is_some() {
                crc.update(scene.old_lens().source().as_bytes());
            }
            crc.sum()
        })
    }

    /// Moves the record's places into the text that is now open. False if it is of this very text.
    pub(super) fn follow_edit(&self, record: &mut ViewRecord, earlier: &EarlierTexts) -> bool {
        let Some(fingerprint) = record.fingerprint.filter(|&stored| stored != self.fingerprint()) else { return false };
        let old = earlier.0.iter().find(|text| self.timeline.keeps_ids() && text.fingerprint == fingerprint);
        let edit = old.map(|old| (Edit::between(&old.document, &self.document.text), old.module_start));
        let module = &self.module.range;
        record.for_each_place(&mut |place| {
            let moved = edit.as_ref().and_then(|(edit, start)| edit.follow(start.checked_add(*place as usize)?));
            *place = moved.filter(|at| module.contains(at)).map_or(NOWHERE, |at| (at - module.start) as u32);
        });
        true
    }
}

struct Edit<'a> {
    old: &'a str,
    new: &'a str,
    /// The bytes of the whole lines that both start with, and that both end with. The two may overlap.
    head: usize,
    tail: usize,
}

fn common_len<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>, len: impl Fn(T) -> usize) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| len(a)).sum()
}

/// Where the line occurs in the stretch, if just once. Indentation aside, so that code can be wrapped in a loop.
fn only_place_of(line: &str, text: &str, stretch: Range<usize>) -> Option<usize> {
    let mut end = stretch.start;
    let mut places = text[stretch].split_inclusive('\n').filter_map(|other| {
        end += other.len();
        (other.trim() == line.trim()).then(|| end - other.trim_start().len())
    });
    let first = places.next()?;
    places.next().is_none().then_some(first)
}

impl<'a> Edit<'a> {
    fn between(old: &'a str, new: &'a str) -> Self {
        let lines = |text: &'a str| text.split_inclusive('\n');
        let head = common_len(lines(old), lines(new), str::len);
        let tail = common_len(lines(old).rev(), lines(new).rev(), str::len);
        Self { old, new, head, tail }
    }

    fn follow(&self, at: usize) -> Option<usize> {
        let Self { old, new, head, tail } = *self;
        let to_end = old.len().checked_sub(at).filter(|&bytes| bytes > 0)?;
        match (at < head, to_end <= tail) {
            // Lines were added or removed among others like them, so this one may have stayed or moved.
            (true, true) => None,
            (true, false) => Some(at),
            (false, true) => Some(new.len() - to_end).filter(|&moved| moved >= head),
            (false, false) => self.follow_in_changed_lines(at),
        }
        .filter(|&moved| at >= head || moved < new.len() - tail)
    }

    fn follow_in_changed_lines(&self, at: usize) -> Option<usize> {
        let (old_range, new_range) = (self.head..self.old.len() - self.tail, self.head..self.new.len() - self.tail);
        let (old, new) = (&self.old[old_range.clone()], self.new.get(new_range.clone())?);
        let column = at - self.head;
        if old.lines().count() == 1 && new.lines().count() == 1 {
            let same_start = common_len(old.bytes(), new.bytes(), |_| 1);
            let same_end = common_len(old.bytes().rev(), new.bytes().rev(), |_| 1);
            let to_end = old.len() - column;
            return if to_end <= same_end {
                Some(new_range.end - to_end)
            } else {
                (column <= same_start).then_some(at)
            };
        }
        let line_start = old.get(..column)?.rfind('\n').map_or(0, |end| end + 1);
        let line = old[line_start..].lines().next()?;
        let into_line = at.checked_sub(only_place_of(line, self.old, old_range)?)?;
        Some(only_place_of(line, self.new, new_range)? + into_line)
    }
}

#[cfg(test)]
mod tests {
    use super::Edit;

    /// `^` marks the place. It is missing from the new text if the place must be given up.
    #[test]
    fn a_place_follows_its_line_or_is_given_up() {
        for (old, new) in [
            ("a\n^b\nc\n", "x\na\n^b\nc\n"),
            ("a\n^b\nc\n", "a\n^b\nx\nc\n"),
            ("a\n^b\nc\n", "a\nc\n"),
            ("a\n^b\nc\n", "c\n  ^b\na\n"),
            ("^store a\nend", "store b\n^store a\nend"),
            ("%x = ^add a\nend", "%longer = ^add a\nend"),
            ("%x = ^add a\nend", "%x = ^add a, é\nend"),
            ("%x = ^add a\nend", "%y = add b\nend"),
            ("a\n^twin\ntwin\nb", "a\ntwin\nb"),
            ("a\ntwin\n^twin\nb", "a\ntwin\nb"),
            ("a\n^twin\nb", "a\ntwin\ntwin\nb"),
            ("a\n^twin\nb\ntwin\nc", "x\ntwin\ny"),
            ("a\n^b", ""),
        ] {
            let [old_text, new_text] = [old, new].map(|text| text.replace('^', ""));
            let followed = Edit::between(&old_text, &new_text).follow(old.find('^').unwrap());
            assert_eq!(followed, new.find('^'), "{old:?} to {new:?}");
        }
    }
}
