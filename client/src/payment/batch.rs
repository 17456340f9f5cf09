//! Many payments from one file: checked whole, paid concurrently, and safe to run again.

use super::draft::{Origin, base_units, find_recipient};
use super::search::Past;
use super::vet::Keep;
use super::{Agent, Draft, Id, Options, Receipt, Status, Terms, deadline};
use crate::amount::Amount;
use crate::chain::{Asset, Snapshot};
use crate::intent::Intent;
use crate::sheet::{Column, Sheet};
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use std::collections::{HashMap, hash_map::Entry};
use std::path::Path;
use std::time::Duration;

/// Payments under one blockhash. Few enough that a rate-limited node takes most before it expires.
const WAVE: usize = 256;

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

/// A batch that has been checked, and of which nothing has been sent.
pub struct Batch<'a> {
    agent: &'a Agent,
    snapshot: Snapshot,
    /// The rows that a yes would send, each with its place in `receipts`.
    payable: Vec<(usize, Draft)>,
    /// The runs that `again` started, now or before, and that have rows left.
    runs: Vec<Run>,
    receipts: Vec<Receipt>,
    timeout: Duration,
}

/// A row without an id: its place in the batch, what its terms name it, and which time round it is.
struct Run {
    place: usize,
    stem: String,
    number: u32,
    /// An earlier call started this run with `again`, and did not pay all of it.
    unfinished: bool,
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

impl Run {
    fn id(&self) -> Result<Id> {
        Id::new(&format!("{}-{}", self.stem, self.number + 1))
    }
}

impl Agent {
    /// Checks every row. A row that could never be paid as written fails the whole batch; one that
    /// a limit refuses is only left out. With `options.again`, rows without an id start a new run.
    pub async fn plan_batch(&self, rows: &[BatchRow], options: &Options) -> Result<Batch<'_>> {
        let earlier = self.snapshot(&[]).await?;
        let (mut drafts, mut runs) = draft_rows(rows, &earlier, options)?;
        let keep = if options.dry_run { Keep::Nothing } else { Keep::Outcomes };
        self.settle_abandoned(&[], keep, deadline(options.timeout)).await?;
        self.number_runs(&mut drafts, &mut runs, &earlier, options.again).await?;

        let vetted = self.vet(&mut drafts, &earlier, keep).await?;
        let (mut payable, mut receipts) = (Vec::new(), Vec::new());
        for (place, (draft, verdict)) in drafts.into_iter().zip(&vetted.verdicts).enumerate() {
            let typos =
                [PurserError::AmountInvalid, PurserError::AmountPrecision].map(PurserError::code);
            if let Some(refusal) = verdict
                .row
                .refusal
                .as_ref()
                .filter(|refusal| typos.contains(&&*refusal.reason.code))
            {
                return Err(refusal.reason.clone().at(format_args!("Line {}", rows[place].line)));
            }
            receipts.push(self.preview(&draft, verdict, &vetted.snapshot));
            if verdict.can_send() {
                payable.push((place, draft));
            }
        }
        runs.retain(|run| options.again || run.unfinished);
        Ok(Batch {
            agent: self,
            snapshot: vetted.snapshot,
            payable,
            runs,
            receipts,
            timeout: options.timeout,
        })
    }

    /// Gives each row without an id the id of its current run, or with `again` of its next.
    async fn number_runs(
        &self,
        drafts: &mut [Draft],
        runs: &mut [Run],
        snapshot: &Snapshot,
        again: bool,
    ) -> Result<()> {
        self.journal.read(|records| {
            runs.iter_mut().try_for_each(|run| {
                (run.number, run.unfinished) = records.run(&run.stem)?;
                Ok(())
            })
        })?;
        for run in runs.iter() {
            drafts[run.place].terms.id = run.id()?;
        }
        let mut advancing = again;
        // More than one step is needed only where earlier runs were made on another machine.
        while advancing {
            self.search(snapshot, drafts).await?;
            advancing = false;
            // After a failure the same command is run again, `again` and all, and must only finish its run.
            for run in runs.iter_mut().filter(|run| !run.unfinished) {
                let draft = &mut drafts[run.place];
                if matches!(draft.past, Past::Paid(_)) {
                    run.number += 1;
                    (draft.terms.id, draft.past, advancing) = (run.id()?, Past::Unknown, true);
                }
            }
        }
        Ok(())
    }
}

impl Batch<'_> {
    /// How each row stands, in the file's order.
    pub fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    /// How many payments a yes would send.
    pub fn count(&self) -> usize {
        self.payable.len()
    }

    /// What those payments come to, as decoded from their messages.
    pub fn total(&self) -> Amount {
        let amounts = self.payable.iter().filter_map(|(_, draft)| Some(draft.shown?.amount));
        Amount::from_base_units(amounts.fold(0, u64::saturating_add), self.asset().decimals)
    }

    /// Whether it continues a run that `again` started, and so starts no new one for those rows.
    pub fn continues_a_run(&self) -> bool {
        self.runs.iter().any(|run| run.unfinished)
    }

    pub fn asset(&self) -> &Asset {
        &self.snapshot.asset
    }

    /// Sends nothing, and gives every row's receipt.
    pub fn decline(mut self) -> Vec<Receipt> {
        self.receipts.iter_mut().for_each(|receipt| {
            leave_unsent(receipt, Status::Declined, &super::explain::declined())
        });
        self.receipts
    }

    /// Sends the rows that were shown, telling `progress` how many are done, and gives every row's receipt.
    pub async fn pay(mut self, progress: impl Fn(usize)) -> Result<Vec<Receipt>> {
        self.mark_runs(true)?;
        let mut failure: Option<Error> = None;
        for (index, wave) in self.payable.chunks(WAVE).enumerate() {
            let (places, drafts): (Vec<usize>, Vec<Draft>) = wave.iter().cloned().unzip();
            let sent = match failure.take() {
                None => self.agent.send(drafts, &self.snapshot, None, deadline(self.timeout)).await,
                Some(error) => Err(error),
            };
            match sent {
                Ok(receipts) => places
                    .into_iter()
                    .zip(receipts)
                    .for_each(|(place, receipt)| self.receipts[place] = receipt),
                Err(error) => {
                    places.into_iter().for_each(|place| {
                        leave_unsent(&mut self.receipts[place], Status::Error, &error)
                    });
                    failure = Some(error);
                }
            }
            progress(index * WAVE + wave.len());
        }
        // A run that stays marked as unfinished is only ever continued, which is the safe side.
        let is_paid = |run: &Run| {
            matches!(self.receipts[run.place].status, Status::Paid | Status::AlreadyPaid)
        };
        if self.runs.iter().all(is_paid) {
            self.mark_runs(false).ok();
        }
        Ok(self.receipts)
    }

    fn mark_runs(&self, unfinished: bool) -> Result<()> {
        self.agent.journal.write(|records| {
            self.runs.iter().try_for_each(|run| records.set_run(&run.stem, run.number, unfinished))
        })
    }
}

/// A row that an earlier run sent stays pending.
fn leave_unsent(receipt: &mut Receipt, status: Status, reason: &Error) {
    if receipt.status == Status::WouldPay {
        *receipt =
            Receipt { status, remaining: None, fee: None, ..receipt.clone() }.because(reason);
    }
}

fn draft_rows(
    rows: &[BatchRow],
    snapshot: &Snapshot,
    options: &Options,
) -> Result<(Vec<Draft>, Vec<Run>)> {
    let mut recipients: HashMap<&str, (Pubkey, (Pubkey, u8))> = HashMap::new();
    let mut alike: HashMap<(Pubkey, u64), u32> = HashMap::new();
    let mut lines_by_id = HashMap::new();
    let (mut drafts, mut runs) = (Vec::new(), Vec::new());
    for (place, BatchRow { line, intent }) in rows.iter().enumerate() {
        let at_line = |error: Error| error.at(format_args!("Line {line}"));
        let (recipient, destination) = match recipients.entry(&intent.recipient) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let address = listed(snapshot, &intent.recipient).map_err(at_line)?;
                *new.insert((address, snapshot.asset.account_of(&address)))
            }
        };
        let amount = base_units(snapshot, intent).map_err(at_line)?;
        let id = match &intent.id {
            Some(id) => {
                Id::new(id).map_err(|error| at_line(Error::failed("FILE", error.message)))?
            }
            None => {
                // The note is left out, so that correcting one does not make a second payment.
                let terms =
                    solana_program::hash::hashv(&[recipient.as_ref(), &amount.to_le_bytes()]);
                let nth = alike.entry((recipient, amount)).and_modify(|nth| *nth += 1).or_insert(1);
                let run = Run {
                    place,
                    stem: format!("row-{}-{nth}", hex::encode(&terms.as_ref()[..10])),
                    number: 0,
                    unfinished: false,
                };
                runs.push_mut(run).id()?
            }
        };
        if let Some(first) = lines_by_id.insert(id.key, line) {
            let message = format!("the id \"{id}\" is also on line {first}");
            return Err(at_line(
                Error::ruled(PurserError::IdConflict, message).hint("give each row its own id"),
            ));
        }
        let name = snapshot.policy.name_of(&recipient).unwrap_or_default().to_owned();
        let terms = Terms { id, recipient, name, amount, note: intent.note.clone() };
        drafts.push(Draft { origin: Origin::named(options), ..Draft::new(terms, destination) });
    }
    Ok((drafts, runs))
}

fn listed(snapshot: &Snapshot, name: &str) -> Result<Pubkey> {
    let address = find_recipient(snapshot, name)?
        .filter(|address| snapshot.policy.name_of(address).is_some());
    address.ok_or_else(|| {
        Error::ruled(
            PurserError::RecipientNotApproved,
            format!("\"{name}\" is not an approved recipient"),
        )
        .hint("correct the row; `purser recipient list` shows the names")
    })
}
