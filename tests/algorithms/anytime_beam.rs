//! Complete anytime beam search.

use statesearch::{Beam, ErrorKind, from_weighted_fn};

use crate::anytime::{collect, judge};
use crate::graph::{Case, Graph, Pair, Units, resumed, rng};

fn ends_with_the_cheapest<C: Units>() {
    let mut rng = rng();
    let mut improvements = 0;
    for round in 0..1500 {
        let case = Case::<C>::random(&mut rng).at_times_bounded(9, &mut rng);
        let engine = Beam::new(&case.graph, rng.usize(..4));
        let mut engine = if rng.bool() { engine.dense() } else { engine };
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
    }
    assert!(improvements > 20, "{improvements}");
}

#[test]
fn costs_fall_and_bounds_rise_until_they_meet_at_the_least_cost() {
    ends_with_the_cheapest::<u32>();
    ends_with_the_cheapest::<f32>();
    ends_with_the_cheapest::<Pair>();
}

#[test]
fn cheaper_duplicate_in_a_later_layer_is_admitted() {
    let graph = Graph::<u32>::new(&[(0, 1, 5), (0, 2, 1), (2, 1, 1), (1, 3, 1)]);
    for width in [1, 2, 100] {
        let last = Beam::new(&graph, width)
            .start(0)
            .target(3)
            .anytime_paths(|_| 0)
            .last();
        assert_eq!(last.unwrap().unwrap().cost, 3);
    }
}

#[test]
fn overflow_on_the_only_path_is_an_error() {
    let mut beam = Beam::new(from_weighted_fn(|&n: &u32| [(n + 1, 100u8)]), 1);
    let items: Vec<_> = beam.start(0).target(3).anytime_paths(|_| 0).collect();
    assert!(matches!(&items[..], [Err(error)] if error.kind() == ErrorKind::Overflow));
}
