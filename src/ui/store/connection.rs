//! One worker, from its start to its end.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Math};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, MessageEvent, Worker, WorkerOptions};
use yew::Callback;

use crate::ui::browser::assets;
use crate::ui::wire::FromWorker;
use crate::workspace::protocol::Request;

#[wasm_bindgen]
extern "C" {
    /// Throws where the browser offers no locks.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, on_granted: &JsValue) -> Result<js_sys::Promise, JsValue>;
}

/// Dropping it ends the worker, whatever that is doing.
pub struct Connection {
    worker: Worker,
    is_open: Rc<Cell<bool>>,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub fn start(on_message: Callback<FromWorker>) -> Option<Self> {
        let name = format!("opscope-{}", (Math::random() * 1e15) as u64);
        let options = WorkerOptions::new();
        options.set_name(&name);
        let worker = Worker::new_with_options(&assets::worker_url(), &options).ok()?;

        let is_open = Rc::new(Cell::new(true));
        let still_open = is_open.clone();
        let deliver = Callback::from(move |message| {
            if still_open.get() {
                on_message.emit(message);
            }
        });
        let report = deliver.clone();
        let errors = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref().map_or_else(|| "it could not be loaded".to_owned(), ErrorEvent::message);
            report.emit(FromWorker::Died(cause));
        });
        let messages = EventListener::new(&worker, "message", move |event| {
            let message = FromWorker::unpack(event.unchecked_ref::<MessageEvent>().data());
            if matches!(message, FromWorker::Ready) {
                watch_for_silent_end(&name, deliver.clone());
            }
            deliver.emit(message);
        });
        Some(Self { worker, is_open, _listeners: [errors, messages] })
    }

    pub fn post(&self, request: &Request, blobs: &[Blob]) {
        let message = Array::of1(&serde_wasm_bindgen::to_value(request).expect_throw("the protocol is plain data"));
        for blob in blobs {
            message.push(blob);
        }
        self.worker.post_message(&message).expect_throw("plain data can be posted");
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.is_open.set(false);
        self.worker.terminate();
    }
}

/// No event tells of a worker that the browser ends, but the lock that it holds comes free.
fn watch_for_silent_end(name: &str, deliver: Callback<FromWorker>) {
    let on_granted = Closure::once_into_js(move || deliver.emit(FromWorker::Died("the browser ended it".to_owned())));
    if let Ok(request) = request_lock(name, &on_granted) {
        // A page opened from disk may be refused locks, and then does without.
        wasm_bindgen_futures::spawn_local(async { drop(wasm_bindgen_futures::JsFuture::from(request).await) });
    }
}
