//! Grids that come from source code or from a spreadsheet, made plain for the library's parsers.

use std::iter;
use std::path::Path;

use statesearch::spaces::InputError;

use super::Failure;
use super::input::{Line, Word, all_lines, read};

const QUOTES: [char; 2] = ['"', '\''];
const PUNCTUATION: [char; 10] = ['"', '\'', ',', ';', '[', ']', '{', '}', '(', ')'];

/// Like `read`, and also takes `["@.a", "#.A"]`, or a cell of a table for each cell of the grid.
pub fn read_grid<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, Failure> {
    read(path, |text| {
        if !text.contains(PUNCTUATION) {
            return parse(text).map_err(|error| error.to_string());
        }
        let mut plain = String::new();
        for (_, row) in rows(text) {
            plain += &row.text;
            plain.push('\n');
        }
        parse(&plain).map_err(|error| at_original_place(text, &error))
    })
}

/// A row with spaces in place of its punctuation, and the column at which it starts in its line.
struct Row {
    column: usize,
    text: String,
}

fn rows(text: &str) -> impl Iterator<Item = (Line<'_>, Row)> {
    all_lines(text).flat_map(|line| iter::repeat(line).zip(rows_in(line)))
}

fn at_original_place(text: &str, error: &InputError) -> String {
    let message = error.to_string();
    let Some(((number, column), (_, cause))) = error.place().zip(message.split_once(": ")) else {
        return message;
    };
    match rows(text).nth(number - 1) {
        Some((line, row)) => line.fault(row.column + column - 1, cause),
        None => super::at_end(text, cause),
    }
}

fn rows_in(line: Line<'_>) -> Vec<Row> {
    if let Some(rows) = list_of_strings(line) {
        return rows;
    }
    // A comma among other cells is a typing error, and the parser must see it.
    let values = || line.whole().values();
    let is_table = values().all(|value| value.text.len() == 1 || value.is_digits());
    let is_one_value = values().nth(1).is_none() && !line.text.contains(QUOTES);
    let text = if opens_list(line.text) {
        String::new()
    } else if (is_table || is_one_value) && line.gap().is_none() {
        line.text.replace([',', ';'], " ")
    } else {
        line.text.into()
    };
    vec![Row { column: 1, text }]
}

fn is_punctuation(text: &str) -> bool {
    text.chars()
        .all(|symbol| symbol.is_whitespace() || PUNCTUATION.contains(&symbol))
}

/// Whether `text` is only brackets and the like, perhaps after a name as in `grid = vec![`.
fn opens_list(text: &str) -> bool {
    match text.rsplit_once('=') {
        Some((_, value)) => is_punctuation(&value.replace("vec!", "")),
        None => is_punctuation(&text.replace("vec!", "")),
    }
}

/// The rows of a line that holds only quoted strings and punctuation.
fn list_of_strings(line: Line<'_>) -> Option<Vec<Row>> {
    let quote = line.text.chars().find(|symbol| QUOTES.contains(symbol))?;
    let mut pieces = line.whole().split(|symbol| symbol == quote);
    if !opens_list(pieces.next()?.text) || line.gap().is_some() {
        return None;
    }
    let is_size = line.whole().values().count() == 2 && line.whole().values().all(Word::is_digits);
    let mut rows: Vec<Row> = Vec::new();
    // The column at which the last row ends, if the next string belongs to the same row.
    let mut open_end = None;
    while let Some(string) = pieces.next() {
        let after = pieces.next().filter(|after| is_punctuation(after.text))?;
        match (open_end, rows.last_mut()) {
            (Some(end), Some(row)) => {
                row.text += &" ".repeat(string.column - end);
                row.text += string.text;
            }
            _ => rows.push(Row {
                column: string.column,
                text: string.text.into(),
            }),
        }
        let is_cell = string.text.len() == 1 || is_size;
        let ends_row = after.text.contains([']', '}', ')']);
        open_end = (is_cell && !ends_row).then_some(after.column - 1);
    }
    Some(rows)
}
