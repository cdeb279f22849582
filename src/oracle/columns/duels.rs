use super::form::{Form, MoveForm};
use super::writer::LabelWriter;
use super::{ColumnKind, take};
use crate::games::digits_duel::{self, Duel};
use crate::games::{Bound, GameKind, Refusal, Work};
use crate::nimber::Word;
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};

#[derive(Clone, Copy, Debug)]
pub struct Duels<'a, W>(pub &'a [W]);

impl<W: Word> ColumnKind<W> for Duels<'_, W> {
    fn kind(&self) -> Kind {
        Kind::Game(GameKind::DigitsDuel)
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn form(&self) -> Form {
        Form {
            count_width: 1,
            ..Form::like::<W>(Some(MoveForm::Removal))
        }
    }

    fn costs(&self, outputs: Outputs) -> impl Iterator<Item = (usize, Cost)> {
        let width = size_of::<W>() as u64;
        let value = Cost {
            nanos: if outputs.has_moves() { 30 } else { 2 },
            request: width,
            ..Cost::default()
        };
        std::iter::once((
            self.len(),
            value.and(outputs.wins_cost(|| Bound::ONE_MOVE, width)),
        ))
    }

    fn split_off(&mut self, count: usize) -> Self {
        Self(take(&mut self.0, count))
    }

    fn values(&self, work: &mut Work, out: &mut [W]) -> Result<usize, Refusal> {
        digits_duel::values(&work.math, self.0, out);
        Ok(self.len())
    }

    fn play(&self, writer: &mut LabelWriter) -> Result<(), Refusal> {
        writer.write_all(self.0, |_, n| Ok(Duel(n.get())))
    }
}
