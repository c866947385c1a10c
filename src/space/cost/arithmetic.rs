//! How costs are added and compared.

#[doc(hidden)]
pub trait Arithmetic: Sized {
    const NAME: &str;
    /// Whether sums are rounded.
    const IS_ROUNDED: bool = false;

    fn no_cost() -> Self;
    /// Whether a move may cost this.
    fn is_valid_cost(&self) -> bool;
    /// Whether this is the largest value or more, which as an estimate says "no way".
    fn is_hopeless_cost(&self) -> bool;
    /// The sum, unless it overflows.
    fn plus(self, other: Self) -> Option<Self>;
    /// The sum, or else the largest value.
    fn plus_at_most(self, other: Self) -> Self;
    /// Whether it is greater than `other` by more than so many `roundings` explain.
    fn exceeds(self, other: Self, roundings: u16) -> bool;
    /// The exact sum less the rounded one.
    fn lost_in_sum_with(self, _: Self) -> f64 {
        0.0
    }
    /// Like `exceeds`, after a `correction` has been added to this.
    fn exceeds_when_corrected(self, _correction: f64, other: Self, roundings: u16) -> bool {
        self.exceeds(other, roundings)
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Arithmetic for $integer {
            const NAME: &str = stringify!($integer);

            #[inline]
            fn no_cost() -> Self {
                0
            }

            #[inline]
            fn is_valid_cost(&self) -> bool {
                (0..=Self::MAX).contains(self)
            }

            #[inline]
            fn is_hopeless_cost(&self) -> bool {
                *self == Self::MAX
            }

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            #[inline]
            fn plus_at_most(self, other: Self) -> Self {
                self.saturating_add(other)
            }

            #[inline]
            fn exceeds(self, other: Self, _: u16) -> bool {
                self > other
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Arithmetic for $float {
            const NAME: &str = stringify!($float);
            const IS_ROUNDED: bool = true;

            #[inline]
            fn no_cost() -> Self {
                0.0
            }

            #[inline]
            fn is_valid_cost(&self) -> bool {
                (0.0..=Self::MAX).contains(self)
            }

            #[inline]
            fn is_hopeless_cost(&self) -> bool {
                *self >= Self::MAX
            }

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|&sum| sum <= Self::MAX)
            }

            #[inline]
            fn plus_at_most(self, other: Self) -> Self {
                self.plus(other).unwrap_or(Self::MAX)
            }

            #[inline]
            fn exceeds(self, other: Self, roundings: u16) -> bool {
                self > other * (1.0 + Self::from(roundings) * Self::EPSILON)
            }

            #[inline]
            fn lost_in_sum_with(self, other: Self) -> f64 {
                // With the larger taken off first, neither difference is rounded.
                let added = (self + other) - self.max(other);
                f64::from(self.min(other) - added)
            }

            #[inline]
            fn exceeds_when_corrected(self, correction: f64, other: Self, roundings: u16) -> bool {
                let slack = other * (Self::from(roundings) * Self::EPSILON);
                f64::from(self - other) + correction > f64::from(slack)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
floats!(f32 f64);
