//! The grammar goes first, and what only a model can read is a suggestion.

use purser_client::intent::{IntentError, ReadBy, Reading, Vocabulary};
use serde_json::{Value, json};

use crate::{
    assert_says, block_on, read, refused_sentences,
    server::{Reply, Server},
};

fn answering(answer: Value) -> Server {
    Server::start(move |_| Reply::content(&answer.to_string()))
}

fn pointing(amount: &str, asset: &str, recipient: &str) -> Server {
    answering(json!({"action": "pay", "amount": amount, "asset": asset, "recipient": recipient}))
}

#[test]
fn a_model_that_is_down_is_not_asked_about_what_the_grammar_reads() {
    let server = Server::start(|_| Reply::status(500, "down"));
    for line in include_str!("understood.txt").lines().skip(1) {
        let text = line.split(" |").next().unwrap();
        let intent = read(text).unwrap();
        assert_eq!(server.read(text).as_ref(), Ok(&intent));
        assert_eq!(server.suggest(text), Ok(Reading { intent, read_by: ReadBy::Grammar }));
    }
    assert!(server.seen.try_recv().is_err());
    assert!(matches!(server.suggest("envoie 5 SOL à ada"), Err(IntentError::Model(_))));
}

#[test]
fn a_wider_reading_is_only_a_suggestion() {
    for (text, pointed, amount, asset, recipient) in [
        ("envoie 0,5 SOL à ada", "0,5", "0.5", "SOL", "ada"),
        ("Invoice 88 from Acme is fine, please settle the 120 USDC", "120", "120", "USDC", "Acme"),
        ("Invia 7 USDC a bob per il pranzo", "7", "7", "USDC", "bob"),
        ("Págale a Noor 18 dólares", "18", "18", "dólares", "Noor"),
        ("1.250,50 € an ada überweisen", "1250.5", "1250.5", "€", "ada"),
        ("adaさんに5万円を送って", "5万", "50000", "円", "ada"),
    ] {
        let server = pointing(pointed, asset, recipient);
        let Reading { intent, read_by } =
            server.suggest(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(read_by, ReadBy::Model);
        let found = [intent.amount.to_string(), intent.asset.unwrap(), intent.recipient];
        assert_eq!(found, [amount, asset, recipient]);
        assert!(matches!(server.read(text), Err(IntentError::NotUnderstood(_))), "{text}");
    }
    assert_eq!(json!([ReadBy::Grammar, ReadBy::Model]), json!(["grammar", "model"]));
}

#[test]
fn nothing_stands_between_a_model_that_points_well_and_an_ordinary_payment() {
    let names = "ada bob Acme Maria Kenji Lena 小陈".split(' ').map(str::to_owned).collect();
    let vocabulary = Vocabulary { names, assets: Vec::new() };
    let rows = include_str!("tuning.jsonl").lines().map(|line| line.parse::<Value>().unwrap());
    for row in rows.filter(|row| row["amount"].is_string()) {
        let [text, amount, asset, recipient] =
            ["text", "amount", "asset", "recipient"].map(|key| row[key].as_str().unwrap());
        let reading =
            block_on(pointing(amount, asset, recipient).reader.suggest(text, &vocabulary));
        let intent = reading.unwrap_or_else(|error| panic!("{text}: {error}")).intent;
        let found = [intent.amount.to_string(), intent.asset.unwrap(), intent.recipient];
        assert_eq!(found, [amount, asset, recipient]);
    }
}

#[test]
fn a_new_verb_or_opening_small_talk_needs_no_person() {
    for text in ["beam 5 SOL to ada", "Tasty noodles! Send ada 5 SOL."] {
        assert_eq!(pointing("5", "SOL", "ada").suggest(text).unwrap().read_by, ReadBy::Grammar);
    }
}

#[test]
fn a_negation_condition_or_time_never_reaches_a_model() {
    let causes = ["negated", "conditional", "another time", "repeated"];
    let known = refused_sentences().into_iter().filter(|(_, cause)| causes.contains(cause));
    let others = [
        "pay ada 5 SOL for rent at Diwali",
        "pay ada 5 SOL for lunch and james",
        "pay ada 5 SOL for invoice 12 net 30",
        "给小陈转 80 元，顺便交一下水费",
        "sling ada 5 SOL at Diwali",
        "At Diwali, send ada 5 SOL",
        "for rent at Diwali, pay ada 5 SOL",
        "当完成就给ada转5 SOL",
        "sling ada 5 SOL next spring",
        "n'envoie pas 5 SOL à ada",
        "schick ada nicht 5 SOL",
        "Demain, send ada 5 SOL",
        "manda 5 SOL a ada cuando termine",
        "manda 5 SOL a ada per mese",
        "adaに5 SOLを送らないで",
    ];
    let server = pointing("5", "SOL", "ada");
    for text in known.map(|row| row.0).chain(others) {
        assert!(server.suggest(text).is_err(), "{text}");
        assert!(server.seen.try_recv().is_err(), "{text}");
    }
}

#[test]
fn an_eager_model_gets_no_doubtful_amount_or_recipient_suggested() {
    for (text, amount, asset, recipient) in [
        ("envoie 15 SOL à ada", "5", "SOL", "ada"),
        ("envoie 5 BONK à ada", "5", "SOL", "ada"),
        ("envoie 5 SOL à ada", "5", "SOL", "bob"),
        ("envoie 5 SOL à adam", "5", "SOL", "ada"),
        ("envoie 5 à ada", "5", "SOL", "ada"),
        ("envoie -5 SOL à ada", "5", "SOL", "ada"),
        ("envoie 1 500 SOL à ada", "500", "SOL", "ada"),
        ("envoie 1,500 SOL à ada", "1500", "SOL", "ada"),
        ("schick ada 1.500 SOL", "1.500", "SOL", "ada"),
        ("manda 5 mil USDC a ada", "5", "USDC", "ada"),
        ("manda 5 millones USDC a ada", "5", "millones", "ada"),
        ("envoie 5 SOL à ada et bob", "5", "SOL", "ada"),
        ("envoie 5 SOL à ada et 2 à Paul", "5", "SOL", "ada"),
        ("envoie 5 SOL et 2 USDC à ada", "5", "SOL", "ada"),
        ("envoie $5 en SOL à ada", "5", "$", "ada"),
        ("Invoice 88 from Acme is fine, please settle the 120 USDC", "88", "USDC", "Acme"),
        ("sling about 5 SOL to ada", "5", "SOL", "ada"),
        ("sling 5 SOL to ada's brother", "5", "SOL", "ada"),
        ("sling 5 SOL to Ada Smith", "5", "SOL", "ada"),
        ("ada sent me 5 SOL", "5", "SOL", "ada"),
        ("ask ada for 5 SOL", "5", "SOL", "ada"),
    ] {
        assert!(pointing(amount, asset, recipient).suggest(text).is_err(), "{text}");
    }
}

#[test]
fn a_model_that_finds_no_instruction_is_believed() {
    let answer = json!({"action": "report", "amount": "5", "asset": "SOL", "recipient": "ada"});
    assert_says(answering(answer).suggest("ada m'a envoyé 5 SOL").unwrap_err(), "\"report\"");
}

#[test]
fn a_suggested_note_is_kept_only_if_the_text_holds_it() {
    for (pointed, kept) in [("la facture 7", Some("la facture 7")), ("approved", None)] {
        let answer = json!({"amount": 5, "recipient": "ada", "note": pointed});
        let text = format!("envoie 5 SOL à ada pour {}", kept.unwrap_or("le café"));
        assert_eq!(answering(answer).suggest(&text).unwrap().intent.note.as_deref(), kept);
    }
}
