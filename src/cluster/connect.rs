//! Opens two sockets to each peer, and checks that it runs the same search. Timely's own set-up
//! would retry for ever, print to standard output and trust any connection.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::task::Poll;
use std::time::{Duration, Instant};

use super::handshake::{Credentials, Handshake, LinkSlot, Outcome, new_challenge};
use super::settings::{Cluster, is_loopback};
use crate::disk::identity::Identity;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;

/// Past this many accepted connections whose handshake is unfinished, the oldest is dropped.
const MOST_UNAUTHENTICATED: usize = 64;
/// After a refusal, the time that other peers get to learn of it too.
const LINGER: Duration = Duration::from_secs(1);

/// The sockets to one peer: for Timely's data, and for heartbeats.
pub type Pair = [TcpStream; 2];

pub fn network_error(message: String, cause: io::Error) -> Error {
    Error::new(ErrorKind::Network, message).with_source(cause)
}

/// With no secret only loopback addresses count, whatever the system says that `localhost` is.
fn resolve(host: &str, secret: &[u8]) -> io::Result<Vec<SocketAddr>> {
    let is_allowed = |address: &SocketAddr| !secret.is_empty() || is_loopback(address.ip());
    Ok(host.to_socket_addrs()?.filter(is_allowed).collect())
}

fn listen(host: &str, secret: &[u8]) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(&resolve(host, secret)?[..])?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// The sockets to each process but this one. Of two processes, the later dials.
pub fn connect(
    cluster: &Cluster,
    terms: &Identity,
    deadline: Deadline<'_>,
) -> Result<Vec<Option<Pair>>, Error> {
    let me = cluster.process;
    let count = cluster.process_count();
    let began = Instant::now();
    let secret = cluster.required_secret()?;
    if count == 1 {
        return Ok(vec![None]);
    }
    let listener = listen(&cluster.hosts[me], &secret)
        .map_err(|cause| network_error(format!("{} could not listen", cluster.name(me)), cause))?;
    let credentials = Credentials {
        process: me,
        process_count: count,
        secret: &secret,
        terms,
    };
    let dial = |(peer, channel): LinkSlot, challenge| {
        let timeout = cluster
            .timeout
            .saturating_sub(began.elapsed())
            .clamp(Duration::from_millis(1), LINGER);
        let mut attempts = resolve(&cluster.hosts[peer], &secret)?
            .into_iter()
            .map(|to| TcpStream::connect_timeout(&to, timeout));
        // A host may have several addresses. If none answers, the first one's error is given.
        let first = attempts
            .next()
            .unwrap_or(Err(io::ErrorKind::NotFound.into()));
        let socket = first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))?;
        Handshake::begin(socket, Some((peer, channel)), challenge, &credentials)
    };

    let mut sockets: Vec<[Option<TcpStream>; 2]> = (0..count).map(|_| [None, None]).collect();
    let mut pending: Vec<Handshake<'_>> = Vec::new();
    let mut saw_wrong_secret = false;
    // The first peer with other terms: when they arrived, and how they differ.
    let mut refusal: Option<(Instant, Error)> = None;
    loop {
        deadline.check()?;
        let slots = (0..count)
            .filter(|&peer| peer != me)
            .flat_map(|peer| [(peer, 0), (peer, 1)]);
        let missing: Vec<LinkSlot> = slots
            .filter(|&(peer, channel)| sockets[peer][channel].is_none())
            .collect();
        let Some(&(absent, _)) = missing.first() else {
            break;
        };
        let mut cause = io::Error::from(io::ErrorKind::TimedOut);
        for &slot in missing.iter().filter(|slot| slot.0 < me) {
            if pending
                .iter()
                .all(|waiting| waiting.dialled() != Some(slot))
            {
                match dial(slot, new_challenge()?) {
                    Ok(waiting) => pending.push(waiting),
                    Err(error) if slot.0 == absent => cause = error,
                    Err(_) => {}
                }
            }
            if began.elapsed() > cluster.timeout {
                break;
            }
        }
        let accepted = listener
            .incoming()
            .take(MOST_UNAUTHENTICATED)
            .map_while(Result::ok);
        for socket in accepted {
            let handshake = Handshake::begin(socket, None, new_challenge()?, &credentials);
            pending.extend(handshake.ok());
        }

        for mut waiting in std::mem::take(&mut pending) {
            let Poll::Ready(outcome) = waiting.poll() else {
                pending.push(waiting);
                continue;
            };
            match outcome {
                Ok(Outcome::WrongSecret) => saw_wrong_secret = true,
                Ok(Outcome::Accepted((peer, channel), socket, theirs)) => {
                    if let Err(error) = terms.require(&theirs, cluster.name(peer))
                        && refusal.is_none()
                    {
                        refusal = Some((Instant::now(), error));
                    }
                    sockets[peer][channel] = Some(socket);
                }
                // An unknown connection is dropped, and a peer that hung up is dialled again.
                Err(_) => {}
            }
        }
        let excess = pending
            .len()
            .saturating_sub(MOST_UNAUTHENTICATED + 2 * count);
        let oldest_accepted = pending.extract_if(.., |waiting| waiting.dialled().is_none());
        oldest_accepted.take(excess).for_each(drop);

        if let Some((since, _)) = &refusal {
            if since.elapsed() > LINGER.min(cluster.timeout) {
                break;
            }
        } else if began.elapsed() > cluster.timeout {
            let hint = if saw_wrong_secret {
                "a connection had a wrong secret or none, and all processes need the same"
            } else {
                "no connection failed authentication"
            };
            let message = format!(
                "{} did not join within {:?}; {hint}",
                cluster.name(absent),
                cluster.timeout
            );
            return Err(network_error(message, cause));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    if let Some((_, error)) = refusal {
        return Err(error);
    }
    let pairs = sockets
        .into_iter()
        .map(|[data, control]| Some([data?, control?]));
    Ok(pairs.collect())
}
