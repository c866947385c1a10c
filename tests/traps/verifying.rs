//! Claims that would hold for the wrong reason.

use statesearch::ErrorKind::{BrokenContract, InvalidInput};
use statesearch::{Bfs, Properties, Symmetric, from_fn};

use crate::helpers::kind;

/// Two processes, each idle (0), waiting (1) or inside (2). At most one is inside.
fn mutex() -> impl Symmetric<State = [u8; 2], Action = ()> {
    let moves = from_fn(|&[a, b]: &[u8; 2]| {
        let steps = [[(a + 1) % 3, b], [a, (b + 1) % 3]];
        steps.into_iter().filter(|&next| next != [2, 2])
    });
    moves.symmetric(|&[a, b]| [a.min(b), a.max(b)])
}

#[test]
fn nothing_is_verified_without_a_start() {
    let space = mutex();
    let mut query = Bfs::new(&space).into_query([]);
    let properties = Properties::new().always("false", |_| false);
    assert_eq!(kind(query.verify(&properties)), InvalidInput);
    let graph = query.explore_graph().unwrap();
    assert_eq!(kind(graph.dead_ends(|_| false)), InvalidInput);
    assert_eq!(kind(graph.eventually(|_| false)), InvalidInput);
}

#[test]
fn property_that_is_not_symmetric_is_refused_by_name() {
    let space = mutex();
    let mut bfs = Bfs::new(&space).symmetric();
    let unfair = Properties::new().always("0 never enters", |state: &[u8; 2]| state[0] != 2);
    for start in [[0, 0], [2, 0]] {
        let error = bfs.start(start).verify(&unfair).unwrap_err();
        assert_eq!(error.kind(), BrokenContract);
        assert!(error.to_string().contains("0 never enters"), "{error}");
    }
    let fair = Properties::new().always("exclusion", |&state| state != [2, 2]);
    assert!(bfs.start([0, 0]).verify(&fair).unwrap().all_hold());
}

#[test]
fn graph_refuses_a_goal_that_is_not_symmetric() {
    let space = mutex();
    let graph = Bfs::new(&space)
        .symmetric()
        .start([0, 0])
        .explore_graph()
        .unwrap();
    assert_eq!(kind(graph.dead_ends(|state| state[0] == 2)), BrokenContract);
    assert_eq!(
        kind(graph.eventually(|state| state[1] == 2)),
        BrokenContract
    );
    assert!(
        graph
            .eventually(|state| state.contains(&2))
            .unwrap()
            .holds()
    );
}
