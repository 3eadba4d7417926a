//! Reads a query, and checks that each call fits what the one before it gives.

use super::functions::{FUNCTIONS, Function, Takes};
use super::{Arguments, Calls, Kind, Query};
use crate::rewrite::suggestion;

const MAX_CALLS: usize = 64;

#[derive(Debug, PartialEq, Eq)]
pub struct QueryError {
    /// Byte offset in the query.
    pub at: usize,
    pub message: String,
}

impl std::fmt::Display for QueryError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "query:1:{}: {}", self.at + 1, self.message)
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    call_count: usize,
}

pub fn parse(text: &str) -> Result<Query, QueryError> {
    let mut reader = Reader { text, rest: text.trim_start(), call_count: 0 };
    let (mut calls, mut kind) = (Vec::new(), None);
    loop {
        let function = reader.function(kind)?;
        let given = function.gives.or(kind).unwrap_or(Kind::Op);
        calls.push((function, reader.arguments(function, given)?));
        if reader.rest.is_empty() {
            return Ok(Query { calls, kind: given });
        }
        reader.expect(".")?;
        kind = Some(given);
    }
}

/// The calls that can follow something of this kind, or start a query.
pub(super) fn functions_on(kind: Option<Kind>) -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter().filter(move |function| kind.map_or(function.on.is_empty(), |kind| function.on.contains(&kind)))
}

impl<'a> Reader<'a> {
    fn error(&self, message: String) -> QueryError {
        QueryError { at: self.text.len() - self.rest.len(), message }
    }

    fn take(&mut self, len: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.take(token.len()).is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<(), QueryError> {
        if self.eat(token) { Ok(()) } else { Err(self.error(format!("expected '{token}'"))) }
    }

    fn function(&mut self, kind: Option<Kind>) -> Result<&'static Function, QueryError> {
        self.call_count += 1;
        if self.call_count > MAX_CALLS {
            return Err(self.error(format!("the query is past the limit of {MAX_CALLS} calls")));
        }
        if self.rest.starts_with('!') {
            return Err(self.error("to negate a filter, put it in not(…)".into()));
        }
        let len = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let name = &self.rest[..len];
        // MLIR has both `getOperands()` and `getOperand(n)`.
        let is_named = |function: &&Function| {
            function.name == name
                || (function.takes == Takes::OptionalNumber && function.name.strip_suffix('s') == Some(name))
        };
        let message = match (functions_on(kind).find(is_named), FUNCTIONS.iter().find(is_named), kind) {
            (Some(function), ..) => {
                self.take(len);
                return Ok(function);
            }
            (_, _, None) => "a query starts with op(\"name\") or value(\"%name\")".to_owned(),
            (_, Some(function), _) if function.on.is_empty() => format!("{name}() can only start a query"),
            (_, Some(function), Some(kind)) => {
                let wanted: Vec<String> = function.on.iter().map(|kind| format!("{}s", kind.noun())).collect();
                format!("{name}() works on {}, but what comes before it gives {}s", wanted.join(" or "), kind.noun())
            }
            _ if name.is_empty() => "expected a call, such as getUsers()".to_owned(),
            _ => format!(
                "there is no '{name:.80}'{}",
                suggestion(name, functions_on(kind).map(|function| function.name))
            ),
        };
        Err(self.error(message))
    }

    fn filters(&mut self, kind: Kind) -> Result<Calls, QueryError> {
        let mut calls = Vec::new();
        while calls.is_empty() || self.eat(".") {
            let misfit = self.error("not() takes filters, such as isa(\"name\") or hasOneUse()".into());
            if self.rest.starts_with(')') {
                return Err(misfit);
            }
            let function =
                Some(self.function(Some(kind))?).filter(|function| function.gives.is_none()).ok_or(misfit)?;
            calls.push((function, self.arguments(function, kind)?));
        }
        Ok(calls)
    }

    fn arguments(&mut self, function: &Function, kind: Kind) -> Result<Arguments, QueryError> {
        let mut arguments = Arguments::default();
        self.expect("(")?;
        match function.takes {
            Takes::Nothing => {}
            Takes::OptionalNumber if self.rest.starts_with(')') => {}
            Takes::OptionalNumber => arguments.range = Some(self.number().map(|number| number..=number)?),
            Takes::Comparison => arguments.range = Some(self.comparison()?),
            Takes::TextAndNumber => {
                arguments.texts.push(self.string()?.to_owned());
                self.expect(",")?;
                arguments.range = Some(self.number().map(|number| number..=number)?);
            }
            Takes::Filters => arguments.filters = self.filters(kind)?,
            Takes::Texts(least, most) => {
                while arguments.texts.len() < least || (arguments.texts.len() < most && !self.rest.starts_with(')')) {
                    if !arguments.texts.is_empty() {
                        self.expect(",")?;
                    }
                    arguments.texts.push(self.string()?.to_owned());
                }
            }
        }
        self.expect(")").map(|()| arguments)
    }

    fn string(&mut self) -> Result<&'a str, QueryError> {
        let quote = self
            .rest
            .chars()
            .next()
            .filter(|c| matches!(c, '"' | '\''))
            .ok_or_else(|| self.error("expected text in quotes".into()))?;
        let len = self.rest[1..].find(quote).ok_or_else(|| self.error("this quote is never closed".into()))?;
        Ok(&self.take(len + 2)[1..=len])
    }

    fn number(&mut self) -> Result<usize, QueryError> {
        let len = self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len());
        let number: u32 = self.rest[..len].parse().map_err(|_| self.error("expected a number".into()))?;
        self.take(len);
        Ok(number as usize)
    }

    fn comparison(&mut self) -> Result<std::ops::RangeInclusive<usize>, QueryError> {
        let operator = [">=", "<=", "==", ">", "<"].into_iter().find(|operator| self.eat(operator));
        let number = self.number()?;
        Ok(match (operator, number.checked_sub(1)) {
            (Some(">="), _) => number..=usize::MAX,
            (Some(">"), _) => number.saturating_add(1)..=usize::MAX,
            (Some("<="), _) => 0..=number,
            (Some("<"), Some(below)) => 0..=below,
            (Some("<"), None) => return Err(self.error("nothing has fewer than 0 uses".into())),
            _ => number..=number,
        })
    }
}
