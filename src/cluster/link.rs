//! The data socket, as Timely sees it. Timely panics on any I/O error, so it gets none: a broken link
//! raises the halt, and then looks like one that was closed in good order.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::connect::network_error;
use super::halt::Halt;
use super::handshake::hung_up;

pub struct Link {
    socket: TcpStream,
    peer: String,
    halt: Arc<Halt>,
    buffer: Vec<u8>,
    filled: usize,
    /// The whole messages in `buffer` that are still to be handed over.
    whole: Range<usize>,
    ended: bool,
}

impl Link {
    pub fn new(socket: TcpStream, peer: String, halt: Arc<Halt>) -> Self {
        Self {
            socket,
            peer,
            halt,
            buffer: Vec::new(),
            filled: 0,
            whole: 0..0,
            ended: false,
        }
    }

    fn receive(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.whole.end..self.filled, 0);
        self.filled -= self.whole.end;
        self.whole = 0..0;
        self.buffer
            .resize(self.buffer.len().max(self.filled + (256 << 10)), 0);
        self.filled += match self.socket.read(&mut self.buffer[self.filled..]) {
            Ok(0) => return Err(hung_up()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
            outcome => outcome?,
        };
        while !self.ended
            && let Some(header) = MessageHeader::try_read(&self.buffer[self.whole.end..self.filled])
        {
            self.whole.end += header.required_bytes();
            self.ended = header.length == 0;
        }
        Ok(())
    }

    fn give_up(&self, cause: io::Error) {
        // The heartbeat socket may be about to bring a better cause.
        for _ in 0..100 {
            if self.halt.is_over() {
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self.halt
            .raise(network_error(format!("{} was lost", self.peer), cause));
    }
}

impl Read for Link {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.whole.is_empty() && !self.ended {
            if let Err(cause) = self.receive() {
                self.give_up(cause);
                // Timely takes a message of no length as the orderly end of a stream.
                let end_of_stream = MessageHeader {
                    channel: 0,
                    source: 0,
                    target_lower: 0,
                    target_upper: 0,
                    length: 0,
                    seqno: 0,
                };
                self.buffer.clear();
                end_of_stream.write_to(&mut self.buffer)?;
                self.whole = 0..self.buffer.len();
                self.ended = true;
            }
        }
        let count = (&self.buffer[self.whole.clone()]).read(out)?;
        self.whole.start += count;
        Ok(count)
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(cause) = self.socket.write_all(bytes) {
            self.give_up(cause);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        let socket = self.socket.try_clone()?;
        Ok(Self::new(socket, self.peer.clone(), self.halt.clone()))
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        // This fails if the peer has gone already, which must not reach Timely.
        _ = self.socket.shutdown(how);
        Ok(())
    }
}
