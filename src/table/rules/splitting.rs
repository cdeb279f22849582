//! Values of games that split heaps, by the sparse-space method of `docs/heap-games.md`.
#![allow(unsafe_code)]

use std::ops::BitXor;

/// Splits are searched this many at a time, which the compiler turns into vectors.
const BLOCK: usize = 64;
/// With more values than this missing, marking each split costs less than searching for each value.
const FEW: usize = 24;

pub struct Splitting<'a> {
    digits: &'a [u8],
    /// Whether the two parts must differ.
    unequal: bool,
    /// The numbers of tokens that a split can remove.
    splits: Vec<usize>,
}

/// The values both ways round, so that the two parts of successive splits both run forward.
struct Rows<T> {
    forward: Vec<T>,
    backward: Vec<T>,
}

impl<T: Copy + Default + PartialEq + BitXor<Output = T>> Rows<T> {
    fn new(len: usize) -> Self {
        Self {
            forward: vec![T::default(); len],
            backward: vec![T::default(); len],
        }
    }

    #[inline(always)]
    fn set(&mut self, size: usize, value: T) {
        let last = self.forward.len() - 1;
        (self.forward[size], self.backward[last - size]) = (value, value);
    }

    /// The two parts of the splits of `rest` tokens, for the smaller parts in `from..to`.
    #[inline(always)]
    fn parts(&self, rest: usize, from: usize, to: usize) -> (&[T], &[T]) {
        let (offset, from) = (self.forward.len() - 1 - rest, from.min(to));
        (
            &self.forward[from..to],
            &self.backward[offset + from..offset + to],
        )
    }
}

impl<'a> Splitting<'a> {
    pub fn new(digits: &'a [u8], unequal: bool) -> Self {
        let splits = (0..digits.len()).filter(|&k| digits[k] & 4 != 0).collect();
        Self {
            digits,
            unequal,
            splits,
        }
    }

    /// Appends values until there are `len`, or it has taken more than `budget` steps. Returns those.
    pub fn extend(&self, values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wide(it: &Splitting, values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
                it.in_stages(values, len, budget)
            }
            // SAFETY: AVX2 was detected just above.
            return unsafe { wide(self, values, len, budget) };
        }
        self.in_stages(values, len, budget)
    }

    /// A stage lasts while the values stay below one power of two.
    #[inline(always)]
    fn in_stages(&self, values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
        let mut steps = 0;
        while values.len() < len && steps <= budget {
            let top =
                (values.iter().fold(0, |all, value| all | value) as usize + 1).next_power_of_two();
            steps += match top {
                ..=0x100 => self.stage(values, len, budget - steps, top, |value| value as u8),
                0x101..=0x1_0000 => {
                    self.stage(values, len, budget - steps, top, |value| value as u16)
                }
                _ => break,
            };
        }
        steps
    }

    #[inline(always)]
    fn stage<T>(
        &self,
        values: &mut Vec<u32>,
        len: usize,
        budget: u64,
        top: usize,
        lane: impl Fn(usize) -> T,
    ) -> u64
    where
        T: Copy + Default + PartialEq + BitXor<Output = T> + Into<usize>,
    {
        let space = Space::best(values, top, &self.splits);
        let (mut rows, mut rare) = (Rows::<T>::new(len), Vec::new());
        for (size, &value) in values.iter().enumerate() {
            rows.set(size, lane(value as usize));
            rare.extend(
                space
                    .is_rare_heap(size, value as usize)
                    .then_some((size as u32, lane(value as usize))),
            );
        }
        let classes = [0, 1]
            .map(|size| (0..top).partition::<Vec<_>, _>(|&value| space.is_common(size, value)));
        let (mut marks, mut missing, mut steps) = (Box::new([false; 1 << 16]), vec![0; top + 1], 0);

        while values.len() < len && steps <= budget {
            let size = values.len();
            marks[..top].fill(false);
            for (taken, digit) in self.digits.iter().enumerate().take(size + 1).skip(1) {
                if digit & if taken == size { 1 } else { 2 } != 0 {
                    marks[values[size - taken] as usize] = true;
                }
            }
            // Each way to split has so many tokens left, and its smaller part is below an end.
            let rests = self
                .splits
                .iter()
                .filter_map(|&taken| size.checked_sub(taken));
            let rests = rests.map(|rest| (rest, (rest + 2 - usize::from(self.unequal)) / 2));

            // Only a split with a rare part can have a common value.
            for (rest, _) in rests.clone() {
                let (_, others) = rows.parts(rest, 0, rest);
                let halves = if self.unequal && rest % 2 == 0 {
                    rare.binary_search_by_key(&(rest as u32 / 2), |it| it.0)
                        .ok()
                } else {
                    None
                };
                let (before, after) =
                    halves.map_or((&rare[..], &rare[..0]), |at| (&rare[..at], &rare[at + 1..]));
                for rare in [before, after] {
                    for &(part, value) in rare {
                        let Some(&other) = others.get(part as usize) else {
                            break;
                        };
                        marks[(value ^ other).into()] = true;
                    }
                }
                steps += rare.len() as u64;
            }
            let (common, uncommon) = &classes[size % 2];
            let candidate = common
                .iter()
                .copied()
                .find(|&value| !marks[value])
                .unwrap_or(top);
            let smaller = &uncommon[..uncommon.partition_point(|&value| value < candidate)];
            let mut count = unmarked(&marks, smaller.iter().copied(), &mut missing);

            let mut from = 1;
            while count > FEW && from <= size / 2 {
                for (rest, end) in rests.clone() {
                    let (parts, others) = rows.parts(rest, from, end.min(from + 2 * BLOCK));
                    parts
                        .iter()
                        .zip(others)
                        .for_each(|(&a, &b)| marks[(a ^ b).into()] = true);
                    steps += 2 * BLOCK as u64;
                }
                let left = std::cell::Cell::from_mut(&mut missing[..]).as_slice_of_cells();
                count = (0..count).fold(0, |kept, at| {
                    left[kept].set(left[at].get());
                    kept + usize::from(!marks[left[kept].get()])
                });
                from += 2 * BLOCK;
            }
            let mut mex = candidate;
            'values: for &value in &missing[..count] {
                for (rest, end) in rests.clone() {
                    let (parts, others) = rows.parts(rest, from, end);
                    if has_split(parts, others, lane(value), &mut steps) {
                        continue 'values;
                    }
                }
                mex = value;
                break;
            }
            values.push(mex as u32);
            steps += 32 + (self.digits.len() + top / 4) as u64;
            if mex == top {
                break;
            }
            rows.set(size, lane(mex));
            rare.extend(
                space
                    .is_rare_heap(size, mex)
                    .then_some((size as u32, lane(mex))),
            );
        }
        steps
    }
}

/// Copies the values that have no mark to `out`, without a branch, and counts them.
#[inline(always)]
fn unmarked(
    marks: &[bool; 1 << 16],
    values: impl Iterator<Item = usize>,
    out: &mut [usize],
) -> usize {
    values.fold(0, |count, value| {
        out[count] = value;
        count + usize::from(!marks[value])
    })
}

#[inline(always)]
fn has_split<T: Copy + PartialEq + BitXor<Output = T>>(
    parts: &[T],
    others: &[T],
    value: T,
    steps: &mut u64,
) -> bool {
    let ((blocks, parts), (other_blocks, others)) = (
        parts.as_chunks::<{ 2 * BLOCK }>(),
        others.as_chunks::<{ 2 * BLOCK }>(),
    );
    for (parts, others) in blocks.iter().zip(other_blocks) {
        *steps += 8;
        let mut found = false;
        for at in 0..2 * BLOCK {
            found |= parts[at] ^ others[at] == value;
        }
        if found {
            return true;
        }
    }
    *steps += parts.len() as u64 / 2;
    parts
        .iter()
        .zip(others)
        .fold(false, |found, (&a, &b)| found | (a ^ b == value))
}

/// Divides the values into common and rare, so that no split into two common parts is common.
/// The choice affects speed alone.
#[derive(Clone, Copy)]
struct Space {
    /// Over a value and, in bit 0, the parity of its size. With 0, no value is common.
    mask: usize,
    /// The parity of what splits remove.
    offset: usize,
}

impl Space {
    fn best(values: &[u32], top: usize, splits: &[usize]) -> Self {
        let offset = splits.first().map_or(0, |taken| taken % 2);
        let mut balance = vec![0i64; 2 * top];
        for (size, &value) in values.iter().enumerate() {
            balance[2 * value as usize + (size + offset) % 2] += 1;
        }
        // The Walsh-Hadamard transform gives each mask's count of rare less common heaps.
        for bit in 0..=top.ilog2() {
            for low in (0..2 * top).filter(|index| (index >> bit) & 1 == 0) {
                let (a, b) = (balance[low], balance[low | (1 << bit)]);
                (balance[low], balance[low | (1 << bit)]) = (a + b, a - b);
            }
        }
        let step = if splits.iter().all(|taken| taken % 2 == offset) {
            1
        } else {
            2
        };
        let best = (0..2 * top).step_by(step).min_by_key(|&mask| balance[mask]);
        // Where over a sixteenth of the heaps are rare, searching all splits by vectors is faster.
        let mask = best
            .filter(|&mask| -8 * balance[mask] > 7 * values.len() as i64)
            .unwrap_or(0);
        Self { mask, offset }
    }

    #[inline(always)]
    fn is_common(self, size: usize, value: usize) -> bool {
        ((2 * value + (size + self.offset) % 2) & self.mask).count_ones() % 2 == 1
    }

    #[inline(always)]
    fn is_rare_heap(self, size: usize, value: usize) -> bool {
        self.mask != 0 && size > 0 && !self.is_common(size, value)
    }
}
