//! A piece of work, and the conditions under which its contestants do it.

use std::process::{Command, Stdio};

use super::score::Score;
use super::{Heat, system};

#[derive(Clone, Copy)]
pub struct Row {
    name: &'static str,
    enter: fn(&mut Heat),
    turns: usize,
    is_warm: bool,
    is_on_request: bool,
    contestants_on_request: &'static [&'static str],
}

impl Row {
    /// Work that takes long. It gets one turn, and pays for fresh pages.
    pub const fn long(name: &'static str, enter: fn(&mut Heat)) -> Self {
        Self {
            name,
            enter,
            turns: 1,
            is_warm: false,
            is_on_request: false,
            contestants_on_request: &[],
        }
    }

    /// Work that fits the cache. It gets several turns and a warm allocator.
    pub const fn short(name: &'static str, enter: fn(&mut Heat)) -> Self {
        let mut row = Self::long(name, enter).warm();
        row.turns = 5;
        row
    }

    /// Has the allocator keep freed memory, and the work be repeated within a
    /// turn, for every contestant.
    pub const fn warm(mut self) -> Self {
        self.is_warm = true;
        self
    }

    /// Leaves the row out of a plain `cargo bench`.
    pub const fn on_request(mut self) -> Self {
        self.is_on_request = true;
        self
    }

    /// Leaves these contestants out of a plain `cargo bench`.
    pub const fn with_on_request(mut self, names: &'static [&'static str]) -> Self {
        self.contestants_on_request = names;
        self
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn turns(&self) -> usize {
        self.turns
    }

    pub fn is_warm(&self) -> bool {
        self.is_warm
    }

    pub fn is_on_request(&self) -> bool {
        self.is_on_request
    }

    pub fn has_on_request(&self, contestant: &str) -> bool {
        self.contestants_on_request.contains(&contestant)
    }

    pub fn contestants(&self) -> Vec<&'static str> {
        let mut heat = Heat::listing();
        (self.enter)(&mut heat);
        heat.into_names()
    }

    /// Runs one contestant in this process, and prints its score.
    pub fn run_here(&self, contestant: &str) {
        if self.is_warm {
            system::warm_allocator();
        }
        let mut heat = Heat::running(contestant, self.is_warm);
        (self.enter)(&mut heat);
        let names = heat.into_names();
        assert!(
            names.contains(&contestant),
            "{} has no contestant {contestant:?}; it has {names:?}",
            self.name
        );
    }

    /// Runs one contestant in a fresh process. That inherits the environment,
    /// and so any `GLIBC_TUNABLES`.
    pub fn run_apart(&self, contestant: &str) -> Score {
        let output = Command::new(std::env::current_exe().unwrap())
            .args([self.name, "--only", contestant])
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        let score = Score::parse(&String::from_utf8_lossy(&output.stdout));
        score.unwrap_or_else(|| panic!("{contestant} failed on {}", self.name))
    }
}
