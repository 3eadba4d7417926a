//! The built page, which `build.rs` embeds.

use super::Failure;
use crate::snapshot::html::escaped;

/// Each file's path and contents.
pub type Site = &'static [(&'static str, &'static [u8])];

static SITE: Site = include!(concat!(env!("OUT_DIR"), "/site.rs"));

pub fn embedded() -> Result<Site, Failure> {
    if SITE.is_empty() {
        return Err(Failure::input("this opscope was built without the explorer; `make build` builds one with it"));
    }
    Ok(SITE)
}

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct LinkBase {
    /// Where the page's Share links lead: a hosted copy of the explorer that others can reach
    #[arg(long, value_name = "URL", value_parser = web_address)]
    base: Option<String>,
}

impl LinkBase {
    /// The page's HTML, with a tag that tells it of the base.
    pub fn add_to(&self, html: &str) -> String {
        let tag = self.base.as_deref().map(|base| format!(r#"<meta name="opscope-base" content="{}">"#, escaped(base)));
        html.replacen("</head>", &(tag.unwrap_or_default() + "</head>"), 1)
    }
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let has_host =
        ["http://", "https://"].iter().any(|scheme| text.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty()));
    if has_host { Ok(text.to_owned()) } else { Err("it must start with http:// or https://, and name a host") }
}
