//! A test of the promises that a space makes. It is plain and slow on purpose.

mod violation;

pub use violation::{Checked, Contract, Violation, Violations};

use std::borrow::Cow;
use std::fmt::{self, Debug};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::space::{Number, Visitor, valid_cost};
use crate::{
    Dijkstra, Packed, Ranked, Reversible, SearchSpace, Symmetric, Undirected, Weighted,
    from_weighted_fn, list_moves,
};

/// Equal states with different hashes can only be found by comparing all pairs, so only this many are.
const COMPARED_IN_PAIRS: usize = 2000;

type Finding<T> = Result<(), (T, String)>;
type Check<'c, S, T> = Box<dyn FnMut(&S, &[T]) -> Finding<T> + 'c>;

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
    list_moves(space, state)
        .unwrap_or_default()
        .into_iter()
        .map(|(_, next)| next)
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
            let first: Vec<_> = list_moves(space, state)
                .map_err(|error| error.to_string())?
                .into_iter()
                .map(|m| m.1)
                .collect();
            let second: Vec<_> = next_states(space, state).collect();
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
                let (clone, earlier) = (
                    state.clone(),
                    if at < COMPARED_IN_PAIRS {
                        &states[..at]
                    } else {
                        &[]
                    },
                );
                if clone != *state {
                    return Err((clone, "it does not equal its clone".into()));
                }
                if let Some(twin) = earlier
                    .iter()
                    .chain([&clone])
                    .find(|&s| s == state && hash(s) != hash(state))
                {
                    return Err((
                        state.clone(),
                        format!("it equals {twin:?}, but their hashes differ"),
                    ));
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
            let (rank, count) = (space.rank(state), space.rank_count());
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
            for (state, rank) in states
                .iter()
                .map(|state| (state, space.rank(state)))
                .filter(|r| r.1 < count)
            {
                let back = space.unrank(rank);
                require(back == *state, || {
                    format!("its rank {rank} unranks to {back:?}")
                })
                .map_err(|d| (state.clone(), d))?;
            }
            let spread = (0..count).step_by((count / 100_000) as usize + 1);
            for rank in spread.take_while(|_| space.every_rank_is_a_state()) {
                let state = space.unrank(rank);
                let back = space.rank(&state);
                require(back == rank, || {
                    format!("the rank {rank} unranks to it, but it ranks {back}")
                })
                .map_err(|d| (state, d))?;
            }
            Ok(())
        })
    }

    /// Also checks [`Undirected`].
    pub fn undirected(self) -> Self
    where
        S: Undirected,
    {
        self.each(Contract::Undirected, |space, state| {
            next_states(space, state).try_for_each(|next| {
                let undone = next_states(space, &next).any(|back| back == *state);
                require(undone, || format!("the move to {next:?} cannot be undone"))
            })
        })
    }

    /// Also checks [`Reversible`].
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        self.each(Contract::Predecessors, |space, state| {
            let predecessors = |state: &S::State| {
                let mut list = Vec::new();
                let mut out =
                    Visitor::new(|(), from: Cow<'_, S::State>| list.push(from.into_owned()));
                space.predecessors(state, &mut out);
                out.finish()
                    .map(|()| list)
                    .map_err(|error| error.to_string())
            };
            for next in next_states(space, state) {
                require(predecessors(&next)?.contains(state), || {
                    format!("it has a move to {next:?}, but is not among that state's predecessors")
                })?;
            }
            predecessors(state)?.iter().try_for_each(|from| {
                let moves_here = next_states(space, from).any(|next| next == *state);
                require(moves_here, || {
                    format!("its predecessor {from:?} has no move to it")
                })
            })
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
            list_moves(space, state)
                .unwrap_or_default()
                .iter()
                .try_for_each(|(action, next)| {
                    let cost = space.cost(state, action, next);
                    require(valid_cost(cost), || {
                        format!("the move to {next:?} costs {cost}")
                    })
                })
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
                let mut moves_into = FxHashMap::<_, Vec<_>>::default();
                for state in states {
                    for (action, next) in list_moves(space, state).unwrap_or_default() {
                        let cost = space.cost(state, &action, &next);
                        moves_into
                            .entry(next)
                            .or_default()
                            .extend(valid_cost(cost).then_some((state, cost)));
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
                    return Err((
                        first.clone(),
                        "no goal is among the checked states, so the heuristic is untested".into(),
                    ));
                }
                let table = Dijkstra::new(&backwards)
                    .starts(goals)
                    .explore()
                    .map_err(|e| (first.clone(), e.to_string()))?;
                table.costs().try_for_each(|(&state, cost)| {
                    let estimate = heuristic(state);
                    let detail =
                        || format!("the heuristic gives {estimate}, but a goal costs {cost}");
                    require(
                        estimate >= S::Cost::NOTHING && !estimate.exceeds(cost),
                        detail,
                    )
                    .map_err(|d| (state.clone(), d))
                })
            })
    }

    /// Runs the checks.
    ///
    /// # Errors
    /// The first violation of each broken contract.
    pub fn run(mut self) -> Result<Checked, Violations<S::State>> {
        let mut seen = FxHashSet::default();
        let mut states: Vec<_> = self
            .starts
            .into_iter()
            .filter(|start| seen.insert(start.clone()))
            .collect();
        let mut head = 0;
        while head < states.len() && states.len() <= self.most_states {
            states.extend(
                next_states(&self.space, &states[head]).filter(|next| seen.insert(next.clone())),
            );
            head += 1;
        }
        let complete = states.len() <= self.most_states;
        states.truncate(self.most_states);

        let mut violations = Vec::<Violation<_>>::new();
        for (contract, check) in &mut self.checks {
            if violations
                .iter()
                .all(|earlier| earlier.contract != *contract)
                && let Err((state, detail)) = check(&self.space, &states)
            {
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

    fn all(
        mut self,
        contract: Contract,
        check: impl FnMut(&S, &[S::State]) -> Finding<S::State> + 'c,
    ) -> Self {
        self.checks.push((contract, Box::new(check)));
        self
    }

    fn each(
        self,
        contract: Contract,
        mut check: impl FnMut(&S, &S::State) -> Result<(), String> + 'c,
    ) -> Self {
        self.all(contract, move |space, states| {
            states
                .iter()
                .try_for_each(|state| check(space, state).map_err(|detail| (state.clone(), detail)))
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
