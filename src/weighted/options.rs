//! The options that engines by cost share.

use std::fmt;

use crate::space::Cost;
use crate::store::nodes::Nodes;
use crate::store::offers::Offers;
use crate::store::queue::Queue;

/// The allocations of a [`Dijkstra`](crate::Dijkstra), [`AStar`](crate::AStar) or
/// [`Beam`](crate::Beam), on their way to the next engine's `buffers`.
pub struct CostBuffers<T, C: Cost> {
    pub(super) nodes: Nodes<T, C>,
    pub(super) queue: Queue<C>,
    pub(super) offers: Offers<T, C>,
}

impl<T, C: Cost> Default for CostBuffers<T, C> {
    fn default() -> Self {
        Self {
            nodes: Nodes::default(),
            queue: Queue::default(),
            offers: Offers::default(),
        }
    }
}

impl<T, C: Cost> fmt::Debug for CostBuffers<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostBuffers").finish_non_exhaustive()
    }
}

/// Gives an engine the options that `Bfs` has for its store. `$tree` is where its core has its tree.
macro_rules! store_methods {
    ($engine:ident<S, H $(, $param:ident)*>, $($tree:ident).+) => {
        impl<S: Weighted, H $(, $param)*> $engine<S, H $(, $param)*> {
            /// Finds stored states by rank, in place of hashing them. Answers stay the same. It is
            /// faster unless most ranks are never reached; the memory limit counts 4 bytes a rank.
            pub fn dense(mut self) -> Self
            where
                S: $crate::space::Ranked,
            {
                self.core.$($tree).+.graph.use_ranks();
                self
            }

            /// Replaces the fast default hasher, for states that come from an untrusted source.
            pub fn hasher<K: std::hash::BuildHasher>(self, hasher: K) -> $engine<S, K $(, $param)*> {
                $engine {
                    base: self.base,
                    core: self.core.with_hasher(hasher),
                }
            }

            /// Gives up the buffers, for the next engine's `buffers`.
            pub fn into_buffers(self) -> $crate::weighted::options::CostBuffers<S::State, S::Cost> {
                let tree = self.core.$($tree).+;
                $crate::weighted::options::CostBuffers {
                    nodes: tree.graph.nodes,
                    queue: tree.queue,
                    offers: tree.offers,
                }
            }

            /// Reuses another engine's buffers, as [`Bfs::buffers`](crate::Bfs::buffers) does.
            pub fn buffers(
                mut self,
                buffers: $crate::weighted::options::CostBuffers<S::State, S::Cost>,
            ) -> Self {
                let tree = &mut self.core.$($tree).+;
                tree.graph.nodes = buffers.nodes;
                tree.queue = buffers.queue;
                tree.offers = buffers.offers;
                self
            }
        }
    };
}
pub(super) use store_methods;

/// Gives an engine on one thread the options that move it to a pool. Its core has `with_threads`.
macro_rules! thread_methods {
    ($(#[$doc:meta])* impl<$($param:ident),*> $engine:ident: $alone:ty => $pooled:ty) => {
        #[cfg(feature = "rayon")]
        impl<S: Weighted $(, $param)*> $alone {
            /// Searches on `count` threads of the engine's own; 0 means one for each core. Needs the
            /// feature `rayon`.
            ///
            $(#[$doc])*
            pub fn threads(self, count: usize) -> $pooled
            where
                S: $crate::search::threads::Shareable,
            {
                $engine {
                    base: self.base,
                    core: self.core.with_threads($crate::search::threads::Threads::own(count)),
                }
            }

            /// Like [`threads`](Self::threads), on the rayon pool from which a question is asked: the
            /// global one, or the caller's own inside `ThreadPool::install`.
            pub fn parallel(self) -> $pooled
            where
                S: $crate::search::threads::Shareable,
            {
                $engine {
                    base: self.base,
                    core: self.core.with_threads($crate::search::threads::Threads::callers()),
                }
            }
        }
    };
}
pub(super) use thread_methods;
