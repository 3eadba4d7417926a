//! Shares work on a large module with a second thread. The page has none.

use super::{Context, Ir, Op};
use std::thread;

/// As deep as nesting allows, with the large frames of a debug build.
const STACK_BYTES: usize = 64 << 20;
/// Fewer ops or aliases are done before a thread would have paid off.
const MIN_SHARE: usize = 5000;

/// Whether a second thread should take this many ops or aliases.
#[inline]
pub fn is_worth_a_thread(share: usize) -> bool {
    cfg!(not(target_arch = "wasm32"))
        && share >= MIN_SHARE
        && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
}

/// Does `other` on a second thread, in this one's context, and `own` meanwhile. `None` if there was no thread to be had.
pub fn beside<A, B: Send>(own: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, Option<B>) {
    let context = Context::current();
    thread::scope(|scope| {
        let helper = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || context.enter(other));
        (own(), helper.ok().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })
}

impl Ir {
    /// The root's children, and where to divide them, if two threads would have fair shares.
    #[inline]
    pub fn halves(&self) -> Option<(Vec<Op>, usize)> {
        if !is_worth_a_thread(self.op_count() / 2) {
            return None;
        }
        // The reader makes an op after its contents, so its number tells how many ops there are up to its end.
        let (children, total) = (Vec::from_iter(self.children(self.root())), self.source_ops);
        let half = children.partition_point(|child| child.number() <= total / 2);
        (children[..half].last()?.number() >= total / 4).then_some((children, half))
    }
}
