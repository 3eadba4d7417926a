//! Runs the engine in a Web Worker.

use js_sys::{Array, Date, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

use super::wire::FromWorker;
use crate::workspace::Workspace;
use crate::workspace::protocol::{InputFile, Request, Response};

const PROGRESS_INTERVAL_MS: f64 = 80.0;

/// Answers the page's requests until the page ends the worker.
pub fn run_worker() {
    std::panic::set_hook(Box::new(|panic| post(&FromWorker::Died(panic.to_string()))));
    let mut workspace = Workspace::new();
    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let response = match receive(&event.data().unchecked_into()) {
            Ok(request) => answer(&mut workspace, request),
            Err(cause) => Response::Failed(cause),
        };
        post(&FromWorker::Response(response));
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

fn receive(message: &Array) -> Result<Request, String> {
    let mut request = serde_wasm_bindgen::from_value(message.get(0)).map_err(|error| error.to_string())?;
    let files: Vec<_> = match &mut request {
        Request::Open(open) => open.files.iter_mut().chain(&mut open.against).collect(),
        Request::HtmlFile(site) => site.iter_mut().collect(),
        _ => Vec::new(),
    };
    for (file, blob) in files.into_iter().zip(message.iter().skip(1)) {
        read(file, blob.unchecked_ref())?;
    }
    Ok(request)
}

fn read(file: &mut InputFile, blob: &Blob) -> Result<(), String> {
    // In pieces, so that a large file is never in memory twice.
    const PIECE: f64 = (16 << 20) as f64;
    let InputFile { name, bytes } = file;
    let size = blob.size();
    bytes.try_reserve_exact(size as usize).map_err(|_| format!("{name} is too large for a browser tab."))?;
    while (bytes.len() as f64) < size {
        let start = bytes.len();
        let piece = blob
            .slice_with_f64_and_f64(start as f64, start as f64 + PIECE)
            .and_then(|piece| FileReaderSync::new()?.read_as_array_buffer(&piece))
            .map(|buffer| Uint8Array::new(&buffer))
            .ok()
            .filter(|piece| piece.length() > 0)
            .ok_or_else(|| format!("{name} cannot be read. If it has changed or moved, open it again."))?;
        bytes.resize(start + piece.length() as usize, 0);
        piece.copy_to(&mut bytes[start..]);
    }
    Ok(())
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &FromWorker) {
    let message = serde_wasm_bindgen::to_value(message).expect_throw("the protocol is plain data");
    scope().post_message(&message).expect_throw("plain data can be posted");
}
