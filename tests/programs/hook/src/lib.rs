//! A Token-2022 transfer hook that needs one extra account, in which it counts transfers.
//! It works under any program id.
//!
//! | PDA | Seeds | Holds |
//! |---|---|---|
//! | list | `"extra-account-metas"`, mint | the standard list, naming the counter as writable |
//! | counter | `"counter"`, mint | the number of transfers, a little-endian `u64` |
//!
//! **Set up**, once for a mint: no data, and the accounts payer (signer, writable), mint,
//! list (writable), counter (writable), System program.
//!
//! **Execute** is the standard instruction. A transfer must carry the counter (writable), this
//! program and the list after its own accounts.

use solana_program::{
    account_info::AccountInfo, entrypoint::ProgramResult, program::invoke_signed,
    program_error::ProgramError, pubkey::Pubkey, rent::Rent, sysvar::Sysvar,
};
use solana_system_interface::instruction::create_account;

const EXECUTE: [u8; 8] = [105, 37, 101, 197, 75, 251, 102, 26];

solana_program::entrypoint!(process);

fn process(program: &Pubkey, accounts: &[AccountInfo], data: &[u8]) -> ProgramResult {
    match accounts {
        [payer, mint, list, counter, _system] if data.is_empty() => {
            // Type and length, then a count of one, and that one: a fixed, writable address.
            let (length, count) = (39u32.to_le_bytes(), 1u32.to_le_bytes());
            let metas = [&EXECUTE[..], &length, &count, &[0], counter.key.as_ref(), &[0, 1]];
            create(
                program,
                payer,
                list,
                [b"extra-account-metas", mint.key.as_ref()],
                &metas.concat(),
            )?;
            create(program, payer, counter, [b"counter", mint.key.as_ref()], &[0; 8])
        }
        [_source, _mint, _destination, _authority, _list, counter]
            if data.starts_with(&EXECUTE) =>
        {
            let mut data = counter.try_borrow_mut_data()?;
            let count = data.first_chunk_mut().ok_or(ProgramError::InvalidAccountData)?;
            *count = (u64::from_le_bytes(*count) + 1).to_le_bytes();
            Ok(())
        }
        _ => Err(ProgramError::InvalidArgument),
    }
}

fn create<'a>(
    program: &Pubkey,
    payer: &AccountInfo<'a>,
    account: &AccountInfo<'a>,
    seeds: [&[u8]; 2],
    contents: &[u8],
) -> ProgramResult {
    let (_, bump) = Pubkey::find_program_address(&seeds, program);
    let rent = Rent::get()?.minimum_balance(contents.len());
    let create = create_account(payer.key, account.key, rent, contents.len() as u64, program);
    invoke_signed(&create, &[payer.clone(), account.clone()], &[&[seeds[0], seeds[1], &[bump]]])?;
    account.try_borrow_mut_data()?.copy_from_slice(contents);
    Ok(())
}
