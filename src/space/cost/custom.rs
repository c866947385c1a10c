//! A cost of the user's own type.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

use super::addition::{Addition, ByAdd, ByField};
use super::arithmetic::Arithmetic;
use super::bound::Cost;
use super::queued::{FAR_BUCKET, QueuePair, Queued, Width};

/// Makes any `Copy + Ord + Send + Sync` type a [`Cost`]. `A` gives its zero and its sum.
///
/// | the type | write |
/// |---|---|
/// | has `Default` for its zero, `Add` and `Debug`: `Duration`, `OrderedFloat`, your struct | [`Custom::new(cost)`](Custom::new) |
/// | is a tuple or an array of those | [`Custom::by_field(cost)`](Custom::by_field) |
/// | is anything else | [`Custom::by(cost, Rule)`](Custom::by), where `Rule` implements [`Addition`] |
///
/// ```
/// use statesearch::{AStar, Custom, from_weighted_fn};
///
/// // The fewest changes first, and of those routes the fewest minutes.
/// let trains = from_weighted_fn(|&stop: &u32| {
///     [(stop + 1, Custom::by_field((0, 4))), (stop + 3, Custom::by_field((1, 5)))]
///         .into_iter()
///         .filter(|&(next, _)| next != 2)
/// });
/// let at_least = |&stop: &u32| Custom::by_field((0, 5u32.saturating_sub(stop)));
/// let cost = AStar::new(trains).start(0).target(5).cost(at_least)?.unwrap();
/// assert_eq!(cost.get(), (1, 13));
/// # Ok::<(), statesearch::Error>(())
/// ```
///
/// A cost below zero is an error, and so is a field that wraps round. No value is infinite, a sum that
/// overflows may panic, and A\* reopens a state even for a gain that is mere rounding. Primitive floats
/// need no wrapper and are faster. A pattern database of such costs cannot be saved.
pub struct Custom<T, A = ByAdd> {
    value: T,
    addition: PhantomData<fn() -> A>,
}

impl<T> Custom<T> {
    /// A cost whose zero is its `Default`, and whose sum is `+`.
    ///
    /// ```
    /// use statesearch::{Custom, Dijkstra, from_weighted_fn};
    /// use std::time::Duration;
    ///
    /// let lift = from_weighted_fn(|&floor: &u8| [(floor + 1, Custom::new(Duration::from_secs(3)))]);
    /// let time = Dijkstra::new(lift).start(0).target(4).cost()?.unwrap();
    /// assert_eq!(time.get(), Duration::from_secs(12));
    /// # Ok::<(), statesearch::Error>(())
    /// ```
    #[inline]
    pub fn new(value: T) -> Self
    where
        ByAdd: Addition<T>,
    {
        value.into()
    }
}

impl<T> Custom<T, ByField> {
    /// A tuple or an array whose fields are added one by one, and compared lexicographically.
    #[doc(alias = "lexicographic")]
    #[inline]
    pub fn by_field(value: T) -> Self
    where
        ByField: Addition<T>,
    {
        value.into()
    }
}

impl<T, A> Custom<T, A> {
    /// A cost that `rule` adds up. Only the rule's type matters. See [`Addition`] for an example.
    #[inline]
    pub fn by(value: T, rule: A) -> Self
    where
        A: Addition<T>,
    {
        let _ = rule;
        value.into()
    }

    /// The value inside.
    #[inline]
    pub fn get(self) -> T {
        self.value
    }
}

impl<T, A> From<T> for Custom<T, A> {
    #[inline]
    fn from(value: T) -> Self {
        Self {
            value,
            addition: PhantomData,
        }
    }
}

/// Zero.
impl<T, A: Addition<T>> Default for Custom<T, A> {
    #[inline]
    fn default() -> Self {
        A::zero().into()
    }
}

impl<T: Copy + Ord + Send + Sync, A: Addition<T>> Cost for Custom<T, A> {}

impl<T: Copy + Ord, A: Addition<T>> Arithmetic for Custom<T, A> {
    type RoundingOfSum = ();

    const NAME: &str = "its type";
    const OVERFLOW_COSTS_MOST: bool = !A::HAS_FIELDS;

    #[inline]
    fn no_cost() -> Self {
        Self::default()
    }

    #[inline]
    fn is_valid_cost(&self) -> bool {
        self.value >= A::zero()
    }

    #[inline]
    fn is_infinite_cost(&self) -> bool {
        false
    }

    #[inline]
    fn plus(self, other: Self) -> Option<Self> {
        // A sum that has wrapped round could make a state its own ancestor.
        let sum = self.plus_at_most(other);
        let has_wrapped = if A::HAS_FIELDS {
            A::has_wrapped_field(0, [self.value, other.value, sum.value], T::lt)
        } else {
            sum < self
        };
        (!has_wrapped).then_some(sum)
    }

    #[inline]
    fn overflows_a_field(self, other: Self) -> bool {
        let sum = self.plus_at_most(other);
        A::has_wrapped_field(1, [self.value, other.value, sum.value], T::lt)
    }

    #[inline]
    fn plus_at_most(self, other: Self) -> Self {
        A::sum(self.value, other.value).into()
    }
}

/// Only their order is known, so these costs have no buckets and all wait in the heap.
impl<T: Copy + Ord + Send + Sync, A> Queued for Custom<T, A> {
    type QueueWord = QueuePair<T>;

    const HAS_BUCKETS: bool = false;

    #[inline]
    fn to_queue_word(self, node: u32) -> Self::QueueWord {
        QueuePair(self.value, node)
    }

    #[inline]
    fn from_queue_word(QueuePair(value, node): Self::QueueWord) -> (Self, u32) {
        (value.into(), node)
    }

    fn bucket_width(self, _: Self, _: usize) -> Option<Width> {
        None
    }

    #[inline]
    fn bucket(self, _: Width) -> u64 {
        FAR_BUCKET
    }
}

// A derive would ask these traits of `A` too.
impl<T: Copy, A> Copy for Custom<T, A> {}

impl<T: Clone, A> Clone for Custom<T, A> {
    #[inline]
    fn clone(&self) -> Self {
        self.value.clone().into()
    }
}

impl<T: Ord, A> Eq for Custom<T, A> {}

impl<T: Ord, A> PartialEq for Custom<T, A> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Ord, A> Ord for Custom<T, A> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}

impl<T: Ord, A> PartialOrd for Custom<T, A> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    // The type's own comparisons are quicker than a three-way one.
    #[inline]
    fn lt(&self, other: &Self) -> bool {
        self.value < other.value
    }

    #[inline]
    fn ge(&self, other: &Self) -> bool {
        self.value >= other.value
    }
}

impl<T, A: Addition<T>> fmt::Debug for Custom<T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        A::show(&self.value, f)
    }
}

impl<T, A: Addition<T>> fmt::Display for Custom<T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        A::show(&self.value, f)
    }
}
