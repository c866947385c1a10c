//! Runs each contestant in a fresh process, in turns, and prints the table.

use std::collections::HashMap;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;

/// Quicker work is repeated for this long, and its best time counts.
const LEAST_TIME: Duration = Duration::from_millis(200);

#[derive(Parser)]
struct Arguments {
    /// Run the rows whose name has one of these, long ones too
    words: Vec<String>,
    /// Run the long rows too
    #[arg(long)]
    all: bool,
    /// How many turns each contestant gets; its best time counts
    #[arg(long, default_value_t = 1)]
    turns: usize,
    /// Leave out the contestants whose name has this
    #[arg(long)]
    skip: Vec<String>,
    /// Run this contestant of the one named row, here; also handy under a profiler
    #[arg(long)]
    only: Option<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

pub struct Row {
    name: &'static str,
    is_long: bool,
    enter: fn(&mut Heat),
}

impl Row {
    pub const fn new(name: &'static str, enter: fn(&mut Heat)) -> Self {
        Self {
            name,
            is_long: false,
            enter,
        }
    }

    pub const fn on_request(name: &'static str, enter: fn(&mut Heat)) -> Self {
        Self {
            name,
            is_long: true,
            enter,
        }
    }
}

/// A geometric mean of speed ratios, printed if all its rows were run.
pub struct Mean {
    pub question: &'static str,
    pub spaces: &'static [&'static str],
    pub ours: &'static str,
    pub theirs: &'static str,
}

/// What a contestant found. All of a row must agree, but for `Classes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    States(u64),
    Classes(u64),
    /// The lengths or costs of all answers, added up.
    Total(u64),
}

/// Takes a row's contestants, the peer first. It runs the `chosen` one, and otherwise just lists them.
#[derive(Default)]
pub struct Heat {
    names: Vec<&'static str>,
    chosen: Option<String>,
}

impl Heat {
    pub fn enter(&mut self, name: &'static str, mut work: impl FnMut() -> Found) {
        self.enter_after(name, || (), |()| work());
    }

    /// `prepare` is neither timed nor counted as memory.
    pub fn enter_after<T>(
        &mut self,
        name: &'static str,
        prepare: impl FnOnce() -> T,
        mut work: impl FnMut(&T) -> Found,
    ) {
        self.names.push(name);
        if self.chosen.as_deref() == Some(name) {
            let prepared = prepare();
            _ = std::fs::write("/proc/self/clear_refs", "5");
            let (before, began) = (resident("VmRSS:"), Instant::now());
            let mut timed = || (Instant::now(), work(&prepared), Instant::now());
            let (from, found, to) = timed();
            let (mut best, growth) = (to - from, resident("VmHWM:") - before);
            while began.elapsed() < LEAST_TIME {
                let (from, _, to) = timed();
                best = best.min(to - from);
            }
            println!("{} {growth} {found:?}", best.as_secs_f64());
        }
    }
}

/// In bytes. Only Linux tells; elsewhere the memory columns show NaN.
fn resident(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| {
        line.strip_prefix(field)?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    kibibytes.unwrap_or(f64::NAN) * 1024.0
}

struct Score {
    seconds: f64,
    bytes: f64,
    found: String,
}

fn measure(row: &Row, contestant: &str) -> Score {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command
        .args([row.name, "--only", contestant])
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let [seconds, bytes, found] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{contestant} failed on {}", row.name)
    };
    Score {
        seconds: seconds.parse().unwrap(),
        bytes: bytes.parse().unwrap(),
        found: found.into(),
    }
}

fn print_row(row: &Row, scores: &[(&str, Score)]) {
    let peer = &scores[0].1;
    let count = |score: &Score, kind| {
        score
            .found
            .strip_prefix(kind)?
            .trim_matches(['(', ')'])
            .parse::<f64>()
            .ok()
    };
    let states = count(peer, "States");
    for (at, (name, score)) in scores.iter().enumerate() {
        let classes = count(score, "Classes");
        assert!(
            classes.is_some() || score.found == peer.found,
            "{name} found {}, not {}",
            score.found,
            peer.found
        );
        let work = match (at, classes, states) {
            (0, _, Some(states)) => format!("{} ({states} states)", row.name),
            (0, ..) => row.name.into(),
            (_, Some(classes), _) => format!("({classes} classes)"),
            _ => String::new(),
        };
        let each =
            |total: f64| states.map_or(String::new(), |states| format!("{:.1}", total / states));
        let (milliseconds, nanoseconds) = (score.seconds * 1e3, each(score.seconds * 1e9));
        let (megabytes, bytes, ratio) = (
            score.bytes / 1e6,
            each(score.bytes),
            peer.seconds / score.seconds,
        );
        println!(
            "| {work:46} | {name:22} | {milliseconds:9.2} | {nanoseconds:>10} | {megabytes:7.1} | {bytes:>13} | {ratio:13.2} |"
        );
    }
}

pub fn run(rows: &[Row], means: &[Mean]) {
    let Arguments {
        words,
        all,
        turns,
        skip,
        only,
        ..
    } = Arguments::parse();
    if only.is_some() {
        let row = rows
            .iter()
            .find(|row| words == [row.name])
            .expect("--only needs the whole name of one row");
        return (row.enter)(&mut Heat {
            names: Vec::new(),
            chosen: only,
        });
    }
    println!(
        "| {:46} | {:22} | {:>9} | ns a state | peak MB | bytes a state | times as fast |",
        "work", "contestant", "ms"
    );
    println!(
        "|{:-<48}|{:-<24}|{:->11}|{4:->12}|{4:->9}|{4:->15}|{3:->15}|",
        "", "", ":", ":", ":"
    );
    let is_named = |row: &Row| words.iter().any(|word| row.name.contains(word));
    let mut seconds = HashMap::new();
    for row in rows.iter().filter(|row| {
        if words.is_empty() {
            all || !row.is_long
        } else {
            is_named(row)
        }
    }) {
        let mut heat = Heat::default();
        (row.enter)(&mut heat);
        heat.names
            .retain(|name| !skip.iter().any(|word| name.contains(word)));
        let mut scores: Vec<_> = heat
            .names
            .iter()
            .map(|&name| (name, measure(row, name)))
            .collect();
        for _ in 1..turns {
            scores.iter_mut().for_each(|(name, best)| {
                best.seconds = best.seconds.min(measure(row, name).seconds)
            });
        }
        print_row(row, &scores);
        seconds.extend(
            scores
                .iter()
                .map(|(name, score)| (format!("{}/{name}", row.name), score.seconds)),
        );
    }
    println!();
    for Mean {
        question,
        spaces,
        ours,
        theirs,
    } in means
    {
        let time = |space, name| seconds.get(&format!("{question}: {space}/{name}"));
        let product: Option<f64> = spaces
            .iter()
            .map(|space| Some(time(space, theirs)? / time(space, ours)?))
            .product();
        if let Some(mean) = product.map(|product| product.powf(1.0 / spaces.len() as f64)) {
            println!(
                "{question}, {ours} against {theirs}: {mean:.2} times as fast (geometric mean of {})",
                spaces.join("; ")
            );
        }
    }
}
