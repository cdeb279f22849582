/// An entry of a column: `u32`, `u64`, or the little-endian bytes of either.
///
/// The byte arrays need no alignment, so [`slice::as_chunks`] turns any buffer into a column
/// without a copy. This trait cannot be implemented outside the crate.
pub trait Word: Sealed {}

pub trait Sealed: bytemuck::Pod {
    const NARROW: bool = size_of::<Self>() == 4;

    fn get(self) -> u64;

    /// Keeps the low bits. Answers to 32-bit queries have 32 bits, so none are lost.
    fn new(value: u64) -> Self;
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
