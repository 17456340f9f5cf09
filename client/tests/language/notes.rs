//! A doubtful note is refused, and the refusal's own advice settles it.

use crate::{assert_says, read};

const DOUBTFUL: [&str; 5] = [
    "rent at Diwali",
    "lunch and james",
    "invoice 12 net 30",
    "dinner at Luigi's",
    "顺便交一下水费",
];

#[test]
fn a_doubtful_note_pays_once_it_is_quoted_or_labelled() {
    for note in DOUBTFUL {
        assert_says(read(&format!("pay ada 5 SOL for {note}")).unwrap_err(), "double quotes");
        for settled in [
            format!("pay ada 5 SOL for \"{note}\""),
            format!("pay ada 5 SOL, note: {note}"),
            format!("给ada转5 SOL，备注：{note}"),
            format!("给ada转5 SOL，用于“{note}”"),
        ] {
            let intent = read(&settled).unwrap_or_else(|error| panic!("{settled}: {error}"));
            assert_eq!(intent.note.as_deref(), Some(note));
            assert_eq!(
                (intent.amount.to_string().as_str(), intent.recipient.as_str()),
                ("5", "ada")
            );
        }
    }
}

#[test]
fn a_quoted_note_may_hold_commas_and_numbers() {
    let intent = read("pay ada 5 SOL for \"invoices 12, 13 and 14\"").unwrap();
    assert_eq!(intent.note.as_deref(), Some("invoices 12, 13 and 14"));
}

#[test]
fn no_label_or_quote_hides_a_plain_condition() {
    for text in ["pay ada 5 SOL, note: only if she signs", "pay ada 5 SOL for \"rent, not yet\""] {
        assert!(read(text).is_err(), "{text}");
    }
    assert!(read("note: at Diwali, pay ada 5 SOL").is_err());
}

#[test]
fn any_unknown_word_past_a_joining_or_time_word_is_refused() {
    let links =
        ["and", "&", "then", "with", "at", "on", "by", "in", "from", "during", "come", "due"];
    for link in links {
        for unknown in ["zorbs", "Zorb", "ZORB", "the zorbing", "Zorb's", "our big zorb", "7"] {
            let text = format!("pay ada 5 SOL for rent {link} {unknown}");
            assert!(read(&text).is_err(), "{text}");
        }
    }
}
