//! The panes and bars round the IR.

mod events;
mod inspector;
mod outline;
mod problems;
mod sidebar;
mod status;
mod steps;
mod transport;

pub use inspector::Inspector;
pub use problems::Problems;
pub use sidebar::Sidebar;
pub use status::{NoticeBar, StatusBar};
pub use transport::{Caption, Transport};
mod questions;
pub use questions::Questions;
