//! The primitives of bytecode, read from a range of the file.

use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Damaged,
    /// Well formed, for all we know, but in an encoding that we lack.
    Unknown,
    OverLimit,
}

#[derive(Debug, PartialEq, Eq)]
pub struct BytecodeError {
    pub(super) fault: Fault,
    pub(super) offset: usize,
    pub(super) cause: String,
}

impl fmt::Display for BytecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = match self.fault {
            Fault::Damaged => "is damaged or cut off",
            Fault::Unknown => "cannot be read",
            Fault::OverLimit => "is past a limit",
        };
        write!(f, "this MLIR bytecode {verdict} at byte {}: {}", self.offset, self.cause)
    }
}

pub type Decoded<T> = Result<T, BytecodeError>;

#[derive(Clone, Copy, Default)]
pub struct Reader<'a> {
    rest: &'a [u8],
    /// Of `rest`, in the file.
    offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8], range: Range<usize>) -> Self {
        Self { offset: range.start, rest: &file[range] }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[cold]
    pub fn error(&self, fault: Fault, cause: &dyn fmt::Display) -> BytecodeError {
        BytecodeError { fault, offset: self.offset, cause: cause.to_string() }
    }

    pub fn damaged(&self, cause: impl fmt::Display) -> BytecodeError {
        self.error(Fault::Damaged, &cause)
    }

    pub fn unknown(&self, cause: impl fmt::Display) -> BytecodeError {
        self.error(Fault::Unknown, &cause)
    }

    /// Splits off the next `len` bytes.
    pub fn take(&mut self, len: u64) -> Decoded<Self> {
        let Some((taken, rest)) = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len)) else {
            return Err(self.damaged(format_args!("a part of length {len} has only {} left for it", self.rest.len())));
        };
        let taken = Self { rest: taken, offset: self.offset };
        *self = Self { rest, offset: self.offset + taken.rest.len() };
        Ok(taken)
    }

    /// Splits off a length and that many bytes.
    pub fn blob(&mut self) -> Decoded<Self> {
        let len = self.unsigned()?;
        self.take(len)
    }

    pub fn byte(&mut self) -> Decoded<u8> {
        Ok(self.take(1)?.rest[0])
    }

    pub fn bool(&mut self) -> Decoded<bool> {
        Ok(self.byte()? != 0)
    }

    /// The trailing zeros of the first byte count the bytes that follow. The bits above them and their closing one
    /// are the value, in little-endian order.
    pub fn unsigned(&mut self) -> Decoded<u64> {
        let first = self.byte()?;
        if first & 1 == 1 {
            return Ok((first >> 1).into());
        }
        let extra = first.trailing_zeros();
        let high = self.take(extra.into())?.rest.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (extra + 1) })
    }

    /// In zigzag encoding.
    pub fn signed(&mut self) -> Decoded<i64> {
        let (magnitude, is_negative) = self.flagged()?;
        Ok(if is_negative { !magnitude } else { magnitude } as i64)
    }

    /// A number whose lowest bit is a flag.
    pub fn flagged(&mut self) -> Decoded<(u64, bool)> {
        self.unsigned().map(|value| (value >> 1, value & 1 == 1))
    }

    /// The length of a list. Each item takes a byte at least, so it is safe to allocate for.
    pub fn count(&mut self) -> Decoded<usize> {
        let count = self.unsigned()?;
        self.plausible(count)
    }

    pub fn plausible(&self, count: u64) -> Decoded<usize> {
        if count > self.rest.len() as u64 {
            return Err(self.damaged(format_args!("a list of {count} items cannot fit in what is left")));
        }
        Ok(count as usize)
    }

    pub fn signed_list(&mut self) -> Decoded<Vec<i64>> {
        (0..self.count()?).map(|_| self.signed()).collect()
    }

    pub fn index_below(&self, index: u64, len: usize, what: &str) -> Decoded<usize> {
        if index >= len as u64 {
            return Err(self.damaged(format_args!("{what} {index} is named, but there are only {len}")));
        }
        Ok(index as usize)
    }

    /// Reads an index, and gives that item of the table.
    pub fn item_of<'t, T>(&mut self, table: &'t [T], what: &str) -> Decoded<&'t T> {
        let index = self.unsigned()?;
        Ok(&table[self.index_below(index, table.len(), what)?])
    }

    /// Reads a section: its id, and its contents. Alignment counts from `origin`.
    pub fn section(&mut self, origin: usize) -> Decoded<(u8, Self)> {
        let (id, len) = (self.byte()?, self.unsigned()?);
        if id & 0x80 != 0 {
            let alignment = self.unsigned()?;
            if !alignment.is_power_of_two() {
                return Err(self.damaged(format_args!("the alignment {alignment} is not a power of two")));
            }
            self.take(((self.offset - origin) as u64).wrapping_neg() & (alignment - 1))?;
        }
        Ok((id & 0x7f, self.take(len)?))
    }

    pub fn expect_end(&self, what: &str) -> Decoded<()> {
        if self.is_empty() { Ok(()) } else { Err(self.damaged(format_args!("{what} has bytes left over"))) }
    }
}
