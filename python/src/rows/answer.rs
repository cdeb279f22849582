use grundy::{Action, Answer, Evaluation, Move, Reason, Verdict};
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

type Dict<'py> = PyResult<Bound<'py, PyDict>>;

macro_rules! dict {
    ($py:expr, $($key:literal: $value:expr),*) => {{
        let dict = PyDict::new($py);
        $(dict.set_item($key, $value)?;)*
        dict
    }};
}

pub fn write<'py>(py: Python<'py>, answer: &Answer) -> Dict<'py> {
    Ok(match answer {
        Answer::Evaluation(it) => dict!(py, "evaluation": evaluation(py, it)?),
        Answer::Nimber(it) => dict!(py, "nimber": it.get()),
        Answer::Refusal(it) => {
            let reason = if it.reason == Reason::OverLimit {
                "REASON_OVER_LIMIT"
            } else {
                "REASON_INVALID"
            };
            dict!(py, "refusal": dict!(py, "reason": reason, "message": &it.message))
        }
        other => return Err(unknown(other)),
    })
}

fn evaluation<'py>(py: Python<'py>, it: &Evaluation) -> Dict<'py> {
    let winner = if it.grundy == 0 {
        "WINNER_SECOND"
    } else {
        "WINNER_FIRST"
    };
    let dict = dict!(py, "winner": winner, "grundy": it.grundy);
    if let Some(best) = &it.best_move {
        dict.set_item("best_move", chosen(py, best)?)?;
    }
    if let Some(verdict) = &it.check {
        dict.set_item("check", check(py, verdict)?)?;
    }
    if let Some(count) = it.winning_move_count {
        let moves = it.winning_moves.iter().map(|it| chosen(py, it));
        dict.set_item("winning_move_count", count)?;
        dict.set_item("winning_moves", moves.collect::<PyResult<Vec<_>>>()?)?;
    }
    Ok(dict)
}

fn check<'py>(py: Python<'py>, verdict: &Verdict) -> Dict<'py> {
    Ok(match verdict {
        Verdict::Winning => dict!(py, "verdict": "VERDICT_WINNING", "grundy_after": 0),
        Verdict::Losing(after) => dict!(py, "verdict": "VERDICT_LOSING", "grundy_after": after),
        Verdict::Illegal(reason) => dict!(py, "verdict": "VERDICT_ILLEGAL", "reason": reason),
        other => return Err(unknown(other)),
    })
}

fn chosen<'py>(py: Python<'py>, it: &Move) -> Dict<'py> {
    let dict = match &it.action {
        Action::Toggle(r) => {
            dict!(py, "toggle": dict!(py, "top": r.top, "left": r.left, "bottom": r.bottom, "right": r.right))
        }
        Action::Remove(count) => dict!(py, "remove": count),
        Action::Turn(turn) => {
            let axis = |axis: grundy::AxisTurn| -> Dict<'py> {
                Ok(match axis.as_run() {
                    Some(run) => dict!(py, "first": run.start(), "last": run.end()),
                    None => dict!(py, "coins": axis.as_coins()),
                })
            };
            dict!(py, "turn": dict!(py, "axes": turn.axes().map(axis).collect::<PyResult<Vec<_>>>()?))
        }
        Action::Split(count, part) => dict!(py, "split": dict!(py, "remove": count, "part": part)),
        other => return Err(unknown(other)),
    };
    if let Some(game) = it.game {
        dict.set_item("game", game)?;
    }
    Ok(dict)
}

/// The library's enums can grow.
fn unknown(it: &impl std::fmt::Debug) -> PyErr {
    PyNotImplementedError::new_err(format!("{it:?} has no form in Python"))
}
