//! From transactions to entries.
//!
//! Instructions say what went out. Whatever else changed a balance came in, or was taken by an
//! issuer. Each balance must start where the last one ended, each payment and edit must bear the
//! next number, and all must arrive at what the chain now holds. Anything else is a gap.

use super::entry::{Detail, Direction, Entry, Instruction, Kind, Money, Place};
use super::numbers::Numbers;
use super::observed::Observed;
use super::record::{Change, Record};
use crate::admin::Fleet;
use crate::chain::{Action, Call};
use crate::{Pubkey, Signature};
use purser::instructions::NewApproval;
use std::collections::{HashMap, HashSet};

/// A balance, and when it was last seen.
#[derive(Clone, Copy, Default)]
struct Tally {
    value: u64,
    time: i64,
}

pub(super) struct Replay<'a> {
    program: Pubkey,
    fleet: &'a Fleet,
    observed: &'a Observed,
    at: Place,
    entries: Vec<Entry>,
    /// By account.
    balances: HashMap<Pubkey, Tally>,
    /// By mint.
    totals: HashMap<Option<Pubkey>, u128>,
    /// Accounts that held the observed amount at the observed slot, and may have moved on since.
    agreed: HashSet<Pubkey>,
    numbers: Numbers,
    /// By policy.
    mints: HashMap<Pubkey, Option<Pubkey>>,
    /// By policy and recipient.
    names: HashMap<(Pubkey, Pubkey), String>,
    /// The policy, the approver and the terms, by the approval's address.
    approvals: HashMap<Pubkey, (Pubkey, Pubkey, NewApproval)>,
}

impl<'a> Replay<'a> {
    pub fn new(program: Pubkey, fleet: &'a Fleet, observed: &'a Observed) -> Self {
        Self {
            program,
            fleet,
            observed,
            at: Place::default(),
            entries: Vec::new(),
            balances: HashMap::new(),
            totals: HashMap::new(),
            agreed: HashSet::new(),
            numbers: Numbers::new(observed.vault),
            mints: fleet.policies.iter().map(|each| (each.address, each.header().mint())).collect(),
            names: HashMap::new(),
            approvals: HashMap::new(),
        }
    }

    pub fn run<'r>(mut self, records: impl Iterator<Item = (Signature, &'r Record)>) -> Vec<Entry> {
        let records: Vec<_> = records.collect();
        self.names = self.names_from_before(&records);
        for (signature, record) in records {
            let time = record.time.unwrap_or(self.at.time);
            self.at = Place { slot: record.slot, time, signature: Some(signature) };
            self.numbers.arrive(self.at);
            self.transaction(record);
        }
        self.at = Place { time: self.at.time.max(self.observed.at.time), ..self.observed.at };
        self.numbers.arrive(self.at);
        self.numbers.finish(self.fleet, &mut self.entries);
        for (account, (mint, amount)) in &self.observed.balances {
            if !self.agreed.contains(account) {
                self.bridge(*account, *mint, *amount);
            }
        }
        self.entries
    }

    /// Today's names whose listing is not in the history, and so dates from before it.
    fn names_from_before(
        &self,
        records: &[(Signature, &Record)],
    ) -> HashMap<(Pubkey, Pubkey), String> {
        let mut names = HashMap::new();
        for policy in &self.fleet.policies {
            let listed = policy.read().recipients.iter();
            names.extend(listed.map(|each| ((policy.address, each.address), each.name().into())));
        }
        for (call, _) in records.iter().flat_map(|(_, record)| &record.calls) {
            if let Some(Action::AddRecipients { policy, recipients, .. }) =
                call.action(&self.program)
            {
                for new in recipients {
                    names.remove(&(policy, new.address));
                }
            }
        }
        names
    }

    fn transaction(&mut self, record: &Record) {
        let program = self.program;
        let calls = record.calls.iter();
        let actions: Vec<_> = calls
            .filter_map(|(call, sequence)| Some((call, call.action(&program)?, *sequence)))
            .collect();
        let mut spent: HashMap<Pubkey, u64> = HashMap::new();
        for (_, action, _) in &actions {
            if let Action::CreatePolicy { policy, mint, .. } = action {
                self.mints.insert(*policy, *mint);
            }
            if let Some((account, _, amount)) = self.outflow(action) {
                let sum = spent.entry(account).or_default();
                *sum = sum.saturating_add(amount);
            }
        }

        let mut later = Vec::new();
        for change in &record.changes {
            let known = self.balances.get(&change.account).map_or(0, |balance| balance.value);
            let before = change.before.unwrap_or(known);
            self.bridge(change.account, change.mint, before);
            let spent = spent.get(&change.account).copied().unwrap_or(0);
            // What came in is entered first if it was spent at once, so that no balance is negative.
            if spent > before {
                self.remainder(change, before, spent, record.rent);
            } else {
                later.push((change, before, spent));
            }
            self.balances.insert(change.account, Tally { value: change.after, time: self.at.time });
            if let Some((_, observed)) = self.observed.balances.get(&change.account)
                && record.slot >= self.observed.at.slot
                && [before, change.after].contains(observed)
            {
                self.agreed.insert(change.account);
            }
        }
        for (index, (call, action, announced)) in actions.into_iter().enumerate() {
            self.instruction(index, call, action, announced);
        }
        for (change, before, spent) in later {
            self.remainder(change, before, spent, record.rent);
        }
    }

    /// The account, the mint and the amount that an instruction takes out.
    fn outflow(&self, action: &Action) -> Option<(Pubkey, Option<Pubkey>, u64)> {
        let vault = self.observed.vault;
        match *action {
            Action::Spend { policy, request, source, mint, .. } => {
                let mint = self.mints.get(&policy).copied().unwrap_or(mint);
                Some((mint.and(source).unwrap_or(vault), mint, request.amount))
            }
            Action::Withdraw { amount, .. } => Some((vault, None, amount)),
            Action::WithdrawTokens { source, mint, amount, .. } => {
                Some((source, Some(mint), amount))
            }
            _ => None,
        }
    }

    fn instruction(&mut self, index: usize, call: &Call, action: Action, announced: Option<u64>) {
        let sequence = self.numbers.count(&action, announced, &mut self.entries);
        let (mut name, mut approved) = (None, None);
        match &action {
            Action::Spend { policy, request, approval, .. } => {
                name = self.names.get(&(*policy, request.recipient)).cloned();
                let terms = (*policy, request.id, request.recipient, request.amount);
                approved = approval
                    .and_then(|address| self.approvals.get(&address))
                    .filter(|(policy, _, new)| {
                        (*policy, new.id, new.recipient, new.amount) == terms
                    })
                    .map(|(_, approver, new)| (*approver, new.ticket_hash));
            }
            Action::Approve { policy, account, approval } => {
                let approver = call.signer().unwrap_or_default();
                self.approvals.insert(*account, (*policy, approver, approval.clone()));
                name = self.names.get(&(*policy, approval.recipient)).cloned();
                approved = Some((approver, approval.ticket_hash));
            }
            Action::Revoke { approval } => drop(self.approvals.remove(approval)),
            Action::AddRecipients { policy, recipients, .. } => {
                let named = recipients.iter().map(|new| ((*policy, new.address), new.name.clone()));
                self.names.extend(named);
            }
            Action::RemoveRecipient { policy, address, .. } => {
                name = self.names.remove(&(*policy, *address));
            }
            _ => {}
        }
        let money = self.outflow(&action).map(|(_, mint, amount)| (mint, (Direction::Out, amount)));
        let (kind, call) = (Kind::of(&action), call.clone());
        let instruction = Instruction { index, call, action, sequence, name, approval: approved };
        self.enter(kind, money, Detail::Instruction(instruction.into()));
    }

    /// Enters the part of a change that the instructions do not account for.
    fn remainder(&mut self, change: &Change, before: u64, spent: u64, rent: u64) {
        let Change { account, mint, after, sender, .. } = *change;
        let parts = match Direction::between(before, after.saturating_add(spent)) {
            None => Vec::new(),
            Some((Direction::Out, amount)) => vec![(Kind::Debit, Direction::Out, amount)],
            Some((Direction::In, amount)) => {
                let rent = if mint.is_none() { rent.min(amount) } else { 0 };
                vec![
                    (Kind::Rent, Direction::In, rent),
                    (Kind::Deposit, Direction::In, amount - rent),
                ]
            }
        };
        for (kind, direction, amount) in parts.into_iter().filter(|(.., amount)| *amount > 0) {
            let sender = sender.filter(|_| kind == Kind::Deposit);
            self.enter(
                kind,
                Some((mint, (direction, amount))),
                Detail::Transfer { account, sender },
            );
        }
    }

    /// Enters a gap unless the entries so far leave `balance` in the account.
    fn bridge(&mut self, account: Pubkey, mint: Option<Pubkey>, balance: u64) {
        let Tally { value: from, time: since } =
            self.balances.get(&account).copied().unwrap_or_default();
        if let Some(movement) = Direction::between(from, balance) {
            let detail = Detail::MissingTransfer { account, from, since };
            self.enter(Kind::Gap, Some((mint, movement)), detail);
        }
    }

    fn enter(
        &mut self,
        kind: Kind,
        money: Option<(Option<Pubkey>, (Direction, u64))>,
        detail: Detail,
    ) {
        let money = money.map(|(mint, (direction, amount))| {
            let total = self.totals.entry(mint).or_default();
            *total = match direction {
                Direction::In => total.saturating_add(amount.into()),
                Direction::Out => total.saturating_sub(amount.into()),
            };
            Money { mint, direction, amount, balance: *total }
        });
        self.entries.push(Entry { kind, at: self.at, money, detail });
    }
}
