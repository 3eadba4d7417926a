//! The graph beside the text, with panning, zooming and a minimap.

mod camera;
mod figure;

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::browser::dom;
use super::store::use_page;
use super::widgets::{Icon, IconButton, Menu};
use crate::workspace::protocol::{Action, Graph, GraphKind, Rect, Request, Response, TextOf};
use camera::{Camera, view_box};
use figure::Figure;

const ZOOM_STEP: f32 = 1.4;
const KEY_PAN_PIXELS: f32 = 80.0;
/// A press that moves less than this is a click.
const DRAG_PIXELS: i32 = 4;

/// Changes to the camera are functions, so that each starts from the latest.
type Move = Box<dyn FnOnce(Camera) -> Camera>;

impl Reducible for Camera {
    type Action = Move;

    fn reduce(self: Rc<Self>, change: Move) -> Rc<Self> {
        Rc::new(change(*self))
    }
}

#[component]
pub fn GraphPane() -> Html {
    let (store, state) = use_page();
    let (camera, graph, frame) = (use_reducer_eq(Camera::default), use_state(Rc::<Graph>::default), use_node_ref());
    use_pane_events(&frame, camera.dispatcher());
    use_effect_with((state.revision, camera.wanted()), {
        let (store, graph) = (store.clone(), graph.setter());
        move |&(_, wanted)| {
            store.ask(Request::Graph(wanted), move |_, response| {
                if let Response::Graph(drawn) = response {
                    graph.set(Rc::new(drawn));
                }
            });
        }
    });
    let (bounds, focus, moves) = (graph.bounds, graph.focus, camera.dispatcher());
    use_effect_with((graph.serial, state.openings, camera.size.0), {
        let moves = moves.clone();
        move |&(serial, ..)| {
            if serial > 0 {
                moves.dispatch(Box::new(move |camera| camera.framed(bounds, focus)))
            }
        }
    });
    use_effect_with(focus, {
        let moves = moves.clone();
        move |focus| focus.iter().for_each(|&focus| moves.dispatch(Box::new(move |camera| camera.showing(focus))))
    });

    let zoom = |factor: f32| {
        let moves = moves.clone();
        Callback::from(move |_| moves.dispatch(Box::new(move |camera| camera.zoomed(factor, (0.0, 0.0)))))
    };
    let fit = {
        let moves = moves.clone();
        Callback::from(move |_| moves.dispatch(Box::new(move |camera| camera.fitted(bounds))))
    };
    let onkeydown = {
        let moves = moves.clone();
        move |event: KeyboardEvent| {
            if let Some(change) = move_for_key(&event.key(), bounds) {
                event.prevent_default();
                moves.dispatch(change);
            }
        }
    };
    let kind = |label: &'static str, kind| {
        let onclick = store.callback(move |store, _| store.set_options(|options| options.graph = kind));
        html! { <button type="button" aria-pressed={(state.options.graph == kind).to_string()} {onclick}>{ label }</button> }
    };
    let sight = camera.sight();
    html! {
        <section class="graph-pane" aria-label="Graph">
            <div class="ir-toolbar">
                { kind("Dataflow", GraphKind::Dataflow) }
                { kind("Control flow", GraphKind::ControlFlow) }
                <span class="graph-gap" />
                <IconButton icon={Icon::MINUS} label="Zoom out" onclick={zoom(1.0 / ZOOM_STEP)} />
                <IconButton icon={Icon::ADD} label="Zoom in" onclick={zoom(ZOOM_STEP)} />
                <IconButton icon={Icon::FIT} label="Fit the graph" onclick={fit} />
                <Menu label="Options">
                    <button type="button" onclick={store.on_click(Action::TidyGraph)}>{ "Lay out afresh" }</button>
                    <button type="button" onclick={store.callback(|store, _| store.save_text(TextOf::GraphSvg, "graph.svg".into()))}>{ "Save as SVG" }</button>
                </Menu>
            </div>
            <div class="graph-frame" ref={frame} tabindex="0" role="img" {onkeydown}
                aria-label={format!("Graph of {}, {}. Arrow keys pan, plus and minus zoom, zero fits.", graph.title, graph.note)}>
                <svg class="graph" viewBox={view_box(sight)}><Figure graph={(*graph).clone()} /></svg>
                <p class="graph-title"><code>{ &graph.title }</code>{ " " }{ &graph.note }</p>
                if sight.width < bounds.width * 0.95 || sight.height < bounds.height * 0.95 {
                    { minimap(&graph, sight, moves) }
                }
            </div>
        </section>
    }
}

fn move_for_key(key: &str, bounds: Rect) -> Option<Move> {
    let pan = |x: f32, y: f32| Box::new(move |camera: Camera| camera.panned((x * KEY_PAN_PIXELS, y * KEY_PAN_PIXELS)));
    Some(match key {
        "ArrowLeft" => pan(-1.0, 0.0),
        "ArrowRight" => pan(1.0, 0.0),
        "ArrowUp" => pan(0.0, -1.0),
        "ArrowDown" => pan(0.0, 1.0),
        "+" | "=" => Box::new(|camera| camera.zoomed(ZOOM_STEP, (0.0, 0.0))),
        "-" => Box::new(|camera| camera.zoomed(1.0 / ZOOM_STEP, (0.0, 0.0))),
        "0" => Box::new(move |camera| camera.fitted(bounds)),
        _ => return None,
    })
}

/// Stretched to fill its corner, as a model's graph is a hundred times taller than wide.
fn minimap(graph: &Graph, sight: Rect, moves: UseReducerDispatcher<Camera>) -> Html {
    let bounds = graph.bounds;
    let go = Callback::from(move |event: PointerEvent| {
        if let Some(map) = dom::closest(&event, ".minimap").filter(|_| event.buttons() == 1) {
            let area = map.get_bounding_client_rect();
            let share = |at: i32, start: f64, length: f64| ((f64::from(at) - start) / length) as f32;
            let x = bounds.x + bounds.width * share(event.client_x(), area.left(), area.width());
            let y = bounds.y + bounds.height * share(event.client_y(), area.top(), area.height());
            moves.dispatch(Box::new(move |camera| Camera { centre: (x, y), ..camera }));
        }
    });
    let [x, y, width, height] = [sight.x, sight.y, sight.width, sight.height].map(|number| number.to_string());
    html! {
        <svg class="minimap" viewBox={view_box(bounds)} preserveAspectRatio="none" onpointerdown={go.clone()} onpointermove={go}>
            <path class="overview" d={graph.overview.clone()} />
            <rect {x} {y} {width} {height} />
        </svg>
    }
}

/// Follows the pane's size, drags and the wheel. Yew's own wheel listeners are passive, and could not stop the page's scroll.
#[hook]
fn use_pane_events(frame: &NodeRef, moves: UseReducerDispatcher<Camera>) {
    let measure = {
        let (frame, moves) = (frame.clone(), moves.clone());
        move || {
            if let Some(frame) = frame.cast::<Element>() {
                let size = (frame.client_width().max(1) as f32, frame.client_height().max(1) as f32);
                moves.dispatch(Box::new(move |camera| Camera { size, ..camera }));
            }
        }
    };
    use_effect(measure.clone());
    use_effect_with(frame.clone(), move |frame| {
        let listeners = frame.cast::<Element>().map(|frame| {
            let [press, drag] = drag_listeners(&frame, moves.clone());
            [
                press,
                drag,
                wheel_listener(&frame, moves),
                EventListener::new(&dom::window(), "resize", move |_| measure()),
            ]
        });
        move || drop(listeners)
    });
}

fn drag_listeners(frame: &Element, moves: UseReducerDispatcher<Camera>) -> [EventListener; 2] {
    let grip = Rc::new(std::cell::Cell::new(None));
    let press = EventListener::new(frame, "pointerdown", {
        let grip = grip.clone();
        move |event| {
            let event: &PointerEvent = event.unchecked_ref();
            grip.set(dom::closest(event, ".graph").map(|_| (event.client_x(), event.client_y())));
        }
    });
    let holder = frame.clone();
    let drag = EventListener::new(frame, "pointermove", move |event| {
        let event: &PointerEvent = event.unchecked_ref();
        let Some((x, y)) = grip.get().filter(|_| event.buttons() == 1) else { return };
        let (dx, dy) = (x - event.client_x(), y - event.client_y());
        if holder.has_pointer_capture(event.pointer_id()) || dx.abs().max(dy.abs()) >= DRAG_PIXELS {
            // Capturing also keeps the release from counting as a click on a node.
            holder.set_pointer_capture(event.pointer_id()).ok();
            grip.set(Some((event.client_x(), event.client_y())));
            moves.dispatch(Box::new(move |camera| camera.panned((dx as f32, dy as f32))));
        }
    });
    [press, drag]
}

/// The wheel pans; with Ctrl, which is also how a pinch arrives, it zooms.
fn wheel_listener(frame: &Element, moves: UseReducerDispatcher<Camera>) -> EventListener {
    let holder = frame.clone();
    EventListener::new_with_options(frame, "wheel", EventListenerOptions::enable_prevent_default(), move |event| {
        event.prevent_default();
        let (event, area): (&WheelEvent, _) = (event.unchecked_ref(), holder.get_bounding_client_rect());
        let delta = (event.delta_x() as f32, event.delta_y() as f32);
        let from_middle = |at: i32, start: f64, length: f64| (f64::from(at) - start - length / 2.0) as f32;
        let offset = (
            from_middle(event.client_x(), area.left(), area.width()),
            from_middle(event.client_y(), area.top(), area.height()),
        );
        let factor = (event.ctrl_key() || event.meta_key()).then(|| (-delta.1.clamp(-40.0, 40.0) / 120.0).exp());
        moves.dispatch(Box::new(move |camera| {
            factor.map_or(camera.panned(delta), |factor| camera.zoomed(factor, offset))
        }));
    })
}
