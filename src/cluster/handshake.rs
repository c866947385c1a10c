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
//! process or socket. The dialler proves first, so a stranger who dials gets nothing against which
//! to test guesses.

use std::io::{self, Read, Write};
use std::net::TcpStream;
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
const PATIENCE: Duration = Duration::from_secs(5);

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

/// How a handshake stands.
pub enum Greeting {
    Unfinished,
    WrongSecret,
    /// The peer has proved the secret, and has these terms.
    Accepted(LinkSlot, String),
}

/// The message that a handshake waits for.
#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Challenge,
    Proof,
    Terms(LinkSlot),
}

pub struct Handshake<'a> {
    socket: TcpStream,
    credentials: &'a Credentials<'a>,
    /// The slot, if this process dialled.
    dialled: Option<LinkSlot>,
    challenge: [u8; CHALLENGE_LEN],
    awaited: Awaited,
    /// As much of the awaited message as has arrived.
    heard: Vec<u8>,
    /// What the proofs cover: the dialler's challenge, the listener's, and the route.
    transcript: Vec<u8>,
    began: Instant,
}

pub fn hung_up() -> io::Error {
    io::Error::new(io::ErrorKind::UnexpectedEof, "it closed the connection")
}

/// Appends what has arrived on a socket that does not block. An ended socket is an error.
pub fn read_available(mut socket: &TcpStream, heard: &mut Vec<u8>, most: usize) -> io::Result<()> {
    match Read::take(&mut socket, most as u64).read_to_end(heard) {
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
        let handshake = Self {
            socket,
            credentials,
            dialled,
            challenge,
            awaited: Awaited::Challenge,
            heard: Vec::new(),
            transcript: Vec::new(),
            began: Instant::now(),
        };
        if dialled.is_some() {
            handshake.send(&[HELLO, &challenge])?;
        }
        Ok(handshake)
    }

    pub fn dialled(&self) -> Option<LinkSlot> {
        self.dialled
    }

    pub fn into_socket(self) -> TcpStream {
        self.socket
    }

    /// Answers the awaited message if it has arrived. It never blocks, and reads nothing past the terms.
    pub fn advance(&mut self) -> io::Result<Greeting> {
        // Once a dialler has sent its terms, the listener may be counting on the socket.
        let is_committed = self.dialled.is_some() && matches!(self.awaited, Awaited::Terms(_));
        if !is_committed && self.began.elapsed() > PATIENCE {
            return Err(io::ErrorKind::TimedOut.into());
        }
        match (self.awaited, self.dialled) {
            (Awaited::Challenge, _) => self.hear_challenge(),
            (Awaited::Proof, None) => self.verify_dialler(),
            (Awaited::Proof, Some(slot)) => self.verify_listener(slot),
            (Awaited::Terms(slot), _) => self.hear_terms(slot),
        }
    }

    fn hear_challenge(&mut self) -> io::Result<Greeting> {
        let Some(message) = self.receive(HELLO.len() + CHALLENGE_LEN)? else {
            return Ok(Greeting::Unfinished);
        };
        let theirs = message.strip_prefix(HELLO);
        let theirs = theirs.ok_or(io::ErrorKind::InvalidData)?;
        if let Some((peer, channel)) = self.dialled {
            let route = route((self.credentials.process, channel), peer);
            self.transcript = [&self.challenge, theirs, &route].concat();
            self.send(&[&route, &self.mac(DIALLER).finalize().into_bytes()])?;
        } else {
            self.transcript = [theirs, &self.challenge].concat();
            self.send(&[HELLO, &self.challenge])?;
        }
        self.awaited = Awaited::Proof;
        Ok(Greeting::Unfinished)
    }

    fn verify_dialler(&mut self) -> io::Result<Greeting> {
        let Some(message) = self.receive(ROUTE_LEN + PROOF_LEN)? else {
            return Ok(Greeting::Unfinished);
        };
        let (claimed, proof) = message.split_at(ROUTE_LEN);
        self.transcript.extend(claimed);
        if !self.is_proof_by(DIALLER, proof) {
            // This lets the dialler, too, report a wrong secret.
            _ = self.send(&[&[0; PROOF_LEN]]);
            return Ok(Greeting::WrongSecret);
        }
        let me = self.credentials.process;
        let later_peers = me + 1..self.credentials.process_count;
        let mut slots = later_peers.flat_map(|peer| [(peer, 0), (peer, 1)]);
        let slot = slots.find(|&slot| route(slot, me) == claimed);
        self.awaited = Awaited::Terms(slot.ok_or(io::ErrorKind::InvalidData)?);
        self.send(&[&self.mac(LISTENER).finalize().into_bytes()])?;
        Ok(Greeting::Unfinished)
    }

    fn verify_listener(&mut self, slot: LinkSlot) -> io::Result<Greeting> {
        let Some(proof) = self.receive(PROOF_LEN)? else {
            return Ok(Greeting::Unfinished);
        };
        if !self.is_proof_by(LISTENER, &proof) {
            return Ok(Greeting::WrongSecret);
        }
        self.awaited = Awaited::Terms(slot);
        self.send_terms()?;
        Ok(Greeting::Unfinished)
    }

    fn hear_terms(&mut self, slot: LinkSlot) -> io::Result<Greeting> {
        while !self.heard.ends_with(b"\n\n") {
            let before = self.heard.len();
            read_available(&self.socket, &mut self.heard, 1)?;
            if self.heard.len() > LONGEST_TERMS {
                return Err(io::ErrorKind::InvalidData.into());
            } else if self.heard.len() == before {
                return Ok(Greeting::Unfinished);
            }
        }
        let terms = str::from_utf8(&self.heard[..self.heard.len() - 1]);
        let terms = terms.or(Err(io::ErrorKind::InvalidData))?;
        if self.dialled.is_none() {
            self.send_terms()?;
        }
        Ok(Greeting::Accepted(slot, terms.into()))
    }

    fn mac(&self, role: &[u8]) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(self.credentials.secret);
        let mac = mac.expect("HMAC takes a key of any length");
        mac.chain_update(role).chain_update(&self.transcript)
    }

    /// The comparison takes constant time.
    fn is_proof_by(&self, role: &[u8], proof: &[u8]) -> bool {
        self.mac(role).verify_slice(proof).is_ok()
    }

    /// The next `len` bytes, once all have arrived.
    fn receive(&mut self, len: usize) -> io::Result<Option<Vec<u8>>> {
        let missing = len - self.heard.len();
        read_available(&self.socket, &mut self.heard, missing)?;
        Ok((self.heard.len() == len).then(|| std::mem::take(&mut self.heard)))
    }

    fn send(&self, parts: &[&[u8]]) -> io::Result<()> {
        (&self.socket).write_all(&parts.concat())
    }

    /// An empty line ends the terms.
    fn send_terms(&self) -> io::Result<()> {
        self.send(&[self.credentials.terms.text().as_bytes(), b"\n"])
    }
}
