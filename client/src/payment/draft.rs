//! From what a caller asks for to exact terms: names become addresses, and text becomes base units.

use super::doubt::Doubt;
use super::duplicates::DuplicateCheck;
use super::journal::Row;
use super::search::Past;
use super::{Agent, Id, Options, Proposal, Spend, Terms};
use crate::amount::Amount;
use crate::chain::Snapshot;
use crate::intent::{Intent, Reader, Vocabulary, is_placeholder_id};
use crate::{Error, ErrorKind, Pubkey, Result, secret};
use purser::rules::Request;
use purser::state::Order;

/// What an agent can be asked for.
#[derive(Debug)]
pub enum Ask<'a> {
    /// A payment in fields.
    Intent(Intent),
    /// A payment in a sentence, and what reads it. A reading that is only a model's suggestion is
    /// `declined` with [`super::NEEDS_A_PERSON`]: once a person agrees to that receipt, ask in fields.
    Text(&'a str, &'a Reader),
    /// A refund of an order, to its customer.
    Refund { order: &'a str, amount: Amount },
}

/// Where an id came from, which says how much proof it needs that it is unpaid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// It was just made up, and needs none.
    Generated,
    /// The caller's word counts where the node's history ends.
    Vouched,
    Named,
}

/// A payment on its way through the checks.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub terms: Terms,
    /// Where the recipient holds the asset, and that account's bump.
    pub destination: (Pubkey, u8),
    /// Why the terms have no amount. It is reported unless an earlier refusal applies.
    pub flaw: Option<Error>,
    pub doubt: Option<Doubt>,
    pub origin: Origin,
    pub duplicates: DuplicateCheck,
    /// It is approved, and is being paid with no caller who could ask again after a refusal.
    pub is_unattended: bool,
    /// The journal's row for it, so that cancelling that row stops it.
    pub row: Option<i64>,
    pub past: Past,
    /// The terms as decoded from the first message that was built. Nothing else is ever signed.
    pub shown: Option<Proposal>,
}

impl Origin {
    /// For an id that the caller gave.
    pub fn named(options: &Options) -> Self {
        if options.new { Self::Vouched } else { Self::Named }
    }
}

impl Options {
    /// A script that has lost its id passes `null`, and its next payment would then look already paid.
    pub(super) fn given_id(&self) -> Result<Option<&str>> {
        match self.id.as_deref() {
            Some(id) if !id.trim().is_empty() && is_placeholder_id(id) => Err(Error::usage(
                format!("{} stands for no id, so it cannot be one", crate::text::quoted(id)),
            )
            .hint("give the id that the payment has in your own records, or leave it out")),
            id => Ok(id),
        }
    }
}

impl Draft {
    pub fn new(terms: Terms, destination: (Pubkey, u8)) -> Self {
        Self {
            terms,
            destination,
            flaw: None,
            doubt: None,
            origin: Origin::Named,
            duplicates: DuplicateCheck::TrustedId,
            is_unattended: false,
            row: None,
            past: Past::Unknown,
            shown: None,
        }
    }

    /// Takes up a payment from the journal.
    pub fn of(row: &Row, snapshot: &Snapshot) -> Self {
        let destination = snapshot.asset.account_of(&row.terms.recipient);
        Self { row: row.number, ..Self::new(row.terms.clone(), destination) }
    }

    /// Its terms as a spend, before anything is known of approvals or fees.
    pub fn bare_spend(&self) -> Spend {
        let request = Request {
            id: self.terms.id.key,
            recipient: self.terms.recipient,
            amount: self.terms.amount,
            checked_through: 0,
            destination_bump: self.destination.1,
        };
        Spend::new(request, self.terms.id.is_refund())
    }
}

impl Agent {
    /// Reads the policy and turns the request into terms under it.
    pub(super) async fn draft(&self, ask: Ask<'_>, options: &Options) -> Result<(Draft, Snapshot)> {
        match &ask {
            Ask::Intent(intent) => refuse_secrets(intent)?,
            Ask::Text(text, _) | Ask::Refund { order: text, .. } => secret::refuse(text)?,
        }
        let given = options.given_id()?.map(Id::new).transpose()?;
        let mut doubt = None;
        let (intent, snapshot) = match ask {
            Ask::Refund { order, amount } => return self.draft_refund(order, &amount).await,
            Ask::Intent(intent) => (Ok(intent), self.snapshot(&[]).await?),
            Ask::Text(text, reader) => {
                let snapshot = self.snapshot(&[]).await?;
                let reading = reader.suggest(text, &vocabulary(&snapshot)).await;
                doubt = reading.as_ref().ok().and_then(|reading| Doubt::of(reading, options));
                (reading.map(|reading| reading.intent).map_err(Error::from), snapshot)
            }
        };
        let stated = intent
            .as_ref()
            .ok()
            .and_then(|intent| intent.id.as_deref())
            .map(Id::new)
            .transpose()?;
        if given.as_ref().zip(stated.as_ref()).is_some_and(|(given, stated)| given != stated) {
            return Err(Error::usage("The payment has two different ids"));
        }
        let named = given.or(stated);
        let id = named.clone().unwrap_or_else(Id::generate);

        let mut terms = Terms {
            id,
            recipient: *self.journal.vault(),
            name: String::new(),
            amount: 0,
            note: None,
        };
        let flaw = match intent.and_then(|intent| self.fill(&mut terms, intent, &snapshot)) {
            Err(error) if error.kind != ErrorKind::Refused => return Err(error),
            filled => filled.err(),
        };
        let destination = snapshot.asset.account_of(&terms.recipient);
        // What can only be refused needs nobody's yes.
        let can_be_paid = flaw.is_none() && terms.recipient != *self.journal.vault();
        let draft = Draft {
            doubt: doubt.filter(|_| can_be_paid),
            flaw,
            origin: if named.is_some() { Origin::named(options) } else { Origin::Generated },
            duplicates: DuplicateCheck::of(options, named.is_some()),
            ..Draft::new(terms, destination)
        };
        Ok((draft, snapshot))
    }

    fn fill(&self, terms: &mut Terms, intent: Intent, snapshot: &Snapshot) -> Result<()> {
        (terms.name, terms.note) = (intent.recipient.trim().to_owned(), intent.note.clone());
        let found = match find_recipient(snapshot, &terms.name)? {
            Some(address) => Some(address),
            None => self.recall_recipient(terms)?,
        };
        if found.is_none() && secret::looks_secret(&terms.name) {
            terms.name = secret::NOT_SHOWN.into();
        }
        if let Some(address) = found {
            terms.recipient = address;
            terms.name = snapshot.policy.name_of(&address).unwrap_or(&terms.name).to_owned();
        }
        terms.amount = base_units(snapshot, &intent)?;
        Ok(())
    }

    /// Where a name led when this payment was first made, so that a retry is recognised even after
    /// the name has left the list. The program still pays only who is on it.
    fn recall_recipient(&self, terms: &Terms) -> Result<Option<Pubkey>> {
        let rows = self
            .journal
            .read(|records| Ok((records.current(&terms.id.key)?, records.unresolved()?)))?;
        let name = crate::text::fold(&terms.name);
        let known =
            rows.0.into_iter().chain(rows.1).find(|row| crate::text::fold(&row.terms.name) == name);
        Ok(known.map(|row| row.terms.recipient))
    }

    async fn draft_refund(&self, number: &str, amount: &Amount) -> Result<(Draft, Snapshot)> {
        let id = Id::of_order(self.journal.vault(), number)?;
        let address = Order::address(&self.chain.program_id(), self.journal.vault(), &id.key);
        let snapshot = self.snapshot(&[address]).await?;
        let customer =
            snapshot.accounts.decode::<Order>(&address)?.map(|order| order.terms.customer);
        let amount = match customer {
            Some(_) => snapshot.asset.base_units(amount),
            None => Err(super::order_not_found(number)),
        };
        let terms = Terms {
            id,
            recipient: customer.unwrap_or(*self.journal.vault()),
            name: customer.map(|customer| customer.to_string()).unwrap_or_default(),
            amount: amount.clone().unwrap_or(0),
            note: None,
        };
        let destination = snapshot.asset.account_of(&terms.recipient);
        Ok((Draft { flaw: amount.err(), ..Draft::new(terms, destination) }, snapshot))
    }
}

/// A secret key must reach neither a model, nor the journal, nor a receipt.
pub(super) fn refuse_secrets(Intent { recipient, asset, note, id, .. }: &Intent) -> Result<()> {
    [asset, note, id]
        .into_iter()
        .flatten()
        .chain([recipient])
        .try_for_each(|text| secret::refuse(text))
}

pub(super) fn vocabulary(snapshot: &Snapshot) -> Vocabulary {
    Vocabulary {
        names: snapshot
            .policy
            .read()
            .recipients
            .iter()
            .map(|recipient| recipient.name().to_owned())
            .collect(),
        assets: snapshot.asset.words().cloned().collect(),
    }
}

/// The address that was given, or the one that the policy lists under the name.
pub(super) fn find_recipient(snapshot: &Snapshot, name: &str) -> Result<Option<Pubkey>> {
    if let Ok(address) = name.parse() {
        return Ok(Some(address));
    }
    match snapshot.policy.named(name)[..] {
        [] => Ok(None),
        [address] => Ok(Some(address)),
        _ => Err(Error::refused(
            "NOT_UNDERSTOOD",
            format!("{} could mean more than one recipient", crate::text::quoted(name)),
        )
        .hint("give the address, which `purser recipient list` shows")),
    }
}

pub(super) fn base_units(snapshot: &Snapshot, intent: &Intent) -> Result<u64> {
    snapshot.asset.check_named(intent.asset.as_deref())?;
    snapshot.asset.base_units(&intent.amount)
}
