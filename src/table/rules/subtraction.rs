//! Values of subtraction games.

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
        _ => by_marks(set, values, len, budget, |values, taken| {
            values[values.len() - taken]
        }),
    }
}

/// The mex of `option` over the members of the set that are no larger than the size.
#[inline]
fn by_marks(
    set: &Set,
    values: &mut Vec<u32>,
    len: usize,
    budget: u64,
    option: impl Fn(&[u32], usize) -> u32,
) -> u64 {
    let members: Vec<usize> = set
        .up_to(len as u64)
        .map(|member| member as usize)
        .collect();
    // A mark is the size at which its value was last an option.
    let (mut marks, mut steps) = (vec![u32::MAX; members.len() + 2], 0);
    while values.len() < len && steps <= budget {
        let size = values.len();
        let usable = &members[..members.partition_point(|&member| member <= size)];
        for &member in usable {
            marks[(option(values, member) as usize).min(members.len() + 1)] = size as u32;
        }
        values.push(
            marks
                .iter()
                .take_while(|&&mark| mark == size as u32)
                .count() as u32,
        );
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
