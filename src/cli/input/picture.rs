//! A board as a picture of `#` and `.`, typed by hand or pasted from our own output.

use super::{BadInput, Text};

/// The most rows, and the most columns.
const MAX_SIDE: usize = 100;
/// How much of a text is looked at to tell whether it is a picture.
const OPENING_BYTES: usize = 1000;
const MAX_BYTES: usize = 1 << 20;

pub struct Picture {
    pub lit: Vec<(u64, u64)>,
    /// The bottom right cell.
    pub last: (u64, u64),
}

impl Picture {
    /// `None`, with only white space read, if the text does not open with a row of cells.
    pub fn read(text: &mut Text) -> Result<Option<Self>, BadInput> {
        text.skip_space()?;
        let opening = String::from_utf8_lossy(text.lookahead(OPENING_BYTES)?).into_owned();
        if opening.starts_with("Part of the board") {
            return Err(text.error("this is only part of a board; give the case that it came from"));
        }
        let first = rows(&opening).next();
        if !first.is_some_and(|(_, row)| is_row(row)) {
            return Ok(None);
        }
        let (start, mut bytes) = (text.line, Vec::new());
        while let Some(byte) = text.peek()? {
            if bytes.len() == MAX_BYTES {
                return Err(text.error("a picture can take 1 MiB of text"));
            }
            bytes.push(byte);
            text.bump();
        }
        let all = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let (mut lit, mut height, mut width) = (Vec::new(), 0, 0);
        for (line, row) in rows(&all) {
            let error = |cause: String| BadInput::at(&text.name, start + line as u64, cause);
            let cells = cells(row, height).map_err(error)?;
            if height == MAX_SIDE || cells.len() > MAX_SIDE {
                return Err(error(format!(
                    "a picture can have {MAX_SIDE} rows and {MAX_SIDE} columns"
                )));
            } else if height > 0 && cells.len() != width {
                let len = cells.len();
                return Err(error(format!(
                    "the length of this row is {len}, but that of the first is {width}"
                )));
            }
            width = cells.len();
            lit.extend(
                (0..width)
                    .filter(|&col| cells[col])
                    .map(|col| (height as u64, col as u64)),
            );
            height += 1;
        }
        let last = (
            height.saturating_sub(1) as u64,
            width.saturating_sub(1) as u64,
        );
        Ok(Some(Self { lit, last }))
    }
}

/// The lines with their indices, without the column numbers and the legend of a drawn board.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_header = |line: &str| {
        let mut words = line.split_whitespace().zip(0..);
        words.all(|(word, col)| word.parse() == Ok(col))
    };
    let is_legend = |line: &str| line.split_whitespace().take(2).eq(["#", "lit,"]);
    let lines = text.split(['\n', '\r']).map(str::trim).enumerate();
    lines.filter(move |&(at, line)| {
        !(line.is_empty() || is_legend(line) || (at == 0 && is_header(line)))
    })
}

/// A statement's Markdown heading starts with `#` too, but has a word.
fn is_row(line: &str) -> bool {
    let has_word = (line.as_bytes().windows(2)).any(|two| two.iter().all(u8::is_ascii_alphabetic));
    let cells = line.strip_prefix('0').unwrap_or(line).trim_start();
    !has_word && cells.starts_with(['#', '.', 'X', 'o'])
}

/// A drawn row starts with its number, and may have a move marked on it.
fn cells(row: &str, index: usize) -> Result<Vec<bool>, String> {
    let numbered = (row.split_once(char::is_whitespace)).filter(|(it, _)| it.parse() == Ok(index));
    let cell = |symbol| match symbol {
        '#' | '.' => Ok(symbol == '#'),
        'X' | 'o' if numbered.is_some() => Ok(symbol == 'X'),
        _ => Err(format!(
            "expected `#` for a lit LED or `.` for a dark one, found {symbol:?}"
        )),
    };
    let symbols = numbered.map_or(row, |(_, rest)| rest).chars();
    symbols.filter(|it| !it.is_whitespace()).map(cell).collect()
}
