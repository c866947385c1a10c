//! Reading grids as people type them, and saying what is wrong with them.

use std::fmt;

/// Text or arguments that do not describe a space.
#[derive(Clone, PartialEq, Eq)]
pub struct InputError {
    place: Option<(usize, usize)>,
    cause: String,
}

impl InputError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            place: None,
            cause: cause.into(),
        }
    }

    /// The line and column of the fault, counted from 1, if the input was text.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.place
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.cause)
    }
}

// `main` and `unwrap` print this form.
impl fmt::Debug for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for InputError {}

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    number: usize,
    pub text: &'t str,
}

/// The lines that are not blank. LF, CRLF and CR each end one.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..)
        .zip(lines)
        .map(|(number, text)| Line { number, text })
        .filter(|line| !line.text.trim().is_empty())
}

/// An error on the line after the last that is not blank.
pub(super) fn at_end(text: &str, cause: impl Into<String>) -> InputError {
    let number = lines(text).last().map_or(1, |line| line.number + 1);
    Line { number, text: "" }.error(1, cause)
}

impl Line<'_> {
    /// Each character but white space, with its column.
    pub fn cells(&self) -> impl Iterator<Item = (usize, char)> {
        (1..)
            .zip(self.text.chars())
            .filter(|(_, character)| !character.is_whitespace())
    }

    pub fn error(&self, column: usize, cause: impl Into<String>) -> InputError {
        InputError {
            place: Some((self.number, column)),
            cause: cause.into(),
        }
    }

    /// An error at the line's first cell.
    pub fn error_at_start(&self, cause: impl Into<String>) -> InputError {
        self.error(self.cells().next().map_or(1, |(column, _)| column), cause)
    }

    /// Gives each character to `take`, and requires `width` of them. `why` explains the width.
    pub fn read_row(
        &self,
        width: usize,
        why: &str,
        mut take: impl FnMut(char) -> Result<(), String>,
    ) -> Result<(), InputError> {
        let ragged = |column| {
            let cells = self.cells().count();
            self.error(column, format!("this row has {cells} cells, but {why}"))
        };
        let mut count = 0;
        let mut end = 1;
        for (column, character) in self.cells() {
            take(character).map_err(|cause| self.error(column, cause))?;
            count += 1;
            end = column + 1;
            if count > width {
                return Err(ragged(column));
            }
        }
        if count < width {
            Err(ragged(end))
        } else {
            Ok(())
        }
    }
}

pub(super) fn unexpected(character: char, advice: &str) -> String {
    match character {
        '\0' | '\u{fffd}' => {
            "this is not text in UTF-8, or in UTF-16 with a byte order mark".into()
        }
        _ => format!("unexpected {character:?}; {advice}"),
    }
}
