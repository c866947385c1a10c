//! Properties, their reports, and the state graph.

use std::fmt::{Debug, Display};
use std::hash::{BuildHasher, Hash};

use statesearch::engines::*;
use statesearch::*;

use crate::{Answer, PathOf, any};

type Search<S, H, X, Y> = Bfs<S, InMemory<<S as SearchSpace>::State, H>, X, Y>;

fn properties<'p, T, N: Into<String>, F: Fn(&T) -> bool + Send + Sync + 'p>() -> Properties<'p, T> {
    Properties::new()
        .always(any::<N>(), any::<F>())
        .sometimes(any::<N>(), any::<F>())
        .no_deadlock(any::<N>(), any::<F>())
}

/// The bound of `verify` names a private type, so users write the bounds of one kind of engine.
fn verify<S: SearchSpace, H: BuildHasher, Y, G, P: FnMut(&Stats)>(
    query: &mut Query<Search<S, H, OneThread, Y>, G, P>,
    properties: &Properties<S::State>,
) -> Result<Report<S::State, S::Action>, Error> {
    query.verify(properties)
}

fn verify_with_threads<S, H, Y, G, P>(
    query: &mut Query<Search<S, H, Threads, Y>, G, P>,
    properties: &Properties<S::State>,
) -> Result<Report<S::State, S::Action>, Error>
where
    S: SearchSpace<State: Send + Sync> + Sync,
    H: BuildHasher + Send + Sync,
    P: FnMut(&Stats) + Send,
{
    query.verify(properties)
}

fn path_to_failure<S: SearchSpace, H, X, Y, G, P: FnMut(&Stats)>(
    query: &Query<Search<S, H, X, Y>, G, P>,
) -> Answer<PathOf<S>> {
    query.path_to_failure()
}

fn report<T, A>(report: &Report<T, A>, finding: &Finding<T, A>) {
    let _: bool = report.all_hold();
    let _: &[Finding<T, A>] = report.findings();
    let _: Option<&Finding<T, A>> = report.finding("");
    let _: Option<&Error> = report.stopped_by();
    let _: &str = finding.name();
    let _: Option<&Path<T, A>> = finding.trace();
    match finding.verdict() {
        Verdict::Holds | Verdict::Fails | Verdict::Undecided => {}
    }
}

fn graph<S: SearchSpace, H: BuildHasher, F: FnMut(&S::State) -> bool>(graph: &StateGraph<S, H>) {
    fn numbers(_: impl ExactSizeIterator<Item = usize> + Clone) {}
    let _: &[S::State] = graph.states();
    let _: Option<usize> = graph.number(any::<&S::State>());
    let _: &Table<S, H> = graph.table();
    let _: usize = graph.move_count();
    numbers(graph.successors(0_usize));
    numbers(graph.predecessors(0_usize));
    let _: Result<DeadEnds<S::State, S::Action>, Error> = graph.dead_ends(any::<F>());
    let _: Result<Eventually<S::State, S::Action>, Error> = graph.eventually(any::<F>());
}

fn dead_ends<T, A>(dead_ends: &DeadEnds<T, A>) {
    let _: bool = dead_ends.is_empty();
    let _: &[usize] = dead_ends.numbers();
    let _: Option<&Path<T, A>> = dead_ends.trace();
}

fn eventually<T, A>(outcome: Eventually<T, A>) -> Vec<Path<T, A>> {
    let _: bool = outcome.holds();
    match outcome {
        Eventually::Holds => Vec::new(),
        Eventually::Stops(path) => vec![path],
        Eventually::Lasso { stem, cycle } => vec![stem, cycle],
        _ => any(),
    }
}

implements!([T] Properties<T>: Debug + Default);
implements!([] Verdict: Copy + Debug + Eq + Hash);
implements!([S: SearchSpace, H] StateGraph<S, H>: Debug);
implements!([T: Debug, A: Debug] Report<T, A>: Debug + Display);
implements!([T: Debug, A: Debug] DeadEnds<T, A>: Debug + Display);
implements!([T: Debug, A: Debug] Eventually<T, A>: Debug + Display);
implements!([T: Debug, A: Debug] Finding<T, A>: Debug);

type Results<T, A> = (Finding<T, A>, DeadEnds<T, A>, Eventually<T, A>);

implements!([T: Clone, A: Clone] Results<T, A>: Clone);
implements!([T: PartialEq, A: PartialEq] Results<T, A>: PartialEq);
implements!([T: Eq, A: Eq] Results<T, A>: Eq);

mod as_a_petgraph {
    use petgraph::Directed;
    use petgraph::visit::*;
    use statesearch::{SearchSpace, StateGraph};

    implements!([S: SearchSpace, H] StateGraph<S, H>:
        GraphBase<NodeId = usize, EdgeId = (usize, usize)> + GraphProp<EdgeType = Directed>
        + Data<NodeWeight = (), EdgeWeight = ()> + EdgeCount + NodeCompactIndexable + Visitable);
    implements!([S: SearchSpace, H] &StateGraph<S, H>:
        IntoNodeIdentifiers + IntoNeighborsDirected + IntoEdgesDirected);
}
