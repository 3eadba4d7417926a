//! The functions that a module may declare without defining. None of them reaches the host.

use super::math::find_libm;
use crate::interpreter::{Outcome, Site, cannot_run};

pub fn library_call(site: &mut Site, name: &str) -> Outcome<()> {
    let prepare = find_libm(site, name).ok_or_else(|| cannot_run(format_args!("calls @{name}, which has no body")))?;
    prepare(site)
}
