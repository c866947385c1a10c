//! The options that the weighted engines share.

use crate::space::{Cost, by_cost};

/// Gives an engine the options that `Bfs` has for storing states. Its core has a `setup`.
macro_rules! store_methods {
    ($engine:ident<S, H $(, $param:ident)*>) => {
        impl<S: Weighted, H $(, $param)*> $engine<S, H $(, $param)*> {
            /// Finds stored states by rank, in place of hashing them. Answers stay the same. It is
            /// faster unless most ranks are never reached; the memory limit counts 4 bytes a rank.
            pub fn dense(mut self) -> Self
            where
                S: $crate::space::Ranked,
            {
                self.core.setup.use_ranks();
                self
            }

            /// Replaces the fast default hasher for states and targets, where they come from an
            /// untrusted source.
            pub fn hasher<K: std::hash::BuildHasher>(self, hasher: K) -> $engine<S, K $(, $param)*> {
                $engine {
                    base: self.base,
                    core: self.core.with_hasher(hasher),
                }
            }

            /// Gives up the buffers, for the next engine's `buffers`.
            pub fn into_buffers(mut self) -> $crate::CostBuffers<S::State, S::Cost> {
                let mut buffers = Default::default();
                self.core.swap_buffers(&mut buffers);
                buffers
            }

            /// Reuses another engine's buffers, as [`Bfs::buffers`](crate::Bfs::buffers) does.
            pub fn buffers(mut self, mut buffers: $crate::CostBuffers<S::State, S::Cost>) -> Self {
                self.core.swap_buffers(&mut buffers);
                self
            }
        }
    };
}
pub(super) use store_methods;

/// Gives the queries of an engine `within_cost`. `$bound` is where its core keeps the bound.
macro_rules! bound_methods {
    ($(#[$doc:meta])* $engine:ident<S $(, $param:ident)*>, $($bound:ident).+) => {
        #[doc = concat!("The bound of a query on [`", stringify!($engine), "`].")]
        impl<S: Weighted $(, $param)*, G, P: FnMut(&Stats)> Query<'_, $engine<S $(, $param)*>, G, P> {
            /// A cost bound: ignores paths that cost more than `most`. `Ok(None)` then proves only that
            /// no goal is that cheap. A sum that overflows is beyond the bound, and so is no error. A
            /// sum of floats that exceeds the bound only through rounding is within it.
            ///
            $(#[$doc])*
            pub fn within_cost(mut self, most: S::Cost) -> Self {
                self.start_over().$($bound).+ = $crate::weighted::bound::Bound::up_to(most);
                self
            }
        }
    };
}
pub(super) use bound_methods;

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

/// Gives an engine `starts_at_costs`. Its core has `start_costs`.
macro_rules! start_cost_methods {
    ($engine:ident<S $(, $param:ident)*>) => {
        impl<S: Weighted $(, $param)*> $engine<S $(, $param)*> {
            /// A query from several states, each with the cost of starting there. That counts towards
            /// the cost of a path, and towards `within_cost`.
            ///
            /// ```
            /// use statesearch::{Dijkstra, from_weighted_fn};
            ///
            /// let line = from_weighted_fn(|&n: &i32| [(n - 1, 1), (n + 1, 1)]);
            /// let mut dijkstra = Dijkstra::new(line);
            /// let (path, cost) = dijkstra.starts_at_costs([(0, 0), (6, 4)]).target(4).cheapest_path()?.unwrap();
            /// assert_eq!((path.states()[0], cost), (0, 4));
            /// # Ok::<(), statesearch::Error>(())
            /// ```
            pub fn starts_at_costs(
                &mut self,
                starts: impl IntoIterator<Item = (S::State, S::Cost)>,
            ) -> Query<'_, Self> {
                let (states, costs) = $crate::weighted::options::cheapest_first(starts.into_iter().collect());
                let mut query = self.starts(states);
                query.start_over().start_costs = costs;
                query
            }
        }
    };
}
pub(super) use start_cost_methods;

/// Where two starts are equal, or in one class, the first then stands for both.
pub(super) fn cheapest_first<T, C: Cost>(mut starts: Vec<(T, C)>) -> (Vec<T>, Vec<C>) {
    // A cost that cannot be sorted is refused by the question.
    if starts.iter().all(|(_, cost)| cost.is_valid_cost()) {
        starts.sort_by(|a, b| by_cost(&a.1, &b.1));
    }
    starts.into_iter().unzip()
}
