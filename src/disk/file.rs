//! The frame of every stored file: a version, an identity and chained checksums.
//! docs/disk-format.md is the specification.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::identity::Identity;
use crate::error::{Error, ErrorKind};

const MAGIC: &[u8; 12] = b"statesearch\n";
const VERSION: u32 = 1;
pub const LONGEST_FRAME: usize = 1 << 20;

/// Does one operation on `path`, and names both if it fails.
pub fn attempt<T>(
    verb: &str,
    path: &Path,
    operation: impl FnOnce() -> io::Result<T>,
) -> Result<T, Error> {
    #[cfg(test)]
    let operation = || super::faults::inject(verb, path).and_then(|()| operation());
    operation().map_err(|error| {
        let message = format!("could not {verb} {}", path.display());
        Error::new(ErrorKind::Io, message).with_source(error)
    })
}

/// Like `attempt`, for a safeguard that some file systems lack, as network shares may.
pub fn attempt_if_supported(
    verb: &str,
    path: &Path,
    operation: impl FnOnce() -> io::Result<()>,
) -> Result<(), Error> {
    attempt(verb, path, operation).or_else(|error| {
        let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref());
        if cause.is_some_and(is_unsupported) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn is_unsupported(error: &io::Error) -> bool {
    // The standard library has no kind for these codes.
    let codes: &[i32] = if cfg!(windows) {
        &[1, 50] // ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED
    } else if cfg!(target_os = "linux") {
        &[37] // ENOLCK
    } else {
        &[45, 77] // ENOTSUP and ENOLCK, on macOS and the BSDs
    };
    // `fsync` gives EINVAL for what cannot be synced.
    let kinds = [io::ErrorKind::Unsupported, io::ErrorKind::InvalidInput];
    let is_listed = |code| codes.contains(&code);
    kinds.contains(&error.kind()) || error.raw_os_error().is_some_and(is_listed)
}

pub fn damaged(path: &Path, fault: &str) -> Error {
    Error::new(ErrorKind::Damaged, format!("{} {fault}", path.display()))
}

/// Each checksum continues the one before, so frames cannot be dropped, repeated or swapped.
fn checksum(previous: u32, payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(previous);
    hasher.update(&(payload.len() as u32).to_le_bytes());
    hasher.update(payload);
    hasher.finalize()
}

pub struct Writer {
    file: BufWriter<File>,
    path: PathBuf,
    checksum: u32,
}

impl Writer {
    pub fn create(path: PathBuf, identity: &Identity) -> Result<Self, Error> {
        let file = BufWriter::new(attempt("create", &path, || File::create(&path))?);
        let mut writer = Self {
            file,
            path,
            checksum: 0,
        };
        writer.write([MAGIC, &VERSION.to_le_bytes()])?;
        writer.frame(identity.text().as_bytes())?;
        Ok(writer)
    }

    fn write<const N: usize>(&mut self, parts: [&[u8]; N]) -> Result<(), Error> {
        attempt("write", &self.path, || {
            parts.iter().try_for_each(|part| self.file.write_all(part))
        })
    }

    /// Gives the file the Unix mode of `old`, if that exists.
    pub fn copy_mode_of(&self, old: &Path) -> Result<(), Error> {
        attempt_if_supported("keep the mode of", old, || {
            let file = self.file.get_ref();
            let own = file.metadata()?.permissions();
            match fs::metadata(old).map(|old| old.permissions()) {
                // A file system with one fixed mode may refuse even a change to that mode.
                Ok(mode) if cfg!(unix) && mode != own => file.set_permissions(mode),
                _ => Ok(()),
            }
        })
    }

    /// An empty frame ends the file.
    pub fn frame(&mut self, payload: &[u8]) -> Result<(), Error> {
        self.checksum = checksum(self.checksum, payload);
        self.write([
            &(payload.len() as u32).to_le_bytes(),
            &self.checksum.to_le_bytes(),
            payload,
        ])
    }

    /// Writes a list of values of `N` bytes each.
    pub fn values<const N: usize>(
        &mut self,
        values: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Error> {
        let mut values = values.into_iter();
        let mut frame = Vec::new();
        loop {
            frame.clear();
            frame.extend(values.by_ref().take((64 << 10) / N));
            if frame.is_empty() {
                return Ok(());
            }
            self.frame(frame.as_flattened())?;
        }
    }

    /// Ends the file. If it is `durable`, a power cut can no longer lose it.
    pub fn finish(mut self, durable: bool) -> Result<(), Error> {
        self.frame(&[])?;
        attempt("write", &self.path, || self.file.flush())?;
        if durable {
            attempt("sync", &self.path, || self.file.get_ref().sync_all())?;
            sync_entry(&self.path)?;
        }
        Ok(())
    }
}

/// Makes the name of `path` durable. Only Unix lets a directory be opened for that.
pub fn sync_entry(path: &Path) -> Result<(), Error> {
    let directory = path
        .parent()
        .filter(|parent| parent != &Path::new(""))
        .unwrap_or(Path::new("."));
    attempt_if_supported("sync", directory, || {
        if !cfg!(unix) {
            return Ok(());
        }
        match File::open(directory) {
            // A user may be allowed to pass through a directory, or write in it, but not to open it.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
            opened => opened?.sync_all(),
        }
    })
}

/// Creates `path` and its missing parents, and makes the name of each durable.
pub fn create_directories(path: &Path) -> Result<(), Error> {
    let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
    let missing: Vec<&Path> = path.ancestors().take_while(is_missing).collect();
    attempt("create the directory", path, || fs::create_dir_all(path))?;
    missing.into_iter().try_for_each(sync_entry)
}

/// Writes `draft` and renames it, so that `path` is at all times either the old file or the new.
pub fn publish(
    draft: &Path,
    path: &Path,
    identity: &Identity,
    fill: impl FnOnce(&mut Writer) -> Result<(), Error>,
) -> Result<(), Error> {
    let write = || {
        let mut writer = Writer::create(draft.into(), identity)?;
        fill(&mut writer)?;
        writer.finish(true)?;
        attempt("rename a draft to", path, || fs::rename(draft, path))
    };
    if let Err(error) = write() {
        // The first error says more than a failure to clean up would.
        _ = fs::remove_file(draft);
        return Err(error);
    }
    sync_entry(path)
}

/// Returns only what has passed its checksum.
pub struct Reader {
    file: BufReader<File>,
    path: PathBuf,
    checksum: u32,
    payload: Vec<u8>,
    ended: bool,
}

impl Reader {
    pub fn open(path: PathBuf, identity: &Identity) -> Result<Self, Error> {
        let file = BufReader::new(attempt("open", &path, || File::open(&path))?);
        let mut reader = Self {
            file,
            path,
            checksum: 0,
            payload: Vec::new(),
            ended: false,
        };
        // A file that ends inside the magic passes here, and is then reported as truncated.
        if !MAGIC.starts_with(reader.read_up_to(MAGIC.len())?) {
            let fault = "is not a file of statesearch, or has been altered";
            return Err(damaged(&reader.path, fault));
        }
        match reader.number()? {
            VERSION => {}
            0 => return Err(reader.altered()),
            newer => {
                let path = reader.path.display();
                let message = format!(
                    "{path} has format version {newer}, but this release reads up to {VERSION}"
                );
                return Err(Error::new(ErrorKind::NewerFormat, message));
            }
        }
        let stored = String::from_utf8_lossy(reader.frame()?.unwrap_or_default()).into_owned();
        identity.require(&stored, reader.path.display())?;
        Ok(reader)
    }

    fn read_up_to(&mut self, len: usize) -> Result<&[u8], Error> {
        self.payload.clear();
        self.payload.reserve_exact(len);
        attempt("read", &self.path, || {
            self.file
                .by_ref()
                .take(len as u64)
                .read_to_end(&mut self.payload)
        })?;
        Ok(&self.payload)
    }

    fn number(&mut self) -> Result<u32, Error> {
        self.read_up_to(4)?
            .try_into()
            .map(u32::from_le_bytes)
            .map_err(|_| damaged(&self.path, "is truncated"))
    }

    pub fn altered(&self) -> Error {
        let fault = "has been altered: it does not match its checksums or its format";
        damaged(&self.path, fault)
    }

    /// The next frame, or `None` at the end.
    pub fn frame(&mut self) -> Result<Option<&[u8]>, Error> {
        if self.ended {
            return Ok(None);
        }
        let len = self.number()? as usize;
        let expected = self.number()?;
        if len > LONGEST_FRAME {
            return Err(self.altered());
        }
        if self.read_up_to(len)?.len() < len {
            return Err(damaged(&self.path, "is truncated"));
        }
        self.checksum = checksum(self.checksum, &self.payload);
        self.ended = len == 0;
        if self.checksum != expected {
            return Err(self.altered());
        }
        if !self.ended {
            return Ok(Some(&self.payload));
        }
        // Nothing may follow the empty frame.
        if !self.read_up_to(1)?.is_empty() {
            return Err(self.altered());
        }
        Ok(None)
    }

    /// Gives `take` the next `count` values, or all that are left, each with its position.
    pub fn values<const N: usize>(
        &mut self,
        count: Option<usize>,
        mut take: impl FnMut(usize, [u8; N]),
    ) -> Result<(), Error> {
        let mut at = 0;
        while Some(at) != count {
            match self.frame()?.map(<[u8]>::as_chunks) {
                Some((values, [])) if count.is_none_or(|count| at + values.len() <= count) => {
                    for &value in values {
                        take(at, value);
                        at += 1;
                    }
                }
                None if count.is_none() => break,
                _ => return Err(self.altered()),
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        match self.frame()? {
            None => Ok(()),
            Some(_) => Err(self.altered()),
        }
    }
}
