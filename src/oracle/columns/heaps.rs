use std::rc::Rc;

use super::form::{Form, MoveForm};
use super::marker::Marker;
use super::{ColumnKind, take};
use crate::games::heap::{self, Pile, Resolved};
use crate::games::{GameKind, Refusal, Work};
use crate::nimber::{Field, Word};
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Wants};

#[derive(Clone, Copy, Debug)]
pub struct Heaps<'a, W> {
    pub rule: &'a str,
    pub sizes: &'a [W],
}

impl<'a, W: Word> Heaps<'a, W> {
    pub fn new(rule: &'a str, sizes: &'a [W]) -> Result<Self, Refusal> {
        heap::parse(rule).map(|_| Self { rule, sizes })
    }

    #[inline(always)]
    fn resolve<'f>(&self, field: &Field<'f>, work: Work) -> Result<Resolved<'f>, Refusal> {
        Resolved::new(field, work, heap::parse(self.rule)?, self.sizes)
    }
}

impl<W: Word> ColumnKind<W> for Heaps<'_, W> {
    fn kind(&self) -> Kind {
        Kind::Game(GameKind::Heap)
    }

    fn len(&self) -> usize {
        self.sizes.len()
    }

    fn form(&self) -> Form {
        Form::like::<W>(Some(MoveForm::Split))
    }

    /// Values all cost the same. Moves are costed a block at a time, by its largest size.
    fn costs(&self, wants: Wants) -> impl Iterator<Item = (usize, Cost)> {
        let (width, has_moves) = (size_of::<W>() as u64, wants != Wants::default());
        let rule = heap::parse(self.rule).ok().filter(|_| has_moves);
        self.sizes
            .chunks(if has_moves { 64 } else { usize::MAX })
            .map(move |sizes| {
                let bound = rule
                    .as_ref()
                    .map(|rule| heap::bound(rule, W::largest(sizes)))
                    .unwrap_or_default();
                let value = Cost {
                    nanos: 2 + u64::from(wants.best_move) * (30 + bound.steps / 16),
                    request: width,
                    ..Cost::default()
                };
                (
                    sizes.len(),
                    value.and(wants.census_cost(|| bound, 2 * width)),
                )
            })
    }

    fn rule_texts(&self) -> impl Iterator<Item = &str> {
        [self.rule].into_iter()
    }

    fn split_off(&mut self, count: usize) -> Self {
        let sizes = take(&mut self.sizes, count);
        Self { sizes, ..*self }
    }

    fn values(&self, field: &Field, work: Work, out: &mut [W]) -> Result<(), Refusal> {
        field.kernel.vectorised(
            #[inline(always)]
            || {
                self.resolve(field, work)?.values(field, self.sizes, out);
                Ok(())
            },
        )
    }

    fn play(&self, marker: &mut Marker) -> Result<(), Refusal> {
        let rule = Rc::new(self.resolve(marker.field, marker.work)?);
        marker.mark_all(
            self.sizes
                .iter()
                .map(|size| Ok(Pile(rule.clone(), size.get()))),
        )
    }
}
