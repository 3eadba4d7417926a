//! Drives the workspace as the page does.
