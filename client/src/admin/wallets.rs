//! Whether anyone could move on what an address is sent.

use super::Admin;
use crate::chain::{Accounts, Asset, TOKEN_PROGRAMS};
use crate::{Error, Pubkey, Result};
use anchor_lang::system_program;
use purser::errors::PurserError::RecipientCannotReceive;
use purser::state::Vault;

impl Admin<'_> {
    /// Refuses an address from which nobody may be able to move what it is sent. Another vault is
    /// a wallet.
    pub(super) fn require_wallet(&self, accounts: &Accounts, address: &Pubkey) -> Result<()> {
        let doubt = match accounts.get(address) {
            Some(account) if account.executable => return Err(no_wallet(address, "a program")),
            Some(account) if TOKEN_PROGRAMS.contains(&account.owner) => {
                return Err(no_wallet(address, "a token account or a mint"));
            }
            Some(account) if account.owner == self.chain.program_id() => {
                let vault = accounts.decode::<Vault>(address)?.map(drop);
                return vault
                    .ok_or_else(|| no_wallet(address, "a policy, an approval or an order"));
            }
            Some(account) if account.owner != system_program::ID => {
                format!("{address} is an account of the program {}", account.owner)
            }
            // Some nodes go on giving an account that has closed, with no lamports.
            _ if accounts.lamports(address) > 0 || address.is_on_curve() => return Ok(()),
            _ => format!(
                "No key can sign for {address}, and it holds no account. It may be a closed token account"
            ),
        };
        if *address == self.authority || self.program_addresses.contains(address) {
            return Ok(());
        }
        Err(Error::ruled(RecipientCannotReceive, format!("{doubt}, where money could be lost"))
            .hint(format!(
                "give the wallet's own address, or if this is a multisig's vault, pass --allow-program-address {address}"
            )))
    }

    /// Refuses an address that an agent could not, or should not, pay. Each comes with the words
    /// that place it in an error.
    pub(super) async fn require_payees(
        &self,
        asset: &Asset,
        payees: &[(String, Pubkey)],
    ) -> Result<()> {
        if payees.is_empty() {
            return Ok(());
        }
        let addresses: Vec<_> = payees.iter().map(|(_, address)| *address).collect();
        let accounts = self.chain.read(&addresses).await?;
        payees.iter().try_for_each(|(place, address)| {
            let owner = accounts.get(address).map_or(system_program::ID, |account| account.owner);
            let verdict = match asset.token {
                // `spend` pays SOL only into System accounts, whoever vouches for another.
                None if owner != system_program::ID => {
                    Err(no_wallet(address, &format!("an account of the program {owner}")))
                }
                _ => self.require_wallet(&accounts, address),
            };
            verdict.map_err(|error| error.at(place))
        })
    }
}

fn no_wallet(address: &Pubkey, what: &str) -> Error {
    Error::ruled(RecipientCannotReceive, format!("{address} is {what}, not a wallet"))
        .hint("give the wallet's own address")
}
