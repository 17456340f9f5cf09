//! Short text in a fixed field: UTF-8, padded with zeros.

use crate::errors::{ensure, Ruling};

pub fn pack<const N: usize>(text: &str) -> Ruling<[u8; N]> {
    let printable = !text.bytes().any(|byte| byte.is_ascii_control());
    ensure!(text.len() <= N && printable, NameInvalid);
    let mut field = [0; N];
    field[..text.len()].copy_from_slice(text.as_bytes());
    Ok(field)
}

pub fn unpack(field: &[u8]) -> &str {
    std::str::from_utf8(field).unwrap_or_default().trim_end_matches('\0')
}
