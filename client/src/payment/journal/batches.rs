//! The batch files that have been paid from, and the payments that runs are told apart by.

use super::Records;
use super::row::required;
use crate::Pubkey;
use crate::payment::run_id::RunId;
use purser::state::PaymentId;
use rusqlite::{OptionalExtension, Result, params};

/// A file whose rows without ids were paid as a run.
#[derive(Clone, PartialEq, Eq)]
pub struct BatchFile {
    pub run: RunId,
    /// What a caller gives to go on with the run.
    pub name: String,
    pub file: Option<String>,
    /// A hash of each row's recipient and amount, sorted.
    pub rows: Vec<[u8; 8]>,
    /// By the chain's clock.
    pub at: i64,
}

/// A payment that was made or is open, on this machine or another.
pub struct KnownPayment {
    pub key: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    /// `None` if another machine made it.
    pub asked: Option<Asked>,
    /// `None` while it is open.
    pub paid_at: Option<i64>,
}

/// How a payment was asked for.
pub struct Asked {
    pub id: String,
    /// The recipient's.
    pub name: String,
    /// By this machine's clock.
    pub at: i64,
}

impl Records<'_> {
    /// Oldest first.
    pub fn batch_files(&self) -> Result<Vec<BatchFile>> {
        let sql = "SELECT * FROM batch_files WHERE scope = ? ORDER BY number";
        let read = |row: &rusqlite::Row| {
            Ok(BatchFile {
                run: RunId(row.get("run")?),
                name: row.get("name")?,
                file: row.get("file")?,
                rows: row.get_ref("rows")?.as_blob()?.as_chunks().0.to_vec(),
                at: row.get("at")?,
            })
        };
        self.connection.prepare(sql)?.query_map([self.scope], read)?.collect()
    }

    pub fn add_batch_file(
        &self,
        BatchFile { run, name, file, rows, at }: &BatchFile,
    ) -> Result<()> {
        let sql =
            "INSERT INTO batch_files (scope, run, name, file, rows, at) VALUES (?, ?, ?, ?, ?, ?)";
        let values = params![self.scope, run.0, name, file, rows.as_flattened(), at];
        self.connection.execute(sql, values).map(drop)
    }

    /// Those whose key starts with these bytes. One payment may come twice, the journal's own first.
    pub fn known_payments(&self, prefix: &[u8]) -> Result<Vec<KnownPayment>> {
        let sql = "SELECT key, recipient, base_units, paid_at, id, name, created_at FROM payments INDEXED BY by_id
                   WHERE scope = ?1 AND key BETWEEN ?2 AND ?3 AND (
                       state IN ('submitted', 'waiting', 'paid') OR (state = 'reserved' AND held_until BETWEEN ?4 AND ?5))
                   UNION ALL
                   SELECT key, recipient, base_units, paid_at, NULL, NULL, NULL FROM found_payments
                   WHERE scope = ?1 AND key BETWEEN ?2 AND ?3";
        let read = |row: &rusqlite::Row| {
            Ok(KnownPayment {
                key: PaymentId(row.get("key")?),
                recipient: required(row, "recipient")?,
                amount: required(row, "base_units")?,
                asked: match row.get("id")? {
                    Some(id) => {
                        Some(Asked { id, name: row.get("name")?, at: row.get("created_at")? })
                    }
                    None => None,
                },
                paid_at: row.get("paid_at")?,
            })
        };
        let (last, live) = ([prefix, &[u8::MAX; 16]].concat(), self.live_leases());
        let values = params![self.scope, prefix, last, live.start(), live.end()];
        self.connection.prepare(sql)?.query_map(values, read)?.collect()
    }

    /// How many runs of a row came before its last in format 1, and whether that last was unfinished.
    pub fn format_1_run(&self, stem: &str) -> Result<Option<(u32, bool)>> {
        let sql = "SELECT run, unfinished FROM format_1_rows WHERE scope = ? AND row = ?";
        let mut select = self.connection.prepare_cached(sql)?;
        select.query_row(params![self.scope, stem], |row| row.try_into()).optional()
    }
}
