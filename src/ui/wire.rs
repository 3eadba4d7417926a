//! The messages between the page and its worker.
//!
//! The page posts an array: a request, then one blob for each file that the request names. A response comes back as
//! bytes in postcard's format: a screen is thousands of tokens, which would be slow to make and read as objects. A worker
//! that is named `plain` answers in objects, for scripts.

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::workspace::protocol::{Progress, Response};

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    /// The engine is loaded. Anything posted earlier would be lost.
    Ready,
    Progress(Progress),
    /// The worker is beyond use, for this cause.
    Died(String),
    #[serde(skip_deserializing)]
    Response(Response),
}

impl FromWorker {
    pub fn pack(&self, is_plain: bool) -> JsValue {
        match self {
            Self::Response(response) if !is_plain => {
                Uint8Array::from(&postcard::to_allocvec(response).expect_throw("the protocol is plain data")[..]).into()
            }
            _ => serde_wasm_bindgen::to_value(self).expect_throw("the protocol is plain data"),
        }
    }

    pub fn unpack(message: JsValue) -> Self {
        let unpacked = match message.dyn_ref::<Uint8Array>() {
            Some(bytes) => postcard::from_bytes(&bytes.to_vec()).ok().map(Self::Response),
            None => serde_wasm_bindgen::from_value(message).ok(),
        };
        unpacked.unwrap_or_else(|| Self::Died("its answer cannot be read".to_owned()))
    }
}
