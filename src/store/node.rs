//! A state, with the cheapest way to it so far.

use std::borrow::Borrow;

#[derive(Clone, Debug)]
pub struct Node<T, C> {
    pub state: T,
    pub cost: C,
    pub parent: u32,
}

impl<T, C> Borrow<T> for Node<T, C> {
    #[inline(always)]
    fn borrow(&self) -> &T {
        &self.state
    }
}
