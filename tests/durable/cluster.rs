use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{fs, thread};

use statesearch::{Bfs, Cancel, Cluster, Error, ErrorKind, Limits};
use tempfile::tempdir;

use crate::child::{Child, TIMEOUT, Task, moments};
use crate::models::{Spread, Wheel, assert_error, coded_wheel, hooked_wheel, reference, wheel};

const SHORT: Duration = Duration::from_millis(300);

/// Free ports on loopback. They lie below those that systems hand out, so no other socket takes one.
pub fn hosts(count: usize) -> Vec<String> {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + (std::process::id() % 40) as u16 * 500;
    let hosts =
        std::iter::repeat_with(|| format!("127.0.0.1:{}", first + NEXT.fetch_add(1, SeqCst) % 500));
    hosts
        .filter(|host| TcpListener::bind(host).is_ok())
        .take(count)
        .collect()
}

/// Runs each member of a cluster on a thread of its own, over real sockets.
pub fn members<R: Send>(hosts: &[String], run: impl Fn(usize, Cluster) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let run = &run;
        let member =
            |process| scope.spawn(move || run(process, Cluster::new(hosts, process).workers(2)));
        (0..hosts.len())
            .map(member)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|member| member.join().unwrap())
            .collect()
    })
}

pub fn layers(space: Wheel, cluster: Cluster) -> Result<Vec<u64>, Error> {
    Bfs::new(space).on_cluster(cluster).start(1).layers()
}

fn children(task: Task, directory: &std::path::Path, hosts: &[String]) -> Vec<Child> {
    (0..hosts.len())
        .map(|process| Child::start(task, directory, hosts, process))
        .collect()
}

#[test]
fn one_to_four_real_processes_all_get_the_right_answer() {
    for (task, right) in [Task::Layers, Task::Path].map(|task| (task, task.right_answer())) {
        for count in 1..=4 {
            let directory = tempdir().unwrap();
            children(task, directory.path(), &hosts(count))
                .into_iter()
                .for_each(|child| assert_eq!(child.answer(), right));
        }
    }
}

#[test]
fn after_a_kill_the_others_fail_and_a_restart_gives_the_unbroken_result() {
    let (hosts, tasks) = (
        hosts(3),
        [Task::Layers, Task::Path].map(|task| (task, task.right_answer())),
    );
    let finish = |(task, right): &(Task, String), directory: &std::path::Path| {
        children(*task, directory, &hosts)
            .into_iter()
            .for_each(|child| assert_eq!(child.answer(), *right));
    };
    let mut random = fastrand::Rng::with_seed(2);
    for (moment, task) in
        moments(|| finish(&tasks[0], tempdir().unwrap().path())).zip(tasks.iter().cycle())
    {
        let directory = tempdir().unwrap();
        let mut survivors = children(task.0, directory.path(), &hosts);
        thread::sleep(moment);
        survivors.remove(random.usize(..3));
        for answer in survivors.into_iter().map(Child::answer) {
            assert!(
                answer == task.1 || answer.starts_with("Err(") && answer.ends_with("(Network))"),
                "{answer}"
            );
        }
        finish(task, directory.path());
    }
}

#[cfg(unix)]
#[test]
fn a_stopped_process_is_an_error_for_the_others() {
    let directory = tempdir().unwrap();
    let mut children = children(Task::Layers, directory.path(), &hosts(2));
    while !directory.path().join("worker-1").exists() {
        thread::yield_now();
    }
    let stop = format!("kill -STOP {}", children[1].0.id());
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &stop])
            .status()
            .unwrap()
            .success()
    );
    let answer = children.remove(0).answer();
    assert!(
        answer.contains(&format!("silent for {TIMEOUT:?}")) && answer.contains("process 1"),
        "{answer}"
    );
}

#[test]
fn a_peer_that_never_starts_is_named() {
    for (process, absent) in [(0, "process 1"), (1, "process 0")] {
        assert_error(
            layers(wheel(7), Cluster::new(hosts(2), process).timeout(SHORT)),
            ErrorKind::Network,
            absent,
        );
    }
}

#[test]
fn a_cluster_that_cannot_exist_is_refused() {
    assert_error(
        layers(wheel(7), Cluster::new(hosts(2), 2)),
        ErrorKind::InvalidInput,
        "no process 2",
    );
    assert_error(
        layers(wheel(7), Cluster::new(["no port", "none"], 0)),
        ErrorKind::Network,
        "could not listen",
    );
    assert_error(
        layers(wheel(7), Cluster::local().workers(1025)),
        ErrorKind::InvalidInput,
        "1024",
    );
}

#[test]
fn a_busy_peer_is_not_a_lost_one() {
    let slow = hooked_wheel(7, |n| {
        thread::sleep(if n == 1 {
            Duration::from_secs(3)
        } else {
            Duration::ZERO
        });
        Ok(())
    });
    for sizes in members(&hosts(2), |_, cluster| {
        layers(slow, cluster.timeout(Duration::from_secs(2)))
    }) {
        assert_eq!(sizes.unwrap(), reference(&wheel(7), 1).0);
    }
}

#[test]
fn peers_that_disagree_are_all_refused_before_any_expansion() {
    let untouched = |size| hooked_wheel(size, |_| panic!("the search began"));
    let odd_one_out = |words: &str, odd: &(dyn Fn(Cluster) -> Result<(), Error> + Sync)| {
        let run = |process, cluster| {
            if process == 1 {
                odd(cluster)
            } else {
                layers(untouched(7), cluster).map(drop)
            }
        };
        members(&hosts(3), run)
            .into_iter()
            .for_each(|outcome| assert_error(outcome, ErrorKind::Mismatch, words));
    };
    let bfs = |cluster| Bfs::new(untouched(7)).on_cluster(cluster);
    odd_one_out("wheel of 9", &|cluster| {
        layers(untouched(9), cluster).map(drop)
    });
    odd_one_out("starts", &|cluster| {
        bfs(cluster).start(2).layers().map(drop)
    });
    odd_one_out("question", &|cluster| {
        bfs(cluster).start(1).distance().map(drop)
    });
    odd_one_out("within", &|cluster| {
        bfs(cluster).start(1).within(2).layers().map(drop)
    });
    odd_one_out("workers", &|cluster| {
        bfs(cluster.workers(3)).start(1).layers().map(drop)
    });

    let hosts = hosts(3);
    let run = |process, _| layers(untouched(7), Cluster::new(&hosts[..2 + process], process));
    members(&hosts[..2], run)
        .into_iter()
        .for_each(|outcome| assert_error(outcome, ErrorKind::Mismatch, "processes"));
}

#[test]
fn stray_connections_do_not_wreck_a_run() {
    let hosts = hosts(2);
    let outcomes = members(&hosts, |process, cluster| {
        let stray = |bytes: &[u8]| {
            let mut socket = std::iter::repeat_with(|| TcpStream::connect(&hosts[0]))
                .flatten()
                .next()
                .unwrap();
            _ = socket.write_all(bytes);
            socket
        };
        let chatter: [&[u8]; 5] = [
            b"",
            b"GET / HTTP/1.1\r\n\r\n",
            b"statesearch ",
            b"statesearch x\n\n",
            &[0xFF; 9000],
        ];
        let _open: Vec<_> = chatter
            .into_iter()
            .cycle()
            .take(100 * process)
            .map(stray)
            .collect();
        layers(wheel(101), cluster)
    });
    outcomes
        .into_iter()
        .for_each(|sizes| assert_eq!(sizes.unwrap(), reference(&wheel(101), 1).0));
}

#[test]
fn a_stop_in_one_process_reaches_all_with_its_cause() {
    let stops_all = |space: Wheel, limits: Limits, kind, words| {
        let run = |process, cluster| {
            let limits = if process == 2 {
                limits.clone()
            } else {
                Limits::new()
            };
            Bfs::new(space)
                .on_cluster(cluster)
                .limits(limits)
                .start(1)
                .layers()
        };
        members(&hosts(3), run)
            .into_iter()
            .for_each(|outcome| assert_error(outcome, kind, words));
    };
    let failing = hooked_wheel(100_003, |n| if n == 5000 { Err("no fuel") } else { Ok(()) });
    stops_all(failing, Limits::new(), ErrorKind::Failed, "no fuel");
    stops_all(
        wheel(100_003),
        Limits::new().states(1000),
        ErrorKind::StateLimit,
        "1000 states",
    );
    stops_all(
        wheel(100_003),
        Limits::new().memory(100_000),
        ErrorKind::MemoryLimit,
        "100000 bytes",
    );

    static CANCEL: std::sync::LazyLock<Cancel> = std::sync::LazyLock::new(Cancel::new);
    let cancelling = hooked_wheel(100_003, |n| {
        if n == 5 {
            CANCEL.cancel();
        }
        Ok(())
    });
    stops_all(
        cancelling,
        Limits::new().cancel(CANCEL.clone()),
        ErrorKind::Cancelled,
        "cancelled",
    );
}

#[test]
fn a_busy_worker_stops_within_a_batch_of_another_s_failure() {
    static EXPANDED: AtomicU32 = AtomicU32::new(0);
    let space = hooked_wheel(100_003, |_| {
        thread::sleep(Duration::from_millis(1));
        if EXPANDED.fetch_add(1, SeqCst) == 50 {
            Err("no fuel")
        } else {
            Ok(())
        }
    });
    let outcome = Bfs::new(space)
        .on_cluster(Cluster::local().workers(2))
        .starts(0..20_000)
        .layers();
    assert_error(outcome, ErrorKind::Failed, "no fuel");
    assert!(EXPANDED.load(SeqCst) < 2000, "{EXPANDED:?}");
}

#[test]
fn a_panic_reaches_its_own_caller_and_is_an_error_for_the_rest() {
    let space = hooked_wheel(1009, |n| {
        if n == 500 {
            panic!("on purpose")
        } else {
            Ok(())
        }
    });
    let outcomes = members(&hosts(2), |_, cluster| {
        std::panic::catch_unwind(|| layers(space, cluster))
    });
    let (panics, errors): (Vec<_>, Vec<_>) = outcomes.into_iter().partition(Result::is_err);
    assert_eq!(
        panics[0].as_ref().unwrap_err().downcast_ref(),
        Some(&"on purpose")
    );
    assert_error(
        errors.into_iter().next().unwrap().unwrap(),
        ErrorKind::Failed,
        "panicked",
    );
}

fn all_members_agree<C: Spread + Sync>() {
    let (wheel, hosts) = (coded_wheel::<C>(100_003), hosts(2));
    let (sizes, moves) = reference(&wheel, 1);
    let alone = Bfs::new(wheel)
        .on_cluster(Cluster::local().workers(1))
        .start(1)
        .shortest_path()
        .unwrap();
    assert_eq!(alone.as_ref().map(|path| path.moves()), moves);
    members(&hosts, |_, cluster| {
        let mut bfs = Bfs::new(wheel).on_cluster(cluster);
        assert_eq!(bfs.start(1).layers().unwrap(), sizes);
        assert_eq!(bfs.start(1).shortest_path().unwrap(), alone);
    });
}

#[test]
fn every_member_gets_the_same_path_with_codes_of_every_width() {
    all_members_agree::<u32>();
    all_members_agree::<u128>();
    all_members_agree::<[u8; 33]>();
}

#[test]
fn a_stalled_worker_holds_the_others_back() {
    static MEANWHILE: AtomicU32 = AtomicU32::new(0);
    static COUNT: AtomicU32 = AtomicU32::new(0);
    // The first expansion stalls, at the front of one worker's half of a wide layer.
    let space = hooked_wheel(2_000_003, |_| {
        if COUNT.fetch_add(1, SeqCst) == 10 {
            thread::sleep(Duration::from_secs(1));
            MEANWHILE.store(COUNT.load(SeqCst), SeqCst);
        }
        Ok(())
    });
    let mut bfs = Bfs::new(space).on_cluster(Cluster::local().workers(2));
    assert_eq!(bfs.starts(0..2_000_003).layers().unwrap(), [2_000_003]);
    assert!(
        MEANWHILE.load(SeqCst) < 200_000,
        "{MEANWHILE:?} states were expanded, and their successors queued"
    );
}

#[test]
fn a_worker_that_is_one_layer_behind_sets_the_checkpoint() {
    let (directory, (sizes, _)) = (tempdir().unwrap(), reference(&wheel(1009), 1));
    let mut bfs =
        Bfs::new(wheel(1009)).on_cluster(Cluster::local().workers(2).checkpoints(directory.path()));
    let manifest = directory.path().join("worker-1/manifest.statesearch");
    bfs.start(1).within(4).layers().unwrap();
    let older = fs::read(&manifest).unwrap();
    bfs.start(1).within(5).layers().unwrap();
    fs::write(&manifest, &older).unwrap();
    assert_eq!(bfs.start(1).layers().unwrap(), sizes);
    assert_eq!(bfs.stats().expanded, sizes[4..].iter().sum());

    // A wider gap means a wrong directory, for which nobody's work is thrown away.
    let newest = fs::read(&manifest).unwrap();
    fs::write(&manifest, &older).unwrap();
    assert_error(bfs.start(1).layers(), ErrorKind::Damaged, "worker 1 has 5");
    fs::write(&manifest, newest).unwrap();
    assert_eq!(
        (bfs.start(1).layers().unwrap(), bfs.stats().expanded),
        (sizes, 0)
    );
}
