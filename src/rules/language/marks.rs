//! Finds the least value that no option has.

use super::Stop;

/// Values are below this. A position needs as many moves as its value.
pub const VALUES: usize = 1 << 22;

/// For each value, the last position that had an option of it. The values are a power of two, and
/// more than any that is known, so the XOR of known ones is among them.
pub struct Marks {
    pub stamps: Vec<u32>,
    pub stamp: u32,
}

impl Marks {
    pub fn new() -> Self {
        Self {
            stamps: vec![0],
            stamp: 1,
        }
    }

    #[inline]
    pub fn admit(&mut self, value: u32) -> Result<(), Stop> {
        if value as usize >= VALUES {
            return Err(Stop::Fault(format!(
                "a value reaches the limit of {VALUES}"
            )));
        } else if value as usize >= self.stamps.len() {
            self.stamps
                .resize((value as usize + 1).next_power_of_two(), 0);
        }
        Ok(())
    }

    /// The least value that is not marked. The marks are then forgotten.
    #[inline]
    pub fn mex(&mut self) -> u32 {
        // A whole group is tested without a branch, so that the test is vectorised.
        let is_full =
            |group: &&[u32; 16]| group.iter().fold(0, |any, own| any | own ^ self.stamp) == 0;
        let full = 16 * self.stamps.as_chunks().0.iter().take_while(is_full).count();
        let rest = self.stamps[full..].iter();
        let mex = full + rest.take_while(|&&stamp| stamp == self.stamp).count();
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
        mex as u32
    }
}
