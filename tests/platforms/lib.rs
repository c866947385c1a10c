//! A few searches with known answers, which `.ci/platforms` runs on other targets. Miri is slow, so
//! `.ci/miri` runs only those in `buffers`.
#![cfg(test)]

mod buffers;
#[cfg(not(miri))]
mod clock;
#[cfg(not(miri))]
mod engines;
#[cfg(feature = "system")]
mod system;
