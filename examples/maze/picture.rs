//! The route, coloured by the keys held.

use statesearch::spaces::{Cell, Maze};

use crate::common::{INK, PAPER, Svg, colour};
use crate::floor::{Place, places};
use crate::legs::Leg;

const CELL: usize = 24;
const MARGIN: usize = 12;
const LEGEND_ROW: usize = 22;
const WALL: &str = "#b9bec7";

pub fn route(maze: &Maze, robots: &[Place], legs: &[Leg]) -> Svg {
    let (rows, columns) = maze.size();
    let legend_left = 2 * MARGIN + columns * CELL;
    let legend_width = legs.last().map_or(0, |leg| 100 + 8 * leg.keys_held.len());
    let mut svg = Svg::new(
        legend_left + legend_width,
        2 * MARGIN + (rows * CELL).max(legs.len() * LEGEND_ROW),
    );
    let corner = |(row, column)| (MARGIN + column * CELL, MARGIN + row * CELL);

    // One outline for all walls, since separate ones show seams.
    let mut walls = String::new();
    for row in 0..rows {
        let (mut x, y) = corner((row, 0));
        let is_wall: Vec<bool> = (0..columns)
            .map(|column| maze.cell(row, column) == Cell::Wall)
            .collect();
        for run in is_wall.chunk_by(|a, b| a == b) {
            let width = run.len() * CELL;
            if run[0] {
                walls += &format!("M{x} {y}h{width}v{CELL}h-{width}z");
            }
            x += width;
        }
    }
    svg.shape(&walls, WALL);

    for (index, leg) in legs.iter().enumerate() {
        // Each leg keeps to its own lane, so that a corridor walked twice shows both colours.
        let lane = CELL * (index + 1) / (legs.len() + 1);
        let points = leg
            .places
            .iter()
            .map(|&place| corner(place))
            .map(|(x, y)| (x + lane, y + lane));
        svg.line(points, 3, &colour(index));

        let y = MARGIN + index * LEGEND_ROW + LEGEND_ROW / 2;
        let label = if index == 0 {
            "no keys".into()
        } else {
            format!("with {}", leg.keys_held)
        };
        svg.line([(legend_left, y), (legend_left + 20, y)], 3, &colour(index));
        svg.text((legend_left + 28, y), "start", INK, &label);
    }

    // A key and its doors have the colour that the route takes on there.
    let colour_of = |key| {
        legs.iter()
            .position(|leg| leg.key_taken == Some(key))
            .map_or(INK.into(), |at| colour(at + 1))
    };
    for (row, column) in places(maze) {
        // The robots are listed row by row.
        let cell = match robots.binary_search(&(row, column)) {
            Ok(_) => Cell::Start,
            Err(_) => maze.cell(row, column),
        };
        let (symbol, fill, is_round) = match cell {
            Cell::Start => ('●', colour(0), true),
            Cell::Exit => ('★', INK.into(), false),
            Cell::Key(key) => (key, colour_of(key), true),
            Cell::Door(key) => (key.to_ascii_uppercase(), colour_of(key), false),
            _ => continue,
        };
        let (x, y) = corner((row, column));
        let centre = (x + CELL / 2, y + CELL / 2);
        if is_round {
            svg.disc(centre, CELL / 2 - 1, &fill);
        } else {
            svg.rect((x, y), (CELL, CELL), &fill);
        }
        svg.text(centre, "middle", PAPER, &symbol.to_string());
    }
    svg
}
