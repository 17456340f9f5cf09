//! The local record of payments, in SQLite. It is never a source of permission.
//!
//! `format-1.sql` holds the state machine, so an illegal transition cannot be written by any code.

mod batches;
mod found;
mod records;
mod row;

pub(super) use batches::{BatchFile, KnownPayment};
pub(super) use found::Found;
pub(super) use records::Records;
pub(super) use row::{Checked, Paid, Row, State};

use super::Receipt;
use crate::home::Setup;
use crate::{Error, Pubkey, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Each takes the file from one version to the next. Those of a release never change.
const MIGRATIONS: [&str; 2] = [include_str!("format-1.sql"), include_str!("format-2.sql")];
const VERSION: u32 = MIGRATIONS.len() as u32;
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// The journal of one policy on one cluster. Any number of threads and processes may share its file.
pub struct Journal {
    connection: Mutex<Connection>,
    path: PathBuf,
    scope: i64,
    pub(super) setup: Setup,
}

impl Journal {
    /// Opens the file and brings it up to date, or creates it for its user alone.
    pub fn open(path: &Path, setup: Setup) -> Result<Self> {
        let failed = |error| explain(path, &error);
        let mut connection = Connection::open(path).map_err(failed)?;
        connection.busy_timeout(LOCK_TIMEOUT).map_err(failed)?;
        // Or SQLite plans a cached query afresh for each value bound, which is most of a large batch's time.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true).map_err(failed)?;
        // A signature must be on the disk, not just with the kernel, before it is sent.
        connection.pragma_update(None, "synchronous", "FULL").map_err(failed)?;
        match version(&connection).map_err(failed)? {
            VERSION => {}
            ..VERSION => migrate(&mut connection, path)?,
            newer => {
                let message = format!(
                    "The journal {} has version {newer}, and this release reads {VERSION}",
                    path.display()
                );
                return Err(Error::failed("VERSION", message).hint("upgrade purser"));
            }
        }
        let scope = scope(&connection, &setup).map_err(failed)?;
        Ok(Self { connection: Mutex::new(connection), path: path.into(), scope, setup })
    }

    /// The newest `limit` tries, refusals included, newest first.
    pub fn history(&self, limit: u32) -> Result<Vec<Receipt>> {
        Ok(self
            .read(|records| records.newest(limit))?
            .iter()
            .map(|row| self.receipt(row))
            .collect())
    }

    /// Payments that were sent and are not settled, oldest first.
    pub fn unresolved(&self) -> Result<Vec<Receipt>> {
        self.list(State::Submitted)
    }

    /// Payments that wait for an approver, oldest first.
    pub fn proposals(&self) -> Result<Vec<Receipt>> {
        self.list(State::Waiting)
    }

    /// Whether a payment that was approved has been taken up and is not settled.
    pub fn is_completing(&self) -> Result<bool> {
        let open = self.read(|records| records.unresolved())?;
        Ok(open.iter().any(|row| row.approved && row.state != State::Waiting))
    }

    pub(super) fn vault(&self) -> &Pubkey {
        &self.setup.vault
    }

    pub(super) fn receipt(&self, row: &Row) -> Receipt {
        Receipt::of(row, &self.setup.vault, &self.setup.policy)
    }

    /// Runs queries on one consistent state of the journal.
    pub(super) fn read<T>(&self, work: impl FnOnce(&Records) -> rusqlite::Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Does all of `work` or none of it, with every other writer shut out from the start.
    pub(super) fn write<T>(&self, work: impl FnOnce(&Records) -> rusqlite::Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn list(&self, state: State) -> Result<Vec<Receipt>> {
        Ok(self
            .read(|records| records.in_state(state))?
            .iter()
            .map(|row| self.receipt(row))
            .collect())
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Records) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let result = work(&Records::new(&transaction, self.scope))?;
            transaction.commit().map(|()| result)
        };
        run().map_err(|error| explain(&self.path, &error))
    }
}

fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn migrate(connection: &mut Connection, path: &Path) -> Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))
        .map_err(|error| Error::file("protect", path, error))?;
    let mut attempt = || {
        connection.pragma_update(None, "journal_mode", "WAL")?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let done = version(&transaction)? as usize;
        for (migration, version) in MIGRATIONS.iter().zip(1..).skip(done) {
            transaction.execute_batch(migration)?;
            transaction.pragma_update(None, "user_version", version)?;
        }
        transaction.commit()
    };
    // When two processes switch to WAL at once, SQLite fails one of them instead of making it wait.
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < LOCK_TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result.map_err(|error| explain(path, &error)),
        }
    }
}

fn scope(connection: &Connection, setup: &Setup) -> rusqlite::Result<i64> {
    let names = [setup.genesis.to_string(), setup.policy.to_string()];
    let find = || {
        connection.query_row(
            "SELECT scope FROM scopes WHERE genesis = ? AND policy = ?",
            names.clone(),
            |row| row.get(0),
        )
    };
    if let Some(scope) = find().optional()? {
        return Ok(scope);
    }
    connection
        .execute("INSERT OR IGNORE INTO scopes (genesis, policy) VALUES (?, ?)", names.clone())?;
    find()
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let (state, hint) = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            ("is locked", "close the program that holds it, and try again")
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            ("cannot be written", "see whether its disk is full")
        }
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            ("cannot be opened for writing", "check its permissions and its folder's")
        }
        _ => {
            ("is damaged", "restore it, or move it away: the chain still knows which ids were paid")
        }
    };
    Error::failed("JOURNAL", format!("The journal {} {state}: {error}", path.display())).hint(hint)
}
