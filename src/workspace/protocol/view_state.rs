//! Position, selection, folds and options.

use serde::{Deserialize, Serialize};

use super::{Direction, RunOptions, SourceOptions};

/// A view as it is kept: across a reload, an edit of the text, the worker's death or a new version of opscope. It is
/// JSON that says its own version, and only the engine looks inside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredView(pub String);

/// The view of the open document. Its ids mean nothing to another text or another version, so it is never stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    /// Which `// -----` chunk of the input is open.
    pub chunk: u32,
    pub lesson_page: u32,
    pub position: Position,
    /// The step that diffs are taken against, if not the one before.
    pub base: Option<u32>,
    /// The first row in sight. A step keeps the same op there, and a reveal moves it.
    pub top: u32,
    pub selection: Option<Target>,
    /// A pin's colour is its index.
    pub pins: Vec<Target>,
    /// The folds that the user has switched from their default.
    pub folds: Vec<Fold>,
    pub search: String,
    pub query: String,
    pub slice: Option<SliceView>,
    pub options: ViewOptions,
}

/// A place on the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Step 0 is the input or a log's first dump; step N is the IR after the Nth pass.
    pub step: u32,
    /// `Some(n)`: only the first n rewrites of the pass are applied, and the diff shows the nth
    /// (none for 0). `None`: all are, and the diff shows the whole pass.
    pub rewrite: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewOptions {
    pub diff: DiffStyle,
    /// Shows long unchanged stretches of a diff instead of folding them.
    pub unchanged: bool,
    pub locations: bool,
    pub generic: bool,
    /// The attribute whose value tints each op, or one of `COST_TINTS`; empty for none.
    pub tint: String,
    /// Lists only the steps whose title contains this.
    pub step_filter: String,
    /// Lists only the steps that changed the IR.
    pub skip_unchanged: bool,
    pub cost: super::CostOptions,
    pub graph: GraphKind,
    /// The graph takes the whole window.
    pub graph_alone: bool,
    /// The graph gives weights nodes of their own.
    pub weight_nodes: bool,
    /// The graph's groups that the user has unfolded or folded, by key. The empty key stands for all others.
    pub groups: Vec<(String, bool)>,
    pub panel: Panel,
    pub run: RunOptions,
    pub source: SourceOptions,
}

/// A view remembers this many of the graph's groups, and forgets the oldest.
pub const MAX_REMEMBERED_GROUPS: usize = 500;

impl ViewOptions {
    pub fn is_unfolded(&self, key: &str) -> Option<bool> {
        let mut remembered = self.groups.iter().rev().take(MAX_REMEMBERED_GROUPS);
        remembered.find(|(other, _)| other == key).map(|&(_, is_unfolded)| is_unfolded)
    }
}

/// The tool that is open beside the IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    #[default]
    Off,
    Run,
    Patterns,
    Source,
    Cost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GraphKind {
    #[default]
    Off,
    Dataflow,
    ControlFlow,
}

/// Shows only what the root comes from, or what it goes to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SliceView {
    pub root: Target,
    pub direction: Direction,
    /// `None` goes all the way.
    pub depth: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DiffStyle {
    #[default]
    Inline,
    SideBySide,
    Off,
}

/// Something in the IR that can be selected. The same input, pipeline and position always give the
/// same ids; the page never looks inside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Value(u32),
    Op(u32),
    Block(u32),
    Region(u32),
    /// The id of the op that defines the symbol.
    Symbol(u32),
    Alias(u32),
}

/// Something that can be shown in short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fold {
    /// The regions of this op; open by default.
    Regions(u32),
    /// The long constants and signature of this op; closed by default.
    Long(u32),
    /// An unchanged stretch of the current diff; closed by default.
    Unchanged(u32),
}
