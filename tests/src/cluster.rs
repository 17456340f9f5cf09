//! Where transactions run. Neither cluster verifies signatures, so a test's keys are bare
//! addresses, and an account has signed exactly when the instruction marks it as a signer.

use crate::key;
use litesvm::LiteSVM;
use solana_account::Account;
use solana_program::{clock::Clock, pubkey::Pubkey, rent::Rent};
use solana_program_test::{ProgramTest, ProgramTestContext};
use solana_transaction::{Transaction, TransactionResult};
use std::path::{Path, PathBuf};
use tokio::runtime::Runtime;

pub const HOOK: Pubkey = key("hook");
pub const MULTISIG: Pubkey = key("multisig");

pub struct Execution {
    pub result: TransactionResult<()>,
    pub logs: Vec<String>,
}

pub trait Cluster {
    fn execute(&mut self, transaction: Transaction) -> Execution;
    fn account(&self, address: &Pubkey) -> Option<Account>;
    fn set_account(&mut self, address: &Pubkey, account: Account);
    fn set_clock(&mut self, clock: &Clock);
}

pub fn purser_binary() -> Vec<u8> {
    read(std::env::var_os("PURSER_SO").map_or("../client/purser.so".into(), PathBuf::from))
}

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn programs() -> [(Pubkey, Vec<u8>); 3] {
    [
        (purser::ID, purser_binary()),
        (HOOK, read("programs/hook.so")),
        (MULTISIG, read("programs/multisig.so")),
    ]
}

/// A validator's whole bank, from solana-program-test.
pub struct Bank {
    context: ProgramTestContext,
    runtime: Runtime,
}

struct Silence;

impl log::Log for Silence {
    fn enabled(&self, _: &log::Metadata) -> bool {
        false
    }

    fn log(&self, _: &log::Record) {}

    fn flush(&self) {}
}

impl Bank {
    pub fn start() -> Self {
        // Only the first logger counts. A failed test shows the program logs that matter.
        _ = log::set_logger(&Silence);
        let mut test = ProgramTest::default();
        for (id, data) in programs() {
            let lamports = Rent::default().minimum_balance(data.len());
            let owner = solana_program::bpf_loader::ID;
            test.add_account(
                id,
                Account { lamports, data, owner, executable: true, rent_epoch: 0 },
            );
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { context: runtime.block_on(test.start_with_context()), runtime }
    }
}

impl Cluster for Bank {
    fn execute(&mut self, mut transaction: Transaction) -> Execution {
        let client = &self.context.banks_client;
        let outcome = self.runtime.block_on(async {
            transaction.message.recent_blockhash = client.get_latest_blockhash().await.unwrap();
            client.process_transaction_with_metadata(transaction).await.unwrap()
        });
        let logs = outcome.metadata.map(|metadata| metadata.log_messages).unwrap_or_default();
        Execution { result: outcome.result, logs }
    }

    fn account(&self, address: &Pubkey) -> Option<Account> {
        self.runtime.block_on(self.context.banks_client.get_account(*address)).unwrap()
    }

    fn set_account(&mut self, address: &Pubkey, account: Account) {
        self.context.set_account(address, &account.into());
    }

    fn set_clock(&mut self, clock: &Clock) {
        self.context.set_sysvar(clock);
    }
}

/// The same virtual machine without the bank around it, for long runs.
pub struct Machine(LiteSVM);

impl Machine {
    /// With the features that are active on mainnet.
    pub fn start() -> Self {
        Self::load(LiteSVM::new())
    }

    /// With the token program that p-token replaced, which costs far more.
    pub fn before_p_token() -> Self {
        let mut features = LiteSVM::mainnet_feature_set();
        features
            .deactivate(&solana_program::pubkey!("ptokFjwyJtrwCa9Kgo9xoDS59V4QccBGEaRFnRPnSdP"));
        Self::load(LiteSVM::new().with_feature_set(features).with_default_programs())
    }

    fn load(svm: LiteSVM) -> Self {
        let mut svm =
            svm.with_sigverify(false).with_blockhash_check(false).with_transaction_history(0);
        for (id, binary) in programs() {
            svm.add_program(id, &binary).unwrap();
        }
        Self(svm)
    }
}

impl Cluster for Machine {
    fn execute(&mut self, transaction: Transaction) -> Execution {
        match self.0.send_transaction(transaction) {
            Ok(metadata) => Execution { result: Ok(()), logs: metadata.logs },
            Err(failed) => Execution { result: Err(failed.err), logs: failed.meta.logs },
        }
    }

    fn account(&self, address: &Pubkey) -> Option<Account> {
        self.0.get_account(address)
    }

    fn set_account(&mut self, address: &Pubkey, account: Account) {
        self.0.set_account(*address, account).unwrap();
    }

    fn set_clock(&mut self, clock: &Clock) {
        self.0.set_sysvar(clock);
    }
}
