//! Searches in real processes. Each child is this test program, asked to run one test.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use statesearch::generic::{CountsLayers, FindsShortestPath};
use statesearch::spaces::{Pancakes, Stack};
use statesearch::{Bfs, Cluster, Limits};

use crate::models::reference;

const ORDER: &str = "STATESEARCH_CHILD";
pub const TIMEOUT: Duration = Duration::from_secs(5);

/// What a child searches for among 9 pancakes.
#[derive(Clone, Copy, Debug)]
pub enum Task {
    Layers,
    /// Without the promise that moves can be undone.
    Path,
}

fn puzzle() -> (Pancakes, Stack) {
    let pancakes = Pancakes::new(9).unwrap();
    (
        pancakes,
        pancakes.stack(&[1, 3, 5, 7, 0, 8, 2, 6, 4]).unwrap(),
    )
}

impl Task {
    pub fn right_answer(self) -> String {
        let (pancakes, start) = puzzle();
        match (self, reference(&pancakes, start)) {
            (Self::Layers, (sizes, _)) => format!("Ok({sizes:?})"),
            (Self::Path, (_, moves)) => format!("Ok({moves:?})"),
        }
    }
}

pub struct Child(pub std::process::Child);

impl Child {
    /// On disk if there are no hosts.
    pub fn start(task: Task, directory: &Path, hosts: &[String], process: usize) -> Self {
        let order = format!(
            "{task:?}\n{}\n{}\n{process}",
            directory.display(),
            hosts.join(" ")
        );
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .args([
                "--exact",
                "child::a_child_process_searches_on_disk",
                "--nocapture",
            ])
            .env(ORDER, order);
        Self(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn answer(mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Seeded moments within the time that `unbroken_run` takes. `STATESEARCH_KILLS` sets how many.
pub fn moments(unbroken_run: impl FnOnce()) -> impl Iterator<Item = Duration> {
    let (began, mut random) = (Instant::now(), fastrand::Rng::with_seed(1));
    unbroken_run();
    let (whole, count) = (
        began.elapsed(),
        env::var("STATESEARCH_KILLS").map_or(3, |count| count.parse().unwrap()),
    );
    (0..count).map(move |_| whole.mul_f64(random.f64()))
}

fn obey(order: &str) {
    let [task, directory, hosts, process] = order.split('\n').collect::<Vec<_>>()[..] else {
        panic!("{order}")
    };
    let (pancakes, start) = puzzle();
    let bfs = match task {
        "Layers" => Bfs::new(pancakes).undirected(),
        _ => Bfs::new(pancakes),
    };
    if hosts.is_empty() {
        let limits = Limits::new().memory(1 << 20);
        answer(task, bfs.on_disk(directory).limits(limits).start(start));
    } else {
        let cluster = Cluster::new(hosts.split(' '), process.parse().unwrap())
            .workers(1)
            .timeout(TIMEOUT);
        let mut bfs = bfs.on_cluster(cluster.checkpoints(directory));
        answer(task, bfs.start(start));
    }
}

fn answer(task: &str, mut query: impl CountsLayers + FindsShortestPath) {
    if task == "Layers" {
        eprint!("{:?}", query.layers());
    } else {
        let path = query.shortest_path();
        eprint!("{:?}", path.map(|path| path.map(|path| path.moves())));
    }
}

#[test]
fn a_child_process_searches_on_disk() {
    if let Ok(order) = env::var(ORDER) {
        return obey(&order);
    }
    let directory = tempfile::tempdir().unwrap();
    assert_eq!(
        Child::start(Task::Layers, directory.path(), &[], 0).answer(),
        Task::Layers.right_answer()
    );
}
