//! Turns an alignment into the rows in view: inline or side by side, with folds applied.

use super::alignment::{Alignment, Stretch};
use crate::workspace::protocol::Change;
use std::ops::Range;

/// The unchanged rows that stay in sight on each side of a change.
const CONTEXT_ROWS: u32 = 6;
/// Folding fewer rows than this costs the reader more than it saves.
const SHORTEST_GAP: u32 = 24;

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Rows,
    /// One row stands for the stretch.
    Gap,
    Nothing,
}

struct Piece {
    stretch: Stretch,
    showing: Showing,
    /// Its first row in view.
    start: u32,
}

/// A row of one side.
#[derive(Clone, Copy)]
pub struct Half {
    pub row: u32,
    pub change: Option<Change>,
    /// For a modified row, the other side's row.
    pub partner: Option<u32>,
}

pub enum ViewRow {
    Halves {
        old: Option<Half>,
        new: Option<Half>,
    },
    /// Stands for these unchanged rows of the new side.
    Gap(Range<u32>),
}

/// What to leave out, in rows of the new side.
pub struct Folding<'a> {
    /// In order, and apart.
    pub hidden: Vec<Range<u32>>,
    /// Changed rows show through a folded region, but not from outside a slice.
    pub hides_changes: bool,
    /// Whether the unchanged stretch that starts here may fold.
    pub is_gap_closed: &'a dyn Fn(u32) -> bool,
    /// A row that keeps its context as if it had changed.
    pub kept_row: Option<u32>,
}

#[derive(Default)]
pub struct Layout {
    pieces: Vec<Piece>,
    len: u32,
    is_side_by_side: bool,
}

impl Layout {
    pub fn new(alignment: &Alignment, is_side_by_side: bool, folding: &Folding) -> Self {
        let mut layout = Self { is_side_by_side, ..Self::default() };
        let (has_changes, last) = (alignment.has_changes(), alignment.stretches.len().saturating_sub(1));
        for (index, stretch) in alignment.stretches.iter().enumerate() {
            if stretch.old.or(stretch.new).is_some() {
                layout.push_changed(stretch, if folding.hides_changes { &folding.hidden } else { &[] });
                continue;
            }
            let margin = |is_at_edge| if is_at_edge { 0 } else { CONTEXT_ROWS };
            let far = stretch.after.start + margin(index == 0)..stretch.after.end.saturating_sub(margin(index == last));
            let gaps = match folding.kept_row.filter(|row| stretch.after.contains(row)) {
                Some(row) => [
                    far.start..far.end.min(row.saturating_sub(CONTEXT_ROWS)),
                    far.start.max(row + 1 + CONTEXT_ROWS)..far.end,
                ],
                None => [far, 0..0],
            };
            let mut next = stretch.after.start;
            for gap in gaps
                .into_iter()
                .filter(|gap| has_changes && gap.len() as u32 >= SHORTEST_GAP && (folding.is_gap_closed)(gap.start))
            {
                layout.push_around(stretch, next..gap.start, &folding.hidden);
                next = gap.end;
                layout.push_part(stretch, gap, Showing::Gap);
            }
            layout.push_around(stretch, next..stretch.after.end, &folding.hidden);
        }
        layout
    }

    fn push(&mut self, stretch: Stretch, showing: Showing) {
        let (old, new) = (stretch.before.len() as u32, stretch.after.len() as u32);
        let height = match showing {
            Showing::Nothing => 0,
            Showing::Gap => 1,
            Showing::Rows if self.is_side_by_side || stretch.old.is_none() => old.max(new),
            Showing::Rows => old + new,
        };
        self.pieces.push(Piece { stretch, showing, start: self.len });
        self.len += height;
    }

    /// What was erased and what took its place face each other.
    fn push_changed(&mut self, stretch: &Stretch, hidden: &[Range<u32>]) {
        if !hidden.is_empty() {
            // Only the new side has a slice, so old rows stay only beside their new selves.
            if stretch.before.len() == stretch.after.len() {
                return self.push_around(stretch, stretch.after.clone(), hidden);
            }
            let (before, after) = (stretch.before.end..stretch.before.end, stretch.after.start..stretch.after.start);
            self.push(Stretch { after, ..stretch.clone() }, Showing::Nothing);
            return self.push_around(&Stretch { before, old: None, ..stretch.clone() }, stretch.after.clone(), hidden);
        }
        let is_facing =
            |last: &mut Piece| last.stretch.after.is_empty() && last.stretch.old.is_some() && stretch.before.is_empty();
        let mut stretch = stretch.clone();
        if let Some(last) = self.pieces.pop_if(is_facing) {
            self.len = last.start;
            (stretch.before, stretch.old) = (last.stretch.before, last.stretch.old);
        }
        self.push(stretch, Showing::Rows);
    }

    fn push_around(&mut self, stretch: &Stretch, mut rows: Range<u32>, folded: &[Range<u32>]) {
        let (first, end) = (folded.partition_point(|region| region.end <= rows.start), rows.end);
        for region in folded[first..].iter().take_while(|region| region.start < end) {
            let hidden = region.start.max(rows.start)..region.end.min(rows.end);
            if !hidden.is_empty() {
                self.push_part(stretch, rows.start..hidden.start, Showing::Rows);
                rows.start = hidden.end;
                self.push_part(stretch, hidden, Showing::Nothing);
            }
        }
        self.push_part(stretch, rows, Showing::Rows);
    }

    fn push_part(&mut self, stretch: &Stretch, after: Range<u32>, showing: Showing) {
        if !after.is_empty() {
            let opposite = |row: u32| stretch.before.end.min(stretch.before.start + (row - stretch.after.start));
            self.push(Stretch { before: opposite(after.start)..opposite(after.end), after, ..*stretch }, showing);
        }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn row(&self, index: u32) -> Option<ViewRow> {
        let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.start <= index).checked_sub(1)?)?;
        let (Stretch { before, after, old, new }, offset) = (&piece.stretch, index - piece.start);
        if piece.showing == Showing::Gap {
            return (offset == 0).then(|| ViewRow::Gap(after.clone()));
        }
        let half = |rows: &Range<u32>, others: &Range<u32>, offset: u32, change: Option<Change>| {
            let partner = if change == Some(Change::Modified) { others.clone().nth(offset as usize) } else { None };
            Some(Half { row: rows.clone().nth(offset as usize)?, change, partner })
        };
        let old_half =
            if self.is_side_by_side || old.is_some() { half(before, after, offset, old.or(*new)) } else { None };
        let new_half =
            offset.checked_sub(self.rows_above_new(piece)).and_then(|offset| half(after, before, offset, *new));
        (index < self.len).then_some(ViewRow::Halves { old: old_half, new: new_half })
    }

    /// Inline, a piece's old rows come first.
    fn rows_above_new(&self, piece: &Piece) -> u32 {
        if self.is_side_by_side || piece.stretch.old.is_none() { 0 } else { piece.stretch.before.len() as u32 }
    }

    fn piece_of(&self, row: u32, is_old: bool) -> Option<(&Piece, u32)> {
        let rows = |piece: &Piece| if is_old { piece.stretch.before.clone() } else { piece.stretch.after.clone() };
        let piece = self.pieces.get(self.pieces.partition_point(|piece| rows(piece).end <= row))?;
        Some((piece, row - rows(piece).start))
    }

    /// The row in view that shows, or stands for, this row of a side.
    pub fn index_of(&self, row: u32, is_old: bool) -> u32 {
        self.piece_of(row, is_old).map_or(self.len.saturating_sub(1), |(piece, offset)| match piece.showing {
            Showing::Rows => piece.start + offset + if is_old { 0 } else { self.rows_above_new(piece) },
            Showing::Gap => piece.start,
            Showing::Nothing => piece.start.saturating_sub(1),
        })
    }

    /// The start of the folded unchanged stretch that hides this row of the new side.
    pub fn gap_around(&self, row: u32) -> Option<u32> {
        self.piece_of(row, false)
            .filter(|(piece, _)| piece.showing == Showing::Gap)
            .map(|(piece, _)| piece.stretch.after.start)
    }

    /// The first row in view of each changed stretch, taking at most one from each `stride` pieces.
    pub fn changes(&self, stride: usize) -> impl DoubleEndedIterator<Item = (u32, Change)> {
        self.pieces.chunks(stride).filter_map(|pieces| {
            let mut shown = pieces.iter().filter(|piece| piece.showing == Showing::Rows);
            shown.find_map(|piece| Some((piece.start, piece.stretch.new.or(piece.stretch.old)?)))
        })
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }
}
