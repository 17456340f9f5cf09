//! Edits, mostly by the right key at the right revision.

use super::episode::*;
use purser::state::{Limits, Role, Settings};
use purser_tests::*;
use rand::RngExt;
use solana_program::pubkey::Pubkey;

impl Episode {
    pub fn owner_step(&mut self) {
        let at = self.any_policy();
        match self.random.random_range(0..100) {
            0..45 => self.edit_policy(at),
            45..72 => self.edit_vault(at),
            72..77 => self.pause(at),
            77..84 => self.withdraw(at),
            84..98 => self.tidy(at),
            _ => self.replace_policy(at),
        }
    }

    /// Mostly the owner, or a holder of the role.
    pub fn signer(&mut self, at: Caller, role: Option<Role>) -> Caller {
        let vault = &self.model.vaults[&at.vault];
        let holders = vault.roles.iter().filter(|(held, _)| Some(*held) == role);
        let allowed = Vec::from_iter(holders.map(|(_, key)| *key).chain([vault.owner]));
        at.signed_by(if self.percent(90) { self.pick(&allowed) } else { self.anyone() })
    }

    pub fn create_policy(&mut self, owner: Caller) {
        let at = owner.at_policy(self.model.vaults[&owner.vault].policies_created);
        let by = Caller { mint: self.pick(&[None, ASSETS[0], ASSETS[1], ASSETS[2]]), ..at };
        let (agent, settings) = (self.any_agent(), self.any_settings());
        let verdict = self.model.create_policy(&by, agent, &settings);
        self.check(verdict, by.create_policy(agent, "USD", settings));
        if verdict.is_ok() {
            self.policies.push(by);
            PAYEES.into_iter().for_each(|payee| self.add_recipient(by, 0, payee));
        }
    }

    fn any_agent(&mut self) -> Pubkey {
        if self.percent(90) { self.pick(&AGENTS) } else { self.anyone() }
    }

    fn any_settings(&mut self) -> Settings {
        let mut limit = |most: u64, unset| match self.random.random_range(0..100) {
            0 => 0,
            roll if roll < unset => u64::MAX,
            _ => self.random.random_range(most / 4..=most) * UNIT,
        };
        let limits = Limits {
            per_tx: limit(24, 10),
            daily: limit(120, 10),
            per_recipient: limit(48, 40),
            total: limit(600, 70),
            approval_above: limit(24, 50),
            daily_count: self.pick(&[2, 8, 15, 16, 16, 16, 17, 24]),
            step: self.pick(&[1, 1, UNIT]),
            expires_at: if self.percent(85) { Limits::NEVER } else { self.model.clock + DAY },
        };
        Settings { refunds: self.percent(85), ..settings(limits) }
    }

    fn maybe_stale(&mut self, revision: u64) -> u64 {
        if self.percent(92) {
            revision
        } else {
            self.pick(&[revision.wrapping_sub(1), revision + 1])
        }
    }

    fn policy_revision(&mut self, at: Caller) -> u64 {
        self.maybe_stale(self.model.policies.get(&at.policy).map_or(0, |policy| policy.revision))
    }

    fn edit_policy(&mut self, at: Caller) {
        let (by, revision) = (self.signer(at, None), self.policy_revision(at));
        let payee = if self.percent(95) { self.pick(&PAYEES) } else { at.vault };
        let (verdict, instruction) = match self.random.random_range(0..20) {
            0..5 => {
                let settings = self.any_settings();
                (self.model.set_policy(&by, revision, &settings), by.set_policy(revision, settings))
            }
            5 => {
                let held = self.model.policies.get(&at.policy).map_or(0, |policy| policy.capacity);
                let capacity = held + self.pick(&[0, 1, 1, 2, 3, 9, 129]);
                (self.model.grow_policy(&by, capacity), by.grow_policy(capacity as u16))
            }
            6..11 => return self.add_recipient(by, revision, payee),
            11 => (
                self.model.remove_recipient(&by, revision, payee),
                by.remove_recipient(revision, payee),
            ),
            12..14 => {
                let agent = self.any_agent();
                (self.model.set_agent(&by, revision, agent), by.set_agent(revision, agent))
            }
            _ => (self.model.resume_policy(&by, revision), by.resume_policy(revision)),
        };
        self.check(verdict, instruction);
    }

    fn add_recipient(&mut self, by: Caller, revision: u64, address: Pubkey) {
        let verdict = self.model.add_recipient(&by, revision, address);
        self.check(verdict, by.add_recipients(revision, &[(address, address.to_string())]));
    }

    fn edit_vault(&mut self, at: Caller) {
        let (by, revision) =
            (self.signer(at, None), self.maybe_stale(self.model.vaults[&at.vault].revision));
        let mut seats = self.model.vaults[&at.vault].roles.clone();
        let (role, key) = (self.pick(&Role::ALL), self.anyone());
        seats.push((role, key));
        let (verdict, instruction) = match self.random.random_range(0..10) {
            0..3 => {
                (self.model.add_role(&by, revision, role, key), by.add_role(revision, role, key))
            }
            3..6 => {
                let (role, key) = self.pick(&seats);
                (
                    self.model.remove_role(&by, revision, role, key),
                    by.remove_role(revision, role, key),
                )
            }
            6 => {
                let by = self.signer(at, Some(Role::PendingOwner));
                (self.model.accept_ownership(&by), by.accept_ownership())
            }
            _ => (self.model.resume_vault(&by, revision), by.resume_vault(revision)),
        };
        self.check(verdict, instruction);
    }

    fn pause(&mut self, at: Caller) {
        let by = self.signer(at, Some(Role::Guardian));
        let (verdict, instruction) = if self.percent(30) {
            (self.model.pause_vault(&by), by.pause_vault())
        } else {
            (self.model.pause_policy(&by), by.pause_policy())
        };
        self.check(verdict, instruction);
    }

    fn withdraw(&mut self, at: Caller) {
        let (by, all) = (self.signer(at, None), self.model.balance((at.vault, at.mint)));
        let amount = self.pick(&[0, 1, all / 2, all / 3, all, all + 1]);
        let instruction = match at.mint {
            None => by.withdraw(BOB, amount),
            Some(mint) => {
                by.withdraw_tokens(mint, mint.account(&at.vault), mint.account(&BOB), amount)
            }
        };
        let verdict = self.model.withdraw(&by, BOB, amount);
        self.check(verdict, instruction);
    }

    /// Revokes the approval, or closes or corrects the order, of a recent request of either vault.
    fn tidy(&mut self, at: Caller) {
        let requests = self.requests.iter().rev().map(|(spend, _)| *spend);
        let recent = Vec::from_iter(
            requests.filter(|spend| spend.order.or(spend.approval).is_some()).take(8),
        );
        if recent.is_empty() {
            return self.withdraw(at);
        }
        let spend = self.pick(&recent);
        let (verdict, instruction) = match (spend.approval, spend.order) {
            (Some(approval), _) => {
                let (by, rent) =
                    (self.signer(at, Some(Role::Approver)), self.chain.lamports(&approval));
                (self.model.revoke(&by, approval, rent), by.revoke(approval))
            }
            (_, Some(order)) if self.percent(50) => {
                let (by, rent) =
                    (self.signer(at, Some(Role::Attester)), self.chain.lamports(&order));
                (self.model.close_order(&by, order, rent), by.close_order(order))
            }
            _ => {
                self.record_order(at, spend);
                return;
            }
        };
        self.check(verdict, instruction);
    }

    /// Keeps about four policies open, so that each lives long enough to fill its ledger.
    fn replace_policy(&mut self, at: Caller) {
        let by = self.signer(at, None);
        if self.model.policies.len() < 4 {
            return self.create_policy(by);
        }
        let (revision, rent) = (self.policy_revision(at), self.chain.lamports(&at.policy));
        let verdict = self.model.close_policy(&by, revision, rent);
        self.check(verdict, by.close_policy(revision));
    }
}
