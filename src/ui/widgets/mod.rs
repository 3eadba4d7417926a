//! Small parts that know nothing of what they show.

mod delay;
mod heat_map;
mod icon;
mod menu;
mod modal;
mod remote_list;
mod rich_text;
mod scroller;

pub use delay::use_after_delay;
pub use heat_map::view_heat_map;
pub use icon::{Icon, IconButton};
pub use menu::Menu;
pub use modal::Modal;
pub use remote_list::{ListSource, use_remote_list};
pub use rich_text::{RichText, tone_class, tone_icon};
pub use scroller::Scroller;
