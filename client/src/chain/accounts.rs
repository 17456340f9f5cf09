//! Reading accounts, and the program's types from their bytes.

use super::{Asset, Chain, TOKEN_PROGRAMS, rpc::AtSlot};
use crate::{Error, Pubkey, Result};
use anchor_lang::{AccountDeserialize, Discriminator};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::try_join_all;
use purser::errors::PurserError;
use purser::rules::{Moment, assets};
use purser::state::{Policy, PolicyAccount, VERSION, Vault};
use serde::Deserialize;
use serde_json::json;
use solana_program::{clock::Clock, sysvar};
use std::collections::{HashMap, HashSet};

/// The most that `getMultipleAccounts` takes.
const ACCOUNTS_PER_CALL: usize = 100;

/// An account, with its bytes aligned so that they can be read in place.
#[derive(Clone, Debug, Default)]
pub struct Account {
    pub owner: Pubkey,
    pub lamports: u64,
    pub executable: bool,
    words: Vec<u64>,
    len: usize,
}

/// Some accounts as they stood at `slot`, or for those past the first 98, at about that slot.
#[derive(Clone, Debug)]
pub struct Accounts {
    pub slot: u64,
    pub moment: Moment,
    program: Pubkey,
    accounts: HashMap<Pubkey, Option<Account>>,
}

/// A policy's account.
#[derive(Clone, Debug)]
pub struct PolicyData {
    pub address: Pubkey,
    pub(super) account: Account,
}

#[derive(Deserialize)]
struct RawAccount {
    owner: String,
    lamports: u64,
    executable: bool,
    data: (String, String),
}

#[derive(Deserialize)]
struct KeyedAccount {
    pubkey: String,
    account: RawAccount,
}

impl Account {
    pub fn data(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.len]
    }

    pub(super) fn data_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.len]
    }

    /// The balance, if this is a token account.
    pub fn token_amount(&self) -> u64 {
        assets::base(self.data()).map_or(0, |account| account.amount.into())
    }

    /// Whether this holds a `T`. A layout from a later release is an error.
    fn holds<T: Discriminator>(&self, program: &Pubkey) -> Result<bool> {
        match self.data().strip_prefix(T::DISCRIMINATOR) {
            Some([VERSION, ..]) => Ok(self.owner == *program),
            Some([version, ..]) if self.owner == *program => {
                let message =
                    format!("An account has layout {version}, and this release reads {VERSION}");
                Err(Error::failed("VERSION", message).hint("upgrade purser"))
            }
            _ => Ok(false),
        }
    }

    fn decode<T: AccountDeserialize + Discriminator>(&self, program: &Pubkey) -> Result<Option<T>> {
        Ok(self.holds::<T>(program)?.then(|| T::try_deserialize(&mut self.data()).ok()).flatten())
    }
}

impl PolicyData {
    pub fn read(&self) -> PolicyAccount<'_> {
        PolicyAccount::new(self.account.data())
    }

    pub fn header(&self) -> &Policy {
        self.read().header
    }

    pub fn asset(&self) -> Asset {
        Asset::of(self.header())
    }

    /// Fails unless it is this vault's, so that no flag or config can mix two owners' accounts.
    pub fn require_vault(&self, vault: &Pubkey) -> Result<()> {
        if self.header().vault == *vault {
            return Ok(());
        }
        let message = format!("The policy {} is not of the vault {vault}", self.address);
        Err(Error::ruled(PurserError::WrongAccount, message)
            .hint("check --policy and --vault, or the profile's config.toml"))
    }

    /// The name under which an address is approved.
    pub fn name_of(&self, address: &Pubkey) -> Option<&str> {
        self.read().recipient(address).map(|recipient| recipient.name())
    }

    /// A recipient's name, or its address if it has none.
    pub fn label(&self, address: &Pubkey) -> String {
        self.name_of(address).map_or_else(|| address.to_string(), str::to_owned)
    }

    /// A payment in words: `0.05 SOL to ada`.
    pub fn payment(&self, recipient: &Pubkey, amount: u64) -> String {
        format!("{} to {}", self.asset().show(amount), self.label(recipient))
    }

    /// The recipients that a name could mean. One spelled exactly so is the only one.
    pub fn named(&self, name: &str) -> Vec<Pubkey> {
        let recipients = self.read().recipients.iter();
        if let Some(exact) = recipients.clone().find(|recipient| recipient.name() == name) {
            return vec![exact.address];
        }
        let folded = crate::text::fold(name);
        let alike = recipients.filter(|recipient| crate::text::fold(recipient.name()) == folded);
        alike.map(|recipient| recipient.address).collect()
    }
}

impl Accounts {
    pub fn get(&self, address: &Pubkey) -> Option<&Account> {
        self.accounts.get(address)?.as_ref()
    }

    pub fn lamports(&self, address: &Pubkey) -> u64 {
        self.get(address).map_or(0, |account| account.lamports)
    }

    /// Who can move the tokens at this address, if it is a token account.
    pub fn token_owner(&self, address: &Pubkey) -> Option<Pubkey> {
        Some(assets::base(self.get(address)?.data())?.owner)
    }

    /// The vault, approval or order at this address, if there is one.
    pub fn decode<T: AccountDeserialize + Discriminator>(
        &self,
        address: &Pubkey,
    ) -> Result<Option<T>> {
        self.get(address).map_or(Ok(None), |account| account.decode(&self.program))
    }

    pub fn policy(&self, address: &Pubkey) -> Result<Option<PolicyData>> {
        let Some(account) = self.get(address) else { return Ok(None) };
        let is_policy = account.holds::<Policy>(&self.program)?;
        Ok(is_policy.then(|| PolicyData { address: *address, account: account.clone() }))
    }

    /// What the vault can pay out of a policy's asset.
    pub fn funds(&self, policy: &Policy) -> u64 {
        match policy.token() {
            Some(token) => self.get(&token.source).map_or(0, Account::token_amount),
            None => self.moment.spendable(self.lamports(&policy.vault)),
        }
    }

    pub(super) fn was_read(&self, address: &Pubkey) -> bool {
        self.accounts.contains_key(address)
    }

    pub(super) fn get_mut(&mut self, address: &Pubkey) -> &mut Account {
        self.accounts.entry(*address).or_default().get_or_insert_default()
    }
}

impl Chain {
    /// Reads accounts with the clock and rent, and checks the cluster, in one round trip.
    pub async fn read(&self, addresses: &[Pubkey]) -> Result<Accounts> {
        let mut seen = HashSet::new();
        let all =
            [sysvar::clock::ID, sysvar::rent::ID].into_iter().chain(addresses.iter().copied());
        let all: Vec<Pubkey> = all.filter(|address| seen.insert(*address)).collect();
        let calls = all.chunks(ACCOUNTS_PER_CALL).map(|chunk| {
            let chunk = chunk.iter().map(Pubkey::to_string).collect();
            self.call_fresh("getMultipleAccounts", Some(chunk), json!({ "encoding": "base64" }))
        });
        // The cluster is judged first: on a reset one, the read waits in vain for an old slot.
        let (_, answers) = futures::try_join!(self.check_cluster(), try_join_all(calls))?;
        let answers: Vec<AtSlot<Vec<Option<RawAccount>>>> = answers;

        let slot = answers[0].context.slot;
        self.raise_floor(slot);
        let raw: Vec<_> = answers.into_iter().flat_map(|answer| answer.value).collect();
        if raw.len() != all.len() {
            return Err(self.garbled());
        }
        let decoded = raw.into_iter().map(|raw| raw.map(|raw| self.account(&raw)).transpose());
        let accounts = all.into_iter().zip(decoded.collect::<Result<Vec<_>>>()?).collect();
        let moment = moment(&accounts).ok_or_else(|| self.garbled())?;
        Ok(Accounts { slot, moment, program: self.program_id(), accounts })
    }

    /// The vault at this address.
    pub async fn vault(&self, accounts: &Accounts, address: &Pubkey) -> Result<Vault> {
        if let Some(vault) = accounts.decode(address)? {
            return Ok(vault);
        }
        self.check_program().await?;
        Err(Error::failed(
            "VAULT_NOT_FOUND",
            format!("There is no vault at {address} on {}", self.node.url),
        )
        .hint("create one with `purser init`, or name yours with --vault"))
    }

    /// Every policy of a vault, oldest first, in one call.
    pub async fn policies(&self, vault: &Pubkey) -> Result<Vec<PolicyData>> {
        let offset = Policy::DISCRIMINATOR.len() + std::mem::offset_of!(Policy, vault);
        let found = self.scan::<Policy>(offset, vault).await?.into_iter();
        let mut policies: Vec<_> =
            found.map(|(address, account)| PolicyData { address, account }).collect();
        policies.sort_by_key(|policy| policy.header().index);
        Ok(policies)
    }

    /// The same for a vault that has created so many, read by address. A node's index can lag
    /// behind a transaction that has just landed, and this cannot.
    pub async fn fresh_policies(&self, vault: &Pubkey, created: u32) -> Result<Vec<PolicyData>> {
        let address = |index| Policy::address(&self.program_id(), vault, index);
        let addresses: Vec<_> = (0..created).map(address).collect();
        if addresses.is_empty() {
            return Ok(Vec::new());
        }
        let accounts = self.read(&addresses).await?;
        addresses.iter().filter_map(|address| accounts.policy(address).transpose()).collect()
    }

    /// Every approval, or every order, of a vault, in one call.
    pub async fn records<T: AccountDeserialize + Discriminator>(
        &self,
        vault: &Pubkey,
    ) -> Result<Vec<(Pubkey, T)>> {
        let after_version = T::DISCRIMINATOR.len() + 1;
        let mut records = Vec::new();
        for (address, account) in self.scan::<T>(after_version, vault).await? {
            records.extend(account.decode(&self.program_id())?.map(|record| (address, record)));
        }
        Ok(records)
    }

    /// Every token account that the vault owns under either token program.
    pub async fn token_accounts(&self, vault: &Pubkey) -> Result<Vec<(Pubkey, Account)>> {
        let calls = TOKEN_PROGRAMS.map(|program| {
            let filter = json!({ "programId": program.to_string() });
            let config = json!({ "encoding": "base64", "commitment": "confirmed" });
            self.call::<AtSlot<_>>(
                "getTokenAccountsByOwner",
                json!([vault.to_string(), filter, config]),
            )
        });
        let answers = try_join_all(calls).await?;
        self.keyed(answers.into_iter().flat_map(|answer: AtSlot<Vec<_>>| answer.value))
    }

    async fn scan<T: Discriminator>(
        &self,
        offset: usize,
        vault: &Pubkey,
    ) -> Result<Vec<(Pubkey, Account)>> {
        let filters = json!([
            { "memcmp": { "offset": 0, "bytes": bs58::encode(T::DISCRIMINATOR).into_string() } },
            { "memcmp": { "offset": offset, "bytes": vault.to_string() } },
        ]);
        let config = json!({ "encoding": "base64", "commitment": "confirmed", "filters": filters });
        let params = json!([self.program_id().to_string(), config]);
        let found = self.keyed(self.call::<Vec<_>>("getProgramAccounts", params).await?)?;
        for (_, account) in &found {
            if !account.holds::<T>(&self.program_id())? {
                return Err(self.garbled());
            }
        }
        Ok(found)
    }

    fn keyed(&self, raw: impl IntoIterator<Item = KeyedAccount>) -> Result<Vec<(Pubkey, Account)>> {
        raw.into_iter()
            .map(|raw| Ok((self.parse(&raw.pubkey)?, self.account(&raw.account)?)))
            .collect()
    }

    fn account(&self, raw: &RawAccount) -> Result<Account> {
        let bytes = BASE64_STANDARD.decode(&raw.data.0).map_err(|_| self.garbled())?;
        let mut account = Account {
            owner: self.parse(&raw.owner)?,
            lamports: raw.lamports,
            executable: raw.executable,
            words: vec![0; bytes.len().div_ceil(8)],
            len: bytes.len(),
        };
        account.data_mut().copy_from_slice(&bytes);
        Ok(account)
    }
}

fn moment(accounts: &HashMap<Pubkey, Option<Account>>) -> Option<Moment> {
    let data = |address| Some(accounts.get(address)?.as_ref()?.data());
    let Clock { unix_timestamp, epoch, .. } =
        bincode::deserialize(data(&sysvar::clock::ID)?).ok()?;
    let rent_per_byte = Moment::rent_per_byte(data(&sysvar::rent::ID)?.first_chunk()?)?;
    Some(Moment { unix_timestamp, epoch, rent_per_byte })
}
