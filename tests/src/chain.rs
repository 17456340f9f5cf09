//! Sending instructions and reading accounts, on either cluster.

use crate::{Cluster, Execution};
use anchor_lang::AccountDeserialize;
use anchor_lang::error::ErrorCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use purser::errors::PurserError;
use solana_account::Account;
use solana_compute_budget_interface::ComputeBudgetInstruction;
use solana_program::instruction::{AccountMeta, Instruction};
use solana_program::{clock::Clock, pubkey::Pubkey, rent::Rent};
use solana_transaction::{InstructionError, Message, Transaction, TransactionError};

pub const SOL: u64 = 1_000_000_000;
/// The Unix second at which every chain starts.
pub const START: i64 = 1_800_000_000;
/// Pays every fee and all rent, so that the other balances are exact.
pub const PAYER: Pubkey = key("payer");

/// An address that spells `name`.
pub const fn key(name: &str) -> Pubkey {
    let mut bytes = [b'.'; 32];
    bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    Pubkey::new_from_array(bytes)
}

/// The `number`th of a series of addresses that are spread like real ones.
pub fn wallet(number: u64) -> Pubkey {
    solana_program::hash::hash(&number.to_le_bytes()).to_bytes().into()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Purser(PurserError),
    /// An error number of Anchor's or of another program's.
    Foreign(u32),
    Runtime(TransactionError),
}

impl From<PurserError> for Failure {
    fn from(error: PurserError) -> Self {
        Self::Purser(error)
    }
}

impl From<ErrorCode> for Failure {
    fn from(error: ErrorCode) -> Self {
        Self::Foreign(error.into())
    }
}

impl From<TransactionError> for Failure {
    fn from(error: TransactionError) -> Self {
        match error {
            TransactionError::InstructionError(_, InstructionError::Custom(number)) => {
                PurserError::from_number(number).map_or(Self::Foreign(number), Self::Purser)
            }
            other => Self::Runtime(other),
        }
    }
}

pub type Outcome = Result<(), Failure>;

pub struct Chain {
    cluster: Box<dyn Cluster>,
    clock: Clock,
    sent: u64,
    /// Of the last transaction.
    pub logs: Vec<String>,
}

impl Chain {
    pub fn new(cluster: impl Cluster + 'static) -> Self {
        let mut chain =
            Self { cluster: Box::new(cluster), clock: Clock::default(), sent: 0, logs: Vec::new() };
        chain.clock =
            bincode::deserialize(&chain.account(&solana_program::sysvar::clock::ID).data).unwrap();
        chain.set_time(START);
        chain.credit(&PAYER, 1_000_000 * SOL);
        chain
    }

    pub fn send(&mut self, instructions: &[Instruction]) -> Outcome {
        // A key of its own makes each transaction new to the cluster, even a repeated one.
        self.sent += 1;
        let mut limit = ComputeBudgetInstruction::set_compute_unit_limit(1_400_000);
        limit.accounts.push(AccountMeta::new_readonly(wallet(u64::MAX - self.sent), false));
        let message = Message::new(&[&[limit], instructions].concat(), Some(&PAYER));
        let Execution { result, logs } = self.cluster.execute(Transaction::new_unsigned(message));
        self.logs = logs;
        Ok(result?)
    }

    /// Sends an instruction that must succeed.
    #[track_caller]
    pub fn run(&mut self, instruction: Instruction) {
        assert_eq!(self.send(&[instruction]), Ok(()), "{:#?}", self.logs);
    }

    /// Sends an instruction that must fail in this way and change none of its accounts.
    #[track_caller]
    pub fn rejects(&mut self, instruction: Instruction, failure: impl Into<Failure>) {
        let before = self.writable_accounts(&instruction);
        let outcome = self.send(std::slice::from_ref(&instruction));
        assert_eq!(outcome, Err(failure.into()), "{:#?}", self.logs);
        assert_eq!(self.writable_accounts(&instruction), before);
    }

    /// Sends an instruction, shows the chain to `observe`, and then undoes the instruction.
    pub fn rehearse<T>(
        &mut self,
        instruction: &Instruction,
        observe: impl FnOnce(&Self, Outcome) -> T,
    ) -> T {
        let before = self.writable_accounts(instruction);
        let outcome = self.send(std::slice::from_ref(instruction));
        let observed = observe(self, outcome);
        for (address, account) in before {
            self.cluster.set_account(&address, account);
        }
        observed
    }

    /// The accounts that an instruction may change, but for the payer.
    pub fn writable_accounts(&self, instruction: &Instruction) -> Vec<(Pubkey, Account)> {
        let metas = instruction.accounts.iter();
        let written = metas.filter(|meta| meta.is_writable && meta.pubkey != PAYER);
        written.map(|meta| (meta.pubkey, self.account(&meta.pubkey))).collect()
    }

    /// The compute units of the last transaction's last call to Purser, its own calls included.
    pub fn units(&self) -> u32 {
        let prefix = format!("Program {} consumed ", purser::ID);
        let line = self.logs.iter().rev().find_map(|line| line.strip_prefix(&prefix)).unwrap();
        line.split(' ').next().unwrap().parse().unwrap()
    }

    /// The bytes of each event of the last transaction.
    pub fn events(&self) -> Vec<Vec<u8>> {
        let encoded = self.logs.iter().filter_map(|line| line.strip_prefix("Program data: "));
        encoded.map(|event| BASE64_STANDARD.decode(event).unwrap()).collect()
    }

    /// An account that does not exist reads as an empty one, as it does for a program.
    pub fn account(&self, address: &Pubkey) -> Account {
        self.cluster.account(address).filter(|account| account.lamports > 0).unwrap_or_default()
    }

    pub fn read<T: AccountDeserialize>(&self, address: &Pubkey) -> T {
        T::try_deserialize(&mut &self.account(address).data[..]).unwrap()
    }

    pub fn exists(&self, address: &Pubkey) -> bool {
        self.lamports(address) > 0
    }

    pub fn lamports(&self, address: &Pubkey) -> u64 {
        self.account(address).lamports
    }

    /// Changes an account behind every program's back.
    pub fn edit(&mut self, address: &Pubkey, change: impl FnOnce(&mut Account)) {
        let mut account = self.account(address);
        change(&mut account);
        self.cluster.set_account(address, account);
    }

    pub fn credit(&mut self, address: &Pubkey, lamports: u64) {
        self.edit(address, |account| account.lamports += lamports);
    }

    pub fn rent(&self, space: usize) -> u64 {
        let sysvar = self.account(&solana_program::sysvar::rent::ID);
        bincode::deserialize::<Rent>(&sysvar.data).unwrap().minimum_balance(space)
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn now(&self) -> i64 {
        self.clock.unix_timestamp
    }

    pub fn set_time(&mut self, unix_timestamp: i64) {
        self.clock.unix_timestamp = unix_timestamp;
        self.cluster.set_clock(&self.clock);
    }

    pub fn wait(&mut self, seconds: i64) {
        self.set_time(self.now() + seconds);
    }

    pub fn wait_epochs(&mut self, epochs: u64) {
        self.clock.epoch += epochs;
        self.cluster.set_clock(&self.clock);
    }
}
