//! A vault's books, from the chain alone.
//!
//! ```text
//! list ─▶ fetch ─▶ record ─▶ cache ─▶ replay, check against the chain ─▶ entries ─▶ statement
//! ```

mod archive;
mod cache;
mod entry;
mod numbers;
mod observed;
mod record;
mod replay;
mod row;
mod statement;

pub use entry::{Direction, Kind};
pub use row::Row;
pub use statement::{Balance, Period, Statement, When};

pub(crate) use entry::{Detail, Entry};

use crate::admin::Fleet;
use crate::chain::Chain;
use crate::home::Home;
use crate::{Pubkey, Result};
use archive::{Archive, Reach};
use observed::Observed;
use replay::Replay;
use std::time::Duration;

/// A node indexes a transaction a little after it shows its effects, so a gap may close by itself.
/// The last look also finds what a cache that was filled from a poorer node lacks.
const SECOND_LOOKS: [(Duration, Reach); 3] = [
    (Duration::from_millis(400), Reach::New),
    (Duration::from_millis(800), Reach::New),
    (Duration::from_millis(1200), Reach::All),
];

/// Keeps one vault's history up to date, fetching each transaction once.
pub struct Bookkeeper<'a> {
    chain: &'a Chain,
    home: &'a Home,
    vault: Pubkey,
    archive: Archive,
    /// The gaps that second looks have failed to close.
    lasting_gaps: usize,
}

/// All that happened to a vault, and the state that it was checked against.
pub(crate) struct Books {
    pub entries: Vec<Entry>,
    pub fleet: Fleet,
}

impl<'a> Bookkeeper<'a> {
    /// Opens the cache in `home`. It needs no key and no journal.
    pub async fn open(home: &'a Home, chain: &'a Chain, vault: Pubkey) -> Result<Self> {
        let name = format!("{}-{}-{vault}.sqlite", chain.genesis().await?, chain.program_id());
        let archive = Archive::open(&home.folder().join("cache").join(name), vault)?;
        Ok(Self { chain, home, vault, archive, lasting_gaps: 0 })
    }

    /// Fetches what is new and closes the books. `progress` hears how many transactions of how many
    /// have been fetched.
    pub async fn statement(
        &mut self,
        period: Period,
        progress: impl Fn(usize, usize),
    ) -> Result<Statement> {
        let books = self.update(&progress).await?;
        self.close(&books, period).await
    }

    pub(crate) async fn update(&mut self, progress: &impl Fn(usize, usize)) -> Result<Books> {
        let chain = self.chain;
        // Read before the history is, which must therefore reach this state.
        let (fleet, token_accounts) =
            futures::try_join!(Fleet::read(chain, &self.vault), chain.token_accounts(&self.vault))?;
        let token_accounts: Vec<_> = token_accounts.iter().map(|(address, _)| *address).collect();
        let observed = Observed::read(chain, self.vault, &fleet, &token_accounts).await?;

        let (mut reach, mut second_looks) = (Reach::New, SECOND_LOOKS.into_iter());
        loop {
            self.archive.update(chain, &token_accounts, reach, progress).await?;
            let entries =
                Replay::new(chain.program_id(), &fleet, &observed).run(self.archive.in_order());
            let gaps = entries.iter().filter(|entry| entry.kind == Kind::Gap).count();
            let Some((pause, further)) = second_looks.next().filter(|_| gaps > self.lasting_gaps)
            else {
                self.lasting_gaps = gaps;
                return Ok(Books { entries, fleet });
            };
            tokio::time::sleep(pause).await;
            reach = further;
        }
    }
}
