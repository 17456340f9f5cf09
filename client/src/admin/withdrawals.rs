//! Money out of a vault.

use super::funds::above_zero;
use super::{Admin, Plan};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset};
use crate::{Error, Pubkey, Result};
use anchor_spl::token_2022::spl_token_2022::state::AccountState;
use purser::accounts::{CloseTokenAccount, Withdraw, WithdrawTokens};
use purser::errors::PurserError;
use purser::instruction as args;
use purser::rules::assets::{self, MintFault};
use purser::state::Token;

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

/// One of the vault's token accounts.
struct Source {
    address: Pubkey,
    balance: u64,
    is_frozen: bool,
    /// Anyone can give a vault an account that only they can close.
    can_close: bool,
}

impl Admin<'_> {
    pub async fn withdraw(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        withdrawal: &Withdrawal,
    ) -> Result<Plan> {
        let (owner, to) = (self.authority, withdrawal.to);
        let destination = asset.account_of(&to).0;
        let accounts = self.chain.read(&[*vault, to, destination]).await?;
        self.require_owner(&self.chain.vault(&accounts, vault).await?)?;
        if to == *vault {
            return Err(PurserError::OwnAccount.into());
        }
        self.require_wallet(&accounts, &to)?;
        let amount =
            withdrawal.amount.as_ref().map(|amount| above_zero(asset, amount)).transpose()?;
        let plan = match asset.token {
            Some(token) => {
                require_holder(&accounts, &destination, &to)?;
                self.withdraw_tokens(vault, asset, &token, amount, withdrawal).await?
            }
            None => {
                let held = accounts.moment.spendable(accounts.lamports(vault));
                let amount = within(asset, amount, held)?;
                let accounts = Withdraw { owner, vault: *vault, destination };
                let withdraw = self.chain.instruction(accounts, args::Withdraw { amount });
                self.plan().then((amount > 0).then_some(withdraw))
            }
        };
        let recovery = amount.map(|_| {
            format!("see in `purser history --chain --vault {vault}` what has moved, and ask for the rest")
        });
        Ok(plan.in_asset(asset).weighty_if(to != owner).recovered_by(recovery))
    }

    async fn withdraw_tokens(
        &self,
        &vault: &Pubkey,
        asset: &Asset,
        token: &Token,
        amount: Option<u64>,
        withdrawal: &Withdrawal,
    ) -> Result<Plan> {
        let (frozen, sources): (Vec<_>, Vec<_>) =
            self.sources(&vault, token).await?.into_iter().partition(|source| source.is_frozen);
        let [frozen, held] =
            [&frozen, &sources].map(|all| all.iter().map(|source| source.balance).sum::<u64>());
        let mut plan = self.plan();
        if frozen > 0 {
            let message = format!("The issuer has frozen {} of the vault's", asset.show(frozen));
            if amount.map_or(held == 0, |amount| amount > held) {
                return Err(Error::ruled(PurserError::AssetUnsupported, message)
                    .hint("only the issuer can thaw it"));
            }
            plan = plan.note(format!("{message}, which stays."));
        }

        let (owner, mint, token_program) = (self.authority, token.mint, token.program);
        let (mut left, destination) =
            (within(asset, amount, held)?, asset.account_of(&withdrawal.to).0);
        if left > 0
            && self.chain.mint(&mint.to_string()).await?.fault == Some(MintFault::TransferFee)
        {
            plan = plan.note("The token's issuer takes a fee out of this, so less will arrive.");
        }
        let opening = self.open_accounts(asset, &[withdrawal.to]).await?.remove(0);
        let mut groups = vec![Vec::from_iter(opening.filter(|_| left > 0))];
        for Source { address: source, balance, can_close, .. } in sources {
            let (amount, mut group) = (left.min(balance), Vec::new());
            left -= amount;
            if amount > 0 {
                let accounts =
                    WithdrawTokens { owner, vault, source, mint, destination, token_program };
                let withdraw = self.chain.instruction(accounts, args::WithdrawTokens { amount });
                let parties = [source, destination, vault];
                group.push(self.with_hook(withdraw, token, parties, amount).await?);
            }
            let closes = withdrawal.close && amount == balance;
            if closes && can_close {
                let accounts = CloseTokenAccount { owner, vault, account: source, token_program };
                group.push(self.chain.instruction(accounts, args::CloseTokenAccount {}));
            } else if closes {
                plan = plan.note(format!("Only another key can close the account {source}."));
            }
            groups.push(group);
        }
        Ok(plan.then_all(groups))
    }

    /// The vault's accounts of this token, with the one that agents pay from last.
    async fn sources(&self, vault: &Pubkey, token: &Token) -> Result<Vec<Source>> {
        let accounts = self.chain.token_accounts(vault).await?;
        let sources = accounts.iter().filter_map(|(address, account)| {
            let state = assets::base(account.data()).filter(|state| state.mint == token.mint)?;
            Some(Source {
                address: *address,
                balance: state.amount.into(),
                is_frozen: state.state == AccountState::Frozen as u8,
                can_close: state.close_authority.unwrap_or(*vault) == *vault,
            })
        });
        let mut sources: Vec<_> = sources.collect();
        sources.sort_by_key(|source| (source.address == token.source, source.address));
        Ok(sources)
    }
}

/// A wallet can sign its associated account over to another key, as drainers have their victims do.
fn require_holder(accounts: &Accounts, account: &Pubkey, wallet: &Pubkey) -> Result<()> {
    match accounts.token_owner(account) {
        Some(holder) if holder != *wallet => {
            let message = format!("The token account of {wallet} now belongs to {holder}");
            Err(Error::ruled(PurserError::RecipientCannotReceive, message)
                .hint("withdraw to another wallet with --to"))
        }
        _ => Ok(()),
    }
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
                .hint("give all as the amount to take what there is"))
        }
        amount => Ok(amount.unwrap_or(held)),
    }
}
