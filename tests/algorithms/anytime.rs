//! Anytime A*.

use statesearch::spaces::Tiles;
use statesearch::{AStar, Error, ErrorKind, Limits, PrimitiveCost, Solution, UnitCost};

use crate::graph::{Graph, Units, resumed, rng};

/// Checks the items of all calls of an anytime search together.
pub fn judge<C: Units>(
    graph: &Graph<C>,
    items: &[Solution<usize, C, C>],
    from: usize,
    to: usize,
    least: Option<u32>,
) {
    for item in items {
        assert_eq!(graph.walk(&item.path, from, to), item.cost.units());
        assert!(item.lower_bound.units() <= least.unwrap());
    }
    for pair in items.windows(2) {
        assert!(
            pair[0].cost >= pair[1].cost
                && pair[0].lower_bound.units() <= pair[1].lower_bound.units()
        );
        assert!(
            pair[0].lower_bound < pair[0].cost,
            "an item came after the proof"
        );
    }
    assert_eq!(items.last().map(|last| last.cost.units()), least);
    assert!(
        items
            .last()
            .is_none_or(|last| last.cost == last.lower_bound)
    );
}

/// Adds the items of one call to `all`.
pub fn collect<I>(
    items: impl Iterator<Item = Result<I, Error>>,
    all: &mut Vec<I>,
) -> Result<(), Error> {
    let mut outcome = Ok(());
    for item in items {
        assert!(outcome.is_ok(), "an item came after an error");
        outcome = item.map(|item| all.push(item));
    }
    outcome
}

fn ends_with_the_cheapest<C: Units + PrimitiveCost>() {
    let mut rng = rng();
    let mut improvements = 0;
    for round in 0..3000 {
        let graph = Graph::<C>::random(&mut rng);
        let (from, to) = (graph.any_state(&mut rng), graph.any_state(&mut rng));
        let h = graph.heuristic(to, rng.bool(), &mut rng);
        let least = graph.least_cost(from, to);
        let bound = least
            .filter(|_| rng.u8(..4) == 0)
            .map(|least| (least + rng.u32(..9)).saturating_sub(1));

        let mut engine = AStar::new(&graph)
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = engine.start(from).target(to);
        if let Some(bound) = bound {
            query = query.within_cost(C::of(bound));
        }
        let mut items = Vec::new();
        resumed(round, |limits| {
            query.set_limits(limits);
            collect(query.anytime_paths(|&state| h[state]), &mut items)
        });
        judge(
            &graph,
            &items,
            from,
            to,
            least.filter(|&least| bound.is_none_or(|bound| least <= bound)),
        );
        improvements += items
            .windows(2)
            .filter(|pair| pair[0].cost > pair[1].cost)
            .count();

        let again: Vec<_> = query
            .limits(Limits::new())
            .anytime_paths(|&state| h[state])
            .map(Result::unwrap)
            .collect();
        assert_eq!(
            again.as_slice(),
            items.last().map_or(&[][..], std::slice::from_ref)
        );
    }
    assert!(improvements > 20, "{improvements}");
}

#[test]
fn costs_fall_and_bounds_rise_until_they_meet_at_the_least_cost() {
    ends_with_the_cheapest::<u32>();
    ends_with_the_cheapest::<f32>();
}

#[test]
fn first_path_comes_early_and_the_proof_reuses_its_work() {
    let tiles = Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    let h = |board: &_| tiles.manhattan(board);
    let mut engine = AStar::new(UnitCost(&tiles));
    engine.start(board).cost(h).unwrap();
    let plain = engine.stats().expanded;

    let mut query = engine.start(board);
    query.anytime_paths(h).next().unwrap().unwrap();
    assert!(query.stats().expanded < plain / 5);
    assert_eq!(query.anytime_paths(h).last().unwrap().unwrap().cost, 31);
    assert!(
        query.stats().expanded < 2 * plain,
        "{} against {plain}",
        query.stats()
    );
}

#[test]
fn budget_of_expansions_covers_all_items_of_a_call() {
    let tiles = Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    let mut engine = AStar::new(UnitCost(&tiles)).limits(Limits::new().expansions(2000));
    let mut query = engine.start(board);
    for call in 1..=2 {
        let mut items = Vec::new();
        let error = collect(
            query.anytime_paths(|board| tiles.manhattan(board)),
            &mut items,
        )
        .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ExpansionLimit);
        assert!(call > 1 || !items.is_empty());
        assert!((call * 2000 - 2..=call * 2000).contains(&query.stats().expanded));
    }
}

#[test]
fn another_heuristic_starts_the_search_over() {
    let tiles = Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    let mut engine = AStar::new(UnitCost(&tiles));
    let mut query = engine.start(board);
    query.set_limits(Limits::new().expansions(30));
    query
        .anytime_paths(|board| 5 * tiles.manhattan(board))
        .next()
        .unwrap()
        .unwrap_err();
    query.set_limits(Limits::new());
    let last = query.anytime_paths(|board| tiles.manhattan(board)).last();
    assert_eq!(last.unwrap().unwrap().cost, 31);
}
