use std::net::TcpListener;

use crate::harness::{Outcome, Scratch, feed, forgiven_forms, picture, run, shared_text, spawn};

const ENGINES: [&str; 5] = ["hashed", "dense", "bits", "disk", "cluster"];
const FOUR_PANCAKES: &str = "0 1\n1 3\n2 6\n3 11\n4 3";

/// The first `count` layers of a published table, as the example prints them.
fn published(name: &str, count: usize) -> Option<String> {
    let table = shared_text(&format!("layers/{name}.txt"))?;
    let layers = table
        .lines()
        .take(count)
        .enumerate()
        .map(|(depth, size)| format!("{depth} {size}"));
    Some(layers.collect::<Vec<_>>().join("\n"))
}

#[test]
fn every_engine_gives_the_published_tables() {
    let small = (4..=9).map(|count| format!("pancake {count}"));
    for space in small.chain(["tiles 2x3", "tiles 2x4", "tiles 3x3", "hanoi 10"].map(String::from))
    {
        let Some(expected) = published(
            &space.replace("hanoi", "hanoi4").replace(' ', "-"),
            usize::MAX,
        ) else {
            return;
        };
        for (engine, threads) in ENGINES
            .into_iter()
            .flat_map(|engine| [(engine, 1), (engine, 2)])
        {
            let command = format!("layers {space} --engine {engine} --threads {threads}");
            assert_eq!(run(&command, &[]).answer(), expected, "{command}");
        }
    }
}

#[test]
fn the_default_engine_gives_the_first_layers_of_a_huge_space() {
    let Some(expected) = published("tiles-4x4", 15) else {
        return;
    };
    assert_eq!(run("layers tiles 4x4 --within 14", &[]).answer(), expected);
}

#[test]
fn within_cuts_the_layers_short_on_every_engine() {
    for engine in ENGINES {
        assert_eq!(
            run("layers pancake 4 --within 2 --engine", &[engine]).answer(),
            "0 1\n1 3\n2 6",
            "{engine}"
        );
        assert_eq!(
            run(
                "layers pancake 4 --within 99 --threads 0 --engine",
                &[engine]
            )
            .answer(),
            FOUR_PANCAKES
        );
    }
}

#[test]
fn pieces_reach_every_placing() {
    for (count, placings) in [("0", 1), ("3", 25 * 24 * 23 / 6), ("25", 1)] {
        let outcome = run("layers pieces", &[count]);
        let sizes = outcome
            .answer()
            .lines()
            .map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap());
        assert_eq!(sizes.sum::<u64>(), placings);
    }
}

#[test]
fn impossible_sizes_are_refused() {
    run("layers tiles 9", &[]).fails(2, "ROWSxCOLUMNS");
    run("layers tiles 5x5", &[]).fails(2, "at most 16 cells");
    run("layers pancake 3x3", &[]).fails(2, "a whole number");
    run("layers pancake 17", &[]).fails(2, "1 to 16");
    run("layers hanoi 0", &[]).fails(2, "1 to 16");
    run("layers pieces 4000000000", &[]).fails(2, "0 to 25");
}

#[test]
fn a_flag_that_the_engine_would_ignore_is_refused() {
    run("layers pancake 4 --dir unused", &[]).fails(2, "--dir needs");
    run("layers pancake 4 --engine bits --dir unused", &[]).fails(2, "--dir needs");
    run(
        "layers pancake 4 --engine disk --hosts unused --process 0",
        &[],
    )
    .fails(2, "need --engine cluster");
    run("layers pancake 4 --engine cluster --hosts unused", &[]).fails(2, "--process");
    run("layers pancake 4 --engine cluster --process 0", &[]).fails(2, "--hosts");
    run("layers pancake 4 --engine cluster --timeout 1s", &[]).fails(2, "--hosts");
}

#[test]
fn limits_stop_every_engine() {
    for engine in ENGINES {
        run("layers pancake 9 --memory 10K --engine", &[engine]).fails(3, "memory");
        run("layers pancake 9 --time 0s --engine", &[engine]).fails(3, "time limit");
    }
}

#[test]
fn the_picture_has_a_bar_for_each_layer() {
    let svg = picture("layers pancake 7", &[]);
    assert!(svg.contains(">7 pancakes: 5,040 states<"));
    assert_eq!(svg.matches("<path").count(), 9);
    assert_eq!(picture("layers pieces 0", &[]).matches("<path").count(), 1);
}

#[test]
fn a_resumed_run_prints_all_layers() {
    for engine in ["disk", "cluster"] {
        let scratch = Scratch::new();
        let with = |words| {
            run(
                words,
                &["--engine", engine, "--dir", &scratch.path("layers")],
            )
        };
        assert_eq!(with("layers pancake 4 --within 1").answer(), "0 1\n1 3");
        assert_eq!(with("layers pancake 4").answer(), FOUR_PANCAKES);
        with("layers pancake 5").fails(1, "4 pancakes");
    }
}

/// A host list with ports on this machine that were free a moment ago.
fn loopback_hosts(count: usize) -> String {
    let listeners: Vec<_> = (0..count)
        .map(|_| TcpListener::bind("127.0.0.1:0").unwrap())
        .collect();
    listeners
        .iter()
        .map(|listener| format!("{}\n", listener.local_addr().unwrap()))
        .collect()
}

#[test]
fn every_process_of_a_cluster_prints_the_layers() {
    let (scratch, expected) = (Scratch::new(), run("layers pancake 8", &[]));
    for count in [2, 3] {
        let hosts = scratch.file("hosts", loopback_hosts(count));
        let start = |index| {
            spawn(
                &format!("layers pancake 8 --engine cluster --process {index} --hosts"),
                &[&hosts],
            )
        };
        let processes: Vec<_> = (0..count).map(start).collect();
        for outcome in processes.into_iter().map(Outcome::of).collect::<Vec<_>>() {
            assert_eq!(outcome.answer(), expected.answer());
        }
    }
}

const FIRST_OF_HOSTS: &str = "layers pancake 4 --engine cluster --hosts - --process 0";

#[test]
fn a_host_that_never_starts_is_a_failure() {
    feed(
        &format!("{FIRST_OF_HOSTS} --timeout 200ms"),
        loopback_hosts(2),
    )
    .fails(1, "process 1");
}

#[test]
fn untidy_host_lists_are_read() {
    let host = loopback_hosts(1);
    let mut forms = forgiven_forms(&host);
    forms.push((
        "comments",
        format!("# The lab\n{}# mine", host.trim_end()).into(),
    ));
    for (name, hosts) in forms {
        assert_eq!(
            feed(FIRST_OF_HOSTS, hosts).answer(),
            FOUR_PANCAKES,
            "{name}"
        );
    }
}

#[test]
fn faulty_host_lists_are_refused_with_their_place() {
    let host = loopback_hosts(1);
    for faulty in ["localhost", "localhost:0", "localhost:70000", ":7000"] {
        feed(FIRST_OF_HOSTS, format!("{host}  {faulty}")).is_refused_at(2, 3, "not host:port");
    }
    feed(FIRST_OF_HOSTS, host.replace('\n', " more")).is_refused_at(
        1,
        host.len() + 1,
        "one host:port a line",
    );
    feed(FIRST_OF_HOSTS, host.repeat(2)).is_refused_at(2, 1, "listed twice");
    feed(FIRST_OF_HOSTS, "# nobody").is_refused_at(2, 1, "no host");
    feed(&FIRST_OF_HOSTS.replace('0', "1"), host).fails(2, "--process must be from 0 to 0");
}
