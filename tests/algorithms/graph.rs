//! Small weighted graphs, the reference answers for them, and ways to interrupt a search.

use std::time::Duration;

use fastrand::Rng;
use statesearch::{
    ByField, Cost, Custom, Error, Limits, Path, Ranked, Reversible, SearchSpace, Successors,
    Weighted,
};

/// A cost type that stands for whole numbers of units.
pub trait Units: Cost {
    fn of(units: u32) -> Self;
    fn units(self) -> u32;
}

impl Units for u32 {
    fn of(units: u32) -> Self {
        units
    }
    fn units(self) -> u32 {
        self
    }
}

/// Tenths, so that sums are rounded.
impl Units for f32 {
    fn of(units: u32) -> Self {
        units as f32 / 10.0
    }
    fn units(self) -> u32 {
        (self * 10.0).round() as u32
    }
}

pub type Pair = Custom<(u32, u32), ByField>;

impl Units for Pair {
    fn of(units: u32) -> Self {
        Custom::by_field((units, 2 * units))
    }
    fn units(self) -> u32 {
        self.get().0
    }
}

/// Its states are numbers, and a move's action is its cost.
#[derive(Clone, Debug)]
pub struct Graph<C = u32> {
    pub size: usize,
    pub edges: Vec<(usize, usize, C)>,
    /// Whether it gives the costs of its predecessors.
    pub prices_predecessors: bool,
}

impl<C: Units> Graph<C> {
    pub fn new(edges: &[(usize, usize, u32)]) -> Self {
        Self {
            size: edges
                .iter()
                .map(|&(from, to, _)| from.max(to) + 1)
                .max()
                .unwrap_or(1),
            edges: edges
                .iter()
                .map(|&(from, to, units)| (from, to, C::of(units)))
                .collect(),
            prices_predecessors: false,
        }
    }

    /// With free moves, parallel moves and loops. Every other one is undirected.
    pub fn random(rng: &mut Rng) -> Self {
        let size = rng.usize(1..40);
        let dearest = [1, 4, 30, 3000][rng.usize(..4)];
        let is_undirected = rng.bool();
        let mut edges = Vec::new();
        for _ in 0..rng.usize(..4 * size) {
            let (from, to, cost) = (
                rng.usize(..size),
                rng.usize(..size),
                C::of(rng.u32(..=dearest)),
            );
            edges.push((from, to, cost));
            edges.extend(is_undirected.then_some((to, from, cost)));
        }
        Self {
            size,
            edges,
            prices_predecessors: rng.bool(),
        }
    }

    pub fn any_state(&self, rng: &mut Rng) -> usize {
        rng.usize(..self.size)
    }

    pub fn reversed(&self) -> Self {
        let edges = self.edges.iter().map(|&(from, to, cost)| (to, from, cost));
        Self {
            edges: edges.collect(),
            ..*self
        }
    }

    /// Bellman and Ford's algorithm: each state's least cost from starts that have costs.
    pub fn least_costs(&self, starts: &[(usize, u32)]) -> Vec<Option<u32>> {
        let mut costs = vec![None::<u32>; self.size];
        let mut offers = starts.to_vec();
        while !offers.is_empty() {
            let mut improved = Vec::new();
            for (state, cost) in offers {
                if costs[state].is_none_or(|old| cost < old) {
                    costs[state] = Some(cost);
                    improved.push(state);
                }
            }
            let onward = self.edges.iter().filter(|edge| improved.contains(&edge.0));
            offers = onward
                .map(|&(from, to, cost)| (to, costs[from].unwrap() + cost.units()))
                .collect();
        }
        costs
    }

    pub fn least_cost(&self, from: usize, to: usize) -> Option<u32> {
        self.least_costs(&[(from, 0)])[to]
    }

    /// An admissible h for each state. It is consistent, or else drawn by chance.
    pub fn heuristic(&self, target: usize, is_consistent: bool, rng: &mut Rng) -> Vec<C> {
        let cap = rng.u32(..5000);
        let to_go = self.reversed().least_costs(&[(target, 0)]);
        let exact = to_go.into_iter().map(|cost| cost.unwrap_or(cap));
        let estimate = |cost: u32| {
            if is_consistent {
                cost.min(cap) / 2
            } else {
                rng.u32(..=cost)
            }
        };
        exact.map(estimate).map(C::of).collect()
    }

    /// Checks that a path exists, and returns its cost.
    pub fn walk(&self, path: &Path<usize, C>, from: usize, to: usize) -> u32 {
        assert_eq!((path.states()[0], *path.end()), (from, to));
        for (ends, &cost) in path.states().windows(2).zip(path.actions()) {
            assert!(
                self.edges.contains(&(ends[0], ends[1], cost)),
                "no move {ends:?}"
            );
        }
        path.actions().iter().map(|cost| cost.units()).sum()
    }

    /// The same for an answer, whose cost must be that of its path.
    pub fn cost_of(
        &self,
        answer: Option<(Path<usize, C>, C)>,
        from: usize,
        to: usize,
    ) -> Option<u32> {
        let (path, cost) = answer?;
        assert_eq!(self.walk(&path, from, to), cost.units());
        Some(cost.units())
    }
}

impl<C: Cost> SearchSpace for Graph<C> {
    type State = usize;
    type Action = C;

    fn successors(&self, &state: &usize, out: &mut impl Successors<C, usize>) {
        for &(_, to, cost) in self.edges.iter().filter(|edge| edge.0 == state) {
            out.push(cost, to);
        }
    }

    fn is_goal(&self, _: &usize) -> bool {
        false
    }
}

impl<C: Cost> Weighted for Graph<C> {
    type Cost = C;

    fn cost(&self, _: &usize, &cost: &C, _: &usize) -> C {
        cost
    }

    fn weighted_predecessors(&self, &state: &usize, out: &mut impl Successors<C, usize>) -> bool {
        for &(from, _, cost) in self
            .edges
            .iter()
            .filter(|edge| self.prices_predecessors && edge.1 == state)
        {
            out.push(cost, from);
        }
        self.prices_predecessors
    }
}

impl<C: Cost> Reversible for Graph<C> {
    fn predecessors(&self, &state: &usize, out: &mut impl Successors<(), usize>) {
        for &(from, ..) in self.edges.iter().filter(|edge| edge.1 == state) {
            out.push((), from);
        }
    }
}

impl<C: Cost> Ranked for Graph<C> {
    fn rank_count(&self) -> u64 {
        self.size as u64
    }
    fn rank(&self, &state: &usize) -> u64 {
        state as u64
    }
    fn unrank(&self, rank: u64) -> usize {
        rank as usize
    }
}

/// A random graph, with a start, a target and an admissible h for each state.
pub struct Case<C> {
    pub graph: Graph<C>,
    pub from: usize,
    pub to: usize,
    pub h: Vec<C>,
    /// The least cost of a path that is within the bound.
    pub least: Option<u32>,
    pub bound: Option<u32>,
}

impl<C: Units> Case<C> {
    pub fn random(rng: &mut Rng) -> Self {
        let graph = Graph::random(rng);
        let (from, to) = (graph.any_state(rng), graph.any_state(rng));
        Self {
            h: graph.heuristic(to, rng.bool(), rng),
            least: graph.least_cost(from, to),
            bound: None,
            graph,
            from,
            to,
        }
    }

    /// With a bound from [`draw_bound`].
    pub fn at_times_bounded(mut self, choices: u32, rng: &mut Rng) -> Self {
        (self.bound, self.least) = draw_bound(self.least, choices, rng);
        self
    }
}

/// One time in four, a bound: one of so many `choices` from just below `least`. Also gives `least`, if
/// that is within the bound.
pub fn draw_bound(least: Option<u32>, choices: u32, rng: &mut Rng) -> (Option<u32>, Option<u32>) {
    let bound = least
        .filter(|_| rng.u8(..4) == 0)
        .map(|least| (least + rng.u32(..choices)).saturating_sub(1));
    (
        bound,
        least.filter(|&least| bound.is_none_or(|bound| least <= bound)),
    )
}

/// The moves on a line from a closure that breaks its contract: it gives no state twice.
pub fn line_that_remembers() -> impl FnMut(&i32) -> Vec<(i32, i32)> {
    let mut seen = std::collections::HashSet::new();
    move |&n| {
        let unseen = [n - 1, n + 1].into_iter().filter(|&next| seen.insert(next));
        unseen.map(|next| (next, 1)).collect()
    }
}

pub fn rng() -> Rng {
    let seed = std::env::var("STATESEARCH_SEED");
    Rng::with_seed(seed.map_or(1, |seed| seed.parse().unwrap()))
}

/// The limits of each kind that stop a search again and again, given the stops so far.
pub const INTERRUPTIONS: [fn(u64) -> Limits; 5] = [
    |_| Limits::new(),
    |stops| Limits::new().states(stops),
    |stops| Limits::new().memory(stops * 150),
    |_| Limits::new().expansions(1),
    |_| Limits::new().time(Duration::from_nanos(1)),
];

/// Asks until there is an answer, under the interruptions that `round` picks.
pub fn resumed<R>(round: usize, mut ask: impl FnMut(Limits) -> Result<R, Error>) -> R {
    for stops in 0..1_000_000 {
        match ask(INTERRUPTIONS[round % INTERRUPTIONS.len()](stops)) {
            Ok(answer) => return answer,
            Err(error) => assert!(error.is_limit(), "{error:?}"),
        }
    }
    panic!("the search makes no progress");
}

pub type Cell = (i32, i32);

/// The moves of a square map on which a third of the cells are walls, apart from its rim.
pub fn maze(side: i32, rng: &mut Rng) -> impl Fn(&Cell) -> Vec<(Cell, u32)> + use<> {
    let walls: Vec<bool> = (0..side * side).map(|_| rng.u8(..3) == 0).collect();
    move |&(x, y)| {
        let is_open = |&(x, y): &Cell| {
            let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
            is_inside && (x == 0 || y == side - 1 || !walls[(y * side + x) as usize])
        };
        let around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        around
            .into_iter()
            .filter(is_open)
            .map(|cell| (cell, 1))
            .collect()
    }
}
