//! A token's issuer, who acts on the cluster with the real token programs.

use super::{Cluster, SOL};
use anchor_client::Instruction;
use anchor_spl::associated_token::{
    get_associated_token_address_with_program_id,
    spl_associated_token_account::instruction::create_associated_token_account_idempotent,
};
use anchor_spl::token_2022::spl_token_2022::extension::{
    ExtensionType, scaled_ui_amount, transfer_fee, transfer_hook,
};
use anchor_spl::token_2022::spl_token_2022::{instruction as token, state::Mint};
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::json;

/// In base units of the six-decimal token.
pub const UNIT: u64 = 1_000_000;

pub struct Issuer {
    pub key: Keypair,
    pub mint: Pubkey,
    pub program: Pubkey,
}

impl Issuer {
    /// Makes a mint that can freeze. Its extensions start dormant.
    pub fn new(cluster: &Cluster, program: Pubkey, extensions: &[ExtensionType]) -> Self {
        let (key, mint_key) = (Keypair::new(), Keypair::new());
        let (issuer, mint) = (key.pubkey(), mint_key.pubkey());
        cluster.set_lamports(&issuer, 10 * SOL);
        let space = ExtensionType::try_calculate_account_len::<Mint>(extensions).unwrap();
        let create = solana_system_interface::instruction::create_account(
            &issuer,
            &mint,
            SOL,
            space as u64,
            &program,
        );
        let extend = extensions.iter().map(|extension| match extension {
            ExtensionType::TransferFeeConfig => {
                transfer_fee::instruction::initialize_transfer_fee_config(
                    &program,
                    &mint,
                    Some(&issuer),
                    Some(&issuer),
                    0,
                    0,
                )
            }
            ExtensionType::TransferHook => {
                transfer_hook::instruction::initialize(&program, &mint, Some(issuer), None)
            }
            ExtensionType::ScaledUiAmount => {
                scaled_ui_amount::instruction::initialize(&program, &mint, None, 2.0)
            }
            _ => token::initialize_permanent_delegate(&program, &mint, &issuer),
        });
        let initialize = token::initialize_mint2(&program, &mint, &issuer, Some(&issuer), 6);
        let instructions: Vec<_> =
            [create].into_iter().chain(extend.chain([initialize]).map(Result::unwrap)).collect();
        cluster.send(&instructions, &[&key, &mint_key]).unwrap();
        Self { key, mint, program }
    }

    pub fn account(&self, wallet: &Pubkey) -> Pubkey {
        get_associated_token_address_with_program_id(wallet, &self.mint, &self.program)
    }

    pub fn act(&self, cluster: &Cluster, instruction: Instruction) {
        cluster.send(&[instruction], &[&self.key]).unwrap();
    }

    pub fn give(&self, cluster: &Cluster, wallet: &Pubkey, base_units: u64) {
        let issuer = self.key.pubkey();
        let open =
            create_associated_token_account_idempotent(&issuer, wallet, &self.mint, &self.program);
        let mint = token::mint_to(
            &self.program,
            &self.mint,
            &self.account(wallet),
            &issuer,
            &[],
            base_units,
        )
        .unwrap();
        cluster.send(&[open, mint], &[&self.key]).unwrap();
    }

    /// What a wallet's associated account holds, in base units.
    pub fn balance(&self, cluster: &Cluster, wallet: &Pubkey) -> u64 {
        let balance =
            cluster.rpc("getTokenAccountBalance", json!([self.account(wallet).to_string()]));
        balance["value"]["amount"].as_str().unwrap().parse().unwrap()
    }
}
