//! mimalloc, which is quick and lean with the many small allocations of types and attributes, and huge pages for the few
//! large ones. Page faults are otherwise a sixth of the time to read a module. Huge pages for all would waste memory.

use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout};

pub struct Allocator;

/// Asks for the huge pages that lie wholly within the allocation.
#[inline]
fn with_huge_pages(start: *mut u8, size: usize) -> *mut u8 {
    const HUGE_PAGE: usize = 2 << 20;
    if size >= 2 * HUGE_PAGE && !start.is_null() {
        #[cfg(target_os = "linux")]
        // SAFETY: the range is part of the allocation, and the advice leaves its contents alone. It may be refused.
        unsafe {
            let skipped = start.align_offset(HUGE_PAGE);
            let len = (size - skipped) / HUGE_PAGE * HUGE_PAGE;
            let _ = rustix::mm::madvise(start.add(skipped).cast(), len, rustix::mm::Advice::LinuxHugepage);
        }
    }
    start
}

// SAFETY: each method passes its arguments on to mimalloc, and gives what that gives.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_huge_pages(unsafe { MiMalloc.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        with_huge_pages(unsafe { MiMalloc.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_huge_pages(unsafe { MiMalloc.realloc(start, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(start, layout) }
    }
}
