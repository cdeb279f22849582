//! Products of 4-bit nimbers, whose logarithm tables fit in a register and are read by a shuffle.

use super::planes::{Base, Planes};
use super::vector::Vectors;
use crate::table::Sections;

/// Functions of a 4-bit nimber.
pub struct Nibbles<V: Vectors> {
    v: V,
    log: V::Bytes,
    exp: V::Bytes,
    exp_times_8: V::Bytes,
    times_8: V::Bytes,
    times_8_twice: V::Bytes,
}

impl<V: Vectors> Nibbles<V> {
    pub fn new(v: V, table: &Sections) -> Self {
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

impl<V: Vectors> Base for Nibbles<V> {
    type Vectors = V;
    type Plane = [[V::Bytes; 1]; 2];

    #[inline(always)]
    fn vectors(&self) -> V {
        self.v
    }

    #[inline(always)]
    fn plane(&self, bytes: V::Bytes) -> Self::Plane {
        let [low, high] = self.v.split(bytes);
        [[low], [high]]
    }

    #[inline(always)]
    fn bytes(&self, [[low], [high]]: Self::Plane) -> V::Bytes {
        self.v.join([low, high])
    }
}

impl<V: Vectors> Planes<Nibbles<V>> for [V::Bytes; 1] {
    #[inline(always)]
    fn sum(t: &Nibbles<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.xor(a, b)]
    }

    #[inline(always)]
    fn product(t: &Nibbles<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.look_up(t.exp, t.log_of_product(a, b))]
    }

    #[inline(always)]
    fn times_top(t: &Nibbles<V>, [x]: Self) -> Self {
        [t.v.look_up(t.times_8, x)]
    }

    #[inline(always)]
    fn product_times_top(t: &Nibbles<V>, [a]: Self, [b]: Self) -> Self {
        [t.v.look_up(t.exp_times_8, t.log_of_product(a, b))]
    }

    #[inline(always)]
    fn times_top_twice(t: &Nibbles<V>, [x]: Self) -> Self {
        [t.v.look_up(t.times_8_twice, x)]
    }
}
