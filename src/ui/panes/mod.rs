//! The panes and bars round the IR.

mod events;
mod inspector;
mod nothing_open;
mod outline;
mod problems;
mod sidebar;
mod status;
mod steps;
mod transport;

pub use inspector::Inspector;
pub use nothing_open::NothingOpen;
pub use problems::Problems;
pub use sidebar::Sidebar;
pub use status::{NoticeBar, StatusBar};
pub use transport::{Caption, Transport};
mod questions;
pub use questions::Questions;
mod lesson;
pub use lesson::Lesson;
