//! Whether the asset can move: exactly the amount asked for, to an account that the recipient holds.

use super::{Moment, Request, View};
use crate::errors::{ensure, PurserError, Ruling};
use crate::keys::same;
use crate::state::{Token, Vault};
use anchor_lang::prelude::*;

use anchor_spl::token_2022::spl_token_2022::{
    extension::{
        confidential_transfer::ConfidentialTransferAccount,
        interest_bearing_mint::InterestBearingConfig, memo_transfer::MemoTransfer,
        non_transferable::NonTransferable, pausable::PausableConfig,
        scaled_ui_amount::ScaledUiAmountConfig, transfer_fee::TransferFeeConfig,
        transfer_hook::TransferHook, BaseStateWithExtensions, PodStateWithExtensions,
    },
    pod::{PodAccount, PodMint},
    state::{Account as TokenAccount, AccountState, Mint},
};
use solana_program::{program_pack::Pack, rent::ACCOUNT_STORAGE_OVERHEAD};

/// Why a mint's transfers would not deliver what was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MintFault {
    Unreadable,
    /// Wallets show another amount than the one that moves.
    Scaled,
    NonTransferable,
    Paused,
    TransferFee,
    TransferHook,
}

impl Moment {
    /// The balance below which an account of this size may not fall.
    #[inline(always)]
    pub fn rent(&self, space: usize) -> u64 {
        // No account is over 10 MiB, and no cluster's rate comes near 2^40.
        self.rent_per_byte.wrapping_mul(ACCOUNT_STORAGE_OVERHEAD + space as u64)
    }

    /// The SOL that a vault can part with.
    #[inline(always)]
    pub fn spendable(&self, vault_lamports: u64) -> u64 {
        vault_lamports.saturating_sub(self.rent(Vault::SPACE))
    }

    /// `rent_per_byte` from the rent sysvar's bytes: a rate, and the factor that it is multiplied by.
    #[inline(always)]
    pub fn rent_per_byte(sysvar: &[u8; 16]) -> Option<u64> {
        // The factor is a float, which costs hundreds of units on chain, and only ever 1 or 2.
        const ONE: u64 = 0x3ff0 << 48;
        const TWO: u64 = 0x4000 << 48;
        match bytemuck::cast::<_, [u64; 2]>(*sysvar) {
            [rate, ONE] => Some(rate),
            [rate, TWO] => rate.checked_add(rate),
            _ => None,
        }
    }
}

#[inline(always)]
pub(super) fn check_sol(view: &View, request: &Request) -> Ruling {
    let wallet = view.destination;
    ensure!(same(wallet.key, &request.recipient), RecipientCannotReceive);
    ensure!(same(wallet.owner, &system_program::ID), RecipientCannotReceive);
    ensure!(request.amount <= view.moment.spendable(view.vault_lamports), InsufficientFunds);
    let balance = wallet.lamports().saturating_add(request.amount);
    ensure!(balance >= view.moment.rent(wallet.data_len()), BelowRentMinimum);
    Ok(())
}

#[inline(always)]
pub(super) fn check_token(view: &View, request: &Request, token: &Token) -> Ruling {
    let (Some(source), Some(mint)) = (view.source, view.mint) else {
        return Err(PurserError::WrongAccount);
    };
    ensure!(same(source.key, &token.source) && same(mint.key, &token.mint), WrongAccount);

    ensure!(same(mint.owner, &token.program), AssetUnsupported);
    ensure!(mint_fault(&mint.data.borrow(), view.moment.epoch).is_none(), AssetUnsupported);
    let source = source.data.borrow();
    let source = base(&source);
    ensure!(source.is_none_or(is_thawed), AssetUnsupported);

    ensure!(can_receive(view.destination, request, token), RecipientCannotReceive);
    ensure!(source.is_some_and(|source| request.amount <= source.amount.into()), InsufficientFunds);
    Ok(())
}

/// What stops an agent from paying in this mint during `epoch`, if anything does.
#[inline(always)]
pub fn mint_fault(mint: &[u8], epoch: u64) -> Option<MintFault> {
    (mint.len() != Mint::LEN).then(|| extension_fault(mint, epoch))?
}

#[inline(never)]
fn extension_fault(mint: &[u8], epoch: u64) -> Option<MintFault> {
    let Ok(mint) = PodStateWithExtensions::<PodMint>::unpack(mint) else {
        return Some(MintFault::Unreadable);
    };
    let charges = |config: &TransferFeeConfig| {
        let fee = config.get_epoch_fee(epoch);
        u16::from(fee.transfer_fee_basis_points) > 0 && u64::from(fee.maximum_fee) > 0
    };
    let calls = |hook: &TransferHook| Option::<Pubkey>::from(hook.program_id).is_some();
    if mint.get_extension::<ScaledUiAmountConfig>().is_ok()
        || mint.get_extension::<InterestBearingConfig>().is_ok()
    {
        Some(MintFault::Scaled)
    } else if mint.get_extension::<NonTransferable>().is_ok() {
        Some(MintFault::NonTransferable)
    } else if mint.get_extension::<PausableConfig>().is_ok_and(|config| config.paused.into()) {
        Some(MintFault::Paused)
    } else if mint.get_extension().is_ok_and(charges) {
        Some(MintFault::TransferFee)
    } else if mint.get_extension().is_ok_and(calls) {
        Some(MintFault::TransferHook)
    } else {
        None
    }
}

/// Whether the account is the recipient's associated one, still theirs, and takes plain transfers.
#[inline(always)]
fn can_receive(destination: &AccountInfo, request: &Request, token: &Token) -> bool {
    // Hashing with the caller's bump costs a tenth of searching for it. A wrong bump gives an
    // address at which nobody can ever have created an account.
    let associated = solana_program::hash::hashv(&[
        request.recipient.as_ref(),
        token.program.as_ref(),
        token.mint.as_ref(),
        &[request.destination_bump],
        anchor_spl::associated_token::ID.as_ref(),
        b"ProgramDerivedAddress",
    ]);
    if !same(destination.key, &associated.to_bytes().into())
        || !same(destination.owner, &token.program)
    {
        return false;
    }
    let data = destination.data.borrow();
    base(&data)
        .is_some_and(|account| same(&account.owner, &request.recipient) && is_thawed(account))
        && (data.len() == TokenAccount::LEN || takes_plain_transfers(&data))
}

#[inline(never)]
fn takes_plain_transfers(account: &[u8]) -> bool {
    PodStateWithExtensions::<PodAccount>::unpack(account).is_ok_and(|account| {
        let wants_memo = |memo: &MemoTransfer| memo.require_incoming_transfer_memos.into();
        let wants_secrecy =
            |state: &ConfidentialTransferAccount| !bool::from(state.allow_non_confidential_credits);
        !account.get_extension().is_ok_and(wants_memo)
            && !account.get_extension().is_ok_and(wants_secrecy)
    })
}

/// The part that token accounts of both programs share, or `None` for one that does not exist.
#[inline(always)]
pub fn base(account: &[u8]) -> Option<&PodAccount> {
    account.get(..TokenAccount::LEN).map(bytemuck::from_bytes)
}

#[inline(always)]
fn is_thawed(account: &PodAccount) -> bool {
    account.state == AccountState::Initialized as u8
}
