//! Why a search stops early, and the heartbeats that carry that to every process or show one lost.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::connect::network_error;
use super::handshake::read_available;
use super::settings::Cluster;
use crate::error::{Error, ErrorKind};

const POLL: Duration = Duration::from_millis(10);
const LONGEST_CAUSE: usize = 1000;

/// A cause travels as its place in this list. Any other travels as `Failed`.
const KINDS: [ErrorKind; 13] = {
    use ErrorKind::*;
    [
        Failed,
        StateLimit,
        MemoryLimit,
        TimeLimit,
        Cancelled,
        Exhausted,
        BrokenContract,
        Io,
        Damaged,
        NewerFormat,
        Mismatch,
        InUse,
        Network,
    ]
};

/// What the threads of one process share.
#[derive(Default)]
pub struct Halt {
    /// The first cause, and whether a peer reported it.
    cause: OnceLock<(Error, bool)>,
    finished: AtomicBool,
}

impl Halt {
    pub fn raise(&self, cause: Error) {
        _ = self.cause.set((cause, false));
    }

    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        match self.cause.get() {
            None => Ok(()),
            Some((cause, _)) => Err(Error::new(cause.kind(), format!("{cause:#}"))),
        }
    }

    /// This process's workers have all ended.
    pub fn finish(&self) {
        self.finished.store(true, SeqCst);
    }

    pub fn is_over(&self) -> bool {
        self.cause.get().is_some() || self.finished.load(SeqCst)
    }

    pub fn into_cause(self) -> Option<Error> {
        let (cause, _) = self.cause.into_inner()?;
        // Peers get only the words of a `fail`, and a program finds them in the message of each.
        Some(match cause.kind() {
            ErrorKind::Failed => cause.quoting_source(),
            _ => cause,
        })
    }

    /// The line that ends this process's heartbeats, once there is one.
    fn final_line(&self, me: &str) -> Option<String> {
        let Some((cause, is_relayed)) = self.cause.get() else {
            return self.finished.load(SeqCst).then(|| "done\n".into());
        };
        let kind = KINDS
            .iter()
            .position(|&kind| kind == cause.kind())
            .unwrap_or(0);
        let text = if *is_relayed {
            cause.to_string()
        } else {
            format!("{me}: {cause:#}")
        };
        let line = text.replace('\n', " ");
        let line: String = line.chars().take(LONGEST_CAUSE).collect();
        Some(format!("{kind} {line}\n"))
    }

    /// Exchanges heartbeats until this process and each peer has sent its final line, or is lost. Until
    /// then the data sockets must stay open, since a peer may still need what is in them.
    pub fn supervise(&self, cluster: &Cluster, sockets: Vec<(usize, TcpStream)>) {
        let peer = |(index, socket)| Peer {
            index,
            socket,
            received: Vec::new(),
            received_at: Instant::now(),
            state: PeerState::Working,
        };
        let mut peers: Vec<Peer> = sockets.into_iter().map(peer).collect();
        let mut sent = None;
        let mut sent_at = Instant::now();
        loop {
            for peer in peers
                .iter_mut()
                .filter(|peer| peer.state != PeerState::Gone)
            {
                if let Err(cause) = peer.listen(self, cluster.timeout) {
                    let message = format!("{} was lost", cluster.name(peer.index));
                    self.raise(network_error(message, cause));
                    peer.state = PeerState::Gone;
                }
            }
            let last = self.final_line(&cluster.name(cluster.process));
            // Peers may have shorter timeouts than this process.
            if last != sent || sent_at.elapsed() > (cluster.timeout / 8).min(10 * POLL) {
                // A final line is sent once. Every other heartbeat is an empty line.
                let line = last.as_deref().filter(|_| last != sent).unwrap_or("\n");
                for peer in &mut peers {
                    // Listening shows a peer lost, so a failed write needs no report.
                    _ = peer.socket.write_all(line.as_bytes());
                }
                sent = last;
                sent_at = Instant::now();
            }
            if sent.is_some() && peers.iter().all(|peer| peer.state != PeerState::Working) {
                return;
            }
            std::thread::sleep(POLL);
        }
    }
}

#[derive(PartialEq)]
enum PeerState {
    Working,
    /// It has its answer, and waits for the others.
    Done,
    Gone,
}

struct Peer {
    index: usize,
    socket: TcpStream,
    received: Vec<u8>,
    received_at: Instant,
    state: PeerState,
}

impl Peer {
    fn listen(&mut self, halt: &Halt, timeout: Duration) -> io::Result<()> {
        let before = self.received.len();
        // A peer may send its cause and hang up, so an error waits until the lines are read.
        let outcome = read_available(&self.socket, &mut self.received, 1 << 16);
        if self.received.len() > before {
            self.received_at = Instant::now();
        }
        let last_newline = self.received.iter().rposition(|&byte| byte == b'\n');
        let whole = last_newline.map_or(0, |end| end + 1);
        for line in String::from_utf8_lossy(self.received.drain(..whole).as_slice()).lines() {
            if let Some((kind, cause)) = line.split_once(' ') {
                let listed = kind.parse().ok().and_then(|at: usize| KINDS.get(at));
                let kind = listed.unwrap_or(&KINDS[0]);
                _ = halt.cause.set((Error::new(*kind, cause), true));
                self.state = PeerState::Gone;
            } else if line == "done" {
                self.state = PeerState::Done;
            }
        }
        if self.received_at.elapsed() > timeout {
            let message = format!("it was silent for {timeout:?}");
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        }
        outcome
    }
}
