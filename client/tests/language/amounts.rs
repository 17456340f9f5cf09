use proptest::prelude::*;
use purser_client::amount::{Amount, AmountError};

use crate::{assert_says, seeded};

fn units(text: &str, decimals: u8) -> Result<u64, AmountError> {
    text.parse::<Amount>()?.base_units(decimals)
}

#[test]
fn amounts_that_floats_get_wrong_are_exact() {
    assert_eq!(units("4.1", 9), Ok(4_100_000_000));
    assert_eq!(units("2.01", 6), Ok(2_010_000));
}

#[test]
fn usual_spellings_give_plain_decimal_text() {
    for (typed, plain) in [
        (".5", "0.5"),
        ("０．５", "0.5"),
        ("0,5", "0.5"),
        ("0,500", "0.5"),
        ("1.500", "1.5"),
        ("1,250.5", "1250.5"),
        ("1.250,5", "1250.5"),
        ("1 250,50", "1250.5"),
        ("12,34,567", "1234567"),
        (" 007.10 ", "7.1"),
        ("0", "0"),
    ] {
        assert_eq!(typed.parse::<Amount>().unwrap().to_string(), plain);
    }
}

#[test]
fn nothing_else_is_an_amount() {
    for text in ["", ".", "1.2.3", "1,50,0", "1 5", "1e3", "5²", "½", "NaN", "$5", "0x10"] {
        assert!(matches!(units(text, 9), Err(AmountError::Invalid(_))), "{text}");
    }
    assert_says(units("-5", 9).unwrap_err(), "negative");
    assert_says(units("1,500", 9).unwrap_err(), "1500 or 1.5");
}

#[test]
fn amounts_are_never_rounded_or_wrapped() {
    assert_eq!(units("0.0000000010", 9), Ok(1));
    assert!(matches!(units("0.0000000001", 9), Err(AmountError::Precision(_))));
    assert_eq!(units("18446744073.709551615", 9), Ok(u64::MAX));
    assert!(matches!(units("18446744073.709551616", 9), Err(AmountError::Invalid(_))));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn base_units_survive_being_shown(base_units: u64, decimals: u8) {
        let shown = Amount::from_base_units(base_units, decimals).to_string();
        prop_assert_eq!(units(&shown, decimals), Ok(base_units));
    }

    #[test]
    fn base_units_agree_with_integer_arithmetic(whole: u32, billionths in 0..1_000_000_000u64) {
        let expected = u64::from(whole) * 1_000_000_000 + billionths;
        prop_assert_eq!(units(&format!("{whole}.{billionths:09}"), 9), Ok(expected));
    }

    #[test]
    fn an_accepted_amount_keeps_its_digits(text in "[0-9.,' +-]{0,12}") {
        let significant = |text: &str| {
            text.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').to_owned()
        };
        if let Ok(amount) = text.parse::<Amount>() {
            prop_assert!(!text.contains('-'));
            prop_assert_eq!(significant(&amount.to_string()), significant(&text));
        }
    }
}
