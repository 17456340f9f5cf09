//! One chain and its model, and the checks that they agree.

use super::model::{self, Holding, Model, Refused, Verdict};
use purser::state::{Order, PolicyAccount, Role, Vault};
use purser_tests::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use solana_program::{instruction::Instruction, pubkey::Pubkey};
use std::collections::BTreeMap;

/// The scale of amounts. A new wallet's rent is about nine of these.
pub const UNIT: u64 = 100_000;
pub const ASSETS: [Option<Mint>; 3] = [None, Some(Mint::CLASSIC), Some(Mint::TOKEN_2022)];
pub const STAFF: [Pubkey; 4] = [OWNER, key("second owner"), key("clerk"), key("auditor")];
pub const AGENTS: [Pubkey; 2] = [AGENT, key("second agent")];
/// The last starts with no account of any kind.
pub const PAYEES: [Pubkey; 4] = [ADA, BOB, STRANGER, key("newcomer")];

/// How often each answer was given.
pub type Tally = BTreeMap<&'static str, u64>;

pub struct Episode {
    pub chain: Chain,
    pub model: Model,
    pub random: StdRng,
    pub tally: Tally,
    /// Every policy ever created, under its vault's creator.
    pub policies: Vec<Caller>,
    /// Every request ever sent, and whether it has paid.
    pub requests: Vec<(Spend, bool)>,
}

impl Episode {
    pub fn new(seed: u64) -> Self {
        let chain = Chain::new(Machine::start());
        let model = Model { clock: chain.now(), wallet_rent: chain.rent(0), ..Model::default() };
        let random = StdRng::seed_from_u64(seed);
        let mut episode = Self {
            chain,
            model,
            random,
            tally: Tally::new(),
            policies: Vec::new(),
            requests: Vec::new(),
        };
        ASSETS.into_iter().flatten().for_each(|mint| episode.chain.create_mint(mint, &[]));
        for creator in &STAFF[..2] {
            let owner = Caller::creator(*creator, None);
            episode.chain.run(owner.create_vault());
            episode
                .model
                .vaults
                .insert(owner.vault, model::Vault { owner: *creator, ..Default::default() });
            for wallet in PAYEES[..3].iter().chain([&owner.vault]) {
                ASSETS.into_iter().for_each(|mint| episode.deposit((*wallet, mint), 200 * UNIT));
            }
            while episode.model.vaults[&owner.vault].policies_created < 2 {
                episode.create_policy(owner);
            }
        }
        episode
    }

    pub fn run(mut self, operations: u64) -> Tally {
        for operation in 1..=operations {
            match self.random.random_range(0..100) {
                0..58 => self.agent_step(),
                58..66 => self.move_clock(),
                66..71 => self.outside_step(),
                _ => self.owner_step(),
            }
            if operation % 50 == 0 {
                self.audit();
            }
        }
        self.tally
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.random.random_ratio(chance, 100)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    pub fn anyone(&mut self) -> Pubkey {
        let group = if self.percent(90) { &STAFF[..] } else { &AGENTS };
        self.pick(group)
    }

    pub fn any_vault(&mut self) -> Pubkey {
        self.pick(&Vec::from_iter(self.model.vaults.keys().copied()))
    }

    /// Nearly always an open policy under its own vault.
    pub fn any_policy(&mut self) -> Caller {
        let (mut choices, closed_too) = (self.policies.clone(), self.percent(1));
        choices.retain(|at| closed_too || self.model.policies.contains_key(&at.policy));
        let at = self.pick(&choices);
        if self.percent(3) { Caller { vault: self.any_vault(), ..at } } else { at }
    }

    pub fn count(&mut self, answer: &'static str) {
        *self.tally.entry(answer).or_default() += 1;
    }

    /// Sends an instruction, whose outcome must be the model's.
    pub fn check(&mut self, verdict: Verdict, instruction: Instruction) {
        let outcome =
            self.chain.send(std::slice::from_ref(&instruction)).map_err(|failure| match failure {
                Failure::Purser(error) => Refused::By(error),
                _ => Refused::Elsewhere,
            });
        assert_eq!(outcome, verdict, "{instruction:?}: {:#?}", self.chain.logs);
        self.count(match verdict {
            Ok(()) => "edit made",
            Err(_) => "rejected, other than by a spend's rules",
        });
    }

    /// Stalls, steps, goes back, or jumps to within a second of some expiry.
    fn move_clock(&mut self) {
        let (now, at) = (self.model.clock, self.any_policy());
        let mut edges = Vec::from_iter(self.model.approvals.values().map(|it| it.terms.expires_at));
        if let Some(policy) = self.model.policies.get(&at.policy) {
            edges.extend(policy.payments.iter().map(|paid| paid.at + DAY));
            edges.push(policy.limits.expires_at.min(now + DAY));
        }
        let next_edge = edges.into_iter().filter(|edge| *edge >= now).min().unwrap_or(now);
        self.model.clock = match self.random.random_range(0..10) {
            0 => now - self.random.random_range(0..DAY / 4),
            1 => now + self.random.random_range(0..2 * DAY),
            2..5 => now + self.random.random_range(0..DAY / 8),
            _ => next_edge + self.random.random_range(-1..=1),
        };
        self.chain.set_time(self.model.clock);
        self.count("clock moved");
    }

    /// A deposit, or an issuer freezing or thawing an account.
    fn outside_step(&mut self) {
        let (mint, vault, payee) = (self.pick(&ASSETS), self.any_vault(), self.pick(&PAYEES[..3]));
        let frozen = self.model.frozen.first().copied();
        let holding = frozen.unwrap_or((self.pick(&[vault, payee]), mint));
        match holding {
            (wallet, Some(mint)) if frozen.is_some() || self.percent(25) => {
                self.chain.set_frozen(mint, &wallet, frozen.is_none());
                self.model.frozen = frozen.is_none().then_some(holding).into_iter().collect();
            }
            _ => self.deposit((vault, mint), 300 * UNIT),
        }
        self.count("deposit, freeze or thaw");
    }

    fn deposit(&mut self, holding: Holding, amount: u64) {
        match holding {
            (wallet, None) => self.chain.credit(&wallet, amount),
            (wallet, Some(mint)) => {
                let account = self.chain.open_account(mint, &wallet);
                self.chain.mint_to(mint, &account, amount);
            }
        }
        self.model.add(holding, amount);
    }

    /// Compares every balance and every account with the model, which only ever moves money.
    fn audit(&self) {
        let Self { chain, model, .. } = self;
        for wallet in PAYEES.iter().chain(model.vaults.keys()) {
            let rent = if model.vaults.contains_key(wallet) { chain.rent(Vault::SPACE) } else { 0 };
            for mint in ASSETS {
                let held = mint.map_or(chain.lamports(wallet) - rent, |mint| {
                    chain.tokens(&mint.account(wallet))
                });
                assert_eq!(held, model.balance((*wallet, mint)), "{wallet} in {mint:?}");
            }
        }
        for (address, expected) in &model.vaults {
            let vault: Vault = chain.read(address);
            assert_eq!(
                (vault.owner, vault.revision, vault.is_paused()),
                (expected.owner, expected.revision, expected.paused)
            );
            assert_eq!(
                Role::ALL.iter().flat_map(|role| vault.holders(*role)).count(),
                expected.roles.len()
            );
            assert!(expected.roles.iter().all(|(role, key)| vault.holds(key, *role)));
        }
        for (address, expected) in &model.policies {
            let data = chain.account(address).data;
            let PolicyAccount { header, ledger, recipients } = PolicyAccount::new(&data);
            assert_eq!(
                (header.agent, header.limits, header.revision),
                (expected.agent, expected.limits, expected.revision)
            );
            assert!(recipients.iter().map(|recipient| &recipient.address).eq(&expected.recipients));
            let held = ledger.iter().map(|entry| model::Payment {
                id: entry.id,
                recipient: entry.recipient,
                amount: entry.amount,
                at: entry.paid_at,
            });
            assert_eq!(Vec::from_iter(held), expected.payments[expected.forgotten..]);
            assert_eq!(header.ring.count, expected.payments.len() as u64);
        }
        for (address, expected) in &model.orders {
            assert_eq!(chain.read::<Order>(address).terms, expected.terms);
        }
        assert!(model.approvals.keys().all(|address| chain.exists(address)));
    }
}
