use super::form::Form;

use super::{ColumnKind, check_len, take};
use crate::games::{Refusal, Work};
use crate::nimber::Word;
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};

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
    fn kind(&self) -> Kind {
        Kind::Nimber
    }

    fn len(&self) -> usize {
        self.a.len()
    }

    fn form(&self) -> Form {
        Form::like::<W>(None)
    }

    fn costs(&self, _: Outputs) -> impl Iterator<Item = (usize, Cost)> {
        let cost = Cost {
            nanos: 6,
            request: 2 * size_of::<W>() as u64,
            ..Cost::default()
        };
        std::iter::once((self.len(), cost))
    }

    fn split_off(&mut self, count: usize) -> Self {
        let (a, b) = (take(&mut self.a, count), take(&mut self.b, count));
        Self { a, b }
    }

    fn values(&self, work: &mut Work, out: &mut [W]) -> Result<usize, Refusal> {
        work.math.products(self.a, self.b, out);
        Ok(self.len())
    }
}
