//! Makes Sokoban puzzles by pulling boxes off their goals, so each is solvable.

use fastrand::Rng;

use super::Puzzle;
use super::level::{BOXES, Cell, Level, Position, STEPS, STRIDE, beside};

/// The room's side, without the walls around it.
const SIDE: u8 = 9;
const ATTEMPTS: usize = 20;
const PULLS: usize = 100;

/// Of several scrambles of one random room, takes the one whose boxes end
/// farthest from the goals.
pub fn puzzle(random: &mut Rng) -> Puzzle {
    let inside = (1..=SIDE).flat_map(|row| (1..=SIDE).map(move |column| row * STRIDE + column));
    let mut floor: Vec<Cell> = inside.filter(|_| random.u8(..5) != 0).collect();
    let mut is_floor = [false; 256];
    for &cell in &floor {
        is_floor[usize::from(cell)] = true;
    }
    random.shuffle(&mut floor);
    let goals = std::array::from_fn(|which| floor[which]);
    let keeper = floor[BOXES];
    let level = Level::new(is_floor, goals);
    let starts = (0..ATTEMPTS).map(|_| scramble(&level, goals, keeper, random));
    let start = starts.max_by_key(|start| level.estimate(start)).unwrap();
    (level, start)
}

fn scramble(
    level: &Level,
    mut boxes: [Cell; BOXES],
    mut keeper: Cell,
    random: &mut Rng,
) -> Position {
    for _ in 0..PULLS {
        let (is_reached, _) = level.region(&boxes, keeper);
        let mut pulls = Vec::new();
        for (which, &cell) in boxes.iter().enumerate() {
            for step in STEPS {
                let to = beside(cell, step);
                let backs_to = beside(to, step);
                if is_reached[usize::from(to)] && is_reached[usize::from(backs_to)] {
                    pulls.push((which, to, backs_to));
                }
            }
        }
        let Some((which, to, backs_to)) = random.choice(pulls) else {
            break;
        };
        boxes[which] = to;
        keeper = backs_to;
    }
    level.position(boxes, keeper)
}
