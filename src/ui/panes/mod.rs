//! The panes and bars round the IR.

mod events;
mod grid;
mod inspector;
mod lesson;
mod nothing_open;
mod outline;
mod problems;
mod provenance;
mod questions;
mod sidebar;
mod status;
mod steps;
mod transport;

pub use inspector::{Inspector, SectionView};
pub use lesson::{DraftEditor, Lesson};
pub use nothing_open::NothingOpen;
pub use problems::Problems;
pub use provenance::Provenance;
pub use questions::Questions;
pub use sidebar::Sidebar;
pub use status::{NoticeBar, StatusBar};
pub use transport::{Caption, Transport};
