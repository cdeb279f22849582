use super::{ColumnKind, Cost, check_len, take};
use crate::games::rectoggle::Board;
use crate::games::{GameKind, Position, Refusal};
use crate::nimber::{Field, Word};
use crate::oracle::query::Kind;

/// Rectoggle boards as columns, for [`Oracle::rectoggle_column`](crate::Oracle::rectoggle_column).
#[derive(Clone, Copy, Debug)]
pub struct RectoggleColumns<'a, W> {
    pub(crate) led_counts: &'a [W],
    pub(crate) led_rows: &'a [W],
    pub(crate) led_cols: &'a [W],
    pub(crate) max_rows: &'a [W],
    pub(crate) max_cols: &'a [W],
}

impl<'a, W: Word> RectoggleColumns<'a, W> {
    /// Board i owns the next `led_counts[i]` entries of `led_rows` and `led_cols`, and entry i
    /// of `max_rows` and `max_cols`. Columns of other lengths are refused.
    pub fn new(
        led_counts: &'a [W],
        led_rows: &'a [W],
        led_cols: &'a [W],
        max_rows: &'a [W],
        max_cols: &'a [W],
    ) -> Result<Self, Refusal> {
        let boards = led_counts.len() as u128;
        check_len("max_rows", max_rows, "led_counts has", boards)?;
        check_len("max_cols", max_cols, "led_counts has", boards)?;
        let leds = led_counts.iter().map(|n| u128::from(n.get())).sum();
        check_len("led_rows", led_rows, "led_counts adds up to", leds)?;
        check_len("led_cols", led_cols, "led_counts adds up to", leds)?;
        Ok(Self {
            led_counts,
            led_rows,
            led_cols,
            max_rows,
            max_cols,
        })
    }

    fn boards(self, field: &Field) -> impl Iterator<Item = Result<Board<'a, W>, Refusal>> {
        let mut start = 0;
        (self.led_counts.iter().enumerate()).map(move |(index, count)| {
            let leds = start..start + count.get() as usize;
            start = leds.end;
            let (rows, cols) = (&self.led_rows[leds.clone()], &self.led_cols[leds]);
            let limits = (self.max_rows[index].get(), self.max_cols[index].get());
            Board::new(field.kernel, rows, cols, limits).map_err(|bad| bad.at(index))
        })
    }
}

impl<W: Word> ColumnKind<W> for RectoggleColumns<'_, W> {
    const KIND: Kind = Kind::Game(GameKind::Rectoggle);

    fn len(&self) -> usize {
        self.led_counts.len()
    }

    fn costs(&self) -> impl Iterator<Item = (usize, Cost)> {
        let cost = |leds: u64| Cost {
            nanos: 30 + 3 * leds,
            // The search for repeats.
            scratch: 16 * leds,
            ..Cost::value::<W>()
        };
        (self.led_counts.iter()).map(move |leds| (1, cost(leds.get())))
    }

    fn split_off(&mut self, count: usize) -> Self {
        let leds: u64 = self.led_counts[..count].iter().map(|n| n.get()).sum();
        Self {
            led_counts: take(&mut self.led_counts, count),
            led_rows: take(&mut self.led_rows, leds as usize),
            led_cols: take(&mut self.led_cols, leds as usize),
            max_rows: take(&mut self.max_rows, count),
            max_cols: take(&mut self.max_cols, count),
        }
    }

    fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal> {
        for (board, out) in self.boards(field).zip(out) {
            *out = W::new(board?.value(field));
        }
        Ok(())
    }
}
