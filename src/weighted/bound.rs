//! The cost bound that `within_cost` sets.

use crate::error::{Error, ErrorKind};
use crate::space::{Cost, Sum};

/// The default is no bound.
#[derive(Clone, Copy, Debug)]
pub struct Bound<C> {
    most: Option<C>,
    /// Whether only goals matter, so that h can rule a state out.
    prunes_by_h: bool,
}

impl<C> Default for Bound<C> {
    fn default() -> Self {
        Self {
            most: None,
            prunes_by_h: true,
        }
    }
}

impl<C: Cost> Bound<C> {
    pub fn up_to(most: C) -> Self {
        Self {
            most: Some(most),
            ..Self::default()
        }
    }

    /// The same bound on g alone.
    pub fn ignoring_h(self) -> Self {
        Self {
            prunes_by_h: false,
            ..self
        }
    }

    pub fn most(&self) -> Option<C> {
        self.most
    }

    pub fn is_none(&self) -> bool {
        self.most.is_none()
    }

    pub fn check(&self) -> Result<(), Error> {
        match self.most {
            Some(most) if most.partial_cmp(&most).is_none() => {
                let message = format!("`within_cost` was given {most}; it must be a number");
                Err(Error::new(ErrorKind::InvalidInput, message))
            }
            _ => Ok(()),
        }
    }

    /// Whether g exceeds the bound.
    #[inline]
    pub fn excludes_g(&self, g: Sum<C>) -> bool {
        self.most
            .is_some_and(|most| g.value > most && g.exceeds(Sum::of(most)))
    }

    /// Whether every goal beyond a state with this f and h costs too much. The rest of its path has yet
    /// to be rounded, so a float must be well over the bound. That costs time, and changes no answer.
    #[inline]
    pub fn excludes_f(&self, f: C, h: C) -> bool {
        let is_beyond = |most| h.is_infinite_cost() || f.far_exceeds(most);
        self.most
            .is_some_and(|most| self.prunes_by_h && is_beyond(most))
    }
}

pub fn check_start_costs<C: Cost>(costs: &[C]) -> Result<(), Error> {
    let Some(cost) = costs.iter().find(|cost| !cost.is_valid_cost()) else {
        return Ok(());
    };
    let message =
        format!("`starts_at_costs` was given {cost}; costs must be finite and not negative");
    Err(Error::new(ErrorKind::InvalidInput, message))
}
