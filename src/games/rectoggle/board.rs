use super::ruler::Ruler;
use super::{Rectangle, repeats};
use crate::games::Refusal;
use crate::games::moves::Illegal;
use crate::nimber::{Field, Kernel, Word};

/// A valid position, borrowed from a row or from columns.
pub struct Board<'a, W> {
    pub(super) rows: &'a [W],
    pub(super) cols: &'a [W],
    pub(super) toggled: &'a [Rectangle],
    pub(super) down: Ruler,
    pub(super) across: Ruler,
}

impl<'a, W: Word> Board<'a, W> {
    pub fn new(
        kernel: Kernel,
        rows: &'a [W],
        cols: &'a [W],
        (max_rows, max_cols): (u64, u64),
    ) -> Result<Self, Refusal> {
        if rows.len() != cols.len() {
            let (rows, cols) = (rows.len(), cols.len());
            let message = format!("led_rows has {rows} entries but led_cols has {cols}");
            return Err(Refusal::invalid(message));
        }
        let ruler = |name, limit| {
            Ruler::new(limit)
                .ok_or_else(|| Refusal::invalid(format!("{name} is 0 and must be at least 1")))
        };
        let (down, across) = (ruler("max_rows", max_rows)?, ruler("max_cols", max_cols)?);
        repeats::check(kernel, rows, cols)?;
        Ok(Self {
            rows,
            cols,
            toggled: &[],
            down,
            across,
        })
    }

    pub fn with_toggled(self, toggled: &'a [Rectangle]) -> Result<Self, Refusal> {
        for (index, rectangle) in toggled.iter().enumerate() {
            if let Some(sides) = rectangle.inversion() {
                let message = format!("toggled[{index}] is inverted: {sides}");
                return Err(Refusal::invalid(message));
            }
        }
        Ok(Self { toggled, ..self })
    }

    /// The value without the toggled rectangles.
    pub fn listed_value(&self, field: &Field) -> u64 {
        let (done, sum) = (0, 0);
        #[cfg(target_arch = "x86_64")]
        let (done, sum) = match field.kernel.avx2() {
            Some(avx2) => {
                let caps = (self.down.cap, self.across.cap);
                super::avx2::value(avx2, &field.table, self.rows, self.cols, caps)
            }
            None => (done, sum),
        };
        let rest = leds(&self.rows[done..], &self.cols[done..]);
        rest.fold(sum, |sum, led| sum ^ self.led_value(field, led))
    }

    #[inline]
    pub fn led_value(&self, field: &Field, (row, col): (u64, u64)) -> u64 {
        let (i, j) = (self.down.exponent(row), self.across.exponent(col));
        field.table.power_product(i, j)
    }

    pub fn rectangle_value(&self, field: &Field, rectangle: Rectangle) -> u64 {
        let rows = self.down.value(rectangle.rows());
        field.product(rows, self.across.value(rectangle.cols()))
    }

    pub fn check_move(&self, rectangle: Rectangle) -> Result<(), Illegal> {
        if let Some(sides) = rectangle.inversion() {
            return Err(Illegal::Inverted(sides));
        }
        let height = u128::from(rectangle.bottom - rectangle.top) + 1;
        let width = u128::from(rectangle.right - rectangle.left) + 1;
        let corner = (rectangle.bottom, rectangle.right);
        if height > self.down.limit.into() {
            Err(Illegal::TooTall(height, self.down.limit))
        } else if width > self.across.limit.into() {
            Err(Illegal::TooWide(width, self.across.limit))
        } else if !is_lit(self.leds(), self.toggled, corner) {
            Err(Illegal::DarkCorner(corner.0, corner.1))
        } else {
            Ok(())
        }
    }

    pub(super) fn leds(&self) -> impl Iterator<Item = (u64, u64)> {
        leds(self.rows, self.cols)
    }
}

pub fn leds<W: Word>(rows: &[W], cols: &[W]) -> impl Iterator<Item = (u64, u64)> {
    rows.iter().zip(cols).map(|(r, c)| (r.get(), c.get()))
}

pub fn is_lit(
    mut listed: impl Iterator<Item = (u64, u64)>,
    toggled: &[Rectangle],
    led: (u64, u64),
) -> bool {
    let flips = toggled.iter().filter(|r| r.contains(led.0, led.1)).count();
    listed.any(|other| other == led) ^ (flips % 2 == 1)
}
