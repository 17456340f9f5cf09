//! Numbers are spelled here, independently of the product, and must read back exactly.

use std::collections::BTreeSet;

use proptest::{prelude::*, sample::select};

use crate::{read, seeded};

fn english(n: u64) -> String {
    let small = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                 fourteen fifteen sixteen seventeen eighteen nineteen";
    let tens = "twenty thirty forty fifty sixty seventy eighty ninety";
    let word = |list: &str, index: u64| list.split(' ').nth(index as usize).unwrap().to_owned();
    let scales =
        [(1_000_000_000, "billion"), (1_000_000, "million"), (1_000, "thousand"), (100, "hundred")];
    match scales.into_iter().find(|&(size, _)| n >= size) {
        Some((size, name)) => match n % size {
            0 => format!("{} {name}", english(n / size)),
            rest @ ..100 => format!("{} {name} and {}", english(n / size), english(rest)),
            rest => format!("{} {name} {}", english(n / size), english(rest)),
        },
        None if n < 20 => word(small, n),
        None if n.is_multiple_of(10) => word(tens, n / 10 - 2),
        None => format!("{}-{}", word(tens, n / 10 - 2), word(small, n % 10)),
    }
}

/// The choices that writers of Chinese numerals make.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// 十八 for 一十八 at the start, after 零, or everywhere.
    bare_ten: [bool; 3],
    /// 十万零五千 for 十万五千.
    zero_after_group: bool,
    /// One 零 for each skipped place: 一千零零五.
    every_zero: bool,
}

fn styles() -> impl Iterator<Item = Style> {
    let tens = [[false; 3], [true, false, false], [true, true, false], [true; 3]];
    let zeros = [(false, false), (true, false), (true, true)];
    tens.into_iter().flat_map(move |bare_ten| {
        zeros.map(|(zero_after_group, every_zero)| Style { bare_ten, zero_after_group, every_zero })
    })
}

/// Writes digit by digit from the left, as a cheque is written.
fn chinese(n: u64, style: Style) -> String {
    let (mut written, mut zeros) = (String::new(), 0);
    for place in (0..=n.ilog10()).rev() {
        let digit = (n / 10u64.pow(place) % 10) as usize;
        if digit == 0 {
            zeros += 1;
        } else {
            let is_optional = place % 4 == 3 && zeros < 4;
            if zeros > 0 && (style.zero_after_group || !is_optional) {
                written += &"零".repeat(if style.every_zero { zeros } else { 1 });
            }
            zeros = 0;
            let position = match written.chars().last() {
                None => 0,
                Some('零') => 1,
                Some(_) => 2,
            };
            if !(digit == 1 && place % 4 == 1 && style.bare_ten[position]) {
                written.extend("零一二三四五六七八九".chars().nth(digit));
            }
            written += ["", "十", "百", "千"][place as usize % 4];
        }
        if place % 4 == 0 && !(n / 10u64.pow(place)).is_multiple_of(10_000) {
            written += ["", "万", "亿"][place as usize / 4];
        }
    }
    written
}

fn read_chinese(numerals: &str) -> Option<String> {
    let text = format!("给ada转{numerals}USDC");
    Some(read(&text).ok()?.amount.to_string())
}

/// Every pattern of zeros in up to `places` digits, with `digit` in the other places.
fn patterns(places: u32, digit: u64) -> impl Iterator<Item = u64> {
    (1..1u32 << places).map(move |bits| format!("{bits:b}").parse::<u64>().unwrap() * digit)
}

#[test]
fn chinese_numerals_read_back_with_every_placing_of_zero() {
    for n in patterns(12, 1).chain(patterns(9, 8)) {
        for written in styles().map(|style| chinese(n, style)).collect::<BTreeSet<_>>() {
            assert_eq!(read_chinese(&written), Some(n.to_string()), "{written}");
        }
    }
}

#[test]
fn a_stray_zero_never_changes_a_chinese_number() {
    for n in patterns(9, 1).chain(patterns(6, 3)) {
        let written = chinese(n, styles().next().unwrap());
        for at in (0..=written.len()).filter(|&at| written.is_char_boundary(at)) {
            let stray = format!("{}零{}", &written[..at], &written[at..]);
            assert!(read_chinese(&stray).is_none_or(|amount| amount == n.to_string()), "{stray}");
        }
    }
}

/// Up to twelve digits, rich in the zeros that make spelling hard.
fn number() -> impl Strategy<Value = u64> {
    prop::collection::vec(prop_oneof![Just(0u64), 0..10u64], 1..=12)
        .prop_map(|digits| digits.iter().fold(0, |n, digit| n * 10 + digit))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn english_words_read_back_exactly(n in number()) {
        let amount = read(&format!("send ada {} USDC", english(n))).map(|i| i.amount.to_string());
        prop_assert_eq!(amount, Ok(n.to_string()), "{}", english(n));
    }

    #[test]
    fn chinese_numerals_read_back_exactly(n in number(), style in select(Vec::from_iter(styles()))) {
        let n = n.max(1);
        let everyday = chinese(n, style);
        let formal = |c| {
            let mut pairs = "一二三四五六七八九十百千万亿".chars().zip("壹贰叁肆伍陆柒捌玖拾佰仟萬億".chars());
            pairs.find(|pair| pair.0 == c).map_or(c, |pair| pair.1)
        };
        let spoken = everyday.replace("二百", "两百").replace("二千", "两千").replace('零', "〇");
        for written in [everyday.chars().map(formal).collect(), spoken, everyday] {
            prop_assert_eq!(read_chinese(&written), Some(n.to_string()), "{}", written);
        }
    }
}
