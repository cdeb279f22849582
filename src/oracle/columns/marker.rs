//! Writes the labels that need a position, one game after another.

use super::form::MoveForm;
use super::numbers::Slice;
use super::{Labels, Outputs};
use crate::games::{Census, Move, Position, Refusal, Sum, Term, Work};
use crate::nimber::Field;

pub struct Marker<'a> {
    pub field: &'a Field<'a>,
    pub work: Work,
    pub outputs: Outputs,
    pub form: MoveForm,
    pub checks: Option<Slice<'a>>,
    pub labels: &'a mut Labels,
}

impl Marker<'_> {
    /// Writes every label of each game.
    pub fn mark_all<P: Position>(
        &mut self,
        games: impl Iterator<Item = Result<P, Refusal>>,
    ) -> Result<(), Refusal> {
        games.enumerate().try_for_each(|(index, game)| {
            let term = Term::new(self.field, game?);
            let game = Sum::lone(&term);
            self.mark(index, &game);
            self.census(&game).map_err(|bad| bad.at(index))
        })
    }

    /// Writes every label but the winning moves.
    #[inline]
    pub fn mark(&mut self, index: usize, game: &Sum<impl Position>) {
        let labels = &mut *self.labels;
        if self.outputs.values {
            labels.values.push(game.value);
        }
        if self.outputs.winners {
            labels.winners.push(game.value != 0);
        }
        if self.outputs.moves.best_move {
            match game.best_move(self.field) {
                Some(best) => self.form.write(best.action, &mut labels.best_moves),
                None => labels.best_moves.extend(self.form.none()),
            }
        }
        if let Some(checks) = self.checks {
            let chosen = Move::new(self.form.read(checks, index));
            let (verdict, after) = match game.value_after(self.field, chosen) {
                Ok(0) => (Labels::WINNING, 0),
                Ok(after) => (Labels::LOSING, after),
                Err(_) => (Labels::ILLEGAL, 0),
            };
            labels.verdicts.push(verdict);
            labels.values_after.push(after);
        }
    }

    pub fn census(&mut self, game: &Sum<impl Position>) -> Result<(), Refusal> {
        let Some(most) = self.outputs.moves.winning_moves else {
            return Ok(());
        };
        let mut list = |_, action| self.form.write(action, &mut self.labels.winning_moves);
        let mut census = Census::new(self.work, most, &mut list);
        game.census(self.field, &mut census)?;
        let (count, counts) = (census.count, &mut self.labels.winning_move_counts);
        if !counts.fits(count) {
            let width = counts.width();
            let message = format!("its {count} winning moves cannot be counted at width {width}");
            return Err(Refusal::over_limit(message));
        }
        counts.push(count);
        Ok(())
    }
}
