/// An entry of a column: `u32`, `u64`, or the little-endian bytes of either.
///
/// The byte arrays need no alignment, so [`slice::as_chunks`] turns any buffer into a column
/// without a copy. This trait cannot be implemented outside the crate.
pub trait Word: Sealed + std::fmt::Debug + Send + Sync {}

pub trait Sealed: bytemuck::Pod {
    const NARROW: bool = size_of::<Self>() == 4;

    fn get(self) -> u64;

    /// Keeps the low bits, so the caller must know that the value fits.
    fn new(value: u64) -> Self;

    /// 0 for an empty column. Narrow words are compared as such, which vectors do faster.
    #[inline(always)]
    fn largest(words: &[Self]) -> u64 {
        let values = words.iter().map(|word| word.get());
        match Self::NARROW {
            true => values.map(|value| value as u32).fold(0, u32::max).into(),
            false => values.fold(0, u64::max),
        }
    }

    /// A column's bytes as they travel. On a little-endian host they are the column's own.
    fn little_endian(words: &[Self]) -> std::borrow::Cow<'_, [u8]> {
        let bytes = |word: &Self| word.get().to_le_bytes().into_iter().take(size_of::<Self>());
        match bytemuck::bytes_of(&Self::new(1))[0] == 1 {
            true => bytemuck::cast_slice(words).into(),
            false => words.iter().flat_map(bytes).collect(),
        }
    }
}

macro_rules! word {
    ($integer:ty, $bytes:ty) => {
        impl Word for $integer {}
        impl Sealed for $integer {
            #[inline]
            fn get(self) -> u64 {
                self.into()
            }

            #[inline]
            fn new(value: u64) -> Self {
                value as Self
            }
        }

        impl Word for $bytes {}
        impl Sealed for $bytes {
            #[inline]
            fn get(self) -> u64 {
                <$integer>::from_le_bytes(self).into()
            }

            #[inline]
            fn new(value: u64) -> Self {
                (value as $integer).to_le_bytes()
            }
        }
    };
}

word!(u32, [u8; 4]);
word!(u64, [u8; 8]);
