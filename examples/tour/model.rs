//! The travelling salesman problem with time windows, as a space with dominance.

use statesearch::{Dominance, SearchSpace, Successors, Weighted};

pub const MOST_NODES: usize = 255;
pub const DEPOT: usize = 0;

/// Where the tour is and when, and a bit for each node that it has yet to come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    left: [u64; 4],
    pub at: u8,
    /// After any wait for the window to open.
    pub time: u64,
}

impl Visit {
    fn nodes_left(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.left[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.left.get(word)?;
            }
            let node = 64 * word + bits.trailing_zeros() as usize;
            // Clears the lowest set bit.
            bits &= bits - 1;
            Some(node)
        })
    }
}

pub struct Tour {
    travel: Vec<Vec<u64>>,
    /// The earliest and the latest arrival at each node.
    windows: Vec<(u64, u64)>,
    /// The least time by way of any nodes, since the direct way need not be the quickest.
    quickest: Vec<Vec<u64>>,
    /// The shortest move into each node, and out of it.
    least_in: Vec<u64>,
    least_out: Vec<u64>,
}

impl Tour {
    pub fn new(mut travel: Vec<Vec<u64>>, windows: Vec<(u64, u64)>) -> Self {
        let nodes = 0..travel.len();
        for node in nodes.clone() {
            travel[node][node] = 0;
        }
        // Floyd and Warshall's algorithm.
        let mut quickest = travel.clone();
        for via in nodes.clone() {
            let onward = quickest[via].clone();
            for row in &mut quickest {
                let to_via = row[via];
                for (time, rest) in row.iter_mut().zip(&onward) {
                    *time = (*time).min(to_via + rest);
                }
            }
        }
        let others = |node| nodes.clone().filter(move |&other| other != node);
        let least_in = nodes
            .clone()
            .map(|to| others(to).map(|from| travel[from][to]).min().unwrap_or(0))
            .collect();
        let least_out = nodes
            .clone()
            .map(|from| others(from).map(|to| travel[from][to]).min().unwrap_or(0))
            .collect();
        Self {
            travel,
            windows,
            quickest,
            least_in,
            least_out,
        }
    }

    /// The depot is among the nodes that are left, since the tour ends there.
    pub fn start(&self) -> Visit {
        let mut left = [0; 4];
        for node in 0..self.travel.len() {
            left[node / 64] |= 1 << (node % 64);
        }
        Visit {
            left,
            at: DEPOT as u8,
            time: 0,
        }
    }

    /// Each next visit after which no window is out of reach, with its travel time.
    pub fn moves(&self, visit: Visit) -> impl Iterator<Item = (u64, Visit)> {
        let may_return = visit.left == [1 << DEPOT, 0, 0, 0];
        let deadlines = visit.nodes_left().map(|node| self.windows[node].1);
        let first_deadline = deadlines.min().unwrap_or(0);
        visit.nodes_left().filter_map(move |to| {
            let travel = self.travel[usize::from(visit.at)][to];
            let time = (visit.time + travel).max(self.windows[to].0);
            if time > first_deadline || to == DEPOT && !may_return {
                return None;
            }
            let mut next = Visit {
                at: to as u8,
                time,
                ..visit
            };
            next.left[to / 64] ^= 1 << (to % 64);
            let is_in_reach = |node: usize| time + self.quickest[to][node] <= self.windows[node].1;
            next.nodes_left().all(is_in_reach).then_some((travel, next))
        })
    }

    /// An admissible heuristic: each node that is left must be entered, and each before the end left.
    pub fn lower_bound(&self, visit: &Visit) -> u64 {
        let (mut entering, mut leaving) = (0, 0);
        for node in visit.nodes_left() {
            entering += self.least_in[node];
            leaving += self.least_out[if node == DEPOT { visit.at.into() } else { node }];
        }
        entering.max(leaving)
    }
}

impl SearchSpace for Tour {
    type State = Visit;
    /// The travel time.
    type Action = u64;

    fn successors(&self, visit: &Visit, out: &mut impl Successors<u64, Visit>) {
        for (travel, next) in self.moves(*visit) {
            out.push(travel, next);
        }
    }

    fn is_goal(&self, visit: &Visit) -> bool {
        visit.left == [0; 4]
    }
}

impl Weighted for Tour {
    type Cost = u64;

    fn cost(&self, _: &Visit, &travel: &u64, _: &Visit) -> u64 {
        travel
    }
}

/// Waiting is free, so at one place with the same nodes left, the earlier visit is no worse.
impl Dominance for Tour {
    type Key = ([u64; 4], u8);

    fn key(&self, visit: &Visit) -> Self::Key {
        (visit.left, visit.at)
    }

    fn dominates(&self, a: &Visit, b: &Visit) -> bool {
        a.time <= b.time
    }
}
