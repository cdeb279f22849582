//! How well and how quickly the strong style plays on 8 by 8 boards with limits of 4.

use grundy::{Columns, GridShape, Oracle, Outputs, Query, Rectoggle, Sampler, Style};

use crate::load::Rig;
use crate::measure::{compare, in_process};
use crate::report::{Table, time};
use crate::support::reference;

const GAMES: u64 = 200;

fn board(bits: &[u8]) -> Rectoggle {
    let lit = (0..64).filter(|&cell| bits[cell as usize / 8] << (cell % 8) >= 128);
    Rectoggle::new(lit.map(|cell| (cell / 8, cell % 8)), 4, 4)
}

pub fn play(_: &Rig) -> String {
    let (oracle, shape) = (Oracle::default(), GridShape::new(8, 8, 4, 4).unwrap());
    let sample = |count, lost| -> Vec<Vec<u8>> {
        Sampler::new(count, 1)
            .with_losing_share(lost)
            .grids(shape)
            .unwrap()
            .flatten()
            .collect()
    };
    let after = |style, query: &Query| {
        let answer = oracle
            .clone()
            .with_after(true)
            .with_style(style)
            .evaluate(query);
        answer.evaluation().unwrap().after.clone().map(Query::sum)
    };
    let mean = |lost, measure: &dyn Fn(Query) -> u64| {
        let total: u64 = sample(GAMES, lost)
            .iter()
            .map(|bits| measure(board(bits).into()))
            .sum();
        format!("{:.1}", total as f64 / GAMES as f64)
    };
    let [lengths, replies] = [0.0, 1.0].map(|lost| {
        [Style::Plain, Style::Strong].map(|style| {
            mean(lost, &|mut query| {
                if lost == 1.0 {
                    let counted = oracle
                        .clone()
                        .with_winning_moves(Some(0))
                        .evaluate(&after(style, &query).unwrap());
                    return counted.evaluation().unwrap().winning_move_count.unwrap();
                }
                let styles = [style, Style::Plain].into_iter().cycle();
                let moves = styles
                    .map_while(|style| after(style, &query).map(|next| query = next))
                    .count();
                assert_eq!(moves % 2, 1);
                moves as u64
            })
        })
    });
    let mut quality = Table::new("Mean of 200 boards | Plain | Strong");
    quality.row([
        "Moves in a game, when the winner plays so against a plain loser",
        &lengths[0],
        &format!("**{}**", lengths[1]),
    ]);
    quality.row([
        "Winning replies that a loser leaves",
        &replies[0],
        &format!("**{}**", replies[1]),
    ]);

    let mut speed = Table::new("In grid columns | A board | Beside listing every winning move");
    let (won, lost) = (sample(10_000, 0.0).concat(), sample(10_000, 1.0).concat());
    let label = |bits, outputs| {
        oracle
            .label(Columns::grids(shape, bits).unwrap(), outputs)
            .unwrap()
    };
    for (name, bits) in [
        ("A strong winning move", &won),
        ("A strong move in a lost position", &lost),
    ] {
        let strong = || {
            label(
                bits,
                Outputs::new().with_best_moves().with_style(Style::Strong),
            )
        };
        let expected = strong();
        for (bits, sides) in bits
            .chunks(8)
            .zip(expected.best_moves.as_bytes().as_chunks::<4>().0)
        {
            let (mut board, [top, left, bottom, right]) = (board(bits), sides.map(u64::from));
            let was_won = reference::board(&board) != 0;
            board
                .toggled
                .push(grundy::Rectangle::new(top, left, bottom, right));
            assert_eq!(reference::board(&board) == 0, was_won);
        }
        let listing = || label(&won, Outputs::new().with_winning_moves(u32::MAX));
        let found = compare(
            || in_process(10_000, strong, |labels| assert!(labels == expected)),
            || {
                in_process(10_000, listing, |labels| {
                    assert!(labels.winning_moves.len() > 40_000)
                })
            },
        );
        speed.row([
            name,
            &time(found.subject.wall),
            &format!("**{:.2}**", found.time_ratio),
        ]);
    }
    quality.finish() + "\n" + &speed.finish()
}
