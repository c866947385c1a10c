//! Every engine against the reference, on graphs, boards and mazes drawn by chance.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use statesearch::spaces::{Board, Direction, Maze, Pieces};
use statesearch::{AStar, Bfs, Dijkstra, Path, Ranked, from_weighted_fn, list_moves};

use crate::engines::{Tag, Tag::*, engines};
use crate::graph::Graph;
use crate::models::{any_tangle, rng, tangle};
use crate::reference::{Truth, at_goal, bellman_ford, bfs};

/// All engines are right, and those that keep one queue in memory give the same path.
fn engines_agree(graph: &'static Graph, except: &[Tag]) {
    let (truth, mut first) = (Truth::of(graph), None);
    for engine in engines(graph, except) {
        let path = truth.holds_on(graph, engine);
        if ![BothEnds, Bits, Costs, Codes]
            .into_iter()
            .any(|tag| engine.is(tag))
        {
            match &first {
                Some(first) => assert_eq!(path, *first),
                None => first = Some(path),
            }
        }
    }
}

/// Each state's estimate is anything up to its true cost: admissible, and rarely consistent.
pub fn with_rough_heuristic(graph: Graph, rng: &mut Rng) -> &'static Graph {
    let to_go = |from| at_goal(&graph, &bellman_ford(&graph, &[from])).unwrap_or(50);
    let estimates: Vec<_> = (0..graph.size)
        .map(to_go)
        .map(|cost| if rng.bool() { cost } else { rng.u64(..=cost) })
        .collect();
    graph.estimate(move |n| estimates[n as usize]).leak()
}

#[test]
fn engines_agree_on_small_graphs() {
    let mut rng = rng();
    for round in 0..100 {
        let slow = &[Codes][..usize::from(round >= 15)];
        engines_agree(any_tangle(&mut rng, 9).leak(), slow);
        engines_agree(any_tangle(&mut rng, 100).leak(), &[slow, &[Dives]].concat());
    }
}

#[test]
fn engines_agree_on_graphs_wide_enough_to_share_out() {
    let mut rng = rng();
    (0..8).for_each(|_| engines_agree(any_tangle(&mut rng, 3000).leak(), &[Dives]));
}

#[test]
fn engines_agree_on_graphs_that_outgrow_their_tables() {
    let mut rng = rng();
    for undirected in [false, true] {
        let graph = tangle(&mut rng, 40_000, 3, undirected, |_| 1);
        let depths = crate::reference::depths(&graph, &graph.starts);
        let farthest = depths
            .into_iter()
            .max_by_key(|&(state, depth)| (depth, state))
            .map(|(state, _)| state);
        engines_agree(graph.goals(farthest).leak(), &[Dives]);
    }
}

#[test]
fn cost_engines_agree_with_bellman_ford() {
    let mut rng = rng();
    let prices: [fn(&mut Rng) -> u64; 5] = [
        |rng| rng.u64(..2),
        |rng| rng.u64(..10),
        |rng| rng.u64(..3) * 512 + rng.u64(..3),
        |rng| rng.u64(..3000),
        |rng| rng.u64(..3) << (rng.u32(..5) * 10),
    ];
    for round in 0..600 {
        let (size, degree) = (
            rng.u64(1..if round % 2 == 0 { 9 } else { 60 }),
            rng.u64(1..4),
        );
        let graph = with_rough_heuristic(
            tangle(&mut rng, size, degree, round % 3 == 0, prices[round % 5]),
            &mut rng,
        );
        let truth = Truth::of(graph);
        for engine in
            engines(graph, if size < 9 { &[] } else { &[Dives] }).filter(|engine| engine.is(Costs))
        {
            truth.holds_on(graph, engine);
        }
    }
}

#[test]
fn costs_past_the_largest_signed_integer_are_exact() {
    let mut rng = rng();
    for _ in 0..100 {
        let graph = tangle(&mut rng, 20, 3, false, |rng| rng.u64(..2000))
            .starts([0])
            .goals([19])
            .leak();
        // One dear move leads into the graph, so that the sums straddle 2^63.
        let toll = (1 << 63) - 1000;
        let space = from_weighted_fn(|state: &Option<u64>| match *state {
            Some(from) => (graph.moves)(from)
                .iter()
                .map(|m| (Some(m.to), m.cost))
                .collect(),
            None => vec![(Some(0), toll)],
        });
        let expected = Truth::of(graph).cost.map(|cost| toll + cost);
        assert_eq!(
            Dijkstra::new(&space)
                .start(None)
                .target(Some(19))
                .cost()
                .unwrap(),
            expected
        );
        assert_eq!(
            AStar::new(&space)
                .start(None)
                .target(Some(19))
                .cost(|_| 0)
                .unwrap(),
            expected
        );
    }
}

/// Checks a shipped space's own path and gives it. Then all engines search the graph of its moves.
fn solve<S: Ranked>(
    space: &S,
    start: S::State,
    distance: Option<u64>,
) -> Option<Path<S::State, S::Action>> {
    let path = Bfs::new(space)
        .start(start.clone())
        .shortest_path()
        .unwrap();
    let dense = Bfs::new(space)
        .dense()
        .start(start.clone())
        .shortest_path()
        .unwrap();
    assert!(path.as_ref().map(Path::states) == dense.as_ref().map(Path::states));
    assert_eq!(path.as_ref().map(|path| path.moves() as u64), distance);

    let next = |state: &S::State| {
        list_moves(space, state)
            .unwrap()
            .into_iter()
            .map(|m| m.1)
            .collect::<Vec<_>>()
    };
    let mut states: Vec<_> = bfs(std::slice::from_ref(&start), next)
        .into_keys()
        .collect();
    states.sort_by_key(|state| space.rank(state));
    let edges = states.iter().flat_map(|from| {
        next(from)
            .into_iter()
            .map(|to| (space.rank(from), space.rank(&to)))
    });
    let goals = states
        .iter()
        .filter(|state| space.is_goal(state))
        .map(|state| space.rank(state));
    let graph = Graph::new(space.rank_count(), edges)
        .starts([space.rank(&start)])
        .goals(goals)
        .leak();
    engines_agree(graph, &[Dives]);
    path
}

type Place = (usize, usize);

fn step((row, column): Place, direction: Direction) -> Place {
    match direction {
        Direction::Up => (row.wrapping_sub(1), column),
        Direction::Down => (row + 1, column),
        Direction::Left => (row, column.wrapping_sub(1)),
        Direction::Right => (row, column + 1),
    }
}

const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Down,
    Direction::Left,
    Direction::Right,
];

fn nearest<T>(depths: HashMap<T, u64>, is_goal: impl Fn(&T) -> bool) -> Option<u64> {
    depths
        .into_iter()
        .filter(|(state, _)| is_goal(state))
        .map(|(_, depth)| depth)
        .min()
}

#[test]
fn boards_are_solved_as_the_rules_say() {
    type Cells = BTreeSet<Place>;
    let slide = |cells: &Cells, from: Place, direction| {
        let (to, mut next) = (step(from, direction), cells.clone());
        (to.0 < 5 && to.1 < 5 && next.remove(&from) && next.insert(to)).then_some(next)
    };
    let slides = |cells: &Cells| {
        cells
            .iter()
            .flat_map(|&from| DIRECTIONS.map(|way| slide(cells, from, way)))
            .flatten()
            .collect()
    };
    let is_joined = |cells: &Cells| {
        let beside = |&cell: &Place| {
            DIRECTIONS
                .map(|way| step(cell, way))
                .into_iter()
                .filter(|to| cells.contains(to))
                .collect()
        };
        bfs(&Vec::from_iter(cells.first().copied()), beside).len() == cells.len()
    };
    let mut rng = rng();
    for count in [0, 1, 2, 2, 3, 3, 3, 23, 24, 25] {
        let mut cells: Cells = rng
            .choose_multiple((0..25).map(|n| (n / 5, n % 5)), count)
            .into_iter()
            .collect();
        let pieces = Pieces::new(Board::from_cells(cells.iter().copied()).unwrap());
        let path = solve(
            &pieces,
            pieces.start(),
            nearest(bfs(&[cells.clone()], slides), is_joined),
        )
        .unwrap();
        for action in path.actions() {
            cells = slide(&cells, action.from, action.direction).unwrap();
        }
        assert!(is_joined(&cells) && Board::from_cells(cells) == Some(*path.end()));
    }
}

#[test]
fn mazes_are_solved_as_the_rules_say() {
    let mut rng = rng();
    for _ in 0..12 {
        let (rows, columns) = (rng.usize(1..12), rng.usize(2..12));
        let symbols = b"........................######abcdABCE";
        let mut cells: Vec<_> = (0..rows * columns)
            .map(|_| char::from(*rng.choice(symbols).unwrap()))
            .collect();
        (cells[0], cells[rows * columns - 1]) = ('1', '.');
        let start = rng.usize(1..cells.len());
        cells[start] = '0';
        let lines: Vec<String> = cells.chunks(columns).map(String::from_iter).collect();
        let maze: Maze = format!("{rows} {columns}\n{}", lines.join("\n"))
            .parse()
            .unwrap();
        println!("{maze}");

        let walk = |(place, keys): &(Place, BTreeSet<char>), direction| {
            let (to, mut keys) = (step(*place, direction), keys.clone());
            let cell = (to.0 < rows && to.1 < columns).then(|| cells[to.0 * columns + to.1])?;
            keys.extend(cell.is_ascii_lowercase().then_some(cell));
            (cell != '#'
                && (!cell.is_ascii_uppercase() || keys.contains(&cell.to_ascii_lowercase())))
            .then_some((to, keys))
        };
        let start = ((start / columns, start % columns), BTreeSet::new());
        let depths = bfs(std::slice::from_ref(&start), |from| {
            DIRECTIONS
                .iter()
                .filter_map(|&way| walk(from, way))
                .collect()
        });
        if let Some(path) = solve(
            &maze,
            maze.start(),
            nearest(depths, |state| state.0 == (0, 0)),
        ) {
            let end = path
                .actions()
                .iter()
                .try_fold(start, |from, &direction| walk(&from, direction));
            assert_eq!(end.unwrap().0, (0, 0));
        }
    }
}
