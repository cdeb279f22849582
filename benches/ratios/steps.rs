//! What a step of the meter takes, over the costliest work of every game.

use std::time::{Duration, Instant};

use grundy::Oracle;
use grundy::internal::{games, metered};

use crate::load::Rig;
use crate::report::{Table, time};
use crate::support::costly;

/// Less work than this is too short to time.
const SHORT: Duration = Duration::from_millis(2);

pub fn worst(_: &Rig) -> String {
    let mut table =
        Table::new("Game | Its dearest step | In the | Longest stretch that cannot be stopped");
    // Another limit starts with an empty cache.
    let mut limits = Oracle::DEFAULT_WORK_LIMIT..;
    let cases = costly::cases(Oracle::DEFAULT_WORK_LIMIT);
    for game in games() {
        let (mut dearest, mut stretch) = ((0.0, String::new()), Duration::ZERO);
        for case in cases.iter().filter(|case| case.game == game) {
            for (output, outputs) in costly::outputs() {
                let oracle = Oracle::default().with_work_limit(limits.next().unwrap());
                let (start, mut last) = (Instant::now(), Instant::now());
                let (answers, steps) =
                    metered(&oracle, outputs, std::slice::from_ref(&case.query), |_| {
                        stretch =
                            stretch.max(std::mem::replace(&mut last, Instant::now()).elapsed());
                        true
                    });
                let (all, each) = (
                    start.elapsed(),
                    start.elapsed().as_nanos() as f64 / steps as f64,
                );
                stretch = stretch.max(last.elapsed());
                assert_eq!(answers.len(), 1);
                if all > SHORT && each > dearest.0 {
                    dearest = (each, format!("{output} of {}", case.name));
                }
            }
        }
        table.row([
            &format!("`{game}`"),
            &format!("**{}**", time(dearest.0)),
            &dearest.1,
            &time(stretch.as_nanos() as f64),
        ]);
    }
    table.finish()
}
