//! A failed transaction, in words.

use crate::Error;
use purser::errors::PurserError;
use solana_transaction::{InstructionError::Custom, TransactionError as Failure};

const UNKNOWN_INSTRUCTION: u32 = anchor_lang::error::ErrorCode::InstructionFallbackNotFound as u32;

/// Why a transaction failed, under the program's own code where it is the program's refusal.
pub(super) fn transaction_error(error: &Failure) -> Error {
    match program_error(error) {
        Some(stale @ PurserError::StaleRevision) => {
            return Error::from(stale)
                .hint("check that the change is still wanted, and for orders take a fresh export");
        }
        Some(refusal) => return refusal.into(),
        None => {}
    }
    match error {
        Failure::InstructionError(_, Custom(UNKNOWN_INSTRUCTION)) => {
            Error::failed("VERSION", "The deployed program does not know this instruction")
                .hint("upgrade the program to this release")
        }
        Failure::AccountNotFound
        | Failure::InsufficientFundsForFee
        | Failure::InstructionError(_, Custom(1)) => Error::failed(
            "BALANCE_TOO_LOW",
            "The signer holds too little for this, with its fee and rent",
        )
        .hint("fund it; on a test cluster, `purser airdrop 2 --keypair FILE` does"),
        Failure::InsufficientFundsForRent { .. } => {
            Error::failed("BALANCE_TOO_LOW", "This would leave an account with less than its rent")
                .hint(
                    "send a larger amount to an empty address, and leave some SOL with the signer",
                )
        }
        Failure::BlockhashNotFound => {
            Error::failed("NODE_BEHIND", "The node does not know the latest blockhash yet")
        }
        other => Error::failed("TRANSACTION_FAILED", format!("The transaction failed: {other}")),
    }
}

pub(super) fn program_error(error: &Failure) -> Option<PurserError> {
    match error {
        Failure::InstructionError(_, Custom(number)) => PurserError::from_number(*number),
        _ => None,
    }
}
