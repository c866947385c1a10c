//! Anytime A*.

use statesearch::spaces::{TileBoard, Tiles};
use statesearch::{AStar, Error, ErrorKind, Limits, PrimitiveCost, Solution, UnitCost};

use crate::graph::{Case, Units, resumed, rng};

/// Checks the items of all calls of an anytime search together, and counts how often the cost fell.
pub fn judge<C: Units>(case: &Case<C>, items: &[Solution<usize, C, C>]) -> usize {
    let Case {
        from, to, least, ..
    } = *case;
    for item in items {
        assert_eq!(case.graph.walk(&item.path, from, to), item.cost.units());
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
    let falls = items.windows(2).filter(|pair| pair[0].cost > pair[1].cost);
    falls.count()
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
        let case = Case::<C>::random(&mut rng).at_times_bounded(9, &mut rng);
        let mut engine = AStar::new(&case.graph)
            .with_lowest_thresholds()
            .threads(1 + round % 2);
        let mut query = engine.start(case.from).target(case.to);
        if let Some(bound) = case.bound {
            query = query.within_cost(C::of(bound));
        }
        let mut items = Vec::new();
        resumed(round, |limits| {
            query.set_limits(limits);
            collect(query.anytime_paths(|&state| case.h[state]), &mut items)
        });
        improvements += judge(&case, &items);

        let again: Vec<_> = query
            .limits(Limits::new())
            .anytime_paths(|&state| case.h[state])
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

fn hardest_8_puzzle() -> (Tiles, TileBoard) {
    let tiles = Tiles::new(3, 3).unwrap();
    let board = tiles.board(&[8, 7, 6, 0, 4, 1, 2, 5, 3]).unwrap().unwrap();
    (tiles, board)
}

#[test]
fn first_path_comes_early_and_the_proof_reuses_its_work() {
    let (tiles, board) = hardest_8_puzzle();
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
    let (tiles, board) = hardest_8_puzzle();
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
    let (tiles, board) = hardest_8_puzzle();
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
