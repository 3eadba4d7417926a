//! The built page, which `build.rs` embeds.

use super::Failure;

/// Each file's path and contents.
pub type Site = &'static [(&'static str, &'static [u8])];

static SITE: Site = include!(concat!(env!("OUT_DIR"), "/site.rs"));

pub fn embedded() -> Result<Site, Failure> {
    if SITE.is_empty() {
        return Err(Failure::input("this opscope was built without the explorer; `make build` builds one with it"));
    }
    Ok(SITE)
}
