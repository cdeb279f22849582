//! `eval` as a whole process, beside serde_json alone.

use std::fmt::Write as _;
use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use grundy::Rectoggle;
use serde_json::{Value, json};

use crate::load::Rig;
use crate::measure::{Files, Sample, compare};
use crate::report::{Table, rate};
use crate::support::process::grundy;
use crate::support::reference;
use crate::work;

pub fn eval(_: &Rig) -> String {
    let mut table = Table::new("Lines | Lines/s | MB/s | serde_json's MB/s | Ratio of times");
    let rng = &mut Rng::with_seed(1);
    let duel = |n| (json!({"digitsDuel": {"n": n}}), reference::duel(n));
    let duels = (0..1_000_000).map(|_| duel(rng.u64(..500_000))).collect();
    let boards = work::judge_boards(rng, 10_000, 200);
    let written = |number: fn(&u64) -> Value| boards.iter().map(|it| board(it, number)).collect();
    let files: [(_, Vec<(Value, u64)>); 3] = [
        ("A million duels", duels),
        ("10,000 boards of 200 LEDs", written(|&n| n.into())),
        (
            "The same with quoted numbers",
            written(|n| n.to_string().into()),
        ),
    ];
    for (name, lines) in files {
        let (count, mut input, mut expected) = (lines.len(), String::new(), String::new());
        for (query, value) in lines {
            let winner = if value == 0 { "SECOND" } else { "FIRST" };
            let evaluation = format!(r#"{{"winner":"WINNER_{winner}","grundy":"{value}"}}"#);
            writeln!(input, "{query}").unwrap();
            writeln!(expected, r#"{{"evaluation":{evaluation}}}"#).unwrap();
        }
        let files = Files::new(&input);
        let found = compare(
            || files.time(&mut grundy(&["eval"]), &expected),
            || parse(&input),
        );
        let megabytes = |run: Sample| format!("{:.0}", 1e3 * input.len() as f64 / run.wall);
        table.row([
            name,
            &rate(found.subject.wall / count as f64),
            &megabytes(found.subject),
            &megabytes(found.baseline),
            &format!("**{:.2}**", found.time_ratio),
        ]);
    }
    table.finish()
}

fn board(board: &Rectoggle, number: fn(&u64) -> Value) -> (Value, u64) {
    let query = json!({"rectoggle": {
        "ledRows": Value::from_iter(board.led_rows.iter().map(number)),
        "ledCols": Value::from_iter(board.led_cols.iter().map(number)),
        "maxRows": number(&board.max_rows),
        "maxCols": number(&board.max_cols),
    }});
    (query, reference::board(board))
}

fn parse(input: &str) -> Sample {
    let start = Instant::now();
    for line in input.lines() {
        black_box(serde_json::from_str::<Value>(line).unwrap());
    }
    Sample::new(start.elapsed(), start.elapsed(), 1)
}
