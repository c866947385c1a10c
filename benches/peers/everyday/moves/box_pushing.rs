//! The fewest pushes that take one box to its place. Before each push, an inner
//! search walks the keeper behind the box. States have 16 and 8 bytes.

use fastrand::Rng;

use crate::everyday::library::{Library, enter_both};
use crate::everyday::map::{Map, Place, STEPS};
use crate::harness::{Found, Heat};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scene {
    keeper: Place,
    load: Place,
}

struct Task {
    room: Map,
    start: Scene,
    target: Place,
}

pub fn enter(heat: &mut Heat) {
    let mut random = Rng::with_seed(1);
    let mut tasks = Vec::new();
    while tasks.len() < 40 {
        let room = Map::random(14, 15, &mut random);
        let keeper = room.open_place(&mut random);
        let load = room.open_place(&mut random);
        let target = room.open_place(&mut random);
        if keeper != load {
            let start = Scene { keeper, load };
            tasks.push(Task {
                room,
                start,
                target,
            });
        }
    }
    enter_both!(heat, solve(&tasks));
}

fn can_walk<L: Library>(room: &Map, scene: Scene, to: Place) -> bool {
    let steps = |&(x, y): &Place| {
        STEPS
            .into_iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|&next| next != scene.load && room.is_open(next))
    };
    L::shortest(scene.keeper, steps, |&at| at == to).is_some()
}

fn solve<L: Library>(tasks: &[Task]) -> Found {
    let mut total = 0;
    for Task {
        room,
        start,
        target,
    } in tasks
    {
        let pushes = |&scene: &Scene| {
            STEPS.into_iter().filter_map(move |(dx, dy)| {
                let (x, y) = scene.load;
                let ahead = (x + dx, y + dy);
                let behind = (x - dx, y - dy);
                let has_room = room.is_open(ahead) && room.is_open(behind);
                let can_push = has_room && can_walk::<L>(room, scene, behind);
                can_push.then_some(Scene {
                    keeper: scene.load,
                    load: ahead,
                })
            })
        };
        // Some boxes are stuck.
        total += L::shortest(*start, pushes, |scene| scene.load == *target).unwrap_or(0);
    }
    Found::Total(total as u64)
}
