//! Writes the labels that need a position, one game after another. A game whose work ends early
//! leaves none.

use super::Labels;
use super::form::MoveForm;
use super::numbers::Slice;
use crate::games::{Move, Position, Refusal, Sum, Term, Wins, Work};
use crate::meter::Halt;
use crate::oracle::Outputs;

pub struct LabelWriter<'a, 'w> {
    pub work: &'a mut Work<'w>,
    pub outputs: Outputs,
    pub form: MoveForm,
    pub checks: Option<Slice<'a>>,
    pub labels: &'a mut Labels,
}

impl<'w> LabelWriter<'_, 'w> {
    /// Writes every label of each game.
    pub fn write_all<T, P: Position>(
        &mut self,
        games: impl IntoIterator<Item = T>,
        validate: impl Fn(&mut Work<'w>, T) -> Result<P, Refusal>,
    ) -> Result<(), Refusal> {
        for (index, game) in games.into_iter().enumerate() {
            let listed = self.labels.winning_moves.bytes.len();
            let written = validate(self.work, game).and_then(|position| {
                let term = Term::new(position, self.work);
                let count = self.list_wins(&Sum::lone(&term))?;
                self.write(index, &Sum::lone(&term))?;
                count.inspect(|&count| self.labels.winning_move_counts.push(count));
                Ok(())
            });
            if let Err(refusal) = written {
                self.labels.winning_moves.bytes.truncate(listed);
                return Err(refusal.at(index));
            }
            self.work.meter.finish(1, 50)?;
        }
        Ok(())
    }

    /// Writes every label but those of the winning moves.
    #[inline(always)]
    pub fn write(&mut self, index: usize, game: &Sum<impl Position>) -> Result<(), Halt> {
        let best = self
            .outputs
            .best_moves
            .then(|| game.best_move(self.work, self.outputs.style))
            .transpose()?;
        let chosen = self
            .checks
            .map(|checks| Move::new(self.form.read(checks, index)));
        let verdict = chosen
            .map(|chosen| game.judge(self.work, chosen))
            .transpose()?;

        let labels = &mut *self.labels;
        if self.outputs.values {
            labels.values.push(game.value);
        }
        if self.outputs.winners {
            labels.winners.push(game.value != 0);
        }
        match best {
            Some(Some(best)) => self.form.write(best.action, &mut labels.best_moves),
            Some(None) => labels.best_moves.extend(self.form.none()),
            None => {}
        }
        if let Some(verdict) = verdict {
            let (verdict, after) = match verdict {
                Ok(0) => (Labels::WINNING, 0),
                Ok(after) => (Labels::LOSING, after),
                Err(_) => (Labels::ILLEGAL, 0),
            };
            labels.verdicts.push(verdict);
            labels.values_after.push(after);
        }
        Ok(())
    }

    /// Gives their count, if that is asked for.
    fn list_wins(&mut self, game: &Sum<impl Position>) -> Result<Option<u64>, Refusal> {
        let Some(most) = self.outputs.winning_moves else {
            return Ok(None);
        };
        let moves = &mut self.labels.winning_moves;
        let mut list = |_, action| {
            (moves.reserve(self.form.none().len())).map(|()| self.form.write(action, moves))
        };
        let mut wins = Wins::new(most, &mut list);
        game.find_wins(self.work, &mut wins)?;
        let (count, counts) = (wins.count, &self.labels.winning_move_counts);
        if !counts.fits(count) {
            let width = counts.width();
            let message = format!("its {count} winning moves cannot be counted at width {width}");
            return Err(Refusal::over_limit(message));
        }
        Ok(Some(count))
    }
}
