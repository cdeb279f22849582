/// All that some values can XOR to, by Gaussian elimination.
pub struct Span {
    /// Each vector comes with the set of `members` that XOR to it, as bits.
    basis: Vec<(u64, u64)>,
    /// The indices of the values that are independent of those before them.
    members: Vec<usize>,
}

impl Span {
    pub fn new(values: impl Iterator<Item = u64>) -> Self {
        let (basis, members) = (Vec::new(), Vec::new());
        let mut span = Self { basis, members };
        for (index, value) in values.enumerate() {
            if let (rest @ 1.., used) = span.reduce(value) {
                span.basis.push((rest, used | (1 << span.members.len())));
                span.members.push(index);
            }
        }
        span
    }

    /// The indices of some of the values that XOR to `target`.
    pub fn subset(&self, target: u64) -> Option<impl Iterator<Item = usize>> {
        let (0, used) = self.reduce(target) else {
            return None;
        };
        let sets = std::iter::successors(Some(used), |set| Some(set & set.wrapping_sub(1)));
        Some(
            (sets.take_while(|&set| set != 0))
                .map(|set| self.members[set.trailing_zeros() as usize]),
        )
    }

    fn reduce(&self, value: u64) -> (u64, u64) {
        (self.basis.iter()).fold((value, 0), |(rest, used), &(vector, parts)| {
            std::hint::select_unpredictable(
                rest ^ vector < rest,
                (rest ^ vector, used ^ parts),
                (rest, used),
            )
        })
    }
}
