//! Scrolls through any number of rows of one height, of which only a few exist.
//!
//! The style sheet sets that height, as `--row`.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::ui::browser::dom::set_pixels;
use crate::ui::store::ScrollRequest;
use crate::workspace::protocol::Window;

/// Browsers cap an element's height, and lose whole pixels before that. A longer list is scaled.
const MAX_HEIGHT: f64 = 6_000_000.0;

#[derive(Properties, PartialEq)]
pub struct ScrollerProps {
    pub class: &'static str,
    pub label: AttrValue,
    pub total: u32,
    /// The index of the first child.
    pub start: u32,
    pub on_window: Callback<Window>,
    #[prop_or_default]
    pub request: Option<ScrollRequest>,
    /// A row to bring into sight whenever it changes.
    #[prop_or_default]
    pub follow: Option<u32>,
    #[prop_or_default]
    pub onkeydown: Option<Callback<KeyboardEvent>>,
    pub children: Html,
}

#[derive(Clone, Default, PartialEq)]
struct Parts {
    scroller: NodeRef,
    /// As high as one row.
    gauge: NodeRef,
    extent: NodeRef,
    rows: NodeRef,
}

struct Geometry {
    scroller: Element,
    row_height: f64,
    height: f64,
    extent: f64,
    /// Pixels of rows that pass for each pixel scrolled.
    scale: f64,
}

impl Geometry {
    /// `None` while the scroller is hidden.
    fn measure(parts: &Parts, total: u32) -> Option<Self> {
        let scroller: Element = parts.scroller.cast()?;
        let row_height = f64::from(parts.gauge.cast::<Element>()?.client_height());
        let height = f64::from(scroller.client_height());
        let full = f64::from(total) * row_height;
        let extent = full.min(MAX_HEIGHT);
        // One spare row, so that rounding never hides the last.
        let scale = if full > extent { (full + row_height - height) / (extent - height) } else { 1.0 };
        (row_height > 0.0).then_some(Self { scroller, row_height, height, extent, scale })
    }

    fn scrolled(&self) -> f64 {
        f64::from(self.scroller.scroll_top())
    }

    fn window(&self) -> Window {
        // Zoom can leave the scroll position a pixel short of the row that was asked for.
        let start = (self.scrolled() + 1.0) * self.scale / self.row_height;
        Window { start: start as u32, count: (self.height / self.row_height) as u32 }
    }

    fn scroll_to(&self, top: u32) {
        self.scroller.set_scroll_top((f64::from(top) * self.row_height / self.scale).ceil() as i32);
    }

    fn bring_into_sight(&self, row: u32) {
        let Window { start, count } = self.window();
        if row <= start {
            self.scroll_to(row);
        } else if row >= start + count {
            self.scroll_to(row + 1 - count.max(1));
        }
    }

    fn place(&self, parts: &Parts, start: u32) {
        let offset = f64::from(start) * self.row_height - self.scrolled() * (self.scale - 1.0);
        set_pixels(&parts.rows, "top", offset);
        set_pixels(&parts.rows, "--scrolled-left", f64::from(self.scroller.scroll_left()));
    }
}

#[component]
pub fn Scroller(props: &ScrollerProps) -> Html {
    let parts = use_memo((), |()| Parts::default());
    let refresh = {
        let (parts, total, start, on_window) = (parts.clone(), props.total, props.start, props.on_window.clone());
        Callback::from(move |()| {
            if let Some(geometry) = Geometry::measure(&parts, total) {
                set_pixels(&parts.extent, "height", geometry.extent);
                geometry.place(&parts, start);
                on_window.emit(geometry.window());
            }
        })
    };
    use_resize(&parts, refresh.clone());

    let obeyed = use_mut_ref(|| (None, None));
    {
        let (parts, total, request, follow) = (parts.clone(), props.total, props.request, props.follow);
        let refresh = refresh.clone();
        use_effect_with((total, props.start, request, follow), move |_| {
            let Some(geometry) = Geometry::measure(&parts, total) else { return };
            set_pixels(&parts.extent, "height", geometry.extent);
            // A row can be followed only once the list is long enough to hold it.
            let follow = follow.filter(|row| *row < total);
            let (last_request, last_follow) = obeyed.replace((request, follow));
            if let Some(request) = request.filter(|_| request != last_request) {
                geometry.scroll_to(request.top);
            }
            if let Some(row) = follow.filter(|_| follow != last_follow) {
                geometry.bring_into_sight(row);
            }
            refresh.emit(());
        });
    }

    html! {
        <div ref={&parts.scroller} class={classes!("scroller", props.class)} role="group" aria-label={&props.label}
            tabindex="0" onscroll={refresh.reform(drop)} onkeydown={props.onkeydown.clone()}>
            <div ref={&parts.gauge} class="scroller-gauge" />
            <div ref={&parts.extent} class="scroller-extent">
                <div ref={&parts.rows} class="scroller-rows">{ props.children.clone() }</div>
            </div>
        </div>
    }
}

/// Calls back when the scroller or its rows change size.
#[hook]
fn use_resize(parts: &Parts, on_resize: Callback<()>) {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(on_resize);
    use_effect_with(parts.clone(), move |parts| {
        let notify = Closure::<dyn Fn()>::new(move || {
            let on_resize = latest.borrow().clone();
            on_resize.emit(());
        });
        let observer = ResizeObserver::new(notify.as_ref().unchecked_ref()).unwrap_throw();
        for element in [&parts.scroller, &parts.gauge].into_iter().filter_map(NodeRef::cast::<Element>) {
            observer.observe(&element);
        }
        move || {
            observer.disconnect();
            drop(notify);
        }
    });
}
