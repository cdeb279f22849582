//! Answers many queries of one kind, given as columns of numbers.

use crate::games::rectoggle::Board;
use crate::games::{Refusal, digits_duel};
use crate::nimber::{Field, Word};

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

    /// Fills `out`, which has an entry for each board.
    pub(crate) fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal> {
        let mut start = 0;
        for (index, out) in out.iter_mut().enumerate() {
            let leds = start..start + self.led_counts[index].get() as usize;
            start = leds.end;
            let (rows, cols) = (&self.led_rows[leds.clone()], &self.led_cols[leds]);
            let limits = (self.max_rows[index].get(), self.max_cols[index].get());
            let board =
                Board::new(field.kernel, rows, cols, limits).map_err(|bad| bad.at(index))?;
            *out = W::new(board.value(field));
        }
        Ok(())
    }
}

pub fn digits_duel<W: Word>(field: &Field, n: &[W]) -> Vec<W> {
    let mut out = vec![W::new(0); n.len()];
    digits_duel::values(field, n, &mut out);
    out
}

pub fn nim_product<W: Word>(field: &Field, a: &[W], b: &[W]) -> Result<Vec<W>, Refusal> {
    check_len("b", b, "a has", a.len() as u128)?;
    let mut out = vec![W::new(0); a.len()];
    field.products(a, b, &mut out);
    Ok(out)
}

pub fn rectoggle<W: Word>(field: &Field, boards: RectoggleColumns<W>) -> Result<Vec<W>, Refusal> {
    let mut out = vec![W::new(0); boards.led_counts.len()];
    boards.values(field, &mut out)?;
    Ok(out)
}

fn check_len<W>(name: &str, column: &[W], source: &str, expected: u128) -> Result<(), Refusal> {
    match column.len() {
        len if len as u128 == expected => Ok(()),
        len => Err(Refusal::invalid(format!(
            "{name} has {len} entries but {source} {expected}"
        ))),
    }
}
