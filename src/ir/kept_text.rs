//! The text of an op whose custom syntax is unknown, with holes where names and regions go.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeptText {
    /// What follows the op's name.
    pub pieces: Vec<KeptPiece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeptPiece {
    Text(String),
    Operand(u32),
    Successor(u32),
    /// A region's entry argument, declared in the op's own text.
    Argument { region: u32, index: u32 },
    Region(u32),
}
