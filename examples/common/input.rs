//! Reading text as people save it, and pointing at what is wrong with it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use super::Failure;

/// Room for the largest maze in UTF-16 with spaces between its cells, yet an end to endless input.
const MOST_BYTES: usize = 128 << 20;

/// Parses a file, or standard input if `path` is `-`. A fault in a file gets the file's name.
pub fn read<T, E: Display>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, Failure> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin {
        String::new()
    } else {
        format!("{}: ", path.display())
    };
    let refuse = |cause: &dyn Display| Failure::BadInput(format!("{name}{cause}"));

    let mut bytes = Vec::new();
    let mut fill =
        |source: &mut dyn Read| source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    let filled = if is_stdin {
        fill(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| fill(&mut file))
    };
    let size = filled.map_err(|error| refuse(&error))?;

    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if size > MOST_BYTES {
        let last = Line {
            number: text.bytes().filter(|&byte| byte == b'\n').count() + 1,
            text: "",
        };
        let column = text
            .rsplit('\n')
            .next()
            .map_or(0, |line| line.chars().count())
            .max(1);
        return Err(refuse(&last.fault(
            column,
            format!("the input is past the limit of {} MiB", MOST_BYTES >> 20),
        )));
    }
    parse(&text).map_err(|cause| refuse(&cause))
}

#[derive(Clone, Copy)]
pub struct Line<'t> {
    number: usize,
    pub text: &'t str,
}

#[derive(Clone, Copy)]
pub struct Word<'t> {
    line: Line<'t>,
    column: usize,
    pub text: &'t str,
}

/// The lines that hold a word. LF, CRLF and CR each end one.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..)
        .zip(lines)
        .map(|(number, text)| Line { number, text })
        .filter(|line| line.words().next().is_some())
}

/// The lines of a table of numbers, without the titles above it. A line that is mostly numbers,
/// or has many, is never a title, so a slip in the first record is reported and not skipped.
pub fn records(text: &str) -> impl Iterator<Item = Line<'_>> {
    // Above rows of plain numbers, those in quotes are the names of columns. A number alone on its
    // line, such as a length, makes no such row.
    let mut rows = lines(text).filter(|line| line.words().nth(1).is_some());
    let is_quoted = rows.all(|line| is_title(line.words()));
    lines(text).skip_while(move |line| {
        if is_quoted {
            is_title(line.words().map(Word::bare))
        } else {
            is_title(line.words())
        }
    })
}

fn is_title<'t>(words: impl Iterator<Item = Word<'t>>) -> bool {
    let mut count = 0;
    let mut numbers = 0;
    for word in words.filter(|word| !word.text.is_empty()) {
        count += 1;
        numbers += usize::from(word.is_number());
    }
    numbers < 6 && 2 * numbers <= count
}

/// A message about what should have followed the last line.
pub fn at_end(text: &str, cause: impl Display) -> String {
    Line {
        number: lines(text).last().map_or(1, |line| line.number + 1),
        text: "",
    }
    .fault(1, cause)
}

impl<'t> Line<'t> {
    /// What stands between white space, commas and semicolons.
    pub fn words(self) -> impl Iterator<Item = Word<'t>> {
        let mut next = 1;
        let pieces = self
            .text
            .split(|c: char| c.is_whitespace() || c == ',' || c == ';')
            .map(move |text| {
                let column = next;
                next += text.chars().count() + 1;
                Word {
                    line: self,
                    column,
                    text,
                }
            });
        pieces.filter(|word| !word.text.is_empty())
    }

    /// Each character but white space, with its column.
    pub fn cells(self) -> impl Iterator<Item = (usize, char)> {
        (1..)
            .zip(self.text.chars())
            .filter(|(_, cell)| !cell.is_whitespace())
    }

    pub fn fault(self, column: usize, cause: impl Display) -> String {
        format!("line {}, column {column}: {cause}", self.number)
    }

    /// A message about what should have followed the line's last character.
    pub fn fault_at_end(self, cause: impl Display) -> String {
        self.fault(self.text.trim_end().chars().count() + 1, cause)
    }
}

impl Word<'_> {
    /// The word without the quotes, brackets or colon around it. Nothing may be left.
    pub fn bare(self) -> Self {
        let is_wrapping = |symbol| "\"'[](){}:".contains(symbol);
        let rest = self.text.trim_start_matches(is_wrapping);
        Self {
            line: self.line,
            column: self.column + self.text.len() - rest.len(),
            text: rest.trim_end_matches(is_wrapping),
        }
    }

    /// Each character as a word of its own.
    pub fn letters(self) -> impl Iterator<Item = Self> {
        let letters = self.text.split_inclusive(|_| true);
        (self.column..)
            .zip(letters)
            .map(move |(column, text)| Self {
                line: self.line,
                column,
                text,
            })
    }

    pub fn is_number(self) -> bool {
        self.text.parse::<f64>().is_ok()
    }

    pub fn fault(self, cause: impl Display) -> String {
        self.line.fault(self.column, cause)
    }

    /// The word as a whole number within `range`. The message calls it `what`.
    pub fn number<N: FromStr + PartialOrd + Display>(
        self,
        what: &str,
        range: RangeInclusive<N>,
    ) -> Result<N, String> {
        self.text
            .parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (least, most, shown) =
                    (range.start(), range.end(), format!("{:.20}", self.text));
                self.fault(format!(
                    "{what} must be a whole number from {least} to {most}, not {shown:?}"
                ))
            })
    }
}
