//! What has been fetched, in SQLite. All of it can be fetched again, so damage only costs time.

use crate::home::create_private_folder;
use crate::{Error, Result};
use rusqlite::{Connection, ErrorCode};
use serde::{Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};

/// Named for the layout of its values, so that another release never misreads them.
#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(super) enum Shelf {
    #[strum(serialize = "listings 1")]
    Listings,
    #[strum(serialize = "records 1")]
    Records,
}

pub(super) struct Cache {
    connection: Connection,
    path: PathBuf,
}

impl Cache {
    pub fn open(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), create_private_folder)?;
        let connect = || -> rusqlite::Result<_> {
            let connection = Connection::open(path)?;
            connection.execute_batch(
                "PRAGMA synchronous = OFF;
                 CREATE TABLE IF NOT EXISTS items (shelf TEXT, key BLOB, value BLOB, PRIMARY KEY (shelf, key))",
            )?;
            Ok(connection)
        };
        let connection = connect().or_else(|error| match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                std::fs::remove_file(path).map_or(Err(error), |()| connect())
            }
            _ => Err(error),
        });
        Ok(Self {
            connection: connection.map_err(|error| explain(path, error))?,
            path: path.into(),
        })
    }

    /// All on a shelf that can still be read.
    pub fn load<K: DeserializeOwned, V: DeserializeOwned>(
        &self,
        shelf: Shelf,
    ) -> Result<Vec<(K, V)>> {
        let decode = |(key, value): (Vec<u8>, Vec<u8>)| {
            Some((bincode::deserialize(&key).ok()?, bincode::deserialize(&value).ok()?))
        };
        let read = || -> rusqlite::Result<Vec<_>> {
            let mut query =
                self.connection.prepare("SELECT key, value FROM items WHERE shelf = ?")?;
            query.query_map([<&str>::from(shelf)], |row| row.try_into())?.collect()
        };
        let items = read().map_err(|error| explain(&self.path, error))?;
        Ok(items.into_iter().filter_map(decode).collect())
    }

    pub fn save<K: Serialize, V: Serialize>(
        &mut self,
        shelf: Shelf,
        items: &[(K, V)],
    ) -> Result<()> {
        let mut write = || -> Result<(), Box<dyn std::error::Error>> {
            let transaction = self.connection.transaction()?;
            for (key, value) in items {
                let item =
                    (<&str>::from(shelf), bincode::serialize(key)?, bincode::serialize(value)?);
                transaction.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", item)?;
            }
            Ok(transaction.commit()?)
        };
        write().map_err(|error| explain(&self.path, error))
    }
}

fn explain(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file("use the cache", path, cause)
        .hint("check its permissions and its disk, or delete it: it holds only what the chain does")
}
