//! 32 products at once, with AVX2.
//!
//! The operands are transposed into planes, each of which holds one nibble of all 32 values.
//! Karatsuba's recursion runs on whole planes, down to the 4-bit nimbers, whose logarithm tables
//! fit in a register and are read by a byte shuffle.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_adds_epu8, _mm256_and_si256, _mm256_min_epu8, _mm256_or_si256,
    _mm256_set1_epi8, _mm256_shuffle_epi8, _mm256_slli_epi16, _mm256_srli_epi16, _mm256_sub_epi8,
    _mm256_unpackhi_epi8, _mm256_unpacklo_epi8, _mm256_xor_si256,
};

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::Word;
use crate::table::Sections;

/// The number of products in one step.
pub const LANES: usize = 32;

/// Proof that this CPU has AVX2, and BMI2, which came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")).then_some(Self(()))
    }

    /// Runs `work`. What is inlined into it is compiled with these instructions.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi2")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect`, the only source of `self`, found both.
        unsafe { enabled(work) }
    }

    /// Multiplies whole steps, and leaves the last `len % LANES` entries alone.
    pub fn products<W: Word>(self, table: &Sections, a: &[W], b: &[W], out: &mut [W]) {
        let tables = Tables::new(table);
        let (a, b, out) = (cast_slice(a), cast_slice(b), cast_slice_mut(out));
        // SAFETY: `detect`, the only source of `self`, found AVX2.
        unsafe {
            if W::NARROW {
                products_32(&tables, a, b, out);
            } else {
                products_64(&tables, a, b, out);
            }
        }
    }
}

/// Functions of a 4-bit nimber, for `_mm256_shuffle_epi8`.
struct Tables {
    log: __m256i,
    exp: __m256i,
    exp_times_8: __m256i,
    times_8: __m256i,
    times_8_twice: __m256i,
}

impl Tables {
    fn new(table: &Sections) -> Self {
        let [log, exp, exp_times_8, times_8, times_8_twice] = table.nibbles.map(|t| cast([t, t]));
        Self {
            log,
            exp,
            exp_times_8,
            times_8,
            times_8_twice,
        }
    }
}

#[target_feature(enable = "avx2")]
fn products_32(t: &Tables, a: &[u8], b: &[u8], out: &mut [u8]) {
    let steps = a.as_chunks().0.iter().zip(b.as_chunks().0);
    for ((a, b), out) in steps.zip(out.as_chunks_mut::<{ 4 * LANES }>().0) {
        let planes = |values: &[u8; 4 * LANES]| cast(split(shuffle::<4, 4>(cast(*values))));
        let product = product_32(t, planes(a), planes(b));
        *out = cast(shuffle::<4, 2>(join(cast(product))));
    }
}

#[target_feature(enable = "avx2")]
fn products_64(t: &Tables, a: &[u8], b: &[u8], out: &mut [u8]) {
    let steps = a.as_chunks().0.iter().zip(b.as_chunks().0);
    for ((a, b), out) in steps.zip(out.as_chunks_mut::<{ 8 * LANES }>().0) {
        let planes = |values: &[u8; 8 * LANES]| cast(split(shuffle::<8, 4>(cast(*values))));
        let product = product_64(t, planes(a), planes(b));
        *out = cast(shuffle::<8, 3>(join(cast(product))));
    }
}

/// Riffles the bytes of `N` vectors `ROUNDS` times.
///
/// Within a 128-bit half, a byte's address is its vector's number followed by 4 bits of position,
/// and a round rotates that address left by one bit. So 4 rounds turn `N`-byte values into byte
/// planes, and log2(`N`) more turn them back.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffle<const N: usize, const ROUNDS: usize>(mut vectors: [__m256i; N]) -> [__m256i; N] {
    for _ in 0..ROUNDS {
        let from = vectors;
        for i in 0..N / 2 {
            vectors[2 * i] = _mm256_unpacklo_epi8(from[i], from[i + N / 2]);
            vectors[2 * i + 1] = _mm256_unpackhi_epi8(from[i], from[i + N / 2]);
        }
    }
    vectors
}

#[inline]
#[target_feature(enable = "avx2")]
fn split<const N: usize>(bytes: [__m256i; N]) -> [Planes8; N] {
    let low = _mm256_set1_epi8(0xf);
    let mut planes = [[low; 2]; N];
    for i in 0..N {
        let high = _mm256_srli_epi16(bytes[i], 4);
        planes[i] = [_mm256_and_si256(bytes[i], low), _mm256_and_si256(high, low)];
    }
    planes
}

#[inline]
#[target_feature(enable = "avx2")]
fn join<const N: usize>(planes: [Planes8; N]) -> [__m256i; N] {
    let mut bytes = [planes[0][0]; N];
    for i in 0..N {
        bytes[i] = _mm256_or_si256(planes[i][0], _mm256_slli_epi16(planes[i][1], 4));
    }
    bytes
}

// 32 nimbers of so many bits, as a low half and a high half.
type Planes8 = [__m256i; 2];
type Planes16 = [Planes8; 2];
type Planes32 = [Planes16; 2];
type Planes64 = [Planes32; 2];

#[inline]
#[target_feature(enable = "avx2")]
fn xor<P: bytemuck::Pod>(mut a: P, b: P) -> P {
    let planes = cast_slice_mut::<P, __m256i>(std::slice::from_mut(&mut a));
    for (a, b) in planes.iter_mut().zip(cast_slice(std::slice::from_ref(&b))) {
        *a = _mm256_xor_si256(*a, *b);
    }
    a
}

/// Looks up log a + log b in `exp`. The logarithm of 0 saturates the sum, whose top bit then
/// makes the shuffle give 0.
#[inline]
#[target_feature(enable = "avx2")]
fn product_4(t: &Tables, exp: __m256i, a: __m256i, b: __m256i) -> __m256i {
    let sum = _mm256_adds_epu8(_mm256_shuffle_epi8(t.log, a), _mm256_shuffle_epi8(t.log, b));
    let reduced = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, _mm256_set1_epi8(15)));
    _mm256_shuffle_epi8(exp, reduced)
}

#[inline]
#[target_feature(enable = "avx2")]
fn product_8(t: &Tables, [a0, a1]: Planes8, [b0, b1]: Planes8) -> Planes8 {
    let low = product_4(t, t.exp, a0, b0);
    let high_times_top = product_4(t, t.exp_times_8, a1, b1);
    let both = product_4(t, t.exp, xor(a0, a1), xor(b0, b1));
    [xor(low, high_times_top), xor(both, low)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn times_top_8(t: &Tables, [x0, x1]: Planes8) -> Planes8 {
    [
        _mm256_shuffle_epi8(t.times_8_twice, x1),
        _mm256_shuffle_epi8(t.times_8, xor(x0, x1)),
    ]
}

/// Defines the product of one width from the operations of half that width.
macro_rules! product {
    ($name:ident, $planes:ty, $half_product:ident, $half_times_top:ident) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(t: &Tables, [a0, a1]: $planes, [b0, b1]: $planes) -> $planes {
            let low = $half_product(t, a0, b0);
            let high_times_top = $half_times_top(t, $half_product(t, a1, b1));
            let both = $half_product(t, xor(a0, a1), xor(b0, b1));
            [xor(low, high_times_top), xor(both, low)]
        }
    };
}

/// Likewise for the product with a width's top bit.
macro_rules! times_top {
    ($name:ident, $planes:ty, $half:ident) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(t: &Tables, [x0, x1]: $planes) -> $planes {
            [$half(t, $half(t, x1)), $half(t, xor(x0, x1))]
        }
    };
}

product!(product_16, Planes16, product_8, times_top_8);
times_top!(times_top_16, Planes16, times_top_8);
product!(product_32, Planes32, product_16, times_top_16);
times_top!(times_top_32, Planes32, times_top_16);
product!(product_64, Planes64, product_32, times_top_32);
