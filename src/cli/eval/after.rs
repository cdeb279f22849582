//! Checks the `after` of a label against the move that the query checks or the label names.

use crate::cli::position::flip;
use crate::wire::proto as pb;
use crate::{Answer, Game, Move, Query, Refusal};

/// What [`fault`] needs answered, with `after`: the move being made or, if no move is named, the
/// position that it is said to leave.
pub fn query(position: &Query, label: &pb::Evaluation) -> Result<Box<Query>, Refusal> {
    let named = label.best_move.clone().map(Move::from_message);
    match position.check.map(Ok).or(named) {
        Some(chosen) => Ok(position.clone().checking(chosen.map_err(Refusal::invalid)?)),
        None => said(label),
    }
    .map(Box::new)
}

fn said(label: &pb::Evaluation) -> Result<Query, Refusal> {
    Query::from_message(pb::Query {
        kind: label.after.clone().map(pb::query::Kind::Sum),
        check_move: None,
    })
}

/// `value` is that of the position before the move.
pub fn fault(label: &pb::Evaluation, value: u64, answer: &Answer) -> Option<String> {
    let found = match answer {
        Answer::Refusal(cause) => return Some(format!("after is refused: {cause}")),
        answer => answer.evaluation()?,
    };
    let fault = match (&found.check, &found.after, said(label)) {
        (_, _, Err(cause)) => return Some(format!("after is refused: {cause}")),
        (None, ..) if (value == 0) != (found.grundy == 0) => return None,
        (None, ..) => "after has a value that no best move leaves",
        (_, None, _) => "after should be absent, since the move is illegal",
        (_, Some(right), Ok(said)) if normal(said.games()) == normal(right) => return None,
        _ => "after is not the position that the move leaves",
    };
    Some(fault.to_owned())
}

/// The same for positions that differ only in order, in empty heaps, or in whether a small
/// rectangle is toggled or listed.
fn normal(games: &[Game]) -> Vec<String> {
    let one = |game: &Game| match game.clone() {
        Game::Rectoggle(mut board) => {
            let mut listed: Vec<_> = board.leds().collect();
            listed.sort_unstable();
            // Flipping would hide a list that is not valid.
            let is_valid = board.led_rows.len() == board.led_cols.len()
                && listed.windows(2).all(|two| two[0] != two[1])
                && (board.toggled.iter()).all(|it| it.top <= it.bottom && it.left <= it.right);
            if is_valid {
                (board.led_rows, board.led_cols) = listed.into_iter().unzip();
                for area in std::mem::take(&mut board.toggled) {
                    flip(&mut board, area);
                }
                (board.toggled).sort_by_key(|it| (it.top, it.left, it.bottom, it.right));
            }
            Some(format!("{board:?}"))
        }
        Game::Coins(coins) => {
            let mut heads: Vec<_> = coins.heads.chunks(coins.axes.len().max(1)).collect();
            heads.sort_unstable();
            Some(format!("{:?} {heads:?}", coins.axes))
        }
        Game::NimHeap(0) | Game::Heap(crate::Heap { size: 0, .. }) => None,
        other => Some(format!("{other:?}")),
    };
    let mut games: Vec<_> = games.iter().filter_map(one).collect();
    games.sort_unstable();
    games
}
