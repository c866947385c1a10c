use fastrand::Rng;

use crate::harness::{feed, forgiven_forms, run, shared, shared_text};

/// Node 2 closes early, so the tour must go round the dear way: 0 2 1 0 takes 5 + 6 + 7.
const THREE: &str = "3\n0 1 5\n7 0 4\n1 6 0\n0 100\n20 30\n0 9\n";

/// The least travel time over all orders of the nodes that are `left`.
fn by_all_orders(
    (travel, windows): (&[Vec<u64>], &[(u64, u64)]),
    at: usize,
    time: u64,
    left: &[usize],
) -> Option<u64> {
    if left.is_empty() {
        return (time + travel[at][0] <= windows[0].1).then_some(travel[at][0]);
    }
    let by_way_of = |&to: &usize| {
        let arrival = time + travel[at][to];
        if arrival > windows[to].1 {
            return None;
        }
        let others: Vec<_> = left.iter().copied().filter(|&node| node != to).collect();
        let rest = by_all_orders((travel, windows), to, arrival.max(windows[to].0), &others)?;
        Some(travel[at][to] + rest)
    };
    left.iter().filter_map(by_way_of).min()
}

fn text_of(travel: &[Vec<u64>], windows: &[(u64, u64)]) -> String {
    let mut text = format!("{}\n", travel.len());
    for row in travel {
        let words: Vec<_> = row.iter().map(u64::to_string).collect();
        text += &format!("{}\n", words.join(" "));
    }
    for (earliest, latest) in windows {
        text += &format!("{earliest} {latest}\n");
    }
    text
}

fn random_times(nodes: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let row = |_| (0..nodes).map(|_| random.u64(1..=30)).collect();
    (0..nodes).map(row).collect()
}

#[test]
fn the_public_tours_have_their_published_optima() {
    let Some(optima) = shared_text("tours/optima.tsv") else {
        return;
    };
    assert_eq!(optima.lines().count(), 54);
    for line in optima.lines() {
        let (name, optimum) = line.split_once('\t').unwrap();
        let file = shared(&format!("tours/{name}")).unwrap();
        assert_eq!(run("tour", &[&file]).answer(), optimum, "{name}");
    }
}

#[test]
fn times_that_break_the_triangle_inequality_give_the_best_of_all_orders() {
    let mut random = Rng::with_seed(1);
    let mut feasible = 0;
    for _ in 0..150 {
        let nodes = random.usize(2..=8);
        let travel = random_times(nodes, &mut random);
        let window = |_| {
            let earliest = random.u64(..60);
            (earliest, earliest + random.u64(..50))
        };
        let mut windows: Vec<_> = (0..nodes).map(window).collect();
        windows[0] = (0, 120);
        let customers: Vec<_> = (1..nodes).collect();
        let least = by_all_orders((&travel, &windows), 0, 0, &customers);
        feasible += usize::from(least.is_some());
        let text = text_of(&travel, &windows);
        let expected = least.map_or("-1".into(), |least| least.to_string());
        assert_eq!(feed("tour", &text).answer(), expected, "{text}");
    }
    assert!((30..150).contains(&feasible), "{feasible}");
}

#[test]
fn the_schedule_shows_each_arrival_and_wait() {
    let schedule = "18\n0 0 0\n2 5 5\n1 11 20\n0 27 27";
    assert_eq!(feed("tour --path", THREE).answer(), schedule);
}

#[test]
fn decimals_that_just_meet_a_deadline_are_in_time() {
    // In floats, 0.1 + 0.2 is more than 0.3.
    let text = "# by hand\n2\n0 0.1\n0.2 0\n# windows\n0 0.3\n0 0.1\n";
    assert_eq!(feed("tour", text).answer(), "0.3");
    assert_eq!(feed("tour", text.replace("0 0.3", "0 0.29")).answer(), "-1");
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let mut forms = forgiven_forms(THREE);
    forms.push(("tabs", THREE.replace(' ', "\t").into()));
    forms.push(("commas", THREE.replace(' ', ",").into()));
    let padded = "3,,\n0,1,5\n7,0,4\n1,6,0\n0,100,\n20,30,\n0,9,\n";
    forms.push(("a spreadsheet", padded.into()));
    for (name, bytes) in forms {
        assert_eq!(feed("tour", bytes).answer(), "18", "{name}");
    }
}

#[test]
fn a_fault_is_refused_at_its_place() {
    feed("tour", "256\n").is_refused_at(1, 1, "255");
    feed("tour", THREE.replace("7 0 4", "7 x 4")).is_refused_at(3, 3, "must be a number");
    feed("tour", THREE.replace("7 0 4", "7 -1 4")).is_refused_at(3, 3, "must be a number");
    feed("tour", THREE.replace("7 0 4", "7 0 4 2")).is_refused_at(3, 7, "3 travel times");
    feed("tour", THREE.replace("20 30", "30 20")).is_refused_at(6, 4, "closes before it opens");
    feed("tour", format!("{THREE}1 2\n")).is_refused_at(8, 1, "nothing may follow");
    feed("tour", THREE.replace("0 9\n", "")).fails(2, "window of node 2 is missing");
}

#[test]
fn a_limit_leaves_the_best_tour_and_a_lower_bound() {
    let travel = random_times(60, &mut Rng::with_seed(1));
    let text = text_of(&travel, &[(0, 1_000_000); 60]);
    let outcome = feed("tour --memory 4M", text);
    outcome.fails(3, "the best tour so far takes");

    let line = outcome.stderr.lines().find(|line| line.contains("so far"));
    let words = line.unwrap().split([' ', ',', ':']);
    let numbers: Vec<usize> = words.filter_map(|word| word.parse().ok()).collect();
    let [cost, lower_bound, ref nodes @ ..] = numbers[..] else {
        panic!("{outcome:?}");
    };
    let legs = nodes.windows(2).map(|leg| travel[leg[0]][leg[1]]);
    assert_eq!((nodes.len(), legs.sum::<u64>()), (61, cost as u64));
    assert!((60..=cost).contains(&lower_bound), "{outcome:?}");
}
