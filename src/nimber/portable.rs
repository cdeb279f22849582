//! Products for any CPU: logarithms of 16-bit nimbers, under two levels of Karatsuba.

use crate::table::Sections;

pub fn product(table: &Sections, a: u64, b: u64) -> u64 {
    if (a | b) >> 32 == 0 {
        return product_32(table, a as u32, b as u32).into();
    }
    let (a1, a0, b1, b0) = ((a >> 32) as u32, a as u32, (b >> 32) as u32, b as u32);
    let low = product_32(table, a0, b0);
    let high = product_32(table, a1, b1);
    let both = product_32(table, a0 ^ a1, b0 ^ b1);
    (u64::from(both ^ low) << 32) | u64::from(low ^ times_top_32(table, high))
}

#[inline]
fn product_32(table: &Sections, a: u32, b: u32) -> u32 {
    let (a1, a0, b1, b0) = ((a >> 16) as u16, a as u16, (b >> 16) as u16, b as u16);
    let low = product_16(table, a0, b0);
    let high = product_16(table, a1, b1);
    let both = product_16(table, a0 ^ a1, b0 ^ b1);
    (u32::from(both ^ low) << 16) | u32::from(low ^ product_16(table, high, 1 << 15))
}

/// The product with 2^31, for which most of Karatsuba's terms vanish.
#[inline]
fn times_top_32(table: &Sections, x: u32) -> u32 {
    let times_top = |x| product_16(table, x, 1 << 15);
    let (x1, x0) = ((x >> 16) as u16, x as u16);
    (u32::from(times_top(x1 ^ x0)) << 16) | u32::from(times_top(times_top(x1)))
}

#[inline]
fn product_16(table: &Sections, a: u16, b: u16) -> u16 {
    if a == 0 || b == 0 {
        return 0;
    }
    // Adding the carry back reduces the sum modulo 65535.
    let (sum, carry) = table.log(a).overflowing_add(table.log(b));
    table.exp(sum + u16::from(carry))
}
