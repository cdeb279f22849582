use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use super::kernel::Widest;
use super::kernel::{Backend, Kernel};
use super::{Word, portable};
#[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
use super::{nibbles::Nibbles, planes};
use crate::table::{Sections, Table};

pub(super) static EMBEDDED: LazyLock<Arithmetic<'static>> = LazyLock::new(|| Arithmetic {
    table: Table::embedded_sections(),
    kernel: Kernel::default(),
});

/// Arithmetic on 64-bit nimbers, from one table with one kernel.
#[derive(Clone, Copy)]
pub struct Arithmetic<'a> {
    pub table: Sections<'a>,
    pub kernel: Kernel,
}

impl Arithmetic<'_> {
    pub fn embedded() -> &'static Arithmetic<'static> {
        &EMBEDDED
    }

    #[inline]
    pub fn product(&self, a: u64, b: u64) -> u64 {
        match self.kernel.0 {
            Backend::Portable => portable::product(&self.table, a, b),
            #[cfg(target_arch = "x86_64")]
            Backend::Clmul(clmul) | Backend::X86(.., clmul) => clmul.product(&self.table, a, b),
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => portable::product(&self.table, a, b),
        }
    }

    /// The three slices have one length.
    pub fn products<W: Word>(&self, a: &[W], b: &[W], out: &mut [W]) {
        let table = &self.table;
        let done = match self.kernel.0 {
            Backend::Portable => 0,
            #[cfg(target_arch = "x86_64")]
            Backend::Clmul(clmul) => return clmul.products(table, a, b, out),
            #[cfg(target_arch = "x86_64")]
            Backend::X86(widest, avx2, _) => match widest {
                Widest::Avx2 => planes::products(&Nibbles::new(avx2, table), a, b, out),
                Widest::Avx512(wide) => planes::products(&Nibbles::new(wide, table), a, b, out),
                Widest::Gfni(gfni) => planes::products(&gfni, a, b, out),
            },
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(neon) => planes::products(&Nibbles::new(neon, table), a, b, out),
        };
        for ((a, b), out) in a.iter().zip(b).zip(out).skip(done) {
            *out = W::new(self.product(a.get(), b.get()));
        }
    }

    pub fn power(&self, mut base: u64, mut exponent: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Backend::Clmul(clmul) | Backend::X86(.., clmul) = self.kernel.0 {
            return clmul.power(&self.table, base, exponent);
        }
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
