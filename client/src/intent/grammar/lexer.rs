//! Cuts text into words, digit runs, Chinese characters and symbols.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::text::{fold, is_address, narrow};

/// The shortest run of letters and digits that is taken for an address, valid or not.
const ADDRESS_LIKE_CHARS: usize = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Word,
    Digits,
    Han,
    Symbol,
}

#[derive(Clone, Debug)]
pub(super) struct Atom {
    pub shape: Shape,
    pub span: Range<usize>,
    pub folded: String,
}

pub(super) fn atoms(text: &str) -> Vec<Atom> {
    let (mut offsets, written): (Vec<usize>, Vec<char>) = text.char_indices().unzip();
    offsets.push(text.len());
    let chars: Vec<char> = written.iter().map(|&c| plain(c)).collect();
    let mut atoms = Vec::new();
    let mut start = 0;
    while let Some(&first) = chars.get(start) {
        if first.is_whitespace() && first != '\n' {
            start += 1;
            continue;
        }
        let (shape, end) = next_atom(&chars, &written, start);
        let piece: String = chars[start..end].iter().collect();
        atoms.push(Atom {
            shape,
            span: offsets[start]..offsets[end],
            folded: match shape {
                Shape::Word | Shape::Han => fold(&piece),
                Shape::Digits | Shape::Symbol => piece,
            },
        });
        start = end;
    }
    atoms
}

pub(super) fn is_han(c: char) -> bool {
    matches!(u32::from(c), 0x3007 | 0x3400..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}

/// Kana and Hangul.
fn is_syllable(c: char) -> bool {
    matches!(u32::from(c), 0x1100..=0x11ff | 0x3040..=0x30ff | 0xac00..=0xd7af | 0xff66..=0xff9f)
}

fn plain(c: char) -> char {
    match c {
        '‘' | '’' => '\'',
        '“' | '”' | '「' | '」' => '"',
        '−' | '–' | '—' | '‐' | '‑' => '-',
        '\r' => '\n',
        '￥' => '¥',
        _ => narrow(c),
    }
}

fn is_letter_or_digit(c: char) -> bool {
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_han(c) && c != '\u{fe0f}'
}

fn run(chars: &[char], belongs: impl Fn(char) -> bool) -> usize {
    chars.iter().take_while(|&&c| belongs(c)).count()
}

fn next_atom(chars: &[char], written: &[char], start: usize) -> (Shape, usize) {
    let rest = &chars[start..];
    let long_run = run(rest, |c| c.is_ascii_alphanumeric());
    let address_like = long_run >= ADDRESS_LIKE_CHARS && {
        let word: String = rest[..long_run].iter().collect();
        is_address(&word) || word.contains(char::is_alphabetic)
    };
    let after_space = start == 0 || chars[start - 1].is_whitespace();
    match *rest {
        _ if address_like => (Shape::Word, word_end(chars, start)),
        ['0'..='9', ..] => (Shape::Digits, digits_end(chars, written, start)),
        // "...5" and " ,5" stay in one piece, to be refused: each could be 5 or 0.5.
        ['.', ..] if rest.get(run(rest, |c| c == '.')).is_some_and(char::is_ascii_digit) => {
            let digits = start + run(rest, |c| c == '.');
            (Shape::Digits, digits_end(chars, written, digits))
        }
        [',', '0'..='9', ..] if after_space => {
            (Shape::Digits, digits_end(chars, written, start + 1))
        }
        [c, ..] if is_han(c) => (Shape::Han, start + 1),
        [c, ..] if is_letter_or_digit(c) => (Shape::Word, word_end(chars, start)),
        _ => (Shape::Symbol, start + 1),
    }
}

fn digits_end(chars: &[char], written: &[char], mut end: usize) -> usize {
    loop {
        end += run(&chars[end..], |c| c.is_ascii_digit());
        // Between ASCII digits, a full-width comma is Chinese punctuation and not a thousands mark.
        let ends_clause = matches!(written[end..], ['，', '0'..='9', ..]);
        match chars[end..] {
            ['.' | ',', '0'..='9', ..] if !ends_clause => end += 1,
            _ => return end,
        }
    }
}

/// Keeps "ada.sol", "ada-2" and "A$" whole, so that "ada" and "$" are not found inside them.
fn word_end(chars: &[char], mut end: usize) -> usize {
    loop {
        // Japanese and Korean attach their endings to a Latin name or ticker: adaさんに, SOL을.
        let in_syllables = is_syllable(chars[end]);
        end += run(&chars[end..], |c| is_letter_or_digit(c) && is_syllable(c) == in_syllables);
        match chars[end..] {
            ['-' | '_' | '@', next, ..] if is_letter_or_digit(next) => end += 1,
            ['.', next, ..] if is_letter_or_digit(next) && !next.is_uppercase() => end += 1,
            ['\'', next, ..] if is_letter_or_digit(next) && !is_clitic(&chars[end + 1..]) => {
                end += 1;
            }
            ['$', ..] => return end + 1,
            _ => return end,
        }
    }
}

fn is_clitic(chars: &[char]) -> bool {
    let ending: String = chars[..run(chars, is_letter_or_digit)].iter().collect();
    ["s", "t", "d", "m", "ll", "re", "ve"].contains(&ending.to_lowercase().as_str())
}
