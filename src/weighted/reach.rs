//! How far a search by cost may look.

use crate::error::{Error, ErrorKind};
use crate::space::Cost;

/// More than the roundings along any path add up to. It serves where too many cost only time.
pub const AMPLE_ROUNDINGS: u16 = u16::MAX;

/// The bound that `within_cost` sets. The default is none.
#[derive(Clone, Copy, Debug)]
pub struct Reach<C> {
    most: Option<C>,
    /// Whether only goals matter, so that an estimate can rule a state out.
    heeds_estimates: bool,
}

impl<C> Default for Reach<C> {
    #[inline]
    fn default() -> Self {
        Self {
            most: None,
            heeds_estimates: true,
        }
    }
}

impl<C: Cost> Reach<C> {
    pub fn up_to(most: C) -> Self {
        Self {
            most: Some(most),
            ..Self::default()
        }
    }

    #[inline]
    pub fn heed_estimates(&mut self, heeds: bool) {
        self.heeds_estimates = heeds;
    }

    #[inline]
    pub fn most(&self) -> Option<C> {
        self.most
    }

    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        match self.most {
            Some(most) if most.partial_cmp(&most).is_none() => {
                let message = format!("`within_cost` was given {most}; it must be a number");
                Err(Error::new(ErrorKind::InvalidInput, message))
            }
            _ => Ok(()),
        }
    }

    /// Whether a path of this cost is too dear.
    #[inline(always)]
    pub fn excludes(&self, cost: C) -> bool {
        self.most.is_some_and(|most| cost > most)
    }

    /// Whether every goal beyond a state with this estimate is too dear.
    #[inline(always)]
    pub fn rules_out(&self, priority: C, estimate: C) -> bool {
        self.most.is_some_and(|most| {
            let is_far = estimate.is_hopeless_cost() || priority.exceeds(most, AMPLE_ROUNDINGS);
            self.heeds_estimates && is_far
        })
    }
}

/// Gives the queries of an engine `within_cost`. `$reach` is where its core keeps the bound.
macro_rules! bound_methods {
    ($(#[$doc:meta])* $engine:ident<S $(, $param:ident)*>, $($reach:ident).+) => {
        #[doc = concat!("The bound of a query on [`", stringify!($engine), "`].")]
        impl<S: Weighted $(, $param)*, G, P: FnMut(&Stats)> Query<'_, $engine<S $(, $param)*>, G, P> {
            /// Looks at no path that costs more than `most`. `Ok(None)` then proves only that no goal
            /// is that cheap. A sum that overflows is beyond the bound, and so is no error.
            ///
            $(#[$doc])*
            #[inline]
            pub fn within_cost(mut self, most: S::Cost) -> Self {
                self.start_over().$($reach).+ = $crate::weighted::reach::Reach::up_to(most);
                self
            }
        }
    };
}
pub(super) use bound_methods;
