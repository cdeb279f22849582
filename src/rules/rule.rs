use std::fmt;
use std::str::FromStr;

use super::Set;

/// The longest rule, in bytes, and the most digits after the point of an octal code.
const MAX_TEXT: usize = 4096;
const MAX_DIGITS: usize = 256;

/// Spellings of one rule are equal, and display alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Nim,
    DigitsDuel,
    /// Remove a number of tokens that is in the set.
    Take(Set),
    Octal(Digits),
    /// Split a heap into two unequal ones.
    Grundy,
    /// An axis: turn as many consecutive coins as a number in the set.
    Run(Set),
    /// The same for any number up to this one, or any at all.
    Ruler(Option<u64>),
    /// An axis: turn a few coins anywhere.
    Named(NamedAxis),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NamedAxis {
    TurningTurtles,
    Twins,
    MockTurtles,
    Triplets,
}

impl NamedAxis {
    const ALL: [Self; 4] = [
        Self::TurningTurtles,
        Self::Twins,
        Self::MockTurtles,
        Self::Triplets,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::TurningTurtles => "turning-turtles",
            Self::Twins => "twins",
            Self::MockTurtles => "mock-turtles",
            Self::Triplets => "triplets",
        }
    }
}

/// Digit k allows removing k tokens and leaving no heap (bit 1), one (bit 2) or two (bit 4).
/// The last is not 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Digits(pub Vec<u8>);

const NAMED_CODES: [(&str, &str); 5] = [
    ("kayles", "0.77"),
    ("dawsons-chess", "0.137"),
    ("dawsons-kayles", "0.07"),
    ("treblecross", "0.007"),
    ("officers", "0.6"),
];

impl FromStr for Rule {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        if written.len() > MAX_TEXT {
            return Err(format!(
                "the rule has {} bytes and can have {MAX_TEXT}",
                written.len()
            ));
        }
        let mut text = written.to_ascii_lowercase();
        text.retain(|c| !c.is_whitespace());
        let named = NAMED_CODES.iter().find(|(name, _)| *name == text);
        let rule = match named.map_or(&*text, |(_, code)| code) {
            "nim" => Ok(Self::Nim),
            "digits-duel" => Ok(Self::DigitsDuel),
            "grundy" => Ok(Self::Grundy),
            text if text.starts_with(|c: char| c == '.' || c.is_ascii_digit()) => Self::octal(text)
                .ok_or("an octal code: 0 or 4, a point, and up to 256 digits from 0 to 7"),
            text => match text.split_once(':') {
                Some(("take", set)) => Set::parse(set).map(Self::take),
                Some(("run", written)) => Set::parse(written).map(|set| Self::run(set, written)),
                _ => (NamedAxis::ALL.into_iter().find(|named| named.name() == text)).map(Self::Named).ok_or(
                    "take:SET, run:SET, an octal code such as 0.77, or a name such as kayles or twins",
                ),
            },
        };
        rule.map_err(|expected| {
            // Short enough for any answer to stay within its bound.
            let shown = written.escape_default().take(40).collect::<String>();
            format!("the rule is \"{shown}\"; expected {expected}")
        })
    }
}

impl Rule {
    fn run(set: Set, written: &str) -> Self {
        if let Set::Ranges(ranges) = &set
            && let [(1, last)] = ranges[..]
        {
            // A set does not tell the largest number from no end.
            let has_end = !written.ends_with('-') && !written.contains("-,");
            return Self::Ruler(has_end.then_some(last));
        }
        Self::Run(set)
    }

    fn take(set: Set) -> Self {
        match &set {
            Set::Ranges(ranges) if ranges[..] == [(1, u64::MAX)] => Self::Nim,
            _ => Self::Take(set),
        }
    }

    fn octal(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').filter(|_| text != ".")?;
        let (whole, fraction) = (
            if whole.is_empty() { "0" } else { whole },
            fraction.trim_end_matches('0'),
        );
        let digit = |c: char| c.to_digit(8).map(|digit| digit as u8);
        let digits: Vec<u8> = whole
            .chars()
            .chain(fraction.chars())
            .map(digit)
            .collect::<Option<_>>()?;
        if !matches!(whole, "0" | "4") || fraction.len() > MAX_DIGITS {
            return None;
        } else if digits.iter().any(|digit| !matches!(digit, 0 | 3)) {
            return Some(Self::Octal(Digits(digits)));
        }
        let taken = (0..).zip(digits).filter(|&(_, digit)| digit == 3);
        Some(Self::Take(Set::of(
            taken.map(|(count, _)| (count, count)).collect(),
        )))
    }

    /// Whether its values need no sequence.
    pub fn has_formula(&self) -> bool {
        matches!(
            self,
            Self::Nim | Self::DigitsDuel | Self::Ruler(_) | Self::Named(_)
        )
    }

    /// The fewest and the most tokens, for a rule that takes any number between two.
    pub fn one_range(&self) -> Option<(u64, u64)> {
        match self {
            Self::Take(Set::Ranges(ranges)) if ranges.len() == 1 => Some(ranges[0]),
            _ => None,
        }
    }

    pub fn is_axis(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Ruler(_) | Self::Named(_))
    }

    /// For a rule whose every value follows from so many before it.
    pub fn memory(&self) -> Option<u64> {
        match self {
            Self::Take(set) | Self::Run(set) => set.largest(),
            _ => None,
        }
    }

    /// Whether a theorem can prove a period of it.
    pub fn can_be_proved(&self) -> bool {
        self.memory().is_some() || matches!(self, Self::Octal(_))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim => f.write_str("nim"),
            Self::DigitsDuel => f.write_str("digits-duel"),
            Self::Grundy => f.write_str("grundy"),
            Self::Take(set) if set.least().is_none() => f.write_str("0.0"),
            Self::Take(set) => write!(f, "take:{set}"),
            Self::Run(set) => write!(f, "run:{set}"),
            Self::Ruler(Some(last)) => write!(f, "run:1-{last}"),
            Self::Ruler(None) => f.write_str("run:1-"),
            Self::Named(named) => f.write_str(named.name()),
            Self::Octal(Digits(digits)) => {
                write!(f, "{}.", digits[0])?;
                digits[1..].iter().try_for_each(|digit| digit.fmt(f))
            }
        }
    }
}
