//! Key files in the Solana CLI's format. They are written for their user alone and never overwritten.

use crate::secret::looks_secret;
use crate::{Error, Keypair, Result};
use std::path::Path;

pub fn read(path: &Path) -> Result<Keypair> {
    refuse_pasted_secret(path)?;
    let text = std::fs::File::open(path).and_then(super::read_text).map_err(|error| {
        Error::file("read the key file", path, error)
            .hint("check the path; `purser keygen --outfile FILE` makes a key")
    })?;
    // The parser's own message could quote the secret.
    let bytes = serde_json::from_str::<Vec<u8>>(&text).ok();
    bytes.and_then(|bytes| Keypair::try_from(&bytes[..]).ok()).ok_or_else(|| {
        Error::failed("KEY_INVALID", format!("{} is not a Solana key file", path.display()))
            .hint("a key file is a JSON array of 64 numbers, as `purser keygen` writes")
    })
}

/// Fails, without repeating it, if what should name a key looks like the key itself.
pub fn refuse_pasted_secret(path: &Path) -> Result<()> {
    if path.exists() || !looks_secret(&path.to_string_lossy()) {
        return Ok(());
    }
    let message = "The signer cannot be used: it looks like a secret key or seed phrase itself";
    Err(Error::failed("KEY_INVALID", message)
        .hint("pass the path of a key file, or prompt:// to type a seed phrase"))
}

/// Makes a key and saves it, unless the file exists.
pub fn create(path: &Path) -> Result<Keypair> {
    let key = Keypair::new();
    save(path, &key).map(|()| key)
}

pub(super) fn save(path: &Path, key: &Keypair) -> Result<()> {
    let json = serde_json::Value::from(key.to_bytes().to_vec()).to_string();
    match super::stage(path, &json)?.persist_noclobber(path) {
        Ok(_) => Ok(()),
        Err(_) if path.symlink_metadata().is_ok() => Err(Error::failed(
            "KEY_EXISTS",
            format!("{} exists, and a key file is never overwritten", path.display()),
        )
        .hint("choose another path")),
        Err(failure) => Err(Error::file("write", path, failure.error)),
    }
}

pub fn read_or_create(path: &Path) -> Result<Keypair> {
    if path.exists() { read(path) } else { create(path) }
}
