//! The crate's only `unsafe` code: two hints to the hardware, one allocation, and appending to a
//! list while it is read. None of it depends on what user code returns. docs/architecture.md says
//! what each is worth.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Starts loading the item at `index` into the cache. The address need not be valid.
#[inline]
pub fn prefetch<T>(items: *const T, index: usize) {
    let _address = items.wrapping_add(index);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

/// Asks Linux to back a large buffer with huge pages, which spares most page faults and TLB misses.
pub fn prefer_huge_pages<T>(_buffer: &Vec<T>) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        use std::ffi::{c_int, c_void};
        unsafe extern "C" {
            fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
        }
        const MADV_HUGEPAGE: c_int = 14;
        const PAGE: usize = 4096;

        let bytes = _buffer.capacity() * size_of::<T>();
        if bytes >= 4 << 20 {
            // Advice on part of a mapping would split it, and `realloc` could no longer move it whole.
            let lead = _buffer.as_ptr().addr() % PAGE;
            let page = _buffer.as_ptr().cast::<c_void>().wrapping_byte_sub(lead);
            // SAFETY: this advice changes neither the contents nor the validity of any memory, and
            // a range that the kernel dislikes only gives an error, which can be ignored.
            unsafe { madvise(page.cast_mut(), bytes + lead, MADV_HUGEPAGE) };
        }
    }
}

/// # Safety
/// All-zero bytes must be a valid value of the type, and its size must not be zero.
pub unsafe trait Zeroable {}
// SAFETY: these are integers, or have the representation of one.
unsafe impl Zeroable for u32 {}
// SAFETY: as above.
unsafe impl Zeroable for u64 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicU32 {}
// SAFETY: as above.
unsafe impl Zeroable for AtomicU64 {}

/// `vec![0; len]` that reports failure. The system supplies its pages only when they are touched,
/// so a small search of a huge ranked space stays small.
pub fn zeroed<T: Zeroable>(len: usize) -> Option<Vec<T>> {
    if len == 0 {
        return Some(Vec::new());
    }
    let layout = Layout::array::<T>(len).ok()?;
    // SAFETY: the layout's size is not zero.
    let start = unsafe { alloc_zeroed(layout) }.cast::<T>();
    // SAFETY: `start` comes from the global allocator with the layout of `len` values of `T`, and
    // `Zeroable` says that all of them are initialised.
    (!start.is_null()).then(|| unsafe { Vec::from_raw_parts(start, len, len) })
}

/// The end of a list, to which items can be added while its earlier ones are borrowed. It never
/// moves the list, so it takes only as many as there is room for.
#[derive(Debug)]
pub struct Appender<'a, T> {
    list: &'a mut Vec<T>,
    start: *mut T,
    /// The first `len` items are initialised, and `end` is at most the capacity.
    len: usize,
    end: usize,
}

impl<'a, T> Appender<'a, T> {
    /// An appender for up to `room` more items.
    #[inline]
    pub fn new(list: &'a mut Vec<T>, room: usize) -> Self {
        Self {
            start: list.as_mut_ptr(),
            len: list.len(),
            end: list.capacity().min(list.len().saturating_add(room)),
            list,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The whole list so far.
    #[inline]
    pub fn items(&self) -> &'a [T] {
        // SAFETY: the first `len` items are initialised. The list is borrowed for `'a`, and meanwhile
        // only the appender touches it, which writes past them and never reallocates.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.len < self.end
    }

    /// Gives up the room that is left.
    #[inline]
    pub fn close(&mut self) {
        self.end = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        assert!(self.has_room());
        // SAFETY: this place is within the capacity, and past all that is borrowed.
        unsafe { self.start.add(self.len).write(item) };
        self.len += 1;
    }
}

impl<T> Drop for Appender<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the first `len` items are initialised, and `len` is within the capacity.
        unsafe { self.list.set_len(self.len) };
    }
}
