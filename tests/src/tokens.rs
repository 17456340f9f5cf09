//! Mints and token accounts, made by the real token programs.

use crate::{Chain, PAYER, SOL, key};
use anchor_spl::associated_token::{self, spl_associated_token_account};
use anchor_spl::token_2022::spl_token_2022::{
    self,
    extension::{self, ExtensionType},
    instruction, state,
};
use solana_program::{hash::hashv, instruction::Instruction, program_pack::Pack, pubkey::Pubkey};
use solana_system_interface::instruction::create_account;

/// Holds every authority of every mint.
pub const ISSUER: Pubkey = key("issuer");
pub const DECIMALS: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mint {
    pub address: Pubkey,
    pub program: Pubkey,
}

impl Mint {
    pub const CLASSIC: Self = Self { address: key("classic mint"), program: anchor_spl::token::ID };
    pub const TOKEN_2022: Self = Self { address: key("2022 mint"), program: spl_token_2022::ID };

    /// A wallet's associated token account, and its bump.
    pub fn find_account(&self, wallet: &Pubkey) -> (Pubkey, u8) {
        let seeds = [wallet.as_ref(), self.program.as_ref(), self.address.as_ref()];
        Pubkey::find_program_address(&seeds, &associated_token::ID)
    }

    pub fn account(&self, wallet: &Pubkey) -> Pubkey {
        self.find_account(wallet).0
    }

    /// Sets an extension up so that it has no effect yet, where it can be.
    fn initialize(&self, extension: ExtensionType) -> Instruction {
        use extension::{
            confidential_transfer as confidential, confidential_transfer_fee as confidential_fee,
            interest_bearing_mint as interest, metadata_pointer, pausable,
            scaled_ui_amount as scaled, transfer_fee as fee, transfer_hook as hook,
        };
        let (program, mint, issuer) = (&self.program, &self.address, Some(ISSUER));
        match extension {
            ExtensionType::MintCloseAuthority => {
                instruction::initialize_mint_close_authority(program, mint, issuer.as_ref())
            }
            ExtensionType::PermanentDelegate => {
                instruction::initialize_permanent_delegate(program, mint, &ISSUER)
            }
            ExtensionType::NonTransferable => {
                instruction::initialize_non_transferable_mint(program, mint)
            }
            ExtensionType::TransferFeeConfig => fee::instruction::initialize_transfer_fee_config(
                program,
                mint,
                issuer.as_ref(),
                issuer.as_ref(),
                0,
                0,
            ),
            ExtensionType::ConfidentialTransferMint => {
                confidential::instruction::initialize_mint(program, mint, issuer, true, None)
            }
            ExtensionType::ConfidentialTransferFeeConfig => {
                confidential_fee::instruction::initialize_confidential_transfer_fee_config(
                    program,
                    mint,
                    issuer,
                    &Default::default(),
                )
            }
            ExtensionType::TransferHook => {
                hook::instruction::initialize(program, mint, issuer, None)
            }
            ExtensionType::MetadataPointer => {
                metadata_pointer::instruction::initialize(program, mint, issuer, Some(*mint))
            }
            ExtensionType::Pausable => pausable::instruction::initialize(program, mint, &ISSUER),
            ExtensionType::ScaledUiAmount => {
                scaled::instruction::initialize(program, mint, issuer, 1.0)
            }
            ExtensionType::InterestBearingConfig => {
                interest::instruction::initialize(program, mint, issuer, 0)
            }
            other => panic!("the harness cannot set up {other:?}"),
        }
        .unwrap()
    }
}

/// The fixed-size extensions of PayPal's PYUSD, whose fee and hook are dormant.
pub const LIKE_PYUSD: &[ExtensionType] = &[
    ExtensionType::MintCloseAuthority,
    ExtensionType::PermanentDelegate,
    ExtensionType::TransferFeeConfig,
    ExtensionType::ConfidentialTransferMint,
    ExtensionType::ConfidentialTransferFeeConfig,
    ExtensionType::TransferHook,
    ExtensionType::MetadataPointer,
];

impl Chain {
    pub fn create_mint(&mut self, mint: Mint, extensions: &[ExtensionType]) {
        let Mint { address, program } = &mint;
        let space = ExtensionType::try_calculate_account_len::<state::Mint>(extensions).unwrap();
        self.run(create_account(&PAYER, address, SOL, space as u64, program));
        for extension in extensions {
            self.run(mint.initialize(*extension));
        }
        self.run(
            instruction::initialize_mint2(program, address, &ISSUER, Some(&ISSUER), DECIMALS)
                .unwrap(),
        );
    }

    /// Creates a wallet's associated token account, unless it exists.
    pub fn open_account(&mut self, mint: Mint, wallet: &Pubkey) -> Pubkey {
        use spl_associated_token_account::instruction::create_associated_token_account_idempotent;
        self.run(create_associated_token_account_idempotent(
            &PAYER,
            wallet,
            &mint.address,
            &mint.program,
        ));
        mint.account(wallet)
    }

    /// Creates a token account that a wallet owns, but that is not its associated one.
    pub fn open_other_account(&mut self, mint: Mint, wallet: &Pubkey) -> Pubkey {
        let account = hashv(&[mint.address.as_ref(), wallet.as_ref()]).to_bytes().into();
        self.run(create_account(&PAYER, &account, SOL, state::Account::LEN as u64, &mint.program));
        self.run(
            instruction::initialize_account3(&mint.program, &account, &mint.address, wallet)
                .unwrap(),
        );
        account
    }

    pub fn set_frozen(&mut self, mint: Mint, wallet: &Pubkey, frozen: bool) {
        let set = if frozen { instruction::freeze_account } else { instruction::thaw_account };
        self.run(set(&mint.program, &mint.account(wallet), &mint.address, &ISSUER, &[]).unwrap());
    }

    pub fn mint_to(&mut self, mint: Mint, account: &Pubkey, amount: u64) {
        self.run(
            instruction::mint_to(&mint.program, &mint.address, account, &ISSUER, &[], amount)
                .unwrap(),
        );
    }

    /// What a token account holds, or zero if it does not exist.
    pub fn tokens(&self, account: &Pubkey) -> u64 {
        let data = self.account(account).data;
        data.get(64..72).map_or(0, bytemuck::pod_read_unaligned)
    }
}
