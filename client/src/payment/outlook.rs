//! Judging payments on a ledger that counts every reserved one as made: the id, its duplicates,
//! the program's `decide`, the float.

use super::duplicates::DuplicateCheck;
use super::explain::{self, explain};
use super::journal::{Checked, Records, Row, State};
use super::search::Past;
use super::{Draft, Refusal, Route, Spend};
use crate::chain::{Quote, Snapshot};
use purser::errors::PurserError;
use purser::state::{Approval, Limits, WINDOW_SECONDS};

/// What the two compute-budget instructions cost.
const BUDGET_UNITS: u32 = 300;

/// The chain as it will be once everything that is reserved or in flight has landed.
pub(super) struct Outlook {
    pub future: Snapshot,
    /// The sum of what is counted and has not landed.
    held: u64,
}

/// Judges drafts in turn, counting each one that may be paid against those that follow.
pub(super) struct Judge<'a> {
    outlook: Outlook,
    route: Route<'a>,
    quote: Quote,
    checked: Checked,
    float: u64,
}

/// How one draft fared. Its row is reserved if it may be paid.
pub(super) struct Verdict {
    pub row: Row,
    /// What to sign, for a reserved row.
    pub spend: Option<Spend>,
    /// The budget that is left after it.
    pub remaining: u64,
}

impl Verdict {
    /// Whether a yes would lead to anything being sent.
    pub fn can_send(&self) -> bool {
        matches!(self.row.state, State::Reserved | State::Submitted)
    }
}

impl Outlook {
    /// Counts every held payment but `except` as made.
    pub fn new(
        records: &Records,
        snapshot: &Snapshot,
        except: impl Fn(&Row) -> bool,
    ) -> rusqlite::Result<Self> {
        let is_counted = |row: &Row| {
            snapshot.policy.read().ledger.find(&row.terms.id.key).is_some()
                || row.paid.is_some_and(|paid| paid.at + WINDOW_SECONDS <= snapshot.now())
        };
        let mut outlook = Self { future: snapshot.clone(), held: 0 };
        for row in records.holds(snapshot.accounts.slot)? {
            if !is_counted(&row) && !except(&row) {
                outlook.future.assume(row.terms.id.key, row.terms.recipient, row.terms.amount);
                outlook.held = outlook.held.saturating_add(row.terms.amount);
            }
        }
        Ok(outlook)
    }
}

impl<'a> Judge<'a> {
    pub fn new(outlook: Outlook, snapshot: &Snapshot, route: Route<'a>, quote: Quote) -> Self {
        let float = snapshot.accounts.lamports(&route.agent);
        Self { outlook, route, quote, checked: Checked::at(snapshot), float }
    }

    /// `current` is the journal's open or paid try at the draft's id, or its own if that was cancelled.
    pub fn verdict(
        &mut self,
        records: &Records,
        draft: &Draft,
        current: Option<Row>,
    ) -> rusqlite::Result<Verdict> {
        let (row, spend) = match self.by_id(draft, current) {
            ById::Settled(row) => (row, None),
            ById::Free(row) => self.by_rules(records, draft, row)?,
        };
        Ok(Verdict { row, spend, remaining: self.outlook.future.budget().remaining })
    }

    /// The id comes before every rule, so that nothing paid or in flight is ever called refused.
    fn by_id(&self, draft: &Draft, current: Option<Row>) -> ById {
        let (terms, future) = (&draft.terms, &self.outlook.future);
        let past = current.as_ref().and_then(|row| row.paid).map_or(draft.past, Past::Paid);
        let (row, other) = match current {
            Some(row) if terms.are(&row.terms.recipient, row.terms.amount) => (row, None),
            other => {
                let again = draft.duplicates == DuplicateCheck::NoIdAgain;
                (Row { again, ..Row::proposed(terms, &future.asset) }, other)
            }
        };
        ById::Settled(match (past, other) {
            (Past::Paid(paid), _) => row.found(paid, future),
            (_, Some(other)) => row.refused(explain::in_use(future, &other)),
            _ if matches!(row.state, State::Submitted | State::Declined) => row,
            // An order's own status keeps a refund from being paid twice.
            (Past::Unknown, None) if !terms.id.is_refund() => {
                draft.stop(row, explain::id_unknown(&terms.id).into())
            }
            _ => return ById::Free(row),
        })
    }

    fn by_rules(
        &mut self,
        records: &Records,
        draft: &Draft,
        row: Row,
    ) -> rusqlite::Result<(Row, Option<Spend>)> {
        let row = Row { checked: Some(self.checked), ..row };
        // A try that is open has been through this.
        let duplicate = match row.state {
            State::Proposed => draft.possible_duplicate(records, &self.outlook.future)?,
            _ => None,
        };
        Ok(match duplicate.map_or_else(|| self.allow(draft), Err) {
            Ok(spend) => {
                let terms = &draft.terms;
                self.outlook.future.assume(terms.id.key, terms.recipient, terms.amount);
                self.float -= spend.fee();
                let approved = spend.approved;
                (Row { state: State::Reserved, approved, refusal: None, ..row }, Some(spend))
            }
            Err(refusal) => (draft.stop(row, refusal), None),
        })
    }

    fn allow(&self, draft: &Draft) -> Result<Spend, Refusal> {
        let (Outlook { future, held }, terms) = (&self.outlook, &draft.terms);
        let mut spend = draft.bare_spend();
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
                _ => explain(error, future, terms, &accounts, &spend.request, *held),
            });
        }

        spend.compute_units =
            future.view(&accounts, future.now(), purser::rules::compute_units) + BUDGET_UNITS;
        spend.price =
            self.quote.price_within(self.route.chain.node().max_priority_fee, spend.compute_units);
        let needed = spend.fee().saturating_add(future.accounts.moment.rent(0));
        if self.float < needed {
            return Err(explain::float_empty(
                &self.route.agent,
                &self.route.policy,
                self.float,
                needed,
            )
            .into());
        }
        Ok(spend)
    }
}

impl Draft {
    fn stop(&self, row: Row, refusal: Refusal) -> Row {
        if self.is_unattended { row.held_up(refusal) } else { row.refused(refusal) }
    }
}

/// What a draft's id says of it.
enum ById {
    /// Paid, in flight or refused, whatever the rules say.
    Settled(Row),
    Free(Row),
}
