//! What a wallet needs in order to receive an asset.

use super::Admin;
use crate::chain::{Asset, TOKEN_PROGRAMS};
use crate::{Error, Pubkey, Result};
use anchor_client::Instruction;
use anchor_spl::associated_token::spl_associated_token_account::instruction::create_associated_token_account_idempotent;
use purser::errors::PurserError;
use purser::state::Token;
use std::collections::HashSet;

impl Admin<'_> {
    /// What creates a wallet's account for the asset, unless it has one or the asset is SOL.
    pub(super) fn token_account(&self, wallet: &Pubkey, asset: &Asset) -> Option<Instruction> {
        asset.token.map(|token| {
            create_associated_token_account_idempotent(
                &self.payer,
                wallet,
                &token.mint,
                &token.program,
            )
        })
    }

    /// For each wallet, what it lacks to receive the asset.
    pub(super) async fn open_accounts(
        &self,
        asset: &Asset,
        wallets: &[Pubkey],
    ) -> Result<Vec<Option<Instruction>>> {
        if asset.token.is_none() || wallets.is_empty() {
            return Ok(vec![None; wallets.len()]);
        }
        let destinations: Vec<_> =
            wallets.iter().map(|wallet| asset.account_of(wallet).0).collect();
        let accounts = self.chain.read(&destinations).await?;
        let mut opened = HashSet::new();
        let open = |(wallet, destination): (&Pubkey, &Pubkey)| {
            let exists = accounts
                .get(destination)
                .is_some_and(|account| TOKEN_PROGRAMS.contains(&account.owner));
            self.token_account(wallet, asset).filter(|_| !exists && opened.insert(*wallet))
        };
        Ok(wallets.iter().zip(&destinations).map(open).collect())
    }

    /// Adds the accounts that the mint's hook needs, if it has one.
    pub(super) async fn with_hook(
        &self,
        mut instruction: Instruction,
        token: &Token,
        [source, destination, authority]: [Pubkey; 3],
        amount: u64,
    ) -> Result<Instruction> {
        let Some(hook) = self.chain.mint(&token.mint.to_string()).await?.hook else {
            return Ok(instruction);
        };
        let fetch = |address| async move {
            Ok(self
                .chain
                .read(&[address])
                .await?
                .get(&address)
                .map(|account| account.data().to_vec()))
        };
        let add = spl_transfer_hook_interface::offchain::add_extra_account_metas_for_execute;
        add(&mut instruction, &hook, &source, &token.mint, &destination, &authority, amount, fetch)
            .await
            .map_err(|error| {
                Error::ruled(
                    PurserError::AssetUnsupported,
                    format!(
                        "The accounts of the token's hook, {hook}, cannot be worked out: {error}"
                    ),
                )
            })?;
        Ok(instruction)
    }
}
