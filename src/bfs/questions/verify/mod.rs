//! Several properties in one pass. The search's goal is any state that decides one of them, and
//! after each such state it goes on for the others.

mod properties;
mod report;

pub use properties::Properties;
pub use report::{Finding, Report, Verdict};

use properties::{Claim, Property};
use report::Cut;

use super::InMemoryCore;
use crate::bfs::engine::{Core, Engine, Keep};
use crate::bfs::frontier::{InMemory, Located};
use crate::bfs::options::Bfs;
use crate::error::{Error, ErrorKind};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::query::{Query, Question};
use crate::space::SearchSpace;
use crate::stats::Stats;

/// Properties.
impl<S, H, X, Y, G, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, Y>, G, P>
where
    S: SearchSpace,
    P: FnMut(&Stats),
{
    /// Explicit-state model checking: gives each of the `properties` its [`Verdict`], in one search
    /// that ends once all are decided. It ignores goals, and takes the memory of `shortest_path`.
    ///
    /// ```
    /// use statesearch::{Bfs, Properties, from_fn};
    ///
    /// let mut bfs = Bfs::new(from_fn(|&n: &u64| [n + 2, n * 3]));
    /// let report = bfs.start(1).verify(&Properties::new().always("small", |&n| n < 20))?;
    /// assert_eq!(report.findings()[0].trace().unwrap().states(), [1, 3, 9, 27]);
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    ///
    /// A limit is no error here. What was decided stands, the rest is undecided, and
    /// [`Report::stopped_by`] names the limit. Asking again with the same `Properties` value
    /// resumes, and any other value starts over.
    ///
    /// With `within`, every trace of up to that many moves is found. A verdict that needs the whole
    /// space is undecided, unless no state lies that deep.
    ///
    /// Under [`symmetric`](Bfs::symmetric), each test must give one answer for all states of a
    /// class. Each start and successor is tested beside its canonical form, and a difference gives
    /// [`BrokenContract`](crate::ErrorKind::BrokenContract). States that are never generated are not.
    ///
    /// # Errors
    /// If there is no start, no property, or two properties of one name. If the space calls
    /// [`fail`](crate::Successors::fail) before all are decided, and then
    /// [`path_to_failure`](Query::path_to_failure) gives the trace.
    #[doc(alias("model checking", "invariant"))]
    pub fn verify<'p>(
        &mut self,
        properties: &'p Properties<'_, S::State>,
    ) -> Result<Report<S::State, S::Action>, Error>
    where
        InMemory<S::State, H>: Engine<S, X, AnyWitness<'p, S::State>, P>,
    {
        properties.validate()?;
        require_start(self.real_starts())?;
        // A limit has to leave `ask` as an error, for the query to resume. So the findings,
        // which are wanted then too, leave by this way.
        let mut findings = Vec::new();
        let outcome = self.ask(Question::Verify(properties.identity()), |core, job| {
            let mut verification = Verification::new(properties.list(), job.saved.take());
            let outcome = verification.run(core, job);
            if outcome.as_ref().err().is_none_or(Error::is_limit) {
                let is_whole = matches!(outcome, Ok(None));
                // If a state fails on being asked again for a trace, `path_to_failure` must not
                // blame the one at which the search has stopped.
                findings = verification
                    .findings(core, job, is_whole)
                    .inspect_err(|_| core.engine.release(&core.rules, job))?;
            }
            match outcome {
                Ok(_) => core.engine.release(&core.rules, job),
                Err(_) => job.saved.keep(verification.witnesses),
            }
            outcome
        });
        match outcome {
            Ok(cut) => Ok(Report::new(findings, cut)),
            Err(error) if error.is_limit() => Ok(Report::new(findings, Some(Cut::Limit(error)))),
            Err(error) => Err(error),
        }
    }
}

/// With no start every claim about all states would hold.
pub(super) fn require_start<T>(starts: &[T]) -> Result<(), Error> {
    if starts.is_empty() {
        let message = "the query has no start, so there is nothing to verify: give it at least one";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    Ok(())
}

/// The goal of a search for properties: a state that decides any of these by itself.
#[expect(missing_debug_implementations)]
pub struct AnyWitness<'p, T>(Vec<&'p Property<'p, T>>);

impl<T> AnyWitness<'_, T> {
    fn first(&self, states: &[T]) -> Option<usize> {
        let mut first = None;
        for property in self.0.iter().filter(|each| each.claim != Claim::NoDeadlock) {
            let earlier = &states[..first.unwrap_or(states.len())];
            first = property.first_witness(earlier).or(first);
        }
        first
    }
}

impl<S: SearchSpace> Goal<S> for AnyWitness<'_, S::State> {
    const CHECKS_CLASSES: bool = true;

    fn check_class(&self, state: &S::State, canonical: &S::State) -> Result<(), Error> {
        for property in &self.0 {
            if property.has_witness(state) && !property.has_witness(canonical) {
                return Err(not_symmetric(property));
            }
        }
        Ok(())
    }

    fn is_reached(&self, _: &S, state: &S::State) -> bool {
        self.first(std::slice::from_ref(state)).is_some()
    }

    fn first_among(&self, _: &S, states: &[S::State]) -> Option<usize> {
        self.first(states)
    }
}

/// The properties, and the nearest witness of each that has one so far.
struct Verification<'p, T> {
    properties: &'p [Property<'p, T>],
    witnesses: Vec<Option<Located>>,
}

impl<'p, T: Clone + Eq + std::hash::Hash> Verification<'p, T> {
    fn new(properties: &'p [Property<'p, T>], mut witnesses: Vec<Option<Located>>) -> Self {
        witnesses.resize(properties.len(), None);
        Self {
            properties,
            witnesses,
        }
    }

    /// Searches until every property has a witness, or no state is left within the depth.
    fn run<S: SearchSpace<State = T>, H, X, G, P: FnMut(&Stats)>(
        &mut self,
        core: &mut InMemoryCore<S, H, X>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Option<Cut>, Error>
    where
        InMemory<T, H>: Engine<S, X, AnyWitness<'p, T>, P>,
    {
        let keep = Keep {
            parents: true,
            table: true,
            stuck: self.seeks_deadlock(),
            ..Keep::NOTHING
        };
        let start_count = job.starts.len();
        let mut goal = self.goal();
        if let Some(canonical) = core.rules.canonical.filter(|_| job.fresh) {
            for start in job.starts {
                Goal::<S>::check_class(&goal, start, &canonical(job.space, start))?;
            }
        }
        loop {
            let answer = core.search(keep, &mut job.with_goal(&goal));
            job.fresh = false;
            let engine = &mut core.engine;
            let has_paused = self.judge_stuck(engine, start_count);
            if self.is_decided() {
                return Ok(None);
            }
            if answer?.distance.is_some() {
                self.judge(engine, engine.goal(), false);
                if self.is_decided() {
                    return Ok(None);
                }
                goal = self.goal();
                engine.pass_goal(start_count, &|states| goal.first(states));
            } else if !has_paused {
                break;
            }
        }
        if core.engine.layers.count() <= job.within {
            return Ok(None);
        }
        // The deepest states are within reach too, and only their moves can show a deadlock.
        let Core { engine, rules, .. } = core;
        while self.seeks_deadlock() && engine.next_to_expand().is_some() {
            job.monitor.check()?;
            engine.look_for_stuck(rules, job.space, job.monitor)?;
            self.judge_stuck(engine, start_count);
        }
        Ok(Some(Cut::Within(job.within)))
    }

    fn undecided(&self) -> impl Iterator<Item = &'p Property<'p, T>> {
        let pairs = self.properties.iter().zip(&self.witnesses);
        pairs.filter_map(|(property, witness)| witness.is_none().then_some(property))
    }

    fn is_decided(&self) -> bool {
        self.undecided().next().is_none()
    }

    fn seeks_deadlock(&self) -> bool {
        self.undecided().any(|each| each.claim == Claim::NoDeadlock)
    }

    fn goal(&self) -> AnyWitness<'p, T> {
        AnyWitness(self.undecided().collect())
    }

    /// Takes the states with no move from the engine, and says whether there were any.
    fn judge_stuck<H>(&mut self, engine: &mut InMemory<T, H>, start_count: usize) -> bool {
        let mut has_any = false;
        for place in engine.stuck() {
            self.judge(engine, place, true);
            has_any = true;
        }
        engine.pass_stuck(start_count);
        has_any
    }

    /// Lets a state decide what it can: deadlocks if it `is_stuck`, and else the other properties.
    fn judge<H>(&mut self, engine: &InMemory<T, H>, place: Located, is_stuck: bool) {
        let state = &engine.reached.store().items()[place.position];
        for (property, witness) in self.properties.iter().zip(&mut self.witnesses) {
            let applies = is_stuck == (property.claim == Claim::NoDeadlock);
            if applies && witness.is_none() && property.has_witness(state) {
                *witness = Some(place);
            }
        }
    }

    fn findings<S: SearchSpace<State = T>, H, X, G, P>(
        &self,
        core: &InMemoryCore<S, H, X>,
        job: &Job<'_, '_, S, G, P>,
        is_whole: bool,
    ) -> Result<Vec<Finding<T, S::Action>>, Error> {
        let mut findings = Vec::new();
        for (property, witness) in self.properties.iter().zip(&self.witnesses) {
            let mut trace = None;
            if let Some(witness) = *witness {
                let states = core.engine.states_to(witness)?;
                let path = core.rules.path(job.space, job.starts, states)?;
                // The real path may end in another state of the witness's class.
                if core.rules.canonical.is_some() && !property.has_witness(path.end()) {
                    return Err(not_symmetric(property));
                }
                trace = Some(path);
            }
            let Property { name, claim, .. } = property;
            findings.push(Finding::new(name, *claim, trace, is_whole));
        }
        Ok(findings)
    }
}

#[cold]
fn not_symmetric<T>(property: &Property<'_, T>) -> Error {
    Error::contract(format!(
        "the property {:?} tells the states of a class apart, so it cannot be verified under symmetry",
        property.name
    ))
}
