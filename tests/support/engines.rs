//! Every engine behind one interface. An engine is one line of [`ENGINES`].

use std::sync::atomic::Ordering::Relaxed;

use statesearch::engines::Targets;
use statesearch::generic::{
    AnyQuery, CountsLayers, FindsCheapestPath, FindsDistance, FindsShortestPath, Searcher,
    TakesAnyGoal,
};
use statesearch::{
    AStar, Bfs, Cluster, Dijkstra, Error, IdaStar, Limits, Path, Query, SearchSpace, Stats,
};

use crate::graph::{Graph, Heap, Move, OneWay, Price, State, UNRANKED, ids};
use Tag::*;

/// How an engine differs from the plainest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// It needs ranks.
    Ranks,
    /// It needs moves that can be undone.
    Undoes,
    Classes,
    Threads,
    BothEnds,
    /// It batches from the first state on, so it may expand some states past a goal.
    Batches,
    /// It keeps no paths, and counts states in bulk.
    Bits,
    /// It goes by cost, not by moves.
    Costs,
    /// Its costs are floats.
    Floats,
    /// It takes a heuristic.
    Guided,
    /// It remembers no states, so it suits only graphs with few paths.
    Dives,
    /// It syncs files after each layer, so it suits only shallow graphs.
    Files,
    /// It works on whole layers of codes, on disk or on a cluster.
    Codes,
}

#[rustfmt::skip]
pub static ENGINES: &[Engine] = &[
    Engine("hashed", &[], |g| bfs(g, Bfs::new(g.small()))),
    Engine("hashed, heap", &[], |g| bfs(g, Bfs::new(g.heap()))),
    Engine("dense", &[Ranks], |g| bfs(g, Bfs::new(g.small()).dense())),
    Engine("dense, heap", &[Ranks], |g| bfs(g, Bfs::new(g.heap()).dense())),
    Engine("undirected", &[Undoes], |g| bfs(g, Bfs::new(g.small()).undirected())),
    Engine("undirected, heap", &[Undoes], |g| bfs(g, Bfs::new(g.heap()).undirected())),
    Engine("undirected, dense", &[Undoes, Ranks], |g| bfs(g, Bfs::new(g.small()).undirected().dense())),
    Engine("symmetric", &[Classes], |g| bfs(g, Bfs::new(g.small()).symmetric())),
    Engine("1 thread", &[], |g| bfs(g, Bfs::new(g.small()).threads(1))),
    Engine("2 threads", &[Threads], |g| bfs(g, Bfs::new(g.small()).threads(2))),
    Engine("3 threads, heap", &[Threads], |g| bfs(g, Bfs::new(g.heap()).threads(3))),
    Engine("3 threads, dense", &[Threads, Ranks], |g| bfs(g, Bfs::new(g.small()).dense().threads(3))),
    Engine("4 threads, undirected", &[Threads, Undoes], |g| bfs(g, Bfs::new(g.small()).undirected().threads(4))),
    Engine("16 threads", &[Threads], |g| bfs(g, Bfs::new(g.small()).threads(16))),
    Engine("2 threads, dense, heap", &[Threads, Ranks], |g| bfs(g, Bfs::new(g.heap()).dense().threads(2))),
    Engine("2 threads, all options", &[Threads, Undoes, Classes], |g| bfs(g, Bfs::new(g.heap()).undirected().symmetric().threads(2))),
    Engine("batched", &[Batches], |g| bfs(g, Bfs::new(g.small()).with_lowest_thresholds())),
    Engine("batched, heap", &[Batches], |g| bfs(g, Bfs::new(g.heap()).with_lowest_thresholds())),
    Engine("batched, dense", &[Batches, Ranks], |g| bfs(g, Bfs::new(g.small()).dense().with_lowest_thresholds())),
    Engine("2 threads at once", &[Batches, Threads], |g| bfs(g, Bfs::new(g.small()).threads(2).with_lowest_thresholds())),
    Engine("3 threads at once, heap", &[Batches, Threads], |g| bfs(g, Bfs::new(g.heap()).threads(3).with_lowest_thresholds())),
    Engine("2 threads at once, dense", &[Batches, Threads, Ranks], |g| bfs(g, Bfs::new(g.small()).dense().threads(2).with_lowest_thresholds())),
    Engine("both ends, batched", &[Batches, BothEnds], |g| both_ends(g, Bfs::new(g.one_way()).with_lowest_thresholds().both_ends())),
    Engine("both ends", &[BothEnds], |g| both_ends(g, Bfs::new(g.one_way()).both_ends())),
    Engine("both ends, dense", &[BothEnds, Ranks], |g| both_ends(g, Bfs::new(g.one_way()).dense().both_ends())),
    Engine("both ends, undirected, heap", &[BothEnds, Undoes], |g| both_ends(g, Bfs::new(g.heap()).both_ends())),
    Engine("bit table", &[Bits, Ranks], |g| bits(g, Bfs::new(g.one_way()).bit_table())),
    Engine("bit table, reversible", &[Bits, Ranks], |g| bits(g, Bfs::new(g.one_way()).bit_table().reversible())),
    Engine("bit table, symmetric", &[Bits, Ranks, Classes], |g| bits(g, Bfs::new(g.one_way()).symmetric().bit_table().reversible())),
    Engine("bit table, 2 threads", &[Bits, Ranks, Threads], |g| bits(g, Bfs::new(g.small()).bit_table().threads(2))),
    Engine("bit table, 16 threads, undirected", &[Bits, Ranks, Threads, Undoes], |g| bits(g, Bfs::new(g.small()).undirected().bit_table().threads(16))),
    Engine("disk", &[Codes, Files], |g| in_folder(|at| bfs(g, Bfs::new(g.small()).on_disk(at)))),
    Engine("disk, all options", &[Codes, Files, Threads, Undoes, Classes], |g| in_folder(|at| bfs(g, Bfs::new(g.heap()).undirected().symmetric().threads(3).on_disk(at)))),
    Engine("cluster", &[Codes], |g| bfs(g, Bfs::new(g.small()).on_cluster(Cluster::local().workers(3)))),
    Engine("cluster, all options", &[Codes, Files, Undoes, Classes], |g| in_folder(|at| bfs(g, Bfs::new(g.small()).undirected().symmetric().on_cluster(Cluster::local().workers(2).checkpoints(at))))),
    Engine("Dijkstra", &[Costs], |g| by_cost(g, Dijkstra::new(g.small()))),
    Engine("Dijkstra, dense", &[Costs, Ranks], |g| by_cost(g, Dijkstra::new(g.small()).dense())),
    Engine("Dijkstra, heap", &[Costs], |g| by_cost(g, Dijkstra::new(g.heap()))),
    Engine("Dijkstra, dense, heap", &[Costs, Ranks], |g| by_cost(g, Dijkstra::new(g.heap()).dense())),
    Engine("Dijkstra, floats, heap", &[Costs, Floats], |g| by_cost(g, Dijkstra::new(floats(g)))),
    Engine("Dijkstra, 1 thread", &[Costs], |g| by_cost(g, Dijkstra::new(g.small()).threads(1))),
    Engine("Dijkstra, 2 threads", &[Costs, Threads], |g| by_cost(g, Dijkstra::new(g.small()).threads(2))),
    Engine("Dijkstra, 3 threads", &[Costs, Threads], |g| by_cost(g, Dijkstra::new(g.small()).threads(3))),
    Engine("Dijkstra, 16 threads", &[Costs, Threads], |g| by_cost(g, Dijkstra::new(g.small()).threads(16))),
    Engine("Dijkstra, 2 threads, dense", &[Costs, Threads, Ranks], |g| by_cost(g, Dijkstra::new(g.small()).dense().threads(2))),
    Engine("A*", &[Costs, Guided], |g| by_cost(g, AStar::new(g.small()))),
    Engine("A*, dense", &[Costs, Guided, Ranks], |g| by_cost(g, AStar::new(g.small()).dense())),
    Engine("A*, heap", &[Costs, Guided], |g| by_cost(g, AStar::new(g.heap()))),
    Engine("A*, dense, heap", &[Costs, Guided, Ranks], |g| by_cost(g, AStar::new(g.heap()).dense())),
    Engine("A*, floats, heap", &[Costs, Guided, Floats], |g| by_cost(g, AStar::new(floats(g)))),
    Engine("A*, 1 thread", &[Costs, Guided], |g| by_cost(g, AStar::new(g.small()).threads(1))),
    Engine("A*, 2 threads", &[Costs, Guided, Threads], |g| by_cost(g, AStar::new(g.small()).threads(2))),
    Engine("A*, 3 threads", &[Costs, Guided, Threads], |g| by_cost(g, AStar::new(g.small()).threads(3))),
    Engine("A*, 16 threads", &[Costs, Guided, Threads], |g| by_cost(g, AStar::new(g.small()).threads(16))),
    Engine("A*, 2 threads, dense", &[Costs, Guided, Threads, Ranks], |g| by_cost(g, AStar::new(g.small()).dense().threads(2))),
    Engine("A*, 3 threads, floats, heap", &[Costs, Guided, Threads, Floats], |g| by_cost(g, AStar::new(floats(g)).threads(3))),
    Engine("IDA*", &[Costs, Guided, Dives], |g| by_cost(g, IdaStar::new(g.small()))),
    Engine("IDA*, floats, heap", &[Costs, Guided, Dives, Floats], |g| by_cost(g, IdaStar::new(floats(g)))),
    Engine("IDA*, 1 thread", &[Costs, Guided, Dives], |g| by_cost(g, IdaStar::new(g.small()).threads(1))),
    Engine("IDA*, 2 threads", &[Costs, Guided, Dives, Threads], |g| by_cost(g, IdaStar::new(g.small()).threads(2))),
    Engine("IDA*, 3 threads", &[Costs, Guided, Dives, Threads], |g| by_cost(g, IdaStar::new(g.small()).threads(3))),
    Engine("IDA*, 16 threads", &[Costs, Guided, Dives, Threads], |g| by_cost(g, IdaStar::new(g.small()).threads(16))),
    Engine("IDA*, 3 threads, floats, heap", &[Costs, Guided, Dives, Threads, Floats], |g| by_cost(g, IdaStar::new(floats(g)).threads(3))),
];

/// One engine of each kind that stores states, for states of an odd size.
pub fn engines_for<T: State + 'static>() -> [Engine; 6] {
    [
        Engine("hashed", &[], |g| bfs(g, Bfs::new(g.space::<T, u64>()))),
        Engine("dense", &[Ranks], |g| {
            bfs(g, Bfs::new(g.space::<T, u64>()).dense())
        }),
        Engine("both ends", &[BothEnds], |g| {
            both_ends(g, Bfs::new(g.space::<T, u64>()).both_ends())
        }),
        Engine("bit table", &[Bits, Ranks], |g| {
            bits(g, Bfs::new(g.space::<T, u64>()).bit_table())
        }),
        Engine("Dijkstra", &[Costs], |g| {
            by_cost(g, Dijkstra::new(g.space::<T, u64>()))
        }),
        Engine("IDA*", &[Costs, Guided, Dives], |g| {
            by_cost(g, IdaStar::new(g.space::<T, u64>()))
        }),
    ]
}

/// A folder serves one search, so it is emptied before each.
fn in_folder(engine: impl FnOnce(&std::path::Path) -> Run) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut run = engine(folder.path());
    Box::new(move |ask| {
        std::fs::remove_dir_all(folder.path()).unwrap();
        run(ask)
    })
}

fn floats(graph: &'static Graph) -> OneWay<Heap> {
    graph.space()
}

/// The engines that can take `graph`, and have none of the tags `except`.
pub fn engines(graph: &Graph, except: &[Tag]) -> impl Iterator<Item = &'static Engine> {
    let fits = |tag: &Tag| match tag {
        _ if except.contains(tag) => false,
        Ranks => graph.size != UNRANKED,
        Undoes => graph.undirected,
        _ => true,
    };
    ENGINES
        .iter()
        .filter(|engine| engine.1.iter().all(fits))
        .collect::<Vec<_>>()
        .into_iter()
}

/// Each question of each of the [`engines`].
pub fn runs(graph: &Graph, except: &[Tag]) -> impl Iterator<Item = (&'static Engine, Question)> {
    engines(graph, except)
        .flat_map(|engine| engine.questions().map(move |question| (engine, question)))
}

pub struct Engine(&'static str, &'static [Tag], fn(&'static Graph) -> Run);

type Run = Box<dyn FnMut(Ask<'_>) -> Outcome>;

impl Engine {
    pub fn is(&self, tag: Tag) -> bool {
        self.1.contains(&tag)
    }

    pub fn questions(&self) -> impl Iterator<Item = Question> {
        [Question::Layers, Question::Length, Question::Path]
            .into_iter()
            .filter(|question| match question {
                Question::Layers => !self.is(BothEnds) && !self.is(Costs),
                Question::Length => true,
                Question::Path => !self.is(Bits),
            })
    }

    pub fn on(&self, graph: &'static Graph) -> Solver<'_> {
        Solver {
            engine: self,
            graph,
            run: self.2(graph),
            starts: graph.starts.clone(),
            within: usize::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Layers,
    /// The distance or the cost.
    Length,
    Path,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Layers(Vec<u64>),
    Length(Option<u64>),
    Path(Option<(Vec<u64>, Vec<Move>)>),
}

pub struct Outcome {
    pub result: Result<Answer, Error>,
    pub stats: Stats,
    /// How often a limit stopped the search.
    pub stops: u64,
}

/// One engine at work on one graph, query after query.
pub struct Solver<'e> {
    engine: &'e Engine,
    graph: &'static Graph,
    run: Run,
    pub starts: Vec<u64>,
    pub within: usize,
}

/// The limits for the next try, given the stops so far. `None` gives up.
type Allowance<'a> = &'a mut dyn FnMut(u64) -> Option<Limits>;

struct Ask<'a> {
    question: Question,
    starts: &'a [u64],
    within: usize,
    allowance: Allowance<'a>,
}

impl Ask<'_> {
    fn of<Q: AnyQuery>(
        self,
        mut query: Q,
        answer: impl Fn(&mut Q, Question) -> Result<Answer, Error>,
    ) -> Outcome {
        in_stages(self.allowance, &mut |limits| {
            query.set_limits(limits);
            (answer(&mut query, self.question), query.stats())
        })
    }
}

impl Solver<'_> {
    pub fn ask(&mut self, question: Question) -> Outcome {
        self.ask_under(question, Limits::new())
    }

    pub fn ask_under(&mut self, question: Question, limits: Limits) -> Outcome {
        self.ask_in_stages(question, &mut |stops| (stops == 0).then(|| limits.clone()))
    }

    pub fn ask_in_stages(&mut self, question: Question, allowance: Allowance<'_>) -> Outcome {
        println!("{}: {question:?}", self.engine.0);
        let may_share = self.engine.is(Threads)
            && !self.engine.is(Bits)
            && !self.engine.is(Codes)
            && !self.engine.is(Costs)
            && self.graph.size > 100;
        self.graph.drowsy.store(may_share, Relaxed);
        (self.run)(Ask {
            question,
            starts: &self.starts,
            within: self.within,
            allowance,
        })
    }
}

fn in_stages(
    allowance: Allowance<'_>,
    attempt: &mut dyn FnMut(Limits) -> (Result<Answer, Error>, Stats),
) -> Outcome {
    let (mut limits, mut stops) = (allowance(0).expect("limits for the first try"), 0);
    loop {
        let (result, stats) = attempt(limits);
        let is_stopped = result.as_ref().is_err_and(Error::is_limit);
        stops += u64::from(is_stopped);
        match is_stopped.then(|| allowance(stops)).flatten() {
            Some(more) => limits = more,
            None => {
                return Outcome {
                    result,
                    stats,
                    stops,
                };
            }
        }
    }
}

fn distance(moves: Option<usize>) -> Answer {
    Answer::Length(moves.map(|moves| moves as u64))
}

fn cost<C: Price>(cost: Option<C>) -> Answer {
    Answer::Length(cost.map(C::units))
}

fn path<T: State>(path: Option<Path<T, Move>>) -> Answer {
    Answer::Path(path.map(|path| (ids(path.states()), path.into_parts().1)))
}

fn priced_path<T: State, C: Price>(found: Option<(Path<T, Move>, C)>) -> Answer {
    if let Some((path, cost)) = &found {
        assert_eq!(
            cost.units(),
            path.actions().iter().map(|action| action.cost).sum()
        );
    }
    path(found.map(|(path, _)| path))
}

/// An engine for a graph's states and moves.
trait OnGraph: Searcher<Space: SearchSpace<State: State, Action = Move>> + 'static {}

impl<E: Searcher<Space: SearchSpace<State: State, Action = Move>> + 'static> OnGraph for E {}

type StateOf<E> = <<E as Searcher>::Space as SearchSpace>::State;

fn bfs<E: OnGraph>(graph: &'static Graph, mut engine: E) -> Run
where
    for<'e> Query<'e, E>: CountsLayers + FindsShortestPath<State = StateOf<E>, Action = Move>,
{
    Box::new(move |ask| {
        let query = engine.starts(graph.states(ask.starts)).within(ask.within);
        ask.of(query, |query, question| match question {
            Question::Layers => query.layers().map(Answer::Layers),
            Question::Length => query.distance().map(distance),
            Question::Path => query.shortest_path().map(path),
        })
    })
}

fn both_ends<E: OnGraph + TakesAnyGoal>(graph: &'static Graph, mut engine: E) -> Run
where
    for<'e> Query<'e, E, Targets<StateOf<E>>>: FindsShortestPath<State = StateOf<E>, Action = Move>,
{
    Box::new(move |ask| {
        let query = engine.starts(graph.states(ask.starts));
        let query = query.targets(graph.states(&graph.goals)).within(ask.within);
        ask.of(query, |query, question| match question {
            Question::Layers => unreachable!("a search from both ends has no layers"),
            Question::Length => query.distance().map(distance),
            Question::Path => query.shortest_path().map(path),
        })
    })
}

fn bits<E: OnGraph>(graph: &'static Graph, mut engine: E) -> Run
where
    for<'e> Query<'e, E>: CountsLayers,
{
    Box::new(move |ask| {
        let query = engine.starts(graph.states(ask.starts)).within(ask.within);
        ask.of(query, |query, question| match question {
            Question::Layers => query.layers().map(Answer::Layers),
            Question::Length => query.distance().map(distance),
            Question::Path => unreachable!("a bit table keeps no paths"),
        })
    })
}

fn by_cost<E: OnGraph, C: Price>(graph: &'static Graph, mut engine: E) -> Run
where
    for<'e> Query<'e, E>: FindsCheapestPath<State = StateOf<E>, Action = Move, Cost = C>,
{
    Box::new(move |ask| {
        let query = engine.starts(graph.states(ask.starts));
        ask.of(query, |query, question| match question {
            Question::Layers => unreachable!("a search by cost has no layers"),
            Question::Length => query.cost(heuristic(graph)).map(cost),
            Question::Path => query.cheapest_path(heuristic(graph)).map(priced_path),
        })
    })
}

pub fn heuristic<T: State, C: Price>(graph: &'static Graph) -> impl Fn(&T) -> C {
    |state| C::of((graph.estimate)(state.id()))
}
