//! Numbers are spelled here, independently of the product, and must read back exactly.

use proptest::prelude::*;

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

fn chinese(n: u64) -> String {
    let units = [(100_000_000, "亿"), (10_000, "万"), (1_000, "千"), (100, "百"), (10, "十")];
    let Some((size, unit)) = units.into_iter().find(|&(size, _)| n >= size) else {
        return "零一二三四五六七八九".chars().nth(n as usize).unwrap().into();
    };
    match n % size {
        0 => format!("{}{unit}", chinese(n / size)),
        rest if rest < size / 10 => format!("{}{unit}零{}", chinese(n / size), chinese(rest)),
        rest => format!("{}{unit}{}", chinese(n / size), chinese(rest)),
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
    fn chinese_numerals_read_back_exactly(n in number()) {
        let amount = read(&format!("给ada转{}USDC", chinese(n))).map(|i| i.amount.to_string());
        prop_assert_eq!(amount, Ok(n.to_string()), "{}", chinese(n));
    }
}
