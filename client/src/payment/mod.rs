//! The agent's side: from a request to a payment that is made at most once and never lost.
//!
//! ```text
//! draft ─▶ search ─▶ vet, reserve ─▶ show, confirm ─▶ guard, sign ─▶ record ─▶ send ─▶ settle
//! ```

mod approved;
mod batch;
mod clock;
mod doubt;
mod draft;
mod duplicates;
mod explain;
mod forgotten;
mod guard;
mod journal;
mod outlook;
mod proposal;
mod receipt;
mod recover;
mod report;
mod run_id;
mod search;
mod send;
mod settle;
mod terms;
mod vet;

pub use batch::{Batch, BatchRow};
pub use draft::Ask;
pub use explain::NEEDS_A_PERSON;
pub use guard::{Route, Spend};
pub use journal::Journal;
pub use proposal::Proposal;
pub use receipt::{Receipt, Status};
pub(crate) use report::order_not_found;
pub use report::{OrderReport, PolicyReport, RecipientReport, order_status};
pub use terms::{Id, reference};

use crate::chain::{Chain, Snapshot};
use crate::{Keypair, Pubkey, Result};
use clock::ChainClock;
use draft::Draft;
use duplicates::DuplicateCheck;
use guard::Guard;
use journal::{Row, State};
use receipt::Refusal;
use std::ops::ControlFlow;
use std::time::Duration;
use terms::Terms;
use tokio::time::Instant;
use vet::{Keep, Vetted};

/// How long a reservation waits for a person's answer. A later yes is checked afresh.
const ANSWER_SECONDS: i64 = 60;
/// How old a check may be and still be signed on.
const FRESH: Duration = Duration::from_secs(1);

/// An agent under one policy. It holds only the agent's key, and can be shared between tasks.
pub struct Agent {
    chain: Chain,
    guard: Guard,
    journal: Journal,
    clock: ChainClock,
}

/// How to make a payment.
#[derive(Clone, Debug)]
pub struct Options {
    /// The caller's name for the payment, or for a batch's run. One id pays at most once.
    pub id: Option<String>,
    /// A second payment like a recent one is meant. A batch takes a new `id` instead.
    pub again: bool,
    /// The caller vouches that the id was never paid, where the node's history cannot show it.
    pub new: bool,
    /// The id may have been made up for a retry, so a new one is refused if its payment is like an open
    /// or recent one, unless `again` is set.
    pub distrust_id: bool,
    /// The sentence came through a shell, so a number with no unit may have lost its first digit to a `$`.
    pub from_shell: bool,
    /// The name of the file that a batch came from, by which a run with no `id` is known again.
    pub batch_file: Option<String>,
    /// Only check: reserve, record and send nothing.
    pub dry_run: bool,
    /// How long to wait, a person's answer aside, before calling the payment pending.
    pub timeout: Duration,
}

/// How far [`Agent::prepare`] got.
pub enum Step<'a> {
    /// There is nothing to confirm: it was refused, was already paid, or was a dry run.
    Done(Box<Receipt>),
    Confirm(Box<Prepared<'a>>),
}

/// A payment that is reserved and waits for a yes. If it is dropped, its reservation soon expires.
pub struct Prepared<'a> {
    agent: &'a Agent,
    draft: Draft,
    vetted: Vetted,
    vetted_at: Instant,
    time_left: Duration,
}

impl Default for Options {
    fn default() -> Self {
        // Long enough for a transaction to expire and be signed once more.
        Self {
            id: None,
            again: false,
            new: false,
            distrust_id: false,
            from_shell: false,
            batch_file: None,
            dry_run: false,
            timeout: Duration::from_secs(120),
        }
    }
}

impl Agent {
    /// An agent for the policy that the journal was opened for.
    pub fn new(chain: Chain, key: Keypair, journal: Journal) -> Result<Self> {
        chain.expect_genesis(journal.setup.genesis)?;
        Ok(Self { chain, guard: Guard::new(key), journal, clock: ChainClock::default() })
    }

    pub fn address(&self) -> Pubkey {
        self.guard.address()
    }

    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Makes a payment without asking anyone. An error means that nothing was sent.
    pub async fn pay(&self, ask: Ask<'_>, options: &Options) -> Result<Receipt> {
        match self.reserve(ask, options, send::BRIEF_SECONDS).await? {
            Step::Done(receipt) => Ok(*receipt),
            Step::Confirm(prepared) => prepared.confirm().await,
        }
    }

    /// Checks and reserves a payment, so that it can be shown to someone before it is signed.
    pub async fn prepare(&self, ask: Ask<'_>, options: &Options) -> Result<Step<'_>> {
        self.reserve(ask, options, ANSWER_SECONDS).await
    }

    async fn reserve(&self, ask: Ask<'_>, options: &Options, seconds: i64) -> Result<Step<'_>> {
        let deadline = deadline(options.timeout);
        let was_asked_for = self.recognise(&ask, options);
        let keep = if options.dry_run { Keep::Nothing } else { Keep::Reservations(seconds) };
        let check = async {
            let (mut draft, earlier) = self.draft(ask, options).await?;
            if let Some(declined) = self.decline_if_doubtful(&draft, &earlier).await? {
                return Ok(ControlFlow::Break(declined));
            }
            self.journal.read(|records| draft.join_open_payment(records))?;
            let mut drafts = [draft];
            self.settle_abandoned(&drafts, keep, deadline).await?;
            let vetted = self.vet(&mut drafts, &earlier, keep).await?;
            Ok(ControlFlow::Continue((drafts, vetted)))
        };
        let ([draft], vetted) = match self.within(deadline, check).await {
            Ok(ControlFlow::Continue(checked)) => checked,
            Ok(ControlFlow::Break(declined)) => return Ok(Step::Done(declined.into())),
            Err(error) => {
                return Ok(Step::Done(self.in_flight_despite(error, was_asked_for)?.into()));
            }
        };

        let sends = vetted.verdicts[0].can_send() && !options.dry_run;
        let vetted_at = Instant::now();
        let prepared = Prepared {
            agent: self,
            draft,
            vetted,
            vetted_at,
            time_left: deadline.duration_since(vetted_at),
        };
        Ok(if sends {
            Step::Confirm(prepared.into())
        } else {
            Step::Done(prepared.preview().into())
        })
    }

    /// Tells, without the chain, whether a row is the payment that is asked for.
    fn recognise(&self, ask: &Ask, options: &Options) -> impl Fn(&Row) -> bool + use<> {
        let intent = match ask {
            Ask::Intent(intent) => Some(intent.clone()),
            _ => None,
        };
        let stated = intent.as_ref().and_then(|intent| intent.id.as_deref());
        let id = match ask {
            Ask::Refund { order, .. } => Id::of_order(self.journal.vault(), order).ok(),
            _ => stated.or(options.id.as_deref()).and_then(|id| Id::new(id).ok()),
        };
        let check = DuplicateCheck::of(options, id.is_some());
        move |row| {
            let is_like = intent.as_ref().is_some_and(|intent| duplicates::resembles(intent, row));
            id.as_ref() == Some(&row.terms.id) || (is_like && check.claims(row))
        }
    }

    /// Reads the policy from a node that has seen this journal's latest payment.
    async fn snapshot(&self, extra: &[Pubkey]) -> Result<Snapshot> {
        self.chain.raise_floor(self.journal.read(|records| records.floor())?);
        let accounts = [&[self.address()], extra].concat();
        let snapshot = self.chain.snapshot(&self.journal.setup.target(), &accounts).await?;
        self.clock.set(snapshot.now());
        Ok(snapshot)
    }

    fn route<'a>(&'a self, snapshot: &'a Snapshot) -> Route<'a> {
        let (vault, policy) = (snapshot.policy.header().vault, snapshot.policy.address);
        Route { chain: &self.chain, agent: self.address(), vault, policy, asset: &snapshot.asset }
    }

    /// Runs work that signs nothing, and gives up on the node at the deadline.
    async fn within<T>(
        &self,
        deadline: Instant,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let done = tokio::time::timeout_at(deadline, work).await;
        done.unwrap_or_else(|_| Err(self.chain.unreachable("the timeout came first")))
    }
}

impl Prepared<'_> {
    /// The payment as decoded from its message, with the budget that it will leave. The status is
    /// `pending` if an earlier call already signed it.
    pub fn preview(&self) -> Receipt {
        self.agent.preview(&self.draft, &self.vetted.verdicts[0], &self.vetted.snapshot)
    }

    /// Signs and sends what was shown. An error means that nothing was sent.
    pub async fn confirm(self) -> Result<Receipt> {
        let Self { agent, draft, vetted, vetted_at, time_left } = self;
        let (id, earlier) = (draft.terms.id.clone(), vetted.snapshot.clone());
        let vetted = (vetted_at.elapsed() < FRESH).then_some(vetted);
        match agent.send(vec![draft], &earlier, vetted, deadline(time_left)).await {
            Ok(mut receipts) => Ok(receipts.remove(0)),
            Err(error) => agent.in_flight_despite(error, |row| row.terms.id == id),
        }
    }

    /// Frees the reservation. A payment that was already signed stays pending.
    pub fn decline(self) -> Result<Receipt> {
        let verdict = &self.vetted.verdicts[0];
        let row = self.agent.journal.write(|records| {
            let mut row = records.as_it_stands(&verdict.row)?;
            if row.state == State::Reserved {
                row = row.stopped(State::Declined, explain::declined());
                records.save(&mut row)?;
            }
            Ok(row)
        })?;
        let freed = if row.refusal.is_some() { row.terms.amount } else { 0 };
        let remaining =
            Some(self.vetted.snapshot.asset.decimal(verdict.remaining.saturating_add(freed)));
        Ok(Receipt { remaining, ..self.agent.journal.receipt(&row).not_by_this_call() })
    }
}

fn deadline(timeout: Duration) -> Instant {
    const YEAR: Duration = Duration::from_secs(365 * 86_400);
    Instant::now() + timeout.min(YEAR)
}
