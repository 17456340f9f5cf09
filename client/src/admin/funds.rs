//! Money in and out of a vault, agents' floats, and token accounts.

use super::plan::Group;
use super::{Admin, Plan};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset};
use crate::{Error, Pubkey, Result};
use anchor_client::Instruction;
use anchor_spl::associated_token::spl_associated_token_account::instruction::create_associated_token_account_idempotent;
use anchor_spl::token_2022::spl_token_2022::{instruction::transfer_checked, state::AccountState};
use purser::errors::PurserError;
use purser::instruction as args;
use purser::rules::assets;
use purser::state::Token;
use solana_system_interface::instruction::transfer;
use std::collections::HashSet;

/// What to take out of a vault.
#[derive(Clone, Debug)]
pub struct Withdrawal {
    /// `None` for all of it, which for a token means from every account that the vault owns.
    pub amount: Option<Amount>,
    /// A wallet.
    pub to: Pubkey,
    /// Also close the token accounts that this empties, which credits their rent to the vault.
    pub close: bool,
}

impl Admin<'_> {
    /// Moves the authority's own money into a vault. Anyone may.
    pub async fn deposit(&self, vault: &Pubkey, asset: &Asset, amount: &Amount) -> Result<Plan> {
        let owner = self.vault(vault).await?.owner;
        let plan = self.plan().then(self.pay_in(vault, asset, amount).await?).in_asset(asset);
        // After a handover, the old owner's config still names the vault.
        Ok(match owner == self.authority {
            true => plan,
            false => plan
                .weighty_if(true)
                .note(format!("The vault is not this key's: only {owner} can withdraw.")),
        })
    }

    /// Sends an agent SOL for its fees.
    pub fn fund_agent(&self, agent: &Pubkey, amount: &Amount) -> Result<Plan> {
        Ok(self.plan().then([transfer(&self.authority, agent, above_zero(&Asset::sol(), amount)?)]))
    }

    pub async fn withdraw(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        withdrawal: &Withdrawal,
    ) -> Result<Plan> {
        let accounts = self.chain.read(&[*vault]).await?;
        self.require_owner(&self.chain.vault(&accounts, vault).await?)?;
        if withdrawal.to == *vault {
            return Err(PurserError::OwnAccount.into());
        }
        let amount =
            withdrawal.amount.as_ref().map(|amount| above_zero(asset, amount)).transpose()?;
        let groups = match asset.token {
            Some(token) => self.withdraw_tokens(vault, asset, &token, amount, withdrawal).await?,
            None => {
                let amount =
                    within(asset, amount, accounts.moment.spendable(accounts.lamports(vault)))?;
                let accounts = purser::accounts::Withdraw {
                    owner: self.authority,
                    vault: *vault,
                    destination: withdrawal.to,
                };
                vec![Vec::from_iter(
                    (amount > 0)
                        .then(|| self.chain.instruction(accounts, args::Withdraw { amount })),
                )]
            }
        };
        Ok(self.plan().then_all(groups).in_asset(asset).weighty_if(withdrawal.to != self.authority))
    }

    async fn withdraw_tokens(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        token: &Token,
        amount: Option<u64>,
        withdrawal: &Withdrawal,
    ) -> Result<Vec<Group>> {
        let mut sources = Vec::new();
        let mut frozen = 0_u64;
        for (address, account) in self.chain.token_accounts(vault).await? {
            match assets::base(account.data()).filter(|account| account.mint == token.mint) {
                Some(state) if state.state == AccountState::Frozen as u8 => {
                    frozen += account.token_amount()
                }
                Some(_) => sources.push((address, account.token_amount())),
                None => {}
            }
        }
        sources.sort_by_key(|&(address, _)| (address == token.source, address));
        let held = sources.iter().map(|(_, balance)| balance).sum();
        if frozen > 0 && amount.map_or(held == 0, |amount| amount > held) {
            let message = format!("The issuer has frozen {} of the vault's", asset.show(frozen));
            return Err(Error::ruled(PurserError::AssetUnsupported, message)
                .hint("only the issuer can thaw it"));
        }

        let (mut left, destination) =
            (within(asset, amount, held)?, asset.account_of(&withdrawal.to).0);
        let opening = self.open_accounts(asset, &[withdrawal.to]).await?.remove(0);
        let mut groups = vec![Vec::from_iter(opening.filter(|_| left > 0))];
        for (source, balance) in sources {
            let (amount, owner, token_program) = (left.min(balance), self.authority, token.program);
            left -= amount;
            let mut group = Vec::new();
            if amount > 0 {
                let accounts = purser::accounts::WithdrawTokens {
                    owner,
                    vault: *vault,
                    source,
                    mint: token.mint,
                    destination,
                    token_program,
                };
                let withdraw = self.chain.instruction(accounts, args::WithdrawTokens { amount });
                group.push(
                    self.with_hook(withdraw, token, [source, destination, *vault], amount).await?,
                );
            }
            if withdrawal.close && amount == balance {
                let accounts = purser::accounts::CloseTokenAccount {
                    owner,
                    vault: *vault,
                    account: source,
                    token_program,
                };
                group.push(self.chain.instruction(accounts, args::CloseTokenAccount {}));
            }
            groups.push(group);
        }
        Ok(groups)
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
        let transfer = transfer_checked(
            &token.program,
            &source,
            &token.mint,
            &token.source,
            &self.authority,
            &[],
            amount,
            asset.decimals,
        )
        .map_err(|error| Error::failed("MINT_NOT_FOUND", error.to_string()))?;
        let transfer = self
            .with_hook(transfer, &token, [source, token.source, self.authority], amount)
            .await?;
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

    /// For each wallet, what it lacks to receive the asset. An address that is no wallet is refused,
    /// since tokens sent to a token account's own token account are lost.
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
        let accounts = self.chain.read(&[wallets, &destinations].concat()).await?;
        let token_programs = [anchor_spl::token::ID, anchor_spl::token_2022::ID];
        let mut opened = HashSet::new();
        let open = |(wallet, destination): (&Pubkey, &Pubkey)| {
            if accounts.get(wallet).is_some_and(|account| {
                account.executable || token_programs.contains(&account.owner)
            }) {
                let message =
                    format!("{wallet} is a token account, a mint or a program, not a wallet");
                return Err(Error::ruled(PurserError::RecipientCannotReceive, message)
                    .hint("give the wallet's own address"));
            }
            let exists = accounts
                .get(destination)
                .is_some_and(|account| token_programs.contains(&account.owner));
            Ok(self.token_account(wallet, asset).filter(|_| !exists && opened.insert(*wallet)))
        };
        wallets.iter().zip(&destinations).map(open).collect()
    }

    /// Adds the accounts that the mint's hook needs, if it has one.
    async fn with_hook(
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

fn above_zero(asset: &Asset, amount: &Amount) -> Result<u64> {
    Some(asset.base_units(amount)?)
        .filter(|&amount| amount > 0)
        .ok_or_else(|| PurserError::AmountInvalid.into())
}

/// The amount, or without one all that there is.
fn within(asset: &Asset, amount: Option<u64>, held: u64) -> Result<u64> {
    match amount {
        Some(amount) if amount > held => {
            let message = format!(
                "{} is more than the {} that the vault can pay out",
                asset.show(amount),
                asset.show(held)
            );
            Err(Error::ruled(PurserError::InsufficientFunds, message)
                .hint("`purser withdraw all` takes what there is"))
        }
        amount => Ok(amount.unwrap_or(held)),
    }
}
