use purser_client::{
    amount::Amount,
    intent::{Intent, IntentError, is_placeholder_id},
};
use serde_json::json;

#[test]
fn the_payment_object_is_read_whole() {
    let object = json!({"recipient": "ada", "amount": "0.05", "asset": "SOL", "note": "lunch", "id": "inv-7"});
    assert_eq!(json!(Intent::from_json(&object.to_string()).unwrap()), object);
}

#[test]
fn a_json_number_is_read_from_its_digits() {
    for (number, plain) in [
        ("0.1", "0.1"),
        ("9007199254740993.000000001", "9007199254740993.000000001"),
        ("1e-7", "0.0000001"),
        ("1.5E+3", "1500"),
    ] {
        let intent = Intent::from_json(&format!(r#"{{"recipient":"ada","amount":{number}}}"#));
        assert_eq!(intent.unwrap().amount.to_string(), plain);
        assert_eq!(serde_json::from_str::<Amount>(number).unwrap().to_string(), plain);
    }
}

#[test]
fn lamports_become_sol() {
    let intent =
        Intent::from_json(r#"{"recipient":"ada","amount":5000,"asset":"Lamports"}"#).unwrap();
    assert_eq!(intent.amount.to_string(), "0.000005");
    assert_eq!(intent.asset.as_deref(), Some("SOL"));
}

#[test]
fn anything_but_exactly_that_object_is_refused() {
    for json in [
        r#"["ada","1",null,null,null]"#,
        r#"{"recipient":"ada"}"#,
        r#"{"recipient":" ","amount":"1"}"#,
        r#"{"recipient":"ada","amount":"1","amount":"2"}"#,
        r#"{"recipient":"ada","amount":"1","approved":true}"#,
        r#"{"recipient":"ada","amount":"1"}{"recipient":"bob","amount":"1"}"#,
    ] {
        assert!(matches!(Intent::from_json(json), Err(IntentError::NotUnderstood(_))), "{json}");
    }
}

#[test]
fn a_bad_amount_is_an_amount_error() {
    for amount in ["-1", "true", "[1]", "1e999999", r#""1,500""#] {
        let result = Intent::from_json(&format!(r#"{{"recipient":"ada","amount":{amount}}}"#));
        assert!(matches!(result, Err(IntentError::Amount(_))), "{amount}");
    }
}

#[test]
fn a_placeholder_is_no_id() {
    let id_of = |id: &str| {
        let object = json!({"recipient": "ada", "amount": "1", "id": id});
        Intent::from_json(&object.to_string()).unwrap().id
    };
    assert_eq!(id_of("[rent-may-paid]").unwrap(), "[rent-may-paid]");
    assert!(Intent::from_json(r#"{"recipient":"ada","amount":"1","id":" "}"#).is_err());
    for id in [
        "null",
        "NULL",
        "None",
        "N/A",
        "n.a.",
        "undefined",
        "string",
        "<id>",
        "<your id here>",
        "{{id}}",
        "[id]",
        "${INVOICE}",
        "${PAYMENT_ID}",
        "payment_id",
        "[object Object]",
        "-",
        "—",
        "...",
        "无",
    ] {
        assert!(is_placeholder_id(id), "{id}");
        assert_eq!(id_of(id), None, "{id}");
    }
    for id in [
        "0",
        "null-7",
        "NA-12",
        "lunch",
        "nullify",
        "{6f9619ff-8b86}",
        "<abc@mail.invalid>",
        "午饭",
    ] {
        assert_eq!(id_of(id).as_deref(), Some(id));
    }
}

#[test]
fn no_error_shows_a_huge_value_back() {
    for size in [50_000, 30 << 20] {
        let huge = "9".repeat(size);
        for json in [
            format!(r#"{{"recipient":"ada","amount":"{huge}"}}"#),
            format!(r#"{{"recipient":"ada","amount":{huge}}}"#),
            format!(r#"{{"recipient":"ada","amount":1,"{huge}":1}}"#),
        ] {
            assert!(Intent::from_json(&json).unwrap_err().to_string().len() < 300);
        }
        assert!(huge.parse::<Amount>().unwrap_err().to_string().len() < 300);
        assert!(crate::read(&format!("pay ada {huge}")).unwrap_err().to_string().len() < 300);
    }
}
