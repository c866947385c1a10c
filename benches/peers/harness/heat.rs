//! Times one contestant.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::score::{Found, Score};
use super::system;

/// How long the work of a warm row is repeated. There is at least one
/// repetition, since the first run faults its pages in.
const REPEAT_FOR: Duration = Duration::from_millis(100);

/// Takes a row's contestants, the peer first, and runs at most one of them.
pub struct Heat {
    names: Vec<&'static str>,
    chosen: Option<String>,
    /// The row decides this, and not the time that a contestant takes, or the
    /// quicker one would also get more tries and pages that are in place.
    repeats: bool,
}

impl Heat {
    pub(super) fn listing() -> Self {
        Self {
            names: Vec::new(),
            chosen: None,
            repeats: false,
        }
    }

    pub(super) fn running(contestant: &str, repeats: bool) -> Self {
        Self {
            names: Vec::new(),
            chosen: Some(contestant.into()),
            repeats,
        }
    }

    pub(super) fn into_names(self) -> Vec<&'static str> {
        self.names
    }

    pub fn enter(&mut self, name: &'static str, mut work: impl FnMut() -> Found) {
        self.enter_after(name, || (), |()| work());
    }

    /// For work that says which part of its time counts. It runs once.
    pub fn enter_self_timed(
        &mut self,
        name: &'static str,
        mut work: impl FnMut() -> (Found, Duration),
    ) {
        self.names.push(name);
        if self.chosen.as_deref() == Some(name) {
            let mut seconds = 0.0;
            let whole = score(&mut || {
                let (found, time) = work();
                seconds = time.as_secs_f64();
                found
            });
            println!("{}", Score { seconds, ..whole });
        }
    }

    /// `prepare` is neither timed nor counted as memory.
    pub fn enter_after<T>(
        &mut self,
        name: &'static str,
        prepare: impl FnOnce() -> T,
        mut work: impl FnMut(&T) -> Found,
    ) {
        self.names.push(name);
        if self.chosen.as_deref() == Some(name) {
            let prepared = prepare();
            let score = best_score(&mut || work(black_box(&prepared)), self.repeats);
            println!("{score}");
        }
    }
}

fn best_score(work: &mut dyn FnMut() -> Found, repeats: bool) -> Score {
    let mut best = score(work);
    if repeats {
        let began = Instant::now();
        while began.elapsed() < REPEAT_FOR {
            best.improve(score(work));
        }
    }
    best
}

fn score(work: &mut dyn FnMut() -> Found) -> Score {
    system::reset_peak();
    let bytes_before = system::resident_bytes();
    let faults_before = system::page_faults();
    let began = Instant::now();
    let found = black_box(work());
    let seconds = began.elapsed().as_secs_f64();
    let faults = system::page_faults() - faults_before;
    let bytes = system::peak_bytes() - bytes_before;
    Score {
        seconds,
        bytes,
        faults,
        found,
    }
}
