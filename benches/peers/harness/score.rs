//! What a contestant found, and what that took.

use std::collections::HashMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    States(u64),
    /// The lengths or costs of all answers, added up.
    Total(u64),
    Classes(u64),
    /// Calls of the successor function, for work whose result cannot be compared.
    Expansions(u64),
    /// Preparation for other work.
    Nothing,
}

impl Found {
    /// Whether it must be the same for all contestants of a row.
    fn is_answer(self) -> bool {
        matches!(self, Self::States(_) | Self::Total(_))
    }

    fn parse(text: &str) -> Option<Self> {
        if text == "Nothing" {
            return Some(Self::Nothing);
        }
        let (kind, count) = text.strip_suffix(')')?.split_once('(')?;
        let count = count.parse().ok()?;
        match kind {
            "States" => Some(Self::States(count)),
            "Total" => Some(Self::Total(count)),
            "Classes" => Some(Self::Classes(count)),
            "Expansions" => Some(Self::Expansions(count)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Score {
    pub seconds: f64,
    /// The growth of the resident set.
    pub bytes: f64,
    /// Minor page faults, of which a warm allocator leaves next to none.
    pub faults: f64,
    pub found: Found,
}

impl Score {
    /// Takes the time and faults of a later run if it was quicker. The memory
    /// stays that of the first, since later ones may reuse its pages.
    pub fn improve(&mut self, later: Self) {
        assert_eq!(self.found, later.found, "two runs disagree");
        if later.seconds < self.seconds {
            self.seconds = later.seconds;
            self.faults = later.faults;
        }
    }

    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        Some(Self {
            seconds: words.next()?.parse().ok()?,
            bytes: words.next()?.parse().ok()?,
            faults: words.next()?.parse().ok()?,
            found: Found::parse(words.next()?)?,
        })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.seconds, self.bytes)?;
        write!(f, "{} {:?}", self.faults, self.found)
    }
}

/// For each row, the best score of each contestant, in the order of entry.
#[derive(Default)]
pub struct Scores(HashMap<&'static str, Vec<(&'static str, Score)>>);

impl Scores {
    /// Panics if the contestant disagrees with the first of its row.
    pub fn record(&mut self, row: &'static str, contestant: &'static str, score: Score) {
        let scores = self.0.entry(row).or_default();
        if let Some((peer, expected)) = scores.first()
            && score.found.is_answer()
        {
            assert_eq!(
                score.found, expected.found,
                "{contestant} disagrees with {peer} on {row}"
            );
        }
        match scores.iter_mut().find(|(name, _)| *name == contestant) {
            Some((_, best)) => best.improve(score),
            None => scores.push((contestant, score)),
        }
    }

    pub fn of_row(&self, row: &str) -> &[(&'static str, Score)] {
        self.0.get(row).map_or(&[], Vec::as_slice)
    }

    pub fn seconds(&self, row: &str, contestant: &str) -> Option<f64> {
        let mut scores = self.of_row(row).iter();
        let (_, score) = scores.find(|(name, _)| *name == contestant)?;
        Some(score.seconds)
    }
}
