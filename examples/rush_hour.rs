//! Rush Hour, as a space written from nothing.

mod common;

use std::collections::BTreeMap;
use std::process::ExitCode;

use clap::Parser;
use common::{Failure, Options};
use statesearch::{Bfs, SearchSpace, Successors, Undirected, progress_display};

const SIDE: usize = 6;
/// The last two cells of the third row.
const EXIT: Cells = 0b11 << (3 * SIDE - 2);

/// A bit for each cell, row by row.
type Cells = u64;

/// For each vehicle, how far along its lane it stands. At most 18 fit on the board.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Position([u8; 18]);

struct RushHour {
    walls: Cells,
    /// For each vehicle, the cells that it covers at each stop of its lane. The red car is first.
    lanes: Vec<Vec<Cells>>,
}

impl RushHour {
    fn covered(&self, position: &Position, vehicle: usize) -> Cells {
        self.lanes[vehicle][usize::from(position.0[vehicle])]
    }
}

impl SearchSpace for RushHour {
    type State = Position;
    type Action = ();

    fn successors(&self, position: &Position, out: &mut impl Successors<(), Position>) {
        let taken = (0..self.lanes.len()).fold(self.walls, |taken, vehicle| {
            taken | self.covered(position, vehicle)
        });
        for (vehicle, lane) in self.lanes.iter().enumerate() {
            let (here, others) = (
                position.0[vehicle],
                taken & !self.covered(position, vehicle),
            );
            let is_free = |&stop: &u8| lane[usize::from(stop)] & others == 0;
            let (back, ahead) = (
                (0..here).rev().take_while(is_free),
                (here + 1..lane.len() as u8).take_while(is_free),
            );
            for stop in back.chain(ahead) {
                let mut next = *position;
                next.0[vehicle] = stop;
                out.push((), next);
            }
        }
    }

    fn is_goal(&self, position: &Position) -> bool {
        self.covered(position, 0) & EXIT == EXIT
    }
}

impl Undirected for RushHour {}

/// The lane of a vehicle on these cells and its stop there, if they are 2 or 3 in a line.
fn lane_of(cells: Cells) -> Option<(Vec<Cells>, u8)> {
    let (first, length) = (cells.trailing_zeros() as usize, cells.count_ones() as usize);
    if !(2..=3).contains(&length) {
        return None;
    }
    let (row_start, column_start) = (first - first % SIDE, first % SIDE);
    [(row_start, 1), (column_start, SIDE)]
        .into_iter()
        .find_map(|(start, stride)| {
            let at = |stop| {
                (stop..stop + length)
                    .map(|along| 1_u64 << (start + along * stride))
                    .sum()
            };
            let lane: Vec<Cells> = (0..=SIDE - length).map(at).collect();
            let stop = lane.iter().position(|&covered| covered == cells)?;
            Some((lane, stop as u8))
        })
}

fn parse(text: &str) -> Result<(RushHour, Position), String> {
    let cells: Vec<_> = common::lines(text)
        .flat_map(|line| line.cells().map(move |cell| (line, cell)))
        .collect();
    let fault = |index: usize, cause: String| match cells.get(index) {
        Some(&(line, (column, _))) => line.fault(column, cause),
        None => common::lines(text)
            .last()
            .map_or(common::at_end(text, &cause), |line| {
                line.fault_at_end(&cause)
            }),
    };
    let is_known = |symbol: char| symbol == '.' || symbol.is_ascii_alphabetic();
    if let Some((index, (_, (_, symbol)))) = cells
        .iter()
        .enumerate()
        .find(|(_, (_, (_, symbol)))| !is_known(*symbol))
    {
        return Err(fault(
            index,
            format!(
                "unexpected {symbol:?}; a board uses o or . if empty, x for walls, and letters"
            ),
        ));
    }
    if cells.len() != SIDE * SIDE {
        return Err(fault(
            SIDE * SIDE,
            format!("there are {} cells, but a board has 36", cells.len()),
        ));
    }

    let (mut walls, mut vehicles) = (0, BTreeMap::<char, Cells>::new());
    for (index, &(_, (_, symbol))) in cells.iter().enumerate() {
        match symbol {
            'o' | '.' => {}
            'x' => walls |= 1 << index,
            name => *vehicles.entry(name).or_default() |= 1 << index,
        }
    }
    let (mut lanes, mut start) = (Vec::new(), Position::default());
    for (&name, &covered) in &vehicles {
        let misshapen = || {
            fault(
                covered.trailing_zeros() as usize,
                format!("{name} is not 2 or 3 cells in a line"),
            )
        };
        let (lane, stop) = lane_of(covered).ok_or_else(misshapen)?;
        start.0[lanes.len()] = stop;
        lanes.push(lane);
    }
    match vehicles.get(&'A') {
        Some(_) if lanes[0].iter().any(|covered| covered & EXIT == EXIT) => {
            Ok((RushHour { walls, lanes }, start))
        }
        Some(red) => Err(fault(
            red.trailing_zeros() as usize,
            "the red car A must lie along the third row".into(),
        )),
        None => Err(fault(
            2 * SIDE,
            "there is no red car; put AA in the third row".into(),
        )),
    }
}

/// Prints the fewest moves that solve a Rush Hour puzzle, or -1, and then how many positions can be reached.
#[derive(Parser)]
#[command(after_help = "\
A move slides one vehicle any distance along its own axis.
The puzzle is solved when A covers the last two cells of the third row.")]
struct Args {
    /// 36 cells, row by row: o or . empty, x wall, A the red car, any other letter a vehicle of 2 or 3 cells
    board: String,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    common::finish(run(Args::parse()))
}

fn run(Args { board, options }: Args) -> Result<Vec<String>, Failure> {
    let (puzzle, start) = parse(&board).map_err(Failure::BadInput)?;

    let mut bfs = Bfs::new(puzzle).undirected().limits(options.limits());
    let moves = bfs.start(start).on_progress(progress_display()).distance();
    options.report(bfs.stats());
    let moves = moves?;

    bfs.set_limits(options.limits());
    let layers = bfs.start(start).on_progress(progress_display()).layers();
    options.report(bfs.stats());
    Ok(vec![
        common::or_minus_one(moves),
        layers?.iter().sum::<u64>().to_string(),
    ])
}
