//! As many products at once as a vector has bytes.
//!
//! The operands are transposed into planes, each of which holds one nibble of every value.
//! Karatsuba's recursion runs on whole planes, down to the 4-bit nimbers, whose logarithm tables
//! fit in a register and are read by a byte shuffle.

use bytemuck::{Pod, Zeroable, bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::Word;
use super::vector::Vectors;
use crate::table::Sections;

/// Multiplies whole steps, and returns how many entries that was. The caller does the rest.
pub fn products<V: Vectors, W: Word>(
    vectors: V,
    table: &Sections,
    a: &[W],
    b: &[W],
    out: &mut [W],
) -> usize {
    let done = out.len() - out.len() % size_of::<V::Bytes>();
    let (a, b, out) = (cast_slice(a), cast_slice(b), cast_slice_mut(out));
    match W::NARROW {
        true => steps::<V, Planes32<V>, 4>(vectors, table, a, b, out),
        false => steps::<V, [Planes32<V>; 2], 8>(vectors, table, a, b, out),
    }
    done
}

type Planes32<V> = [[[[<V as Vectors>::Bytes; 1]; 2]; 2]; 2];

/// For values of `N` bytes, which make the planes `P`.
fn steps<V: Vectors, P: Planes<V>, const N: usize>(
    v: V,
    table: &Sections,
    a: &[u8],
    b: &[u8],
    out: &mut [u8],
) {
    let step = N * size_of::<V::Bytes>();
    v.run(
        #[inline(always)]
        || {
            let t = &Tables::new(v, table);
            let operands = a.chunks_exact(step).zip(b.chunks_exact(step));
            for ((a, b), out) in operands.zip(out.chunks_exact_mut(step)) {
                let product = P::product(t, planes::<V, P, N>(v, a), planes::<V, P, N>(v, b));
                out.copy_from_slice(bytes_of(&values::<V, P, N>(v, product)));
            }
        },
    );
}

#[inline(always)]
fn planes<V: Vectors, P: Pod, const N: usize>(v: V, values: &[u8]) -> P {
    let bytes = riffle::<V, N>(v, pod_read_unaligned(values), 4);
    let mut planes = [[V::Bytes::zeroed(); 2]; N];
    for at in 0..N {
        planes[at] = v.split(bytes[at]);
    }
    cast(planes)
}

#[inline(always)]
fn values<V: Vectors, P: Pod, const N: usize>(v: V, planes: P) -> [V::Bytes; N] {
    let planes: [[V::Bytes; 2]; N] = cast(planes);
    let mut bytes = [V::Bytes::zeroed(); N];
    for at in 0..N {
        bytes[at] = v.join(planes[at]);
    }
    riffle(v, bytes, N.ilog2())
}

/// Within a block, a byte's address is its vector's number followed by 4 bits of position, and a
/// round rotates that address left by one bit. So 4 rounds turn `N`-byte values into planes of
/// bytes, and log2(`N`) more turn them back.
#[inline(always)]
fn riffle<V: Vectors, const N: usize>(v: V, mut all: [V::Bytes; N], rounds: u32) -> [V::Bytes; N] {
    for _ in 0..rounds {
        let from = all;
        for i in 0..N / 2 {
            [all[2 * i], all[2 * i + 1]] = v.interleave(from[i], from[i + N / 2]);
        }
    }
    all
}

/// Functions of a 4-bit nimber.
struct Tables<V: Vectors> {
    v: V,
    log: V::Bytes,
    exp: V::Bytes,
    exp_times_8: V::Bytes,
    times_8: V::Bytes,
    times_8_twice: V::Bytes,
}

impl<V: Vectors> Tables<V> {
    #[inline(always)]
    fn new(v: V, table: &Sections) -> Self {
        let [log, exp, exp_times_8, times_8, times_8_twice] = table.nibbles.map(|t| v.repeat(t));
        Self {
            v,
            log,
            exp,
            exp_times_8,
            times_8,
            times_8_twice,
        }
    }

    /// log a + log b, modulo 15. The logarithm of 0 saturates the sum, which then looks up 0.
    #[inline(always)]
    fn log_of_product(&self, a: V::Bytes, b: V::Bytes) -> V::Bytes {
        let v = self.v;
        let sum = v.saturating_add(v.look_up(self.log, a), v.look_up(self.log, b));
        v.min(sum, v.wrapping_sub(sum, v.repeat([15; 16])))
    }
}

/// A nimber for each byte of a vector. "Top" is the highest power of two of their width.
trait Planes<V: Vectors>: Pod {
    fn sum(t: &Tables<V>, a: Self, b: Self) -> Self;

    fn product(t: &Tables<V>, a: Self, b: Self) -> Self;

    fn times_top(t: &Tables<V>, x: Self) -> Self;

    #[inline(always)]
    fn product_times_top(t: &Tables<V>, a: Self, b: Self) -> Self {
        Self::times_top(t, Self::product(t, a, b))
    }

    #[inline(always)]
    fn times_top_twice(t: &Tables<V>, x: Self) -> Self {
        Self::times_top(t, Self::times_top(t, x))
    }
}

/// 4-bit nimbers.
impl<V: Vectors> Planes<V> for [V::Bytes; 1] {
    #[inline(always)]
    fn sum(t: &Tables<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.xor(a, b)]
    }

    #[inline(always)]
    fn product(t: &Tables<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.look_up(t.exp, t.log_of_product(a, b))]
    }

    #[inline(always)]
    fn times_top(t: &Tables<V>, [x]: Self) -> Self {
        [t.v.look_up(t.times_8, x)]
    }

    #[inline(always)]
    fn product_times_top(t: &Tables<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.look_up(t.exp_times_8, t.log_of_product(a, b))]
    }

    #[inline(always)]
    fn times_top_twice(t: &Tables<V>, [x]: Self) -> Self {
        [t.v.look_up(t.times_8_twice, x)]
    }
}

/// Nimbers of twice the width, as their low and high halves.
impl<V: Vectors, P: Planes<V>> Planes<V> for [P; 2] {
    #[inline(always)]
    fn sum(t: &Tables<V>, [a0, a1]: Self, [b0, b1]: Self) -> Self {
        [P::sum(t, a0, b0), P::sum(t, a1, b1)]
    }

    #[inline(always)]
    fn product(t: &Tables<V>, [a0, a1]: Self, [b0, b1]: Self) -> Self {
        let low = P::product(t, a0, b0);
        let high_times_top = P::product_times_top(t, a1, b1);
        let both = P::product(t, P::sum(t, a0, a1), P::sum(t, b0, b1));
        [P::sum(t, low, high_times_top), P::sum(t, both, low)]
    }

    #[inline(always)]
    fn times_top(t: &Tables<V>, [x0, x1]: Self) -> Self {
        [
            P::times_top_twice(t, x1),
            P::times_top(t, P::sum(t, x0, x1)),
        ]
    }
}
