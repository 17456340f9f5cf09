//! One JSON object a line.

use std::fmt;

use serde::{
    Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{Cell, Column, MAX_ROW_BYTES, Record, SheetError, add_record, find_column, is_ignored};
use crate::{amount::Amount, text::quoted};

pub(super) fn read(text: &str, columns: &[Column]) -> Result<Vec<Record>, SheetError> {
    let mut records = Vec::new();
    for (line, json) in (1..).zip(text.lines()) {
        if !json.trim().is_empty() {
            add_record(&mut records, record(line, json, columns)?, columns)?;
        }
    }
    Ok(records)
}

fn record(line: u64, json: &str, columns: &[Column]) -> Result<Record, SheetError> {
    if json.len() as u64 > MAX_ROW_BYTES {
        return Err(SheetError::long_row(line));
    }
    let mut cells = vec![None; columns.len()];
    let entries = entries(json).map_err(|_| {
        let problem = "is not one JSON object. Write one whole object on each line.";
        SheetError::at(line, format!("{} {problem}", quoted(json)))
    })?;
    for (key, value) in entries.iter().filter(|(key, _)| !is_ignored(key)) {
        let index = find_column(key, columns)
            .ok_or_else(|| SheetError::unknown_column(line, key, columns))?;
        let cell = cell(value).ok_or_else(|| {
            let problem = "is neither text nor a number from zero up. Correct it.";
            SheetError::at(line, format!("{} {problem}", quoted(value.get())))
        })?;
        if cells[index].replace(cell).is_some() {
            return Err(SheetError::doubled_column(line, &columns[index]));
        }
    }
    let cells = cells.into_iter().map(Option::unwrap_or_default).collect();
    Ok(Record { line, cells })
}

fn cell(value: &RawValue) -> Option<Cell> {
    Some(match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text) => Cell::new(&text.unwrap_or_default()),
        Err(_) => Cell { number: Some(Amount::from_json(value).ok()?), ..Cell::new(value.get()) },
    })
}

/// Every key and value in order. A map would hide a key that is given twice.
fn entries(json: &str) -> serde_json::Result<Vec<(String, &RawValue)>> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, &'de RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    let mut deserializer = serde_json::Deserializer::from_str(json);
    let entries = deserializer.deserialize_map(Entries)?;
    deserializer.end()?;
    Ok(entries)
}
