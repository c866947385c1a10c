//! A board as text.

use std::collections::BTreeMap;

use crate::common::{self, Line};
use crate::puzzle::{Cells, RushHour, SIDE, Vehicle};

/// A cell's symbol, and where it stands in the text.
struct Mark<'t> {
    symbol: char,
    line: Line<'t>,
    column: usize,
}

impl Mark<'_> {
    fn fault(&self, cause: String) -> String {
        self.line.fault(self.column, cause)
    }
}

/// `red` is the red car's letter, if the user has named it.
pub fn puzzle(text: &str, red: Option<char>) -> Result<RushHour, String> {
    let marks = marks(text)?;
    // Where `x` is a car and dots are the empty cells, `o` is a vehicle like any other letter.
    let has_vehicle_o = red == Some('o') || red == Some('x') && text.contains('.');
    let mut walls = 0;
    let mut covered = BTreeMap::<char, Cells>::new();
    for (index, mark) in marks.iter().enumerate() {
        match mark.symbol {
            '.' => {}
            'o' if !has_vehicle_o => {}
            'x' if red != Some('x') => walls |= 1 << index,
            name => *covered.entry(name).or_default() |= 1 << index,
        }
    }

    let first_mark = |name| &marks[covered[&name].trailing_zeros() as usize];
    let mut vehicles = BTreeMap::new();
    for (&name, &cells) in &covered {
        let misshapen = || first_mark(name).fault(format!("{name} is not 2 or 3 cells in a line"));
        vehicles.insert(name, Vehicle::on(cells).ok_or_else(misshapen)?);
    }

    let is_a_red = vehicles.get(&'A').is_some_and(Vehicle::faces_exit);
    let is_x_red = !is_a_red && vehicles.contains_key(&'X');
    let red = red.unwrap_or(if is_x_red { 'X' } else { 'A' });
    match vehicles.remove(&red) {
        Some(car) if car.faces_exit() => Ok(RushHour {
            walls,
            vehicles: [car].into_iter().chain(vehicles.into_values()).collect(),
        }),
        Some(_) => Err(first_mark(red).fault(format!(
            "the red car {red} must lie along the third row; --red names another"
        ))),
        None => Err(marks[2 * SIDE].fault(format!(
            "there is no red car; put {red}{red} in the third row, or name it with --red \
             (x is a wall, unless you say --red x)"
        ))),
    }
}

/// The 36 cells, row by row.
fn marks(text: &str) -> Result<Vec<Mark<'_>>, String> {
    let mut marks = Vec::new();
    for line in common::lines(text) {
        for (column, symbol) in line.cells() {
            if symbol != '.' && !symbol.is_ascii_alphabetic() {
                let advice = "a board uses o or . if empty, x for walls, and letters";
                return Err(line.fault(column, format!("unexpected {symbol:?}; {advice}")));
            }
            marks.push(Mark {
                symbol,
                line,
                column,
            });
        }
    }
    if marks.len() == SIDE * SIDE {
        return Ok(marks);
    }
    let cause = format!("there are {} cells, but a board has 36", marks.len());
    Err(match (marks.get(SIDE * SIDE), marks.last()) {
        (Some(extra), _) => extra.fault(cause),
        (None, Some(last)) => last.line.fault_at_end(cause),
        (None, None) => common::at_end(text, cause),
    })
}
