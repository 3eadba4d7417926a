//! Runs the engine in a Web Worker.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Date};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::blob_reader::read;
use super::wire::FromWorker;
use crate::workspace::Workspace;
use crate::workspace::protocol::{Request, Response};

const PROGRESS_INTERVAL_MS: f64 = 80.0;

/// Answers the page's requests until the page ends the worker.
pub fn run_worker() {
    std::panic::set_hook(Box::new(|panic| post(&FromWorker::Died(panic.to_string()))));
    let workspace = Rc::new(RefCell::new(Workspace::new()));
    // The page waits for each answer, so requests never overtake each other.
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let workspace = workspace.clone();
        spawn_local(async move {
            let response = match receive(&event.data().unchecked_into()).await {
                Ok(request) => answer(&mut workspace.borrow_mut(), request),
                Err(cause) => Response::Failed(cause),
            };
            post(&FromWorker::Response(response));
        });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&FromWorker::Ready);
}

fn answer(workspace: &mut Workspace, request: Request) -> Response {
    let mut last_report = Date::now();
    workspace.handle(request, &mut |progress| {
        if Date::now() - last_report >= PROGRESS_INTERVAL_MS {
            last_report = Date::now();
            post(&FromWorker::Progress(progress));
        }
    })
}

async fn receive(message: &Array) -> Result<Request, String> {
    let mut request: Request = serde_wasm_bindgen::from_value(message.get(0)).map_err(|error| error.to_string())?;
    for (file, blob) in request.files_mut().into_iter().zip(message.iter().skip(1)) {
        read(file, blob.unchecked_ref()).await?;
    }
    Ok(request)
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &FromWorker) {
    let scope = scope();
    scope.post_message(&message.pack(scope.name() == "plain")).expect_throw("plain data can be posted");
}
