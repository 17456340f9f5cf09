//! The ids that format 1 gave to rows without any, so that a run of its can be finished and is not paid again.

use super::matching::{Matched, RunPayment, refuse_changed_rows};
use super::rows::Unnamed;
use crate::Result;
use crate::chain::Snapshot;
use crate::payment::Id;
use crate::payment::journal::Records;
use purser::state::PaymentId;
use std::collections::{HashMap, HashSet};

const PREFIX: &str = "row-";
const HASH_BYTES: usize = 10;

/// Each row's id in its last run, and whether the journal shows that the row was in that run.
pub(super) struct OldIds {
    rows: Vec<(Id, bool)>,
    keys: HashSet<PaymentId>,
}

impl OldIds {
    pub fn read(records: &Records, rows: &[Unnamed]) -> rusqlite::Result<Self> {
        let (mut alike, mut ids) = (HashMap::new(), Vec::new());
        for row in rows {
            let nth =
                alike.entry((row.recipient, row.amount)).and_modify(|nth| *nth += 1).or_insert(1);
            let stem = format!("{PREFIX}{}-{nth}", hex::encode(&row.digest()[..HASH_BYTES]));
            let earlier_runs = records.format_1_run(&stem)?;
            let id = Id::hashed(format!("{stem}-{}", earlier_runs.unwrap_or(0) + 1));
            let was_asked_for = earlier_runs.is_some() || records.latest(&id.key)?.is_some();
            ids.push((id, was_asked_for));
        }
        Ok(Self { keys: ids.iter().map(|(id, _)| id.key).collect(), rows: ids })
    }

    pub fn has_their_form(id: &str) -> bool {
        let parts = id.strip_prefix(PREFIX).map(|rest| rest.split('-').collect::<Vec<_>>());
        matches!(parts.as_deref(), Some([hash, _, _]) if hash.len() == 2 * HASH_BYTES)
    }

    pub fn contains(&self, key: &PaymentId) -> bool {
        self.keys.contains(key)
    }

    pub fn were_all_asked_for<'a>(&self, payments: impl Iterator<Item = &'a RunPayment>) -> bool {
        let known: HashSet<_> = payments.map(|payment| payment.key).collect();
        self.rows.iter().all(|(id, was_asked_for)| *was_asked_for || known.contains(&id.key))
    }

    /// Format 1 did not keep which rows were in one file, so a row that it never saw may be any other, changed.
    pub fn match_rows(
        &self,
        rows: &[Unnamed],
        payments: &[&RunPayment],
        snapshot: &Snapshot,
    ) -> Result<Vec<Matched>> {
        let (own, spare): (Vec<&RunPayment>, Vec<_>) =
            payments.iter().partition(|payment| payment.is_current);
        let known: HashSet<_> = own.iter().map(|payment| payment.key).collect();
        let unseen = rows.iter().zip(&self.rows).filter_map(|(row, (id, was_asked_for))| {
            (!was_asked_for && !known.contains(&id.key)).then_some(row)
        });
        refuse_changed_rows(unseen, &spare, snapshot)?;
        let matched =
            |(id, _): &(Id, bool)| Matched { id: id.clone(), is_known: known.contains(&id.key) };
        Ok(self.rows.iter().map(matched).collect())
    }
}
