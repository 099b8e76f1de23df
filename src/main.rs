//! The `statscript` program.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

/// Columns come from mimalloc, whose huge pages make them far cheaper to fill. Small things come
/// from the system, because a huge page for each size of them would triple a small job's memory.
struct BySize;

impl BySize {
    fn allocator(size: usize) -> &'static dyn GlobalAlloc {
        if size >= 1 << 17 { &MiMalloc } else { &System }
    }
}

// SAFETY: a block is freed with the size that it was allocated with, so by the allocator that made
// it. The default `realloc` goes through `alloc` and `dealloc`.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { Self::allocator(layout.size()).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { Self::allocator(layout.size()).alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { Self::allocator(layout.size()).dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: BySize = BySize;

fn main() -> std::process::ExitCode {
    statscript::cli::main()
}
