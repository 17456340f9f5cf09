//! A batch file's rows, and the drafts that they become.

use crate::chain::Snapshot;
use crate::intent::Intent;
use crate::payment::draft::{Origin, base_units, find_recipient, refuse_secrets};
use crate::payment::journal::Row;
use crate::payment::{Draft, Id, Options, Terms};
use crate::secret::quoted_unless_secret;
use crate::sheet::{Column, Sheet};
use crate::text::fold;
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use solana_program::hash::hashv;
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

/// A row with no id of its own.
pub(super) struct Unnamed {
    /// In the batch.
    pub place: usize,
    pub line: u64,
    pub name: String,
    pub recipient: Pubkey,
    pub amount: u64,
}

/// The address that each name led to when it was paid, which the list may no longer say.
pub(super) struct Payees(HashMap<String, Pubkey>);

/// Whom a row's recipient cell names.
struct Payee {
    name: String,
    address: Pubkey,
    destination: (Pubkey, u8),
}

impl Unnamed {
    pub fn hash(&self) -> [u8; 8] {
        hash(&self.recipient, self.amount)
    }
}

/// Of a row's terms. The note is left out, so that correcting one changes nothing.
pub(super) fn digest(recipient: &Pubkey, amount: u64) -> [u8; 32] {
    hashv(&[recipient.as_ref(), &amount.to_le_bytes()]).to_bytes()
}

pub(super) fn hash(recipient: &Pubkey, amount: u64) -> [u8; 8] {
    bytemuck::cast::<_, [_; 4]>(digest(recipient, amount))[0]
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
    pub fn new(mut paid: Vec<Row>) -> Self {
        paid.sort_by_key(|row| row.number);
        Self(paid.into_iter().map(|row| (fold(&row.terms.name), row.terms.recipient)).collect())
    }

    /// A name that has left the list is no typo if it was paid: the program will judge its rows.
    fn find(&self, snapshot: &Snapshot, name: &str) -> Result<Payee> {
        let listed = find_recipient(snapshot, name)?
            .filter(|address| snapshot.policy.name_of(address).is_some());
        let address = listed.or(self.0.get(&fold(name)).copied()).ok_or_else(|| {
            let message = format!("{} is not an approved recipient", quoted_unless_secret(name));
            Error::ruled(PurserError::RecipientNotApproved, message)
                .hint("correct the row; `purser recipient list` shows the names")
        })?;
        let name = snapshot.policy.name_of(&address).unwrap_or(name).to_owned();
        Ok(Payee { name, address, destination: snapshot.asset.account_of(&address) })
    }
}

/// A draft for each row. Those that are also listed as unnamed have yet to be given their ids.
pub(super) fn draft(
    rows: &[BatchRow],
    snapshot: &Snapshot,
    payees: &Payees,
    options: &Options,
) -> Result<(Vec<Draft>, Vec<Unnamed>)> {
    let mut found: HashMap<&str, Payee> = HashMap::new();
    let (mut drafts, mut unnamed) = (Vec::new(), Vec::new());
    for (place, BatchRow { line, intent }) in rows.iter().enumerate() {
        let at_line = |error: Error| error.at(format_args!("Line {line}"));
        refuse_secrets(intent).map_err(at_line)?;
        let payee = match found.entry(&intent.recipient) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(payees.find(snapshot, &intent.recipient).map_err(at_line)?)
            }
        };
        let (recipient, amount) = (payee.address, base_units(snapshot, intent).map_err(at_line)?);
        let (name, note) = (payee.name.clone(), intent.note.clone());
        let id = match &intent.id {
            Some(id) => {
                Id::new(id).map_err(|error| at_line(Error::failed("FILE", error.message)))?
            }
            None => {
                unnamed.push(Unnamed { place, line: *line, name: name.clone(), recipient, amount });
                Id::generate()
            }
        };
        let terms = Terms { id, recipient, name, amount, note };
        drafts
            .push(Draft { origin: Origin::named(options), ..Draft::new(terms, payee.destination) });
    }
    Ok((drafts, unnamed))
}

pub(super) fn refuse_repeated_ids(rows: &[BatchRow], drafts: &[Draft]) -> Result<()> {
    let mut lines_by_id = HashMap::new();
    for (BatchRow { line, .. }, Draft { terms: Terms { id, .. }, .. }) in rows.iter().zip(drafts) {
        if let Some(first) = lines_by_id.insert(id.key, line) {
            let message = format!("Line {line}: the id \"{id}\" is also on line {first}");
            return Err(
                Error::ruled(PurserError::IdConflict, message).hint("give each row its own id")
            );
        }
    }
    Ok(())
}
