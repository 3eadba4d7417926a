//! A pass's options, as in `canonicalize{top-down=false max-iterations=3}`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    Bool,
    Int,
    Float,
    Text,
    /// Comma-separated; giving the option again adds to it.
    List,
    Choice(&'static [&'static str]),
    /// The original has it and opscope does not. Any value but the default is refused by name.
    Unsupported,
}

#[derive(Debug)]
pub struct OptionDef {
    pub name: &'static str,
    pub kind: OptionKind,
    pub default: &'static str,
    pub summary: &'static str,
}

impl OptionDef {
    pub const fn new(name: &'static str, kind: OptionKind, default: &'static str, summary: &'static str) -> Self {
        Self { name, kind, default, summary }
    }

    fn check(&self, value: &str) -> Result<(), String> {
        let wanted = match self.kind {
            OptionKind::Bool if parse_bool(value).is_none() => "true or false".to_owned(),
            OptionKind::Int if value.parse::<i64>().is_err() => "an integer".to_owned(),
            OptionKind::Float if value.parse::<f64>().is_err() => "a number".to_owned(),
            OptionKind::Choice(choices) if !choices.contains(&value) => format!("one of {}", choices.join(", ")),
            OptionKind::Unsupported if value != self.default => {
                return Err(format!("the option '{}' is not supported", self.name));
            }
            _ => return Ok(()),
        };
        Err(format!("the option '{}' takes {wanted}, not '{value}'", self.name))
    }
}

/// Values that have been checked against the pass's definitions.
#[derive(Clone, Debug, Default)]
pub struct Options {
    defs: &'static [OptionDef],
    given: Vec<(&'static str, String)>,
    /// What the pass needs besides the pipeline's text, such as a user's patterns.
    pub supplied: Option<std::sync::Arc<dyn std::any::Any + Send + Sync>>,
}

impl Options {
    pub fn parse(defs: &'static [OptionDef], text: &str) -> Result<Self, String> {
        let mut given = Vec::new();
        for item in split_outside_brackets(text, char::is_whitespace) {
            let (name, value) = item.split_once('=').map_or((item, None), |(name, value)| (name, Some(value)));
            let Some(def) = defs.iter().find(|def| def.name == name) else {
                let hint = super::pipeline::suggestion(name, defs.iter().map(|def| def.name));
                return Err(format!("no such option '{name}'{hint}"));
            };
            let is_switch = matches!(def.kind, OptionKind::Bool | OptionKind::Unsupported);
            let value = value.map_or(if is_switch { "true" } else { "" }, unquote);
            def.check(value)?;
            given.push((def.name, value.to_owned()));
        }
        Ok(Self { defs, given, supplied: None })
    }

    pub fn text(&self, name: &str) -> &str {
        let given = self.given.iter().rev().find(|(given, _)| *given == name).map(|(_, value)| value.as_str());
        given.or_else(|| Some(self.defs.iter().find(|def| def.name == name)?.default)).unwrap_or_default()
    }

    pub fn flag(&self, name: &str) -> bool {
        parse_bool(self.text(name)).unwrap_or_default()
    }

    pub fn int(&self, name: &str) -> i64 {
        self.text(name).parse().unwrap_or_default()
    }

    pub fn float(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or_default()
    }

    pub fn list(&self, name: &str) -> Vec<&str> {
        let given = self.given.iter().filter(|(given, _)| *given == name);
        let mut texts: Vec<&str> = given.map(|(_, value)| value.as_str()).collect();
        if texts.is_empty() {
            texts.push(self.text(name));
        }
        texts.into_iter().flat_map(list_items).map(unquote).collect()
    }
}

fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "1" | "" => Some(true),
        "false" | "False" | "FALSE" | "0" => Some(false),
        _ => None,
    }
}

fn unquote(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(text)
}

/// The characters that lie outside all quotes and braces, with their offsets. A closing brace counts as outside.
pub(super) fn outer_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote) = (0usize, None);
    text.char_indices().filter(move |&(_, c)| {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '{') => depth += 1,
            (None, '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && quote.is_none()
    })
}

/// An item may be a pipeline, with commas of its own.
fn list_items(text: &str) -> Vec<&str> {
    let mut depth = 0usize;
    split_outside_brackets(text, |c| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

fn split_outside_brackets(text: &str, mut is_separator: impl FnMut(char) -> bool) -> Vec<&str> {
    let (mut items, mut start) = (Vec::new(), 0);
    for (at, separator) in outer_characters(text).filter(|&(_, c)| is_separator(c)) {
        items.push(text[start..at].trim());
        start = at + separator.len_utf8();
    }
    items.push(text[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}
