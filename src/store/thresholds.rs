//! When a breadth-first search starts to batch its successors, and to use threads.

use super::index::CACHED_SLOTS;
use super::sizing::NARROW_UNDER_STRIDES;

/// These are data so that tests on small graphs can reach the code for large searches.
#[derive(Clone, Copy, Debug)]
pub struct Thresholds {
    /// Until it has expanded this many states, a search tests for the goal after each, since a
    /// needless expansion could be much of its cost. Later it tests many states at once.
    pub eager_expansions: u64,
    /// An index with strides is never batched.
    pub allows_strides: bool,
    /// A hashed search is batched once its index has more slots, and more states wait, than this.
    pub fused_slots: usize,
    pub fused_width: usize,
    /// A dense search is batched once its bitset has more bytes, and more states wait, than this.
    pub fused_bit_bytes: u64,
    pub fused_dense_width: usize,
    /// A layer of fewer states never goes to the threads.
    pub shared_width: usize,
    /// A layer goes to the threads if one thread would need this long for it.
    pub shared_layer_seconds: f64,
    /// The pool starts only once the search has taken this long.
    pub pool_start_seconds: f64,
    /// About what it costs to pass a state's successors from thread to thread.
    pub transfer_seconds: f64,
}

impl Thresholds {
    pub const TUNED: Self = Self {
        eager_expansions: 4096,
        allows_strides: true,
        fused_slots: CACHED_SLOTS,
        fused_width: 8,
        fused_bit_bytes: 4 << 20,
        fused_dense_width: NARROW_UNDER_STRIDES,
        shared_width: 16,
        shared_layer_seconds: 200e-6,
        pool_start_seconds: 5e-3,
        transfer_seconds: 25e-9,
    };

    pub const LOWEST: Self = Self {
        eager_expansions: 0,
        allows_strides: false,
        fused_slots: 0,
        fused_width: 0,
        fused_bit_bytes: 0,
        fused_dense_width: 0,
        shared_width: 2,
        shared_layer_seconds: 0.0,
        pool_start_seconds: 0.0,
        transfer_seconds: 0.0,
    };
}
