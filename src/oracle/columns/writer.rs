//! Writes the labels that need a position, one game after another.

use super::form::MoveForm;
use super::numbers::Slice;
use super::{Labels, Outputs};
use crate::games::{Move, Position, Refusal, Sum, Term, Wins, Work};
use crate::nimber::Arithmetic;

pub struct LabelWriter<'a> {
    pub math: &'a Arithmetic<'a>,
    pub work: Work,
    pub outputs: Outputs,
    pub form: MoveForm,
    pub checks: Option<Slice<'a>>,
    pub labels: &'a mut Labels,
}

impl LabelWriter<'_> {
    /// Writes every label of each game.
    pub fn write_all<P: Position>(
        &mut self,
        games: impl Iterator<Item = Result<P, Refusal>>,
    ) -> Result<(), Refusal> {
        games.enumerate().try_for_each(|(index, game)| {
            let term = Term::new(self.math, game?);
            let game = Sum::lone(&term);
            self.write(index, &game);
            self.find_wins(&game).map_err(|bad| bad.at(index))
        })
    }

    /// Writes every label but the winning moves.
    #[inline]
    pub fn write(&mut self, index: usize, game: &Sum<impl Position>) {
        let labels = &mut *self.labels;
        if self.outputs.values {
            labels.values.push(game.value);
        }
        if self.outputs.winners {
            labels.winners.push(game.value != 0);
        }
        if self.outputs.best_moves {
            match game.best_move(self.math) {
                Some(best) => self.form.write(best.action, &mut labels.best_moves),
                None => labels.best_moves.extend(self.form.none()),
            }
        }
        if let Some(checks) = self.checks {
            let chosen = Move::new(self.form.read(checks, index));
            let (verdict, after) = match game.value_after(self.math, chosen) {
                Ok(0) => (Labels::WINNING, 0),
                Ok(after) => (Labels::LOSING, after),
                Err(_) => (Labels::ILLEGAL, 0),
            };
            labels.verdicts.push(verdict);
            labels.values_after.push(after);
        }
    }

    pub fn find_wins(&mut self, game: &Sum<impl Position>) -> Result<(), Refusal> {
        let Some(most) = self.outputs.winning_moves else {
            return Ok(());
        };
        let mut list = |_, action| self.form.write(action, &mut self.labels.winning_moves);
        let mut wins = Wins::new(self.work, most, &mut list);
        game.find_wins(self.math, &mut wins)?;
        let (count, counts) = (wins.count, &mut self.labels.winning_move_counts);
        if !counts.fits(count) {
            let width = counts.width();
            let message = format!("its {count} winning moves cannot be counted at width {width}");
            return Err(Refusal::over_limit(message));
        }
        counts.push(count);
        Ok(())
    }
}
