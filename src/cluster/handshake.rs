//! Mutual authentication of one socket by challenge and response, and then the search's terms.
//!
//! | from the dialler | the listener's reply |
//! |---|---|
//! | `HELLO` and a random challenge | the same, with a challenge of its own |
//! | the route and a proof | a proof, or zeros if the dialler's was wrong |
//! | its terms | its terms |
//!
//! A proof is the HMAC-SHA256, under the secret, of the prover's role, both challenges and the
//! route. The role prevents reflection, the challenges replay, and the route any use for another
//! process or socket. The dialler proves first, so an attacker who dials gets nothing against
//! which to test guesses.
//!
//! Each side is a future that its owner polls, so one thread runs many handshakes and a silent peer
//! holds up no other.

use std::future::poll_fn;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::disk::identity::Identity;
use crate::error::{Error, ErrorKind};

const HELLO: &[u8] = b"statesearch peer\n";
const DIALLER: &[u8] = b"D";
const LISTENER: &[u8] = b"L";
const CHALLENGE_LEN: usize = 32;
/// The dialler, the listener and which of their two sockets this is, in 8 bytes each.
const ROUTE_LEN: usize = 24;
const PROOF_LEN: usize = 32;
const LONGEST_TERMS: usize = 4096;
/// A handshake that takes longer is given up. A dialler then tries again.
const TIMEOUT: Duration = Duration::from_secs(5);

/// A socket's place: the peer, and which of the pair it is.
pub type LinkSlot = (usize, usize);

/// This process's side of every handshake.
pub struct Credentials<'a> {
    pub process: usize,
    pub process_count: usize,
    /// Empty on a loopback cluster that has none.
    pub secret: &'a [u8],
    pub terms: &'a Identity,
}

pub enum Outcome {
    WrongSecret,
    /// The peer has proved the secret, and has these terms.
    Accepted(LinkSlot, TcpStream, String),
}

pub struct Handshake<'a> {
    /// The slot, if this process dialled.
    dialled: Option<LinkSlot>,
    future: Pin<Box<dyn Future<Output = io::Result<Outcome>> + 'a>>,
}

/// This process's end of a socket that is being authenticated.
struct Endpoint<'a> {
    socket: TcpStream,
    credentials: &'a Credentials<'a>,
    challenge: [u8; CHALLENGE_LEN],
    due: Option<Instant>,
}

pub fn hung_up() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "it closed the connection")
}

/// Appends what has arrived on a socket that does not block. An ended socket is an error.
pub fn read_available(
    mut socket: &TcpStream,
    received: &mut Vec<u8>,
    most: usize,
) -> io::Result<()> {
    match Read::take(&mut socket, most as u64).read_to_end(received) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(()),
        Ok(count) if count == most => Ok(()),
        Ok(_) => Err(hung_up()),
        Err(error) => Err(error),
    }
}

pub fn new_challenge() -> Result<[u8; CHALLENGE_LEN], Error> {
    let mut challenge = [0; CHALLENGE_LEN];
    getrandom::fill(&mut challenge).map_err(|cause| {
        let message = "the system gave no random bytes with which to challenge a peer";
        Error::new(ErrorKind::Network, message).with_source(cause)
    })?;
    Ok(challenge)
}

fn route((dialler, channel): LinkSlot, listener: usize) -> Vec<u8> {
    let numbers = [dialler, listener, channel];
    numbers.map(|number| (number as u64).to_le_bytes()).concat()
}

impl<'a> Handshake<'a> {
    pub fn begin(
        socket: TcpStream,
        dialled: Option<LinkSlot>,
        challenge: [u8; CHALLENGE_LEN],
        credentials: &'a Credentials<'a>,
    ) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        let endpoint = Endpoint {
            socket,
            credentials,
            challenge,
            due: Some(Instant::now() + TIMEOUT),
        };
        let future: Pin<Box<dyn Future<Output = _>>> = match dialled {
            Some(slot) => {
                endpoint.send(&[HELLO, &challenge])?;
                Box::pin(endpoint.run_dialler(slot))
            }
            None => Box::pin(endpoint.run_listener()),
        };
        Ok(Self { dialled, future })
    }

    pub fn dialled(&self) -> Option<LinkSlot> {
        self.dialled
    }

    /// Answers the messages that have arrived. It never blocks, and reads nothing past the terms.
    pub fn poll(&mut self) -> Poll<io::Result<Outcome>> {
        let mut context = Context::from_waker(Waker::noop());
        self.future.as_mut().poll(&mut context)
    }
}

impl Endpoint<'_> {
    async fn run_dialler(mut self, (peer, channel): LinkSlot) -> io::Result<Outcome> {
        let theirs = self.receive_challenge().await?;
        let route = route((self.credentials.process, channel), peer);
        let transcript = [&self.challenge[..], &theirs, &route].concat();
        let proof = self.mac(DIALLER, &transcript).finalize();
        self.send(&[&route, &proof.into_bytes()])?;
        if !self.receive_proof(LISTENER, &transcript).await? {
            return Ok(Outcome::WrongSecret);
        }
        self.send_terms()?;
        // The listener may now be counting on the socket.
        self.due = None;
        let terms = self.receive_terms().await?;
        Ok(Outcome::Accepted((peer, channel), self.socket, terms))
    }

    async fn run_listener(self) -> io::Result<Outcome> {
        let theirs = self.receive_challenge().await?;
        self.send(&[HELLO, &self.challenge])?;
        let claimed = self.receive(ROUTE_LEN).await?;
        let transcript = [&theirs[..], &self.challenge, &claimed].concat();
        if !self.receive_proof(DIALLER, &transcript).await? {
            // This lets the dialler, too, report a wrong secret.
            _ = self.send(&[&[0; PROOF_LEN]]);
            return Ok(Outcome::WrongSecret);
        }
        let me = self.credentials.process;
        let later_peers = me + 1..self.credentials.process_count;
        let mut slots = later_peers.flat_map(|peer| [(peer, 0), (peer, 1)]);
        let slot = slots.find(|&slot| route(slot, me) == claimed);
        let slot = slot.ok_or(io::ErrorKind::InvalidData)?;
        self.send(&[&self.mac(LISTENER, &transcript).finalize().into_bytes()])?;
        let terms = self.receive_terms().await?;
        self.send_terms()?;
        Ok(Outcome::Accepted(slot, self.socket, terms))
    }

    fn mac(&self, role: &[u8], transcript: &[u8]) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(self.credentials.secret);
        let mac = mac.expect("HMAC takes a key of any length");
        mac.chain_update(role).chain_update(transcript)
    }

    async fn receive(&self, len: usize) -> io::Result<Vec<u8>> {
        let mut message = Vec::new();
        poll_fn(|_| {
            if self.due.is_some_and(|due| Instant::now() > due) {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            let missing = len - message.len();
            read_available(&self.socket, &mut message, missing)?;
            if message.len() < len {
                return Poll::Pending;
            }
            Poll::Ready(Ok(std::mem::take(&mut message)))
        })
        .await
    }

    async fn receive_challenge(&self) -> io::Result<Vec<u8>> {
        let message = self.receive(HELLO.len() + CHALLENGE_LEN).await?;
        let challenge = message.strip_prefix(HELLO);
        Ok(challenge.ok_or(io::ErrorKind::InvalidData)?.into())
    }

    /// Whether the proof is right. The comparison takes constant time.
    async fn receive_proof(&self, role: &[u8], transcript: &[u8]) -> io::Result<bool> {
        let proof = self.receive(PROOF_LEN).await?;
        Ok(self.mac(role, transcript).verify_slice(&proof).is_ok())
    }

    async fn receive_terms(&self) -> io::Result<String> {
        let mut terms = Vec::new();
        while !terms.ends_with(b"\n\n") {
            terms.extend(self.receive(1).await?);
            if terms.len() > LONGEST_TERMS {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        terms.pop();
        String::from_utf8(terms).or(Err(io::ErrorKind::InvalidData.into()))
    }

    fn send(&self, parts: &[&[u8]]) -> io::Result<()> {
        (&self.socket).write_all(&parts.concat())
    }

    /// An empty line ends the terms.
    fn send_terms(&self) -> io::Result<()> {
        self.send(&[self.credentials.terms.text().as_bytes(), b"\n"])
    }
}
