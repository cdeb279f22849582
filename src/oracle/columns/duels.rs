use super::{ColumnKind, Cost, take};
use crate::games::{GameKind, Refusal, digits_duel};
use crate::nimber::{Field, Word};
use crate::oracle::query::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Duels<'a, W>(pub &'a [W]);

impl<W: Word> ColumnKind<W> for Duels<'_, W> {
    const KIND: Kind = Kind::Game(GameKind::DigitsDuel);

    fn len(&self) -> usize {
        self.0.len()
    }

    fn costs(&self) -> impl Iterator<Item = (usize, Cost)> {
        let cost = Cost {
            nanos: 2,
            ..Cost::value::<W>()
        };
        std::iter::once((self.len(), cost))
    }

    fn split_off(&mut self, count: usize) -> Self {
        Self(take(&mut self.0, count))
    }

    fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal> {
        digits_duel::values(field, self.0, out);
        Ok(())
    }
}
