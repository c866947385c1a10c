//! One worker's part of the search. It owns the codes that hash to it, sends each successor to its
//! owner, and after each layer agrees with the others on the layer's size and on any goal.

use std::path::Path;

use rustc_hash::FxBuildHasher;

use super::mesh::Mesh;
use crate::disk::directory::{Directory, Name, layers_within};
use crate::disk::expand::Expander;
use crate::disk::identity::{Identity, digest};
use crate::goal::Goal;
use crate::space::Encode;
use crate::store::{Batch, Meter, Visited, scale};
use crate::watch::{Watch, state_limit};
use crate::{Code, Error, ErrorKind, Packed, Stats};

/// A worker sends its parcels once they hold this many words in all.
const ROUND_WORDS: usize = 32 << 10;
/// Codes are expanded, stored and loaded this many at a time.
const CHUNK: usize = 512;

/// The search, as all workers of a process share it.
pub struct Brief<'a, S: Packed, G> {
    pub expander: Expander<'a, S>,
    pub starts: &'a [S::State],
    pub goal: &'a G,
    pub within: usize,
    pub wants_path: bool,
    pub most_states: u64,
    pub checkpoints: Option<(&'a Path, Identity)>,
}

pub enum Found<C> {
    Layers(Vec<u64>),
    /// A goal's depth, and the path to it if that was asked for.
    Goal(usize, Vec<C>),
}

#[inline]
fn owner<C: Code>(code: C, workers: usize) -> usize {
    scale(digest(code.to_words()), workers)
}

fn codes_in<C: Code>(words: &[u64]) -> impl Iterator<Item = C> {
    words.chunks_exact(C::WORDS).map(C::from_words)
}

/// The codes that one worker owns, by layer.
struct Share<'a, C> {
    visited: Visited<C>,
    batch: Batch<C>,
    /// How many codes had been found when each layer ended.
    ends: Vec<u64>,
    meter: &'a Meter,
}

impl<C: Code> Share<'_, C> {
    fn add(&mut self, words: &[u64]) -> Result<(), Error> {
        words.chunks(CHUNK * C::WORDS).try_for_each(|words| {
            self.batch.load(codes_in(words), self.meter)?;
            self.batch.hash_keys(&FxBuildHasher);
            self.visited
                .add(&mut self.batch, 0, &FxBuildHasher, |_| 0, self.meter)
        })
    }

    fn range(&self, depth: usize) -> std::ops::Range<usize> {
        let listed = |found: u64| (found - self.visited.forgotten) as usize;
        listed(depth.checked_sub(1).map_or(0, |before| self.ends[before]))..listed(self.ends[depth])
    }

    fn layer(&self, depth: usize) -> &[C] {
        &self.visited.states[self.range(depth)]
    }
}

impl<S: Packed, G: Goal<S>> Brief<'_, S, G> {
    /// `watch` is given to one worker of each process.
    pub fn search<P: FnMut(&Stats)>(
        &self,
        mesh: &mut Mesh<'_>,
        mut watch: Option<&mut Watch<'_, P>>,
    ) -> Result<Found<S::Code>, Error> {
        let Expander { space, meter, .. } = self.expander;
        let mut share = Share {
            visited: Visited::default(),
            batch: Batch::default(),
            ends: Vec::new(),
            meter,
        };
        let (directory, mut sizes) = self.resume(mesh, &mut share)?;
        loop {
            let (depth, answer) = (sizes.len(), layers_within(&sizes, self.within));
            watch.iter_mut().for_each(|watch| watch.catch_up(answer));
            if answer.iter().sum::<u64>() > self.most_states {
                return Err(state_limit(self.most_states));
            } else if depth > self.within || answer.len() < depth {
                return Ok(Found::Layers(answer.to_vec()));
            }

            self.find_layer(mesh, &mut share, || {
                watch.as_mut().map_or(Ok(()), |watch| watch.check())
            })?;
            let layer = share.layer(depth);
            let is_goal =
                |code: &S::Code| !G::NEVER && self.goal.is_reached(space, &space.unpack(*code));
            let goal = least_in(layer, mesh, |codes| {
                Ok(codes.iter().copied().filter(is_goal).min())
            })?;
            let reports = mesh.gather(
                [layer.len() as u64]
                    .into_iter()
                    .chain(goal.iter().flat_map(|code| code.to_words())),
            )?;
            if let Some(watch) = &mut watch {
                watch.stats.expanded += sizes.last().unwrap_or(&0);
            }
            if let Some(goal) = reports
                .iter()
                .flat_map(|report| codes_in(&report[1..]))
                .min()
            {
                watch.into_iter().for_each(|watch| watch.stats.found += 1);
                let steps_back = if self.wants_path { depth } else { 0 };
                let trail = self.expander.trail((goal, steps_back), |depth, child| {
                    let parent = least_in(share.layer(depth), mesh, |codes| {
                        self.expander.parent_among(codes, child)
                    })?;
                    Ok(mesh
                        .gather(parent.into_iter().flat_map(Encode::to_words))?
                        .iter()
                        .flat_map(|words| codes_in(words))
                        .min())
                });
                return Ok(Found::Goal(depth, trail?));
            }
            sizes.push(reports.iter().map(|report| report[0]).sum());
            if let Some(directory) = &directory {
                self.save(directory, layer, &sizes)?;
                // Otherwise a limit that this layer has passed could stop a slower worker before it saves.
                mesh.gather([])?;
            }
        }
    }

    /// The first of `count` layers that the search still needs.
    fn first_needed(&self, count: usize) -> usize {
        if self.expander.rules.undirected && !self.wants_path {
            count.saturating_sub(2)
        } else {
            0
        }
    }

    /// One phase, after which `share` has its part of the starts or of the next layer.
    fn find_layer(
        &self,
        mesh: &mut Mesh<'_>,
        share: &mut Share<'_, S::Code>,
        mut check: impl FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (me, workers, space) = (mesh.index(), mesh.workers(), self.expander.space);
        let mut parcels = vec![Vec::new(); workers];
        if let Some(depth) = share.ends.len().checked_sub(1) {
            share
                .visited
                .forget(share.range(self.first_needed(depth + 1)).start);
            self.expander.spot_check(depth, share.layer(depth))?;
            let (mut todo, mut frontier, mut waiting) = (share.range(depth), Vec::new(), 0);
            let mut addressed = Vec::new();
            while !todo.is_empty() {
                // A copy, since the list grows meanwhile.
                frontier.clear();
                frontier.extend(share.visited.states[todo.clone()].iter().take(8 * CHUNK));
                todo.start += frontier.len();
                self.expander.expand(&frontier, |_, batch| {
                    mesh.check().and_then(|()| check())?;
                    // Three passes, since a store whose place waits for a hash holds up the next load.
                    addressed.clear();
                    addressed.extend(batch.states().map(|state| (space.pack(state), 0)));
                    addressed
                        .iter_mut()
                        .for_each(|(code, to)| *to = owner(*code, workers));
                    for &(code, to) in &addressed {
                        code.to_words().for_each(|word| parcels[to].push(word));
                    }
                    waiting += batch.states().len() * S::Code::WORDS;
                    if waiting >= ROUND_WORDS {
                        waiting = 0;
                        post(mesh, &mut parcels, share)?;
                        mesh.end_round(|words| share.add(words))?;
                    }
                    Ok(true)
                })?;
            }
        } else {
            let starts = self
                .starts
                .iter()
                .map(|start| self.expander.code_for(start));
            parcels[me].extend(
                starts
                    .filter(|&code| owner(code, workers) == me)
                    .flat_map(Encode::to_words),
            );
        }
        post(mesh, &mut parcels, share)?;
        mesh.end_phase(|words| share.add(words))?;
        share.ends.push(share.visited.found());
        Ok(())
    }

    fn save(&self, directory: &Directory, layer: &[S::Code], sizes: &[u64]) -> Result<(), Error> {
        let (meter, mut sorted) = (self.expander.meter, Vec::new());
        meter.renew(&mut sorted, layer.len())?;
        sorted.extend_from_slice(layer);
        sorted.sort_unstable();
        let mut file = directory.create(Name::Layer(sizes.len() - 1))?;
        file.write(&sorted)?;
        file.finish(true)?;
        meter.free(&mut sorted);
        directory.publish(sizes)?;
        // Another worker may die before it has saved this layer, so the checkpoint before stays too.
        directory.retain(|name| matches!(name, Name::Layer(depth) if depth >= self.first_needed(sizes.len() - 1)))
    }

    /// Loads the last checkpoint that all workers have, and gives the sizes of its layers.
    fn resume(
        &self,
        mesh: &mut Mesh<'_>,
        share: &mut Share<'_, S::Code>,
    ) -> Result<(Option<Directory>, Vec<u64>), Error> {
        let Some((path, identity)) = &self.checkpoints else {
            return Ok((None, Vec::new()));
        };
        let path = path.join(format!("worker-{}", mesh.index()));
        let (directory, mut sizes) = Directory::open(&path, identity.and("worker", mesh.index()))?;
        let counts = mesh.gather([sizes.len() as u64, mesh.index() as u64])?;
        if let Some(&[count, laggard]) = counts.iter().min().map(Vec::as_slice) {
            if sizes.len() as u64 > count + 1 {
                let (path, own) = (path.display(), sizes.len());
                let message = format!(
                    "{path} has {own} layers, but worker {laggard} has {count}: its checkpoints are missing"
                );
                return Err(Error::new(ErrorKind::Damaged, message));
            }
            // Nobody changes a file before all have accepted the count.
            mesh.gather([])?;
            sizes.truncate(count as usize);
        }
        directory.publish(&sizes)?;
        let mut codes = Vec::<S::Code>::new();
        for depth in 0..sizes.len() {
            if depth >= self.first_needed(sizes.len()) {
                let mut file = directory.read(Name::Layer(depth))?;
                while file.read(CHUNK, &mut codes)? {
                    self.expander.alarm.check()?;
                    share.add(
                        &codes
                            .iter()
                            .flat_map(|code| code.to_words())
                            .collect::<Vec<_>>(),
                    )?;
                }
            }
            share.ends.push(share.visited.found());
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

/// Sends the parcels that are not empty, and stores this worker's own.
fn post<C: Code>(
    mesh: &mut Mesh<'_>,
    parcels: &mut [Vec<u64>],
    share: &mut Share<'_, C>,
) -> Result<(), Error> {
    for (to, parcel) in parcels.iter_mut().enumerate() {
        if to == mesh.index() {
            share.add(parcel)?;
            parcel.clear();
        } else if !parcel.is_empty() {
            mesh.send(
                to,
                std::mem::replace(parcel, Vec::with_capacity(parcel.len() / 8 * 9)),
            );
        }
    }
    Ok(())
}
