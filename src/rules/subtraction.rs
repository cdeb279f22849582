//! Values of subtraction games, and of coins that are turned in runs.

use std::collections::BTreeSet;

use super::Set;

/// Appends values until there are `len`, or it has taken more than `budget` steps. Returns those.
pub fn extend(set: &Set, values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
    match set {
        Set::Ranges(ranges)
            if set
                .up_to(len as u64)
                .nth(WINDOW_STEPS as usize * ranges.len())
                .is_some() =>
        {
            by_windows(ranges, values, len, budget)
        }
        _ => by_marks(set, values, len, budget, 0, |values, _, taken| {
            values[values.len() - taken]
        }),
    }
}

/// Likewise for runs of coins. Turning one leaves heads on those before the last.
pub fn extend_runs(set: &Set, values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
    by_marks(set, values, len, budget, 1, |_, sums, run| {
        sums[sums.len() - 1] ^ sums[sums.len() - run]
    })
}

/// The mex of `option` over the members of the set that are at most `extra` above the size. It is
/// given the values so far, and the XOR of each prefix of them.
#[inline]
fn by_marks(
    set: &Set,
    values: &mut Vec<u32>,
    len: usize,
    budget: u64,
    extra: usize,
    option: impl Fn(&[u32], &[u32], usize) -> u32,
) -> u64 {
    let members: Vec<usize> = set
        .up_to(len as u64)
        .map(|member| member as usize)
        .collect();
    let mut sums = vec![0];
    values
        .iter()
        .for_each(|value| sums.push(sums[sums.len() - 1] ^ value));
    // A mark is the size at which its value was last an option.
    let (mut marks, mut steps) = (vec![u32::MAX; members.len() + 2], 0);
    while values.len() < len && steps <= budget {
        let size = values.len();
        let usable = &members[..members.partition_point(|&member| member <= size + extra)];
        for &member in usable {
            marks[(option(values, &sums, member) as usize).min(members.len() + 1)] = size as u32;
        }
        let mex = marks
            .iter()
            .take_while(|&&mark| mark == size as u32)
            .count() as u32;
        values.push(mex);
        sums.push(sums[size] ^ mex);
        steps += 16 + 2 * usable.len() as u64;
    }
    steps
}

/// What moving one window on by one size costs.
const WINDOW_STEPS: u64 = 32;

/// The options of each range are a window of earlier values, which slides.
fn by_windows(ranges: &[(u64, u64)], values: &mut Vec<u32>, len: usize, budget: u64) -> u64 {
    let (mut counts, mut steps) = (vec![0u32; len + 1], 0);
    let back =
        |values: &[u32], by: u64| (values.len() as u64).checked_sub(by).map(|at| at as usize);
    for &(first, last) in ranges {
        if let Some(newest) = back(values, first) {
            let window = &values[back(values, last).unwrap_or(0)..=newest];
            window.iter().for_each(|&value| counts[value as usize] += 1);
        }
    }
    // Every value from `unused` on is missing too.
    let mut unused = values.iter().max().map_or(0, |largest| largest + 1);
    let mut missing: BTreeSet<u32> = (0..unused)
        .filter(|&value| counts[value as usize] == 0)
        .collect();
    while values.len() < len && steps <= budget {
        let mex = missing.first().copied().unwrap_or(unused);
        if mex == unused {
            missing.insert(mex);
            unused += 1;
        }
        values.push(mex);
        for &(first, last) in ranges {
            if let Some(entering) = back(values, first).map(|at| values[at]) {
                counts[entering as usize] += 1;
                missing.remove(&entering);
            }
            if let Some(leaving) = back(values, last.saturating_add(1)).map(|at| values[at]) {
                counts[leaving as usize] -= 1;
                if counts[leaving as usize] == 0 {
                    missing.insert(leaving);
                }
            }
        }
        steps += WINDOW_STEPS * ranges.len() as u64;
    }
    steps
}
