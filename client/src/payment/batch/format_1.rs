//! The ids that format 1 gave to rows without any, so that a run of its can be finished and is not paid again.
//!
//! It kept neither file names nor which rows were in one file, so times stand in for those.

use super::matching::{Matched, RunPayment, is_taken, refuse_changed_rows};
use super::rows::{Unnamed, digest};
use crate::chain::Snapshot;
use crate::intent::is_placeholder_id;
use crate::payment::Id;
use crate::payment::journal::{KnownPayment, Records};
use crate::{Error, Pubkey, Result};
use purser::state::{PaymentId, WINDOW_SECONDS};
use std::collections::{HashMap, HashSet};

const PREFIX: &str = "row-";
const HASH_BYTES: usize = 10;
/// How many runs of a row are looked for in a payment that another machine made.
const RUNS_RECOGNISED: u32 = 24;

/// The ids of a file's rows in their last run.
pub(super) struct OldIds {
    rows: Vec<OldId>,
    keys: HashSet<PaymentId>,
    /// Another machine's last run may be unfinished, and only its journal can tell.
    is_uneven: bool,
}

struct OldId {
    id: Id,
    standing: Standing,
}

/// What the journal shows of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    InTheRun,
    /// It was paid before the run that other rows are in, so its id is that of its next run.
    PaidBefore,
    Unseen,
}

impl OldIds {
    pub fn read(
        records: &Records,
        snapshot: &Snapshot,
        rows: &[Unnamed],
    ) -> rusqlite::Result<Self> {
        let (mut alike, mut runs) = (HashMap::new(), Vec::new());
        for row in rows {
            let nth =
                alike.entry((row.recipient, row.amount)).and_modify(|nth| *nth += 1).or_insert(1);
            let stem = stem(&row.recipient, row.amount, *nth);
            runs.push((records.format_1_run(&stem)?, stem));
        }
        let has_unfinished = runs.iter().any(|(run, _)| matches!(run, Some((_, true))));
        // Runs that this journal did not make.
        let mut foreign_runs = HashSet::new();
        let old_id = |(run, stem): (Option<(u32, bool)>, String)| {
            let (mut earlier_runs, is_unfinished) = run.unwrap_or_default();
            let tried = records.latest(&id(&stem, earlier_runs).key)?;
            if run.is_none() && tried.is_none() && is_taken(records, snapshot, &id(&stem, 0))? {
                while is_taken(records, snapshot, &id(&stem, earlier_runs + 1))? {
                    earlier_runs += 1;
                }
                foreign_runs.insert(earlier_runs);
            }
            let last = id(&stem, earlier_runs);
            Ok(match tried {
                Some(row) if row.paid.is_some() && has_unfinished && !is_unfinished => {
                    OldId { id: id(&stem, earlier_runs + 1), standing: Standing::PaidBefore }
                }
                None if run.is_none() => OldId { id: last, standing: Standing::Unseen },
                _ => OldId { id: last, standing: Standing::InTheRun },
            })
        };
        let rows: Vec<_> = runs.into_iter().map(old_id).collect::<rusqlite::Result<_>>()?;
        let keys = rows.iter().map(|row| row.id.key).collect();
        Ok(Self { keys, rows, is_uneven: foreign_runs.len() > 1 })
    }

    pub fn contains(&self, key: &PaymentId) -> bool {
        self.keys.contains(key)
    }

    /// Whether the rows are those of one file: each was asked for, all were paid within a day, and no
    /// other was asked for with them.
    pub fn are_one_file(&self, payments: &[&RunPayment]) -> bool {
        let own = payments.iter().filter(|payment| payment.is_current);
        let last = own.clone().filter_map(|payment| payment.paid_at).max().unwrap_or_default();
        let are_together = own.clone().all(|payment| is_from_about(payment, last));
        let (known, moments): (HashSet<_>, HashSet<_>) =
            own.map(|payment| (payment.key, payment.asked_at)).unzip();
        let came_with_them = |other: &&RunPayment| {
            !other.is_current && other.asked_at.is_some() && moments.contains(&other.asked_at)
        };
        self.rows
            .iter()
            .all(|row| row.standing == Standing::InTheRun || known.contains(&row.id.key))
            && are_together
            && !payments.iter().any(came_with_them)
    }

    /// A row that was never seen may be any other of about that time, changed.
    pub fn match_rows(
        &self,
        rows: &[Unnamed],
        payments: &[&RunPayment],
        snapshot: &Snapshot,
    ) -> Result<Vec<Matched>> {
        if self.is_uneven {
            let message = "Another machine has paid some of these rows in more runs than others, so its last may be unfinished";
            return Err(Error::refused("RUN_UNCLEAR", message)
                .hint("go on with it on that machine, or pay what `purser history --chain` lacks as a new run"));
        }
        let spare =
            spare(&rows.iter().map(|row| row.recipient).collect(), payments, snapshot.now());
        let own = payments.iter().filter(|payment| payment.is_current);
        let known: HashSet<_> = own.map(|payment| payment.key).collect();
        let unseen = rows.iter().zip(&self.rows).filter_map(|(row, old)| {
            (old.standing == Standing::Unseen && !known.contains(&old.id.key)).then_some(row)
        });
        refuse_changed_rows(unseen, &spare, snapshot)?;
        let matched =
            |old: &OldId| Matched { id: old.id.clone(), is_known: known.contains(&old.id.key) };
        Ok(self.rows.iter().map(matched).collect())
    }
}

/// The payments that are no row of the file, and may have been: those from about the time of its run.
pub(super) fn spare<'a>(
    recipients: &HashSet<Pubkey>,
    payments: &[&'a RunPayment],
    now: i64,
) -> Vec<&'a RunPayment> {
    let (own, mut others): (Vec<&RunPayment>, Vec<_>) =
        payments.iter().partition(|payment| payment.is_current);
    let to_them = others.iter().filter(|payment| recipients.contains(&payment.recipient));
    let first = own.iter().filter_map(|payment| payment.paid_at).min();
    let start = first.or(to_them.filter_map(|payment| payment.paid_at).max()).unwrap_or(now);
    others.retain(|payment| is_from_about(payment, start));
    others
}

/// Whether it was a row with no id, or with a placeholder that now counts as none.
pub(super) fn was_a_row(payment: &KnownPayment) -> bool {
    let Some(asked) = &payment.asked else {
        let is_of_run =
            |stem: String| (0..RUNS_RECOGNISED).any(|run| id(&stem, run).key == payment.key);
        return is_of_run(stem(&payment.recipient, payment.amount, 1));
    };
    let parts = asked.id.strip_prefix(PREFIX).map(|rest| rest.split('-').collect::<Vec<_>>());
    matches!(parts.as_deref(), Some([hash, _, _]) if hash.len() == 2 * HASH_BYTES)
        || is_placeholder_id(&asked.id)
}

/// Whether a payment is open, or was made from a day before `start` on.
pub(super) fn is_from_about(payment: &RunPayment, start: i64) -> bool {
    payment.paid_at.is_none_or(|at| start < at + WINDOW_SECONDS)
}

/// For the nth row with these terms.
fn stem(recipient: &Pubkey, amount: u64, nth: u32) -> String {
    format!("{PREFIX}{}-{nth}", hex::encode(&digest(recipient, amount)[..HASH_BYTES]))
}

fn id(stem: &str, earlier_runs: u32) -> Id {
    Id::hashed(format!("{stem}-{}", earlier_runs + 1))
}
