//! The two ways in which money leaves a vault.

use crate::state::Vault;
use anchor_lang::prelude::*;
use anchor_lang::solana_program::{instruction::Instruction, program::invoke_signed_unchecked};

#[inline(always)]
pub fn lamports(from: &AccountInfo, to: &AccountInfo, amount: u64) -> Result<()> {
    **from.try_borrow_mut_lamports()? -= amount;
    **to.try_borrow_mut_lamports()? += amount;
    Ok(())
}

/// Calls `TransferChecked` on `accounts`: source, mint, destination, vault, then any that a hook
/// needs. anchor-spl's helper would drop those, and costs about 1,800 units more.
///
/// The source and destination must not be borrowed. The vault may be: it is passed read-only.
#[inline(always)]
pub fn tokens(
    program: &Pubkey,
    accounts: &[AccountInfo],
    vault: &Vault,
    amount: u64,
    decimals: u8,
) -> Result<()> {
    const TRANSFER_CHECKED: u8 = 12;
    let mut data = [TRANSFER_CHECKED, 0, 0, 0, 0, 0, 0, 0, 0, decimals];
    data[1..9].copy_from_slice(&amount.to_le_bytes());
    let mut metas = vec![
        AccountMeta::new(*accounts[0].key, false),
        AccountMeta::new_readonly(*accounts[1].key, false),
        AccountMeta::new(*accounts[2].key, false),
        AccountMeta::new_readonly(*accounts[3].key, true),
    ];
    for extra in &accounts[4..] {
        metas.extend(extra.to_account_metas(None));
    }
    let transfer = Instruction { program_id: *program, accounts: metas, data: data.to_vec() };
    Ok(invoke_signed_unchecked(&transfer, accounts, &[&vault.seeds()])?)
}
