//! The clock that searches read. Bare WebAssembly has none, and `std` panics there, so on that
//! target time stands still.

/// Whether time passes.
pub const RUNS: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use stopped::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod stopped {
    use std::ops::Sub;
    use std::time::Duration;

    /// The only moment that there is.
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    pub struct Instant;

    impl Instant {
        pub fn now() -> Self {
            Self
        }

        pub fn elapsed(&self) -> Duration {
            Duration::ZERO
        }

        /// No later moment ever comes.
        pub fn checked_add(&self, _: Duration) -> Option<Self> {
            None
        }
    }

    impl Sub for Instant {
        type Output = Duration;

        fn sub(self, _: Self) -> Duration {
            Duration::ZERO
        }
    }
}
