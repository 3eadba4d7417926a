//! The graph beside the text, with panning, zooming and a minimap.

mod camera;
mod figure;
mod gestures;

use std::rc::Rc;

use yew::prelude::*;

use super::browser::dom;
use super::store::use_page;
use super::widgets::{Icon, IconButton, Menu};
use crate::workspace::protocol::{Action, Graph, GraphKind, Rect, Request, Response, TextOf};
use camera::{Camera, view_box};
use figure::{Figure, view_text};
use gestures::use_gestures;

const ZOOM_STEP: f32 = 1.4;
const KEY_PAN_PIXELS: f32 = 80.0;
const FAR_SCALE: f32 = 0.4;
/// A group that is less high on screen gets no name beside it.
const LANDMARK_PIXELS: f32 = 10.0;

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
    use_gestures(&frame, camera.dispatcher());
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
    let (bounds, moves) = (graph.bounds, camera.dispatcher());
    use_following(&graph, state.openings, camera.size.0, moves.clone());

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
    let (sight, is_alone) = (camera.sight(), state.options.graph_alone);
    let set_alone =
        |is_alone| store.callback(move |store, _| store.set_options(|options| options.graph_alone = is_alone));
    let leave = store.callback(move |store, event: KeyboardEvent| {
        if is_alone && event.key() == "Escape" && !event.default_prevented() {
            event.prevent_default();
            store.set_options(|options| options.graph_alone = false);
        }
    });
    let switch_weights = store.callback(|store, _| store.set_options(|options| options.weight_nodes ^= true));
    let all_groups = |is_unfolded| store.on_click(Action::SetUnfolded(String::new(), is_unfolded));
    html! {
        <section class={classes!("graph-pane", is_alone.then_some("alone"))} aria-label="Graph" onkeydown={leave}>
            <div class="ir-toolbar">
                { kind("Dataflow", GraphKind::Dataflow) }
                { kind("Control flow", GraphKind::ControlFlow) }
                <span class="graph-gap" />
                <IconButton icon={Icon::MINUS} label="Zoom out" onclick={zoom(1.0 / ZOOM_STEP)} />
                <IconButton icon={Icon::ADD} label="Zoom in" onclick={zoom(ZOOM_STEP)} />
                <IconButton icon={Icon::FIT} label="Fit the graph" onclick={fit} />
                <IconButton icon={if is_alone { Icon::SHRINK } else { Icon::GROW }} onclick={set_alone(!is_alone)}
                    label={if is_alone { "Back beside the text" } else { "Fill the window" }} />
                <Menu label="Options">
                    <button type="button" onclick={all_groups(false)}>{ "Fold all groups" }</button>
                    <button type="button" onclick={all_groups(true)}>{ "Unfold all groups" }</button>
                    <button type="button" onclick={switch_weights}>
                        { if state.options.weight_nodes { "Put weights inside their users" } else { "Draw weights as nodes" } }
                    </button>
                    <button type="button" onclick={store.on_click(Action::TidyGraph)}>{ "Lay out afresh" }</button>
                    <button type="button" onclick={store.callback(|store, _| store.save_text(TextOf::GraphSvg, "graph.svg".into()))}>{ "Save as SVG" }</button>
                </Menu>
            </div>
            <div class="graph-frame" ref={frame} tabindex="0" role="group" {onkeydown}
                aria-label={format!("Graph of {}, {}. Arrow keys pan, plus and minus zoom, zero fits.", graph.title, graph.note)}>
                <svg class="graph" viewBox={view_box(sight)}>
                    <Figure graph={(*graph).clone()} />
                    { landmarks(&graph, camera.scale) }
                </svg>
                <p class="graph-title"><code>{ &graph.title }</code>{ " " }{ &graph.note }</p>
                if sight.width < bounds.width * 0.95 || sight.height < bounds.height * 0.95 {
                    { minimap(&graph, sight, moves) }
                }
            </div>
        </section>
    }
}

/// Frames a new graph, goes to a new selection, and keeps the focus in sight over a step.
#[hook]
fn use_following(graph: &Graph, openings: u32, width: f32, moves: UseReducerDispatcher<Camera>) {
    let Graph { bounds, start, focus, serial, selections, revision, .. } = *graph;
    let now = ((serial, openings), selections, revision, width);
    let last = use_mut_ref(|| now);
    use_effect_with(now, move |_| {
        let last = last.replace(now);
        moves.dispatch(Box::new(move |camera| match focus {
            _ if serial == 0 => camera,
            _ if last.0 != now.0 || (last.3 != width && !camera.is_moved) => camera.framed(bounds, start, focus),
            Some(focus) if last.1 != selections => camera.reading(focus, bounds),
            Some(focus) if last.2 != revision => camera.showing(focus, bounds),
            _ if camera.sight().meets(bounds) => camera,
            _ => camera.framed(bounds, start, focus),
        }));
    });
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
            moves.dispatch(Box::new(move |camera| camera.at((x, y))));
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

/// Names the groups while their own labels are too small to read.
fn landmarks(graph: &Graph, scale: f32) -> Html {
    let named =
        graph.landmarks.iter().filter(|(frame, _)| scale < FAR_SCALE && frame.height * scale >= LANDMARK_PIXELS);
    let landmark = |(frame, name): &(Rect, String)| {
        let (gap, bottom) = (4.0 / scale, frame.y + frame.height);
        let x = frame.x + frame.width + gap;
        html! {
            <>
                <path d={format!("M{x} {}h{gap}V{bottom}H{x}", frame.y)} />
                { view_text("", x + 2.5 * gap, frame.centre().1 + gap, name) }
            </>
        }
    };
    html! { <g class="landmarks" font-size={(11.0 / scale).to_string()}>{ named.map(landmark).collect::<Html>() }</g> }
}
