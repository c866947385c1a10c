//! The pancake puzzle.

use std::fmt;

use super::input::InputError;
use super::nibbles;
use super::packed::packed_by_rank;
use crate::rank::Permutations;
use crate::space::{Ranked, SearchSpace, Successors, Undirected};

/// Sort a stack of pancakes by flipping the top few. The action is how many are flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pancakes {
    count: usize,
    orders: Permutations,
}

/// A stack of [`Pancakes`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack(u64);

impl Pancakes {
    /// The puzzle with `count` pancakes.
    ///
    /// # Errors
    /// Unless there are 1 to 16.
    pub fn new(count: usize) -> Result<Self, InputError> {
        let orders = Permutations::new(count).filter(|_| (1..=16).contains(&count));
        let refusal = || InputError::new(format!("a stack has 1 to 16 pancakes, not {count}"));
        Ok(Self {
            count,
            orders: orders.ok_or_else(refusal)?,
        })
    }

    /// The goal: the smallest, 0, on top.
    pub fn sorted(&self) -> Stack {
        Stack(0xFEDC_BA98_7654_3210 & nibbles::first(self.count))
    }

    /// The stack with these sizes, from the top down.
    ///
    /// # Errors
    /// Unless each size from 0 up occurs once.
    pub fn stack(&self, sizes: &[u8]) -> Result<Stack, InputError> {
        nibbles::permutation(sizes, self.count).map(Stack)
    }

    /// The sizes in `stack`, from the top down.
    pub fn sizes(&self, stack: &Stack) -> impl Iterator<Item = u8> + use<> {
        nibbles::unpack(stack.0, self.count)
    }

    #[inline]
    fn upside_down(&self, nibbles: u64) -> u64 {
        nibbles::reversed(nibbles) >> (64 - 4 * self.count)
    }
}

impl SearchSpace for Pancakes {
    type State = Stack;
    type Action = usize;

    #[inline]
    fn successors(&self, &Stack(stack): &Stack, out: &mut impl Successors<usize, Stack>) {
        // Each flip is the one before with one more pancake, which lands on top.
        let mut top = 15;
        let mut flipped = stack & 15;
        let mut rest = stack >> 4;
        for count in 2..self.count + 1 {
            top = top << 4 | 15;
            flipped = flipped << 4 | rest & 15;
            rest >>= 4;
            out.push(count, Stack(stack & !top | flipped));
        }
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        *stack == self.sorted()
    }
}

impl Undirected for Pancakes {}

// The bottom is the high digit, so that a short flip leads to a nearby rank.
impl Ranked for Pancakes {
    fn rank_count(&self) -> u64 {
        self.orders.count()
    }

    #[inline(always)]
    fn rank(&self, stack: &Stack) -> u64 {
        self.orders
            .rank(nibbles::unpack(self.upside_down(stack.0), 16))
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Stack {
        Stack(
            self.orders
                .unrank(rank)
                .fold(0, |below, size| below << 4 | u64::from(size)),
        )
    }

    fn every_rank_is_a_state(&self) -> bool {
        true
    }
}

packed_by_rank!(Pancakes, u64, |pancakes| format!(
    "{} pancakes",
    pancakes.count
));

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stack({:?})", nibbles::list(self.0))
    }
}
