//! Counting payments and edits, so that one that is missing is noticed even if it moved no money.

use super::entry::{Detail, Entry, Kind, Place, Series};
use crate::Pubkey;
use crate::admin::Fleet;
use crate::chain::Action;
use std::collections::{HashMap, HashSet};

pub(super) struct Numbers {
    vault: Pubkey,
    at: Place,
    /// Where the history begins, if that is after the vault's creation.
    late_start: Option<Place>,
    /// The last number and its time, by series and policy or vault.
    last: HashMap<(Series, Pubkey), (u64, i64)>,
    paused: HashSet<Pubkey>,
}

impl Numbers {
    pub fn new(vault: Pubkey) -> Self {
        let (last, paused) = Default::default();
        Self { vault, at: Place::default(), late_start: None, last, paused }
    }

    /// Moves on to the next transaction, or to the present.
    pub fn arrive(&mut self, at: Place) {
        if self.at.signature.is_none() {
            self.late_start = at.signature.map(|_| at);
        }
        self.at = at;
    }

    /// Counts an instruction, entering any gap before it. Gives a payment's sequence number.
    pub fn count(
        &mut self,
        action: &Action,
        announced: Option<u64>,
        entries: &mut Vec<Entry>,
    ) -> Option<u64> {
        let subject = action.policy().unwrap_or(self.vault);
        let is_edit = match action {
            Action::Spend { .. } => {
                let before = announced.map(|sequence| sequence.saturating_sub(1));
                return Some(self.next(Series::Payments, subject, before, entries));
            }
            Action::CreateVault | Action::CreatePolicy { .. } => {
                self.late_start.take_if(|_| subject == self.vault);
                let series = [Series::Payments, Series::Edits];
                self.last.extend(series.map(|series| ((series, subject), (0, self.at.time))));
                false
            }
            // Like pausing what is paused, it leaves the revision as it is.
            Action::AddRecipients { .. } => false,
            Action::Pause { .. } => self.paused.insert(subject),
            Action::Resume { .. } => {
                self.paused.remove(&subject);
                true
            }
            Action::AcceptOwnership => true,
            _ => action.revision().is_some(),
        };
        if is_edit {
            self.next(Series::Edits, subject, action.revision(), entries);
        }
        None
    }

    /// Enters a gap for whatever the chain has counted and the history has not shown.
    pub fn finish(&self, fleet: &Fleet, entries: &mut Vec<Entry>) {
        self.expect(Series::Edits, self.vault, fleet.vault.revision, entries);
        for policy in &fleet.policies {
            self.expect(Series::Edits, policy.address, policy.header().revision, entries);
            self.expect(Series::Payments, policy.address, policy.header().ring.count, entries);
        }
    }

    /// `before` is how many came before it, if the transaction says so.
    fn next(
        &mut self,
        series: Series,
        subject: Pubkey,
        before: Option<u64>,
        entries: &mut Vec<Entry>,
    ) -> u64 {
        self.expect(series, subject, before.unwrap_or(0), entries);
        let last = self.last.entry((series, subject)).or_default();
        *last = (before.unwrap_or(last.0) + 1, self.at.time);
        last.0
    }

    fn expect(&self, series: Series, subject: Pubkey, last: u64, entries: &mut Vec<Entry>) {
        let known = self.last.get(&(series, subject));
        let (counted, since) = known.copied().unwrap_or_default();
        if counted >= last {
            return;
        }
        let detail = Detail::MissingNumbers { series, subject, first: counted + 1, last, since };
        let gap = |at| Entry { kind: Kind::Gap, at, money: None, detail };
        // What began before the history did is missing from before it, and spoils no later period.
        match self.late_start.filter(|_| known.is_none()) {
            Some(start) => entries.insert(0, gap(start)),
            None => entries.push(gap(self.at)),
        }
    }
}
