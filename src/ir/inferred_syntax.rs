//! The text of an op whose custom syntax is unknown, with holes where names and regions go.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct InferredSyntax {
    /// What follows the op's name.
    pub pieces: Vec<KeptPiece>,
    /// For each of the op's regions, its style and by how many levels its braces are indented.
    pub regions: Vec<(KeptRegion, u8)>,
    /// The op is in generic form, which could not be read.
    pub has_quoted_name: bool,
}

impl InferredSyntax {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.pieces
            .iter()
            .filter_map(|piece| if let KeptPiece::Text(text) = piece { Some(text.as_str()) } else { None })
    }

    pub fn line_breaks(&self) -> u32 {
        self.texts().map(|text| memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KeptPiece {
    Text(String),
    Operand(u32),
    Successor(u32),
    /// A region's entry argument, declared in the op's own text.
    Argument {
        region: u32,
        index: u32,
    },
    Region(u32),
}

/// How a region is written, and where its entry arguments get their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeptRegion {
    /// In the entry block's label, if there are any.
    Plain,
    /// In the op's text.
    Declared,
    /// In the op's text, and again in the label.
    Labelled,
    /// One declaration serves this region and the earlier one of that number.
    SharesNamesWith(u32),
    NamedAfterOperands,
    /// One op in generic form, without braces.
    OneOp,
}
