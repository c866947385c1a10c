//! Two-phase commit, after Gray and Lamport's "Consensus on Transaction Commit", and a check of
//! every state that it can reach.

mod common;

use std::fmt;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use common::{Failure, Options};
use statesearch::{Bfs, Properties, SearchSpace, Successors, progress_display};

/// A set of resource managers, with a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Managers(u16);

const MOST_MANAGERS: u8 = u16::BITS as u8;

impl Managers {
    fn has(self, manager: u8) -> bool {
        self.0 & 1 << manager != 0
    }

    fn with(self, manager: u8) -> Self {
        Self(self.0 | 1 << manager)
    }

    fn count(self) -> u8 {
        self.0.count_ones() as u8
    }
}

impl fmt::Debug for Managers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = (0..MOST_MANAGERS).filter(|&manager| self.has(manager));
        f.debug_set().entries(members).finish()
    }
}

/// What the coordinator has told the managers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Decision {
    #[default]
    Pending,
    Commit,
    Abort,
}

/// A message stays in the network for good, and may be received at any time or never.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct State {
    decision: Decision,
    /// Those that have said that they are prepared, and those of them that the coordinator has heard.
    prepared: Managers,
    heard: Managers,
    committed: Managers,
    aborted: Managers,
}

#[derive(Debug)]
#[expect(dead_code, reason = "the managers' numbers are only printed")]
enum Step {
    CoordinatorHears(u8),
    CoordinatorCommits,
    CoordinatorAborts,
    Prepares(u8),
    GivesUp(u8),
    ReceivesCommit(u8),
    ReceivesAbort(u8),
}

struct TwoPhase {
    managers: u8,
    commits_early: bool,
}

impl TwoPhase {
    fn coordinator_steps(&self, state: State, out: &mut impl Successors<Step, State>) {
        if state.decision != Decision::Pending {
            return;
        }
        if state.heard.count() == self.managers || self.commits_early {
            let decision = Decision::Commit;
            out.push(Step::CoordinatorCommits, State { decision, ..state });
        }
        let decision = Decision::Abort;
        out.push(Step::CoordinatorAborts, State { decision, ..state });
        for manager in 0..self.managers {
            if state.prepared.has(manager) && !state.heard.has(manager) {
                let heard = state.heard.with(manager);
                out.push(Step::CoordinatorHears(manager), State { heard, ..state });
            }
        }
    }

    fn manager_steps(manager: u8, state: State, out: &mut impl Successors<Step, State>) {
        if state.committed.has(manager) || state.aborted.has(manager) {
            return;
        }
        let prepared = state.prepared.with(manager);
        let committed = state.committed.with(manager);
        let aborted = state.aborted.with(manager);
        // Once it has prepared, a manager must wait for the decision.
        if !state.prepared.has(manager) {
            out.push(Step::Prepares(manager), State { prepared, ..state });
            out.push(Step::GivesUp(manager), State { aborted, ..state });
        }
        match state.decision {
            Decision::Pending => {}
            Decision::Commit => {
                out.push(Step::ReceivesCommit(manager), State { committed, ..state });
            }
            Decision::Abort => out.push(Step::ReceivesAbort(manager), State { aborted, ..state }),
        }
    }
}

impl SearchSpace for TwoPhase {
    type State = State;
    type Action = Step;

    fn successors(&self, &state: &State, out: &mut impl Successors<Step, State>) {
        self.coordinator_steps(state, out);
        for manager in 0..self.managers {
            Self::manager_steps(manager, state, out);
        }
    }

    fn is_goal(&self, _: &State) -> bool {
        false
    }
}

fn properties(managers: u8) -> Properties<'static, State> {
    Properties::<State>::new()
        .always("consistent", |state| {
            state.committed.count() == 0 || state.aborted.count() == 0
        })
        .sometimes("all can commit", move |state| {
            state.committed.count() == managers
        })
        .sometimes("all can abort", move |state| {
            state.aborted.count() == managers
        })
        .no_deadlock("no deadlock", move |state| {
            state.committed.count() + state.aborted.count() == managers
        })
}

/// Checks two-phase commit. Prints the number of states, and then a line for each property.
#[derive(Parser)]
#[command(after_help = "\
The protocol is consistent if no manager commits while another aborts.
Below a property that fails is a shortest trace that shows it.")]
struct Args {
    /// How many resource managers there are; they have 6^N + 4^N + 2^N states
    #[arg(value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MOST_MANAGERS)))]
    managers: u8,
    /// Let the coordinator commit before it has heard from every manager
    #[arg(long)]
    bug: bool,
    /// Threads; 0 is one for each core
    #[arg(long, value_name = "COUNT", default_value_t = 1, value_parser = value_parser!(u16).range(..=1024))]
    threads: u16,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(args: Args) -> Result<Vec<String>, Failure> {
    let protocol = TwoPhase {
        managers: args.managers,
        commits_early: args.bug,
    };
    let mut bfs = Bfs::new(protocol).threads(args.threads.into());
    let query = bfs.start(State::default()).limits(args.options.limits());
    let report = query
        .on_progress(progress_display())
        .verify(&properties(args.managers));
    args.options.report(bfs.stats());

    let report = report?;
    if let Some(limit) = report.stopped_by() {
        return Err(limit.into());
    }
    Ok(vec![bfs.stats().found.to_string(), report.to_string()])
}
