//! The messages between the page and its worker.
//!
//! The page posts an array: a request, then one blob for each file that the request names.

use serde::{Deserialize, Serialize};

use crate::workspace::protocol::{Progress, Response};

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    /// The engine is loaded. Anything posted earlier would be lost.
    Ready,
    Progress(Progress),
    Response(Response),
    /// The worker is beyond use, for this cause.
    Died(String),
}
