//! What is on screen: a module, perhaps an earlier one beside it, and how their rows line up.

mod alias;
mod alignment;
mod layout;
mod lens;
mod measure;
mod origins;
mod row_index;
mod side;
mod treap;

pub use alias::{Alias, AliasUses};
pub use alignment::Alignment;
pub use layout::{Folding, Half, Layout, ViewRow};
pub use lens::{Entity, Lens};
pub use origins::written_name_of;
pub use row_index::{Element, RowIndex};
pub use side::{Excerpt, Side};

use crate::diff::Diff;
use crate::syntax::PrintOptions;

pub struct Scene {
    pub after: Side,
    /// Another moment of the same run, with the same ids; or, if there is a `diff`, another text.
    pub before: Option<Side>,
    pub diff: Option<Diff>,
    pub alignment: Alignment,
    pub options: PrintOptions,
}

impl Scene {
    pub fn of(after: Side, options: PrintOptions) -> Self {
        Self { alignment: Alignment::unchanged(&after), after, before: None, diff: None, options }
    }

    pub fn lens(&self) -> Lens<'_> {
        Lens { scene: self, side: &self.after, is_old: false }
    }

    /// With no earlier side, the one side is both.
    pub fn old_lens(&self) -> Lens<'_> {
        Lens { scene: self, side: self.before.as_ref().unwrap_or(&self.after), is_old: true }
    }

    /// The alignment is stale afterwards, until the timeline shows its position again.
    pub fn set_options(&mut self, options: PrintOptions) {
        self.options = options;
        self.before.iter_mut().chain([&mut self.after]).for_each(|side| side.set_options(options));
    }
}
