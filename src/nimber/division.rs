//! Quotients, one at a time or on the vector kernel.

use super::{Arithmetic, Word};

/// What a division counts towards the work limit.
pub const DIVISION_STEPS: u64 = 32;

/// So many divisors are taken at once.
const BLOCK: usize = 256;
/// Fewer than this do not fill the widest vector.
const FEW: usize = 64;

impl Arithmetic<'_> {
    pub fn quotient(&self, a: u64, b: u64) -> Option<u64> {
        (b != 0).then(|| self.product(a, self.inverse(b, 64)))
    }

    /// `dividend` over each of `divisors`, none of which is 0.
    pub fn quotients(
        &self,
        dividend: u64,
        mut divisors: impl Iterator<Item = u64> + Clone,
    ) -> impl Iterator<Item = u64> + Clone {
        let blocks = std::iter::from_fn(move || {
            let mut block: Vec<u64> = divisors.by_ref().take(BLOCK).collect();
            match block.iter().fold(dividend, |all, one| all | one) >> 32 {
                _ if block.len() < FEW => {
                    (block.iter_mut())
                        .for_each(|x| *x = self.product(dividend, self.inverse(*x, 64)));
                }
                0 => self.divide::<u32>(dividend, &mut block),
                _ => self.divide::<u64>(dividend, &mut block),
            }
            (!block.is_empty()).then_some(block)
        });
        blocks.flatten()
    }

    /// Multiplies each fraction above and below by a conjugate, until its divisor has 16 bits.
    fn divide<W: Word>(&self, dividend: u64, divisors: &mut [u64]) {
        let times = |a: &[W], b: &[W]| {
            let mut products = vec![W::new(0); a.len()];
            self.products(a, b, &mut products);
            products
        };
        let mut above = vec![W::new(dividend); divisors.len()];
        let mut below: Vec<W> = divisors.iter().map(|&x| W::new(x)).collect();
        for half in [32, 16] {
            if below.iter().any(|x| x.get() >> half != 0) {
                let conjugate = |x: &W| W::new(x.get() ^ (x.get() >> half));
                let conjugates: Vec<W> = below.iter().map(conjugate).collect();
                (above, below) = (times(&above, &conjugates), times(&below, &conjugates));
            }
        }
        below
            .iter_mut()
            .for_each(|x| *x = W::new(self.inverse_16(x.get())));
        for (out, quotient) in divisors.iter_mut().zip(times(&above, &below)) {
            *out = quotient.get();
        }
    }

    /// The inverse of a non-zero `x` of `bits` bits. A number times its conjugate lies in the
    /// field of half as many bits, so one smaller inverse is enough.
    fn inverse(&self, x: u64, bits: u32) -> u64 {
        if bits == 16 {
            return self.inverse_16(x);
        }
        let half = bits / 2;
        match x >> half {
            0 => self.inverse(x, half),
            high => {
                let conjugate = x ^ high;
                self.product(conjugate, self.inverse(self.product(x, conjugate), half))
            }
        }
    }

    #[inline]
    fn inverse_16(&self, x: u64) -> u64 {
        self.table.exp(!self.table.log(x as u16)).into()
    }
}
