//! One worker's part of the search. It owns the codes that hash to it, sends each successor to its
//! owner, and after each layer agrees with the others on the layer's size and on any goal.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::mesh::Mesh;
use super::owned::{CHUNK, Owned, codes_in};
use crate::bfs::engine::Answer;
use crate::disk::directory::{Directory, Name, layers_within};
use crate::disk::expand::Expander;
use crate::disk::identity::{Identity, digest};
use crate::disk::spot_check::Sample;
use crate::error::{Error, ErrorKind};
use crate::search::goal::Goal;
use crate::search::monitor::{Monitor, state_limit};
use crate::space::{Code, Encode, Packed};
use crate::store::Budget;
use crate::store::hashing::scale;

/// A worker sends its outboxes once they hold this many words in all.
const ROUND_WORDS: usize = 32 << 10;

/// The search, as all workers of a process share it.
pub struct WorkerJob<'a, S: Packed, G> {
    pub expander: Expander<'a, S>,
    pub starts: &'a [S::State],
    pub goal: &'a G,
    pub within: usize,
    pub wants_path: bool,
    pub is_keyed: bool,
    pub most_states: u64,
    pub checkpoints: Option<(&'a Path, Identity)>,
    /// Whether every worker's checkpoint has passed the spot check, in this call or an earlier one.
    pub is_spot_checked: AtomicBool,
}

#[inline]
fn owner<C: Code>(code: C, workers: usize) -> usize {
    scale(digest(code.to_words()), workers)
}

impl<S: Packed, G: Goal<S>> WorkerJob<'_, S, G> {
    /// One worker of each process has the query's `monitor`, and the others have an unlimited one.
    pub fn search(
        &self,
        mesh: &mut Mesh<'_>,
        monitor: &mut Monitor<'_>,
    ) -> Result<Answer<S::State>, Error> {
        let budget = Budget {
            memory: self.expander.memory,
            deadline: &self.expander.deadline,
        };
        let mut owned = Owned::new(self.is_keyed, budget);
        let (directory, mut sizes) = self.resume(mesh, &mut owned)?;
        let mut found = layers_within(&sizes, self.within).iter().sum();
        loop {
            let depth = sizes.len();
            let finished = layers_within(&sizes, self.within);
            monitor.stats.found = found;
            if !finished.is_empty() && monitor.stats.depth != Some(finished.len() - 1) {
                monitor.finish_layer(finished.len() - 1);
            }
            if found > self.most_states {
                return Err(state_limit(self.most_states));
            } else if depth > self.within || finished.len() < depth {
                return Ok(Answer::no_goal(finished.to_vec()));
            }

            self.find_layer(mesh, &mut owned, monitor)?;
            let (size, goal) = self.agree_on_layer(mesh, owned.layer(depth))?;
            monitor.stats.expanded += sizes.last().unwrap_or(&0);
            if let Some(goal) = goal {
                monitor.stats.found += 1;
                let states = self.path_states(mesh, &owned, goal, depth)?;
                return Ok(Answer::goal(depth, states));
            }
            sizes.push(size);
            found += size;
            if let Some(directory) = &directory {
                self.save(directory, owned.layer(depth), &sizes)?;
                // Otherwise a limit that this layer has passed could stop a slower worker before it saves.
                mesh.gather([])?;
            }
        }
    }

    /// The size of the whole layer of which this worker has `layer`, and its least goal.
    fn agree_on_layer(
        &self,
        mesh: &mut Mesh<'_>,
        layer: &[S::Code],
    ) -> Result<(u64, Option<S::Code>), Error> {
        let space = self.expander.space;
        let is_goal =
            |code: &S::Code| !G::NEVER && self.goal.is_reached(space, &space.unpack(*code));
        let goal = least_in(layer, mesh, |codes| {
            Ok(codes.iter().copied().filter(is_goal).min())
        })?;
        let goal_words = goal.into_iter().flat_map(Encode::to_words);
        let reports = mesh.gather([layer.len() as u64].into_iter().chain(goal_words))?;
        let size = reports.iter().map(|report| report[0]).sum();
        let goal = reports
            .iter()
            .flat_map(|report| codes_in(&report[1..]))
            .min();
        Ok((size, goal))
    }

    /// The states of the path to `goal`, if that is wanted. Each parent is the least of all workers'.
    fn path_states(
        &self,
        mesh: &mut Mesh<'_>,
        owned: &Owned<'_, S::Code>,
        goal: S::Code,
        depth: usize,
    ) -> Result<Vec<S::State>, Error> {
        if !self.wants_path {
            return Ok(Vec::new());
        }
        self.expander
            .path_states(goal, depth, |depth, parent_among| {
                let parent = least_in(owned.layer(depth), mesh, parent_among)?;
                let parents = mesh.gather(parent.into_iter().flat_map(Encode::to_words))?;
                Ok(parents.iter().flat_map(|words| codes_in(words)).min())
            })
    }

    /// The first of `count` layers that the search still needs.
    fn first_needed(&self, count: usize) -> usize {
        if self.expander.rules.undirected && !self.wants_path {
            count.saturating_sub(2)
        } else {
            0
        }
    }

    /// One phase, after which `owned` has its part of the starts or of the next layer.
    fn find_layer(
        &self,
        mesh: &mut Mesh<'_>,
        owned: &mut Owned<'_, S::Code>,
        monitor: &mut Monitor<'_>,
    ) -> Result<(), Error> {
        let me = mesh.index();
        let workers = mesh.workers();
        let space = self.expander.space;
        let mut outboxes = vec![Vec::new(); workers];
        if let Some(depth) = owned.layer_count().checked_sub(1) {
            owned.forget_before(self.first_needed(depth + 1))?;
            self.expander.spot_check(depth, owned.layer(depth))?;
            let mut frontier = Vec::new();
            let mut waiting = 0;
            let mut addressed = Vec::new();
            for first in (0..owned.layer(depth).len()).step_by(8 * CHUNK) {
                // A copy, since the list grows meanwhile.
                frontier.clear();
                frontier.extend(owned.layer(depth)[first..].iter().take(8 * CHUNK));
                self.expander.expand(&frontier, |_, batch| {
                    mesh.check()?;
                    monitor.check()?;
                    // Three passes, since a store whose place waits for a hash holds up the next load.
                    addressed.clear();
                    addressed.extend(batch.states().map(|state| (space.pack(state), 0)));
                    addressed
                        .iter_mut()
                        .for_each(|(code, to)| *to = owner(*code, workers));
                    for &(code, to) in &addressed {
                        code.to_words().for_each(|word| outboxes[to].push(word));
                    }
                    waiting += batch.states().len() * S::Code::WORDS;
                    if waiting >= ROUND_WORDS {
                        waiting = 0;
                        flush(mesh, &mut outboxes, owned)?;
                        mesh.end_round(|words| owned.add(words))?;
                        // Workers add up their counts only after a layer, which may be huge.
                        if owned.new_codes() > self.most_states {
                            return Err(state_limit(self.most_states));
                        }
                    }
                    Ok(true)
                })?;
            }
        } else {
            let code_for = |start| self.expander.code_for(start);
            let codes = self.starts.iter().map(code_for);
            let own = codes.filter(|&code| owner(code, workers) == me);
            outboxes[me].extend(own.flat_map(Encode::to_words));
        }
        flush(mesh, &mut outboxes, owned)?;
        mesh.end_phase(|words| owned.add(words))?;
        owned.end_layer();
        Ok(())
    }

    fn save(&self, directory: &Directory, layer: &[S::Code], sizes: &[u64]) -> Result<(), Error> {
        let memory = self.expander.memory;
        let mut sorted = Vec::new();
        memory.renew(&mut sorted, layer.len())?;
        sorted.extend_from_slice(layer);
        sorted.sort_unstable();
        directory.write(Name::Layer(sizes.len() - 1), |file| file.write(&sorted))?;
        memory.free(&mut sorted);
        directory.publish(sizes)?;
        // Another worker may die before it has saved this layer, so the checkpoint before stays too.
        let first_kept = self.first_needed(sizes.len() - 1);
        if first_kept == 0 {
            // No file is obsolete yet, which spares a listing of all the layers of a deep search.
            return Ok(());
        }
        directory.retain(|name| matches!(name, Name::Layer(depth) if depth >= first_kept))
    }

    /// Loads the last checkpoint that all workers have, and gives the sizes of its layers.
    fn resume(
        &self,
        mesh: &mut Mesh<'_>,
        owned: &mut Owned<'_, S::Code>,
    ) -> Result<(Option<Directory>, Vec<u64>), Error> {
        let Some((path, identity)) = &self.checkpoints else {
            return Ok((None, Vec::new()));
        };
        let path = path.join(format!("worker-{}", mesh.index()));
        let (directory, mut sizes) = Directory::open(&path, identity.and("worker", mesh.index()))?;
        let counts = mesh.gather([sizes.len() as u64, mesh.index() as u64])?;
        if let Some(&[count, slowest]) = counts.iter().min().map(Vec::as_slice) {
            if sizes.len() as u64 > count + 1 {
                let (path, own) = (path.display(), sizes.len());
                let message = format!(
                    "{path} has {own} layers, but worker {slowest} has {count}: its checkpoints are missing"
                );
                return Err(Error::new(ErrorKind::Damaged, message));
            }
            sizes.truncate(count as usize);
        }
        let first_needed = self.first_needed(sizes.len());
        if !sizes.is_empty() && !self.is_spot_checked.load(SeqCst) {
            let sample = Sample::new(&self.expander, self.starts, sizes.len() - 1)?;
            sample.check_layers(&directory, &sizes, self.goal)?;
            let is_kept = |name| matches!(name, Name::Layer(depth) if depth >= first_needed);
            let is_owned = |code| owner(code, mesh.workers()) == mesh.index();
            sample.check_files(&directory, is_kept, is_owned)?;
        }
        // Nobody changes a file before all have accepted the checkpoint.
        mesh.gather([])?;
        self.is_spot_checked.store(true, SeqCst);
        directory.publish(&sizes)?;
        let mut codes = Vec::<S::Code>::new();
        for depth in 0..sizes.len() {
            if depth >= first_needed {
                let mut file = directory.read(Name::Layer(depth))?;
                while file.read(CHUNK, &mut codes)? {
                    self.expander.deadline.check()?;
                    let words: Vec<_> = codes.iter().flat_map(|code| code.to_words()).collect();
                    owned.add(&words)?;
                }
            }
            owned.end_layer();
        }
        Ok((Some(directory), sizes))
    }
}

/// The least code that `find` gives for any chunk of `codes`.
fn least_in<C: Code>(
    codes: &[C],
    mesh: &Mesh<'_>,
    find: impl Fn(&[C]) -> Result<Option<C>, Error>,
) -> Result<Option<C>, Error> {
    codes.chunks(CHUNK).try_fold(None, |least, codes| {
        mesh.check()?;
        Ok(find(codes)?.into_iter().chain(least).min())
    })
}

/// Sends the outboxes that are not empty, and stores this worker's own.
fn flush<C: Code>(
    mesh: &mut Mesh<'_>,
    outboxes: &mut [Vec<u64>],
    owned: &mut Owned<'_, C>,
) -> Result<(), Error> {
    for (to, outbox) in outboxes.iter_mut().enumerate() {
        if to == mesh.index() {
            owned.add(outbox)?;
            outbox.clear();
        } else if !outbox.is_empty() {
            let next = Vec::with_capacity(outbox.len() / 8 * 9);
            mesh.send(to, std::mem::replace(outbox, next));
        }
    }
    Ok(())
}
