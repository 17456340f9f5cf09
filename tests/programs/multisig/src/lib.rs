//! A stand-in multisig: it invokes any instruction, signing as its PDA, whose one seed is
//! `"multisig"`. It asks for no votes, and works under any program id.
//!
//! **Data**: the inner instruction's data.
//!
//! **Accounts**: the program to invoke, then the inner instruction's accounts with their own
//! flags, except that the PDA is not marked as a signer.

use solana_program::{
    account_info::AccountInfo,
    entrypoint::ProgramResult,
    instruction::{AccountMeta, Instruction},
    program::invoke_signed,
    program_error::ProgramError,
    pubkey::Pubkey,
};

const SEED: &[u8] = b"multisig";

solana_program::entrypoint!(process);

fn process(program: &Pubkey, accounts: &[AccountInfo], data: &[u8]) -> ProgramResult {
    let (callee, accounts) = accounts.split_first().ok_or(ProgramError::NotEnoughAccountKeys)?;
    let (authority, bump) = Pubkey::find_program_address(&[SEED], program);
    let meta = |account: &AccountInfo| AccountMeta {
        pubkey: *account.key,
        is_signer: account.is_signer || *account.key == authority,
        is_writable: account.is_writable,
    };
    let inner = Instruction::new_with_bytes(*callee.key, data, accounts.iter().map(meta).collect());
    invoke_signed(&inner, accounts, &[&[SEED, &[bump]]])
}
