use super::form::{Form, MoveForm};
use super::writer::LabelWriter;
use super::{ColumnKind, check_len, take};
use crate::games::rectoggle::{self, Board};
use crate::games::{GameKind, Position, Refusal, Work};
use crate::nimber::Word;
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};

/// Rectoggle boards as columns, each with its own list of LEDs and its own limits.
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

    /// Each board's rows, columns and limits.
    fn lists(self) -> impl Iterator<Item = (&'a [W], &'a [W], (u64, u64))> {
        let (mut rows, mut cols) = (self.led_rows, self.led_cols);
        let limits = self.max_rows.iter().zip(self.max_cols);
        (self.led_counts.iter().zip(limits)).map(move |(count, (max_rows, max_cols))| {
            let (count, limits) = (count.get() as usize, (max_rows.get(), max_cols.get()));
            (take(&mut rows, count), take(&mut cols, count), limits)
        })
    }
}

impl<W: Word> ColumnKind<W> for RectoggleColumns<'_, W> {
    fn kind(&self) -> Kind {
        Kind::Game(GameKind::Rectoggle)
    }

    fn len(&self) -> usize {
        self.led_counts.len()
    }

    fn form(&self) -> Form {
        Form::like::<W>(Some(MoveForm::Rectangle))
    }

    fn costs(&self, outputs: Outputs) -> impl Iterator<Item = (usize, Cost)> {
        let width = size_of::<W>() as u64;
        let best_move = u64::from(outputs.best_moves) * GameKind::Rectoggle.move_nanos();
        self.lists().map(move |(rows, cols, limits)| {
            let leds = rows.len() as u64;
            let value = Cost {
                nanos: 30 + 3 * leds + best_move,
                request: (3 + 2 * leds) * width,
                reply: 0,
                // The search for repeats.
                scratch: 16 * leds,
            };
            let bound = || rectoggle::bound(rectoggle::leds(rows, cols), &[], limits);
            (1, value.and(outputs.wins_cost(bound, 4 * width)))
        })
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

    fn values(&self, work: &mut Work, out: &mut [W]) -> Result<usize, Refusal> {
        for (index, ((rows, cols, limits), out)) in self.lists().zip(out).enumerate() {
            let board = Board::new(work, rows, cols, limits).map_err(|bad| bad.at(index))?;
            *out = W::new(board.value(&work.math));
        }
        Ok(self.len())
    }

    fn play(&self, writer: &mut LabelWriter) -> Result<(), Refusal> {
        writer.write_all(self.lists(), |work, (rows, cols, limits)| {
            Board::new(work, rows, cols, limits)
        })
    }
}
