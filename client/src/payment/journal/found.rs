//! What has been learnt from nodes' history, and how many payments that accounts for.

use super::row::{required, unsigned};
use super::{Checked, Paid, Records};
use crate::Signature;
use purser::state::PaymentId;
use rusqlite::{OptionalExtension, Result, params};

/// A payment in a transaction that a node had.
pub struct Found {
    pub key: PaymentId,
    pub paid: Paid,
    /// At least so many of the policy's payments came before it.
    pub checked_through: u64,
}

impl Records<'_> {
    /// The first payment that history has shown under this id.
    pub fn found(&self, key: &PaymentId) -> Result<Option<Paid>> {
        let sql =
            "SELECT * FROM found_payments WHERE scope = ? AND key = ? ORDER BY paid_slot LIMIT 1";
        let read = |row: &rusqlite::Row| {
            Ok(Paid {
                recipient: required(row, "recipient")?,
                amount: required(row, "base_units")?,
                at: row.get("paid_at")?,
                slot: unsigned(row, "paid_slot")?.unwrap_or_default(),
                signature: Some(required(row, "signature")?),
            })
        };
        self.connection.prepare_cached(sql)?.query_row(params![self.scope, key.0], read).optional()
    }

    /// Notes that a transaction has been read, with the payments that it made.
    pub fn learn(&self, signature: &Signature, slot: u64, payments: &[Found]) -> Result<()> {
        let (signature, slot) = (signature.to_string(), slot.cast_signed());
        let sql = "INSERT OR IGNORE INTO read_transactions VALUES (?, ?, ?)";
        self.connection.prepare_cached(sql)?.execute(params![self.scope, signature, slot])?;
        let sql = "INSERT OR IGNORE INTO found_payments VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
        for Found { key, paid, checked_through } in payments {
            self.connection.prepare_cached(sql)?.execute(params![
                self.scope,
                key.0,
                signature,
                paid.recipient.to_string(),
                paid.amount.to_string(),
                paid.at,
                slot,
                checked_through.cast_signed(),
            ])?;
        }
        Ok(())
    }

    /// The transactions that need no reading: those read before, and this journal's own payments.
    pub fn known_transactions(&self, from_slot: u64) -> Result<Vec<Signature>> {
        let sql = "SELECT signature FROM read_transactions WHERE scope = ?1 AND slot >= ?2
                   UNION ALL
                   SELECT signature FROM payments
                   WHERE scope = ?1 AND state = 'paid' AND paid_slot >= ?2 AND paid_by = signature";
        let mut select = self.connection.prepare_cached(sql)?;
        let values = [self.scope, from_slot.cast_signed()];
        select.query_map(values, |row| required(row, "signature"))?.collect()
    }

    pub fn last_read_slot(&self) -> Result<Option<u64>> {
        let sql = "SELECT max(slot) AS slot FROM read_transactions WHERE scope = ?";
        self.connection.query_row(sql, [self.scope], |row| unsigned(row, "slot"))
    }

    /// How many payments are known to have come after a check and before a slot. None counts twice.
    pub fn count_paid(&self, after: Checked, before_slot: u64) -> Result<u64> {
        let (scope, before, slot) =
            (self.scope, before_slot.cast_signed(), after.slot.cast_signed());
        let through = after.through.cast_signed();
        let sql = "SELECT count(*) FROM found_payments
                   WHERE scope = ?1 AND paid_slot < ?2 AND (paid_slot > ?3 OR checked_through >= ?4)";
        let found: i64 =
            self.connection.query_row(sql, [scope, before, slot, through], |row| row.get(0))?;
        // A row's own slot may be later than its payment's, so only its check places it after another.
        let sql = "SELECT count(*) FROM payments AS own INDEXED BY by_state
                   WHERE scope = ?1 AND state = 'paid' AND paid_slot < ?2 AND paid_slot >= ?3
                       AND (?4 = 0 OR checked_through >= ?4)
                       AND (?5 = 0 OR NOT EXISTS (
                           SELECT 1 FROM found_payments WHERE scope = own.scope AND key = own.key
                               AND signature = coalesce(own.paid_by, signature)))";
        let values = [scope, before, slot, through, found];
        let own: i64 = self.connection.query_row(sql, values, |row| row.get(0))?;
        Ok((found + own).cast_unsigned())
    }
}
