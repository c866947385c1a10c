//! A buffer that shrinks cannot report a refusal, so no search may shrink one.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::Duration;

use statesearch::{Bfs, Dijkstra, Limits};

use crate::helpers::{space, terrain};

thread_local! {
    static SHRINKS: Cell<u32> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        SHRINKS.set(SHRINKS.get() + u32::from(size < layout.size()));
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }
}

#[test]
fn no_buffer_shrinks_under_a_short_time_limit() {
    let map = || space(|&cell| terrain(400, cell));
    let limits = || Limits::new().time(Duration::from_millis(2));
    let mut bfs = Bfs::new(map()).limits(limits()).into_query([0]);
    let mut dijkstra = Dijkstra::new(map())
        .limits(limits())
        .into_query([0])
        .goal(|_| false);
    SHRINKS.set(0);
    while bfs.layers().is_err_and(|error| error.is_limit()) {}
    while dijkstra.cost().is_err_and(|error| error.is_limit()) {}
    assert_eq!(SHRINKS.get(), 0);
}
