//! Float costs for the peer, in the form that it compares fastest.

/// A float that `pathfinding` accepts. Costs are never negative, so their bits sort as they do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ordered(u64);

impl Ordered {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<f64> for Ordered {
    fn from(cost: f64) -> Self {
        Self(cost.to_bits())
    }
}

impl std::ops::Add for Ordered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        (self.get() + other.get()).into()
    }
}

impl pathfinding::num_traits::Zero for Ordered {
    fn zero() -> Self {
        Self(0)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0
    }
}
