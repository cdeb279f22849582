//! Whole numbers in text.

use std::fmt::Display;

use super::{BadInput, Text, is_in_word};

impl Text {
    /// Skips white space and takes a number in plain digits. `expected` names it in an error.
    #[inline]
    pub fn number(&mut self, expected: impl Display) -> Result<u64, BadInput> {
        self.skip_space()?;
        let Some((value, len)) = self.unread().first_chunk().and_then(leading_number) else {
            return self.number_by_bytes(&expected);
        };
        self.at += len;
        Ok(value)
    }

    /// For the end of the buffer, and for everything that is wrong.
    #[cold]
    fn number_by_bytes(&mut self, expected: &dyn Display) -> Result<u64, BadInput> {
        let mut word = String::new();
        self.word(&mut word)?;
        if word.is_empty() {
            return Err(self.unexpected(expected));
        }
        integer(&word).map_err(|fault| self.error(format!("expected {expected}, but {fault}")))
    }
}

/// The number that starts `bytes`, and its length, read eight digits at a time.
#[inline(always)]
pub fn leading_number(bytes: &[u8; 24]) -> Option<(u64, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
    const EACH: u64 = u64::MAX / 255;
    let mut value = 0u64;
    for (index, &chunk) in bytes.as_chunks().0.iter().enumerate() {
        let digits = u64::from_le_bytes(chunk) ^ (EACH * u64::from(b'0'));
        // A carry out of one byte can only disturb those after the first that is not a digit.
        let others = (digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80);
        if others == 0 {
            value = value
                .wrapping_mul(100_000_000)
                .wrapping_add(eight_digits(digits));
            continue;
        }
        let count = others.trailing_zeros() as usize / 8;
        let len = 8 * index + count;
        if len == 0 || is_in_word(bytes[len]) {
            return None;
        }
        let last = eight_digits((digits << 8) << (56 - 8 * count));
        return Some((value.checked_mul(POWERS[count])?.checked_add(last)?, len));
    }
    None
}

/// Joins digits into pairs, pairs into fours and fours into one. The first is in the lowest byte.
#[inline]
fn eight_digits(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul((10_000 << 32) + 1) >> 32
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn too_large(word: &str) -> String {
    format!("{word} is larger than the largest, {}", u64::MAX)
}

fn integer(word: &str) -> Result<u64, String> {
    if is_digits(word) {
        word.parse().map_err(|_| too_large(word))
    } else if word.parse::<f64>().is_ok_and(|x| x < 0.0) {
        Err(format!("{word} is negative"))
    } else {
        Err(format!("`{word}` is not a whole number in plain digits"))
    }
}

/// Also takes `5.0` and `1e3`, up to where a float that was printed so may have been rounded.
pub fn json_number(word: &str) -> Result<u64, String> {
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_float = !is_digits(word) && is_digits(whole) && is_digits(fraction);
    let Some(exponent) = exponent.parse::<i32>().ok().filter(|_| is_float) else {
        return integer(word);
    };
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    let zeros = i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    match word.parse::<f64>().unwrap_or(f64::INFINITY) {
        _ if significant.is_empty() => Ok(0),
        _ if zeros < 0 => Err(format!("{word} is not a whole number")),
        value if value < (1u64 << 53) as f64 => Ok(value as u64),
        value if value > u64::MAX as f64 => Err(too_large(word)),
        _ => Err(format!(
            "{word} is a float so large that it may have lost digits; write it as an integer"
        )),
    }
}
