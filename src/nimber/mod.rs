//! Field arithmetic over the table, with one file for each kernel.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod clmul;
mod factor;
mod field;
mod kernel;
mod logarithm;
mod portable;
mod value;
mod word;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use factor::factor;
pub(crate) use field::{DIVISION_STEPS, Field};
pub use kernel::Kernel;
pub use value::Nimber;
pub use word::Word;
