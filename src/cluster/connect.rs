//! Opens two sockets to each peer, and checks that it runs the same search. Timely's own set-up
//! would retry for ever, print to standard output and trust any connection.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::settings::Cluster;
use crate::disk::identity::Identity;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;

const HELLO: &str = "statesearch ";
const LONGEST_GREETING: usize = 4096;
/// Connections that have not greeted yet. Past this many strangers, the oldest is dropped.
const MOST_STRANGERS: usize = 64;
/// After a refusal, the time that other peers get to learn of it too.
const LINGER: Duration = Duration::from_secs(1);

/// The sockets to one peer: for Timely's data, and for heartbeats.
pub type Pair = [TcpStream; 2];

/// A socket's place: the peer, and which of the pair it is.
type LinkSlot = (usize, usize);

struct Pending {
    socket: TcpStream,
    /// The slot, if this process dialled.
    dialled: Option<LinkSlot>,
    heard: Vec<u8>,
}

pub fn network_error(message: String, cause: io::Error) -> Error {
    Error::new(ErrorKind::Network, message).with_source(cause)
}

/// Appends what has arrived on a socket that does not block. An ended socket is an error.
pub fn read_available(mut socket: &TcpStream, heard: &mut Vec<u8>, most: usize) -> io::Result<()> {
    match Read::take(&mut socket, most as u64).read_to_end(heard) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(()),
        Ok(count) if count == most => Ok(()),
        Ok(_) => Err(io::Error::new(
            io::ErrorKind::UnexpectedEof,
            "it closed the connection",
        )),
        Err(error) => Err(error),
    }
}

/// The slot and terms in a whole greeting.
fn parse_greeting(heard: &[u8]) -> Option<(LinkSlot, String)> {
    let text = str::from_utf8(&heard[HELLO.len()..heard.len() - 1]).ok()?;
    let (slot, terms) = text.split_once('\n')?;
    let (process, channel) = slot.split_once(' ')?;
    let process = process.parse().ok()?;
    let channel = channel.parse().ok().filter(|&channel| channel < 2)?;
    Some(((process, channel), terms.into()))
}

fn listen(host: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(host)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

impl Pending {
    fn new(socket: TcpStream, dialled: Option<LinkSlot>) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            dialled,
            heard: Vec::new(),
        })
    }

    /// The peer's slot and terms, once its greeting is whole. It reads nothing past that.
    fn greeting(&mut self) -> io::Result<Option<(LinkSlot, String)>> {
        while !self.heard.ends_with(b"\n\n") {
            let before = self.heard.len();
            read_available(&self.socket, &mut self.heard, 1)?;
            if self.heard.len() > LONGEST_GREETING
                || !self.heard.iter().zip(HELLO.bytes()).all(|(a, b)| *a == b)
            {
                return Err(io::ErrorKind::InvalidData.into());
            } else if self.heard.len() == before {
                return Ok(None);
            }
        }
        let greeting = parse_greeting(&self.heard).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Some(greeting))
    }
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
    if count == 1 {
        return Ok(vec![None]);
    }
    let listener = listen(&cluster.hosts[me])
        .map_err(|cause| network_error(format!("{} could not listen", cluster.name(me)), cause))?;
    let greet = |mut socket: &TcpStream, channel| {
        socket.write_all(format!("{HELLO}{me} {channel}\n{}\n", terms.text()).as_bytes())
    };
    let dial = |(peer, channel): LinkSlot| {
        let patience = cluster
            .timeout
            .saturating_sub(began.elapsed())
            .clamp(Duration::from_millis(1), LINGER);
        let mut attempts = cluster.hosts[peer]
            .to_socket_addrs()?
            .map(|to| TcpStream::connect_timeout(&to, patience));
        // A host may have several addresses. If none answers, the first one's error is given.
        let first = attempts
            .next()
            .unwrap_or(Err(io::ErrorKind::NotFound.into()));
        let socket = first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))?;
        greet(&socket, channel)?;
        Pending::new(socket, Some((peer, channel)))
    };

    let mut sockets: Vec<[Option<TcpStream>; 2]> = (0..count).map(|_| [None, None]).collect();
    let mut pending: Vec<Pending> = Vec::new();
    // The first peer with other terms: when it was heard, and how they differ.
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
            if pending.iter().all(|waiting| waiting.dialled != Some(slot)) {
                match dial(slot) {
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
            .take(MOST_STRANGERS)
            .map_while(Result::ok);
        pending.extend(accepted.filter_map(|socket| Pending::new(socket, None).ok()));

        for mut waiting in std::mem::take(&mut pending) {
            match waiting.greeting() {
                Ok(None) => pending.push(waiting),
                Ok(Some((slot @ (peer, channel), theirs))) => {
                    let is_expected = match waiting.dialled {
                        Some(dialled) => slot == dialled,
                        None => {
                            greet(&waiting.socket, channel).is_ok()
                                && (me + 1..count).contains(&peer)
                        }
                    };
                    if let Err(error) = terms.require(&theirs, cluster.name(peer))
                        && refusal.is_none()
                    {
                        refusal = Some((Instant::now(), error));
                    }
                    if is_expected {
                        sockets[peer][channel] = Some(waiting.socket);
                    }
                }
                // A stranger is dropped, and a peer that hung up is dialled again.
                Err(_) => {}
            }
        }
        pending.drain(..pending.len().saturating_sub(MOST_STRANGERS + 2 * count));

        if let Some((since, _)) = &refusal {
            if since.elapsed() > LINGER.min(cluster.timeout) {
                break;
            }
        } else if began.elapsed() > cluster.timeout {
            let message = format!(
                "{} did not join within {:?}",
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
