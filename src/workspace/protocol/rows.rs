//! The IR as rows of tokens.

use serde::{Deserialize, Serialize};

use super::{Executed, Fold, StoredView, Target, Text, Windowed};

/// How many rows [`Rows`] holds above and below the window, so that scrolling shows no gap.
pub const ROW_MARGIN: u32 = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// The window, widened by [`ROW_MARGIN`].
    pub rows: Windowed<Row>,
    /// The ops that enclose the window's first row, outermost first, as links.
    pub enclosing: Text,
    /// With the input and the pipeline, this restores the screen, scrolled to this window.
    pub stored_view: StoredView,
}

/// Inline, a row is just `line`, and a modified op takes two rows, the old one first. Side by side,
/// `before` is the left half, and either half may be missing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub before: Option<Line>,
    pub line: Option<Line>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// From 1, in the text that the line belongs to. 0 for a row that stands for an unchanged
    /// stretch, whose one [`Syntax::Elided`] token says how long that is.
    pub number: u32,
    /// The line belongs to the text before the change.
    pub old: bool,
    pub change: Option<Change>,
    /// Joined, they are the line with its indentation. At most a few thousand bytes, even unfolded.
    pub tokens: Vec<Token>,
    /// What a click beside the tokens selects: the line's op or block.
    pub target: Option<Target>,
    /// How the line relates to the selection, or else to the current rewrite.
    pub mark: Option<Mark>,
    /// The regions that open on this line.
    pub fold: Option<Fold>,
    pub folded: bool,
    /// An index into [`Screen::tints`](super::Screen::tints).
    pub tint: Option<u32>,
    /// Shown at the end of the line.
    pub remark: Option<Remark>,
    /// While Run shows values.
    pub executed: Option<Executed>,
    /// The op's syntax is unknown, and its structure was inferred.
    pub inferred: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Token {
    /// For a value, exactly its name, such as `%x` or `%x#1`.
    pub text: String,
    pub syntax: Syntax,
    pub target: Option<Target>,
    pub mark: Option<Mark>,
    /// An index into [`ViewState::pins`](super::ViewState::pins).
    pub pin: Option<u32>,
    /// This is what differs within a modified line.
    pub changed: bool,
    /// The search matches here.
    pub found: bool,
    /// This is the match that the search is at.
    pub is_current_match: bool,
    /// What a click toggles, for [`Syntax::Elided`].
    pub fold: Option<Fold>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Syntax {
    /// Spaces and punctuation.
    #[default]
    Plain,
    OpName,
    Keyword,
    /// A value where it is defined.
    Definition,
    /// A value where it is used.
    Value,
    Block,
    Symbol,
    Type,
    Attribute,
    Number,
    String,
    /// Comments and locations.
    Comment,
    /// Stands for folded text, or offers to fold it again.
    Elided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Added,
    Erased,
    Moved,
    Modified,
}

/// A relation to the selection, or a rewrite's evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// The selected op, block or region; or the op that a rewrite is about.
    Selected,
    /// On the token that defines the selected value, block or symbol.
    Definition,
    /// On each token that uses it.
    Use,
    DefiningOp,
    User,
    /// On each line of the parent region that has no other mark.
    ParentRegion,
    /// Related in another way, such as by source location or as the cause of a refusal.
    Related,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub tone: Tone,
    /// A few words, such as an error or "stays: may divide by zero".
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Rewrite,
    Refusal,
    Warning,
    Error,
}

/// A mark on the scrollbar. The engine sends a few hundred at most, evenly thinned out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    pub row: u32,
    pub kind: TickKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TickKind {
    Mark(Mark),
    Change(Change),
    Pin(u32),
    Match,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    /// One line for the status bar, such as a value's type and number of uses.
    pub summary: Text,
    pub ticks: Vec<Tick>,
}
