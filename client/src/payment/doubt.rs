//! Readings of a sentence that only a person can agree to.

use super::journal::{Row, State};
use super::search::Past;
use super::{Agent, Draft, Options, Receipt, Status, explain};
use crate::Result;
use crate::chain::Snapshot;
use crate::intent::{ReadBy, Reading};

/// Why a reading needs a person's yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    ReadByModel,
    /// A shell turns `"$45"` into `5`.
    NoUnit,
}

impl Doubt {
    pub fn of(reading: &Reading, options: &Options) -> Option<Self> {
        match reading.read_by {
            ReadBy::Model => Some(Self::ReadByModel),
            ReadBy::Grammar => {
                (options.from_shell && reading.intent.asset.is_none()).then_some(Self::NoUnit)
            }
        }
    }
}

impl Agent {
    /// A doubtful draft goes on only if nothing new can come of it: its id is paid, or is in flight or
    /// waits with these terms.
    pub(super) async fn decline_if_doubtful(
        &self,
        draft: &Draft,
        snapshot: &Snapshot,
    ) -> Result<Option<Receipt>> {
        let Some(doubt) = draft.doubt else { return Ok(None) };
        let (terms, mut drafts) = (&draft.terms, [draft.clone()]);
        self.search(snapshot, &mut drafts).await?;
        let open = self.journal.read(|records| records.current(&terms.id.key))?;
        let was_agreed = |row: Row| {
            row.state != State::Reserved && terms.are(&row.terms.recipient, row.terms.amount)
        };
        if matches!(drafts[0].past, Past::Paid(_)) || open.is_some_and(was_agreed) {
            return Ok(None);
        }
        let receipt = Receipt {
            read_by: (doubt == Doubt::ReadByModel).then_some(ReadBy::Model),
            ..Receipt::new(Status::Declined, terms, &snapshot.asset, self.journal.vault())
        };
        Ok(Some(receipt.because(&explain::needs_a_person(doubt))))
    }
}
