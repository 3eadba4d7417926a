//! What the page asks, and what the engine answers.

use serde::{Deserialize, Serialize};

use crate::snapshot::Source;

use super::{
    Event, Execute, Fold, Graph, Hover, OutlineEntry, PassInfo, Position, Rect, Rows, Screen, SliceView, SourceRow,
    Step, StoredView, Target, ViewOptions, ViewState,
};

/// Each request gets the [`Response`] named beside it, or [`Response::Failed`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Replaces what is open. → `Screen`. Broken IR is a screen with diagnostics; `Failed` is for
    /// input that yields no text (a damaged link, bytecode), and leaves the workspace as it was.
    Open(Box<Open>),
    /// Changes the view. The window is the rows now in sight. → `Screen`
    Act(Action, Window),
    /// Scrolls: the window's start becomes [`ViewState::top`]. → `Rows`
    Rows(Window),
    /// The steps that pass the filter. → `Steps`
    Steps(Window),
    /// The rewrites of the current step, then its refusals. → `Events`
    Events(Window),
    /// The symbols whose names contain the text. → `Outline`
    Outline(String, Window),
    /// → `Hover`. The page itself lights up the tokens in sight that share the target.
    Hover(Target),
    /// Makes tables of those files that hold TableGen's records. It changes nothing that is open. → `Dialects`
    ImportDialects(Vec<InputFile>),
    /// By which paths the document's locations name the files of these names. → `SourcePaths`
    SourcePaths(Vec<String>),
    /// Decodes source files. It changes nothing that is open. → `Sources`
    ReadSources(Vec<InputFile>),
    /// The lines of the file in the Source panel. → `SourceRows`
    SourceRows(Window),
    /// Turns a `.npy` file into an argument for Run. → `Text`
    ReadArray(InputFile),
    /// Every pass that opscope can run. → `Passes`
    Passes,
    /// Tries each pass on the IR in sight, and undoes it. → `WouldChange`
    WouldChange,
    /// The part of the graph that lies in the rectangle. → `Graph`
    Graph(Rect),
    /// Ways to go on from this start of a query. → `Completions`
    Complete(String),
    /// The names that this start of an op's name may become. → `Completions`
    CompleteOp(String),
    /// → `Text`
    Text(TextOf),
    /// The URL fragment, without `#`, for the input, pipeline and view. → `Text` or `TooLarge`
    Share,
    /// The same, for the step in sight alone.
    ShareStep,
    /// → `File`
    SnapshotFile,
    /// A single HTML file, made of these files of the site. → `File`
    HtmlFile(Vec<InputFile>),
}

impl Request {
    /// The files whose bytes travel beside the request, in their order.
    pub fn files_mut(&mut self) -> Vec<&mut InputFile> {
        match self {
            Self::Open(open) => open.files.iter_mut().chain(&mut open.against).collect(),
            Self::ReadArray(file) => vec![file],
            Self::HtmlFile(files) | Self::ImportDialects(files) | Self::ReadSources(files) => {
                files.iter_mut().collect()
            }
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Screen(Box<Screen>),
    Rows(Rows),
    Steps(Windowed<Step>),
    Events(Windowed<Event>),
    Outline(Windowed<OutlineEntry>),
    Hover(Hover),
    Passes(Vec<PassInfo>),
    Dialects(ImportedDialects),
    /// For each file, its paths, or a sentence on why it has none.
    SourcePaths(Vec<Result<Vec<String>, String>>),
    Sources(Vec<Source>),
    SourceRows(Windowed<SourceRow>),
    /// The flags of the passes that would change the IR.
    WouldChange(Vec<String>),
    Graph(Graph),
    /// Whole queries, each with a few words on it.
    Completions(Vec<(String, String)>),
    Text(String),
    File(#[serde(with = "serde_bytes")] Vec<u8>),
    /// No link can hold it.
    TooLarge,
    /// A sentence for the user.
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportedDialects {
    pub tables: Vec<String>,
    /// A sentence that names them.
    pub notice: String,
    /// The positions of the files that hold no records.
    pub other_files: Vec<u32>,
}

/// Sent while a request is at work. The worker thins these out, so they may be frequent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Such as "Running cse".
    pub doing: String,
    pub done: u32,
    /// Zero if unknown.
    pub total: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Open {
    /// A URL fragment, without `#`, that stands in for `files`.
    pub link: Option<String>,
    /// One file of IR, a pass log or an archive; or the many files of a dump folder.
    pub files: Vec<InputFile>,
    /// What to compare with, if not empty. Two files of IR make a timeline of two steps; of two
    /// logs, each step is shown as a diff against the same step of this one.
    pub against: Vec<InputFile>,
    /// The tables of the user's dialects, besides any that a link or a snapshot file holds.
    #[serde(default)]
    pub dialects: Vec<String>,
    /// Source files, likewise.
    #[serde(default)]
    pub sources: Vec<Source>,
    /// `None` takes the link's pipeline, or none.
    pub pipeline: Option<String>,
    /// PDLL. `None` takes the link's patterns, or none.
    #[serde(default)]
    pub patterns: Option<String>,
    /// A view that an earlier screen gave out, in any version of opscope and perhaps before an edit of the text. It takes
    /// the place of the link's view. What no longer fits the input is dropped.
    pub stored_view: Option<StoredView>,
    /// A view to start from, such as an example's first position. It takes the place of both.
    pub view: Option<ViewState>,
    /// How many rows to send with the screen.
    pub rows: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputFile {
    /// A path, for a file in a folder.
    pub name: String,
    /// As stored: perhaps gzipped, perhaps UTF-16. The worker reads them from a blob that travels
    /// beside the request, so they never pass through the page's memory.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextOf {
    /// The decoded input, for the editor.
    Input,
    /// The same, as a lesson's file that holds its dialects too.
    Lesson,
    /// The whole module at the current position, to save.
    Position,
    /// The same, to run passes on: it declares the symbols that a log has not shown yet.
    Branch,
    /// The same, to the letter as a log has it.
    Source,
    /// The step, or the slice if there is one, as a test file.
    Reproducer,
    GraphSvg,
    /// PDLL that matches the selected and the pinned ops.
    PatternDraft,
}

/// Something that the user does. Rich text can hold any action as a link, so the engine can offer
/// a new one without a change to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// Runs the pipeline and stands at step 0. Over a log or a comparison, a sound pipeline changes nothing, and is
    /// answered with [`TextOf::Branch`] to run it on.
    SetPipeline(String),
    /// Shows another `// -----` chunk of the input.
    SetChunk(u32),
    /// Clamped to the timeline.
    Go(Position),
    /// To the next or previous step that passes the filter. From inside a pass, forward shows that
    /// pass whole.
    Pass(Direction),
    /// To the next or previous rewrite, crossing into other passes; back from the first is step 0.
    Rewrite(Direction),
    /// Goes forward until the condition holds; if it never does, stays and says so in a notice.
    RunUntil(Until),
    /// Of two logs, goes to the first step where they differ.
    FirstDifference,
    /// Opens or closes a group of the timeline.
    ToggleSteps(u32),
    /// Groups the timeline of a log that is too large to be grouped unasked.
    GroupSteps,
    /// Reads more of a large log for the selection's history.
    TraceFurther,
    /// Shows diffs against this step instead of the one before.
    CompareWith(Option<u32>),
    /// Selects without scrolling, as for a click in the IR.
    Select(Option<Target>),
    /// Selects, unfolds and scrolls into sight, as for a link.
    Reveal(Target),
    /// Reveals the first op on this line of the input, at step 0.
    RevealLine(u32),
    /// Marks the ops that this line of this file made, at every step, and shows the line if the file is at hand.
    MarkSourceLine(String, u32),
    /// Chooses the element or the iteration that the inspector's grids are about.
    SetPoint(Vec<u32>),
    /// Scrolls to the next or previous thing of a kind, wrapping round.
    Jump(Landmark, Direction),
    /// Walks the history of selections.
    History(Direction),
    TogglePin(Target),
    ToggleFold(Fold),
    /// Sets the text to find, and selects and reveals its first match from the top of the window.
    Search(String),
    /// Has the inspector list the steps that have the text.
    SearchAllSteps,
    /// Goes to the first match at this step.
    SearchStep(u32),
    /// Charts a query's count over the steps. An empty text closes the chart.
    CountInSteps(String),
    /// Charts the cost over the steps, or closes that chart.
    ChartCosts(bool),
    /// Goes to a step of a log, and selects the op that has this id there.
    GoToOp(u32, u32),
    SetOptions(ViewOptions),
    SetSlice(Option<SliceView>),
    /// Sets the query, and reveals its first answer.
    Query(String),
    Execute(Execute),
    /// Lays the graph out without regard to where its nodes were.
    TidyGraph,
    /// Unfolds or folds the graph's group with this key, or all groups if it is empty.
    SetUnfolded(String, bool),
    /// Runs what the patterns changed, before and after.
    CheckPatterns,
    /// Shows a page of the lesson as its author set it up.
    TurnPage(u32),
    /// Goes back to the step that the page's question is about, with the picks made so far.
    ReturnToQuestion,
    /// Sets the text of the lesson's draft that has this key.
    Draft(u32, String),
    CheckAnswer,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Back,
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Landmark {
    /// A match of the search.
    Match,
    /// A run of changed rows.
    Change,
    /// A row that the selection marks, such as a use.
    Mark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Until {
    OpChanges(Target),
    ValueUnused(Target),
    /// An op's name.
    OpAppears(String),
    /// A reason's id.
    ReasonFires(String),
    VerifierFails,
}

/// A range of a long list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub start: u32,
    pub count: u32,
}

impl Window {
    /// The window's positions in a list of this length.
    pub fn indices(self, total: u32) -> std::ops::Range<u32> {
        self.start.min(total)..self.start.saturating_add(self.count).min(total)
    }

    pub fn contains(self, index: u32) -> bool {
        self.indices(u32::MAX).contains(&index)
    }
}

/// The part of a list that lies in a [`Window`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Windowed<T> {
    pub total: u32,
    pub start: u32,
    pub items: Vec<T>,
}

impl<T> Default for Windowed<T> {
    fn default() -> Self {
        Self { total: 0, start: 0, items: Vec::new() }
    }
}
