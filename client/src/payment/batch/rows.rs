//! A batch file's rows, and the drafts that they become.

use super::Run;
use crate::chain::Snapshot;
use crate::intent::Intent;
use crate::payment::draft::{Origin, base_units, find_recipient};
use crate::payment::journal::Row;
use crate::payment::{Draft, Id, Options, Terms};
use crate::sheet::{Column, Sheet};
use crate::text::fold;
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use std::collections::{HashMap, hash_map::Entry};
use std::path::Path;

const COLUMNS: [Column; 5] = [
    Column { name: "recipient", required: true },
    Column { name: "amount", required: true },
    Column { name: "asset", required: false },
    Column { name: "id", required: false },
    Column { name: "note", required: false },
];

/// One row of a batch file.
#[derive(Clone, Debug)]
pub struct BatchRow {
    pub line: u64,
    pub intent: Intent,
}

/// The addresses that each name led to when it was paid, which the list may no longer say.
pub(super) struct Payees(HashMap<String, Vec<Pubkey>>);

/// Whom a row's recipient cell names.
struct Payee {
    name: String,
    address: Pubkey,
    destination: (Pubkey, u8),
    former_addresses: Vec<Pubkey>,
}

impl BatchRow {
    /// Reads CSV or JSON Lines with the columns `recipient` and `amount`, and maybe `id`, `note` and `asset`.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let sheet = Sheet::open(path, &COLUMNS)?;
        let read = |row: crate::sheet::Row| {
            let text = |column| row.text(column).map(str::to_owned);
            let (recipient, amount) =
                (text("recipient").unwrap_or_default(), row.amount("amount")?);
            let intent = Intent {
                recipient,
                amount,
                asset: text("asset"),
                note: text("note"),
                id: text("id"),
            };
            Ok(Self { line: row.line(), intent })
        };
        sheet.rows().map(read).collect()
    }
}

impl Payees {
    pub fn new(paid: Vec<Row>) -> Self {
        let mut payees: HashMap<_, Vec<_>> = HashMap::new();
        for Row { terms, .. } in paid {
            payees.entry(fold(&terms.name)).or_default().push(terms.recipient);
        }
        Self(payees)
    }

    /// A name that has left the list is no typo if it was paid: the program will judge its rows.
    fn find(&self, snapshot: &Snapshot, name: &str) -> Result<Payee> {
        let mut former_addresses = self.0.get(&fold(name)).cloned().unwrap_or_default();
        let listed = find_recipient(snapshot, name)?
            .filter(|address| snapshot.policy.name_of(address).is_some());
        let address = listed.or(former_addresses.last().copied()).ok_or_else(|| {
            let message = format!("\"{name}\" is not an approved recipient");
            Error::ruled(PurserError::RecipientNotApproved, message)
                .hint("correct the row; `purser recipient list` shows the names")
        })?;
        former_addresses.retain(|former| *former != address);
        let name = snapshot.policy.name_of(&address).unwrap_or(name).to_owned();
        Ok(Payee {
            name,
            address,
            destination: snapshot.asset.account_of(&address),
            former_addresses,
        })
    }
}

/// A draft for each row, and a run for each that has no id.
pub(super) fn draft(
    rows: &[BatchRow],
    snapshot: &Snapshot,
    payees: &Payees,
    options: &Options,
) -> Result<(Vec<Draft>, Vec<Run>)> {
    let mut found: HashMap<&str, Payee> = HashMap::new();
    let mut alike: HashMap<(Pubkey, u64), u32> = HashMap::new();
    let mut lines_by_id = HashMap::new();
    let (mut drafts, mut runs) = (Vec::new(), Vec::new());
    for (place, BatchRow { line, intent }) in rows.iter().enumerate() {
        let at_line = |error: Error| error.at(format_args!("Line {line}"));
        let payee = match found.entry(&intent.recipient) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(payees.find(snapshot, &intent.recipient).map_err(at_line)?)
            }
        };
        let (recipient, amount) = (payee.address, base_units(snapshot, intent).map_err(at_line)?);
        let id = match &intent.id {
            Some(id) => {
                Id::new(id).map_err(|error| at_line(Error::failed("FILE", error.message)))?
            }
            None => {
                let nth = alike.entry((recipient, amount)).and_modify(|nth| *nth += 1).or_insert(1);
                let stem = |address: &Pubkey| Run::stem(address, amount, *nth);
                let former_stems = payee.former_addresses.iter().map(stem).collect();
                runs.push_mut(Run::new(place, *line, stem(&recipient), former_stems)).id()?
            }
        };
        if let Some(first) = lines_by_id.insert(id.key, line) {
            let message = format!("the id \"{id}\" is also on line {first}");
            return Err(at_line(
                Error::ruled(PurserError::IdConflict, message).hint("give each row its own id"),
            ));
        }
        let (name, note) = (payee.name.clone(), intent.note.clone());
        let terms = Terms { id, recipient, name, amount, note };
        drafts
            .push(Draft { origin: Origin::named(options), ..Draft::new(terms, payee.destination) });
    }
    Ok((drafts, runs))
}
