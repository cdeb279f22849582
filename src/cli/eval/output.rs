//! Messages as JSON Lines, in the form that pbjson derives from the proto.

use std::sync::LazyLock;

use crate::cli::Failure;
use crate::{Answer, Evaluation};

pub fn write_line(value: &impl serde::Serialize, out: &mut Vec<u8>) -> Result<(), Failure> {
    // Fails only on an enum value from a later release's server.
    let start = out.len();
    serde_json::to_writer(&mut *out, value).map_err(|error| {
        out.truncate(start);
        Failure::Answer(error.to_string())
    })?;
    out.push(b'\n');
    Ok(())
}

/// Most answers are only a value. Their lines differ in one number, so the rest is written once.
pub fn write_answer(answer: Answer, out: &mut Vec<u8>) -> Result<(), Failure> {
    static AROUND: LazyLock<[[String; 2]; 2]> = LazyLock::new(|| [0, 1].map(text_around));
    match answer {
        Answer::Evaluation(ref found @ Evaluation { grundy, .. })
            if *found == Evaluation::of(grundy) =>
        {
            let [before, after] = &AROUND[usize::from(grundy != 0)];
            out.extend_from_slice(before.as_bytes());
            out.extend_from_slice(itoa::Buffer::new().format(grundy).as_bytes());
            out.extend_from_slice(after.as_bytes());
            Ok(())
        }
        _ => write_line(&answer.into_message(), out),
    }
}

/// What stands before and after the number, in the line of an answer that is only this value.
fn text_around(grundy: u64) -> [String; 2] {
    let answer = Answer::Evaluation(Evaluation::of(grundy));
    let line = serde_json::to_string(&answer.into_message()).expect("its enums are ours");
    let (before, after) = (line.split_once(&grundy.to_string())).expect("it has its value");
    [before.to_owned(), format!("{after}\n")]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Oracle};

    #[test]
    fn a_bare_value_is_written_as_pbjson_writes_it() {
        for value in [0, 1, 10, 101, 1 << 53, u64::MAX] {
            let answer = Oracle::default().evaluate(&Game::NimHeap(value).into());
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            write_answer(answer.clone(), &mut found).unwrap();
            write_line(&answer.into_message(), &mut expected).unwrap();
            assert_eq!(found, expected);
        }
    }
}
