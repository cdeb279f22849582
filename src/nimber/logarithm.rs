//! Logarithms by Pohlig and Hellman's method, as `docs/mathematics.md` describes it.

use super::Arithmetic;
use crate::table::baby_steps::{BabySteps, PRIMES};

/// The prime factors of 2^64 - 1: those of 2^16 - 1, and then those with baby steps.
const FACTORS: [u64; 7] = [3, 5, 17, 257, PRIMES[0].0, PRIMES[1].0, PRIMES[2].0];

impl Arithmetic<'_> {
    /// The least x with `base`^x = `power`.
    pub fn log(&self, base: u64, power: u64) -> Option<u64> {
        if power == 1 {
            return Some(0);
        } else if base == 0 || power == 0 {
            return (base == power).then_some(1);
        }
        let (mut x, mut modulus) = (0, 1);
        for ((prime, a), b) in FACTORS
            .into_iter()
            .zip(self.residues(base)?)
            .zip(self.residues(power)?)
        {
            // x a = b modulo each prime. Where a is 0, so must b be, and any x will do.
            if a == 0 && b != 0 {
                return None;
            } else if a != 0 {
                let missing = (b + prime - x % prime * a % prime) % prime;
                x += modulus * (missing * inverse(modulus % prime * a % prime, prime) % prime);
                modulus *= prime;
            }
        }
        Some(x)
    }

    /// The logarithm of a non-zero `x` modulo each factor, each to a fixed base of its own.
    fn residues(&self, x: u64) -> Option<[u64; 7]> {
        // A number times its conjugate lies in the half field. The conjugate over the number has
        // an order that divides that field's size plus one.
        let halve = |x: u64, bits: u32| {
            let conjugate = x ^ (x >> bits);
            Some((self.product(x, conjugate), self.quotient(conjugate, x)?))
        };
        let (norm, wide) = halve(x, 32)?;
        let (norm, narrow) = halve(norm, 16)?;
        let small = u64::from(self.table.log(norm as u16));
        let steps = BabySteps::new(self.table.baby_steps)
            .or_else(|| BabySteps::new(Self::embedded().table.baby_steps))?;
        let search = |index: usize, mut y: u64| {
            let ((prime, stored), [_, giant]) = (PRIMES[index], steps.head(index));
            (0..prime.div_ceil(stored)).find_map(|giants| {
                let baby = if y == 1 { Some(0) } else { steps.exponent(y) };
                y = self.product(y, giant);
                Some((giants * stored + baby?) % prime)
            })
        };
        Some([
            small % 3,
            small % 5,
            small % 17,
            small % 257,
            search(0, self.power(wide, PRIMES[2].0))?,
            search(1, narrow)?,
            search(2, self.power(wide, PRIMES[0].0))?,
        ])
    }
}

/// By Fermat's little theorem.
fn inverse(number: u64, prime: u64) -> u64 {
    let bits = (0..=prime.ilog2())
        .rev()
        .map(|bit| ((prime - 2) >> bit) & 1);
    bits.fold(1, |x, bit| {
        x * x % prime * if bit == 1 { number } else { 1 } % prime
    })
}
