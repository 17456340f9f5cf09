//! Numbers in digits, English words and Chinese numerals.

use text2num::{Language, text2digits};

use super::{
    han_integer,
    lexer::{Atom, Shape},
};
use crate::amount::{Amount, DecimalMark};

const UNITS: [&str; 10] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const TEENS_AND_TENS: &str = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
    eighteen nineteen twenty thirty forty fourty fifty sixty seventy eighty ninety";

/// The longest stretch that reads like a number. It has no value if it is not exactly one.
pub(super) struct Number {
    pub atoms: usize,
    pub value: Option<Amount>,
}

pub(super) fn number(atoms: &[Atom]) -> Option<Number> {
    let words: Vec<&str> = atoms.iter().take(48).map(|a| a.folded.as_str()).collect();
    match atoms.first()?.shape {
        Shape::Digits => Some(in_digits(words[0], &words[1..])),
        Shape::Word => in_english(&words),
        Shape::Han => in_chinese(&words),
        Shape::Symbol => None,
    }
}

fn english_scale(word: &str) -> Option<i16> {
    match word {
        "hundred" => Some(2),
        "thousand" => Some(3),
        "million" => Some(6),
        "billion" => Some(9),
        _ => None,
    }
}

/// A multiplier after a number, as `(atoms, power of ten)`.
fn scale(words: &[&str]) -> (usize, i16) {
    match words {
        ["hundred", "thousand", ..] | ["十", "万" | "萬", ..] => (2, 5),
        ["百", "万" | "萬", ..] => (2, 6),
        ["千", "万" | "萬", ..] => (2, 7),
        ["百", ..] => (1, 2),
        ["k" | "grand" | "千", ..] => (1, 3),
        ["万" | "萬", ..] => (1, 4),
        ["亿" | "億", ..] => (1, 8),
        [word, ..] => english_scale(word).map_or((0, 0), |power| (1, power)),
        [] => (0, 0),
    }
}

fn decimal(whole: &str, fraction: &str) -> Option<Amount> {
    Amount::read(&format!("{whole}.{fraction}"), DecimalMark::Point)
}

impl Number {
    /// Takes in what may follow a number: "and a half", then "million".
    fn extended(mut self, rest: &[&str]) -> Number {
        let half = match rest {
            ["and", "a", "half", ..] => 3,
            ["个" | "個", "半", ..] => 2,
            _ => 0,
        };
        if half > 0 {
            // "A hundred and a half" may mean 150.
            let whole = self.value.map(|value| value.to_string());
            let small = whole.filter(|whole| !whole.ends_with("00"));
            self.value = small.and_then(|whole| decimal(&whole, "5"));
        }
        let (multiplier, power) = scale(&rest[half..]);
        // 两打 is two dozen, or two and the verb "send".
        if rest.get(half + multiplier) == Some(&"打") {
            return Number { atoms: self.atoms + half + multiplier + 1, value: None };
        }
        Number {
            atoms: self.atoms + half + multiplier,
            value: self.value.map(|value| value.times_ten_to(power)),
        }
    }
}

fn in_digits(digits: &str, rest: &[&str]) -> Number {
    // "1,0000" is how Chinese groups ten thousand, so only a short or leading-zero comma is decimal.
    let decimal_comma = digits
        .split_once(',')
        .is_some_and(|(whole, fraction)| whole == "0" || (!whole.is_empty() && fraction.len() < 3));
    let mark = if decimal_comma { DecimalMark::Comma } else { DecimalMark::Point };
    let lost_its_point = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let value = Amount::read(digits, mark).filter(|_| !lost_its_point);
    Number { atoms: 1, value }.extended(rest)
}

fn is_number_word(word: &str) -> bool {
    word.split('-').all(|part| {
        UNITS.contains(&part)
            || english_scale(part).is_some()
            || TEENS_AND_TENS.split(' ').any(|known| known == part)
    })
}

fn in_english(words: &[&str]) -> Option<Number> {
    let fixed = |atoms: usize, fraction| {
        let value = decimal("0", fraction);
        Some(Number { atoms, value }.extended(&words[atoms..]))
    };
    match words {
        ["half", "of", "a" | "an", ..] => return fixed(3, "5"),
        ["half", "a" | "an", ..] => return fixed(2, "5"),
        ["a", "quarter", "of", "a" | "an", ..] => return fixed(4, "25"),
        ["a", "tenth", "of", "a" | "an", ..] => return fixed(4, "1"),
        ["a", "grand", ..] => return in_english(&["one", "grand"]),
        _ => {}
    }
    let mut whole: Vec<&str> = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied().unwrap_or_default();
        let after_scale = whole.last().is_some_and(|w| english_scale(w).is_some());
        match word {
            "a" if index == 0 && english_scale(next).is_some() => whole.push("one"),
            "," if after_scale && words.get(index + 2) == Some(&"hundred") => whole.push(word),
            "and" if after_scale && is_number_word(next) => whole.push(word),
            _ if is_number_word(word) => whole.push(word),
            _ => break,
        }
    }
    let fraction: String = match &words[whole.len()..] {
        ["point", digits @ ..] => digits.iter().map_while(|w| english_digit(w)).collect(),
        _ => String::new(),
    };
    let atoms = whole.len() + usize::from(!fraction.is_empty()) + fraction.len();
    let value = english_integer(&whole).and_then(|whole| decimal(&whole, &format!("{fraction}0")));
    (atoms > 0).then(|| Number { atoms, value }.extended(&words[atoms..]))
}

fn english_digit(word: &str) -> Option<char> {
    let word = if word == "oh" { "zero" } else { word };
    ('0'..='9').zip(UNITS).find_map(|(digit, name)| (name == word).then_some(digit))
}

fn english_integer(words: &[&str]) -> Option<String> {
    match words {
        [] | ["zero"] => Some("0".to_owned()),
        // "Two thousand five" is 2,005 to some and 2,500 to others.
        [.., "thousand" | "million" | "billion", last] if UNITS.contains(last) => None,
        _ if words.iter().any(|word| word.contains("zero")) => None,
        _ => {
            text2digits(&words.join(" ").replace(" ,", "").replace('-', " "), &Language::english())
                .ok()
        }
    }
}

/// Everyday numerals for their formal, traditional and spoken variants.
fn han_numeral(word: &str) -> Option<char> {
    let variants = "〇壹贰貳两兩叁參肆伍陆陸柒捌玖拾佰仟萬億點".chars();
    let everyday = "零一二二两两三三四五六六七八九十百千万亿点".chars();
    let c = word.chars().next()?;
    let c = variants.zip(everyday).find(|pair| pair.0 == c).map_or(c, |pair| pair.1);
    (han_integer::digit(c).is_some() || "十百千万亿点".contains(c)).then_some(c)
}

pub(super) fn is_han_numeral(atom: &Atom) -> bool {
    han_numeral(&atom.folded).is_some()
}

fn han_digit(numeral: char) -> Option<char> {
    char::from_digit(han_integer::digit(numeral)?, 10)
}

fn in_chinese(words: &[&str]) -> Option<Number> {
    if let ["半", "个" | "個" | "枚", ..] = words {
        let value = decimal("0", "5");
        return Some(Number { atoms: 2, value });
    }
    let numerals: Vec<char> = words.iter().map_while(|word| han_numeral(word)).collect();
    let mut parts = numerals.splitn(2, |&c| c == '点');
    let whole = parts.next().filter(|whole| !whole.is_empty())?;
    let after_point = parts.next().unwrap_or_default();
    let fraction: String = after_point.iter().map_while(|&c| han_digit(c)).collect();
    let atoms = whole.len() + usize::from(!fraction.is_empty()) + fraction.len();
    let value = han_integer::value(whole)
        .and_then(|whole| decimal(&whole.to_string(), &format!("{fraction}0")));
    Some(Number { atoms, value }.extended(&words[atoms..]))
}
