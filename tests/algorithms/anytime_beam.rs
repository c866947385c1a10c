//! Complete anytime beam search.

use statesearch::{Beam, ErrorKind, from_weighted_fn};

use crate::anytime::{collect, judge};
use crate::graph::{Graph, Pair, Units, resumed, rng};

fn ends_with_the_cheapest<C: Units>() {
    let mut rng = rng();
    let mut improvements = 0;
    for round in 0..1500 {
        let graph = Graph::<C>::random(&mut rng);
        let (from, to) = (graph.any_state(&mut rng), graph.any_state(&mut rng));
        let h = graph.heuristic(to, rng.bool(), &mut rng);
        let least = graph.least_cost(from, to);
        let bound = least
            .filter(|_| rng.u8(..4) == 0)
            .map(|least| (least + rng.u32(..9)).saturating_sub(1));

        let engine = Beam::new(&graph, rng.usize(..4));
        let mut engine = if rng.bool() { engine.dense() } else { engine };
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
