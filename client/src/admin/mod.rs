//! The side of the owner, guardians, approvers and attesters.
//!
//! Each method reads the chain, checks what it can, and returns a [`Plan`]. A plan can be put in
//! words, signed and sent, or handed unsigned to a multisig.

mod agents;
mod aliases;
mod approvals;
mod describe;
mod funds;
mod order_file;
mod orders;
mod pauses;
mod plan;
mod policy;
mod recipients;
mod rent;
mod review;
mod roles;
mod settings;
mod setup;
mod token_accounts;
mod wallets;
mod withdrawals;

pub use agents::KeyRecord;
pub use approvals::{ApprovalReport, DEFAULT_APPROVAL_LIFETIME, approvals, ticket_hash};
pub use describe::Describer;
pub use order_file::parse_order_status;
pub use orders::NewOrder;
pub use pauses::Pauses;
pub use plan::{Plan, decode_message};
pub use policy::Fleet;
pub use recipients::{parse_recipient, read_recipients};
pub use rent::{Rent, RentPart};
pub use review::{Description, review};
pub use roles::role_name;
pub use settings::{Cap, Changes, Expiry};
pub use setup::{DEFAULT_FLOAT, PolicySetup};
pub use withdrawals::Withdrawal;

use crate::chain::{Chain, Snapshot, Target};
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use purser::state::Vault;

/// Makes plans for one key, which need not be at hand: it may be a multisig's address.
#[derive(Clone, Copy)]
pub struct Admin<'a> {
    pub chain: &'a Chain,
    /// The owner, or the holder of another role.
    pub authority: Pubkey,
    /// Pays fees and rent.
    pub payer: Pubkey,
    /// Addresses that may be sent money although only a program could move it on, as with a
    /// multisig's vault. Any other such address is refused.
    pub program_addresses: &'a [Pubkey],
}

impl<'a> Admin<'a> {
    /// For an authority that pays its own way.
    pub fn new(chain: &'a Chain, authority: Pubkey) -> Self {
        Self { chain, authority, payer: authority, program_addresses: &[] }
    }

    /// The same, vouching for these [addresses](Self::program_addresses).
    #[must_use]
    pub fn allowing(self, program_addresses: &'a [Pubkey]) -> Self {
        Self { program_addresses, ..self }
    }

    /// The vault that this authority creates. Each key can create one.
    pub fn own_vault(&self) -> Pubkey {
        Vault::address(&self.chain.program_id(), &self.authority)
    }

    fn plan(&self) -> Plan {
        Plan::new(self.payer)
    }

    async fn vault(&self, address: &Pubkey) -> Result<Vault> {
        self.chain.vault(&self.chain.read(&[*address]).await?, address).await
    }

    /// A policy of a vault that this authority owns.
    async fn owned_policy(&self, target: &Target, extra: &[Pubkey]) -> Result<Snapshot> {
        let snapshot = self.chain.snapshot(target, extra).await?;
        self.require_owner(&snapshot.vault).map(|()| snapshot)
    }

    fn require_owner(&self, vault: &Vault) -> Result<()> {
        if vault.owner == self.authority {
            return Ok(());
        }
        let message = format!(
            "Only the vault's owner, {}, may do this, and this key is {}",
            vault.owner, self.authority
        );
        Err(Error::ruled(PurserError::NotTheOwner, message)
            .hint("pass the owner's key with --keypair"))
    }
}

fn role_overlap(key: &Pubkey) -> Error {
    Error::ruled(
        PurserError::RoleOverlap,
        format!("{key} cannot be an agent and hold another role in the same vault"),
    )
    .hint("use a separate key for each; `purser keygen --outfile FILE` makes one")
}
