//! Random input to each parser: no panic, no raw control character, and no invented payment.

use proptest::{prelude::*, sample::select};
use purser_client::{
    intent::Intent,
    text::{fold, printable},
};

use crate::{
    read, seeded,
    server::{Reply, Server},
    sheets,
};

const ANSWER: &str = r#"{"recipient":"ada","amount":"0.5","asset":"SOL","note":"lunch"}"#;

/// Overwrites a few short stretches of a sample with pieces of others, or any character.
fn mutated(samples: Vec<&'static str>) -> impl Strategy<Value = String> {
    let pieces: Vec<String> = (samples.iter())
        .flat_map(|sample| sample.split_inclusive([' ', ',', ':', '转']))
        .map(str::to_owned)
        .collect();
    let piece = prop_oneof![4 => select(pieces), 1 => any::<char>().prop_map(String::from)];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, piece), 0..4);
    (select(samples), edits).prop_map(|(sample, edits)| {
        let mut chars: Vec<char> = sample.chars().collect();
        for (at, length, piece) in edits {
            let start = at.index(chars.len() + 1);
            chars.splice(start..chars.len().min(start + length), piece.chars());
        }
        chars.into_iter().collect()
    })
}

fn sentences() -> Vec<&'static str> {
    let understood = include_str!("understood.txt").lines().skip(1);
    let refused = crate::refused_sentences().into_iter().map(|row| row.0);
    understood.filter_map(|line| line.split(" |").next()).chain(refused).collect()
}

fn is_printable(error: impl ToString) -> bool {
    let message = error.to_string();
    printable(&message) == message
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_grammar_pays_only_someone_in_the_text(text in mutated(sentences())) {
        let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
        match read(&text) {
            Ok(intent) => {
                prop_assert!(letters(&text).contains(&letters(&intent.recipient)));
                prop_assert!(intent.note.is_none_or(|note| note.split(", ").all(|n| text.contains(n))));
                for spoiled in [format!("do not {text}"), format!("{text} every week"), format!("{text}, and 2 SOL to bob")] {
                    prop_assert!(read(&spoiled).is_err(), "{}", spoiled);
                }
            }
            Err(error) => prop_assert!(is_printable(error)),
        }
    }

    #[test]
    fn json_that_is_accepted_means_the_same_when_written_back(json in mutated(vec![ANSWER])) {
        match Intent::from_json(&json) {
            Ok(intent) => {
                let written = serde_json::to_string(&intent).unwrap();
                prop_assert_eq!(Intent::from_json(&written), Ok(intent));
            }
            Err(error) => prop_assert!(is_printable(error)),
        }
    }

    #[test]
    fn a_damaged_sheet_gives_rows_or_a_printable_error(text in mutated(vec![
        "recipient,amount,note\nada,0.5,\"a, b\"\n小明,\"1,250\",\n",
        "title\nrecipient;amount\r\nada;0,5\r\n",
        ANSWER,
    ])) {
        match sheets::payments(&text) {
            Ok(payments) => prop_assert!(!payments.is_empty()),
            Err(error) => prop_assert!(is_printable(error)),
        }
    }
}

#[test]
fn no_reply_from_a_model_changes_the_payment() {
    let payment = read("send 0.5 SOL to ada").unwrap();
    let (answers, next_answer) = std::sync::mpsc::channel::<String>();
    let server = Server::start(move |_| Reply::content(&next_answer.recv().unwrap()));
    let wrapped = "<think>5 to bob</think>```json\n{\"recipient\":\"ada\",\"amount\":0.5}\n```";
    proptest!(seeded(), |(answer in mutated(vec![ANSWER, wrapped]))| {
        for text in ["beam 0.5 SOL to ada for lunch", "envoie 0,5 SOL à ada pour le lunch"] {
            answers.send(answer.clone()).unwrap();
            match server.suggest(text) {
                Ok(reading) => prop_assert_eq!(&Intent { note: None, ..reading.intent }, &payment),
                Err(error) => prop_assert!(is_printable(error)),
            }
            server.seen.recv().unwrap();
        }
    });
}
