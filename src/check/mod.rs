//! A test of the promises that a space makes. It is plain and slow on purpose.

mod dominance;
mod neighbours;
mod pruning;
mod violation;

pub use violation::{Checked, Contract, Violation, Violations};

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::neighbours::Neighbours;
use crate::space::{
    Arithmetic, Dominance, Packed, Pruned, Ranked, Reversible, SearchSpace, Symmetric, Undirected,
    Visitor, Weighted, from_weighted_fn, list_moves,
};
use crate::weighted::Dijkstra;

/// Equal states with different hashes can only be found by comparing all pairs, so only this many are.
const COMPARED_IN_PAIRS: usize = 2000;

/// About this many ranks are tried, of a space that says that every rank is a state.
const SAMPLED_RANKS: u64 = 100_000;

/// How many roundings two sums of the same floats may differ by, when they are added in other orders.
const ROUNDINGS: u16 = 256;

/// A failed check gives the state at fault, and what is wrong there.
type CheckResult<T> = Result<(), (T, String)>;
type Check<'c, S, T> = Box<dyn FnMut(&S, &[T]) -> CheckResult<T> + 'c>;

/// Walks a space and tests its contracts, for your own tests. Name each trait that the space has.
///
/// ```
/// use statesearch::Checker;
/// use statesearch::spaces::Tiles;
///
/// let tiles = Tiles::new(2, 3)?;
/// let checked = Checker::new(&tiles, [tiles.solved()]).ranked().undirected().packed().run()?;
/// assert_eq!((checked.states, checked.complete), (360, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a checker does nothing until it is run"]
pub struct Checker<'c, S: SearchSpace> {
    space: S,
    starts: Vec<S::State>,
    most_states: usize,
    checks: Vec<(Contract, Check<'c, S, S::State>)>,
}

/// The successors of `state`. A failure is reported once, by the check of `Contract::Successors`.
fn next_states<S: SearchSpace>(
    space: &S,
    state: &S::State,
) -> impl Iterator<Item = S::State> + use<S> {
    let moves = list_moves(space, state).unwrap_or_default();
    moves.into_iter().map(|(_, next)| next)
}

fn listed_successors<S: SearchSpace>(space: &S, state: &S::State) -> Result<Vec<S::State>, String> {
    Ok(next_states(space, state).collect())
}

fn predecessors<S: Reversible>(space: &S, state: &S::State) -> Result<Vec<S::State>, String> {
    let mut list = Vec::new();
    let mut out = Visitor::new(|(), from: Cow<'_, S::State>| list.push(from.into_owned()));
    space.predecessors(state, &mut out);
    out.finish().map_err(|error| format!("{error:#}"))?;
    Ok(list)
}

fn require(holds: bool, detail: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(detail()) }
}

impl<'c, S: SearchSpace<State: Debug + 'c>> Checker<'c, S> {
    /// A checker of what every space promises: repeatable moves, and a `Hash` that agrees with `Eq`.
    pub fn new(space: S, starts: impl IntoIterator<Item = S::State>) -> Self {
        let checker = Self {
            space,
            starts: starts.into_iter().collect(),
            most_states: 100_000,
            checks: Vec::new(),
        };
        let checker = checker.each(Contract::Successors, |space, state| {
            let moves = list_moves(space, state).map_err(|error| format!("{error:#}"))?;
            let first: Vec<_> = moves.into_iter().map(|(_, next)| next).collect();
            let second: Vec<_> = next_states(space, state).collect();
            // Sets are quick, but a broken `Hash` can make equal ones differ.
            let hashed = || FxHashSet::from_iter(&first) == FxHashSet::from_iter(&second);
            let compared = || {
                first.iter().all(|s| second.contains(s)) && second.iter().all(|s| first.contains(s))
            };
            require(hashed() || compared(), || {
                format!("it has the successors {first:?}, and then {second:?}")
            })
        });
        checker.all(Contract::Hash, |_, states| {
            let hash = |state: &S::State| FxBuildHasher.hash_one(state);
            for (at, state) in states.iter().enumerate() {
                let clone = state.clone();
                let compared = if at < COMPARED_IN_PAIRS { at } else { 0 };
                if clone != *state {
                    return Err((clone, "it does not equal its clone".into()));
                }
                let mut others = states[..compared].iter().chain([&clone]);
                let copy = others.find(|&other| other == state && hash(other) != hash(state));
                if let Some(copy) = copy {
                    let detail = format!("it equals {copy:?}, but their hashes differ");
                    return Err((state.clone(), detail));
                }
            }
            Ok(())
        })
    }

    /// Checks only this many states, nearest first. The default is 100,000.
    pub fn most_states(mut self, count: usize) -> Self {
        self.most_states = count;
        self
    }

    /// Also checks [`Ranked`].
    pub fn ranked(self) -> Self
    where
        S: Ranked,
    {
        let mut owners = FxHashMap::default();
        self.each(Contract::RankRange, |space, state| {
            let rank = space.rank(state);
            let count = space.rank_count();
            require(rank < count, || {
                format!("its rank {rank} is not below the `rank_count` of {count}")
            })
        })
        .each(Contract::RankCollision, move |space, state| {
            let rank = space.rank(state);
            let owner = owners.entry(rank).or_insert_with(|| state.clone());
            require(owner == state, || {
                format!("it shares the rank {rank} with {owner:?}")
            })
        })
        .all(Contract::Unrank, |space, states| {
            let count = space.rank_count();
            for state in states {
                let rank = space.rank(state);
                // A rank out of range has its own check, and `unrank` need not take it.
                if rank >= count {
                    continue;
                }
                let back = space.unrank(rank);
                if back != *state {
                    let detail = format!("its rank {rank} unranks to {back:?}");
                    return Err((state.clone(), detail));
                }
            }
            if !space.every_rank_is_a_state() {
                return Ok(());
            }
            let step = count / SAMPLED_RANKS + 1;
            // `step_by` takes a `usize`, which may be too narrow for this step.
            for sample in 0..count.div_ceil(step) {
                let rank = sample * step;
                let state = space.unrank(rank);
                let back = space.rank(&state);
                if back != rank {
                    let detail = format!("the rank {rank} unranks to it, but it ranks {back}");
                    return Err((state, detail));
                }
            }
            Ok(())
        })
    }

    /// Also checks [`Undirected`].
    pub fn undirected(self) -> Self
    where
        S: Undirected,
    {
        let mut after = Neighbours::new();
        self.each(Contract::Undirected, move |space, state| {
            for next in next_states(space, state) {
                let undone = after.includes(&next, state, || listed_successors(space, &next))?;
                require(undone, || format!("the move to {next:?} cannot be undone"))?;
            }
            Ok(())
        })
    }

    /// Also checks [`Reversible`].
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        let mut before = Neighbours::new();
        let mut after = Neighbours::new();
        self.each(Contract::Predecessors, move |space, state| {
            for next in next_states(space, state) {
                let is_listed = before.includes(&next, state, || predecessors(space, &next))?;
                require(is_listed, || {
                    format!("it has a move to {next:?}, but is not among that state's predecessors")
                })?;
            }
            for from in predecessors(space, state)? {
                let moves_here =
                    after.includes(&from, state, || listed_successors(space, &from))?;
                require(moves_here, || {
                    format!("its predecessor {from:?} has no move to it")
                })?;
            }
            Ok(())
        })
    }

    /// Also checks [`Symmetric`].
    pub fn symmetric(self) -> Self
    where
        S: Symmetric,
    {
        self.each(Contract::Canonical, |space, state| {
            let form = space.canonical(state);
            let classes = |from| {
                next_states(space, from)
                    .map(|next| space.canonical(&next))
                    .collect::<FxHashSet<_>>()
            };
            let fault = |fault| format!("its canonical form {form:?} {fault}");
            require(space.canonical(&form) == form, || {
                fault("has another canonical form")
            })?;
            require(space.is_goal(&form) == space.is_goal(state), || {
                fault("differs in being a goal")
            })?;
            require(classes(&form) == classes(state), || {
                fault("has moves to other classes")
            })
        })
    }

    /// Also checks [`Packed`].
    pub fn packed(self) -> Self
    where
        S: Packed,
    {
        self.each(Contract::Code, |space, state| {
            let code = space.pack(state);
            let back = space.unpack(code);
            require(back == *state, || {
                format!("its code {code:?} unpacks to {back:?}")
            })
        })
    }

    /// Also checks [`Weighted`].
    pub fn weighted(self) -> Self
    where
        S: Weighted,
    {
        self.each(Contract::Cost, |space, state| {
            for (action, next) in list_moves(space, state).unwrap_or_default() {
                let cost = space.cost(state, &action, &next);
                require(cost.is_valid_cost(), || {
                    format!("the move to {next:?} costs {cost}")
                })?;
            }
            Ok(())
        })
    }

    /// Also checks the costs, and [`Pruned`]. It compares the cheapest paths with those that the rule
    /// allows: from the starts to about as many states as are checked, and from up to 300 other states
    /// to the 300 nearest to each. For a space with no costs, check its [`UnitCost`](crate::UnitCost).
    pub fn pruned(self) -> Self
    where
        S: Pruned + Weighted,
    {
        let starts = self.starts.clone();
        self.weighted()
            .all(Contract::Pruning, move |space, states| {
                pruning::check(space, &starts, states)
            })
    }

    /// Also checks the costs, and that `heuristic` never exceeds the cost to the space's own goal,
    /// beyond the rounding of floats. Only paths through the checked states count, so one of those
    /// must be a goal.
    pub fn admissible(self, heuristic: impl FnMut(&S::State) -> S::Cost + 'c) -> Self
    where
        S: Weighted,
    {
        self.admissible_with(|space, state| space.is_goal(state), heuristic)
    }

    /// Like [`admissible`](Checker::admissible), for a query's own goal.
    pub fn admissible_for(
        self,
        is_goal: impl Fn(&S::State) -> bool + 'c,
        heuristic: impl FnMut(&S::State) -> S::Cost + 'c,
    ) -> Self
    where
        S: Weighted,
    {
        self.admissible_with(move |_, state| is_goal(state), heuristic)
    }

    fn admissible_with(
        self,
        is_goal: impl Fn(&S, &S::State) -> bool + 'c,
        mut heuristic: impl FnMut(&S::State) -> S::Cost + 'c,
    ) -> Self
    where
        S: Weighted,
    {
        self.weighted()
            .all(Contract::Admissible, move |space, states| {
                // A search from the goals over reversed moves gives every state's true cost.
                let mut moves_into = FxHashMap::<_, Vec<_>>::default();
                for state in states {
                    for (action, next) in list_moves(space, state).unwrap_or_default() {
                        let cost = space.cost(state, &action, &next);
                        if cost.is_valid_cost() {
                            moves_into.entry(next).or_default().push((state, cost));
                        }
                    }
                }
                let backwards = from_weighted_fn(|&state: &&S::State| {
                    moves_into.get(state).into_iter().flatten().copied()
                });
                let goals = states.iter().filter(|state| is_goal(space, state));
                let Some(first) = states.first() else {
                    return Ok(());
                };
                if goals.clone().next().is_none() {
                    let detail =
                        "no goal is among the checked states, so the heuristic is untested";
                    return Err((first.clone(), detail.into()));
                }
                let table = Dijkstra::new(&backwards)
                    .starts(goals)
                    .explore()
                    .map_err(|error| (first.clone(), format!("{error:#}")))?;
                for (&state, cost) in table.costs() {
                    let h = heuristic(state);
                    // An h that is not a number fails the first comparison.
                    let is_admissible = h >= S::Cost::no_cost() && !h.exceeds_by(cost, ROUNDINGS);
                    if !is_admissible {
                        let detail = format!("the heuristic gives {h}, but a goal costs {cost}");
                        return Err((state.clone(), detail));
                    }
                }
                Ok(())
            })
    }

    /// Also checks the costs, and [`Dominance`] for the space's own goal. For each pair of states where
    /// one dominates the other and is reached at no greater cost, it compares the totals of all their
    /// paths to a goal. The whole instance must fit [`most_states`](Self::most_states).
    ///
    /// ```
    /// use statesearch::{Checker, from_weighted_fn};
    ///
    /// // A state is a place and the fuel left. Less fuel is wrongly said to be no worse.
    /// let moves = |&(at, fuel): &(u8, u8)| (1..=fuel.min(2)).map(move |used| ((at + 1, fuel - used), 3 - used));
    /// let space = from_weighted_fn(moves).dominance(|s| s.0, |a, b| a.1 <= b.1).with_goal(|s| s.0 == 3);
    /// assert!(Checker::new(space, [(0, 3)]).dominance().run().is_err());
    /// ```
    pub fn dominance(self) -> Self
    where
        S: Dominance + Weighted,
    {
        self.dominance_with(|space, state| space.is_goal(state))
    }

    /// Like [`dominance`](Checker::dominance), for a query's own goal.
    pub fn dominance_for(self, is_goal: impl Fn(&S::State) -> bool + 'c) -> Self
    where
        S: Dominance + Weighted,
    {
        self.dominance_with(move |_, state| is_goal(state))
    }

    fn dominance_with(self, is_goal: impl Fn(&S, &S::State) -> bool + 'c) -> Self
    where
        S: Dominance + Weighted,
    {
        let starts = self.starts.clone();
        self.weighted()
            .all(Contract::Dominance, move |space, states| {
                dominance::check(space, &starts, states, |state| is_goal(space, state))
            })
    }

    /// Runs the checks.
    ///
    /// # Errors
    /// The first violation of each broken contract.
    pub fn run(mut self) -> Result<Checked, Violations<S::State>> {
        let mut seen = FxHashSet::default();
        let mut states = Vec::new();
        for start in self.starts {
            if seen.insert(start.clone()) {
                states.push(start);
            }
        }
        let mut head = 0;
        while head < states.len() && states.len() <= self.most_states {
            for next in next_states(&self.space, &states[head]) {
                if seen.insert(next.clone()) {
                    states.push(next);
                }
            }
            head += 1;
        }
        let complete = states.len() <= self.most_states;
        states.truncate(self.most_states);

        let mut violations = Vec::<Violation<_>>::new();
        for (contract, check) in &mut self.checks {
            // A contract may have been asked for twice, and is reported once.
            if violations.iter().any(|known| known.contract == *contract) {
                continue;
            }
            if let Err((state, detail)) = check(&self.space, &states) {
                violations.push(Violation {
                    contract: *contract,
                    state,
                    detail,
                });
            }
        }
        if violations.is_empty() {
            Ok(Checked {
                states: states.len(),
                complete,
            })
        } else {
            Err(Violations(violations))
        }
    }

    /// Adds a check that sees all states at once.
    fn all(
        mut self,
        contract: Contract,
        check: impl FnMut(&S, &[S::State]) -> CheckResult<S::State> + 'c,
    ) -> Self {
        self.checks.push((contract, Box::new(check)));
        self
    }

    /// Adds a check that sees one state at a time.
    fn each(
        self,
        contract: Contract,
        mut check: impl FnMut(&S, &S::State) -> Result<(), String> + 'c,
    ) -> Self {
        self.all(contract, move |space, states| {
            for state in states {
                check(space, state).map_err(|detail| (state.clone(), detail))?;
            }
            Ok(())
        })
    }
}

impl<S: SearchSpace> Debug for Checker<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.checks.iter().map(|(contract, _)| contract))
            .finish()
    }
}
