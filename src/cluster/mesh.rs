//! One worker's end of a Timely dataflow that carries messages of words between workers.
//!
//! All workers go through the same phases, and a phase ends once all its messages have arrived. A
//! timestamp is a phase and a round within it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use timely::communication::Allocator;
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Operator, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use super::halt::Halt;
use crate::error::{Error, ErrorKind};
use crate::limits::Deadline;

/// A worker may be this many rounds ahead of the slowest, which bounds the data in flight.
const WINDOW: u64 = 8;
/// A timestamp has the round in this many low bits, and the phase above them.
const ROUND_BITS: u32 = 32;

/// The worker that it is for, its phase, and its words. Timely can send a tuple as it is.
type Message = (u64, u64, Vec<u64>);

pub struct Mesh<'a> {
    input: InputHandle<u64, CapacityContainerBuilder<Vec<Message>>>,
    probe: ProbeHandle<u64>,
    inbox: Rc<RefCell<Vec<Message>>>,
    worker: Worker,
    halt: &'a Halt,
    deadline: Deadline<'a>,
}

impl<'a> Mesh<'a> {
    pub fn new(allocator: Allocator, halt: &'a Halt, deadline: Deadline<'a>) -> Self {
        // Without a clock, a worker that waits never parks.
        let clock = Some(Instant::now());
        let mut worker = Worker::new(timely::WorkerConfig::default(), allocator, clock);
        let mut input = InputHandle::new();
        let probe = ProbeHandle::new();
        let inbox = Rc::<RefCell<Vec<Message>>>::default();
        worker.dataflow::<u64, _, _>(|scope| {
            let inbox = inbox.clone();
            let to_addressee = Exchange::new(|&(to, _, _): &Message| to);
            let delivered = input
                .to_stream(scope)
                .unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(
                    to_addressee,
                    "deliver",
                    |_, _| {
                        move |input, _| {
                            input.for_each(|_, messages: &mut Vec<Message>| {
                                inbox.borrow_mut().append(messages)
                            })
                        }
                    },
                );
            delivered.probe_with(&probe);
        });
        Self {
            input,
            probe,
            inbox,
            worker,
            halt,
            deadline,
        }
    }

    pub fn index(&self) -> usize {
        self.worker.index()
    }

    pub fn workers(&self) -> usize {
        self.worker.peers()
    }

    /// Call once a batch, to learn soon that another worker has stopped.
    pub fn check(&self) -> Result<(), Error> {
        self.halt.check()?;
        self.deadline.check()
    }

    fn phase(&self) -> u64 {
        self.input.time() >> ROUND_BITS
    }

    pub fn send(&mut self, to: usize, words: Vec<u64>) {
        self.input.send((to as u64, self.phase(), words));
    }

    /// Moves on to `next`, and gives `take` this phase's messages until all before `awaited` are in.
    fn advance(
        &mut self,
        next: u64,
        awaited: u64,
        mut take: impl FnMut(&[u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let phase = self.phase();
        self.input.advance_to(next);
        let mut timeout = Duration::ZERO;
        loop {
            // After a halt, a peer's silence could pass for the end of its work.
            self.check()?;
            self.worker.step_or_park(Some(timeout));
            // Other messages stay, since a quicker worker may be in the next phase.
            let is_due = |(_, sent_in, _): &mut Message| *sent_in == phase;
            for (_, _, words) in self.inbox.borrow_mut().extract_if(.., is_due) {
                take(&words)?;
            }
            if !self.probe.less_than(&awaited) {
                return Ok(());
            }
            timeout = Duration::from_millis(10);
        }
    }

    pub fn end_round(
        &mut self,
        take: impl FnMut(&[u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let next = self.input.time() + 1;
        let awaited = next.saturating_sub(WINDOW).max(self.phase() << ROUND_BITS);
        self.advance(next, awaited, take)
    }

    pub fn end_phase(
        &mut self,
        take: impl FnMut(&[u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let next = (self.phase() + 1) << ROUND_BITS;
        self.advance(next, next, take)
    }

    /// A phase in which every worker learns every worker's `words`, in no set order.
    pub fn gather(&mut self, words: impl IntoIterator<Item = u64>) -> Result<Vec<Vec<u64>>, Error> {
        let words: Vec<u64> = words.into_iter().collect();
        for to in 0..self.workers() {
            self.send(to, words.clone());
        }
        let mut all = Vec::new();
        self.end_phase(|words| {
            all.push(words.to_vec());
            Ok(())
        })?;
        if all.len() != self.workers() {
            let message = "a worker left before the search had ended";
            return Err(Error::new(ErrorKind::Network, message));
        }
        Ok(all)
    }

    /// Runs the dataflow to its end, which slower workers may need in order to get their answer.
    pub fn close(mut self) {
        drop(self.input);
        while self.halt.check().is_ok() {
            let is_running = self.worker.step_or_park(Some(Duration::from_millis(10)));
            if !is_running {
                break;
            }
        }
    }
}
