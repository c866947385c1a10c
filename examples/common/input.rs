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

/// What stands between the cells of a table. A file that has the first may have the others in a cell.
pub const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// What stands around a value in a table or in source code.
pub const WRAPPING: [char; 9] = ['"', '\'', '[', ']', '(', ')', '{', '}', ':'];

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
    pub number: usize,
    pub text: &'t str,
}

#[derive(Clone, Copy)]
pub struct Word<'t> {
    line: Line<'t>,
    pub column: usize,
    pub text: &'t str,
}

/// Every line. LF, CRLF and CR each end one.
pub fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text
        .lines()
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines).map(|(number, text)| Line { number, text })
}

/// The lines that hold a word.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    all_lines(text).filter(|line| line.words().next().is_some())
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
    numbers < 5 && 2 * numbers <= count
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
        self.whole().words()
    }

    /// The line as one word, to be split in some other way.
    pub fn whole(self) -> Word<'t> {
        Word {
            line: self,
            column: 1,
            text: self.text,
        }
    }

    /// The cells of a table's row, the empty ones too. `None` if the line has no delimiter.
    pub fn fields(self) -> Option<impl Iterator<Item = Word<'t>>> {
        let delimiter = DELIMITERS
            .into_iter()
            .find(|&delimiter| self.text.trim().contains(delimiter))?;
        let mut is_quoted = false;
        let fields = self.whole().split(move |symbol| {
            is_quoted ^= symbol == '"';
            symbol == delimiter && !is_quoted
        });
        Some(fields)
    }

    /// The first empty cell that has a value somewhere on each side.
    pub fn gap(self) -> Option<Word<'t>> {
        let is_empty = |field: &Word<'_>| matches!(field.text.trim(), "" | "\"\"");
        let mut fields = self.fields()?.skip_while(is_empty);
        let gap = fields.find(is_empty)?;
        fields.any(|field| !is_empty(&field)).then_some(gap)
    }

    /// A spreadsheet puts a comment in quotes if it holds a comma.
    pub fn is_comment(self) -> bool {
        let text = self.text.trim_start();
        text.starts_with('#') || text.starts_with("\"#")
    }

    pub fn has_digit(self) -> bool {
        self.text.contains(char::is_numeric)
    }

    /// Tells the user that the line gets no answer, and why.
    pub fn note_skipped(self, cause: &str) {
        let shown = format!("{:.40}", self.text.trim());
        let number = self.number;
        super::note(format_args!(
            "line {number} is skipped as {cause}: {shown:?}"
        ));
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
    /// The pieces between separators, the empty ones too.
    pub fn split(self, is_separator: impl FnMut(char) -> bool) -> impl Iterator<Item = Self> {
        let mut next = self.column;
        self.text.split(is_separator).map(move |text| {
            let column = next;
            next += text.chars().count() + 1;
            Self {
                line: self.line,
                column,
                text,
            }
        })
    }

    /// What stands between white space, commas and semicolons.
    pub fn words(self) -> impl Iterator<Item = Self> {
        self.split(|symbol| symbol.is_whitespace() || DELIMITERS.contains(&symbol))
            .filter(|word| !word.text.is_empty())
    }

    /// The words without their quotes and brackets.
    pub fn values(self) -> impl Iterator<Item = Self> {
        let values = self.words().map(Self::bare);
        values.filter(|value| !value.text.is_empty())
    }

    /// The word without the quotes, brackets or colon around it. Nothing may be left.
    pub fn bare(self) -> Self {
        let is_wrapping = |symbol| symbol == ' ' || WRAPPING.contains(&symbol);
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

    pub fn is_digits(self) -> bool {
        !self.text.is_empty() && self.text.bytes().all(|byte| byte.is_ascii_digit())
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
