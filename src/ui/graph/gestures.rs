//! Moves the camera as the pane is resized, dragged, pinched or scrolled.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::camera::Camera;
use crate::ui::browser::dom;

/// A press that moves less than this is a click.
const DRAG_PIXELS: f32 = 4.0;

type Point = (f32, f32);
type Moves = UseReducerDispatcher<Camera>;

/// Yew's own wheel listeners are passive, and could not stop the page's scroll.
#[hook]
pub fn use_gestures(frame: &NodeRef, moves: Moves) {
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
            let resize = EventListener::new(&dom::window(), "resize", move |_| measure());
            (pointer_listeners(&frame, moves.clone()), wheel_listener(&frame, moves), resize)
        });
        move || drop(listeners)
    });
}

fn from_middle(frame: &Element, event: &MouseEvent) -> Point {
    let area = frame.get_bounding_client_rect();
    let along = |at: i32, start: f64, length: f64| (f64::from(at) - start - length / 2.0) as f32;
    (along(event.client_x(), area.left(), area.width()), along(event.client_y(), area.top(), area.height()))
}

/// One pointer drags. With two, the graph stays under both.
fn pointer_listeners(frame: &Element, moves: Moves) -> [EventListener; 4] {
    let pressed = Rc::new(RefCell::new(Vec::<(i32, Point)>::new()));
    ["pointerdown", "pointermove", "pointerup", "pointercancel"].map(|name| {
        let (holder, pressed, moves) = (frame.clone(), pressed.clone(), moves.clone());
        EventListener::new(frame, name, move |event| {
            let event: &PointerEvent = event.unchecked_ref();
            let (id, now, mut pressed) = (event.pointer_id(), from_middle(&holder, event), pressed.borrow_mut());
            if name != "pointermove" || event.buttons() != 1 {
                let starts = name == "pointerdown" && dom::closest(event, ".graph").is_some();
                pressed.retain(|pointer| pointer.0 != id && !(starts && event.is_primary()));
                return pressed.extend(starts.then_some((id, now)));
            }
            let other = pressed.iter().find(|pointer| pointer.0 != id).map(|pointer| pointer.1);
            let Some((_, last)) = pressed.iter_mut().find(|pointer| pointer.0 == id) else { return };
            let distance = |a: Point, b: Point| (a.0 - b.0).hypot(a.1 - b.1).max(1.0);
            if !holder.has_pointer_capture(id) && distance(*last, now) < DRAG_PIXELS {
                return;
            }
            // Capturing also keeps the release from counting as a click on a node.
            holder.set_pointer_capture(id).ok();
            let last = std::mem::replace(last, now);
            let back = (last.0 - now.0, last.1 - now.1);
            moves.dispatch(Box::new(move |camera| match other {
                None => camera.panned(back),
                Some(other) => {
                    let middle = ((now.0 + other.0) / 2.0, (now.1 + other.1) / 2.0);
                    camera
                        .panned((back.0 / 2.0, back.1 / 2.0))
                        .zoomed(distance(now, other) / distance(last, other), middle)
                }
            }));
        })
    })
}

/// The wheel pans; with Ctrl, which is also how a pinch on a trackpad arrives, it zooms.
fn wheel_listener(frame: &Element, moves: Moves) -> EventListener {
    let holder = frame.clone();
    EventListener::new_with_options(frame, "wheel", EventListenerOptions::enable_prevent_default(), move |event| {
        event.prevent_default();
        let event: &WheelEvent = event.unchecked_ref();
        let (delta, offset) = ((event.delta_x() as f32, event.delta_y() as f32), from_middle(&holder, event));
        let factor = (event.ctrl_key() || event.meta_key()).then(|| (-delta.1.clamp(-40.0, 40.0) / 120.0).exp());
        moves.dispatch(Box::new(move |camera| {
            factor.map_or(camera.panned(delta), |factor| camera.zoomed(factor, offset))
        }));
    })
}
