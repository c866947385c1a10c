//! The Moving AI formats for maps and scenarios.

use crate::common::{self, Line, Word, at_end};
use crate::map::{Map, Point};

pub struct Scenario {
    pub start: Point,
    pub goal: Point,
}

pub fn map(text: &str) -> Result<Map, String> {
    let mut lines = common::lines(text);
    let (mut width, mut height) = (None, None);
    // Other lines above `map` are titles.
    let last_of_header = loop {
        let line = lines
            .next()
            .ok_or_else(|| at_end(text, "no line says `map`; it must stand above the rows"))?;
        let words: Vec<_> = line.words().take(3).collect();
        match (words[0].text.to_ascii_lowercase().as_str(), &words[1..]) {
            ("width", [value]) => width = Some(value.number("the width", 1..=u16::MAX)?),
            ("height", [value]) => height = Some(value.number("the height", 1..=u16::MAX)?),
            ("type", [value]) if !value.text.eq_ignore_ascii_case("octile") => {
                return Err(value.fault("the type must be octile"));
            }
            ("map", []) => break words[0],
            _ => {}
        }
    };
    let no_size =
        || last_of_header.fault("the lines `height H` and `width W` must stand above `map`");
    let (width, height) = width.zip(height).ok_or_else(no_size)?;

    let mut open = Vec::new();
    for row in 0..height {
        let missing = || {
            at_end(
                text,
                format!("the input ends after {row} rows, but the height is {height}"),
            )
        };
        read_row(lines.next().ok_or_else(missing)?, width.into(), &mut open)?;
    }
    match lines.flat_map(Line::words).next() {
        Some(extra) => Err(extra.fault(format!(
            "there is more after the {height} rows that the height gives"
        ))),
        None => Ok(Map {
            width,
            height,
            open,
        }),
    }
}

fn read_row(line: Line<'_>, width: usize, open: &mut Vec<bool>) -> Result<(), String> {
    for (column, cell) in line.cells() {
        open.push(match cell {
            '.' | 'G' | 'S' => true,
            '@' | 'O' | 'T' | 'W' => false,
            _ => {
                return Err(line.fault(
                    column,
                    format!("unexpected {cell:?}; a map uses . G S @ O T W"),
                ));
            }
        });
    }
    let count = line.cells().count();
    if count != width {
        let cause = format!("this row has {count} cells, but the width is {width}");
        return Err(line
            .cells()
            .nth(width)
            .map_or(line.fault_at_end(&cause), |(column, _)| {
                line.fault(column, &cause)
            }));
    }
    Ok(())
}

/// The line `version 1` passes as a title.
pub fn scenarios(text: &str, map: &Map) -> Result<Vec<Scenario>, String> {
    let scenarios = common::records(text)
        .map(|line| scenario(line, map))
        .collect::<Result<Vec<_>, _>>()?;
    if scenarios.is_empty() {
        return Err(at_end(
            text,
            format!("there is no scenario; one is a line of {FIELDS}"),
        ));
    }
    Ok(scenarios)
}

const FIELDS: &str = "bucket, map name, width, height, start x, start y, goal x, goal y and length";

fn scenario(line: Line<'_>, map: &Map) -> Result<Scenario, String> {
    let words: Vec<_> = line.words().take(64).collect();
    // From the end, since the map's name may have spaces in it.
    let [
        _bucket,
        _name,
        ..,
        width,
        height,
        start_x,
        start_y,
        goal_x,
        goal_y,
        _length,
    ] = words[..]
    else {
        return Err(line.fault_at_end(format!(
            "this line has {} of the 9 fields: {FIELDS}",
            words.len()
        )));
    };
    let size = (
        width.number("the width", 1..=u16::MAX)?,
        height.number("the height", 1..=u16::MAX)?,
    );
    if size != (map.width, map.height) {
        let (wanted, given) = (
            format!("{}x{}", size.0, size.1),
            format!("{}x{}", map.width, map.height),
        );
        return Err(width.fault(format!(
            "this scenario is for a {wanted} map, but the map is {given}"
        )));
    }
    let point = |x: Word<'_>, y: Word<'_>| {
        let point = Point {
            x: x.number("x", 0..=map.width - 1)?,
            y: y.number("y", 0..=map.height - 1)?,
        };
        if map.is_open(point) {
            Ok(point)
        } else {
            Err(x.fault(format!("x {}, y {} is blocked", point.x, point.y)))
        }
    };
    Ok(Scenario {
        start: point(start_x, start_y)?,
        goal: point(goal_x, goal_y)?,
    })
}
