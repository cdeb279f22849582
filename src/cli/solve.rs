use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::backend::{self, Backend, BackendArgs};
use super::draw::Screen;
use super::input::counted::Counted;
use super::input::rectoggle::{Case, Cases};
use super::input::{Text, error_at};
use super::{Failure, pipeline};
use crate::{Evaluation, Game, Query};

#[derive(Args)]
#[command(after_help = "\
Examples:
  echo 3 1 2 4 | grundy solve digits-duel
  echo '{1,2} {3,1} 4 7' | grundy solve rectoggle --explain
  grundy solve nim-product pairs.txt > products.txt

A Rectoggle list is {1,2} or [1, 2] or its length and then its entries, up to 500000 of them.
Examples pasted from the statement work: `0)` opens a case, and `Returns:` ends it.")]
pub struct Solve {
    /// Whose input it is
    problem: Problem,

    /// The judge's input [default: standard input]
    file: Option<PathBuf>,

    /// Follow each answer with the value and the best move, and draw the board
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Problem {
    /// T, then T numbers. Prints `mastermei` or `the greatest`
    DigitsDuel,
    /// Any number of cases: rows, columns, max rows, max columns. Prints 1 or 2
    Rectoggle,
    /// T, then T pairs. Prints each product
    NimProduct,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let backend = self.backend.open()?;
        let (text, _progress) = Text::open(self.file.as_deref())?;
        match (self.problem, self.explain) {
            (Problem::DigitsDuel, false) => duels(text, backend),
            (Problem::DigitsDuel, true) => explained_duels(text, backend),
            (Problem::Rectoggle, explain) => boards(text, backend, explain),
            (Problem::NimProduct, explain) => products(text, backend, explain),
        }
    }
}

fn duel_winner(value: u64) -> &'static str {
    if value == 0 {
        "the greatest\n"
    } else {
        "mastermei\n"
    }
}

fn duels(text: Text, backend: Backend) -> Result<(), Failure> {
    pipeline::run(
        Counted::<1>::new(text)?,
        move |batch| backend.duel_values(batch.into_flattened()),
        |pending, out| {
            for value in pending()? {
                out.extend_from_slice(duel_winner(value).as_bytes());
            }
            Ok(())
        },
    )
}

fn explained_duels(text: Text, backend: Backend) -> Result<(), Failure> {
    pipeline::run(
        Counted::<1>::new(text)?,
        move |batch| {
            let queries = batch.iter().map(|&[n]| Query::digits_duel(n));
            (backend.answers(queries.collect(), true), batch)
        },
        |(pending, batch), out| {
            for (answer, [n]) in pending()?.iter().zip(batch) {
                let evaluation = backend::evaluation(answer)?;
                out.extend_from_slice(duel_winner(evaluation.grundy).as_bytes());
                out.extend_from_slice(explain(&Game::DigitsDuel(n), evaluation).as_bytes());
            }
            Ok(())
        },
    )
}

fn boards(text: Text, backend: Backend, explained: bool) -> Result<(), Failure> {
    let (name, screen) = (text.name.clone(), Screen::detect());
    pipeline::run(
        Cases(text),
        move |batch| {
            let queries = batch.iter().map(|case| case.board.clone().into());
            (backend.answers(queries.collect(), explained), batch)
        },
        |(pending, batch), out| {
            for (answer, Case { line, board }) in pending()?.iter().zip(batch) {
                // A judge's output has no way to say "refused", so a bad case ends the run.
                let value = answer.value().map_err(|bad| error_at(&name, line, bad))?;
                out.extend_from_slice(if value == 0 { b"2\n" } else { b"1\n" });
                if explained {
                    let evaluation = backend::evaluation(answer)?;
                    let picture = screen.board(&board, None, evaluation.best_move);
                    let words = explain(&board.into(), evaluation);
                    out.extend_from_slice((words + &picture).as_bytes());
                }
            }
            Ok(())
        },
    )
}

fn products(text: Text, backend: Backend, explained: bool) -> Result<(), Failure> {
    pipeline::run(
        Counted::<2>::new(text)?,
        move |batch| (explained.then(|| batch.clone()), backend.products(batch)),
        |(pairs, pending), out| {
            let mut digits = itoa::Buffer::new();
            for (index, product) in pending()?.into_iter().enumerate() {
                out.extend_from_slice(digits.format(product).as_bytes());
                out.push(b'\n');
                if let Some([a, b]) = pairs.as_ref().map(|pairs| pairs[index]) {
                    let words = format!("  The nim product of {a} and {b} is {product}.\n");
                    out.extend_from_slice(words.as_bytes());
                }
            }
            Ok(())
        },
    )
}

fn explain(game: &Game, evaluation: &Evaluation) -> String {
    let value = evaluation.grundy;
    let winner = if value == 0 { "second" } else { "first" };
    let advice = match evaluation.best_move.map(|best| game.words(best.action)) {
        None => "There is no move to make".to_owned(),
        Some(best) if value == 0 => format!("Every move loses. The smallest: {best}"),
        Some(best) => format!("Best move: {best}"),
    };
    format!("  The value is {value}, so the {winner} player wins.\n  {advice}.\n")
}
