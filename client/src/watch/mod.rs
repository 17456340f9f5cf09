//! Following a vault. Each event is saved before it is announced, and kept until it is acknowledged.
//!
//! Transactions come from the books, so a disconnect or a restart delays their events and loses none.

mod event;
mod outbox;
mod shortage;
mod webhook;

pub use event::Event;
pub use webhook::Webhook;

pub(crate) use shortage::{Shortage, shortages};

use crate::books::{Bookkeeper, Books, When};
use crate::chain::Chain;
use crate::home::Home;
use crate::payment::Status;
use crate::{Pubkey, Result};
use outbox::{Memory, Outbox};
use std::time::Duration;

/// How long other events may wait for an approved payment to land.
const PAYMENT_TIMEOUT: Duration = Duration::from_secs(20);

/// Follows one vault for one audience.
pub struct Watcher<'a> {
    home: &'a Home,
    chain: &'a Chain,
    vault: Pubkey,
    bookkeeper: Bookkeeper<'a>,
    outbox: Outbox,
    since: Option<When>,
}

impl<'a> Watcher<'a> {
    /// Resumes where the last watcher for this `audience` stopped. The first starts at its first
    /// look, unless `since` reaches further back. `audience` becomes part of a file's name.
    pub async fn open(
        home: &'a Home,
        chain: &'a Chain,
        vault: Pubkey,
        audience: &str,
        since: Option<When>,
    ) -> Result<Self> {
        let name = format!("{}-{vault}-{audience}.sqlite", chain.genesis().await?);
        let outbox = Outbox::open(&home.folder().join("watch").join(name))?;
        let bookkeeper = Bookkeeper::open(home, chain, vault).await?;
        Ok(Self { home, chain, vault, bookkeeper, outbox, since })
    }

    /// Saves what has happened since the last look, and pays what has been approved. `progress`
    /// hears how many transactions of how many have been fetched.
    pub async fn look(&mut self, progress: impl Fn(usize, usize)) -> Result<()> {
        let now = self.follow(&progress).await?;
        if self.complete_approved(now).await? {
            self.follow(&progress).await?;
        }
        Ok(())
    }

    /// The oldest event that has not been acknowledged.
    pub fn oldest(&self) -> Result<Option<Event>> {
        self.outbox.oldest()
    }

    /// Records that an event has reached its audience.
    pub fn acknowledge(&self, event: &Event) -> Result<()> {
        self.outbox.acknowledge(event)
    }

    /// Gives the chain's time.
    async fn follow(&mut self, progress: &impl Fn(usize, usize)) -> Result<i64> {
        let books = self.bookkeeper.update(progress).await?;
        let deployment = self.chain.deployment().await?;
        let (accounts, earlier) = (&books.fleet.accounts, self.outbox.memory()?);
        let (slot, now) = (accounts.slot, accounts.moment.unix_timestamp);
        let from_slot = self.first_slot(&books, earlier.as_ref());
        let mut events = self.transactions(&books, from_slot).await?;

        let shortages = shortages(&books.fleet, self.chain.node());
        let is_new = |shortage: &&Shortage| {
            earlier.as_ref().is_none_or(|earlier| !earlier.shortages.contains(&shortage.key()))
        };
        let begun = shortages.iter().filter(is_new);
        events.extend(begun.map(|shortage| Event::of_shortage(&self.vault, shortage, slot, now)));
        if let Some(earlier) = &earlier {
            let change = (earlier.deployment, deployment);
            events.extend(Event::of_program(
                &self.vault,
                &self.chain.program_id(),
                change,
                slot,
                now,
            ));
        }

        let shortages = shortages.iter().map(Shortage::key).collect();
        let memory = Some(Memory { from_slot, shortages, deployment });
        self.outbox.add(&events, memory.as_ref().filter(|_| memory != earlier)).map(|()| now)
    }

    fn first_slot(&self, books: &Books, earlier: Option<&Memory>) -> u64 {
        let places = books.entries.iter().map(|entry| entry.at);
        let last = places.clone().rfind(|at| at.signature.is_some());
        let start = earlier.map_or(last.map_or(0, |at| at.slot + 1), |earlier| earlier.from_slot);
        let since = self.since.map(|since| since.unix(books.fleet.accounts.moment.unix_timestamp));
        let asked_for = places.filter(|at| since.is_some_and(|since| at.time >= since));
        asked_for.map(|at| at.slot).fold(start, u64::min)
    }

    /// Entries are told apart by id and not by a cursor, so one that a node lists late is still new.
    async fn transactions(&self, books: &Books, from_slot: u64) -> Result<Vec<Event>> {
        let watched = books.entries.iter().filter(|entry| entry.at.slot >= from_slot);
        let is_new = |entry: &&_| !self.outbox.knows(&event::id_of(&self.vault, entry));
        let new: Vec<_> =
            watched.filter(|entry| event::type_of(entry.kind).is_some()).filter(is_new).collect();
        if new.is_empty() {
            return Ok(Vec::new());
        }
        let glossary = self.bookkeeper.glossary(books, &new).await?;
        let event = |entry| Event::of_entry(&self.vault, entry, &glossary.row(entry));
        Ok(new.into_iter().filter_map(event).collect())
    }

    /// Announces this profile's proposals and pays those that are approved. Says whether any was paid.
    async fn complete_approved(&mut self, now: i64) -> Result<bool> {
        let is_own = self.home.config()?.setup.is_some_and(|setup| setup.vault == self.vault);
        if !is_own || !self.home.journal_path().exists() {
            return Ok(false);
        }
        let (vault, journal) = (self.vault, self.home.journal()?);
        let (waiting, in_flight) = (journal.proposals()?, journal.is_completing()?);
        let events = waiting.iter().filter_map(|receipt| Event::of_receipt(&vault, receipt, now));
        self.outbox.add(&events.collect::<Vec<_>>(), None)?;
        if (waiting.is_empty() && !in_flight) || !self.home.agent_key_path().exists() {
            return Ok(false);
        }

        // Opened afresh, since the agent's key may have been rotated.
        let agent = self.home.agent()?;
        let receipts = match in_flight {
            true => agent.reconcile(PAYMENT_TIMEOUT).await?,
            false => agent.complete_approved(PAYMENT_TIMEOUT).await?,
        };
        let events = receipts.iter().filter_map(|receipt| Event::of_receipt(&vault, receipt, now));
        self.outbox.add(&events.collect::<Vec<_>>(), None)?;
        Ok(receipts.iter().any(|receipt| receipt.status == Status::Paid))
    }
}
