//! Line icons on a 16-unit grid.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(&'static str);

impl Icon {
    pub const ADD: Self = Self("M8 3v10M3 8h10");
    pub const BACK: Self = Self("M13 8H3m4-4L3 8l4 4");
    pub const BRANCH: Self = Self("M4.5 2.5v11m0-3c0-3 7-1.5 7-5v-2m-2 1.8l2-2 2 2");
    pub const CHECK: Self = Self("M3 8.5l3.2 3.2L13 4.8");
    pub const CLOSE: Self = Self("M4 4l8 8m0-8l-8 8");
    pub const DELETE: Self = Self("M3 4.5h10M6.3 4.5v-2h3.4v2M4.3 4.5l.6 9h6.2l.6-9");
    pub const DOWN: Self = Self("M4 6l4 4 4-4");
    pub const ERROR: Self = Self("M8 2.2l6.3 11.1H1.7zM8 6.5v3m0 1.9v.1");
    pub const FIRST: Self = Self("M4 3.5v9m8-9L7.5 8l4.5 4.5");
    pub const FIT: Self = Self("M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10");
    pub const FORWARD: Self = Self("M3 8h10M9 4l4 4-4 4");
    pub const GROW: Self = Self("M9.5 2.5h4v4m0-4L9 7m-2.5 6.5h-4v-4m0 4L7 9");
    pub const HELP: Self = Self("M5.5 6a2.5 2.5 0 1 1 3.8 2.1C8.5 8.6 8 9 8 10m0 2.6v.1");
    pub const LAST: Self = Self("M12 3.5v9m-8-9L8.5 8 4 12.5");
    pub const LEFT: Self = Self("M10 3.5L5.5 8l4.5 4.5");
    pub const MINUS: Self = Self("M3 8h10");
    pub const PAUSE: Self = Self("M5.5 3.5v9m5-9v9");
    pub const PIN: Self = Self("M5.5 2.5h5m-4.2 0v4L4 9.5h8L9.7 6.5v-4M8 9.5V14");
    pub const PLAY: Self = Self("M5 3.2v9.6L12.5 8z");
    pub const REFUSED: Self = Self("M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM4.2 11.8l7.6-7.6");
    pub const RENAME: Self = Self("M3 13l.7-3L11 2.7 13.3 5 6 12.3zm6.4-8.7l2.3 2.3");
    pub const RIGHT: Self = Self("M6 3.5L10.5 8 6 12.5");
    pub const ROUND: Self = Self("M12.7 9.2a4.8 4.8 0 1 1-1.3-4.6L13 6.2m0-3.4v3.4H9.6");
    pub const ROUND_BACK: Self = Self("M3.3 9.2a4.8 4.8 0 1 0 1.3-4.6L3 6.2m0-3.4v3.4h3.4");
    pub const SAVE: Self = Self("M8 2.5v7.5M5 7l3 3 3-3M3 13.3h10");
    pub const SEARCH: Self = Self("M7 2.8a4.2 4.2 0 1 0 0 8.4 4.2 4.2 0 0 0 0-8.4zm3.2 7.4l3.3 3.3");
    pub const SHRINK: Self = Self("M13 7H9V3m0 4l4.5-4.5M3 9h4v4m0-4l-4.5 4.5");
    pub const THEME: Self =
        Self("M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zv11M8 5l3.8-.9M8 8l5.3-1.2M8 11l5.3-1.3");
    pub const UP: Self = Self("M4 10l4-4 4 4");

    pub fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}

#[derive(Properties, PartialEq)]
pub struct IconButtonProps {
    pub icon: Icon,
    pub label: AttrValue,
    /// The key that does the same, for the tooltip.
    #[prop_or_default]
    pub shortcut: &'static str,
    #[prop_or(true)]
    pub enabled: bool,
    pub onclick: Callback<MouseEvent>,
}

#[component]
pub fn IconButton(IconButtonProps { icon, label, shortcut, enabled, onclick }: &IconButtonProps) -> Html {
    let title = if shortcut.is_empty() { label.to_string() } else { format!("{label}   {shortcut}") };
    // A button that is truly disabled would drop the focus at the end of a run of clicks.
    html! {
        <button type="button" class="icon-button" aria-label={label} {title}
            aria-disabled={(!enabled).then_some("true")} onclick={enabled.then(|| onclick.clone())}>
            { icon.view() }
        </button>
    }
}
