//! A watcher's place and its events, in SQLite. Unlike the cache, the chain cannot give this back.

use super::Event;
use crate::chain::Deployment;
use crate::home::create_private_folder;
use crate::{Error, Result};
use rusqlite::{Connection, ErrorCode, OptionalExtension};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The lock lasts as long as the connection, so two watchers never share one place.
const SCHEMA: &str = "
    PRAGMA locking_mode = EXCLUSIVE;
    BEGIN EXCLUSIVE;
    -- An event that has been acknowledged keeps only its id.
    CREATE TABLE IF NOT EXISTS events (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, body TEXT);
    CREATE INDEX IF NOT EXISTS waiting ON events (number) WHERE body IS NOT NULL;
    CREATE TABLE IF NOT EXISTS memory (version INTEGER PRIMARY KEY, json TEXT NOT NULL);
    COMMIT";

/// What the last look saw.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Memory {
    /// Transactions before this slot are not announced.
    pub from_slot: u64,
    pub shortages: BTreeSet<String>,
    pub deployment: Option<Deployment>,
}

pub(super) struct Outbox {
    connection: Connection,
    path: PathBuf,
    ids: HashSet<String>,
}

impl Outbox {
    pub fn open(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), create_private_folder)?;
        let open = || -> rusqlite::Result<_> {
            let connection = Connection::open(path)?;
            connection.busy_timeout(Duration::ZERO)?;
            connection.execute_batch(SCHEMA)?;
            let ids = (connection.prepare("SELECT id FROM events")?)
                .query_map([], |row| row.get(0))?
                .collect::<rusqlite::Result<_>>()?;
            Ok(Self { connection, path: path.into(), ids })
        };
        open().map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => {
                Error::failed("WATCH_RUNNING", "This profile is already watching this vault")
                    .hint("stop the other watcher, or pass another --profile and --vault")
            }
            _ => explain(path, error),
        })
    }

    pub fn knows(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// `None` before the first look.
    pub fn memory(&self) -> Result<Option<Memory>> {
        let query = "SELECT json FROM memory WHERE version = 1";
        let json = self.connection.query_row(query, [], |row| row.get::<_, String>(0)).optional();
        let json = json.map_err(|error| explain(&self.path, error))?;
        json.map(|json| serde_json::from_str(&json).map_err(|error| explain(&self.path, error)))
            .transpose()
    }

    /// Saves the events that are new and what was seen, both or neither.
    pub fn add(&mut self, events: &[Event], memory: Option<&Memory>) -> Result<()> {
        let mut write = || -> Result<(), Box<dyn std::error::Error>> {
            let transaction = self.connection.transaction()?;
            for Event { id, body } in events {
                transaction
                    .execute("INSERT OR IGNORE INTO events (id, body) VALUES (?, ?)", [id, body])?;
            }
            if let Some(memory) = memory {
                let json = serde_json::to_string(memory)?;
                transaction.execute("INSERT OR REPLACE INTO memory VALUES (1, ?)", [json])?;
            }
            Ok(transaction.commit()?)
        };
        write().map_err(|error| explain(&self.path, error))?;
        self.ids.extend(events.iter().map(|event| event.id.clone()));
        Ok(())
    }

    pub fn oldest(&self) -> Result<Option<Event>> {
        let query = "SELECT id, body FROM events WHERE body IS NOT NULL ORDER BY number LIMIT 1";
        let event = |row: &rusqlite::Row| Ok(Event { id: row.get(0)?, body: row.get(1)? });
        let oldest = self.connection.query_row(query, [], event).optional();
        oldest.map_err(|error| explain(&self.path, error))
    }

    pub fn acknowledge(&self, event: &Event) -> Result<()> {
        let done =
            self.connection.execute("UPDATE events SET body = NULL WHERE id = ?", [&event.id]);
        done.map(drop).map_err(|error| explain(&self.path, error))
    }
}

fn explain(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file("use the watcher's record", path, cause).hint(
        "check its permissions and its disk; or move it away and pass --since, to repeat events under the same ids",
    )
}
