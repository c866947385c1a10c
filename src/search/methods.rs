//! The methods that every engine has.

/// Gives an engine with the fields `base` and `core` the methods that all engines share. Each `$option` is
/// where the core keeps an option that lasts for one query.
macro_rules! engine_methods {
    ($engine:ident<S: $bound:ident $(, $param:ident)*>, $core:ty $(, $($option:ident).+)*) => {
        impl<S: $bound $(, $param)*> $crate::search::query::Searcher for $engine<S $(, $param)*> {
            type Space = S;
            type Core = $core;

            fn base(&self) -> &$crate::search::engine::Base<S> {
                &self.base
            }

            fn split(&mut self) -> (&mut $crate::search::engine::Base<S>, &mut $core) {
                (&mut self.base, &mut self.core)
            }

            #[inline]
            fn forget_query(&mut self) {
                $(self.core.$($option).+ = Default::default();)*
            }
        }

        impl<S: $bound $(, $param)*> $engine<S $(, $param)*> {
            /// Sets the limits of every later query.
            pub fn limits(mut self, limits: $crate::limits::Limits) -> Self {
                self.set_limits(limits);
                self
            }

            /// Replaces the limits of an engine that is already in place.
            pub fn set_limits(&mut self, limits: $crate::limits::Limits) {
                self.base.limits = limits;
            }

            /// A query from one state.
            #[inline]
            pub fn start(&mut self, state: S::State) -> $crate::search::query::Query<'_, Self> {
                $crate::search::query::Searcher::start(self, state)
            }

            /// A query from all of `states` at once.
            pub fn starts(&mut self, states: impl IntoIterator<Item = S::State>) -> $crate::search::query::Query<'_, Self> {
                $crate::search::query::Searcher::starts(self, states)
            }

            /// A query that owns its engine, so that it can be kept in a struct from frame to frame.
            pub fn into_query<'e>(self, starts: impl IntoIterator<Item = S::State>) -> $crate::search::query::Query<'e, Self> {
                $crate::search::query::Searcher::into_query(self, starts)
            }

            /// What the latest query did, whether it finished or not.
            pub fn stats(&self) -> $crate::stats::Stats {
                self.base.stats
            }

            /// The space.
            pub fn space(&self) -> &S {
                &self.base.space
            }

            /// The space, to change it between queries.
            pub fn space_mut(&mut self) -> &mut S {
                &mut self.base.space
            }
        }

        impl<S: $bound $(, $param)*> std::fmt::Debug for $engine<S $(, $param)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($engine))
                    .field("limits", &self.base.limits)
                    .field("stats", &self.base.stats)
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use engine_methods;
