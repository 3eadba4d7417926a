//! What an input may ask for. Past a limit it is refused, by name; `docs/limits.md` lists them.

/// The longest text that is read as one module, after any decompression.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// How deep regions may nest, and likewise types, attributes, locations and affine expressions.
/// Walks over these recurse, and a browser's call stack is small and fixed.
pub const MAX_NESTING: usize = 200;

/// The most results of one op. `%r:N` asks for N values in a few bytes.
pub const MAX_RESULTS: usize = 1 << 16;

/// How many values a file may define beyond one for each of its bytes.
pub const MAX_UNWRITTEN_VALUES: usize = 1 << 20;

/// How many bytes the uses of type and attribute aliases may stand for, all together, on top of
/// `ALIAS_EXPANSION_PER_BYTE` for each byte of the file.
pub const MAX_ALIAS_EXPANSION: u64 = 1 << 26;
pub const ALIAS_EXPANSION_PER_BYTE: u64 = 64;

/// Bytecode may stand for `MAX_ALIAS_EXPANSION` bytes of text, plus this many for each of its own.
pub const BYTECODE_EXPANSION_PER_BYTE: u64 = 256;

/// The widest integer type, as in MLIR.
pub const MAX_INT_WIDTH: u32 = (1 << 24) - 1;

/// The most bits that an integer's value may need. Conversion to and from decimal is quadratic.
pub const MAX_INT_VALUE_BITS: u32 = 1 << 14;

/// The most elements of a constant that a fold may create, unless they are all equal.
pub const MAX_FOLDED_ELEMENTS: usize = 1 << 24;

/// The most scales that a pass gives one weight. A splat can have any number of channels in a few bytes.
pub const MAX_CHANNELS: usize = 1 << 20;

/// The most rewrites in one run of a pipeline.
pub const MAX_REWRITES: usize = 20_000_000;

/// The ops that one run may make, the input's included.
pub const MAX_OPS: usize = 16_000_000;

/// Likewise the operands. Each new list of them counts in full, so this stops many edits of one huge op.
pub const MAX_USES: usize = 64_000_000;

/// The ops that one run of `inline` may copy. Each level of calls can double them.
pub const MAX_INLINED_OPS: usize = 4_000_000;

/// The most memory for the record of one run, in which the page steps and from which `explain` reads.
pub const MAX_JOURNAL_BYTES: usize = 1 << 30;

/// The most dependences that a pass follows to decide which ops it can bring together.
pub const MAX_DEPENDENCES: usize = 30_000_000;

/// Past this many edges between reads of unknown resources and writes of known ones, an op orders all around it.
pub const MAX_UNKNOWN_READ_EDGES: usize = 100_000;

/// The most errors that are reported for one file.
pub const MAX_ERRORS: usize = 100;

/// The most cores in one replica of a TPU computation. A few bytes can ask for ops on each.
pub const MAX_CORES: usize = 1 << 14;

/// The most tables of users' dialects in one document. Each lookup of a name goes through them.
pub const MAX_DIALECT_TABLES: usize = 256;

/// The longest text of PDLL.
pub const MAX_PATTERN_BYTES: usize = 256 << 10;

/// How deep PDLL's expressions and calls may nest.
pub const MAX_PATTERN_NESTING: usize = 64;

/// The most ops, values, types and attributes in one pattern, with its calls inlined; likewise the most names in scope.
pub const MAX_PATTERN_PARTS: usize = 2000;

/// The most expressions in a text of PDLL, with its calls inlined.
pub const MAX_PATTERN_WORK: usize = 300_000;

/// The most ops that a pattern looks for among the users of a value, and the most users that one match tries.
pub const MAX_PATTERN_SEARCHES: usize = 16;
pub const MAX_PATTERN_TRIES: usize = 10_000;
