//! Two-phase commit, step for step as Gray and Lamport specify it, in two forms of state.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::hash::Hash;

use statesearch::{SearchSpace, Successors};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Working,
    Prepared,
    Committed,
    Aborted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Message {
    Commit,
    Abort,
    Prepared(usize),
}

/// The variables of the specification.
pub trait Variables: Clone + Debug + Eq + Hash + Send + Sync + 'static {
    fn start() -> Self;
    fn phase(&self, party: usize) -> Phase;
    fn has_heard(&self, manager: usize) -> bool;
    fn was_sent(&self, message: Message) -> bool;
    fn enter(self, party: usize, phase: Phase) -> Self;
    fn hear(self, manager: usize) -> Self;
    fn send(self, message: Message) -> Self;
}

const MANAGERS: usize = 8;
/// The party after the managers.
const COORDINATOR: usize = MANAGERS;

#[derive(Clone)]
pub struct TwoPhase<V>(pub V);

impl<V: Variables> SearchSpace for TwoPhase<V> {
    type State = V;
    type Action = ();

    #[inline]
    fn successors(&self, state: &V, out: &mut impl Successors<(), V>) {
        let entering = |party, phase| state.clone().enter(party, phase);
        let is_pending = state.phase(COORDINATOR) == Phase::Working;
        if is_pending && (0..MANAGERS).all(|manager| state.has_heard(manager)) {
            let next = entering(COORDINATOR, Phase::Committed);
            out.push((), next.send(Message::Commit));
        }
        if is_pending {
            let next = entering(COORDINATOR, Phase::Aborted);
            out.push((), next.send(Message::Abort));
        }
        for manager in 0..MANAGERS {
            if is_pending && state.was_sent(Message::Prepared(manager)) {
                out.push((), state.clone().hear(manager));
            }
            if state.phase(manager) == Phase::Working {
                let next = entering(manager, Phase::Prepared);
                out.push((), next.send(Message::Prepared(manager)));
                out.push((), entering(manager, Phase::Aborted));
            }
            if state.was_sent(Message::Commit) {
                out.push((), entering(manager, Phase::Committed));
            }
            if state.was_sent(Message::Abort) {
                out.push((), entering(manager, Phase::Aborted));
            }
        }
    }

    fn is_goal(&self, _: &V) -> bool {
        false
    }
}

pub fn all_are(state: &impl Variables, phase: Phase) -> bool {
    (0..MANAGERS).all(|manager| state.phase(manager) == phase)
}

pub fn is_consistent(state: &impl Variables) -> bool {
    let any_is = |phase| (0..MANAGERS).any(|manager| state.phase(manager) == phase);
    !(any_is(Phase::Committed) && any_is(Phase::Aborted))
}

/// The variables in the collections that first come to mind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OnHeap {
    phases: Vec<Phase>,
    heard: Vec<bool>,
    messages: BTreeSet<Message>,
}

impl Variables for OnHeap {
    fn start() -> Self {
        Self {
            phases: vec![Phase::Working; MANAGERS + 1],
            heard: vec![false; MANAGERS],
            messages: BTreeSet::new(),
        }
    }

    fn phase(&self, party: usize) -> Phase {
        self.phases[party]
    }

    fn has_heard(&self, manager: usize) -> bool {
        self.heard[manager]
    }

    fn was_sent(&self, message: Message) -> bool {
        self.messages.contains(&message)
    }

    fn enter(mut self, party: usize, phase: Phase) -> Self {
        self.phases[party] = phase;
        self
    }

    fn hear(mut self, manager: usize) -> Self {
        self.heard[manager] = true;
        self
    }

    fn send(mut self, message: Message) -> Self {
        self.messages.insert(message);
        self
    }
}

/// Two bits for each party's phase, a bit for each manager that was heard, and one for each message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InWord(u64);

const FIRST_HEARD: usize = 2 * (MANAGERS + 1);
const FIRST_MESSAGE: usize = FIRST_HEARD + MANAGERS;

#[inline]
fn bit_of(message: Message) -> u64 {
    let index = match message {
        Message::Commit => 0,
        Message::Abort => 1,
        Message::Prepared(manager) => 2 + manager,
    };
    1 << (FIRST_MESSAGE + index)
}

impl Variables for InWord {
    fn start() -> Self {
        Self(0)
    }

    #[inline]
    fn phase(&self, party: usize) -> Phase {
        match self.0 >> (2 * party) & 3 {
            0 => Phase::Working,
            1 => Phase::Prepared,
            2 => Phase::Committed,
            _ => Phase::Aborted,
        }
    }

    #[inline]
    fn has_heard(&self, manager: usize) -> bool {
        self.0 & 1 << (FIRST_HEARD + manager) != 0
    }

    #[inline]
    fn was_sent(&self, message: Message) -> bool {
        self.0 & bit_of(message) != 0
    }

    #[inline]
    fn enter(self, party: usize, phase: Phase) -> Self {
        Self(self.0 & !(3 << (2 * party)) | (phase as u64) << (2 * party))
    }

    #[inline]
    fn hear(self, manager: usize) -> Self {
        Self(self.0 | 1 << (FIRST_HEARD + manager))
    }

    #[inline]
    fn send(self, message: Message) -> Self {
        Self(self.0 | bit_of(message))
    }
}
