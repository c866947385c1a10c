//! What a user claims about a space.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use crate::error::{Error, ErrorKind};

/// Named claims about the states of type `T` that can be reached, for
/// [`verify`](crate::Query::verify). Their tests may borrow for `'p`, and threads share them.
///
/// ```
/// use statesearch::{Bfs, Properties, from_fn};
///
/// let countdown = from_fn(|&n: &u8| n.checked_sub(2));
/// let properties = Properties::new()
///     .always("stays even", |n| n % 2 == 0)
///     .sometimes("passes four", |&n| n == 4)
///     .no_deadlock("stops only at zero", |&n| n == 0);
///
/// let report = Bfs::new(countdown).start(10).verify(&properties)?;
/// assert!(report.all_hold(), "{report}");
/// # Ok::<(), statesearch::Error>(())
/// ```
#[must_use = "properties do nothing until a query verifies them"]
pub struct Properties<'p, T> {
    list: Vec<Property<'p, T>>,
    /// Changes with the list, so that a stopped search resumes only with the same claims.
    identity: u64,
}

/// A claim that one state can decide. Such a state is its *witness*.
pub(super) struct Property<'p, T> {
    pub name: String,
    pub claim: Claim,
    first_witness: Box<FirstAmong<'p, T>>,
}

/// It takes many states at once, so that the user's test is inlined in a loop.
type FirstAmong<'p, T> = dyn Fn(&[T]) -> Option<usize> + Send + Sync + 'p;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    Always,
    Sometimes,
    /// Only a state that has no move can be its witness.
    NoDeadlock,
}

impl<'p, T> Properties<'p, T> {
    /// No claims yet.
    pub fn new() -> Self {
        Self {
            list: Vec::new(),
            identity: 0,
        }
    }

    /// Claims that every state passes `test`. If one does not, the trace leads to the nearest.
    pub fn always(
        self,
        name: impl Into<String>,
        test: impl Fn(&T) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.with(name.into(), Claim::Always, move |state| !test(state))
    }

    /// Claims that some state passes `test`. If one does, the trace leads to the nearest.
    pub fn sometimes(
        self,
        name: impl Into<String>,
        test: impl Fn(&T) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.with(name.into(), Claim::Sometimes, test)
    }

    /// Claims that every state has a move, unless `is_proper_end` accepts it. If one has none, the
    /// trace leads to the nearest. A move from a state to itself counts as a move.
    pub fn no_deadlock(
        self,
        name: impl Into<String>,
        is_proper_end: impl Fn(&T) -> bool + Send + Sync + 'p,
    ) -> Self {
        let is_deadlock = move |state: &T| !is_proper_end(state);
        self.with(name.into(), Claim::NoDeadlock, is_deadlock)
    }

    fn with(
        mut self,
        name: String,
        claim: Claim,
        is_witness: impl Fn(&T) -> bool + Send + Sync + 'p,
    ) -> Self {
        static NEXT_IDENTITY: AtomicU64 = AtomicU64::new(1);
        self.identity = NEXT_IDENTITY.fetch_add(1, Relaxed);
        self.list.push(Property {
            name,
            claim,
            first_witness: Box::new(move |states| states.iter().position(&is_witness)),
        });
        self
    }

    pub(super) fn list(&self) -> &[Property<'p, T>] {
        &self.list
    }

    pub(super) fn identity(&self) -> u64 {
        self.identity
    }

    /// Refuses a list whose report would mislead.
    pub(super) fn validate(&self) -> Result<(), Error> {
        let refusal = |message: &str| Err(Error::new(ErrorKind::InvalidInput, message));
        if self.list.is_empty() {
            return refusal("there is no property: add `always`, `sometimes` or `no_deadlock`");
        }
        let mut names = FxHashSet::default();
        for Property { name, .. } in &self.list {
            if !names.insert(name) {
                return refusal(&format!("two properties have the name {name:?}"));
            }
        }
        Ok(())
    }
}

impl<T> Property<'_, T> {
    #[inline]
    pub fn first_witness(&self, states: &[T]) -> Option<usize> {
        (self.first_witness)(states)
    }

    pub fn has_witness(&self, state: &T) -> bool {
        self.first_witness(std::slice::from_ref(state)).is_some()
    }
}

impl<T> Default for Properties<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Properties<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let claims = self.list.iter().map(|each| (&each.name, each.claim));
        f.debug_map().entries(claims).finish()
    }
}
