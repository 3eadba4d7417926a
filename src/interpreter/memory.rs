//! Allocations with bounds and a life, for memrefs and pointers alike.
//!
//! An address is a generation (10 bits), the number of an allocation (22) and an offset (32). So it is a plain integer
//! that a program may align, store and compare, and still says what it points into. The offset starts at `BIAS`, to
//! keep an address just before an allocation its own. A dead allocation's number is reused under the next generation,
//! so an old address never comes back to life.

use super::{Datum, Machine, Outcome, Stop, StopKind, trap};
use crate::ir::Op;
use std::collections::VecDeque;

const BIAS: u64 = 1 << 30;
const NUMBER_BITS: u32 = 22;
const LAST_GENERATION: u64 = (1 << 10) - 1;
const MAX_ALLOCATION_BYTES: u64 = 2 << 30;
/// What an allocation counts for beyond its bytes.
const OVERHEAD: u64 = 96;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Heap,
    Stack,
    Global,
    Constant,
    Function(Op),
}

struct Allocation {
    /// The upper half of its addresses.
    tag: u64,
    origin: Origin,
    is_live: bool,
    bytes: Vec<u8>,
    /// 1 for each byte that holds a value.
    written: Vec<u8>,
}

#[derive(Default)]
pub struct Memory {
    /// The first has the number 1, since 0 is that of null.
    allocations: Vec<Allocation>,
    dead: VecDeque<usize>,
    allocas: Vec<u64>,
    bytes: u64,
}

fn index_of(address: u64) -> usize {
    ((address >> 32) as usize & ((1 << NUMBER_BITS) - 1)).wrapping_sub(1)
}

fn offset_of(address: u64) -> i64 {
    (address & u64::from(u32::MAX)) as i64 - BIAS as i64
}

/// `None` if that is so far that it would point into another allocation. Null may move anywhere, as in `sizeof`.
#[inline]
pub fn displaced(address: u64, bytes: i64) -> Option<u64> {
    let moved = address.wrapping_add_signed(bytes);
    (is_same_allocation(moved, address) || address >> 32 == 0).then_some(moved)
}

pub fn is_same_allocation(first: u64, second: u64) -> bool {
    first >> 32 == second >> 32
}

impl Machine<'_> {
    /// The bytes start as never written.
    pub(super) fn allocate(&mut self, size: u64, origin: Origin) -> Outcome<u64> {
        self.make_room(size.saturating_add(OVERHEAD))?;
        self.charge(size / 64)?;
        self.memory.allocate(size, origin)
    }
}

impl Memory {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn allocate(&mut self, size: u64, origin: Origin) -> Outcome<u64> {
        // Recent deaths are kept for a while, so that a trap can tell what became of them.
        let reused = if self.dead.len() > 1024 { self.dead.pop_front() } else { None };
        let index = reused.unwrap_or(self.allocations.len());
        if size >= MAX_ALLOCATION_BYTES || (index + 1) >> NUMBER_BITS != 0 {
            return Err(Stop::new(StopKind::Limit, "an allocation is 2 GiB at most, and 4 million can be live"));
        }
        let tag = reused.map_or(index as u64 + 1, |index| self.allocations[index].tag + (1 << NUMBER_BITS));
        let zeros = || vec![0; size as usize];
        let allocation = Allocation { tag, origin, is_live: true, bytes: zeros(), written: zeros() };
        match reused {
            Some(index) => self.allocations[index] = allocation,
            None => self.allocations.push(allocation),
        }
        self.bytes += size + OVERHEAD;
        let address = tag << 32 | BIAS;
        if origin == Origin::Stack {
            self.allocas.push(address);
        }
        Ok(address)
    }

    fn release(&mut self, index: usize) {
        let allocation = &mut self.allocations[index];
        self.bytes -= allocation.bytes.len() as u64 + OVERHEAD;
        (allocation.is_live, allocation.bytes, allocation.written) = (false, Vec::new(), Vec::new());
        if allocation.tag >> NUMBER_BITS < LAST_GENERATION {
            self.dead.push_back(index);
        }
    }

    pub fn free(&mut self, address: u64) -> Outcome<()> {
        let allocation = self.live(address, "frees")?;
        match (allocation.origin, offset_of(address)) {
            (Origin::Heap, 0) => self.release(index_of(address)),
            (Origin::Heap, offset) => {
                return Err(trap(format_args!("frees an address {offset} bytes into an allocation")));
            }
            (Origin::Stack, _) => return Err(trap("frees memory that is on the stack")),
            _ => return Err(trap("frees a global")),
        }
        Ok(())
    }

    pub fn allocas(&self) -> usize {
        self.allocas.len()
    }

    /// Ends the life of all stack allocations but the first `kept`.
    pub fn pop_allocas(&mut self, kept: usize) {
        while self.allocas.len() > kept
            && let Some(address) = self.allocas.pop()
        {
            self.release(index_of(address));
        }
    }

    /// Makes a global that has its value read-only.
    pub fn protect(&mut self, address: u64) {
        self.allocations[index_of(address)].origin = Origin::Constant;
    }

    pub fn function_at(&self, address: u64) -> Outcome<Op> {
        match self.live(address, "calls")?.origin {
            Origin::Function(function) if offset_of(address) == 0 => Ok(function),
            _ => Err(trap("calls a pointer that is no function")),
        }
    }

    /// The bytes from an address to the end of its allocation.
    pub fn size_from(&self, address: u64) -> Outcome<u64> {
        Ok((self.live(address, "uses")?.bytes.len() as i64 - offset_of(address)).max(0) as u64)
    }

    #[inline]
    fn live(&self, address: u64, verb: &str) -> Outcome<&Allocation> {
        match self.allocations.get(index_of(address)) {
            Some(allocation) if allocation.is_live && allocation.tag == address >> 32 => Ok(allocation),
            found => Err(dangling(found, address, verb)),
        }
    }

    /// The allocation, and the offset in it, if all the bytes are inside.
    #[inline]
    fn locate(&self, address: u64, size: u64, verb: &str) -> Outcome<(&Allocation, usize)> {
        let (allocation, offset) = (self.live(address, verb)?, offset_of(address));
        let whole = allocation.bytes.len() as u64;
        if offset as u64 > whole || size > whole - offset as u64 {
            return Err(trap(format_args!(
                "is out of bounds: it {verb} {size} bytes at offset {offset} of an allocation of {whole} bytes"
            )));
        }
        Ok((allocation, offset as usize))
    }

    #[inline]
    fn writable(&mut self, address: u64, size: u64) -> Outcome<(&mut [u8], &mut [u8])> {
        let (allocation, offset) = self.locate(address, size, "writes")?;
        if allocation.origin == Origin::Constant {
            return Err(trap("writes to a constant"));
        }
        let (allocation, range) = (&mut self.allocations[index_of(address)], offset..offset + size as usize);
        Ok((&mut allocation.bytes[range.clone()], &mut allocation.written[range]))
    }

    /// Up to eight bytes; poison unless all were written.
    #[inline]
    pub fn load(&self, address: u64, size: usize) -> Outcome<Datum> {
        let (allocation, at) = self.locate(address, size as u64, "reads")?;
        let is_written = word(&allocation.written[at..at + size]) == u64::from_ne_bytes([1; 8]) >> (64 - 8 * size);
        Ok(if is_written { Datum::Bits(word(&allocation.bytes[at..at + size])) } else { Datum::Poison })
    }

    /// Up to eight bytes.
    #[inline]
    pub fn store(&mut self, address: u64, size: usize, value: &Datum) -> Outcome<()> {
        let (bytes, written) = self.writable(address, size as u64)?;
        let (bits, mark) = if let Datum::Bits(bits) = value { (*bits, [1; 8]) } else { (0, [0; 8]) };
        set_word(bytes, bits.to_le_bytes());
        set_word(written, mark);
        Ok(())
    }

    pub fn fill(&mut self, address: u64, size: u64, byte: &Datum) -> Outcome<()> {
        if size > 0 {
            let (bytes, written) = self.writable(address, size)?;
            bytes.fill(byte.bits().unwrap_or(0) as u8);
            written.fill(matches!(byte, Datum::Bits(_)).into());
        }
        Ok(())
    }

    /// The ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, size: u64) -> Outcome<()> {
        if size > 0 {
            let (source, at) = self.locate(from, size, "reads")?;
            let copies = [&source.bytes, &source.written].map(|bytes| bytes[at..at + size as usize].to_vec());
            let (bytes, written) = self.writable(to, size)?;
            bytes.copy_from_slice(&copies[0]);
            written.copy_from_slice(&copies[1]);
        }
        Ok(())
    }
}

/// The usual sizes are spelt out, since a copy of unknown length is a call.
#[inline]
fn word(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[inline]
fn set_word(bytes: &mut [u8], word: [u8; 8]) {
    match bytes.len() {
        4 => bytes.copy_from_slice(&word[..4]),
        8 => bytes.copy_from_slice(&word),
        size => bytes.copy_from_slice(&word[..size]),
    }
}

#[cold]
fn dangling(found: Option<&Allocation>, address: u64, verb: &str) -> Box<Stop> {
    trap(match found {
        Some(dead) if dead.tag == address >> 32 && dead.origin == Origin::Stack => {
            format!("{verb} stack memory whose scope has ended")
        }
        Some(later) if later.tag >= address >> 32 => format!("{verb} memory that has been freed"),
        _ if address == 0 => format!("{verb} a null pointer"),
        _ => format!("{verb} the address {address:#x}, which is in no allocation"),
    })
}
