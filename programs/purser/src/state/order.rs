use super::PaymentId;
use anchor_lang::prelude::*;

/// A purchase that may be refunded. It belongs to the vault, so two agents cannot both refund it.
#[account]
#[derive(InitSpace, Debug)]
pub struct Order {
    pub version: u8,
    pub vault: Pubkey,
    /// A hash of the order number. It is also the payment id of the order's refund.
    pub id: PaymentId,
    /// What `spend` refunded, in base units.
    pub refunded: u64,
    pub terms: OrderTerms,
}

#[derive(AnchorSerialize, AnchorDeserialize, InitSpace, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrderTerms {
    pub customer: Pubkey,
    /// In base units.
    pub paid: u64,
    pub status: OrderStatus,
    /// Absent for SOL.
    pub mint: Option<Pubkey>,
}

#[derive(AnchorSerialize, AnchorDeserialize, InitSpace, Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderStatus {
    Paid,
    /// The only status that can be refunded.
    Delivered,
    Cancelled,
    /// Final: the order never changes or closes again.
    Refunded,
}

impl Order {
    pub const SEED: &'static [u8] = b"order";

    pub fn address(program: &Pubkey, vault: &Pubkey, id: &PaymentId) -> Pubkey {
        Pubkey::find_program_address(&[Self::SEED, vault.as_ref(), &id.0], program).0
    }

    pub fn is_refunded(&self) -> bool {
        self.terms.status == OrderStatus::Refunded
    }
}
