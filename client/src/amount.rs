//! Amounts as exact decimal text. No float is ever involved.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use crate::text::{narrow, quoted};

/// Far beyond any `u64` of base units, and keeps `1e999999999` from filling memory with zeros.
const MAX_EXPONENT: u16 = 400;
/// Keeps a huge cell from being split, copied and shown back.
const MAX_BYTES: usize = 1_000;

/// A non-negative number of whole units, such as 0.05.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Amount {
    /// No leading zeros, so empty below one.
    whole: String,
    /// No trailing zeros.
    fraction: String,
}

/// Why text is not an amount that can be paid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    /// Not a number, negative, ambiguous or too large.
    #[error("{0}")]
    Invalid(String),
    /// Finer than the asset's smallest unit.
    #[error("{0}")]
    Precision(String),
}

/// The character that starts the fraction. The other one may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl Amount {
    /// The amount in an asset's smallest unit, never rounded or wrapped.
    pub fn base_units(&self, decimals: u8) -> Result<u64, AmountError> {
        let units = self.times_ten_to(i16::from(decimals));
        if !units.fraction.is_empty() {
            return Err(AmountError::Precision(format!(
                "{} has more than the asset's {decimals} decimal places, and amounts are never rounded.",
                quoted(&self.to_string())
            )));
        }
        units.to_string().parse().map_err(|_| {
            AmountError::Invalid(format!(
                "{} is more than the largest possible amount, {}.",
                quoted(&self.to_string()),
                Self::from_base_units(u64::MAX, decimals)
            ))
        })
    }

    /// The amount that `units` of an asset's smallest unit make.
    pub fn from_base_units(units: u64, decimals: u8) -> Amount {
        Self::from_sum(units.into(), decimals)
    }

    /// The same for a total, which may be more than any one payment can be.
    pub(crate) fn from_sum(units: u128, decimals: u8) -> Amount {
        Self::from_digits(&units.to_string(), "").times_ten_to(-i16::from(decimals))
    }

    /// Reads one JSON value from its source text: a number from its digits, a string as typed.
    pub fn from_json(value: &RawValue) -> Result<Amount, AmountError> {
        let source = value.get();
        if let Ok(text) = serde_json::from_str::<String>(source) {
            return text.parse();
        }
        let (digits, exponent) = source.split_once(['e', 'E']).unwrap_or((source, "0"));
        let exponent = exponent.parse::<i16>().ok();
        Self::read(digits, DecimalMark::Point)
            .zip(exponent.filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT))
            .map(|(amount, exponent)| amount.times_ten_to(exponent))
            .ok_or_else(|| AmountError::unreadable(source))
    }

    /// Reads digits whose decimal mark is known. Thousands marks must be in their places.
    pub(crate) fn read(text: &str, mark: DecimalMark) -> Option<Amount> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let (decimal, thousands) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let text: String = text.trim().chars().map(narrow).collect();
        let text = text.strip_prefix('+').unwrap_or(&text);
        match text.split_once(decimal) {
            Some(("", fraction)) => is_digits(fraction).then(|| Self::from_digits("", fraction)),
            Some((whole, fraction)) if is_digits(fraction) => {
                Some(Self::from_digits(&ungroup(whole, thousands)?, fraction))
            }
            Some(_) => None,
            None => Some(Self::from_digits(&ungroup(text, thousands)?, "")),
        }
    }

    /// Moves the decimal point right, or left for a negative exponent.
    pub(crate) fn times_ten_to(&self, exponent: i16) -> Amount {
        let places = usize::from(exponent.unsigned_abs());
        let zeros = "0".repeat(places);
        let Self { whole, fraction } = self;
        let (digits, point) = if exponent < 0 {
            (format!("{zeros}{whole}{fraction}"), whole.len())
        } else {
            (format!("{whole}{fraction}{zeros}"), whole.len() + places)
        };
        let (whole, fraction) = digits.split_at(point);
        Self::from_digits(whole, fraction)
    }

    fn from_digits(whole: &str, fraction: &str) -> Amount {
        Amount {
            whole: whole.trim_start_matches('0').to_owned(),
            fraction: fraction.trim_end_matches('0').to_owned(),
        }
    }
}

impl AmountError {
    pub(crate) fn unreadable(text: &str) -> AmountError {
        let cause = if text.trim().starts_with(['-', '−', '－']) {
            "is negative, and an amount cannot be"
        } else {
            "is not a plain decimal number such as 0.05 or 1250"
        };
        AmountError::Invalid(format!("{} {cause}.", quoted(text)))
    }

    pub(crate) fn ambiguous(text: &str, one: &Amount, other: &Amount) -> AmountError {
        AmountError::Invalid(format!(
            "{} is ambiguous: it could mean {one} or {other}. Write it with no thousands mark.",
            quoted(text)
        ))
    }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Removes one kind of thousands mark from groups of three, or India's 12,34,567.
fn ungroup(whole: &str, thousands: char) -> Option<String> {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return is_digits(whole).then(|| whole.to_owned());
    };
    let groups: Vec<&str> = whole.split(mark).collect();
    let [first, middle @ .., last] = groups.as_slice() else {
        return None;
    };
    let grouped_by = |size| first.len() <= size && middle.iter().all(|group| group.len() == size);
    let well_formed = (mark == thousands || " \u{a0}\u{2009}\u{202f}'’".contains(mark))
        && groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && last.len() == 3
        && (grouped_by(3) || (mark == ',' && grouped_by(2)));
    well_formed.then(|| groups.concat())
}

impl FromStr for Amount {
    type Err = AmountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let with_point = Self::read(text, DecimalMark::Point);
        if !text.contains([',', '，']) {
            return with_point.ok_or_else(|| AmountError::unreadable(text));
        }
        match (with_point, Self::read(text, DecimalMark::Comma)) {
            (Some(one), Some(other)) => Err(AmountError::ambiguous(text, &one, &other)),
            (Some(amount), None) | (None, Some(amount)) => Ok(amount),
            (None, None) => Err(AmountError::unreadable(text)),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zero = if self.whole.is_empty() { "0" } else { "" };
        let point = if self.fraction.is_empty() { "" } else { "." };
        f.pad(&format!("{zero}{}{point}{}", self.whole, self.fraction))
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// For `serde_json` only, and not under `flatten` or `untagged`, which lose a number's digits.
impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Box::<RawValue>::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
