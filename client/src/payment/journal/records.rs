//! The journal's queries, all within one transaction and one scope.

use super::{Checked, Row, State};
use crate::payment::explain::DUPLICATE_OF;
use purser::state::{PaymentId, WINDOW_SECONDS};
use rusqlite::{Connection, OptionalExtension, Params, Result, named_params, params};
use std::ops::RangeInclusive;

/// For how long a slot that the journal has seen is demanded of nodes. A bound, so that one wild
/// answer cannot shut out every honest node for good.
const FLOOR_SECONDS: i64 = 600;
/// No lease is this long, so one that seems to be was written while the clock was ahead.
const MAX_LEASE_SECONDS: i64 = 90;

pub struct Records<'a> {
    pub(super) connection: &'a Connection,
    pub(super) scope: i64,
    /// This machine's time, which only leases depend on. What a caller is told comes from the chain.
    pub now: i64,
}

impl<'a> Records<'a> {
    pub(super) fn new(connection: &'a Connection, scope: i64) -> Self {
        Self { connection, scope, now: chrono::Utc::now().timestamp() }
    }

    /// Whether a live process is thought to be working on the row.
    pub fn is_held(&self, row: &Row) -> bool {
        self.live_leases().contains(&row.held_until)
    }

    pub(super) fn live_leases(&self) -> RangeInclusive<i64> {
        self.now + 1..=self.now + MAX_LEASE_SECONDS
    }

    /// The one try at this id that is still open or was paid.
    pub fn current(&self, key: &PaymentId) -> Result<Option<Row>> {
        let filter =
            "key = ?2 AND state IN ('reserved', 'authorised', 'submitted', 'waiting', 'paid')";
        Ok(self.select("one_open_or_paid_try", filter, params![self.scope, key.0])?.pop())
    }

    pub fn latest(&self, key: &PaymentId) -> Result<Option<Row>> {
        Ok(self
            .select("by_id", "key = ?2 ORDER BY number DESC LIMIT 1", params![self.scope, key.0])?
            .pop())
    }

    /// A saved payment as other processes have left it: this try, or one that has followed it.
    pub fn as_it_stands(&self, row: &Row) -> Result<Row> {
        match self.current(&row.terms.id.key)? {
            Some(current) if row.terms.are(&current.terms.recipient, current.terms.amount) => {
                Ok(current)
            }
            _ => self.numbered(row.number),
        }
    }

    pub fn numbered(&self, number: Option<i64>) -> Result<Row> {
        let mut select =
            self.connection.prepare_cached("SELECT * FROM payments WHERE number = ?")?;
        select.query_row([number], Row::read)
    }

    /// The open or paid payment that format 1 took this id for a retry of.
    pub fn suspected_original(&self, id: &PaymentId) -> Result<Option<Row>> {
        let sql = "SELECT key FROM suspected_retries WHERE scope = ? AND alias = ?";
        let mut select = self.connection.prepare_cached(sql)?;
        let key = select.query_row(params![self.scope, id.0], |row| row.get(0)).optional()?;
        key.map_or(Ok(None), |key| self.current(&PaymentId(key)))
    }

    /// One paid row for each name and the address that it led to.
    pub fn payees(&self) -> Result<Vec<Row>> {
        self.select("by_state", "state = 'paid' GROUP BY name, recipient", [self.scope])
    }

    /// The furthest that the id was ever proved unpaid.
    pub fn checked(&self, key: &PaymentId) -> Result<Option<Checked>> {
        let filter = "key = ?2 AND checked_through IS NOT NULL ORDER BY number DESC LIMIT 1";
        Ok(self
            .select("by_id", filter, params![self.scope, key.0])?
            .pop()
            .and_then(|row| row.checked))
    }

    pub fn newest(&self, limit: u32) -> Result<Vec<Row>> {
        self.select("by_age", "TRUE ORDER BY number DESC LIMIT ?2", params![self.scope, limit])
    }

    pub fn in_state(&self, state: State) -> Result<Vec<Row>> {
        self.select(
            "by_state",
            "state = ?2 ORDER BY number",
            params![self.scope, <&str>::from(state)],
        )
    }

    /// Every try that may yet be paid, oldest first.
    pub fn unresolved(&self) -> Result<Vec<Row>> {
        let filter = "state IN ('reserved', 'submitted', 'waiting') ORDER BY number";
        let mut rows = self.select("by_state", filter, [self.scope])?;
        rows.retain(|row| row.state != State::Reserved || self.is_held(row));
        Ok(rows)
    }

    /// Payments that count against the budget and that a ledger read at `slot` may lack.
    pub fn holds(&self, slot: u64) -> Result<Vec<Row>> {
        let open = "state IN ('reserved', 'submitted') AND (state = 'reserved' OR updated_at > ?2)";
        let mut rows = self.select("by_state", open, [self.scope, self.now - WINDOW_SECONDS])?;
        rows.retain(|row| row.state == State::Submitted || self.is_held(row));
        let just_paid = "state = 'paid' AND paid_slot >= ?2";
        rows.extend(self.select("by_state", just_paid, params![self.scope, slot.cast_signed()])?);
        Ok(rows)
    }

    /// The slot that a node must have reached for its answers to include the latest payment.
    pub fn floor(&self) -> Result<u64> {
        let sql = "SELECT iif(abs(updated_at - ?) < ?, paid_slot, 0) FROM payments WHERE scope = ? AND state = 'paid'
                   ORDER BY paid_slot DESC LIMIT 1";
        let slot = self
            .connection
            .query_row(sql, [self.now, FLOOR_SECONDS, self.scope], |row| row.get(0))
            .optional()?;
        Ok(slot.map_or(0, i64::cast_unsigned))
    }

    /// Writes a row's state and all that goes with it. A new row is first entered as proposed.
    pub fn save(&self, row: &mut Row) -> Result<()> {
        if row.number.is_none() {
            row.number = Some(self.propose(row)?);
        }
        let (signed, reason) =
            (row.signed.as_ref(), row.refusal.as_ref().map(|refusal| &refusal.reason));
        let sql = "UPDATE payments SET state = :state, updated_at = :now, held_until = :held_until,
                       approved = :approved,
                       checked_through = :through, checked_slot = :checked_slot, signature = :signature,
                       signed_bytes = :bytes, blockhash = :blockhash, signed_slot = :signed_slot,
                       paid_by = :paid_by, paid_at = :paid_at, paid_slot = :paid_slot,
                       code = :code, message = :message, hint = :hint, retry_at = :retry_at,
                       duplicate_of = :duplicate_of
                   WHERE number = :number";
        self.connection.prepare_cached(sql)?.execute(named_params! {
            ":number": row.number,
            ":state": <&str>::from(row.state),
            ":now": self.now,
            ":held_until": row.held_until,
            ":approved": row.approved,
            ":through": row.checked.map(|checked| checked.through.cast_signed()),
            ":checked_slot": row.checked.map(|checked| checked.slot.cast_signed()),
            ":signature": signed.map(|signed| signed.signature.to_string()),
            // Only a submitted transaction is ever sent again.
            ":bytes": signed.map(|signed| if row.state == State::Submitted { &signed.bytes[..] } else { &[] }),
            ":blockhash": signed.map(|signed| signed.blockhash.to_string()),
            ":signed_slot": signed.map(|signed| signed.slot.cast_signed()),
            ":paid_by": row.paid.and_then(|paid| paid.signature).map(|signature| signature.to_string()),
            ":paid_at": row.paid.map(|paid| paid.at),
            ":paid_slot": row.paid.map(|paid| paid.slot.cast_signed()),
            ":code": reason.map(|reason| &*reason.code),
            ":message": reason.map(|reason| &reason.message),
            ":hint": reason.and_then(|reason| reason.hint.as_ref()),
            ":retry_at": row.refusal.as_ref().and_then(|refusal| refusal.retry_at),
            ":duplicate_of": reason.and_then(|reason| reason.facts.get(DUPLICATE_OF)),
        })?;
        Ok(())
    }

    /// Sets when the lease on a submitted row ends.
    pub fn lease(&self, row: &Row, until: i64) -> Result<()> {
        let sql = "UPDATE payments SET held_until = ? WHERE number = ? AND state = 'submitted'";
        self.connection.prepare_cached(sql)?.execute(params![until, row.number]).map(drop)
    }

    /// Notes that a waiting row's id is unpaid this far.
    pub fn advance(&self, row: &Row, checked: Checked) -> Result<()> {
        let sql = "UPDATE payments SET checked_through = ?2, checked_slot = ?3
                   WHERE number = ?1 AND state = 'waiting' AND checked_through < ?2";
        let values = params![row.number, checked.through.cast_signed(), checked.slot.cast_signed()];
        self.connection.prepare_cached(sql)?.execute(values).map(drop)
    }

    fn propose(&self, Row { terms, asset, again, .. }: &Row) -> Result<i64> {
        let sql = "INSERT INTO payments
                       (scope, id, key, recipient, name, base_units, asset, decimals, note, again, state, created_at, updated_at)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'proposed', ?11, ?11)";
        self.connection.prepare_cached(sql)?.insert(params![
            self.scope,
            terms.id.text,
            terms.id.key.0,
            terms.recipient.to_string(),
            terms.name,
            terms.amount.to_string(),
            asset.symbol,
            asset.decimals,
            terms.note,
            again,
            self.now,
        ])
    }

    /// Each query names its index, so that none turns into a scan as the journal grows.
    fn select(&self, index: &str, filter: &str, params: impl Params) -> Result<Vec<Row>> {
        let sql =
            format!("SELECT * FROM payments INDEXED BY {index} WHERE scope = ?1 AND {filter}");
        self.connection.prepare_cached(&sql)?.query_map(params, Row::read)?.collect()
    }
}
