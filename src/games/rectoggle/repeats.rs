//! Finds an LED that is listed twice.
//!
//! Every LED writes its index to the slot that it hashes to, and then reads that slot back. Of
//! two equal LEDs at least one reads another's index, so only such losers need a closer look.
//! A slot is read only after this board wrote it, so the array is never cleared, and nothing
//! probes. Losers are sorted, so LEDs chosen to collide cost n log n at worst.

use std::cell::RefCell;

use crate::games::Refusal;
use crate::nimber::{Kernel, Word};

/// Odd multipliers for the low and high halves of a row, and then of a column.
pub const MULTIPLIERS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

/// A thread keeps its scratch space for boards up to this size.
const LEDS_KEPT: usize = 1 << 17;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

#[derive(Default)]
struct Scratch {
    hashes: Vec<u32>,
    slots: Vec<u32>,
    losers: Vec<u32>,
}

/// `rows` and `cols` have one length.
pub fn check<W: Word>(kernel: Kernel, rows: &[W], cols: &[W]) -> Result<(), Refusal> {
    let repeat = match rows.len() {
        0 | 1 => None,
        2..=LEDS_KEPT => SCRATCH.with_borrow_mut(|scratch| scratch.find(kernel, rows, cols)),
        len if u32::try_from(len).is_ok() => Scratch::default().find(kernel, rows, cols),
        len => {
            let message = format!("led_rows has {len} entries and can have {}", u32::MAX);
            return Err(Refusal::over_limit(message));
        }
    };
    repeat.map_or(Ok(()), |(row, col)| {
        Err(Refusal::invalid(format!(
            "led_rows and led_cols list the LED at row {row}, column {col} twice"
        )))
    })
}

impl Scratch {
    fn find<W: Word>(&mut self, kernel: Kernel, rows: &[W], cols: &[W]) -> Option<(u64, u64)> {
        let bits = slot_bits(rows.len());
        let hashes = prefix(&mut self.hashes, rows.len());
        hash_all(kernel, rows, cols, 32 - bits, hashes);

        let slots = prefix(&mut self.slots, 1 << bits);
        let mask = slots.len() - 1;
        for (index, &hash) in hashes.iter().enumerate() {
            slots[hash as usize & mask] = index as u32;
        }
        let led = |index: u32| (rows[index as usize].get(), cols[index as usize].get());
        self.losers.clear();
        for (index, &hash) in hashes.iter().enumerate() {
            let (index, winner) = (index as u32, slots[hash as usize & mask]);
            if winner != index {
                if led(winner) == led(index) {
                    return Some(led(index));
                }
                self.losers.push(index);
            }
        }
        // Two equal LEDs may both have lost to a third.
        self.losers.sort_unstable_by_key(|&index| led(index));
        let mut pairs = self.losers.array_windows();
        pairs.find_map(|&[a, b]| (led(a) == led(b)).then(|| led(a)))
    }
}

/// More slots mean fewer losers but more cache misses.
fn slot_bits(leds: usize) -> u32 {
    (leds.ilog2() + 5).min(22)
}

fn prefix(buffer: &mut Vec<u32>, len: usize) -> &mut [u32] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn hash_all<W: Word>(kernel: Kernel, rows: &[W], cols: &[W], shift: u32, hashes: &mut [u32]) {
    let done = 0;
    #[cfg(target_arch = "x86_64")]
    let done = (kernel.avx2()).map_or(done, |avx2| {
        super::avx2::hash(avx2, rows, cols, shift, hashes)
    });
    for ((row, col), hash) in rows.iter().zip(cols).zip(hashes).skip(done) {
        let (row, col) = (row.get(), col.get());
        let halves = [row, row >> 32, col, col >> 32];
        let terms = (halves.iter().zip(MULTIPLIERS)).map(|(&x, m)| (x as u32).wrapping_mul(m));
        *hash = terms.fold(0, u32::wrapping_add) >> shift;
    }
}
