use super::{PaymentId, Vault};
use anchor_lang::prelude::*;

/// The longest that an approval can wait to be used.
pub const MAX_APPROVAL_SECONDS: i64 = 30 * 86_400;

/// Permission for one exact payment above a policy's threshold. `spend` consumes it.
#[account]
#[derive(InitSpace, Debug)]
pub struct Approval {
    pub version: u8,
    pub vault: Pubkey,
    pub policy: Pubkey,
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    pub ticket_hash: [u8; 32],
    pub approver: Pubkey,
    /// The vault's revision when this was approved.
    pub vault_revision: u64,
    /// The first Unix second at which it no longer holds.
    pub expires_at: i64,
    /// The order's account, for a refund.
    pub order: Option<Pubkey>,
}

impl Approval {
    pub const SEED: &'static [u8] = b"approval";

    pub fn address(program: &Pubkey, policy: &Pubkey, id: &PaymentId) -> Pubkey {
        Pubkey::find_program_address(&[Self::SEED, policy.as_ref(), &id.0], program).0
    }

    /// Whether it has not expired and its approver has held the role ever since.
    pub fn is_live(&self, vault: &Vault, now: i64) -> bool {
        now < self.expires_at && vault.has_approved_since(&self.approver, self.vault_revision)
    }
}
