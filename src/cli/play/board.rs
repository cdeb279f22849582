//! Starts a game of Rectoggle from the player's own board.

use std::path::Path;

use super::{Arena, DEFAULT_LIMIT};
use crate::Rectoggle;
use crate::cli::input::picture::Picture;
use crate::cli::input::rectoggle::Cases;
use crate::cli::input::{Text, error_at};
use crate::cli::pipeline::Records;
use crate::cli::{Failure, draw};

/// Limits that are given replace those of a case.
pub fn read(path: &Path, max_rows: Option<u64>, max_cols: Option<u64>) -> Result<Arena, Failure> {
    if path == "-" {
        let cause = "--board needs a file, since moves are read from standard input";
        return Err(Failure::Usage(cause.to_owned()));
    }
    let (mut text, _progress) = Text::open(Some(path))?;
    let (mut board, last) = match Picture::read(&mut text)? {
        Some(Picture { lit, last }) => (Rectoggle::new(lit, DEFAULT_LIMIT, DEFAULT_LIMIT), last),
        None => {
            let board = only_case(text)?;
            let last = draw::furthest(&board).unwrap_or_default();
            (board, last)
        }
    };
    board.max_rows = max_rows.unwrap_or(board.max_rows);
    board.max_cols = max_cols.unwrap_or(board.max_cols);
    let seed = None;
    Ok(Arena::Board { board, last, seed })
}

fn only_case(text: Text) -> Result<Rectoggle, Failure> {
    let (name, mut cases) = (text.name.clone(), Cases::new(text));
    let Some(case) = cases.next()? else {
        return Err(error_at(
            &name,
            1,
            "expected a case, or a picture of `#` and `.`",
        ));
    };
    match cases.next()? {
        Some(second) => Err(error_at(
            &name,
            second.line,
            "a second case starts here; a game needs just one",
        )),
        None => Ok(case.board),
    }
}
