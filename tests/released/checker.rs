//! The checker and its reports.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use statesearch::*;

use crate::any;

fn run<'c, S: SearchSpace<State: Debug + 'c>>(
    space: S,
    starts: impl IntoIterator<Item = S::State>,
) -> Result<Checked, Violations<S::State>> {
    let checker: Checker<'c, S> = Checker::new(space, starts).most_states(1_usize);
    checker.run()
}

macro_rules! checks {
    ($($method:ident: $fact:ident),+) => {$(
        fn $method<'c, S: $fact<State: Debug + 'c>>(checker: Checker<'c, S>) -> Checker<'c, S> {
            checker.$method()
        }
    )+};
}

checks!(ranked: Ranked, undirected: Undirected, reversible: Reversible);
checks!(symmetric: Symmetric, packed: Packed, weighted: Weighted);

fn pruned<'c, S: Pruned<State: Debug + 'c> + Weighted>(checker: Checker<'c, S>) -> Checker<'c, S> {
    checker.pruned()
}

fn admissible<'c, S, F, Heuristic>(checker: Checker<'c, S>, is_goal: F) -> Checker<'c, S>
where
    S: Weighted<State: Debug + 'c>,
    F: Fn(&S::State) -> bool + 'c,
    Heuristic: FnMut(&S::State) -> S::Cost + 'c,
{
    checker
        .admissible(any::<Heuristic>())
        .admissible_for(is_goal, any::<Heuristic>())
}

fn reports<T>(checked: Checked, violations: &Violations<T>, violation: Violation<T>) {
    let _: usize = checked.states;
    let _: bool = checked.complete;
    let _: &[Violation<T>] = violations.as_slice();
    let _: Contract = violation.contract;
    let _: T = violation.state;
    let _: String = violation.detail;
}

/// A cast shows the order of the variants, so new ones go last.
const _: () = {
    let contracts = [
        Contract::Successors,
        Contract::Hash,
        Contract::RankRange,
        Contract::RankCollision,
        Contract::Unrank,
        Contract::Undirected,
        Contract::Predecessors,
        Contract::Canonical,
        Contract::Code,
        Contract::Cost,
        Contract::Admissible,
        Contract::Pruning,
    ];
    let mut at = 0;
    while at < contracts.len() {
        assert!(contracts[at] as usize == at);
        at += 1;
    }
};

implements!([S: SearchSpace] Checker<S>: Debug);
implements!([] Checked: Copy + Debug + Eq);
implements!([] Contract: Copy + Debug + Eq + Hash);
implements!([T: Clone] Violation<T>: Clone);
implements!([T: Debug] Violation<T>: Debug);
implements!([T: PartialEq] Violation<T>: PartialEq);
implements!([T: Eq] Violation<T>: Eq);
implements!([T: Clone] Violations<T>: Clone);
implements!([T: Debug] Violations<T>: Debug + Display + std::error::Error);
implements!([T: PartialEq] Violations<T>: PartialEq);
implements!([T: Eq] Violations<T>: Eq);
