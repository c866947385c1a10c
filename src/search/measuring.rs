//! Finds the state with the least measure, in a scan that a limit can stop.

use super::monitor::Monitor;
use super::samples::is_beaten;
use crate::error::Error;

/// How far the scan has come.
#[derive(Debug, Default)]
pub struct Measuring {
    measured: usize,
    /// The position of the first item with the least measure so far.
    least: usize,
}

impl Measuring {
    pub fn has_begun(&self) -> bool {
        self.measured > 0
    }

    /// Returns the position of the first item with the least measure. There must be an item.
    pub fn finish<I, M: PartialOrd>(
        &mut self,
        items: &[I],
        mut measure: impl FnMut(&I) -> M,
        monitor: &mut Monitor<'_>,
    ) -> Result<usize, Error> {
        // A measure may borrow, and cannot be saved. So each call works this one out again.
        let mut least = measure(&items[self.least]);
        let measured = &items[..self.measured];
        if is_beaten(measured, self.least, |item| measure(item) < least) {
            *self = Self::default();
            least = measure(&items[0]);
        }
        for item in &items[self.measured..] {
            let value = measure(item);
            if value.partial_cmp(&least).ok_or_else(unordered)?.is_lt() {
                least = value;
                self.least = self.measured;
            }
            self.measured += 1;
            // This comes last, so that every call measures something.
            monitor.poll()?;
        }
        Ok(self.least)
    }
}

#[cold]
fn unordered() -> Error {
    Error::contract("a state's measure cannot be compared with the least so far; none may be NaN")
}
