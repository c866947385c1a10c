//! A search's directory: its lock, its files of codes, and the manifest that says which count.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::codes::{CodeReader, CodeWriter};
use super::file::{
    Reader, Writer, attempt, attempt_if_supported, create_directories, damaged, publish, sync_entry,
};
use super::identity::Identity;
use crate::error::{Error, ErrorKind};
use crate::search::monitor::Monitor;
use crate::space::Code;

/// A file of codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// The states at this depth.
    Layer(usize),
    /// The states at this depth or less.
    Seen(usize),
    /// Successors that wait to be merged.
    Run(usize),
}

impl Name {
    pub fn is_run(self) -> bool {
        matches!(self, Self::Run(_))
    }

    fn stem(self) -> String {
        match self {
            Self::Layer(depth) => format!("layer-{depth}"),
            Self::Seen(depth) => format!("seen-{depth}"),
            Self::Run(number) => format!("run-{number}"),
        }
    }

    fn parse(file_name: &str) -> Option<Self> {
        let stem = file_name.strip_suffix(".statesearch")?;
        let number = stem.split_once('-')?.1.parse().ok()?;
        // Writing the name again refuses the likes of `layer-01`, which this engine did not make.
        [Self::Layer(number), Self::Seen(number), Self::Run(number)]
            .into_iter()
            .find(|name| name.stem() == stem)
    }
}

/// The sizes in a manifest that an answer gives: those `within` the depth, without the 0 that ends a space.
pub fn layers_within(sizes: &[u64], within: usize) -> &[u64] {
    let sizes = sizes.strip_suffix(&[0]).unwrap_or(sizes);
    &sizes[..sizes.len().min(within.saturating_add(1))]
}

pub struct Directory {
    path: PathBuf,
    identity: Identity,
    /// The system releases the lock when the process ends, however it ends.
    lock: File,
}

impl Directory {
    /// Also gives the sizes of the layers that are finished.
    pub fn open(path: &Path, identity: Identity) -> Result<(Self, Vec<u64>), Error> {
        create_directories(path)?;
        let lock_path = path.join("lock.statesearch");
        let lock = attempt("create", &lock_path, || {
            // Windows cannot lock a file that is open only for appending.
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            options.open(&lock_path)
        })?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let message = format!("{} is in use by another search", path.display());
                return Err(Error::new(ErrorKind::InUse, message));
            }
            locked => attempt_if_supported("lock", &lock_path, || Ok(locked?))?,
        }
        let directory = Self {
            path: path.into(),
            identity,
            lock,
        };
        let mut sizes = Vec::new();
        let (manifest, identity) = directory.file("manifest");
        if attempt("look for", &manifest, || manifest.try_exists())? {
            let advise = |error: Error| match error.kind() {
                kind @ ErrorKind::Mismatch => Error::new(
                    kind,
                    format!("{error}; use another directory, or remove this one"),
                ),
                _ => error,
            };
            let mut reader = Reader::open(manifest, &identity).map_err(advise)?;
            reader.values(None, |_, size| sizes.push(u64::from_le_bytes(size)))?;
        } else if directory.names()?.is_empty() {
            sync_entry(path)?;
            directory.publish(&[])?;
        } else {
            let fault = "is missing, so the layers beside it cannot be trusted";
            return Err(damaged(&manifest, fault));
        }
        Ok((directory, sizes))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn file(&self, stem: &str) -> (PathBuf, Identity) {
        let path = self.path.join(format!("{stem}.statesearch"));
        (path, self.identity.and("file", stem))
    }

    fn names(&self) -> Result<Vec<Name>, Error> {
        let name = |entry: fs::DirEntry| Name::parse(entry.file_name().to_str()?);
        let list = || {
            fs::read_dir(&self.path)?
                .filter_map(|entry| entry.map(name).transpose())
                .collect()
        };
        attempt("list", &self.path, list)
    }

    /// Makes these layers the checkpoint. Their files must be durable already.
    pub fn publish(&self, sizes: &[u64]) -> Result<(), Error> {
        let (draft, _) = self.file("draft");
        let (manifest, identity) = self.file("manifest");
        publish(&draft, &manifest, &identity, |out| {
            out.values(sizes.iter().map(|size| size.to_le_bytes()))
        })
    }

    /// Has `fill` write a whole file, and returns how many codes it holds. All but runs are made durable.
    pub fn write<C: Code>(
        &self,
        name: Name,
        fill: impl FnOnce(&mut CodeWriter<C>) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let (path, identity) = self.file(&name.stem());
        let mut out = CodeWriter::new(Writer::create(path, &identity)?);
        fill(&mut out)?;
        out.finish(!name.is_run())
    }

    fn frames(&self, name: Name) -> Result<Reader, Error> {
        let (path, identity) = self.file(&name.stem());
        if let Ok(false) = path.try_exists() {
            return Err(damaged(&path, "is missing"));
        }
        Reader::open(path, &identity)
    }

    pub fn read<C: Code>(&self, name: Name) -> Result<CodeReader<C>, Error> {
        self.frames(name).map(CodeReader::new)
    }

    /// Tests a whole file against its checksums.
    pub fn verify(&self, name: Name, monitor: &mut Monitor<'_>) -> Result<(), Error> {
        let mut frames = self.frames(name)?;
        while frames.frame()?.is_some() {
            monitor.check()?;
        }
        Ok(())
    }

    pub fn remove(&self, name: Name) -> Result<(), Error> {
        let (path, _) = self.file(&name.stem());
        attempt("remove", &path, || fs::remove_file(&path))
    }

    /// Removes the files of codes that `keep` does not accept, and no other file.
    pub fn retain(&self, keep: impl Fn(Name) -> bool) -> Result<(), Error> {
        let mut unwanted = self.names()?.into_iter().filter(|&name| !keep(name));
        unwanted.try_for_each(|name| self.remove(name))
    }
}

impl Drop for Directory {
    // Closing alone would leave the lock with a child process that another thread is just starting.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}
