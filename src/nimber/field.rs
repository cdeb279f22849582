use std::sync::LazyLock;

use super::kernel::{Backend, Kernel};
use super::{Word, portable};
use crate::table::{Sections, Table};

/// What a division counts towards the work limit.
pub const DIVISION_STEPS: u64 = 32;

pub(super) static FIELD: LazyLock<Field<'static>> = LazyLock::new(|| Field {
    table: Table::embedded_sections(),
    kernel: Kernel::default(),
});

/// Arithmetic on 64-bit nimbers, from one table with one kernel.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub table: Sections<'a>,
    pub kernel: Kernel,
}

impl Field<'_> {
    pub fn embedded() -> &'static Field<'static> {
        &FIELD
    }

    #[inline]
    pub fn product(&self, a: u64, b: u64) -> u64 {
        match self.kernel.0 {
            Backend::Portable => portable::product(&self.table, a, b),
            #[cfg(target_arch = "x86_64")]
            Backend::Clmul(clmul) | Backend::Avx2(_, clmul) => clmul.product(&self.table, a, b),
        }
    }

    /// The three slices have one length.
    pub fn products<W: Word>(&self, a: &[W], b: &[W], out: &mut [W]) {
        match self.kernel.0 {
            Backend::Portable => {
                for ((a, b), out) in a.iter().zip(b).zip(out) {
                    *out = W::new(portable::product(&self.table, a.get(), b.get()));
                }
            }
            #[cfg(target_arch = "x86_64")]
            Backend::Clmul(clmul) => clmul.products(&self.table, a, b, out),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2, clmul) => {
                avx2.products(&self.table, a, b, out);
                let done = out.len() - out.len() % super::avx2::LANES;
                clmul.products(&self.table, &a[done..], &b[done..], &mut out[done..]);
            }
        }
    }

    pub fn quotient(&self, a: u64, b: u64) -> Option<u64> {
        (b != 0).then(|| self.product(a, self.inverse(b, 64)))
    }

    /// The inverse of a non-zero `x` of `bits` bits. A number times its conjugate lies in the
    /// field of half as many bits, so one smaller inverse is enough.
    fn inverse(&self, x: u64, bits: u32) -> u64 {
        if bits == 16 {
            return self.table.exp(!self.table.log(x as u16)).into();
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

    pub fn power(&self, mut base: u64, mut exponent: u64) -> u64 {
        let mut result = 1;
        while exponent != 0 {
            if exponent & 1 == 1 {
                result = self.product(result, base);
            }
            base = self.product(base, base);
            exponent >>= 1;
        }
        result
    }

    /// Squaring is linear and keeps the top bit, so the root is found from the top bit down.
    pub fn sqrt(&self, x: u64) -> u64 {
        back_substitute(x, |bit| self.table.power_product(bit, bit))
    }

    /// A `y` with y * y ^ y = `c`, for `c` below 2^63. That map is linear and lowers the top
    /// bit by one.
    pub fn quadratic_root(&self, c: u64) -> u64 {
        back_substitute(c, |bit| {
            self.table.power_product(bit + 1, bit + 1) ^ (2 << bit)
        }) << 1
    }
}

/// The set of bits whose images XOR to `target`, where `image(bit)` has `bit` as its top bit.
fn back_substitute(mut target: u64, image: impl Fn(u32) -> u64) -> u64 {
    let mut solution = 0;
    while let Some(bit) = target.checked_ilog2() {
        solution |= 1 << bit;
        // The mask changes nothing, except that the loop ends on a wrong table too.
        target = (target ^ image(bit)) & ((1 << bit) - 1);
    }
    solution
}
