//! Searches as the textbook has them, which share no code with the engines.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::hash::Hash;

use crate::engines::{Answer, Engine, Question, Tag, engines};
use crate::graph::{Graph, Move};

/// The fewest moves to each state that can be reached.
pub fn bfs<T: Clone + Eq + Hash>(
    starts: &[T],
    successors: impl Fn(&T) -> Vec<T>,
) -> HashMap<T, u64> {
    let mut queue: VecDeque<_> = starts.iter().map(|start| (start.clone(), 0)).collect();
    let mut depths = HashMap::new();
    while let Some((state, depth)) = queue.pop_front() {
        if let Entry::Vacant(entry) = depths.entry(state) {
            queue.extend(
                successors(entry.key())
                    .into_iter()
                    .map(|next| (next, depth + 1)),
            );
            entry.insert(depth);
        }
    }
    depths
}

pub fn depths(graph: &Graph, starts: &[u64]) -> HashMap<u64, u64> {
    bfs(starts, |&from| {
        (graph.moves)(from).iter().map(|m| m.to).collect()
    })
}

pub fn layers<T>(depths: &HashMap<T, u64>) -> Vec<u64> {
    let mut sizes = BTreeMap::new();
    depths
        .values()
        .for_each(|depth| *sizes.entry(depth).or_insert(0) += 1);
    sizes.into_values().collect()
}

/// The least cost of each state that can be reached.
pub fn bellman_ford(graph: &Graph, starts: &[u64]) -> HashMap<u64, u64> {
    let mut costs: HashMap<_, _> = starts.iter().map(|&start| (start, 0)).collect();
    let mut changed = costs.clone();
    while !changed.is_empty() {
        for (from, so_far) in std::mem::take(&mut changed) {
            for Move { to, cost } in (graph.moves)(from) {
                if costs.get(&to).is_none_or(|&known| so_far + cost < known) {
                    costs.insert(to, so_far + cost);
                    changed.insert(to, so_far + cost);
                }
            }
        }
    }
    costs
}

/// The least of `values` at a goal.
pub fn at_goal(graph: &Graph, values: &HashMap<u64, u64>) -> Option<u64> {
    graph
        .goals
        .iter()
        .filter_map(|goal| values.get(goal).copied())
        .min()
}

/// Asserts that each move is real, and gives their cost.
pub fn replay(graph: &Graph, states: &[u64], actions: &[Move]) -> u64 {
    assert_eq!(states.len(), actions.len() + 1);
    for (pair, action) in states.windows(2).zip(actions) {
        assert!(
            action.to == pair[1] && (graph.moves)(pair[0]).contains(action),
            "{action:?} does not join {pair:?}"
        );
    }
    actions.iter().map(|action| action.cost).sum()
}

/// The right answers about a graph.
#[derive(Debug, PartialEq)]
pub struct Truth {
    pub layers: Vec<u64>,
    pub distance: Option<u64>,
    pub cost: Option<u64>,
}

impl Truth {
    pub fn of(graph: &Graph) -> Self {
        let (depths, costs) = (
            depths(graph, &graph.starts),
            bellman_ford(graph, &graph.starts),
        );
        Self {
            layers: layers(&depths),
            distance: at_goal(graph, &depths),
            cost: at_goal(graph, &costs),
        }
    }

    /// For moves that cost one each.
    pub fn new(layers: impl IntoIterator<Item = u64>, distance: Option<u64>) -> Self {
        Self {
            layers: layers.into_iter().collect(),
            distance,
            cost: distance,
        }
    }

    pub fn judge(&self, graph: &Graph, engine: &Engine, answer: &Answer) {
        let best = if engine.is(Tag::Costs) {
            self.cost
        } else {
            self.distance
        };
        match answer {
            Answer::Layers(sizes) => assert_eq!(*sizes, self.layers),
            Answer::Length(length) => assert_eq!(*length, best),
            Answer::Path(None) => assert_eq!(None, best),
            Answer::Path(Some((states, actions))) => {
                let cost = replay(graph, states, actions);
                assert!(
                    graph.starts.contains(&states[0])
                        && graph.goals.contains(&states[actions.len()])
                );
                assert_eq!(
                    Some(if engine.is(Tag::Costs) {
                        cost
                    } else {
                        actions.len() as u64
                    }),
                    best
                );
            }
        }
    }

    /// Asks every question of every engine that has none of the tags `except`.
    pub fn holds(&self, graph: &'static Graph, except: &[Tag]) {
        for engine in engines(graph, except) {
            self.holds_on(graph, engine);
        }
    }

    /// Gives the answer to `Question::Path`, if the engine has one.
    pub fn holds_on(&self, graph: &'static Graph, engine: &Engine) -> Option<Answer> {
        let (mut solver, mut path) = (engine.on(graph), None);
        for question in engine.questions() {
            let answer = solver.ask(question).result.unwrap();
            self.judge(graph, engine, &answer);
            path = (question == Question::Path).then_some(answer).or(path);
        }
        path
    }
}

/// A path as its first state and its moves.
pub type Route = (u64, Vec<Move>);

/// Every path from a start to its first goal that repeats no state, with its cost, cheapest first.
pub fn simple_paths(graph: &Graph) -> Vec<(u64, Route)> {
    let starts: BTreeSet<u64> = graph.starts.iter().copied().collect();
    let mut open: Vec<Route> = starts.into_iter().map(|start| (start, vec![])).collect();
    let mut paths = Vec::new();
    while let Some((start, moves)) = open.pop() {
        let end = moves.last().map_or(start, |last| last.to);
        if graph.goals.contains(&end) {
            paths.push((moves.iter().map(|m| m.cost).sum(), (start, moves)));
            continue;
        }
        for next in (graph.moves)(end) {
            if next.to != start && moves.iter().all(|m| m.to != next.to) {
                open.push((start, [&moves[..], &[next]].concat()));
            }
        }
    }
    paths.sort();
    paths
}
