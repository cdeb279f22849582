use super::form::{Form, MoveForm};
use super::marker::Marker;
use super::{ColumnKind, take};
use crate::games::digits_duel::{self, Duel};
use crate::games::{Bound, GameKind, Refusal, Work};
use crate::nimber::{Field, Word};
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Wants};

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

    fn costs(&self, wants: Wants) -> impl Iterator<Item = (usize, Cost)> {
        let width = size_of::<W>() as u64;
        let value = Cost {
            nanos: if wants == Wants::default() { 2 } else { 30 },
            request: width,
            ..Cost::default()
        };
        std::iter::once((
            self.len(),
            value.and(wants.census_cost(|| Bound::ONE_MOVE, width)),
        ))
    }

    fn split_off(&mut self, count: usize) -> Self {
        Self(take(&mut self.0, count))
    }

    fn values(&self, field: &Field, _: Work, out: &mut [W]) -> Result<(), Refusal> {
        digits_duel::values(field, self.0, out);
        Ok(())
    }

    fn play(&self, marker: &mut Marker) -> Result<(), Refusal> {
        marker.mark_all(self.0.iter().map(|n| Ok(Duel(n.get()))))
    }
}
