//! How reports print a path.

use std::any::type_name;
use std::fmt::{self, Debug, Formatter};

use crate::path::Path;

/// A count with its noun, as in "1 move" and "2 moves".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Writes the start and then each move, each on a new line.
pub fn write_trace<T: Debug, A: Debug>(f: &mut Formatter<'_>, path: &Path<T, A>) -> fmt::Result {
    write!(f, "\n    0. {:?}", path.states()[0])?;
    write_moves(f, path, 0)
}

/// Writes each move on a new line, numbered as if so many `earlier` moves came first.
pub fn write_moves<T: Debug, A: Debug>(
    f: &mut Formatter<'_>,
    path: &Path<T, A>,
    earlier: usize,
) -> fmt::Result {
    let moves_have_names = type_name::<A>() != type_name::<()>();
    let moves = path.actions().iter().zip(&path.states()[1..]);
    for (number, (action, state)) in (earlier + 1..).zip(moves) {
        write!(f, "\n{number:5}. ")?;
        if moves_have_names {
            write!(f, "{action:?} -> ")?;
        }
        write!(f, "{state:?}")?;
    }
    Ok(())
}
