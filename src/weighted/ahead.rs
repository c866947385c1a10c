//! Nodes that are taken from the queue before their turn, so that their moves can be listed in bulk:
//! on one thread to overlap cache misses, and on a pool side by side.
//!
//! Each still has its turn in the order of priority, and only then counts. So listing ahead changes
//! no cost, and a failure matters only if the search gets that far.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::mem::take;

use super::graph::{Graph, OffersOf};
use super::heading::Heading;
use crate::error::{Error, Postponed};
use crate::space::Weighted;
use crate::store::budget::bytes;
use crate::store::fused::heap_of;
use crate::store::offers::{Offer, Offers};
use crate::store::queue::Entry;
use crate::store::{Budget, MemoryBudget};

/// A bundle lists no more once its offers take this much. Its other nodes are listed in their turn.
const BUNDLE_BYTES: u64 = 256 << 10;

/// The held nodes, in the order of their turns.
#[expect(missing_debug_implementations)]
pub struct Ahead<S: Weighted> {
    bundles: Vec<Bundle<S>>,
    /// The bundles that are in use are those from `first` up to `end`.
    first: usize,
    end: usize,
}

/// Held nodes whose moves one thread lists. Aligned so that bundles share no cache line.
#[repr(align(128))]
#[expect(missing_debug_implementations)]
pub struct Bundle<S: Weighted> {
    held: VecDeque<HeldNode<S::Cost>>,
    offers: OffersOf<S>,
    keys: Vec<u64>,
    /// The heap of the offers, which the memory budget has counted.
    heap: u64,
    failure: Postponed,
}

struct HeldNode<C> {
    entry: Entry<C>,
    /// The node's cost when its moves were listed. Its offers are screened for that alone.
    cost: C,
    listing: Listing,
}

#[derive(Clone, Copy)]
enum Listing {
    Missing,
    Offers(usize),
    Failed,
    /// The node is a goal, so its moves are never asked for.
    Goal,
}

/// What a thread needs to list the moves of a bundle.
#[expect(missing_debug_implementations)]
pub struct Lister<'a, S: Weighted, H, D> {
    pub graph: &'a Graph<S, H>,
    pub space: &'a S,
    pub heading: &'a D,
    pub budget: Budget<'a>,
    /// Whether to look the moves up at once, or only to start loading what their turn will read.
    pub screens: bool,
}

impl<S: Weighted> Default for Ahead<S> {
    #[inline]
    fn default() -> Self {
        Self {
            bundles: Vec::new(),
            first: 0,
            end: 0,
        }
    }
}

impl<S: Weighted> Ahead<S> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first == self.end
    }

    /// The entry whose turn is next among the held ones.
    #[inline(always)]
    pub fn peek(&self) -> Option<Entry<S::Cost>> {
        if self.is_empty() {
            return None;
        }
        self.bundles[self.first].held.front().map(|held| held.entry)
    }

    /// Makes room to `hold` so many `bundles` of up to `size` nodes each. Nothing may be held now.
    pub fn reserve(
        &mut self,
        bundles: usize,
        size: usize,
        memory: &MemoryBudget,
    ) -> Result<(), Error> {
        debug_assert!(self.is_empty());
        self.first = 0;
        self.end = 0;
        while self.bundles.len() < bundles {
            let bundle = Bundle {
                held: VecDeque::new(),
                offers: Offers::default(),
                keys: Vec::new(),
                heap: 0,
                failure: Postponed::default(),
            };
            memory.push(&mut self.bundles, bundle)?;
        }
        for bundle in &mut self.bundles[..bundles] {
            memory.reserve_deque(&mut bundle.held, size)?;
        }
        Ok(())
    }

    #[inline]
    pub fn hold(&mut self, entry: Entry<S::Cost>, bundle_size: usize) {
        if self.end == 0 || self.bundles[self.end - 1].held.len() == bundle_size {
            self.end += 1;
        }
        let listing = Listing::Missing;
        let held = &mut self.bundles[self.end - 1].held;
        held.push_back(HeldNode {
            entry,
            cost: entry.priority,
            listing,
        });
    }

    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        let held = self.bundles[self.first..self.end]
            .iter()
            .flat_map(|bundle| &bundle.held);
        held.map(|held| held.entry.node)
    }

    /// Marks the first held node that `is_goal`, and gives the bundles up to that one. A path ends
    /// there, and a space may not expect to be asked for the moves of a goal.
    pub fn bundles_up_to_goal(&mut self, is_goal: impl Fn(u32) -> bool) -> &mut [Bundle<S>] {
        for at in self.first..self.end {
            let mut held = self.bundles[at].held.iter_mut();
            if let Some(goal) = held.find(|held| is_goal(held.entry.node)) {
                goal.listing = Listing::Goal;
                return &mut self.bundles[self.first..=at];
            }
        }
        &mut self.bundles[self.first..self.end]
    }

    /// Frees the moves that have been listed, and says whether that has made any room. Their nodes
    /// are listed again in their turn.
    #[cold]
    pub fn shed(&mut self, memory: &MemoryBudget) -> bool {
        let bundles = self.bundles.iter_mut();
        let freed: u64 = bundles.map(|bundle| bundle.shed(memory)).sum();
        freed > 0
    }

    /// The next node, if its moves are listed. The last of a bundle is left to `release`.
    #[inline(always)]
    pub fn next_listed(&self) -> Option<Listed<'_, S::State, S::Cost>> {
        let bundle = self.bundles[..self.end].get(self.first)?;
        let held = bundle.held.front().filter(|_| bundle.held.len() > 1)?;
        let Listing::Offers(count) = held.listing else {
            return None;
        };
        Some(Listed {
            entry: held.entry,
            cost: held.cost,
            offers: &bundle.offers.waiting()[..count],
            estimates: bundle.offers.estimates(),
        })
    }

    /// Lets go of the node that `next_listed` has given, and of its `count` moves.
    #[inline(always)]
    pub fn pass_listed(&mut self, count: usize) {
        let bundle = &mut self.bundles[self.first];
        bundle.held.pop_front();
        bundle.offers.skip(count);
    }

    /// Lets go of the next node. If it still has the cost at which it was listed, which the caller
    /// gives as `cost` unless it is closed, its listed moves go to `offers`.
    #[inline]
    pub(super) fn release<H: BuildHasher>(
        &mut self,
        cost: Option<S::Cost>,
        graph: &Graph<S, H>,
        offers: &mut OffersOf<S>,
        memory: &MemoryBudget,
    ) -> Result<Released, Error> {
        let bundle = &mut self.bundles[self.first];
        let HeldNode {
            listing,
            cost: held_at,
            ..
        } = bundle.held[0];
        let is_current = cost == Some(held_at);
        let released = match listing {
            Listing::Offers(count) if is_current => {
                bundle.offers.pass_on(count, offers, memory)?;
                Released::Listed
            }
            Listing::Offers(count) => {
                for _ in 0..count {
                    bundle.offers.take_first();
                }
                Released::Unlisted
            }
            Listing::Failed if is_current => Released::Failed(take(&mut bundle.failure)),
            Listing::Failed | Listing::Missing => Released::Unlisted,
            Listing::Goal => Released::Goal,
        };
        bundle.held.pop_front();
        if bundle.held.is_empty() {
            memory.release(take(&mut bundle.heap));
            self.first += 1;
            if let Some(next) = self.bundles[..self.end].get(self.first) {
                graph.prefetch(&next.offers);
            }
        }
        Ok(released)
    }
}

/// A held node, with the moves that it had at this `cost`. Its states own no heap.
#[derive(Debug)]
pub struct Listed<'a, T, C> {
    pub entry: Entry<C>,
    pub cost: C,
    pub offers: &'a [Offer<T, C>],
    /// See [`Offers::estimates`].
    pub estimates: &'a [C],
}

/// How it stands with the moves of a node whose turn has come.
#[derive(Debug)]
pub(super) enum Released {
    Unlisted,
    /// The node is known to be no goal.
    Listed,
    Failed(Postponed),
    Goal,
}

impl<S: Weighted> Bundle<S> {
    /// What its moves take.
    pub fn bytes(&self) -> u64 {
        self.heap + self.offers.bytes() + bytes(&self.keys)
    }

    /// Frees its moves, and returns their bytes.
    pub fn shed(&mut self, memory: &MemoryBudget) -> u64 {
        let freed = self.bytes();
        memory.release(freed);
        self.heap = 0;
        self.offers = Offers::default();
        self.keys = Vec::new();
        for held in &mut self.held {
            if !matches!(held.listing, Listing::Goal) {
                held.listing = Listing::Missing;
            }
        }
        freed
    }

    /// Lists the moves of as many nodes as the limits allow, and returns how many those were.
    pub fn list<H: BuildHasher, D: Heading<S>>(&mut self, lister: &Lister<'_, S, H, D>) -> u64 {
        let Lister {
            graph,
            space,
            heading,
            budget,
            screens,
        } = *lister;
        for held in &self.held {
            graph.nodes.store().prefetch_item(held.entry.node as usize);
        }
        let is_past_cache = graph.is_past_cache();
        if is_past_cache {
            for held in &self.held {
                let parent = graph.nodes.get(held.entry.node).parent;
                graph.nodes.store().prefetch_item(parent as usize);
            }
        }
        let mut listed = 0;
        for held in &mut self.held {
            if matches!(held.listing, Listing::Goal) {
                break;
            }
            let node = held.entry.node;
            let first = self.offers.len();
            let outcome = if is_past_cache {
                graph.list_unscreened(space, heading, node, &mut self.offers, budget.memory)
            } else {
                graph.list_screened(space, heading, node, &mut self.offers, budget.memory)
            };
            let new = self.offers.waiting()[first..].iter();
            let heap = new.map(|offer| heap_of(space, &offer.state)).sum();
            held.cost = graph.nodes.get(node).cost;
            if let Err(error) = outcome.and_then(|()| budget.memory.charge(heap)) {
                self.offers.truncate(first);
                // After a limit, the node is listed again in its turn.
                if !error.is_limit() {
                    held.listing = Listing::Failed;
                    self.failure = Postponed::from(Some(error));
                }
                break;
            }
            held.listing = Listing::Offers(self.offers.len() - first);
            listed += 1;
            self.heap += heap;
            let own = self.offers.len() * size_of::<Offer<S::State, S::Cost>>();
            if own as u64 + self.heap >= BUNDLE_BYTES {
                break;
            }
        }
        // Without the memory for their keys, the offers are simply not screened.
        if is_past_cache
            && budget
                .memory
                .renew(&mut self.keys, self.offers.len())
                .is_ok()
        {
            self.prefetch(graph);
            if screens {
                self.screen(graph);
            }
        }
        listed
    }

    fn prefetch<H: BuildHasher>(&mut self, graph: &Graph<S, H>) {
        let store = graph.nodes.store();
        let offers = self.offers.waiting().iter();
        self.keys
            .extend(offers.map(|offer| store.key(&offer.state, &graph.hashing)));
        for keys in self.keys.chunks(256) {
            store.prefetch(keys);
        }
    }

    fn screen<H: BuildHasher>(&mut self, graph: &Graph<S, H>) {
        let mut seen = 0;
        let mut kept = 0;
        for held in &mut self.held {
            if let Listing::Offers(count) = &mut held.listing {
                let own = seen..seen + *count;
                seen = own.end;
                *count = self.offers.sift(own, kept, |at, offer| {
                    graph.screen(self.keys[at], offer, held.cost)
                });
                kept += *count;
            }
        }
        self.offers.refuse_after(kept);
    }

    #[cfg(feature = "rayon")]
    pub fn estimate(&mut self, heuristic: impl Fn(&S::State) -> S::Cost, memory: &MemoryBudget) {
        self.offers.estimate(heuristic, memory);
    }
}
