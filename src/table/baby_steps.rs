//! The section for logarithms: a hash table of the first powers of three elements, each of a prime
//! order that divides 2^64 - 1. The build script mounts this file too.

/// Each prime, and how many of its element's powers are stored.
pub const PRIMES: [(u64, u64); 3] = [(641, 641), (65_537, 4096), (6_700_417, 16_384)];

const SLOTS: usize = 1 << 16;
/// A power and its exponent.
const SLOT_BYTES: usize = 10;
/// No search is longer, whatever the section holds.
const MOST_PROBES: usize = 32;
/// For each prime, its element and the inverse of the first power that is not stored.
const HEAD_BYTES: usize = 16 * PRIMES.len();
pub const BYTES: usize = HEAD_BYTES + SLOTS * SLOT_BYTES;

fn probes(power: u64) -> impl Iterator<Item = usize> {
    let first = (power.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
    (first..first + MOST_PROBES).map(|slot| slot % SLOTS)
}

#[derive(Clone, Copy)]
pub struct BabySteps<'a>(&'a [u8; BYTES]);

impl<'a> BabySteps<'a> {
    pub fn new(section: &'a [u8]) -> Option<Self> {
        section.try_into().ok().map(Self)
    }

    /// The element of the prime at this index, and its giant step.
    pub fn head(self, prime: usize) -> [u64; 2] {
        [0, 1].map(|at| u64::from_le_bytes(self.0.as_chunks().0[2 * prime + at]))
    }

    /// A power of 0 marks an empty slot.
    #[inline]
    pub fn slot(self, slot: usize) -> (u64, u64) {
        let [power @ .., low, high] = self.0[HEAD_BYTES..].as_chunks::<SLOT_BYTES>().0[slot];
        (
            u64::from_le_bytes(power),
            u16::from_le_bytes([low, high]).into(),
        )
    }

    pub fn used_slots(self) -> usize {
        (0..SLOTS).filter(|&slot| self.slot(slot) != (0, 0)).count()
    }

    #[inline]
    pub fn exponent(self, power: u64) -> Option<u64> {
        let mut slots = probes(power)
            .map(|slot| self.slot(slot))
            .take_while(|slot| slot.0 != 0);
        slots.find(|slot| slot.0 == power).map(|slot| slot.1)
    }
}

pub fn generate(product: impl Fn(u64, u64) -> u64) -> Vec<u8> {
    let power = |base, exponent: u64| {
        (0..64).rev().fold(1, |x, bit| {
            product(
                product(x, x),
                if (exponent >> bit) & 1 == 1 { base } else { 1 },
            )
        })
    };
    let (mut head, mut slots) = (Vec::new(), vec![[0; SLOT_BYTES]; SLOTS]);
    for (prime, stored) in PRIMES {
        let mut elements = (1 << 32..).map(|base| power(base, u64::MAX / prime));
        let element = elements
            .find(|&element| element != 1)
            .expect("the group is cyclic");
        head.extend(
            [element, power(element, prime - stored)]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
        // Multiplying by one element is linear, which is far quicker than the general product.
        let images: Vec<u64> = (0..64).map(|bit| product(1 << bit, element)).collect();
        let mut x = element;
        // The power 1 is the same for all three, and is not stored.
        for exponent in 1..stored as u16 {
            let free = probes(x)
                .find(|&slot| slots[slot] == [0; SLOT_BYTES])
                .expect("the table is sparse");
            slots[free][..8].copy_from_slice(&x.to_le_bytes());
            slots[free][8..].copy_from_slice(&exponent.to_le_bytes());
            x = (0..64).fold(0, |sum, bit| sum ^ (images[bit] * ((x >> bit) & 1)));
        }
    }
    [head, slots.into_flattened()].concat()
}
