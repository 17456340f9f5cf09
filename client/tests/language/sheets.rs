use std::io::Write;

use purser_client::sheet::{Column, Sheet, SheetError};

use crate::assert_says;

pub fn open(bytes: impl AsRef<[u8]>) -> Result<Sheet, SheetError> {
    let columns =
        [("recipient", true), ("amount", true), ("id", false), ("note", false), ("asset", false)];
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    Sheet::open(file.path(), &columns.map(|(name, required)| Column { name, required }))
}

/// The rows as "ada 0.5, bob 1250".
pub fn payments(text: &str) -> Result<String, SheetError> {
    let rows: Result<Vec<_>, SheetError> = (open(text)?.rows())
        .map(|row| Ok(format!("{} {}", row.text("recipient").unwrap(), row.amount("amount")?)))
        .collect();
    Ok(rows?.join(", "))
}

#[test]
fn every_way_of_saving_a_sheet_gives_the_same_payments() {
    for text in [
        "recipient,amount\nada,0.5\nbob,1250\n",
        "\u{feff}Amount , RECIPIENT\r\n0.50, ada \r\n\r\n,\r\n\"1,250\",bob",
        "recipient,amount\rada,0.5\rbob,1250",
        "sep=;\nrecipient;amount\nada;0,5\nbob;1.250\n",
        "Payroll, March\n\nrecipient\tamount\t\nada\t0,50\t\nbob\t1 250,00\t\n",
        "recipient,amount,#team\nada,0.5,red\nbob,1250,blue\n",
        "recipient,amount,id\nada,0.5,101\nbob,1250.0,102\n",
        "{\"recipient\":\"ada\",\"amount\":5e-1}\n\n{\"amount\":\"1250\",\"recipient\":\"bob\",\"note\":null}",
    ] {
        assert_eq!(payments(text).as_deref(), Ok("ada 0.5, bob 1250"), "{text}");
    }
}

#[test]
fn the_whole_column_settles_an_ambiguous_mark() {
    let with = |other: &str| payments(&format!("recipient;amount\nada;1,500\nbob;{other}"));
    assert_eq!(with("0,25").unwrap(), "ada 1.5, bob 0.25");
    assert_eq!(with("0.25").unwrap(), "ada 1500, bob 0.25");
    assert_says(with("2").unwrap_err(), "Line 2: \"1,500\" could mean 1500 or 1.5");
    assert_says(with("0,25\ncy;0.25").unwrap_err(), "could mean");
    assert_eq!(payments("recipient,amount\nada,1.125").unwrap(), "ada 1.125");
    assert_says(payments("recipient;amount\nada;1.125").unwrap_err(), "could mean");
}

#[test]
fn what_would_silently_pay_wrongly_is_refused_at_its_line() {
    for (text, cause) in [
        ("recipient,amount,paid\nada,1,yes", "Line 1: the column \"paid\""),
        ("recipient,amount,Amount\nada,1,2", "Line 1: amount is given twice"),
        ("recipient,amount\nada,1\nTotal:,1", "Line 3: \"Total:,1\" looks like a total"),
        ("recipient,amount\nada,1\n,1", "Line 3: the row has no recipient"),
        ("recipient,amount\nada,1\nrecipient,amount\nada,1", "second header"),
        ("ada,1\nrecipient,amount\nbob,1", "Line 1: \"ada,1\" looks like a row"),
        ("recipient,amount\nada,1,250.50", "Line 2: \"250.50\" is under no heading"),
        ("recipient,amount,note\nada,1,250.50", "cut in two"),
        ("recipient,amount,note\nada,0,5", "cut in two"),
        ("recipient,amount,id\nada,1,250", "put it in quotes. If not, write 1.0."),
        ("recipient,amount,id\nada,1,250\nbob,2,251", "cut in two"),
        ("recipient,amount,id\nada,0,0005", "cut in two"),
        ("recipient,amount,id\nada,1.250,50", "write 1.2500."),
        ("recipient,amount,#ref\nada,1,250", "cut in two"),
        ("recipient,amount,asset\nada,1,250", "cut in two"),
        ("recipient,amount,note\nada,1,250 USDC", "cut in two"),
        ("recipient,amount,note\nada,1,250 rent (May 2030)", "cut in two"),
        ("recipient,amount,note\nada,1,250SOL", "cut in two"),
        ("recipient,amount,note\nada,1,250.-", "cut in two"),
        ("recipient,amount,note\nada,1,5k", "cut in two"),
        ("recipient,amount,id\nada,1,#SPILL!", "failed formula"),
        ("recipient,amount,id\nada,1,Err:502", "failed formula"),
        ("recipient,amount,note\nada,1,250.50€", "cut in two"),
        ("recipient,amount,id\nada,1,#REF!", "failed formula"),
        ("recipient,amount,id,note\nada,1,250,lunch\nbob,2,,", "cut in two"),
        ("recipient,amount\nada,1.5E+3", "scientific"),
        ("recipient,amount,id\nada,1,1.23457E+11", "scientific"),
        ("recipient,amount,note\nada,1,\"lunch\nbob,2,tea", "opens a quote"),
        ("recipient,amount\nada,$5", "Line 2: \"$5\""),
        ("recipient,amount\nada,-5", "negative"),
        ("ada,1", "Add a header row"),
        ("recipient,amount\n", "no rows"),
        (r#"{"recipient":"ada","amount":1,"amount":2}"#, "twice"),
        (r#"{"recipient":"ada","amount":1,"monthly":true}"#, "\"monthly\""),
        (r#"[{"recipient":"ada","amount":1}]"#, "not one JSON object"),
    ] {
        assert_says(payments(text).expect_err(text), cause);
    }
}

#[test]
fn a_currency_column_is_the_asset() {
    let sheet = open("recipient,amount,Currency\nada,5,BONK").unwrap();
    let row = sheet.rows().next().unwrap();
    assert_eq!((row.text("asset"), row.text("note")), (Some("BONK"), None));
}

#[test]
fn rows_know_their_line_past_blank_and_wrapped_ones() {
    let sheet =
        open("\r\nrecipient,amount,note\r\n\r\nada,1,\"two\r\nlines\"\r\n\r\nbob,2,\r\n").unwrap();
    assert_eq!(sheet.rows().map(|row| row.line()).collect::<Vec<_>>(), [4, 7]);
}

#[test]
fn files_are_read_up_to_100000_rows_and_32_mib() {
    let rows = |count| format!("recipient,amount\n{}", "ada,1\n".repeat(count));
    assert_eq!(open(rows(100_000)).unwrap().rows().count(), 100_000);
    assert_says(open(rows(100_001)).unwrap_err(), "100,000 rows");
    assert_says(open(vec![b' '; (32 << 20) + 1]).unwrap_err(), "32 MiB");
}

#[test]
fn an_amount_stands_where_its_neighbour_cannot_be_the_rest_of_it() {
    for row in ["1.0,250", "1.2500,50", "\"1\",250", "1,INV-250", "1,250-A", "1,2 coffees"] {
        let amount = if row.starts_with("1.25") { "1.25" } else { "1" };
        let text = format!("recipient,amount,id\nada,{row}");
        assert_eq!(payments(&text), Ok(format!("ada {amount}")), "{row}");
    }
    assert_eq!(payments("recipient;amount;id\nada;1;250").unwrap(), "ada 1");
}

#[test]
fn a_placeholder_in_the_id_column_is_an_empty_cell() {
    let sheet =
        open("recipient,amount,id,note\nada,1,N/A,N/A\nada,2,null,\nada,3,-,\nada,4,n-7,").unwrap();
    let ids: Vec<_> = sheet.rows().map(|row| row.text("id")).collect();
    assert_eq!(ids, [None, None, None, Some("n-7")]);
    assert_eq!(sheet.rows().next().unwrap().text("note"), Some("N/A"));
}

#[test]
fn a_huge_row_is_refused_at_its_line_and_not_shown_back() {
    let header = "recipient,amount\nbob,1\n";
    for (text, cause) in [
        (format!("{header}{}", ",".repeat(30_000_000)), "Line 3: the row is over 64 KiB"),
        (format!("{header}{},1", "字".repeat(10 << 20)), "Line 3: the row is over 64 KiB"),
        (format!("{header}{}", ",\"\n\"".repeat(100_000)), "Line 3: the row is over 64 KiB"),
        (format!("{header}{}ada,1", "\n".repeat(200_000)), "over 64 KiB"),
        (format!("{header}{},1", "a".repeat(2_001)), "over 2,000 characters"),
        (format!(r#"{{"recipient":"{}"}}"#, "a".repeat(70_000)), "Line 1: the row is over 64 KiB"),
        (",".repeat(1_000_000), "Add a header row"),
    ] {
        let message = open(text).unwrap_err().to_string();
        assert!(message.len() < 300, "{cause}");
        assert_says(message, cause);
    }
}
