//! A small value for each op.

use super::Op;

const PAGE: usize = 1024;

/// Indexed by op number, in pages made on demand, so that a pass on one function does not pay for the whole module.
#[derive(Default)]
pub struct OpTable<T>(Vec<Option<Box<[T; PAGE]>>>);

impl<T: Copy + Default> OpTable<T> {
    #[inline]
    pub fn get(&self, op: Op) -> T {
        let number = op.number() as usize;
        self.0.get(number / PAGE).and_then(Option::as_ref).map_or_else(T::default, |page| page[number % PAGE])
    }

    #[inline]
    pub fn entry(&mut self, op: Op) -> &mut T {
        let number = op.number() as usize;
        if self.0.len() <= number / PAGE {
            self.0.resize(number / PAGE + 1, None);
        }
        &mut self.0[number / PAGE].get_or_insert_with(|| Box::new([T::default(); PAGE]))[number % PAGE]
    }
}
