//! The verdicts on some properties, and how they print.

use std::fmt::{self, Debug, Display, Formatter};

use super::properties::Claim;
use crate::bfs::questions::trace::{counted, write_trace};
use crate::error::Error;
use crate::path::Path;

/// What a search has shown about a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// It is true of the whole space.
    Holds,
    /// It is false of the whole space.
    Fails,
    /// `within` or a limit cut the search before either was shown.
    Undecided,
}

/// One property's part of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<T, A> {
    name: String,
    verdict: Verdict,
    trace: Option<Path<T, A>>,
}

impl<T, A> Finding<T, A> {
    /// `trace` leads to a witness. Without one, only a search of the whole space decides.
    pub(super) fn new(name: &str, claim: Claim, trace: Option<Path<T, A>>, is_whole: bool) -> Self {
        let verdict = match (claim, &trace) {
            (_, None) if !is_whole => Verdict::Undecided,
            (Claim::Sometimes, Some(_)) => Verdict::Holds,
            (Claim::Sometimes, None) => Verdict::Fails,
            (Claim::Always | Claim::NoDeadlock, Some(_)) => Verdict::Fails,
            (Claim::Always | Claim::NoDeadlock, None) => Verdict::Holds,
        };
        Self {
            name: name.into(),
            verdict,
            trace,
        }
    }

    /// The property's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the property holds.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// A shortest path to the state that decided the property, if one did: a state that breaks an
    /// `always`, a deadlock, or a state that satisfies a `sometimes`.
    pub fn trace(&self) -> Option<&Path<T, A>> {
        self.trace.as_ref()
    }
}

/// What [`verify`](crate::Query::verify) found, with states `T` and actions `A`.
///
/// It prints a line for each property, and below one that fails its trace:
///
/// ```
/// use statesearch::{Bfs, Properties, Verdict, from_fn};
///
/// let properties = Properties::new()
///     .always("is never six", |&n| n != 6)
///     .always("is never zero", |&n| n != 0);
/// let mut bfs = Bfs::new(from_fn(|&n: &u32| [n + 1, n * 3]));
/// let report = bfs.start(1).within(5).verify(&properties)?;
///
/// assert_eq!(report.finding("is never six").unwrap().verdict(), Verdict::Fails);
/// assert_eq!(report.to_string(), "\
/// is never six: fails after 2 moves
///     0. 1
///     1. 2
///     2. 6
/// is never zero: undecided within 5 moves");
/// # Ok::<(), statesearch::Error>(())
/// ```
#[must_use = "a property that fails is no error, so look at the report"]
pub struct Report<T, A> {
    findings: Vec<Finding<T, A>>,
    cut: Option<Cut>,
}

/// What ended a search while some property was undecided.
#[derive(Debug)]
pub(super) enum Cut {
    Within(usize),
    Limit(Error),
}

impl<T, A> Report<T, A> {
    pub(super) fn new(findings: Vec<Finding<T, A>>, cut: Option<Cut>) -> Self {
        Self { findings, cut }
    }

    /// Whether every property holds. One that is undecided does not.
    pub fn all_hold(&self) -> bool {
        let mut verdicts = self.findings.iter().map(Finding::verdict);
        verdicts.all(|verdict| verdict == Verdict::Holds)
    }

    /// A finding for each property, in their order.
    pub fn findings(&self) -> &[Finding<T, A>] {
        &self.findings
    }

    /// The finding for the property with this name, if there is one.
    pub fn finding(&self, name: &str) -> Option<&Finding<T, A>> {
        self.findings.iter().find(|finding| finding.name == name)
    }

    /// The limit that left some property undecided, if one did. The query can then resume.
    pub fn stopped_by(&self) -> Option<&Error> {
        match &self.cut {
            Some(Cut::Limit(error)) => Some(error),
            _ => None,
        }
    }
}

impl<T: Debug, A: Debug> Report<T, A> {
    fn write_verdict(&self, f: &mut Formatter<'_>, finding: &Finding<T, A>) -> fmt::Result {
        let moves = |count| counted(count, "move");
        match (finding.verdict, &finding.trace, &self.cut) {
            (Verdict::Holds, None, _) => write!(f, "holds"),
            (Verdict::Holds, Some(trace), _) => write!(f, "holds after {}", moves(trace.moves())),
            (Verdict::Fails, None, _) => write!(f, "fails, as no such state can be reached"),
            (Verdict::Fails, Some(trace), _) => {
                write!(f, "fails after {}", moves(trace.moves()))?;
                write_trace(f, trace)
            }
            (Verdict::Undecided, _, Some(Cut::Within(depth))) => {
                write!(f, "undecided within {}", moves(*depth))
            }
            (Verdict::Undecided, _, Some(Cut::Limit(error))) => write!(f, "undecided ({error})"),
            (Verdict::Undecided, _, None) => write!(f, "undecided"),
        }
    }
}

impl<T: Debug, A: Debug> Display for Report<T, A> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, finding) in self.findings.iter().enumerate() {
            let separator = if at == 0 { "" } else { "\n" };
            write!(f, "{separator}{}: ", finding.name)?;
            self.write_verdict(f, finding)?;
        }
        Ok(())
    }
}

// `unwrap_err` and `dbg!` print this form, and a person reads it too.
impl<T: Debug, A: Debug> Debug for Report<T, A> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
