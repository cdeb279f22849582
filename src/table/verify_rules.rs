//! Checks a rule's values by the plain definition: each is the mex of its options.

use crate::rules::{Period, Rule, Sequence};

/// About how many options are visited for one rule.
const OPTIONS: u64 = 2_000_000_000;

/// A period is checked by checking the values that it predicts, as far as its proof needs.
pub fn first_wrong(rule: &Rule, sequence: &Sequence<&[u8]>) -> Option<u64> {
    let len = sequence
        .period
        .map_or(sequence.len(), |Period { start, length }| {
            sequence
                .len()
                .max(2 * (start + length + 1) + rule.memory().unwrap_or(256))
        });
    let mut marks = Vec::new();
    let mut is_wrong = |size: u64| {
        let (value, mut options) = (sequence.get(size), 0);
        // No mex is larger than the number of options.
        if value > 257 * (size + 1) {
            return (true, 0);
        }
        marks.clear();
        marks.resize(value as usize + 2, false);
        for_each_option(rule, sequence, size, |option| {
            marks[option.min(value + 1) as usize] = true;
            options += 1;
        });
        (
            marks.iter().position(|is_option| !is_option) != Some(value as usize),
            options + value,
        )
    };
    // The last size costs the most. If they cannot all be checked, every so many are.
    let stride = ((is_wrong(len - 1).1 + u64::from(rule.is_axis()) * rule.memory().unwrap_or(len))
        .saturating_mul(len)
        / 2
        / OPTIONS
        + 1)
        | 1;
    (0..len)
        .filter(|size| *size < 4096 || (len - 1 - size).is_multiple_of(stride))
        .find(|&size| is_wrong(size).0)
}

fn for_each_option(rule: &Rule, values: &Sequence<&[u8]>, size: u64, mut visit: impl FnMut(u64)) {
    let split = |rest: u64, part: u64| values.get(part) ^ values.get(rest - part);
    match rule {
        Rule::Take(set) => set
            .up_to(size)
            .for_each(|taken| visit(values.get(size - taken))),
        Rule::Grundy => (1..size.div_ceil(2)).for_each(|part| visit(split(size, part))),
        Rule::Octal(digits) => {
            for (rest, digit) in (0..=size).rev().zip(&digits.0) {
                match rest {
                    0 if digit & 1 != 0 => visit(0),
                    1.. if digit & 2 != 0 => visit(values.get(rest)),
                    _ => {}
                }
                if digit & 4 != 0 {
                    (1..=rest / 2).for_each(|part| visit(split(rest, part)));
                }
            }
        }
        Rule::Run(set) => {
            let (mut length, mut left) = (1, 0);
            for member in set.up_to(size + 1) {
                left = (length..member).fold(left, |sum, back| sum ^ values.get(size - back));
                length = member;
                visit(left);
            }
        }
        Rule::Nim | Rule::DigitsDuel | Rule::Ruler(_) | Rule::Named(_) => {}
    }
}
