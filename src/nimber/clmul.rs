//! Products by carry-less multiplication.
//!
//! The 64-bit nimbers are the field GF(2)\[x\] / (x^64 + x^4 + x^3 + x + 1) in another basis, so a
//! product is a change of basis, one polynomial multiplication, and a change back.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Word;
use crate::table::Sections;
use crate::table::format::MODULUS;

/// Proof that this CPU has `pclmulqdq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clmul(());

impl Clmul {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("pclmulqdq").then_some(Self(()))
    }

    pub fn product(self, table: &Sections, a: u64, b: u64) -> u64 {
        // SAFETY: `detect`, the only source of `self`, found the instruction.
        unsafe { product(table, a, b) }
    }

    pub fn power(self, table: &Sections, base: u64, exponent: u64) -> u64 {
        // SAFETY: `detect`, the only source of `self`, found the instruction.
        unsafe { power(table, base, exponent) }
    }

    pub fn products<W: Word>(self, table: &Sections, a: &[W], b: &[W], out: &mut [W]) {
        // SAFETY: `detect`, the only source of `self`, found the instruction.
        unsafe { products(*table, a, b, out) }
    }
}

#[target_feature(enable = "pclmulqdq")]
fn products<W: Word>(table: Sections, a: &[W], b: &[W], out: &mut [W]) {
    for ((a, b), out) in a.iter().zip(b).zip(out) {
        *out = W::new(product(&table, a.get(), b.get()));
    }
}

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn product(table: &Sections, a: u64, b: u64) -> u64 {
    nimber(table, times(polynomial(table, a), polynomial(table, b)))
}

/// Changes basis only at the ends. A product with 1 costs less than a branch on a random bit.
#[target_feature(enable = "pclmulqdq")]
fn power(table: &Sections, base: u64, mut exponent: u64) -> u64 {
    let one = _mm_cvtsi64_si128(1);
    let (mut result, mut square) = (one, polynomial(table, base));
    while exponent != 0 {
        let chosen = _mm_cvtsi64_si128(-((exponent & 1) as i64));
        let factor = _mm_or_si128(_mm_and_si128(chosen, square), _mm_andnot_si128(chosen, one));
        (square, result) = (times(square, square), times(result, factor));
        exponent >>= 1;
    }
    nimber(table, result)
}

/// Only the low half of the register counts.
type Polynomial = __m128i;

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn polynomial(table: &Sections, x: u64) -> Polynomial {
    _mm_cvtsi64_si128(table.to_poly.apply(x) as i64)
}

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn nimber(table: &Sections, x: Polynomial) -> u64 {
    table.from_poly.apply(_mm_cvtsi128_si64(x) as u64)
}

#[inline]
#[target_feature(enable = "pclmulqdq")]
fn times(a: Polynomial, b: Polynomial) -> Polynomial {
    let full = _mm_clmulepi64_si128(a, b, 0);
    // x^64 equals the modulus's low terms. Folding the high half down leaves 4 bits to fold again.
    let modulus = _mm_cvtsi64_si128(MODULUS as i64);
    let once = _mm_clmulepi64_si128(full, modulus, 1);
    let twice = _mm_clmulepi64_si128(once, modulus, 1);
    _mm_xor_si128(_mm_xor_si128(full, once), twice)
}
