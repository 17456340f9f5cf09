//! The checks before a payment is shown: its id, its twins, the program's `decide`, the float.
//!
//! They run in one journal transaction, on a ledger that counts every reserved payment as made.

use super::explain::{self, explain};
use super::journal::{Checked, Records, Row, State};
use super::search::Past;
use super::{Agent, Draft, Receipt, Refusal, Route, Spend, Status};
use crate::chain::{Quote, Snapshot};
use crate::{Pubkey, Result};
use purser::errors::PurserError;
use purser::rules::Request;
use purser::state::{Approval, Limits, MAX_DAILY_COUNT};
use std::collections::HashSet;

/// For how long a payment with the same recipient and amount is taken for an accidental repeat.
const TWIN_SECONDS: i64 = 600;
/// What the two compute-budget instructions cost.
const BUDGET_UNITS: u32 = 300;

/// What a check leaves in the journal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    Nothing,
    /// Refusals, proposals and payments found on chain.
    Outcomes,
    /// Those, and for what may be paid a reservation of so many seconds.
    Reservations(i64),
}

/// How one draft fared. Its row is reserved if it may be paid.
pub(super) struct Verdict {
    pub row: Row,
    /// What to sign, for a reserved row.
    pub spend: Option<Spend>,
    /// The budget that is left after it.
    pub remaining: u64,
}

pub(super) struct Vetted {
    pub snapshot: Snapshot,
    pub quote: Quote,
    pub verdicts: Vec<Verdict>,
}

/// The chain as it will be once everything that is reserved has landed.
struct Outlook<'a> {
    route: Route<'a>,
    future: Snapshot,
    quote: Quote,
    checked: Checked,
    float: u64,
    reserved: u64,
}

impl Verdict {
    /// Whether a yes would lead to anything being sent.
    pub fn can_send(&self) -> bool {
        matches!(self.row.state, State::Reserved | State::Submitted)
    }
}

impl Agent {
    /// Reads the chain in one round trip and judges each draft in turn. An `earlier` snapshot lets
    /// old ids be looked up during that trip.
    pub(super) async fn vet(
        &self,
        drafts: &mut [Draft],
        earlier: &Snapshot,
        keep: Keep,
    ) -> Result<Vetted> {
        let (extra, setup) = (self.accounts_for(drafts, earlier)?, self.journal.setup);
        let writes = [setup.policy, setup.vault];
        let quote = async {
            if keep == Keep::Outcomes {
                Ok(Quote::default())
            } else {
                self.chain.quote(&writes).await
            }
        };
        let (snapshot, quote, ()) =
            futures::try_join!(self.snapshot(&extra), quote, self.search(earlier, drafts))?;
        self.search(&snapshot, drafts).await?;

        let judge = |records: &Records| self.judge_all(records, &snapshot, quote, drafts, keep);
        let verdicts = if keep == Keep::Nothing {
            self.journal.read(judge)
        } else {
            self.journal.write(judge)
        }?;

        let route = self.route(&snapshot);
        for (draft, verdict) in
            drafts.iter_mut().zip(&verdicts).filter(|(_, verdict)| verdict.can_send())
        {
            if draft.shown.is_none() {
                let message =
                    route.message(&verdict.spend.unwrap_or_else(|| bare(draft)), &quote.blockhash);
                draft.shown = Some(route.terms(&route.decode(&message)?));
            }
        }
        Ok(Vetted { snapshot, quote, verdicts })
    }

    /// What a verdict tells the caller before anything is sent.
    pub(super) fn preview(&self, draft: &Draft, verdict: &Verdict, snapshot: &Snapshot) -> Receipt {
        let receipt = match (verdict.spend, draft.shown) {
            (Some(spend), Some(shown)) => {
                let terms = super::Terms {
                    recipient: shown.recipient,
                    amount: shown.amount,
                    ..draft.terms.clone()
                };
                let name = snapshot.policy.label(&shown.recipient);
                Receipt {
                    recipient: Some(name),
                    fee: Some(crate::chain::Asset::sol().decimal(spend.fee())),
                    ..Receipt::new(Status::WouldPay, &terms, &snapshot.asset, self.journal.vault())
                }
            }
            _ => self.journal.receipt(&verdict.row).not_by_this_call(),
        };
        Receipt { remaining: Some(snapshot.asset.decimal(verdict.remaining)), ..receipt }
    }

    /// The destinations, orders and approvals that the drafts depend on.
    pub(super) fn accounts_for(
        &self,
        drafts: &[Draft],
        snapshot: &Snapshot,
    ) -> Result<Vec<Pubkey>> {
        let mut accounts: Vec<_> = drafts.iter().map(|draft| draft.destination.0).collect();
        let ids = drafts.iter().map(|draft| &draft.terms.id);
        accounts.extend(
            ids.clone().filter(|id| id.is_refund()).map(|id| snapshot.order_address(&id.key)),
        );
        if snapshot.policy.header().limits.approval_above != Limits::NONE {
            // However long a batch is, only so many of its unpaid rows can be paid today.
            let unpaid = self.journal.read(|records| {
                let is_paid = |key| {
                    records.current(key).is_ok_and(|row| row.is_some_and(|row| row.paid.is_some()))
                };
                Ok(ids
                    .filter(|id| !is_paid(&id.key))
                    .take(2 * usize::from(MAX_DAILY_COUNT))
                    .collect::<Vec<_>>())
            })?;
            accounts.extend(unpaid.into_iter().map(|id| snapshot.approval_address(&id.key)));
        }
        Ok(accounts)
    }

    /// The snapshot with every held payment but `except` counted as made, and their sum.
    pub(super) fn with_holds(
        records: &Records,
        snapshot: &Snapshot,
        except: impl Fn(&Row) -> bool,
    ) -> rusqlite::Result<(Snapshot, u64)> {
        let (mut future, mut reserved) = (snapshot.clone(), 0_u64);
        let forgotten_long_ago = |row: &Row| {
            row.paid.is_some_and(|paid| paid.at + purser::state::WINDOW_SECONDS <= snapshot.now())
        };
        for row in records.holds(snapshot.accounts.slot)? {
            let terms = &row.terms;
            if snapshot.policy.read().ledger.find(&terms.id.key).is_none()
                && !forgotten_long_ago(&row)
                && !except(&row)
            {
                future.assume(terms.id.key, terms.recipient, terms.amount);
                reserved = reserved.saturating_add(terms.amount);
            }
        }
        Ok((future, reserved))
    }

    fn judge_all(
        &self,
        records: &Records,
        snapshot: &Snapshot,
        quote: Quote,
        drafts: &mut [Draft],
        keep: Keep,
    ) -> rusqlite::Result<Vec<Verdict>> {
        if keep != Keep::Nothing {
            expire_reservations(records)?;
        }
        // Again, now that no other process can add one.
        drafts.iter_mut().try_for_each(|draft| draft.adopt_twin(records))?;
        let own: HashSet<_> = drafts.iter().map(|draft| draft.terms.id.key).collect();
        let is_retaken =
            |row: &Row| row.state == State::Reserved && own.contains(&row.terms.id.key);
        let (future, reserved) = Self::with_holds(records, snapshot, is_retaken)?;
        let mut outlook = Outlook {
            route: self.route(snapshot),
            checked: Checked::at(snapshot),
            float: snapshot.accounts.lamports(&self.address()),
            future,
            quote,
            reserved,
        };

        let judge = |draft: &Draft| {
            let mut current = records.current(&draft.terms.id.key)?;
            if let Some(old) = current.take_if(|row| is_superseded(row, draft))
                && keep != Keep::Nothing
            {
                records.save(&mut old.stopped(State::Refused, explain::superseded()))?;
            }
            let stored = current.as_ref().map(|row| row.state);
            let (mut row, spend) = outlook.judge(draft, current);
            let unchanged = row.number.is_some()
                && stored == Some(row.state)
                && matches!(row.state, State::Submitted | State::Paid);
            match keep {
                Keep::Reservations(seconds) if spend.is_some() => {
                    row.held_until = records.now + seconds;
                    records.save(&mut row)?;
                }
                Keep::Outcomes | Keep::Reservations(_) if spend.is_none() && !unchanged => {
                    records.save(&mut row)?
                }
                _ => {}
            }
            Ok(Verdict { row, spend, remaining: outlook.future.budget().remaining })
        };
        drafts.iter().map(judge).collect()
    }
}

impl Outlook<'_> {
    /// The row that a draft leads to, and the spend if it may be paid. Looking for the id comes
    /// before any refusal, so that nothing paid or in flight is ever called refused.
    fn judge(&mut self, draft: &Draft, current: Option<Row>) -> (Row, Option<Spend>) {
        let (terms, asset) = (&draft.terms, &self.future.asset);
        let (own, other) = match current {
            Some(row) if terms.are(&row.terms.recipient, row.terms.amount) => (Some(row), None),
            other => (None, other),
        };
        let row = own.unwrap_or_else(|| Row::proposed(terms, asset));
        let refused = |row: Row, refusal: Refusal| (row.stopped(State::Refused, refusal), None);

        let journalled = row.paid.or(other.as_ref().and_then(|row| row.paid));
        match (journalled.map_or(draft.past, Past::Paid), &other) {
            (Past::Paid(_), _) if row.state == State::Paid => return (row, None),
            (Past::Paid(paid), _) if terms.are(&paid.recipient, paid.amount) => {
                return (row.paid(paid), None);
            }
            (Past::Paid(paid), _) => {
                return refused(row, explain::paid_otherwise(&self.future, terms, &paid).into());
            }
            (_, Some(other)) => return refused(row, explain::in_use(&self.future, other).into()),
            _ if row.state == State::Submitted => return (row, None),
            // An order's own status keeps a refund from being paid twice.
            (Past::Unknown, None) if !terms.id.is_refund() => {
                return refused(row, explain::history_incomplete(terms).into());
            }
            _ => {}
        }

        let row = Row { checked: Some(self.checked), ..row };
        match self.allow(draft) {
            Ok(spend) => {
                self.future.assume(terms.id.key, terms.recipient, terms.amount);
                self.float -= spend.fee();
                (Row { state: State::Reserved, refusal: None, ..row }, Some(spend))
            }
            Err(refusal) => (row.stopped(state_after(&refusal), refusal), None),
        }
    }

    fn allow(&self, draft: &Draft) -> Result<Spend, Refusal> {
        let (future, terms) = (&self.future, &draft.terms);
        let is_twin = |entry: &&purser::state::Entry| {
            terms.are(&entry.recipient, entry.amount) && future.now() < entry.paid_at + TWIN_SECONDS
        };
        if draft.suspects_twins
            && let Some(twin) = future.window().iter().rfind(is_twin)
        {
            return Err(explain::possible_duplicate(future, terms, twin.paid_at, TWIN_SECONDS));
        }

        let mut spend = bare(draft);
        spend.request.checked_through = self.checked.through;
        spend.approved = future.policy.header().limits.approval_above != Limits::NONE
            && matches!(
                future.accounts.decode::<Approval>(&future.approval_address(&terms.id.key)),
                Ok(Some(_))
            );
        let accounts = self.route.accounts(&spend, draft.destination.0);
        if let Err(error) = future.decide(&accounts, &spend.request, future.now()) {
            return Err(match &draft.flaw {
                Some(flaw) if error == PurserError::AmountInvalid => flaw.clone().into(),
                _ => explain(error, future, terms, &accounts, &spend.request, self.reserved),
            });
        }

        spend.compute_units =
            future.view(&accounts, future.now(), purser::rules::compute_units) + BUDGET_UNITS;
        spend.price =
            self.quote.price_within(self.route.chain.node().max_priority_fee, spend.compute_units);
        let needed = spend.fee().saturating_add(future.accounts.moment.rent(0));
        if self.float < needed {
            return Err(explain::float_empty(&self.route.agent, self.float, needed).into());
        }
        Ok(spend)
    }
}

/// A draft's terms as a spend, before anything is known of approvals or fees.
pub(super) fn bare(Draft { terms, destination, .. }: &Draft) -> Spend {
    let request = Request {
        id: terms.id.key,
        recipient: terms.recipient,
        amount: terms.amount,
        checked_through: 0,
        destination_bump: destination.1,
    };
    Spend::new(request, terms.id.is_refund())
}

pub(super) fn state_after(refusal: &Refusal) -> State {
    if refusal.reason.code == PurserError::ApprovalRequired.code() {
        State::Waiting
    } else {
        State::Refused
    }
}

/// Whether an open try under other terms gives way: because the chain shows its id paid otherwise,
/// or because it waits as a refund, whose amount cannot be corrected under a new id.
fn is_superseded(row: &Row, draft: &Draft) -> bool {
    let gives_way = match draft.past {
        Past::Paid(paid) => row.paid.is_none() && !row.terms.are(&paid.recipient, paid.amount),
        _ => row.state == State::Waiting && draft.flaw.is_none() && draft.terms.id.is_refund(),
    };
    gives_way && !draft.terms.are(&row.terms.recipient, row.terms.amount)
}

pub(super) fn expire_reservations(records: &Records) -> rusqlite::Result<Vec<Row>> {
    let dead =
        records.in_state(State::Reserved)?.into_iter().filter(|row| row.held_until <= records.now);
    let expire = |row: Row| {
        let mut row = row.stopped(State::NotPaid, explain::never_signed());
        records.save(&mut row).map(|()| row)
    };
    dead.map(expire).collect()
}
