//! The moves as frames.

use statesearch::Path;
use statesearch::spaces::{Board, Slide};

use crate::common::{FAINT, INK, Svg, colour};

const CELL: usize = 18;
const GAP: usize = 14;
const CAPTION: usize = 20;
const FRAME: (usize, usize) = (5 * CELL + GAP, 5 * CELL + CAPTION + GAP);
const FRAMES_IN_A_ROW: usize = 7;

/// One board for each state. The piece that has just moved is coloured, with a trail.
pub fn frames(path: &Path<Board, Slide>) -> Svg {
    let boards = path.states();
    let (across, down) = (
        boards.len().min(FRAMES_IN_A_ROW),
        boards.len().div_ceil(FRAMES_IN_A_ROW),
    );
    let mut svg = Svg::new(GAP + across * FRAME.0, GAP + down * FRAME.1 - CAPTION / 3);
    let cells = || (0..5).flat_map(|row| (0..5).map(move |column| (row, column)));

    for (step, board) in boards.iter().enumerate() {
        let (left, top) = (GAP + step % across * FRAME.0, GAP + step / across * FRAME.1);
        let centre = |(row, column)| (left + column * CELL + CELL / 2, top + row * CELL + CELL / 2);
        for (x, y) in cells().map(centre) {
            svg.rect(
                (x - CELL / 2 + 1, y - CELL / 2 + 1),
                (CELL - 2, CELL - 2),
                FAINT,
            );
        }
        for (row, column) in cells().filter(|&(row, column)| board.has(row, column)) {
            let (here, has_moved) = (
                centre((row, column)),
                step > 0 && !boards[step - 1].has(row, column),
            );
            if has_moved {
                svg.line([centre(path.actions()[step - 1].from), here], 3, &colour(1));
            }
            svg.disc(
                here,
                CELL / 3,
                &if has_moved { colour(1) } else { INK.into() },
            );
        }
        let caption = if step == 0 {
            "start".into()
        } else {
            format!("move {step}")
        };
        svg.text(
            (left + 5 * CELL / 2, top + 5 * CELL + CAPTION / 2),
            "middle",
            INK,
            &caption,
        );
    }
    svg
}
