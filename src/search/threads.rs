//! Who does the work: the calling thread, or a rayon pool.

use crate::error::Error;

/// Runs jobs that borrow the space `S` and the goal `G`. Only real threads need those to be `Sync`.
pub trait Workers<S, G> {
    fn count(&self) -> usize;

    /// Does every job, and returns the error of the first that failed.
    fn run<J: Send>(
        &self,
        shared: (&S, &G),
        jobs: &mut [J],
        work: impl Fn(&S, &G, &mut J) -> Result<(), Error> + Sync,
    ) -> Result<(), Error>;
}

/// The search runs on the calling thread. This is the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OneThread;

impl<S, G> Workers<S, G> for OneThread {
    fn count(&self) -> usize {
        1
    }

    fn run<J: Send>(
        &self,
        (space, goal): (&S, &G),
        jobs: &mut [J],
        work: impl Fn(&S, &G, &mut J) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        jobs.iter_mut().try_for_each(|job| work(space, goal, job))
    }
}

/// `count`, or the number of cores in place of 0.
#[cfg(any(feature = "rayon", feature = "cluster"))]
pub fn or_every_core(count: usize) -> usize {
    if count == 0 {
        std::thread::available_parallelism().map_or(1, usize::from)
    } else {
        count
    }
}

#[cfg(feature = "rayon")]
pub use pool::{Shareable, Threads};

#[cfg(feature = "rayon")]
mod pool {
    use std::panic::resume_unwind;
    use std::sync::OnceLock;
    use std::thread;

    use rayon::prelude::*;
    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::{OneThread, Workers};
    use crate::error::{Error, ErrorKind};

    /// The search runs on a rayon pool, after [`threads`](crate::Bfs::threads) or
    /// [`parallel`](crate::Bfs::parallel).
    #[derive(Debug)]
    pub struct Threads {
        /// The size of the engine's own pool, which starts when it is first needed.
        own: Option<usize>,
        pool: OnceLock<ThreadPool>,
    }

    /// A space that threads can share: any that is `Sync`.
    #[diagnostic::on_unimplemented(
        message = "threads cannot share this space",
        note = "it must be `Sync`; a space from `from_fn` is not, so use `from_sync_fn` or `from_weighted_sync_fn`"
    )]
    pub trait Shareable {}

    #[diagnostic::do_not_recommend]
    impl<S: Sync> Shareable for S {}

    impl Threads {
        /// A pool of the engine's own; 0 means one thread for each core.
        pub(crate) fn own(count: usize) -> Self {
            Self {
                own: Some(super::or_every_core(count)),
                pool: OnceLock::new(),
            }
        }

        /// The pool from which a question is asked.
        pub(crate) fn callers() -> Self {
            Self {
                own: None,
                pool: OnceLock::new(),
            }
        }

        pub(crate) fn size(&self) -> usize {
            self.own.unwrap_or_else(rayon::current_num_threads)
        }

        /// Runs `work` inside the pool.
        pub(crate) fn install<R: Send>(
            &self,
            work: impl FnOnce() -> Result<R, Error> + Send,
        ) -> Result<R, Error> {
            let Some(count) = self.own else {
                return rayon::scope(|_| work());
            };
            if let Some(pool) = self.pool.get() {
                return wait_for(pool, work);
            }
            let pool = ThreadPoolBuilder::new()
                .num_threads(count)
                .build()
                .map_err(|error| {
                    let message = format!("could not start {count} threads");
                    Error::new(ErrorKind::Exhausted, message).with_source(error)
                })?;
            wait_for(self.pool.get_or_init(|| pool), work)
        }
    }

    /// Runs `work` in `pool`, while the calling thread does nothing else.
    fn wait_for<R: Send>(
        pool: &ThreadPool,
        work: impl FnOnce() -> Result<R, Error> + Send,
    ) -> Result<R, Error> {
        let is_in_another_pool =
            rayon::current_thread_index().is_some() && pool.current_thread_index().is_none();
        let install = || pool.install(work);
        if !is_in_another_pool {
            return install();
        }
        // A rayon worker takes new jobs while it waits for another pool. In a `par_iter` of
        // searches, all would start at once and share the time and memory. A plain thread only waits.
        thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, install);
            let waiter = waiter.map_err(|error| {
                Error::new(ErrorKind::Exhausted, "could not start a thread").with_source(error)
            })?;
            waiter.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    impl<S: Sync, G: Sync> Workers<S, G> for Threads {
        fn count(&self) -> usize {
            self.size()
        }

        fn run<J: Send>(
            &self,
            (space, goal): (&S, &G),
            jobs: &mut [J],
            work: impl Fn(&S, &G, &mut J) -> Result<(), Error> + Sync,
        ) -> Result<(), Error> {
            if jobs.len() <= 1 || self.size() == 1 {
                return OneThread.run((space, goal), jobs, work);
            }
            let jobs = jobs.par_iter_mut().with_max_len(1);
            self.install(|| {
                jobs.map(|job| work(space, goal, job))
                    .reduce(|| Ok(()), Result::and)
            })
        }
    }
}
