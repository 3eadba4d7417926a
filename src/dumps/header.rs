//! The line that announces a dump.

use super::line::{Key, split_at_text};

/// Starts the line that is put before each log, when several are opened as one.
pub const FILE_MARK: &str = "// ===== The log ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Before,
    After,
}

impl When {
    pub fn word(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header<'a> {
    pub when: When,
    /// The pass's class, such as `CSE`.
    pub pass: &'a str,
    /// Empty if the header has none.
    pub flag: &'a str,
    /// Without their braces.
    pub options: &'a str,
    pub failed: bool,
    /// A pass printed this itself, half-way through its work.
    pub is_internal: bool,
    /// The op that the pass ran on, when the dump is of the whole module.
    pub(super) anchor: Option<Key<'a>>,
}

impl<'a> Header<'a> {
    pub fn title(&self) -> &'a str {
        if self.flag.is_empty() { self.pass } else { self.flag }
    }

    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim();
        if let Some(pass) = line.strip_prefix("IR after ") {
            let pass = pass.strip_suffix(':')?;
            let (flag, options) = split_options(pass);
            let header =
                Self { when: When::After, pass: flag, flag, options, failed: false, is_internal: false, anchor: None };
            return (!flag.contains(' ')).then_some(header);
        }
        let (lead, rest) = split_at_text(line, "IR Dump ")?;
        let (when, rest) = match rest.strip_prefix("Before") {
            Some(rest) => (When::Before, rest),
            None => (When::After, rest.strip_prefix("After")?),
        };
        let closed = rest.strip_suffix("//----- //").or_else(|| rest.strip_suffix("***"));
        let is_banner = match split_at_text(lead, "// -----//") {
            Some(("", _)) => true,
            // Output with no line break of its own can run into a header; a comment only quotes one.
            Some((chatter, _)) => closed.is_some() && !chatter.starts_with("//"),
            None => lead == "*** " || lead == "// *** ",
        };
        let header =
            is_banner.then(|| Self::parse_pass(when, closed.unwrap_or(rest).trim_start_matches(':').trim()))?;
        Some(Self { is_internal: lead.ends_with(" internal "), ..header })
    }

    /// Reads `CSE Failed (cse)` or `CSEPass Failed: cse{options}`, and then `('func.func' operation: @f)`.
    fn parse_pass(when: When, text: &'a str) -> Self {
        let (text, anchor) = split_anchor(text).map_or((text, None), |(text, anchor)| (text, Some(anchor)));
        let (text, failed_last) = split_failed(text);
        let old_style = || split_at_text(text.strip_suffix(')')?, " (");
        let new_style = split_at_text(text, ": ").filter(|(pass, _)| !pass.contains('{'));
        let (pass, flag) = new_style.or_else(old_style).unwrap_or((text.trim_end_matches(':'), ""));
        let (pass, failed) = split_failed(pass);
        let (flag, options) = split_options(flag);
        Self { when, pass, flag, options, failed: failed || failed_last, is_internal: false, anchor }
    }
}

fn split_failed(text: &str) -> (&str, bool) {
    text.strip_suffix(" Failed").map_or((text, false), |pass| (pass, true))
}

fn split_options(text: &str) -> (&str, &str) {
    let (flag, options) = text.split_once('{').unwrap_or((text, ""));
    (flag.trim(), options.strip_suffix('}').unwrap_or(options).trim())
}

fn split_anchor(text: &str) -> Option<(&str, Key<'_>)> {
    let (text, anchor) = text.strip_suffix(')').filter(|text| text.contains('\''))?.rsplit_once(" ('")?;
    let (name, rest) = anchor.split_once("' operation")?;
    Some((text.trim_end(), Key::new(name, rest.strip_prefix(": @"))))
}
