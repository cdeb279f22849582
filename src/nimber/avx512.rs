//! Vectors of 64 bytes, on x86-64.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::vector::Vectors;

/// Proof that this CPU has AVX-512 for bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx512bw").then_some(Self(()))
    }
}

// SAFETY, of every block below: `detect`, the only source of `self`, found the instructions.
#[expect(clippy::undocumented_unsafe_blocks)]
impl Vectors for Avx512 {
    type Bytes = __m512i;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { with_avx512(work) }
    }

    #[inline(always)]
    fn repeat(self, block: [u8; 16]) -> __m512i {
        bytemuck::cast([block; 4])
    }

    #[inline(always)]
    fn look_up(self, table: __m512i, indices: __m512i) -> __m512i {
        unsafe { _mm512_shuffle_epi8(table, indices) }
    }

    #[inline(always)]
    fn interleave(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        unsafe { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn split(self, bytes: __m512i) -> [__m512i; 2] {
        unsafe {
            let (low, high) = (self.repeat([0xf; 16]), _mm512_srli_epi16(bytes, 4));
            [_mm512_and_si512(bytes, low), _mm512_and_si512(high, low)]
        }
    }

    #[inline(always)]
    fn join(self, [low, high]: [__m512i; 2]) -> __m512i {
        unsafe { _mm512_or_si512(low, _mm512_slli_epi16(high, 4)) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn min(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_min_epu8(a, b) }
    }

    #[inline(always)]
    fn saturating_add(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_adds_epu8(a, b) }
    }

    #[inline(always)]
    fn wrapping_sub(self, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_sub_epi8(a, b) }
    }
}
