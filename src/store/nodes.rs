//! The states that a search by cost has found, each with the cheapest way to it so far.

use std::borrow::Borrow;

use super::states::Store;
use crate::error::Error;
use crate::path::room_for_path;

/// The parent of a start.
pub const NO_PARENT: u32 = u32::MAX;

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

pub type Nodes<T, C> = Store<T, Node<T, C>>;

impl<T: Clone, C> Nodes<T, C> {
    /// The states from a start to `position`.
    pub fn trail(&self, position: usize) -> Result<Vec<T>, Error> {
        let nodes = self.items();
        let parent = |node: &&Node<T, C>| nodes.get(node.parent as usize);
        let ancestors = || std::iter::successors(nodes.get(position), parent);
        let mut trail = room_for_path(ancestors().count())?;
        trail.extend(ancestors().map(|node| node.state.clone()));
        trail.reverse();
        Ok(trail)
    }
}
