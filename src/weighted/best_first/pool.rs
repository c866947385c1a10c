//! Workers on a rayon pool. They expand a batch, filter its edges against the nodes, which are
//! read-only meanwhile, and compute h.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::chunk::{BatchNode, Chunk};
use super::context::{BatchWorkers, SharedBatch};
use super::problem::Problem;
use crate::error::Error;
use crate::search::threads::Threads;
use crate::space::Cost;

/// A batch stops once its edges take this much. Its other nodes are expanded when they are closed.
const MOST_BYTES_A_WORKER: u64 = 4 << 20;

pub struct Pool<'a, T, C> {
    pub threads: &'a Threads,
    pub problem: &'a (dyn Problem<T, C> + Sync),
    pub heuristic: Option<&'a (dyn Fn(&T) -> C + Sync)>,
}

impl<T: Clone + Eq + Hash + Send + Sync, C: Cost> BatchWorkers<T, C> for Pool<'_, T, C> {
    fn count(&self) -> usize {
        self.threads.size()
    }

    fn expand(&self, shared: SharedBatch<'_, T, C>) -> Result<(), Error> {
        let SharedBatch {
            batch,
            chunks,
            chunk_size,
            nodes,
            filters,
            budget,
        } = shared;
        let most_bytes = self.count() as u64 * MOST_BYTES_A_WORKER;
        let bytes = AtomicU64::new(0);
        let work = |(batch, chunk): (&mut [BatchNode<C>], &mut Chunk<T, C>)| {
            if bytes.load(Relaxed) > most_bytes {
                return;
            }
            chunk.expand(batch, nodes, filters, self.problem, budget);
            if filters {
                chunk.filter(batch, nodes, self.problem, budget.memory);
            }
            if let Some(heuristic) = self.heuristic {
                chunk.estimate(heuristic, budget.memory);
            }
            bytes.fetch_add(chunk.bytes(), Relaxed);
        };
        self.threads.install(|| {
            let pairs = batch.par_chunks_mut(chunk_size).zip(chunks);
            pairs.with_max_len(1).for_each(work);
            Ok(())
        })
    }
}
