//! The Moving AI formats for maps and scenarios.

use crate::common::{self, Line, Word, at_end};
use crate::map::{Map, Point, Terrain};

pub struct Scenario {
    pub start: Point,
    pub goal: Point,
    /// Why there can be no route, and where that stands, if the ends alone show it.
    pub obstacle: Option<String>,
}

pub fn map(text: &str) -> Result<Map, String> {
    let mut lines = common::lines(text);
    let (mut width, mut height) = (None, None);
    // Other lines above `map` are titles.
    let last_of_header = loop {
        let line = lines
            .next()
            .ok_or_else(|| at_end(text, "no line says `map`; it must stand above the rows"))?;
        let words: Vec<_> = line.words().map(Word::bare).take(3).collect();
        match (words[0].text.to_ascii_lowercase().as_str(), &words[1..]) {
            ("width", [value]) => width = Some(value.number("the width", 1..=u16::MAX)?),
            ("height", [value]) => height = Some(value.number("the height", 1..=u16::MAX)?),
            ("type", [value]) if !is_octile(value.text) => {
                return Err(value.fault("the type must be octile or unknown"));
            }
            ("map", []) => break words[0],
            _ => {}
        }
    };
    let no_size =
        || last_of_header.fault("the lines `height H` and `width W` must stand above `map`");
    let (width, height) = width.zip(height).ok_or_else(no_size)?;

    let mut cells = Vec::new();
    for row in 0..height {
        let missing = || {
            at_end(
                text,
                format!("the input ends after {row} rows, but the height is {height}"),
            )
        };
        read_row(lines.next().ok_or_else(missing)?, width.into(), &mut cells)?;
    }
    match lines.flat_map(Line::words).next() {
        Some(extra) => Err(extra.fault(format!(
            "there is more after the {height} rows that the height gives"
        ))),
        None => Ok(Map {
            width,
            height,
            cells,
        }),
    }
}

/// Some published maps have the type `unknown`, and the same moves as the others.
fn is_octile(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("octile") || kind.eq_ignore_ascii_case("unknown")
}

fn read_row(line: Line<'_>, width: usize, cells: &mut Vec<Terrain>) -> Result<(), String> {
    if let Some(gap) = line.gap() {
        return Err(gap.fault("this cell is empty"));
    }
    // A spreadsheet adds commas or semicolons, and a list of strings adds quotes and brackets.
    let symbols = || line.whole().values().flat_map(Word::letters);
    for symbol in symbols() {
        cells.push(match symbol.text {
            "." | "G" | "S" => Terrain::Land,
            "W" => Terrain::Water,
            "@" | "O" | "T" => Terrain::Blocked,
            other => {
                let shown = other.escape_debug();
                return Err(symbol.fault(format!("unexpected '{shown}'; a map uses . G S @ O T W")));
            }
        });
    }
    let count = symbols().count();
    if count == width {
        return Ok(());
    }
    let cause = format!("this row has {count} cells, but the width is {width}");
    Err(match symbols().nth(width) {
        Some(extra) => extra.fault(cause),
        None => line.fault_at_end(cause),
    })
}

/// The line `version 1` passes as a title.
pub fn scenarios(text: &str, map: &Map) -> Result<Vec<Scenario>, String> {
    let records = || common::records(text).filter(|line| !line.is_comment());
    let scenarios = records()
        .map(|line| scenario(line, map))
        .collect::<Result<Vec<_>, _>>()?;
    if scenarios.is_empty() {
        return Err(at_end(
            text,
            format!("there is no scenario; one is a line of {FIELDS}"),
        ));
    }
    let first = records().next().map_or(0, |line| line.number);
    for title in common::lines(text).take_while(|line| line.number < first) {
        let is_version = title.text.to_ascii_lowercase().contains("version");
        if title.has_digit() && !title.is_comment() && !is_version {
            title.note_skipped("a title");
        }
    }
    // A spreadsheet's `#N/A` in place of a bucket makes a comment by accident.
    for comment in common::lines(text).filter(|line| line.is_comment()) {
        if scenario(comment, map).is_ok() {
            comment.note_skipped("a comment");
        }
    }
    // A line that has lost a coordinate looks like one that has no length.
    if let Some(short) = records().find(|&line| lacks_length(&words(line)))
        && !records().all(|line| lacks_length(&words(line)))
    {
        let cause = "this scenario has a field fewer than others, which is taken to be its length";
        common::note(short.fault_at_end(cause));
    }
    Ok(scenarios)
}

const FIELDS: &str = "bucket, map name, width, height, start x, start y, goal x, goal y and length";

fn scenario(line: Line<'_>, map: &Map) -> Result<Scenario, String> {
    if let Some(gap) = line.gap() {
        return Err(gap.fault(format!("this cell is empty; a scenario is {FIELDS}")));
    }
    let words = words(line);
    let outcome = from_fields(line, &words, map);
    if outcome.is_err() && ends_with_decimal_comma(line) {
        return from_fields(line, &words[..words.len() - 1], map);
    }
    outcome
}

fn words(line: Line<'_>) -> Vec<Word<'_>> {
    line.whole().values().take(64).collect()
}

/// Whether the numbers after the map's name are just the two ends, with or without the map's size.
fn lacks_length(words: &[Word<'_>]) -> bool {
    let from_end = words.iter().skip(2).rev();
    let numbers = from_end.take_while(|word| word.is_number()).count();
    numbers == 6 || words.len() == 6
}

/// Whether the last field is a length such as `1,5`, which has come apart as two words.
fn ends_with_decimal_comma(line: Line<'_>) -> bool {
    let text = line
        .text
        .trim_end_matches(|c: char| c.is_whitespace() || c == ';');
    let mut fields = text.trim_end_matches('"').rsplit(['\t', ' ', ';', '"']);
    let parts = fields.next().and_then(|last| last.split_once(','));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    parts.is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction))
}

/// Reads from the end, since the map's name may have spaces in it.
fn from_fields(line: Line<'_>, words: &[Word<'_>], map: &Map) -> Result<Scenario, String> {
    let too_few = || {
        let count = words.len();
        line.fault_at_end(format!("this line has {count} of the 9 fields: {FIELDS}"))
    };
    let length = usize::from(!lacks_length(words));
    let [
        _bucket,
        _name,
        ref between @ ..,
        start_x,
        start_y,
        goal_x,
        goal_y,
    ] = words[..words.len().saturating_sub(length)]
    else {
        return Err(too_few());
    };
    match *between {
        [.., width, height] if width.is_number() || height.is_number() => {
            check_size(width, height, map)?;
        }
        [lone] if lone.is_number() => return Err(too_few()),
        // Old files give no size.
        _ => {}
    }

    let point = |x: Word<'_>, y: Word<'_>| {
        Ok::<_, String>(Point {
            x: x.number("x", 0..=map.width - 1)?,
            y: y.number("y", 0..=map.height - 1)?,
        })
    };
    let start = point(start_x, start_y)?;
    let goal = point(goal_x, goal_y)?;
    let blocked = |Point { x, y }| format!("x {x}, y {y} is blocked");
    let obstacle = match (map.terrain(start), map.terrain(goal)) {
        (Terrain::Blocked, _) => Some(start_x.fault(blocked(start))),
        (_, Terrain::Blocked) => Some(goal_x.fault(blocked(goal))),
        (from, to) if from != to => Some(start_x.fault("one end is on land and one on water")),
        _ => None,
    };
    Ok(Scenario {
        start,
        goal,
        obstacle,
    })
}

fn check_size(width: Word<'_>, height: Word<'_>, map: &Map) -> Result<(), String> {
    let columns = width.number("the width", 1..=u16::MAX)?;
    let rows = height.number("the height", 1..=u16::MAX)?;
    if (columns, rows) == (map.width, map.height) {
        return Ok(());
    }
    Err(width.fault(format!(
        "this scenario is for a {columns}x{rows} map, but the map is {}x{}",
        map.width, map.height
    )))
}
