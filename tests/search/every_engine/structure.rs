//! Searches that rely on what a space states about itself.

use statesearch::spaces::{Board, Pieces};
use statesearch::{Bfs, ErrorKind, Limits, SearchSpace, list_moves};

use crate::engines::{Answer, Question, Tag::*, engines, runs};
use crate::graph::{Graph, UNRANKED};
use crate::models::{cycle, endless_tree, grid, rng, switches};
use crate::reference::Truth;

#[test]
fn false_claim_to_be_undirected_is_an_error() {
    let graph = Graph {
        undirected: true,
        ..cycle(5)
    }
    .goals([3])
    .leak();
    for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(Undoes)) {
        let error = engine.on(graph).ask(question).result.unwrap_err();
        assert!(
            error.kind() == ErrorKind::BrokenContract && error.to_string().contains("Undirected"),
            "{error:?}"
        );
    }
}

#[test]
fn forgetting_old_layers_saves_memory() {
    let graph = grid(300).leak();
    let peak = |engine: &crate::engines::Engine| {
        let outcome = engine.on(graph).ask(Question::Layers);
        assert_eq!(
            outcome.result.unwrap(),
            Answer::Layers((1..=300).chain((1..300).rev()).collect())
        );
        outcome.stats.peak_bytes
    };
    for engine in engines(graph, &[BothEnds, Costs, Codes])
        .filter(|engine| engine.is(Undoes) || engine.is(Ranks))
    {
        // Less than the states alone would take.
        assert!(peak(engine) < 300 * 300 * 16);
    }
}

#[test]
fn both_ends_give_up_at_once_if_nothing_leads_to_the_target() {
    let corridor = Graph::by_rule(
        UNRANKED,
        |n| vec![n + 1],
        |n| n.checked_sub(1).into_iter().collect(),
    );
    for graph in [endless_tree(), corridor] {
        let graph = graph.starts([1]).goals([0]).leak();
        for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(BothEnds)) {
            let outcome = engine
                .on(graph)
                .ask_under(question, Limits::new().states(20));
            Truth::new([], None).judge(graph, engine, &outcome.result.unwrap());
        }
    }
}

#[test]
fn both_ends_meet_in_the_middle() {
    // Six moves from one end reach 14,893 states, and three from each end reach 697.
    let graph = switches(16).goals([0b11_1111]).leak();
    for (engine, question) in runs(graph, &[]).filter(|(engine, _)| engine.is(BothEnds)) {
        let outcome = engine
            .on(graph)
            .ask_under(question, Limits::new().states(2 * 697));
        Truth::new([], Some(6)).judge(graph, engine, &outcome.result.unwrap());
    }
}

#[test]
fn interchangeable_switches_make_six_classes_and_a_real_path() {
    let graph = Graph {
        canonical: |n| (1 << n.count_ones()) - 1,
        ..switches(5)
    };
    let graph = graph.leak();
    let elsewhere = Graph {
        canonical: graph.canonical,
        ..switches(5)
    }
    .starts([0b10100])
    .leak();
    for engine in engines(graph, &[]) {
        let (all, from_two) = match engine.is(Classes) {
            true => (vec![1; 6], vec![1, 2, 2, 1]),
            false => (vec![1, 5, 10, 10, 5, 1], vec![1, 5, 10, 10, 5, 1]),
        };
        Truth::new(all, Some(5)).holds_on(graph, engine);
        Truth::new(from_two, Some(3)).holds_on(elsewhere, engine);
    }
}

#[test]
fn path_under_symmetry_replays_from_the_real_board() {
    let mut rng = rng();
    for _ in 0..20 {
        let start = Board::from_cells((0..4).map(|_| (rng.usize(..5), rng.usize(..5)))).unwrap();
        let pieces = Pieces::new(start);
        let path = Bfs::new(&pieces)
            .symmetric()
            .start(start)
            .shortest_path()
            .unwrap()
            .unwrap();
        assert_eq!(
            Some(path.moves()),
            Bfs::new(&pieces).start(start).distance().unwrap()
        );
        assert!(path.states()[0] == start && pieces.is_goal(path.end()));
        for (pair, &slide) in path.states().windows(2).zip(path.actions()) {
            assert!(
                list_moves(&pieces, &pair[0])
                    .unwrap()
                    .contains(&(slide, pair[1]))
            );
        }
    }
}

#[test]
fn classes_of_boards_are_as_many_as_burnside_says() {
    // Of the boards with three pieces, the identity fixes 2300, the half turn 12, and each mirror 60.
    let start = Board::from_cells([(0, 0), (0, 1), (0, 2)]).unwrap();
    let pieces = Pieces::new(start);
    let layers = Bfs::new(&pieces).symmetric().start(start).layers().unwrap();
    assert_eq!(layers.iter().sum::<u64>(), (2300 + 12 + 4 * 60) / 8);
}
