//! Saving and loading distance tables and pattern databases.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::expand::Expander;
use super::file::{Reader, Writer, publish};
use super::identity::Identity;
use super::spot_check::Sample;
use crate::bfs::{Bfs, BitTable, DistanceTable, InMemory};
use crate::error::{Error, ErrorKind};
use crate::search::engine::EveryState;
use crate::search::goal::SpaceGoal;
use crate::search::job::{Job, MOVES, Origin};
use crate::search::query::{Query, Question};
use crate::search::rules::Rules;
use crate::space::{Cost, FileForm, Packed, Ranked, Weighted};
use crate::stats::Stats;
use crate::store::bitset::Bitset;
use crate::weighted::{Dijkstra, PatternDatabase};

impl<T> Origin<T> {
    fn identity<S: Ranked<State = T> + Packed>(&self, space: &S, table: &str) -> Identity {
        let within = self.within.as_deref().unwrap_or("any");
        let identity = Identity::new(space, &self.starts, format!("{table} of {}", self.unit));
        identity
            .and("within", within)
            .and("ranks", space.rank_count())
    }
}

fn save(
    path: &Path,
    identity: &Identity,
    fill: impl FnOnce(&mut Writer) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut draft = PathBuf::from(path).into_os_string();
    let random = RandomState::new().hash_one(std::process::id());
    draft.push(format!(".{random:x}.draft"));
    publish(draft.as_ref(), path, identity, |out| {
        // This comes first, so that a private table never lies in a public draft.
        out.copy_mode_of(path)?;
        fill(out)
    })
}

impl<S: Ranked + Packed> DistanceTable<S> {
    /// Writes the table to `path`, for [`load_distance_table`](Query::load_distance_table). An earlier
    /// file there is replaced whole or not at all, and keeps its mode.
    ///
    /// # Errors
    /// [`ErrorKind::Io`], if writing fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let identity = self.origin.identity(&self.space, "distance table");
        save(path.as_ref(), &identity, |out| {
            out.values([(self.layer_count as u64).to_le_bytes()])?;
            let words = (0..self.residues.word_count()).map(|at| self.residues.word(at));
            out.values(words.map(u64::to_le_bytes))
        })
    }
}

/// Saved distance tables.
impl<S: Ranked + Packed + Clone, X, G, P: FnMut(&Stats)>
    Query<'_, Bfs<S, BitTable, X, EveryState>, G, P>
{
    /// Reads the table that [`distance_table`](Query::distance_table) would build.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Hanoi;
    ///
    /// let (hanoi, directory) = (Hanoi::new(3)?, tempfile::tempdir()?);
    /// let file = directory.path().join("hanoi.table");
    /// let mut bfs = Bfs::new(hanoi).bit_table();
    /// bfs.start(hanoi.all_on(3)).distance_table()?.save(&file)?;
    ///
    /// let table = bfs.start(hanoi.all_on(3)).load_distance_table(&file)?;
    /// assert_eq!(table.distance(&hanoi.all_on(0))?, Some(5));
    /// assert!(bfs.start(hanoi.all_on(1)).load_distance_table(&file).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is of a newer format, was built by another query, or
    /// does not fit in the memory limit. A few thousand states are searched again, and
    /// [`ErrorKind::Mismatch`] is also the error if they show that the rules have changed.
    pub fn load_distance_table(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<DistanceTable<S>, Error> {
        self.ask(Question::Load, |_, job| {
            let (space, origin) = (job.space.clone(), job.origin(MOVES));
            let identity = origin.identity(&space, "distance table");
            let mut file = Reader::open(path.as_ref().into(), &identity)?;
            let residues = Bitset::new(space.rank_count().saturating_mul(2), job.monitor.memory)?;
            let mut layer_count = 0;
            file.values(Some(1), |_, count| {
                layer_count = usize::try_from(u64::from_le_bytes(count)).unwrap_or(usize::MAX)
            })?;
            if layer_count as u64 > space.rank_count() {
                return Err(file.altered());
            }
            file.values(Some(residues.word_count()), |at, word| {
                residues.set_word(at, u64::from_le_bytes(word))
            })?;
            file.finish()?;
            let table = DistanceTable::new(space, origin, residues, layer_count);
            let rules = Rules::new();
            let sample = Sample::new(&Expander::new(&rules, job), job.starts, job.within)?;
            sample.check_distances(&table, path.as_ref())?;
            Ok(table)
        })
    }
}

fn file_form<C: Cost>() -> Result<FileForm<C>, Error> {
    C::FILE_FORM.ok_or_else(|| {
        let name = std::any::type_name::<C>();
        let message = format!("files hold only primitive costs, and not `{name}`");
        Error::new(ErrorKind::InvalidInput, message)
    })
}

impl<S: Ranked + Packed, C: Cost> PatternDatabase<S, C> {
    /// Writes the database to `path`, for the `load_pattern_database` of the query that built it. An
    /// earlier file there is replaced whole or not at all, and keeps its mode.
    ///
    /// ```
    /// use statesearch::Bfs;
    /// use statesearch::spaces::Hanoi;
    ///
    /// let (hanoi, directory) = (Hanoi::new(3)?, tempfile::tempdir()?);
    /// let file = directory.path().join("hanoi.patterns");
    /// let mut bfs = Bfs::new(hanoi).dense();
    /// bfs.start(hanoi.all_on(3)).pattern_database()?.save(&file)?;
    ///
    /// let database = bfs.start(hanoi.all_on(3)).load_pattern_database(&file)?;
    /// assert_eq!(database.estimate(&hanoi.all_on(0)), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Io`], if writing fails.
    /// [`ErrorKind::InvalidInput`], if the costs are [`Custom`](crate::Custom).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let form = file_form::<C>()?;
        let identity = self.origin.identity(&self.space, "pattern database");
        save(path.as_ref(), &identity, |out| {
            let levels = self.levels.iter().map(|&level| (form.to_bits)(level));
            out.values(levels.map(u128::to_le_bytes))?;
            out.values(self.entries.iter().map(|&entry| [entry]))
        })
    }

    fn load<G, P>(
        path: &Path,
        job: &Job<'_, '_, S, G, P>,
        origin: Origin<S::State>,
        cost_of: impl Fn(&S::State, &S::Action, &S::State) -> C,
    ) -> Result<Self, Error>
    where
        S: Clone,
    {
        let form = file_form::<C>()?;
        let space = job.space.clone();
        let mut file = Reader::open(path.into(), &origin.identity(&space, "pattern database"))?;
        let (mut levels, mut entries) = (Box::new([C::no_cost(); 256]), Vec::new());
        let len = usize::try_from(space.rank_count()).unwrap_or(usize::MAX);
        job.monitor.memory.renew(&mut entries, len)?;
        let mut all_fit = true;
        file.values(Some(levels.len()), |at, level| {
            let bits = u128::from_le_bytes(level);
            levels[at] = (form.from_bits)(bits);
            all_fit &= (form.to_bits)(levels[at]) == bits;
        })?;
        // A `usize` that a 64-bit machine saved may be too large for a 32-bit one.
        if !all_fit {
            let name = std::any::type_name::<C>();
            let message = format!("{} holds a cost that overflows `{name}`", path.display());
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        file.values(Some(len), |_, [entry]| entries.push(entry))?;
        file.finish()?;
        let database = Self {
            space,
            origin,
            entries,
            levels,
        };
        database.spot_check(&Expander::new(&Rules::new(), job), cost_of, path)?;
        Ok(database)
    }
}

/// Saved pattern databases that count moves.
impl<S, H, X, P> Query<'_, Bfs<S, InMemory<S::State, H>, X, EveryState>, SpaceGoal, P>
where
    S: Ranked + Packed + Clone,
    P: FnMut(&Stats),
{
    /// Reads the database that `pattern_database` would build: see [`PatternDatabase::save`].
    ///
    /// # Errors
    /// As [`load_distance_table`](Query::load_distance_table).
    pub fn load_pattern_database(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<PatternDatabase<S>, Error> {
        self.ask(Question::Load, |_, job| {
            PatternDatabase::load(path.as_ref(), job, job.origin(MOVES), |_, _, _| 1)
        })
    }
}

/// Saved pattern databases that count moves, on a bit table.
impl<S, X, P> Query<'_, Bfs<S, BitTable, X, EveryState>, SpaceGoal, P>
where
    S: Ranked + Packed + Clone,
    P: FnMut(&Stats),
{
    /// Reads the database that `pattern_database` would build, here or on another `Bfs`: see
    /// [`PatternDatabase::save`].
    ///
    /// # Errors
    /// As [`load_distance_table`](Query::load_distance_table).
    pub fn load_pattern_database(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<PatternDatabase<S>, Error> {
        self.ask(Question::Load, |_, job| {
            PatternDatabase::load(path.as_ref(), job, job.origin(MOVES), |_, _, _| 1)
        })
    }
}

/// Saved pattern databases that add up costs.
impl<S: Ranked + Packed + Weighted + Clone, H, X, P: FnMut(&Stats)>
    Query<'_, Dijkstra<S, H, X>, SpaceGoal, P>
{
    /// Reads the database that `pattern_database` would build: see [`PatternDatabase::save`].
    ///
    /// # Errors
    /// As [`load_distance_table`](Query::load_distance_table).
    pub fn load_pattern_database(
        &mut self,
        path: impl AsRef<Path>,
    ) -> Result<PatternDatabase<S, S::Cost>, Error> {
        self.ask(Question::Load, |core, job| {
            let cost_of = |from: &_, action: &_, to: &_| job.space.cost(from, action, to);
            PatternDatabase::load(path.as_ref(), job, core.origin(job), cost_of)
        })
    }
}
