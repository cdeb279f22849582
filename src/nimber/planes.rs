//! As many products at once as a vector has bytes.
//!
//! The operands are transposed into planes, each of which holds one byte of every value.
//! Karatsuba's recursion runs on whole planes, down to nimbers that a [`Base`] multiplies.

use bytemuck::{Pod, Zeroable, bytes_of, cast, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::Word;
use super::vector::Vectors;

/// A way to multiply the 8-bit nimbers in two vectors.
pub trait Base: Sized {
    type Vectors: Vectors;
    /// A vector of 8-bit nimbers, in the form that is multiplied.
    type Plane: Planes<Self>;

    /// As [`Vectors::run`].
    #[inline]
    fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        self.vectors().run(work)
    }

    fn vectors(&self) -> Self::Vectors;

    fn plane(&self, bytes: Bytes<Self>) -> Self::Plane;

    fn bytes(&self, plane: Self::Plane) -> Bytes<Self>;
}

type Bytes<B> = <<B as Base>::Vectors as Vectors>::Bytes;

/// Multiplies whole steps, and returns how many entries that was. The caller does the rest.
pub fn products<B: Base, W: Word>(base: &B, a: &[W], b: &[W], out: &mut [W]) -> usize {
    let done = out.len() - out.len() % size_of::<Bytes<B>>();
    let (a, b, out) = (cast_slice(a), cast_slice(b), cast_slice_mut(out));
    match W::NARROW {
        true => steps::<B, [[B::Plane; 2]; 2], 4>(base, a, b, out),
        false => steps::<B, [[[B::Plane; 2]; 2]; 2], 8>(base, a, b, out),
    }
    done
}

/// For values of `N` bytes, which make the planes `P`.
fn steps<B: Base, P: Planes<B>, const N: usize>(base: &B, a: &[u8], b: &[u8], out: &mut [u8]) {
    let step = N * size_of::<Bytes<B>>();
    base.run(
        #[inline(always)]
        || {
            let operands = a.chunks_exact(step).zip(b.chunks_exact(step));
            for ((a, b), out) in operands.zip(out.chunks_exact_mut(step)) {
                let (a, b) = (planes::<B, P, N>(base, a), planes::<B, P, N>(base, b));
                out.copy_from_slice(bytes_of(&values::<B, P, N>(base, P::product(base, a, b))));
            }
        },
    );
}

#[inline(always)]
fn planes<B: Base, P: Pod, const N: usize>(base: &B, values: &[u8]) -> P {
    let bytes = riffle::<_, N>(base.vectors(), pod_read_unaligned(values), 4);
    let mut planes = [B::Plane::zeroed(); N];
    for at in 0..N {
        planes[at] = base.plane(bytes[at]);
    }
    cast(planes)
}

#[inline(always)]
fn values<B: Base, P: Pod, const N: usize>(base: &B, planes: P) -> [Bytes<B>; N] {
    let planes: [B::Plane; N] = cast(planes);
    let mut bytes = [Zeroable::zeroed(); N];
    for at in 0..N {
        bytes[at] = base.bytes(planes[at]);
    }
    riffle(base.vectors(), bytes, N.ilog2())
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

/// A nimber for each byte of a vector. "Top" is the highest power of two of their width.
pub trait Planes<B>: Pod {
    fn sum(base: &B, a: Self, b: Self) -> Self;

    fn product(base: &B, a: Self, b: Self) -> Self;

    fn times_top(base: &B, x: Self) -> Self;

    #[inline(always)]
    fn product_times_top(base: &B, a: Self, b: Self) -> Self {
        Self::times_top(base, Self::product(base, a, b))
    }

    #[inline(always)]
    fn times_top_twice(base: &B, x: Self) -> Self {
        Self::times_top(base, Self::times_top(base, x))
    }
}

/// Nimbers of twice the width, as their low and high halves.
impl<B, P: Planes<B>> Planes<B> for [P; 2] {
    #[inline(always)]
    fn sum(base: &B, [a0, a1]: Self, [b0, b1]: Self) -> Self {
        [P::sum(base, a0, b0), P::sum(base, a1, b1)]
    }

    #[inline(always)]
    fn product(base: &B, [a0, a1]: Self, [b0, b1]: Self) -> Self {
        let low = P::product(base, a0, b0);
        let high_times_top = P::product_times_top(base, a1, b1);
        let both = P::product(base, P::sum(base, a0, a1), P::sum(base, b0, b1));
        [P::sum(base, low, high_times_top), P::sum(base, both, low)]
    }

    #[inline(always)]
    fn times_top(base: &B, [x0, x1]: Self) -> Self {
        [
            P::times_top_twice(base, x1),
            P::times_top(base, P::sum(base, x0, x1)),
        ]
    }
}
