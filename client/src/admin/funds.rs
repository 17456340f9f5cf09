//! Money into a vault, and agents' floats.

use super::plan::Group;
use super::{Admin, Plan};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset, Target};
use crate::{Error, Pubkey, Result};
use anchor_client::Instruction;
use anchor_spl::token_2022::spl_token_2022::instruction::transfer_checked;
use purser::errors::PurserError;
use purser::state::Vault;
use solana_system_interface::instruction::transfer;

impl Admin<'_> {
    /// Moves the authority's own money into a vault. Anyone may.
    pub async fn deposit(&self, vault: &Pubkey, asset: &Asset, amount: &Amount) -> Result<Plan> {
        let state = self.vault(vault).await?;
        let plan = self.plan().then(self.pay_in(vault, asset, amount).await?).in_asset(asset);
        Ok(self.unless_owned(plan, &state))
    }

    /// Sends a policy's agent SOL for its fees.
    pub async fn fund_agent(&self, target: &Target, amount: &Amount) -> Result<Plan> {
        let snapshot = self.chain.snapshot(target, &[]).await?;
        let (agent, amount) = (snapshot.policy.header().agent, above_zero(&Asset::sol(), amount)?);
        let plan = self.plan().then([transfer(&self.authority, &agent, amount)]);
        Ok(self.unless_owned(plan, &snapshot.vault))
    }

    /// Anyone can edit a config, and after a handover the old owner's still names the vault.
    fn unless_owned(&self, plan: Plan, vault: &Vault) -> Plan {
        if vault.owner == self.authority {
            return plan;
        }
        plan.weighty_if(true)
            .note(format!("The vault is not this key's: its owner is {}.", vault.owner))
    }

    /// A plain transfer from the authority to the vault.
    pub(super) async fn pay_in(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        amount: &Amount,
    ) -> Result<Group> {
        let (amount, source) = (above_zero(asset, amount)?, asset.account_of(&self.authority).0);
        let accounts = self.chain.read(&[source]).await?;
        let held = accounts
            .get(&source)
            .map_or(0, |account| asset.token.map_or(account.lamports, |_| account.token_amount()));
        if held < amount {
            let message = format!(
                "{} holds {}, and cannot deposit {}",
                self.authority,
                asset.show(held),
                asset.show(amount)
            );
            return Err(Error::failed("BALANCE_TOO_LOW", message)
                .hint("fund it; on a test cluster, `purser airdrop 2 --keypair FILE` gives SOL"));
        }
        let Some(token) = asset.token else {
            return Ok(vec![transfer(&self.authority, vault, amount)]);
        };
        let destination = asset.account_of(vault).0;
        let transfer = transfer_checked(
            &token.program,
            &source,
            &token.mint,
            &destination,
            &self.authority,
            &[],
            amount,
            asset.decimals,
        )
        .map_err(|error| Error::failed("MINT_NOT_FOUND", error.to_string()))?;
        let transfer =
            self.with_hook(transfer, &token, [source, destination, self.authority], amount).await?;
        Ok(self.token_account(vault, asset).into_iter().chain([transfer]).collect())
    }

    /// What brings an agent's float up to `float` lamports.
    pub(super) fn top_up(
        &self,
        agent: &Pubkey,
        accounts: &Accounts,
        float: u64,
    ) -> Option<Instruction> {
        let missing = float.saturating_sub(accounts.lamports(agent));
        (missing > 0).then(|| transfer(&self.payer, agent, missing))
    }
}

pub(super) fn above_zero(asset: &Asset, amount: &Amount) -> Result<u64> {
    Some(asset.base_units(amount)?)
        .filter(|&amount| amount > 0)
        .ok_or_else(|| PurserError::AmountInvalid.into())
}
