use purser_client::{
    amount::Amount,
    intent::{Intent, IntentError},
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
        r#"{"recipient":"ada","amount":"1","id":""}"#,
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
