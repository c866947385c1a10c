//! The options that every example takes.

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use statesearch::{Limits, Ranked};
use sysinfo::System;

use super::control_group;
use super::exit::Failure;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Stop a search that needs more memory, such as 512M or 2G [default: half of what is available]
    #[arg(long, value_name = "SIZE", value_parser = binary_size)]
    memory: Option<u64>,
    /// Stop after searching this long in all, such as 10s or 2h
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Print statistics on standard error
    #[arg(long)]
    stats: bool,
    #[arg(skip)]
    first_search: OnceCell<Instant>,
}

/// Where a search in memory keeps the states that it has seen.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Store {
    /// A hash table of the states that are reached
    Hashed,
    /// A bit for every state that there could be
    Dense,
}

fn binary_size(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text)
}

/// The other half is for the input, the answer and the machine's other work.
static HALF_OF_AVAILABLE: LazyLock<u64> =
    LazyLock::new(|| available_memory().map_or(u64::MAX, |bytes| bytes / 2));

/// `None` where the system does not say.
fn available_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let on_machine = NonZero::new(system.available_memory())?.get();
    let in_group = control_group::memory_left(Path::new("/")).unwrap_or(u64::MAX);
    Some(on_machine.min(in_group))
}

impl Options {
    /// The limits for the next search. All searches of a run share `--time`.
    pub fn limits(&self) -> Limits {
        self.given_limits().memory(self.memory())
    }

    /// The same with no default for memory, for an engine that has its own.
    pub fn given_limits(&self) -> Limits {
        let spent = self.first_search.get_or_init(Instant::now).elapsed();
        let limits = self.time.map_or_else(Limits::new, |time| {
            Limits::new().time(time.saturating_sub(spent))
        });
        self.memory.into_iter().fold(limits, Limits::memory)
    }

    /// For work that takes no limits.
    pub fn check_time(&self) -> Result<(), Failure> {
        let spent = self.first_search.get_or_init(Instant::now).elapsed();
        if self.time.is_some_and(|time| spent >= time) {
            return Err(Failure::out_of_time());
        }
        Ok(())
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| *HALF_OF_AVAILABLE)
    }

    /// Dense is the faster, if its bitset leaves room for the search. A huge bitset is mostly unused.
    pub fn default_store(&self, space: &impl Ranked) -> Store {
        if space.rank_count() / 8 <= (self.memory() / 4).min(1 << 30) {
            Store::Dense
        } else {
            Store::Hashed
        }
    }

    /// Prints a line for `--stats`.
    pub fn report(&self, stats: impl Display) {
        if self.stats {
            let _ = writeln!(io::stderr(), "{stats}");
        }
    }
}
