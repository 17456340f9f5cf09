//! Matching a file's rows with the payments that their run has made.

use super::format_1::{self, OldIds};
use super::rows::Unnamed;
use crate::chain::{Snapshot, timestamp};
use crate::payment::Id;
use crate::payment::journal::{KnownPayment, Records};
use crate::payment::run_id::RunId;
use crate::text::fold;
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use purser::state::PaymentId;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A payment of some run, made or open.
pub(super) struct RunPayment {
    pub run: RunId,
    pub key: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    /// The recipient's name, if the payment was asked for on this machine.
    pub name: Option<String>,
    /// When it was asked for on this machine, by that machine's clock.
    pub asked_at: Option<i64>,
    /// `None` while it is open.
    pub paid_at: Option<i64>,
    /// False for one of format 1 that is not a row of this file in its last run.
    pub is_current: bool,
}

/// A row's id in its run.
pub(super) struct Matched {
    pub id: Id,
    /// Whether that id is paid or open.
    pub is_known: bool,
}

impl RunPayment {
    /// Those of one run, or of all, in the order of their keys.
    pub fn all(
        records: &Records,
        snapshot: &Snapshot,
        only: Option<RunId>,
        old_ids: &OldIds,
    ) -> rusqlite::Result<Vec<Self>> {
        let mut known = BTreeMap::new();
        for payment in records.known_payments(only.as_ref().map_or(&[], |run| &run.0))? {
            known.entry(payment.key.0).or_insert(payment);
        }
        // The ledger has the last word on what an id paid, and when.
        for entry in snapshot.policy.read().ledger.iter() {
            let (key, recipient, amount) = (entry.id, entry.recipient, entry.amount);
            let asked = known.remove(&key.0).and_then(|own| own.asked);
            known.insert(
                key.0,
                KnownPayment { key, recipient, amount, asked, paid_at: Some(entry.paid_at) },
            );
        }
        let of_a_run = |payment: KnownPayment| {
            let KnownPayment { key, recipient, amount, paid_at, .. } = payment;
            let (run, is_current) = match RunId::of_payment(&key, &recipient) {
                Some(run) => (run, true),
                None if only.is_some() => return None,
                None if old_ids.contains(&key) => (RunId::FORMAT_1, true),
                None if format_1::was_a_row(&payment) => (RunId::FORMAT_1, false),
                None => return None,
            };
            let (name, asked_at) = payment.asked.map(|asked| (asked.name, asked.at)).unzip();
            Some(Self { run, key, recipient, amount, name, asked_at, paid_at, is_current })
        };
        Ok(known.into_values().filter_map(of_a_run).collect())
    }
}

/// Whether an id is known to be paid or open.
pub(super) fn is_taken(records: &Records, snapshot: &Snapshot, id: &Id) -> rusqlite::Result<bool> {
    Ok(snapshot.policy.read().ledger.find(&id.key).is_some()
        || records.current(&id.key)?.is_some()
        || records.found(&id.key)?.is_some())
}

/// A row takes the id of a payment with its recipient and amount. The rest take free numbers in the order
/// of their amounts, so that two machines agree however their files are sorted.
pub(super) fn match_rows(
    run: RunId,
    rows: &[Unnamed],
    payments: &[&RunPayment],
    snapshot: &Snapshot,
) -> Result<Vec<Matched>> {
    let (paired, spare) = pair(rows, payments.iter().copied());
    let mut missing: Vec<_> = (0..rows.len()).filter(|&index| paired[index].is_none()).collect();
    refuse_changed_rows(missing.iter().map(|&index| &rows[index]), &spare, snapshot)?;

    let taken: HashSet<_> = payments.iter().map(|payment| payment.key).collect();
    let mut keys: Vec<_> =
        paired.iter().map(|payment| payment.map(|payment| payment.key)).collect();
    let mut numbers = HashMap::new();
    missing.sort_by_key(|&index| rows[index].amount);
    for index in missing {
        let recipient = &rows[index].recipient;
        let untried = numbers.entry(recipient).or_insert(1..);
        keys[index] =
            untried.map(|number| run.key(recipient, number)).find(|key| !taken.contains(key));
    }
    let matched = |key| Matched { id: Id::of_row(key), is_known: taken.contains(&key) };
    Ok(keys.into_iter().flatten().map(matched).collect())
}

/// The rows that none of these payments is for.
pub(super) fn rows_without<'a, 'b>(
    rows: &'a [Unnamed],
    payments: impl DoubleEndedIterator<Item = &'b RunPayment>,
) -> Vec<&'a Unnamed> {
    let paired = rows.iter().zip(pair(rows, payments).0);
    paired.filter_map(|(row, payment)| payment.is_none().then_some(row)).collect()
}

/// Fails if an unpaid row may be what a spare payment's row has become: with another amount, or with
/// its name moved to another wallet.
pub(super) fn refuse_changed_rows<'a>(
    unpaid: impl Iterator<Item = &'a Unnamed>,
    spare: &[&RunPayment],
    snapshot: &Snapshot,
) -> Result<()> {
    let (mut by_address, mut by_name, mut by_amount) =
        <(HashMap<_, _>, HashMap<_, _>, HashMap<_, _>)>::default();
    for &payment in spare {
        by_address.insert(payment.recipient, payment);
        match &payment.name {
            Some(name) => by_name.insert(fold(name), payment),
            // Another machine paid a wallet that has left the list, under a name that is not known.
            None if snapshot.policy.name_of(&payment.recipient).is_none() => {
                by_amount.insert(payment.amount, payment)
            }
            None => None,
        };
    }
    for row in unpaid {
        let earlier = by_address.get(&row.recipient).or(by_name.get(&fold(&row.name)));
        if let Some(payment) = earlier.or(by_amount.get(&row.amount)) {
            return Err(changed(row, payment, snapshot));
        }
    }
    Ok(())
}

/// Each row's payment, and the payments that are no row's.
fn pair<'a>(
    rows: &[Unnamed],
    payments: impl DoubleEndedIterator<Item = &'a RunPayment>,
) -> (Vec<Option<&'a RunPayment>>, Vec<&'a RunPayment>) {
    let mut by_terms: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for payment in payments.rev() {
        by_terms.entry((payment.recipient, payment.amount)).or_default().push(payment);
    }
    let paired =
        rows.iter().map(|row| by_terms.get_mut(&(row.recipient, row.amount))?.pop()).collect();
    (paired, by_terms.into_values().flatten().collect())
}

fn changed(row: &Unnamed, payment: &RunPayment, snapshot: &Snapshot) -> Error {
    let [now, then] = [(row.recipient, row.amount), (payment.recipient, payment.amount)]
        .map(|(recipient, amount)| snapshot.policy.payment(&recipient, amount));
    let done = match payment.paid_at {
        Some(at) => format!("paid {then} at {}", timestamp(at)),
        None => format!("has an open payment of {then}"),
    };
    let hint = match payment.paid_at {
        None if payment.run != RunId::FORMAT_1 => {
            format!(
                "drop that payment with `purser cancel {}`, or put its row back",
                Id::of_row(payment.key)
            )
        }
        None => "drop that payment, which `purser history` lists, or put its row back".into(),
        Some(_) => {
            "take that line out, or put the earlier row back, and pay any difference on its own"
                .into()
        }
    };
    let message = format!("it asks for {now}, but this run {done}, which is no longer in the file");
    Error::ruled(PurserError::IdConflict, message).at(format_args!("Line {}", row.line)).hint(hint)
}
