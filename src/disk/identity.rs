//! What tells one search from another, as lines of text that files and peers carry.

use std::fmt::Display;

use crate::bfs::engine::Keep;
use crate::error::{Error, ErrorKind};
use crate::search::goal::Goal;
use crate::search::job::Job;
use crate::search::rules::Rules;
use crate::space::{Code, Encode, Packed};

/// Of a longer identity of a space, the rest is a digest.
const SHOWN: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Identity(String);

/// A hash that is the same on every machine and in every release: the finaliser of SplitMix64.
#[inline]
pub fn digest(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |digest: u64, word| {
        let mixed = (digest ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    })
}

fn describe<C: Code>(codes: impl Iterator<Item = C>) -> String {
    let mut codes: Vec<C> = codes.collect();
    codes.sort_unstable();
    codes.dedup();
    let digest = digest(codes.iter().flat_map(|code| code.to_words()));
    format!("{} with digest {digest:016x}", codes.len())
}

impl Identity {
    pub fn new<S: Packed>(space: &S, starts: &[S::State], question: impl Display) -> Self {
        let printable = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'%';
        let escape = |byte| {
            if printable(byte) {
                char::from(byte).into()
            } else {
                format!("%{byte:02x}")
            }
        };
        let mut name: String = space.identity().bytes().map(escape).collect();
        if name.len() > SHOWN {
            let digest = digest(name.bytes().map(u64::from));
            name = format!("{} and digest {digest:016x}", &name[..SHOWN]);
        }
        let code = format!("{} of {} bytes", S::Code::KIND, size_of::<S::Code>());
        let starts = describe(starts.iter().map(|start| space.pack(start)));
        Self::default()
            .and("space", name)
            .and("code", code)
            .and("question", question)
            .and("starts", starts)
    }

    /// It leaves out `within`, so that a search can be taken deeper later.
    pub fn of_search<S: Packed, G: Goal<S>, P>(
        rules: &Rules<S>,
        keep: Keep,
        job: &Job<'_, '_, S, G, P>,
    ) -> Self {
        let question = if keep.parents {
            "shortest path"
        } else if G::NEVER {
            "layers"
        } else {
            "distance"
        };
        let targets = job
            .goal
            .listed()
            .map(|targets| describe(targets.iter().map(|target| job.space.pack(target))));
        Self::new(job.space, job.starts, question)
            .and("targets", targets.as_deref().unwrap_or("none"))
            .and("undirected", rules.undirected)
            .and("symmetric", rules.canonical.is_some())
    }

    pub fn and(&self, key: &str, value: impl Display) -> Self {
        Self(format!("{}{key}: {value}\n", self.0))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Refuses `owner` unless its identity `theirs` is this one, and names the first difference.
    pub fn require(&self, theirs: &str, owner: impl Display) -> Result<(), Error> {
        if theirs == self.0 {
            return Ok(());
        }
        let mut pairs = theirs.lines().chain([""]).zip(self.0.lines().chain([""]));
        let (theirs, ours) = pairs
            .find(|(theirs, ours)| theirs != ours)
            .unwrap_or_default();
        let message = format!(
            "{owner} belongs to another search: it has {theirs:?} where this one has {ours:?}"
        );
        Err(Error::new(ErrorKind::Mismatch, message))
    }
}
