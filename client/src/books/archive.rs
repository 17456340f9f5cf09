//! Every transaction that names a vault or one of its token accounts, each fetched once.
//!
//! A plain token transfer names the token account and not the vault, so each has its own listing.

use super::cache::{Cache, Shelf};
use super::record::Record;
use crate::chain::Chain;
use crate::{Pubkey, Result, Signature};
use futures::{StreamExt, future::try_join_all, stream};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

/// Transactions asked for at once, until the node objects.
const WIDTH: usize = 32;

/// An address's successful transactions with their slots, in the order in which they ran.
type Listing = Vec<(u64, Signature)>;

/// How far back to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    New,
    All,
}

pub(super) struct Archive {
    cache: Cache,
    vault: Pubkey,
    listings: BTreeMap<Pubkey, Listing>,
    records: HashMap<Signature, Record>,
}

impl Archive {
    pub fn open(path: &Path, vault: Pubkey) -> Result<Self> {
        let cache = Cache::open(path)?;
        let listings = cache.load(Shelf::Listings)?.into_iter().collect();
        let records = cache.load(Shelf::Records)?.into_iter().collect();
        Ok(Self { cache, vault, listings, records })
    }

    /// Catches up with the node. Token accounts that have closed are found on the way.
    pub async fn update(
        &mut self,
        chain: &Chain,
        token_accounts: &[Pubkey],
        reach: Reach,
        progress: &impl Fn(usize, usize),
    ) -> Result<()> {
        let mut done = BTreeSet::new();
        loop {
            let changes = self.records.values().flat_map(|record| &record.changes);
            let known = changes.map(|change| &change.account).chain(token_accounts);
            let due: BTreeSet<Pubkey> =
                known.chain([&self.vault]).filter(|each| !done.contains(*each)).copied().collect();
            if due.is_empty() {
                return Ok(());
            }
            let lists = due.iter().map(|address| self.list(chain, *address, reach));
            let mut listings = try_join_all(lists).await?;
            let listed = listings.iter().flat_map(|(_, listing)| listing);
            let missing = listed.map(|(_, signature)| *signature);
            let missing = missing.filter(|signature| !self.records.contains_key(signature));
            self.fetch(chain, missing.collect(), progress).await?;

            listings.retain(|(address, listing)| self.listings.get(address) != Some(listing));
            self.cache.save(Shelf::Listings, &listings)?;
            self.listings.extend(listings);
            done.extend(due);
        }
    }

    /// Oldest first. Within a slot, each account's transactions are in the order in which they ran.
    pub fn in_order(&self) -> impl Iterator<Item = (Signature, &Record)> {
        let own = self.listings.get(&self.vault).cloned().unwrap_or_default();
        let tokens = self.listings.iter().filter(|(address, _)| **address != self.vault);
        let all = tokens.fold(own, |all, (_, listing)| merge(&all, listing));
        all.into_iter()
            .filter_map(|(_, signature)| Some((signature, self.records.get(&signature)?)))
    }

    async fn list(
        &self,
        chain: &Chain,
        address: Pubkey,
        reach: Reach,
    ) -> Result<(Pubkey, Listing)> {
        let known = self.listings.get(&address).map_or(&[][..], Vec::as_slice);
        let from_slot = known.last().filter(|_| reach == Reach::New).map(|(slot, _)| *slot);
        let listed = chain.signatures(&address, from_slot).await?.into_iter();
        let fresh = listed.filter(|listed| listed.succeeded && listed.confirmed);
        let fresh: Listing = fresh.map(|listed| (listed.slot, listed.signature)).collect();
        Ok((address, merge(known, &fresh)))
    }

    /// Saves as it goes, so that an interrupted run is not lost. It gives up only on a node that
    /// has stopped giving anything.
    async fn fetch(
        &mut self,
        chain: &Chain,
        mut missing: HashSet<Signature>,
        progress: &impl Fn(usize, usize),
    ) -> Result<()> {
        let (program, total, mut width) = (chain.program_id(), missing.len(), WIDTH);
        while !missing.is_empty() {
            let (wanted, mut trouble) = (missing.len(), None);
            let mut answers = stream::iter(missing.clone())
                .map(|signature| chain.transaction(signature))
                .buffer_unordered(width)
                .ready_chunks(width);
            while trouble.is_none()
                && let Some(answers) = answers.next().await
            {
                let mut records = Vec::new();
                for answer in answers {
                    match answer {
                        Ok(transaction) => {
                            missing.remove(&transaction.signature);
                            let record = Record::of(&transaction, &program, &self.vault);
                            records.push((transaction.signature, record));
                        }
                        Err(error) => trouble = Some(error),
                    }
                }
                self.cache.save(Shelf::Records, &records)?;
                self.records.extend(records);
                progress(total - missing.len(), total);
            }
            match trouble {
                Some(error) if missing.len() == wanted => return Err(error),
                _ => width = width.div_ceil(4),
            }
        }
        Ok(())
    }
}

/// Both listings as one, which keeps the order of each.
fn merge(first: &[(u64, Signature)], second: &[(u64, Signature)]) -> Listing {
    let start = second
        .first()
        .map_or(first.len(), |(from, _)| first.partition_point(|(slot, _)| slot < from));
    let places: HashMap<_, _> = first[start..].iter().zip(start..).collect();
    let (mut merged, mut taken) = (Vec::with_capacity(first.len() + second.len()), 0);
    for item in second {
        let place = places.get(item);
        let earlier = || first.partition_point(|(slot, _)| *slot < item.0);
        let end = place.map_or_else(earlier, |place| place + 1).max(taken);
        merged.extend_from_slice(&first[taken..end]);
        merged.extend(place.is_none().then_some(*item));
        taken = end;
    }
    merged.extend_from_slice(&first[taken..]);
    merged
}
