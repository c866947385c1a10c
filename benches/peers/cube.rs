//! The rows on the corners of Rubik's cube.

#[path = "../../tests/support/corners.rs"]
mod corners;

use fastrand::Rng;
use pathfinding::prelude::idastar;
use statesearch::{Bfs, IdaStar, PatternDatabase, Ranked, SearchSpace, UnitCost};

use crate::harness::Found::{self, Total};
use crate::harness::Heat;
use crate::peers::{Buffer, Each};
use corners::{Corners, Position};

const UNSEEN: u8 = u8::MAX;

/// The table that an expert writes: a byte a rank, swept once for each depth.
/// If it `looks_back`, it starts from the unseen states once they are the fewer.
fn sweep(corners: &Corners, looks_back: bool) -> Found {
    let mut depths = vec![UNSEEN; corners.rank_count() as usize];
    depths[0] = 0;
    let mut unseen = depths.len() - 1;
    let mut layer = 1;
    let mut depth = 0;
    while unseen > 0 {
        layer = if looks_back && unseen < layer {
            sweep_back(corners, &mut depths, depth)
        } else {
            sweep_ahead(corners, &mut depths, depth)
        };
        unseen -= layer;
        depth += 1;
    }
    Total(depths.iter().map(|&depth| u64::from(depth)).sum())
}

/// Marks the layer after `depth`, and returns its size.
fn sweep_ahead(corners: &Corners, depths: &mut [u8], depth: u8) -> usize {
    let mut size = 0;
    for rank in 0..depths.len() {
        if depths[rank] != depth {
            continue;
        }
        let mark = |_, next| {
            let entry = &mut depths[corners.rank(&next) as usize];
            if *entry == UNSEEN {
                *entry = depth + 1;
                size += 1;
            }
        };
        corners.successors(&corners.unrank(rank as u64), &mut Each(mark));
    }
    size
}

fn sweep_back(corners: &Corners, depths: &mut [u8], depth: u8) -> usize {
    let mut size = 0;
    for rank in 0..depths.len() {
        if depths[rank] != UNSEEN {
            continue;
        }
        let mut is_next = false;
        let look = |_, next| is_next = is_next || depths[corners.rank(&next) as usize] == depth;
        corners.successors(&corners.unrank(rank as u64), &mut Each(look));
        if is_next {
            depths[rank] = depth + 1;
            size += 1;
        }
    }
    size
}

fn sum_of_depths(database: PatternDatabase<&Corners>) -> Found {
    let corners = database.space();
    let depth = |rank| u64::from(database.estimate(&corners.unrank(rank)));
    Total((0..corners.rank_count()).map(depth).sum())
}

/// The moves needed by each of the 88,179,840 positions.
pub fn database(heat: &mut Heat) {
    let solved = Position::default();
    heat.enter_after("sweep", Corners::new, |corners| sweep(corners, false));
    heat.enter_after("sweep, looking back", Corners::new, |corners| {
        sweep(corners, true)
    });
    heat.enter_after("bit table", Corners::new, |corners| {
        let mut bfs = Bfs::new(corners).bit_table();
        sum_of_depths(bfs.start(solved).pattern_database().unwrap())
    });
    heat.enter_after("bit table, 2 threads", Corners::new, |corners| {
        let mut bfs = Bfs::new(corners).bit_table().threads(2);
        sum_of_depths(bfs.start(solved).pattern_database().unwrap())
    });
}

/// Random positions, with a small database for each half of a position.
pub fn solve(heat: &mut Heat) {
    let corners = Corners::new();
    let [orders, twists] = [&corners.orders, &corners.twists].map(|part| {
        let mut bfs = Bfs::new(part).bit_table();
        bfs.start(0).pattern_database().unwrap()
    });
    let estimate = |at: &Position| orders.estimate(&at.order).max(twists.estimate(&at.twist));
    let total = |moves: &dyn Fn(Position) -> u32| {
        let mut random = Rng::with_seed(1);
        let starts = (0..50).map(|_| corners.unrank(random.u64(..corners.rank_count())));
        Total(starts.map(moves).map(u64::from).sum())
    };

    let space = UnitCost(&corners);
    heat.enter("pathfinding", || {
        total(&|start| {
            let buffer = Buffer::new((start, 0u32));
            let successors = |at: &Position| buffer.priced(&space, at);
            let found = idastar(&start, successors, estimate, |at| corners.is_goal(at));
            found.unwrap().1
        })
    });
    heat.enter("IdaStar", || {
        total(&|start| {
            let found = IdaStar::new(space).start(start).cheapest_path(estimate);
            found.unwrap().unwrap().1
        })
    });
    heat.enter("IdaStar, pruned", || {
        total(&|start| {
            let mut engine = IdaStar::new(space).pruned();
            let found = engine.start(start).cheapest_path(estimate);
            found.unwrap().unwrap().1
        })
    });
}
