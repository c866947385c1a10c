//! A maze in which several robots share their keys, as text.

use statesearch::spaces::{InputError, Maze};

use crate::floor::Place;

/// The maze, in which only the first `@` is a start, and the place of every `@`.
pub fn parse(text: &str) -> Result<(Maze, Vec<Place>), InputError> {
    let one_robot = match text.split_once('@') {
        Some((before, after)) => format!("{before}@{}", after.replace('@', ".")),
        None => text.into(),
    };
    let maze = Maze::parse_all_keys(&one_robot)?;

    let (_, columns) = maze.size();
    let cells = text.chars().filter(char::is_ascii_graphic).enumerate();
    let robots = cells.filter(|&(_, symbol)| symbol == '@');
    let places = robots.map(|(index, _)| (index / columns, index % columns));
    Ok((maze, places.collect()))
}
