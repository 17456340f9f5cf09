//! Standard input, screened for requests that the SDK would drop without an answer.

use serde::Deserialize;
use serde_json::{Value, json};
use std::io::{BufRead, Read};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::runtime::Handle;

/// No tool's arguments come near it.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A method that no server has, so that the SDK answers with an error.
const UNREADABLE: &str = "the request is nested too deeply to be read";

/// Reading only this skips the rest, however deep it goes.
#[derive(Deserialize)]
struct Addressed {
    id: Value,
}

/// A line over the limit is passed on in pieces, and the SDK answers that.
pub fn screened() -> DuplexStream {
    let ((reader, mut writer), runtime) = (tokio::io::duplex(MAX_LINE_BYTES), Handle::current());
    std::thread::spawn(move || {
        let (mut stdin, mut line, mut is_start) = (std::io::stdin().lock(), Vec::new(), true);
        while let Ok(1..) = stdin.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)
        {
            let is_end = line.ends_with(b"\n");
            let replaced = (is_start && is_end).then(|| stand_in(&line)).flatten();
            if runtime.block_on(writer.write_all(replaced.as_ref().unwrap_or(&line))).is_err() {
                break;
            }
            is_start = is_end;
            line.clear();
        }
    });
    reader
}

/// What to pass on in place of a request that is JSON, and too deep to parse.
fn stand_in(line: &[u8]) -> Option<Vec<u8>> {
    serde_json::from_slice::<Value>(line).err()?;
    let Addressed { id } = serde_json::from_slice(line).ok()?;
    Some(format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": UNREADABLE })).into_bytes())
}
