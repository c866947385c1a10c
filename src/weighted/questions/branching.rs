//! A search that begins partway along a known path.

use std::hash::BuildHasher;

use crate::error::Error;
use crate::path::{Path, room_for_path};
use crate::search::job::Job;
use crate::space::{Arithmetic, Weighted};
use crate::store::fused::heap_of;
use crate::store::nodes::Node;
use crate::store::queue::Entry;
use crate::weighted::graph::OfferOf;
use crate::weighted::heading::FORWARDS;
use crate::weighted::hosted::Hosted;
use crate::weighted::paths::{Hop, HopOf};
use crate::weighted::tree::Tree;

impl<S: Weighted, H: BuildHasher, X> Hosted<S, H, X> {
    /// Seeds a cleared search as if it had come along `root`, and offers it the ways on from there
    /// that are not `banned`. Returns those ways.
    pub(super) fn branch_off<G, P>(
        &mut self,
        root: &[HopOf<S>],
        banned: &[HopOf<S>],
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<Vec<OfferOf<S>>, Error> {
        let budget = job.monitor.budget();
        if root.is_empty() {
            let is_allowed = |start: &&S::State| banned.iter().all(|hop| hop.state != **start);
            let starts: Vec<_> = job.starts.iter().filter(is_allowed).cloned().collect();
            self.search.seed(job.space, &starts, budget)?;
            return Ok(Vec::new());
        }
        self.search.seed(job.space, &[], budget)?;
        let tree = &mut self.search.tree;
        for hop in root {
            tree.pass_through(hop, job)?;
        }

        let Tree { graph, offers, .. } = tree;
        let last = root.len() as u32 - 1;
        graph.list_unscreened(job.space, &FORWARDS, last, offers, budget.memory)?;
        job.monitor.stats.expanded += 1;
        let mut exits = offers.waiting().to_vec();
        for hop in banned {
            let is_it = |exit: &OfferOf<S>| exit.state == hop.state && exit.step == hop.step;
            if let Some(at) = exits.iter().position(is_it) {
                exits.remove(at);
            }
        }
        offers.clear();
        for exit in &exits {
            offers.push(exit.clone());
        }
        Ok(exits)
    }
}

impl<S: Weighted, H: BuildHasher> Tree<S, H> {
    /// Adds a closed node after the last. No way on from a later one is cheaper, so no path comes
    /// back to it.
    fn pass_through<G, P>(
        &mut self,
        hop: &HopOf<S>,
        job: &mut Job<'_, '_, S, G, P>,
    ) -> Result<(), Error> {
        self.make_room(job.monitor.budget())?;
        self.room -= 1;
        job.monitor.memory.charge(heap_of(job.space, &hop.state))?;
        let passed = Node {
            state: hop.state.clone(),
            cost: self.course.source.cost.plus_at_most(hop.step),
            parent: self.course.source.node,
        };
        let Err(vacancy) = self.graph.probe(job.space, &hop.state)? else {
            return Err(Error::contract(
                "a state's `Eq`, `Hash` or rank has changed",
            ));
        };
        let node = self.graph.nodes.push(vacancy, passed, hop.step);
        self.graph.nodes.close(node);
        let passed = self.graph.nodes.get(node);
        let priority = passed.cost;
        self.course
            .begin_turn(Entry { priority, node }, passed, false);
        Ok(())
    }

    /// The hops of the path to `node` by the cheapest moves, less the first `skipped`.
    pub(super) fn hops_to(
        &self,
        space: &S,
        node: u32,
        skipped: usize,
    ) -> Result<Vec<HopOf<S>>, Error> {
        let Path { states, actions } = self.graph.path_to(space, node)?;
        let step_to = |at: usize| match at.checked_sub(1) {
            Some(from) => space.cost(&states[from], &actions[from], &states[at]),
            None => S::Cost::no_cost(),
        };
        let mut hops = room_for_path(states.len() - skipped)?;
        hops.extend((skipped..states.len()).map(|at| Hop {
            state: states[at].clone(),
            step: step_to(at),
            twins: 0,
        }));
        Ok(hops)
    }
}
