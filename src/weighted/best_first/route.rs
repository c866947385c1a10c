//! A path as a search holds it: states and edge costs, and no actions.

use super::nodes::Nodes;
use crate::error::Error;
use crate::path::room_for_path;
use crate::space::{Cost, SearchSpace, Sum, Weighted};

pub type RouteOf<S> = Route<<S as SearchSpace>::State, <S as Weighted>::Cost>;

#[derive(Clone, Debug)]
pub struct Route<T, C> {
    pub states: Vec<T>,
    /// The cost of the start, and then of the edge to each later state.
    pub costs: Vec<C>,
}

impl<T: Clone, C: Cost> Route<T, C> {
    pub const EMPTY: Self = Self {
        states: Vec::new(),
        costs: Vec::new(),
    };

    pub fn truncate(&mut self, len: usize) {
        self.states.truncate(len);
        self.costs.truncate(len);
    }

    /// The route from a start to `node`. The layout must keep edge costs.
    pub fn to(node: u32, nodes: &Nodes<T, C>) -> Result<Self, Error> {
        let states = nodes.states_to(node)?;
        let costs = nodes.actions_to(node, states.len(), |cost| cost)?;
        Ok(Self { states, costs })
    }

    /// Goes on from its last state, which is that of `node` in a backward search, to a target.
    pub fn extend_back_from(&mut self, node: u32, nodes: &Nodes<T, C>) -> Result<(), Error> {
        let len = self.states.len() + nodes.ancestors(node).count();
        let (mut states, mut costs) = (room_for_path(len)?, room_for_path(len)?);
        states.append(&mut self.states);
        costs.append(&mut self.costs);
        for (from, to) in nodes.ancestors(node).zip(nodes.ancestors(node).skip(1)) {
            states.push(nodes.state(to).clone());
            costs.push(nodes.edge_cost(from));
        }
        *self = Self { states, costs };
        Ok(())
    }

    /// What it costs. That is below the g of its last node if an ancestor's g has fallen since.
    pub fn cost(&self) -> Sum<C> {
        self.costs
            .iter()
            .fold(Sum::zero(), |sum, &cost| sum.plus(cost))
    }
}
