use super::{ColumnKind, Cost, check_len, take};
use crate::games::Refusal;
use crate::nimber::{Field, Word};
use crate::oracle::query::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Products<'a, W> {
    pub a: &'a [W],
    pub b: &'a [W],
}

impl<'a, W> Products<'a, W> {
    pub fn new(a: &'a [W], b: &'a [W]) -> Result<Self, Refusal> {
        check_len("b", b, "a has", a.len() as u128).map(|()| Self { a, b })
    }
}

impl<W: Word> ColumnKind<W> for Products<'_, W> {
    const KIND: Kind = Kind::Nimber;

    fn len(&self) -> usize {
        self.a.len()
    }

    fn costs(&self) -> impl Iterator<Item = (usize, Cost)> {
        let cost = Cost {
            nanos: 6,
            ..Cost::value::<W>()
        };
        std::iter::once((self.len(), cost))
    }

    fn split_off(&mut self, count: usize) -> Self {
        let (a, b) = (take(&mut self.a, count), take(&mut self.b, count));
        Self { a, b }
    }

    fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal> {
        field.products(self.a, self.b, out);
        Ok(())
    }
}
