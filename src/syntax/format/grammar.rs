//! The grammar that the formats of ops, types and attributes share, and their rule for blanks.

/// Formats come from users' files too, and all walks of them recurse.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Literal(&'static str),
    /// `$name`.
    Variable(&'static str),
    /// Such as `attr-dict` or `type(…)`; `custom<Name>` is one word.
    Directive(&'static str, Vec<Node>),
    /// C++ in quotes.
    Text(&'static str),
    /// `node^`.
    Anchor(Box<Node>),
    /// `(…)?` or `(…) : (…)?`.
    Optional(Vec<Node>, Vec<Node>),
    /// `oilist(… | …)`.
    Clauses(Vec<Vec<Node>>),
}

struct Reader {
    rest: &'static str,
}

pub fn read(format: &'static str) -> Result<Vec<Node>, String> {
    let mut reader = Reader { rest: format.trim_start() };
    let nodes = reader.sequence(0)?;
    if reader.rest.is_empty() { Ok(nodes) } else { Err(reader.unexpected()) }
}

impl Reader {
    fn unexpected(&self) -> String {
        format!("its format cannot be read from '{}' on", &self.rest[..self.rest.floor_char_boundary(20)])
    }

    fn take(&mut self, len: usize) -> &'static str {
        let (token, rest) = self.rest.split_at(len);
        self.rest = rest.trim_start();
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.take(token.len()).is_empty()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn word(&mut self, punctuation: &str) -> &'static str {
        self.take(self.rest.find(|c: char| !c.is_alphanumeric() && !punctuation.contains(c)).unwrap_or(self.rest.len()))
    }

    fn quoted(&mut self, quote: char) -> Result<&'static str, String> {
        let len = self.rest[1..].find(quote).ok_or_else(|| self.unexpected())?;
        Ok(&self.take(len + 2)[1..=len])
    }

    /// Commas, which only part a directive's arguments, are passed over.
    fn sequence(&mut self, depth: usize) -> Result<Vec<Node>, String> {
        let mut nodes = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with([')', '|']) {
            let node = self.node(depth + 1)?;
            nodes.push(if self.eat("^") { Node::Anchor(Box::new(node)) } else { node });
            self.eat(",");
        }
        Ok(nodes)
    }

    fn rest_of_group(&mut self, depth: usize) -> Result<Vec<Node>, String> {
        let nodes = self.sequence(depth)?;
        self.expect(")").map(|()| nodes)
    }

    fn node(&mut self, depth: usize) -> Result<Node, String> {
        if depth > MAX_DEPTH {
            return Err(format!("its format nests deeper than {MAX_DEPTH} levels"));
        }
        Ok(match self.rest.as_bytes()[0] {
            b'`' => Node::Literal(self.quoted('`')?),
            b'"' => Node::Text(self.quoted('"')?),
            b'$' if self.eat("$") => Node::Variable(self.word("_")),
            b'(' if self.eat("(") => {
                let first = self.rest_of_group(depth)?;
                let second = if self.eat(":") && self.eat("(") { self.rest_of_group(depth)? } else { Vec::new() };
                self.expect("?")?;
                Node::Optional(first, second)
            }
            _ => match self.word("_-<>") {
                "" => return Err(self.unexpected()),
                "oilist" if self.eat("(") => {
                    let mut clauses = vec![self.sequence(depth)?];
                    while self.eat("|") {
                        clauses.push(self.sequence(depth)?);
                    }
                    self.expect(")").map(|()| Node::Clauses(clauses))?
                }
                name if takes_arguments(name) && self.eat("(") => Node::Directive(name, self.rest_of_group(depth)?),
                name => Node::Directive(name, Vec::new()),
            },
        })
    }
}

/// After any other word, a parenthesis starts an optional group.
fn takes_arguments(directive: &str) -> bool {
    matches!(directive, "type" | "functional-type" | "qualified" | "ref" | "struct") || directive.starts_with("custom<")
}

/// MLIR decides where blanks go from the format alone, with these two bits of state.
#[derive(Clone, Copy)]
pub struct Spacing {
    wants_space: bool,
    follows_punctuation: bool,
}

impl Spacing {
    pub const START: Self = Self { wants_space: true, follows_punctuation: false };

    /// Whether a blank goes in front of a variable or a directive.
    pub fn before_value(&mut self) -> bool {
        let is_spaced = self.wants_space || !self.follows_punctuation;
        *self = Self::START;
        is_spaced
    }

    /// Whether a blank goes in front of the literal. `` ` ` `` is just that blank, and ``` `` ``` holds one back.
    pub fn before_literal(&mut self, literal: &str) -> bool {
        if matches!(literal, "" | " ") {
            *self = Self { wants_space: false, follows_punctuation: literal.is_empty() };
            return literal == " ";
        }
        let hugging = if self.follows_punctuation { ">)}]," } else { "<>(){}[]," };
        let is_spaced = self.wants_space && (literal.len() > 1 || !hugging.contains(literal));
        self.wants_space = literal.len() > 1 || !"<({[".contains(literal);
        self.follows_punctuation = !literal.starts_with(|c: char| c.is_alphabetic() || c == '_');
        is_spaced
    }

    /// A dictionary brings its own blank.
    pub fn after_dictionary(&mut self) {
        self.follows_punctuation = false;
    }
}
