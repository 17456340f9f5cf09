//! Entries in words and whole units.

use super::entry::{Detail, Direction, Entry, Instruction, Kind};
use super::{Bookkeeper, Books};
use crate::admin::Describer;
use crate::amount::Amount;
use crate::chain::{Action, Asset, timestamp};
use crate::payment::{Id, Receipt, Status};
use crate::{Pubkey, Result};
use futures::future::try_join_all;
use purser::state::PaymentId;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};

/// One line of the books. Amounts are decimal text in whole units, and names are other people's text.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub time: String,
    pub kind: Kind,
    pub direction: Option<Direction>,
    pub amount: Option<String>,
    pub asset: Option<String>,
    pub mint: Option<String>,
    /// What the vault held of the asset afterwards. For SOL that includes the vault's own rent.
    pub balance: Option<String>,
    pub description: String,
    pub policy: Option<String>,
    /// Counts the policy's payments from 1.
    pub sequence: Option<u64>,
    pub agent: Option<String>,
    /// Its name at the time, or else its address.
    pub recipient: Option<String>,
    pub address: Option<String>,
    /// Who signed the instruction, or sent the deposit.
    pub signer: Option<String>,
    pub approver: Option<String>,
    pub ticket_hash: Option<String>,
    /// What stands for the payment's id on chain.
    pub id_hash: Option<String>,
    /// Known, like the note, only to the journal of the profile that paid.
    pub id: Option<String>,
    pub note: Option<String>,
    pub slot: u64,
    pub signature: Option<String>,
}

/// What it takes to put some entries in words.
pub(crate) struct Glossary {
    vault: Pubkey,
    describer: Describer,
    /// By mint.
    assets: HashMap<Pubkey, Asset>,
    /// The journal's payments, by policy and id.
    receipts: HashMap<(Pubkey, PaymentId), Receipt>,
}

impl Bookkeeper<'_> {
    /// A glossary for `entries`, which are some of the books'.
    pub(crate) async fn glossary(&self, books: &Books, entries: &[&Entry]) -> Result<Glossary> {
        // A policy that has closed is known only from its creation.
        let creations: Vec<_> = (books.entries.iter().filter_map(Entry::instruction))
            .filter(|instruction| matches!(instruction.action, Action::CreatePolicy { .. }))
            .collect();
        let instructions = entries.iter().filter_map(|entry| entry.instruction());
        let calls = creations.iter().copied().chain(instructions).map(|each| each.call.clone());
        let describer = Describer::read(self.chain, &calls.collect::<Vec<_>>(), None).await?;

        let created = creations.iter().map(|each| describer.asset(each.action.policy()));
        let named = created.chain(books.fleet.policies.iter().map(|policy| policy.asset()));
        // The first policy to name a mint names it for good, whichever are made or closed later.
        let mut assets: HashMap<_, _> =
            named.rev().filter_map(|asset| Some((asset.mint()?, asset))).collect();
        let mints = entries.iter().filter_map(|entry| entry.money?.mint);
        let others: BTreeSet<_> = mints.filter(|mint| !assets.contains_key(mint)).collect();
        let others = others.into_iter().map(|mint| async move {
            match self.chain.asset(Some(mint), &self.vault, None).await {
                Err(error) if error.code == "MINT_NOT_FOUND" => Ok(None),
                asset => asset.map(|asset| Some((mint, asset))),
            }
        });
        assets.extend(try_join_all(others).await?.into_iter().flatten());
        Ok(Glossary {
            vault: self.vault,
            describer,
            assets,
            receipts: self.receipts().unwrap_or_default(),
        })
    }

    /// The books need no journal, so one that is absent or damaged only leaves ids and notes out.
    fn receipts(&self) -> Option<HashMap<(Pubkey, PaymentId), Receipt>> {
        let setup = self.home.setup().ok().filter(|setup| setup.vault == self.vault)?;
        let journal = self.home.journal_path().exists().then(|| self.home.journal())?.ok()?;
        let tries = journal.history(u32::MAX).ok()?.into_iter();
        // The newest come first, and those that are open may have landed by now.
        let keyed = tries.rev().filter_map(|receipt| {
            let key = (setup.policy, Id::parse(&self.vault, &receipt.id).ok()?.key());
            matches!(receipt.status, Status::Paid | Status::Pending).then_some((key, receipt))
        });
        Some(keyed.collect())
    }
}

impl Glossary {
    pub fn asset(&self, mint: Option<Pubkey>) -> Asset {
        let known = mint.and_then(|mint| self.assets.get(&mint).cloned());
        known.unwrap_or_else(|| self.describer.asset(mint))
    }

    pub fn row(&self, entry: &Entry) -> Row {
        let money = entry.money.map(|money| (money, self.asset(money.mint)));
        let shown = money.as_ref().map(|(money, asset)| asset.show(money.amount));
        let row = Row {
            time: timestamp(entry.at.time),
            kind: entry.kind,
            direction: entry.money.map(|money| money.direction),
            amount: money.as_ref().map(|(money, asset)| asset.decimal(money.amount)),
            mint: text(entry.money.and_then(|money| money.mint)),
            balance: money.as_ref().map(|(money, asset)| decimal(money.balance, asset)),
            asset: money.map(|(_, asset)| asset.symbol),
            description: self.words(entry, &shown.unwrap_or_default()),
            policy: None,
            sequence: None,
            agent: None,
            recipient: None,
            address: None,
            signer: None,
            approver: None,
            ticket_hash: None,
            id_hash: None,
            id: None,
            note: None,
            slot: entry.at.slot,
            signature: text(entry.at.signature.filter(|_| entry.kind != Kind::Gap)),
        };
        match &entry.detail {
            Detail::Instruction(instruction) => self.with_instruction(row, instruction),
            Detail::Transfer { sender, .. } => Row { signer: text(*sender), ..row },
            Detail::MissingNumbers { subject, .. } => {
                Row { policy: text(Some(subject).filter(|subject| **subject != self.vault)), ..row }
            }
            Detail::MissingTransfer { .. } => row,
        }
    }

    fn with_instruction(&self, row: Row, instruction: &Instruction) -> Row {
        let Instruction { call, action, sequence, name, approval, .. } = instruction;
        let address = action.payee();
        let id = match action {
            Action::Spend { request, .. } => Some(request.id),
            Action::Approve { approval, .. } => Some(approval.id),
            Action::RecordOrder { id, .. } => Some(*id),
            _ => None,
        };
        let receipt = action.policy().zip(id).and_then(|key| self.receipts.get(&key));
        Row {
            policy: text(action.policy()),
            sequence: *sequence,
            agent: text(sequence.and(call.signer())),
            recipient: name.clone().or_else(|| text(address)),
            address: text(address),
            signer: text(call.signer()),
            approver: text(approval.map(|(approver, _)| approver)),
            ticket_hash: approval.map(|(_, hash)| hex::encode(hash)),
            id_hash: id.map(|id| hex::encode(id.0)),
            id: receipt.map(|receipt| receipt.id.clone()),
            note: receipt.and_then(|receipt| receipt.note.clone()),
            ..row
        }
    }

    fn words(&self, entry: &Entry, amount: &str) -> String {
        let came_in = entry.money.is_some_and(|money| money.direction == Direction::In);
        match (&entry.detail, entry.kind) {
            (Detail::Instruction(instruction), _) => {
                let Instruction { action, name, .. } = &**instruction;
                let asset = match action.policy() {
                    Some(policy) => self.describer.asset(Some(policy)),
                    None => self.asset(action.mint()),
                };
                Describer::words_with(action, &asset, name.as_deref())
            }
            (Detail::Transfer { .. }, Kind::Rent) => format!("receive {amount} of rent"),
            (Detail::Transfer { account, .. }, Kind::Debit) => {
                format!("lose {amount} from {account} without Purser, as to the token's issuer")
            }
            (Detail::Transfer { sender: Some(sender), .. }, _) => {
                format!("receive {amount} from {sender}")
            }
            (Detail::Transfer { .. }, _) => format!("receive {amount}"),
            (Detail::MissingNumbers { series, subject, first, last, .. }, _) => {
                let numbers = if first == last {
                    format!(" {first}")
                } else {
                    format!("s {first} to {last}")
                };
                let whose = if *subject == self.vault { "vault" } else { "policy" };
                format!("the node's history lacks {series}{numbers} of the {whose} {subject}")
            }
            (Detail::MissingTransfer { account, .. }, _) => {
                let moved = if came_in { "rose" } else { "fell" };
                format!(
                    "{account} {moved} by {amount} in transactions that the node's history lacks"
                )
            }
        }
    }
}

/// A sum in whole units. Over many transactions it can pass what one account can hold.
pub(super) fn decimal(base_units: u128, asset: &Asset) -> String {
    Amount::from_sum(base_units, asset.decimals).to_string()
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}
