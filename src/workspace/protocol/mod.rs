//! The plain data that passes between the page and the engine.
//!
//! The page holds no IR. It sends an [`Action`], gets the whole [`Screen`] back, and asks for
//! windows of the long lists (rows, steps, events) as they scroll into sight. Position, selection,
//! folds and options live in the workspace, as one [`ViewState`]. No answer but that to
//! [`Request::Open`], [`Request::Text`], those for links and files, and [`Request::WouldChange`] may grow
//! with the module: lists are windowed or capped.

mod cost;
mod execution;
mod graph;
mod grid;
mod lesson;
mod patterns;
mod request;
mod rich_text;
mod rows;
mod screen;
mod source;
mod timeline;
mod view_state;

pub use cost::*;
pub use execution::*;
pub use graph::*;
pub use grid::*;
pub use lesson::*;
pub use patterns::*;
pub use request::*;
pub use rich_text::*;
pub use rows::*;
pub use screen::*;
pub use source::*;
pub use timeline::*;
pub use view_state::*;
