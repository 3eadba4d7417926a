//! What a user has open, and the requests that the page makes of it.

pub mod protocol;
