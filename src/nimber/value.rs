use std::fmt;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::arithmetic::EMBEDDED;

/// A 64-bit nimber: an element of the field in which addition is XOR and multiplication is the
/// nim product.
///
/// It computes with the embedded table, and no operation overflows.
///
/// ```
/// use grundy::Nimber;
///
/// let (a, b) = (Nimber::new(8), Nimber::new(13));
/// assert_eq!(a * a, b);
/// assert_eq!(b / a, a);
/// assert_eq!(b.sqrt(), a);
/// assert_eq!((a + b).get(), 8 ^ 13);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(u64);

impl Nimber {
    /// The identity of addition, and the value of a lost game.
    pub const ZERO: Self = Self(0);
    /// The identity of multiplication.
    pub const ONE: Self = Self(1);

    /// The nimber with this number.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// This nimber's number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The quotient, or `None` if `divisor` is zero.
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        EMBEDDED.quotient(self.0, divisor.0).map(Self)
    }

    /// The product of `exponent` copies of this nimber. Zero to the power 0 is one.
    #[must_use]
    pub fn pow(self, exponent: u64) -> Self {
        Self(EMBEDDED.power(self.0, exponent))
    }

    /// The least exponent to which `base` gives this nimber, if there is one.
    ///
    /// ```
    /// use grundy::Nimber;
    ///
    /// assert_eq!(Nimber::new(3).log(Nimber::new(2)), Some(2));
    /// assert_eq!(Nimber::new(4).log(Nimber::new(2)), None);
    /// ```
    pub fn log(self, base: Self) -> Option<u64> {
        EMBEDDED.log(base.0, self.0)
    }

    /// The one nimber whose square is this one.
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self(EMBEDDED.sqrt(self.0))
    }
}

macro_rules! operator {
    ($(#[$doc:meta])* $op:ident $method:ident, $assign:ident $assign_method:ident, $body:expr) => {
        $(#[$doc])*
        impl $op for Nimber {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let apply: fn(u64, u64) -> u64 = $body;
                Self(apply(self.0, other.0))
            }
        }

        impl $assign for Nimber {
            fn $assign_method(&mut self, other: Self) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, std::ops::BitXor::bitxor);
operator!(Sub sub, SubAssign sub_assign, std::ops::BitXor::bitxor);
operator!(Mul mul, MulAssign mul_assign, |a, b| EMBEDDED.product(a, b));
operator!(
    /// Panics on a zero divisor, as integers do. [`Nimber::checked_div`] does not.
    Div div, DivAssign div_assign,
    |a, b| EMBEDDED.quotient(a, b).expect("attempt to divide a nimber by zero")
);

/// Every nimber is its own negative.
impl Neg for Nimber {
    type Output = Self;

    fn neg(self) -> Self {
        self
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl Product for Nimber {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::ONE, Mul::mul)
    }
}

impl From<u64> for Nimber {
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<Nimber> for u64 {
    fn from(nimber: Nimber) -> Self {
        nimber.0
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
