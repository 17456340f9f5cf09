//! The rent that instructions will lock up, worked out before they are signed.

use crate::chain::{Accounts, Action, Asset, Call, Chain};
use crate::{Pubkey, Result};
use anchor_lang::{Discriminator, Space};
use anchor_spl::token_2022::spl_token_2022::extension::{
    ExtensionType, account_len::try_calculate_account_len_from_mint_data,
};
use purser::state::{Approval, Entry, Order, PolicyAccount, Recipient, Vault};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

/// SOL that the payer must leave in accounts so that they exist. Amounts are decimal text in SOL.
#[derive(Clone, Debug, Serialize)]
pub struct Rent {
    pub amount: String,
    /// Empty when there is no rent.
    pub parts: Vec<RentPart>,
}

/// The rent of one kind of account.
#[derive(Clone, Debug, Serialize)]
pub struct RentPart {
    pub kind: &'static str,
    pub amount: String,
    /// Whether and how it comes back.
    pub description: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Vault,
    Policy,
    Approval,
    Order,
    TokenAccount,
}

/// What one instruction does to an account's size.
enum Effect {
    Create(Kind, usize),
    OpenTokenAccount { mint: Pubkey },
    GrowLedger { capacity: u16 },
    AddRecipients(usize),
    Close,
}

/// An account as the instructions so far leave it.
#[derive(Default)]
struct Holding {
    lamports: u64,
    space: usize,
    /// Of a policy's ledger.
    capacity: u16,
}

impl Rent {
    /// What these calls would pay, in this order, on the chain as it stands.
    pub async fn of(chain: &Chain, calls: &[Call]) -> Result<Self> {
        let effects: Vec<_> =
            calls.iter().filter_map(|call| effect(call, &chain.program_id())).collect();
        let mints = effects.iter().filter_map(|(_, effect)| match effect {
            Effect::OpenTokenAccount { mint } => Some(*mint),
            _ => None,
        });
        let addresses: Vec<_> = effects.iter().map(|(address, _)| *address).chain(mints).collect();
        let paid = match addresses.is_empty() {
            true => BTreeMap::new(),
            false => add_up(effects, &chain.read(&addresses).await?)?,
        };
        let sol = Asset::sol();
        let part = |(kind, &lamports): (&Kind, &u64)| {
            let (kind, description) = kind.words();
            (lamports > 0).then(|| RentPart { kind, amount: sol.decimal(lamports), description })
        };
        let parts = paid.iter().filter_map(part).collect();
        Ok(Self { amount: sol.decimal(paid.values().sum()), parts })
    }
}

impl Kind {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Vault => ("vault", "for the vault, which keeps it for good"),
            Self::Policy => ("policy", "for the policy, credited to the vault when it is closed"),
            Self::Approval => {
                ("approval", "for the approval, credited to the vault when it is used or revoked")
            }
            Self::Order => (
                "order",
                "for orders, credited to the vault when each is closed; a refunded order keeps its rent for good",
            ),
            Self::TokenAccount => {
                ("token_account", "for token accounts, which only their holders can close")
            }
        }
    }
}

fn effect(call: &Call, program: &Pubkey) -> Option<(Pubkey, Effect)> {
    if call.program == anchor_spl::associated_token::ID
        && let ([] | [0 | 1], [_, account, _, mint, ..]) = (&call.data[..], &call.accounts[..])
    {
        return Some((*account, Effect::OpenTokenAccount { mint: *mint }));
    }
    Some(match call.action(program)? {
        Action::CreateVault => (call.vault()?, Effect::Create(Kind::Vault, Vault::SPACE)),
        Action::CreatePolicy { policy, new, .. } => {
            (policy, Effect::GrowLedger { capacity: new.capacity() })
        }
        Action::GrowPolicy { policy, capacity } => (policy, Effect::GrowLedger { capacity }),
        Action::AddRecipients { policy, recipients, .. } => {
            (policy, Effect::AddRecipients(recipients.len()))
        }
        Action::Approve { account, .. } => {
            (account, Effect::Create(Kind::Approval, space_of::<Approval>()))
        }
        Action::RecordOrder { order, .. } => {
            (order, Effect::Create(Kind::Order, space_of::<Order>()))
        }
        Action::Revoke { approval: closed } | Action::CloseOrder { order: closed } => {
            (closed, Effect::Close)
        }
        _ => return None,
    })
}

/// The lamports that each kind of account lacks. Whatever an account already holds counts.
fn add_up(effects: Vec<(Pubkey, Effect)>, accounts: &Accounts) -> Result<BTreeMap<Kind, u64>> {
    let (mut holdings, mut paid) = (HashMap::new(), BTreeMap::new());
    for (address, effect) in effects {
        let mut held = match holdings.remove(&address) {
            Some(held) => held,
            None => Holding {
                lamports: accounts.lamports(&address),
                space: accounts.get(&address).map_or(0, |account| account.data().len()),
                capacity: accounts.policy(&address)?.map_or(0, |it| it.header().ring.capacity()),
            },
        };
        let policy_space = held.space.max(PolicyAccount::space(0, 0));
        let (kind, space) = match effect {
            Effect::Create(kind, space) => (kind, space),
            Effect::OpenTokenAccount { .. } if held.space > 0 => (Kind::TokenAccount, held.space),
            Effect::OpenTokenAccount { mint } => {
                (Kind::TokenAccount, token_account_space(accounts, &mint))
            }
            Effect::GrowLedger { capacity } => {
                let added = capacity.saturating_sub(held.capacity);
                held.capacity += added;
                (Kind::Policy, policy_space + usize::from(added) * size_of::<Entry>())
            }
            Effect::AddRecipients(count) => {
                (Kind::Policy, policy_space + count * size_of::<Recipient>())
            }
            Effect::Close => {
                holdings.insert(address, Holding::default());
                continue;
            }
        };
        let missing = accounts.moment.rent(space).saturating_sub(held.lamports);
        *paid.entry(kind).or_default() += missing;
        holdings.insert(address, Holding { lamports: held.lamports + missing, space, ..held });
    }
    Ok(paid)
}

fn space_of<T: Discriminator + Space>() -> usize {
    T::DISCRIMINATOR.len() + T::INIT_SPACE
}

/// An associated account's size. For a mint that cannot be read, it is the least that one takes.
fn token_account_space(accounts: &Accounts, mint: &Pubkey) -> usize {
    let extensible = accounts.get(mint).filter(|mint| mint.owner == anchor_spl::token_2022::ID);
    let space = extensible.and_then(|mint| {
        try_calculate_account_len_from_mint_data(mint.data(), &[ExtensionType::ImmutableOwner]).ok()
    });
    space.unwrap_or(anchor_spl::token::TokenAccount::LEN)
}
