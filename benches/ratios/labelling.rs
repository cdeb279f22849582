//! Whole labelling jobs, and what the compact columns gain.

use std::fmt::Write as _;

use fastrand::Rng;
use grundy::{Columns, GridShape, Oracle, Outputs, Rectoggle};

use crate::load::Rig;
use crate::measure::{Comparison, Files, compare, in_process, thrice};
use crate::report::{Table, time};
use crate::rows::evaluations;
use crate::support::messages::{self, Exchange, pb};
use crate::support::process::grundy;
use crate::support::raw::{self, framed};
use crate::support::{grids, random, reference};
use crate::work::{self, several};

pub fn ratios(rig: &Rig) -> String {
    let mut table = Table::new("Through a server | Time | Beside | Time | Times as fast");
    let served = |subject: Vec<Exchange>, baseline: Vec<Exchange>| {
        compare(
            || rig.on_product(raw::COLUMNS, &subject, 1),
            || rig.on_product(raw::COLUMNS, &baseline, 1),
        )
    };
    let listed =
        |rng: &mut Rng, count| messages::board_columns(4, &grids::random(rng, shape(), count).0);
    for (name, beside, found) in [
        (
            "The value of an 8 by 8 grid",
            "the same board as listed LEDs",
            served(several(32_768, grid_values), several(1024, listed)),
        ),
        (
            "The winner of a duel",
            "its value",
            served(several(65_536, duel_winners), several(65_536, work::duels)),
        ),
        (
            "`solve digits-duel`, 5 million cases",
            "in process",
            solve(rig),
        ),
    ] {
        let ratio = format!("**{:.2}**", 1.0 / found.time_ratio);
        table.row([
            name,
            &time(found.subject.wall),
            beside,
            &time(found.baseline.wall),
            &ratio,
        ]);
    }
    table.finish()
}

fn shape() -> GridShape {
    GridShape::new(8, 8, 4, 4).unwrap()
}

fn labelled(
    request: pb::EvaluateColumnsRequest,
    outputs: pb::Outputs,
    labels: pb::Labels,
) -> Exchange {
    Exchange {
        queries: request.count as usize,
        response: framed(&pb::EvaluateColumnsResponse {
            batch_id: request.batch_id,
            kind: Some(pb::evaluate_columns_response::Kind::Labels(labels)),
        }),
        request: framed(&pb::EvaluateColumnsRequest {
            outputs: Some(outputs),
            ..request
        }),
    }
}

fn grid_values(rng: &mut Rng, count: usize) -> Exchange {
    let (boards, bits) = grids::random(rng, shape(), count);
    let grid = pb::GridColumns {
        rows: 8,
        cols: 8,
        max_rows: 4,
        max_cols: 4,
        bits: bits.into(),
    };
    let data = messages::column(1, boards.iter().map(reference::board));
    labelled(
        messages::columns_request(0, count, pb::evaluate_columns_request::Kind::Grid(grid)),
        pb::Outputs {
            values: true,
            ..Default::default()
        },
        pb::Labels {
            values: Some(pb::Column { width: 1, data }),
            ..Default::default()
        },
    )
}

fn duel_winners(rng: &mut Rng, count: usize) -> Exchange {
    let n: Vec<_> = (0..count).map(|_| rng.u64(..500_000)).collect();
    let byte = |n: &[u64]| {
        n.iter()
            .fold(0, |byte, &n| 2 * byte + u8::from(reference::duel(n) != 0))
    };
    let duels = pb::DigitsDuelColumns {
        n: messages::column(4, n.clone()),
    };
    labelled(
        messages::columns_request(
            4,
            count,
            pb::evaluate_columns_request::Kind::DigitsDuel(duels),
        ),
        pb::Outputs {
            winners: true,
            ..Default::default()
        },
        pb::Labels {
            winners: n.chunks(8).map(byte).collect(),
            ..Default::default()
        },
    )
}

fn solve(rig: &Rig) -> Comparison {
    let (mut rng, mut input, mut expected) =
        (Rng::with_seed(1), "5000000\n".to_owned(), String::new());
    for n in (0..5_000_000).map(|_| rng.u64(1..=500_000)) {
        writeln!(input, "{n}").unwrap();
        expected += if reference::duel(n) == 0 {
            "the greatest\n"
        } else {
            "mastermei\n"
        };
    }
    let files = Files::new(&input);
    compare(
        || {
            files.time(
                &mut grundy(&["solve", "digits-duel", "--server", &rig.product.address]),
                &expected,
            )
        },
        || files.time(&mut grundy(&["solve", "digits-duel"]), &expected),
    )
}

pub fn winning_moves(_: &Rig) -> String {
    let (rng, mut table) = (
        &mut Rng::with_seed(1),
        Table::new("In process | A board | Winning moves"),
    );
    let (boards, bits) = grids::random(rng, shape(), 10_000);
    let (grids, outputs) = (
        Columns::grids(shape(), &bits).unwrap(),
        Outputs::new().with_winning_moves(u32::MAX),
    );
    let expected = Oracle::default().label(grids, outputs).unwrap();
    let mut sides = expected.winning_moves.iter();
    for (board, count) in boards.iter().zip(expected.winning_move_counts.iter()) {
        for _ in 0..count {
            let [top, left, bottom, right] = std::array::from_fn(|_| sides.next().unwrap());
            assert!(wins(
                board,
                grundy::Rectangle::new(top, left, bottom, right)
            ));
        }
    }
    let label = || Oracle::default().label(grids, outputs).unwrap();
    let each = thrice(|| in_process(boards.len(), label, |found| assert!(found == expected)));
    let mean = expected.winning_moves.len() / 4 / boards.len();
    table.row([
        "8 by 8 grids with limits of 4, every move listed",
        &time(each.wall),
        &mean.to_string(),
    ]);

    let mut board = random::judge_board(rng, 200);
    (board.max_rows, board.max_cols) = (100_000, 100_000);
    let oracle = Oracle::default()
        .with_moves(true)
        .with_winning_moves(Some(0));
    let count = oracle
        .evaluate(&board.clone().into())
        .evaluation()
        .unwrap()
        .winning_move_count;
    let each = thrice(evaluations(&oracle, &[board]));
    let count = crate::report::grouped(count.unwrap() as usize);
    table.row([
        "200 LEDs with limits of 100,000, counted",
        &time(each.wall),
        &count,
    ]);
    table.finish()
}

fn wins(board: &Rectoggle, chosen: grundy::Rectangle) -> bool {
    let mut next = board.clone();
    next.toggled.push(chosen);
    reference::is_legal(board, chosen) && reference::board(&next) == 0
}
