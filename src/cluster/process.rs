//! One process: it connects, runs the workers, and shuts down cleanly whatever happens.

use std::net::{Shutdown, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, mpsc};
use std::thread;

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use super::connect::{connect, network_error};
use super::halt::Halt;
use super::link::Link;
use super::mesh::Mesh;
use super::settings::Cluster;
use crate::disk::identity::Identity;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;

/// Runs `lead` on this thread and `follow` on the other workers, and returns what `lead` found.
pub fn run<R>(
    cluster: &Cluster,
    terms: &Identity,
    deadline: Deadline<'_>,
    lead: impl FnOnce(&mut Mesh<'_>) -> Result<R, Error>,
    follow: impl Fn(&mut Mesh<'_>) -> Result<(), Error> + Sync,
) -> Result<R, Error> {
    cluster.validate()?;
    let workers = cluster.workers;
    let set_up = |cause| network_error("could not set up the cluster".into(), cause);
    let halt = Arc::new(Halt::default());
    let (mut links, mut data, mut control) = (Vec::new(), Vec::<TcpStream>::new(), Vec::new());
    for (peer, pair) in connect(cluster, terms, deadline)?.into_iter().enumerate() {
        let link = |[socket, heartbeats]: [TcpStream; 2]| {
            data.push(socket.try_clone()?);
            control.push((peer, heartbeats));
            Ok(Link::new(socket, cluster.name(peer), halt.clone()))
        };
        links.push(pair.map(link).transpose().map_err(set_up)?);
    }
    let (outcome, network) = thread::scope(|scope| {
        let (halt, follow) = (&*halt, &follow);
        let refused = |cause| {
            let message = format!("could not start a thread: {cause}");
            Error::new(ErrorKind::Exhausted, message)
        };
        // Timely's workers wait for each other for ever, so none is built until all have a thread.
        let start = || {
            if !control.is_empty() {
                thread::Builder::new().spawn_scoped(scope, || halt.supervise(cluster, control))?;
            }
            let spawn = |_| {
                let (sender, receiver) = mpsc::channel();
                let wait = move || {
                    receiver
                        .recv()
                        .map_or(Ok(None), |builder| work(builder, halt, deadline, follow))
                };
                Ok((sender, thread::Builder::new().spawn_scoped(scope, wait)?))
            };
            let followers = (1..workers)
                .map(spawn)
                .collect::<std::io::Result<Vec<_>>>()?;
            let hooks = Hooks::default();
            let local = ProcessBuilder::new_typed_vector(workers, hooks.refill.clone(), None);
            let network =
                initialize_networking_from_sockets(local, links, cluster.process, workers, hooks)?;
            Ok((followers, network))
        };
        let Ok((followers, (mut builders, network))) =
            start().map_err(|cause: std::io::Error| halt.raise(refused(cause)))
        else {
            return (Ok(None), None);
        };
        for (builder, (sender, _)) in builders.drain(1..).zip(&followers) {
            _ = sender.send(builder);
        }
        let mut outcome = work(builders.remove(0), halt, deadline, lead);
        for (_, follower) in followers {
            let ended = follower.join().flatten();
            // The first panic takes the place of the answer.
            outcome = outcome.and_then(|answer| ended.map(|_| answer));
        }
        halt.finish();
        (outcome, Some(network))
    });
    // That ends Timely's threads, which may be stuck on a lost peer.
    data.iter()
        .for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    drop(network);

    let answer = outcome.unwrap_or_else(|panic| resume_unwind(panic));
    let cause = || Arc::into_inner(halt).and_then(Halt::into_cause);
    answer.ok_or_else(|| {
        cause().unwrap_or_else(|| Error::new(ErrorKind::Network, "the cluster stopped"))
    })
}

/// One worker. An error goes to `halt`. A panic is caught while the mesh is still whole, since
/// unwinding through Timely would make its other threads panic too.
fn work<R>(
    builder: TcpBuilder,
    halt: &Halt,
    deadline: Deadline<'_>,
    search: impl FnOnce(&mut Mesh<'_>) -> Result<R, Error>,
) -> thread::Result<Option<R>> {
    let mut mesh = Mesh::new(Allocator::Tcp(builder.build()), halt, deadline);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        search(&mut mesh).map_err(|error| halt.raise(error)).ok()
    }));
    if outcome.is_err() {
        halt.raise(Error::new(ErrorKind::Failed, "a worker panicked"));
    }
    mesh.close();
    outcome
}
