//! Paths, limits, statistics and errors.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use statesearch::*;

fn path<S, A>(path: &Path<S, A>, owned: Path<S, A>) {
    let _: &[S] = path.states();
    let _: &[A] = path.actions();
    let _: usize = path.moves();
    let _: &S = path.end();
    let _: (Vec<S>, Vec<A>) = owned.into_parts();
}

fn limits() {
    let _: fn() -> Limits = Limits::new;
    let _: fn(Limits, u64) -> Limits = Limits::states;
    let _: fn(Limits, u64) -> Limits = Limits::memory;
    let _: fn(Limits, Duration) -> Limits = Limits::time;
    let _: fn(Limits, Cancel) -> Limits = Limits::cancel;
    let _: fn() -> Cancel = Cancel::new;
    let _: fn(&Cancel) = Cancel::cancel;
    let _: fn(&Cancel) -> bool = Cancel::is_cancelled;
}

fn stats(stats: Stats) {
    let _: u64 = stats.found;
    let _: u64 = stats.expanded;
    let _: Option<usize> = stats.depth;
    let _: u64 = stats.peak_bytes;
    let _: Duration = stats.elapsed;
}

fn error() {
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> bool = Error::is_limit;
}

/// A cast shows the order of the variants, so new ones go last.
const _: () = {
    let kinds = [
        ErrorKind::StateLimit,
        ErrorKind::MemoryLimit,
        ErrorKind::TimeLimit,
        ErrorKind::Cancelled,
        ErrorKind::Exhausted,
        ErrorKind::Failed,
        ErrorKind::BrokenContract,
        ErrorKind::Overflow,
        ErrorKind::InvalidInput,
        ErrorKind::Io,
        ErrorKind::Damaged,
        ErrorKind::NewerFormat,
        ErrorKind::Mismatch,
        ErrorKind::InUse,
        ErrorKind::Network,
        ErrorKind::Cycle,
    ];
    let mut at = 0;
    while at < kinds.len() {
        assert!(kinds[at] as usize == at);
        at += 1;
    }
};

implements!([S: Clone, A: Clone] Path<S, A>: Clone);
implements!([S: Debug, A: Debug] Path<S, A>: Debug);
implements!([S: PartialEq, A: PartialEq] Path<S, A>: PartialEq);
implements!([S: Eq, A: Eq] Path<S, A>: Eq);
implements!([S: Hash, A: Hash] Path<S, A>: Hash);
implements!([] Limits: Clone + Debug + Default);
implements!([] Cancel: Clone + Debug + Default);
implements!([] Stats: Copy + Debug + Default + Display + PartialEq);
implements!([] Error: std::error::Error + 'static);
implements!([] ErrorKind: Copy + Debug + Eq + Hash);
