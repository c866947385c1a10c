//! Sums of costs that overflow or are rounded.

use std::cell::RefCell;
use std::collections::HashSet;
use std::f64::consts::SQRT_2;
use std::hash::Hash;

use statesearch::{
    AStar, Cost, Dijkstra, Error, ErrorKind, IdaStar, SearchSpace, Successors, Weighted,
};

/// One-way roads between towns, each with its cost.
#[derive(Clone, Copy)]
struct Roads<'a, C>(&'a [(char, char, C)]);

impl<C: Cost> SearchSpace for Roads<'_, C> {
    type State = char;
    type Action = C;

    fn successors(&self, town: &char, out: &mut impl Successors<C, char>) {
        for &(_, to, cost) in self.0.iter().filter(|road| road.0 == *town) {
            out.push(cost, to);
        }
    }

    fn is_goal(&self, town: &char) -> bool {
        *town == 'T'
    }
}

impl<C: Cost> Weighted for Roads<'_, C> {
    type Cost = C;

    fn cost(&self, _: &char, cost: &C, _: &char) -> C {
        *cost
    }
}

/// What each engine gives as the cost from S to T, with the roads listed in either order.
fn costs<C: Cost + Default>(roads: &[(char, char, C)]) -> Vec<Result<Option<C>, Error>> {
    let reversed: Vec<_> = roads.iter().rev().copied().collect();
    let blind = |_: &char| C::default();
    let answers = |roads| {
        [
            Dijkstra::new(roads).start('S').cost(),
            AStar::new(roads).start('S').cost(blind),
            IdaStar::new(roads).start('S').cost(blind),
        ]
    };
    let spaces = [Roads(roads), Roads(&reversed)];
    spaces.into_iter().flat_map(answers).collect()
}

fn assert_overflow(error: &Error, sum: &str) {
    assert_eq!(error.kind(), ErrorKind::Overflow);
    assert!(error.to_string().contains(sum), "{error}");
}

#[test]
fn overflow_on_a_side_road_is_no_error() {
    for cost in costs(&[('S', 'T', 10), ('S', 'A', 1), ('A', 'B', u32::MAX)]) {
        assert_eq!(cost.unwrap(), Some(10));
    }
}

#[test]
fn overflow_on_a_dearer_way_to_the_goal_is_no_error() {
    for cost in costs(&[('S', 'T', 200u8), ('S', 'A', 150), ('A', 'T', 150)]) {
        assert_eq!(cost.unwrap(), Some(200));
    }
    // Here the overflow comes before the goal is known.
    let roads = [
        ('S', 'A', 10u8),
        ('A', 'T', 250),
        ('S', 'B', 20),
        ('B', 'T', 30),
    ];
    for cost in costs(&roads) {
        assert_eq!(cost.unwrap(), Some(50));
    }
}

#[test]
fn largest_cost_is_an_answer() {
    for cost in costs(&[('S', 'A', 200u8), ('A', 'T', 55)]) {
        assert_eq!(cost.unwrap(), Some(u8::MAX));
    }
}

#[test]
fn overflow_on_the_only_way_to_the_goal_is_an_error() {
    for cost in costs(&[('S', 'A', 150u8), ('A', 'T', 150), ('S', 'B', 1)]) {
        assert_overflow(&cost.unwrap_err(), "150 + 150 overflows u8");
    }
}

#[test]
fn table_minds_an_overflow_only_if_it_hides_a_state() {
    let roads = [
        ('S', 'A', 10u8),
        ('A', 'T', 250),
        ('S', 'B', 20),
        ('B', 'T', 30),
    ];
    let table = Dijkstra::new(Roads(&roads)).start('S').explore().unwrap();
    assert_eq!(table.cost(&'T'), Some(50));

    let table = Dijkstra::new(Roads(&roads[..3])).start('S').explore();
    assert_overflow(&table.unwrap_err(), "10 + 250 overflows u8");
}

type Cell = (i32, i32);

const SIDE: i32 = 256;

/// An open map with moves in eight directions, which lets no cell be expanded twice. Each state
/// carries a `Load`, since engines treat those that own heap in another way.
#[derive(Default)]
struct Field<Load> {
    expanded: RefCell<HashSet<Cell>>,
    load: Load,
}

impl<Load: Clone + Eq + Hash> SearchSpace for Field<Load> {
    type State = (Cell, Load);
    type Action = ();

    fn successors(&self, &((x, y), _): &Self::State, out: &mut impl Successors<(), Self::State>) {
        let is_first_time = self.expanded.borrow_mut().insert((x, y));
        assert!(is_first_time, "({x}, {y}) is expanded again");
        for next_x in (x - 1).max(0)..(x + 2).min(SIDE) {
            for next_y in (y - 1).max(0)..(y + 2).min(SIDE) {
                if (next_x, next_y) != (x, y) {
                    out.push((), ((next_x, next_y), self.load.clone()));
                }
            }
        }
    }

    fn is_goal(&self, _: &Self::State) -> bool {
        false
    }
}

impl<Load: Clone + Eq + Hash> Weighted for Field<Load> {
    type Cost = f64;

    fn cost(&self, from: &Self::State, (): &(), to: &Self::State) -> f64 {
        octile(from.0, to.0)
    }
}

fn octile(from: Cell, to: Cell) -> f64 {
    let across = from.0.abs_diff(to.0);
    let down = from.1.abs_diff(to.1);
    f64::from(across.abs_diff(down)) + SQRT_2 * f64::from(across.min(down))
}

/// The cost of a trip, and how many states it has expanded.
fn travel<Load: Clone + Eq + Hash + Default>(start: Cell, goal: Cell) -> (Option<f64>, u64) {
    let mut a_star = AStar::new(Field::default());
    let query = a_star.start((start, Load::default()));
    let mut query = query.target((goal, Load::default()));
    let cost = query.cost(|state| octile(state.0, goal)).unwrap();
    (cost, query.stats().expanded)
}

#[test]
fn rounding_expands_no_state_twice() {
    let mut rng = crate::models::rng();
    let mut any_cell = || (rng.i32(0..SIDE), rng.i32(0..SIDE));
    let mut trips = vec![((0, 0), (255, 128)), ((0, 0), (255, 255))];
    trips.extend((0..20).map(|_| (any_cell(), any_cell())));
    for (start, goal) in trips {
        for (cost, _) in [travel::<()>(start, goal), travel::<String>(start, goal)] {
            assert!((cost.unwrap() - octile(start, goal)).abs() < 1e-9);
        }
    }
}

#[test]
fn rounding_expands_no_state_twice_on_the_way_to_no_goal() {
    let every_cell = (SIDE * SIDE) as u64;
    for travel in [travel::<()>, travel::<String>] {
        assert_eq!(travel((3, 40), (300, 170)), (None, every_cell));
    }
}
