//! Payments that waited for an approver: saying who has approved them, and paying them.

use super::journal::{Row, State};
use super::search::Past;
use super::{Agent, Draft, Receipt, explain};
use crate::Result;
use crate::chain::{Snapshot, timestamp};
use purser::errors::PurserError;
use purser::state::Approval;
use std::time::Duration;

impl Agent {
    /// Pays each waiting payment that has a live approval, and gives a receipt for every waiting one.
    ///
    /// One that merely no longer needs an approval is left, because nobody has said yes to it. One that
    /// meets a pause, or anything else that can pass, goes on waiting.
    pub async fn complete_approved(&self, timeout: Duration) -> Result<Vec<Receipt>> {
        let waiting = self.journal.read(|records| records.in_state(State::Waiting))?;
        if waiting.is_empty() {
            return Ok(Vec::new());
        }
        let snapshot = self.snapshot_with_approvals(&waiting).await?;
        let mut drafts: Vec<_> = waiting.iter().map(|row| Draft::of(row, &snapshot)).collect();
        self.search(&snapshot, &mut drafts).await?;

        let (mut due, mut receipts) = (Vec::new(), Vec::new());
        self.journal.write(|records| {
            for (row, draft) in waiting.iter().zip(drafts) {
                // So that a long wait never needs more history than has passed since the last look.
                if let Past::Unpaid(checked) = draft.past {
                    records.advance(row, checked)?;
                }
                // Another machine may have paid it, which used its approval up.
                if approval(row, &snapshot).is_some() || matches!(draft.past, Past::Paid(_)) {
                    due.push(Draft { is_unattended: true, ..draft });
                } else {
                    receipts.push(self.receipt_at(row, &snapshot));
                }
            }
            Ok(())
        })?;
        if !due.is_empty() {
            receipts.splice(..0, self.send(due, &snapshot, None, super::deadline(timeout)).await?);
        }
        Ok(receipts)
    }

    pub(super) async fn snapshot_with_approvals(&self, rows: &[Row]) -> Result<Snapshot> {
        let (program, policy) = (self.chain.program_id(), &self.journal.setup.policy);
        let waiting = rows.iter().filter(|row| row.state == State::Waiting);
        let approvals = waiting.map(|row| Approval::address(&program, policy, &row.terms.id.key));
        self.snapshot(&approvals.collect::<Vec<_>>()).await
    }

    /// A row's receipt, with what the chain says of its approval if it waits.
    pub(super) fn receipt_at(&self, row: &Row, snapshot: &Snapshot) -> Receipt {
        let receipt = self.journal.receipt(row);
        if row.state != State::Waiting {
            return receipt;
        }
        let lacked_approval = receipt.code.as_deref() == Some(PurserError::ApprovalRequired.code());
        match approval(row, snapshot) {
            Some(approval) => Receipt {
                approved_by: Some(approval.approver.to_string()),
                approved_until: Some(timestamp(approval.expires_at)),
                ..if lacked_approval { receipt.because(&explain::approved()) } else { receipt }
            },
            None if lacked_approval => receipt,
            None => receipt.because(&explain::approval_ended()),
        }
    }
}

/// The live approval of exactly this payment.
fn approval(row: &Row, snapshot: &Snapshot) -> Option<Approval> {
    let address = snapshot.approval_address(&row.terms.id.key);
    snapshot.accounts.decode::<Approval>(&address).ok()?.filter(|approval| {
        row.terms.are(&approval.recipient, approval.amount)
            && approval.is_live(&snapshot.vault, snapshot.now())
    })
}
