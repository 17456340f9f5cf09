use purser_client::{
    amount::AmountError,
    intent::{IntentError, Reader, Vocabulary, alias_covers},
};

use crate::{assert_says, read, read_with, refused_sentences, vocabulary};

#[test]
fn ordinary_sentences_give_their_payment() {
    for line in include_str!("understood.txt").lines().skip(1) {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let intent = read(cells[0]).unwrap_or_else(|error| panic!("{line}: {error}"));
        let found = [
            intent.amount.to_string(),
            intent.asset.unwrap_or_default(),
            intent.recipient,
            intent.note.unwrap_or_default(),
        ];
        assert_eq!(found, cells[1..], "{line}");
    }
}

#[test]
fn anything_but_one_plain_instruction_is_refused_with_its_cause() {
    for (sentence, cause) in refused_sentences() {
        let message = read(sentence).expect_err(sentence).to_string();
        assert!(message.contains(cause), "{sentence}: {message}");
    }
}

#[test]
fn a_negative_amount_is_an_invalid_amount() {
    let error = read("send -5 SOL to ada").unwrap_err();
    assert!(matches!(error, IntentError::Amount(AmountError::Invalid(_))));
}

#[test]
fn text_is_read_up_to_2000_characters() {
    let padded = |length| format!("{:\u{3000}<length$}", "给ada转5 SOL");
    assert_eq!(read(&padded(2_000)).unwrap().recipient, "ada");
    assert_says(read(&padded(2_001)).unwrap_err(), "2,000");
}

#[test]
fn hidden_characters_are_refused_and_shown_escaped() {
    for hidden in ['\u{202e}', '\u{200b}', '\u{1b}', '\0'] {
        let error = read(&format!("send ada 5 SOL for n{hidden}ot now")).unwrap_err();
        assert_says(&error, "invisible");
        assert!(!error.to_string().contains(hidden));
    }
}

#[test]
fn a_policys_aliases_are_one_asset() {
    let mut policy = vocabulary();
    let text = "send ada $5 in shop credit";
    assert!(read_with(&Reader::Grammar, text, &policy).is_err());
    policy.assets = vec!["Shop Credit".into(), "$".into()];
    let intent = read_with(&Reader::Grammar, text, &policy).unwrap();
    assert_eq!(intent.asset.as_deref(), Some("$"));
}

#[test]
fn an_alias_of_the_dollar_sign_covers_the_words_for_dollars() {
    for word in ["$", "dollar", "Dollars", "USD", "bucks", "美元", "美金"] {
        assert!(alias_covers("$", word), "{word}");
    }
    for (alias, word) in [("$", "USDT"), ("$", "元"), ("$", "A$"), ("$", "cents"), ("BUCK", "$")] {
        assert!(!alias_covers(alias, word), "{alias} {word}");
    }
    let policy = Vocabulary { assets: vec!["USDC".into(), "$".into()], ..vocabulary() };
    let text = "send ada 5 dollars in USDC";
    assert_eq!(read_with(&Reader::Grammar, text, &policy).unwrap().amount.to_string(), "5");
    assert_says(read(text).unwrap_err(), "one currency");
}

#[test]
fn the_right_name_is_found_among_1024() {
    let policy = Vocabulary {
        names: (1..=1_024).map(|n| format!("Shop {n}")).collect(),
        assets: Vec::new(),
    };
    let intent = read_with(&Reader::Grammar, "pay shop 102 4 SOL", &policy).unwrap();
    assert_eq!(intent.recipient, "Shop 102");
    assert_eq!(intent.amount.to_string(), "4");
}

#[test]
fn words_that_fit_two_recipients_pay_neither() {
    for (names, text) in [(["张", "张三"], "转给张三十USDC"), (["小明", "小 明"], "给小明转5 SOL")]
    {
        let policy = Vocabulary { names: names.map(str::to_owned).into(), assets: Vec::new() };
        let error = read_with(&Reader::Grammar, text, &policy).unwrap_err();
        assert_says(error, "who is to be paid");
    }
}
