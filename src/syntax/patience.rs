//! Stops asking a cache for a while once it mostly misses, as where each op has a type of its own.

/// By how many the misses may outnumber the hits.
const PATIENCE: u32 = 256;
const PAUSE_TURNS: u32 = 4096;

#[derive(Default)]
pub struct Patience {
    misses: u32,
    pause: u32,
}

impl Patience {
    /// Takes a turn.
    #[inline]
    pub fn is_worth_asking(&mut self) -> bool {
        self.pause = self.pause.saturating_sub(1);
        self.pause == 0
    }

    #[inline]
    pub fn note_hit(&mut self) {
        self.misses = self.misses.saturating_sub(1);
    }

    pub fn note_miss(&mut self) {
        self.misses += 1;
        if self.misses == PATIENCE {
            (self.misses, self.pause) = (0, PAUSE_TURNS);
        }
    }

    #[cfg(test)]
    pub fn give_up(&mut self) {
        self.pause = u32::MAX;
    }
}
