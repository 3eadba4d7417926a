//! The form that all of Triton's layouts share: a map from hardware to tensor that is linear over bits.
//!
//! Each bit of a register's, lane's or warp's number, or of an offset in shared memory, has a basis: the element that
//! this bit alone leads to. Any other number leads to the XOR of its bits' bases. A basis of zeros makes copies. Who
//! holds an element is found by Gaussian elimination.

/// What a number counts, the finest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Register,
    Lane,
    Warp,
    Offset,
}

/// A number for each [`Level`].
pub type Holder = [u64; 4];

#[derive(Clone, Debug)]
pub struct LinearLayout {
    /// Powers of two.
    pub shape: Vec<u64>,
    /// By level, and then by bit.
    pub(super) bases: [Vec<Vec<u64>>; 4],
}

/// Vectors with distinct highest bits, each with the holder that leads to it.
#[derive(Default)]
pub struct Span {
    rows: Vec<(u64, Holder)>,
    /// Holders that lead to zero. XOR with any mix of them gives another holder of the same element.
    pub copies: Vec<Holder>,
}

pub fn xor(a: Holder, b: Holder) -> Holder {
    std::array::from_fn(|level| a[level] ^ b[level])
}

impl Span {
    fn reduce(&self, vector: u64, holder: Holder) -> (u64, Holder) {
        self.rows.iter().fold((vector, holder), |(vector, holder), &(row, from)| {
            if vector ^ row < vector { (vector ^ row, xor(holder, from)) } else { (vector, holder) }
        })
    }

    /// The lowest holder of the element with this row-major index.
    pub fn holder(&self, index: u64) -> Option<Holder> {
        let (rest, holder) = self.reduce(index, Holder::default());
        (rest == 0).then_some(holder)
    }
}

impl LinearLayout {
    /// One element, held once.
    pub(super) fn unit(rank: usize) -> Self {
        Self { shape: vec![1; rank], bases: Default::default() }
    }

    /// Makes a dimension `count` times as long, with further bits of `level`.
    pub(super) fn extend(&mut self, level: Level, dim: usize, count: u64) {
        for _ in 0..count.max(1).ilog2() {
            let mut basis = vec![0; self.shape.len()];
            basis[dim] = self.shape[dim];
            self.bases[level as usize].push(basis);
            self.shape[dim] *= 2;
        }
    }

    /// Has `count` times as many of `level` hold the same elements.
    pub(super) fn replicate(&mut self, level: Level, count: u64) {
        self.bases[level as usize].extend((0..count.ilog2()).map(|_| vec![0; self.shape.len()]));
    }

    /// Repeats the tile in further registers, along the dimensions in this order, until it covers the shape. What
    /// reaches past the shape wraps round.
    pub(super) fn fit(&mut self, shape: &[u64], order: &[usize]) {
        for &dim in order {
            self.extend(Level::Register, dim, shape[dim] / self.shape[dim]);
        }
        for basis in self.bases.iter_mut().flatten() {
            basis.iter_mut().zip(shape).for_each(|(index, size)| *index %= size);
        }
        self.shape = shape.to_vec();
    }

    pub(super) fn drop_repeated_registers(&mut self) {
        self.bases[Level::Register as usize].retain(|basis| basis.iter().any(|&index| index != 0));
    }

    pub fn count(&self, level: Level) -> u64 {
        1 << self.bases[level as usize].len()
    }

    /// In row-major order.
    pub fn index(&self, element: &[u64]) -> u64 {
        element.iter().zip(&self.shape).fold(0, |index, (at, size)| index * size + at)
    }

    fn vectors(&self, level: usize) -> impl Iterator<Item = u64> {
        self.bases[level].iter().map(|basis| self.index(basis))
    }

    /// Of the levels up to this one.
    pub fn span(&self, coarsest: Level) -> Span {
        let mut span = Span::default();
        for level in 0..=coarsest as usize {
            for (bit, vector) in self.vectors(level).enumerate() {
                let mut holder = Holder::default();
                holder[level] = 1 << bit;
                match span.reduce(vector, holder) {
                    (0, copy) => span.copies.push(copy),
                    row => span.rows.push(row),
                }
            }
        }
        span
    }

    /// The largest aligned block of elements that one unit above `level` holds whole: a thread's, for `Register`.
    pub fn block_within(&self, level: Level) -> Vec<u64> {
        let span = self.span(level);
        let length = |dim: usize| {
            let stride: u64 = self.shape[dim + 1..].iter().product();
            1 << (0..self.shape[dim].ilog2()).take_while(|bit| span.holder(stride << bit).is_some()).count()
        };
        (0..self.shape.len()).map(length).collect()
    }

    /// Whether each unit above `level` already holds all that it holds in the other layout.
    pub fn converts_within(&self, level: Level, other: &Self) -> bool {
        let span = self.span(level);
        let is_held = |vector| span.holder(vector).is_some();
        (0..=Level::Warp as usize).all(|at| {
            if at <= level as usize {
                return other.vectors(at).all(is_held);
            }
            self.bases[at].len() == other.bases[at].len()
                && self.vectors(at).zip(other.vectors(at)).all(|(own, wanted)| is_held(own ^ wanted))
        })
    }
}
