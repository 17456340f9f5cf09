//! What every instruction but `spend` should do.

use super::model::*;
use purser::errors::PurserError::{self, *};
use purser::instructions::NewApproval;
use purser::state::{Limits, OrderStatus, OrderTerms, PaymentId, Role, Settings};
use purser_tests::{Caller, DAY};
use solana_program::pubkey::Pubkey;

fn check_limits(limits: &Limits, capacity: usize) -> Verdict {
    let Limits { per_tx, daily, daily_count, per_recipient, total, step, .. } = *limits;
    demand(![per_tx, daily, daily_count, per_recipient, total, step].contains(&0), LimitsInvalid)?;
    demand(daily_count <= capacity as u64, LedgerTooSmall)
}

impl Model {
    pub fn create_policy(&mut self, by: &Caller, agent: Pubkey, settings: &Settings) -> Verdict {
        let Settings { limits, refunds, .. } = *settings;
        let (vault, capacity) = (self.owned_vault(by)?, limits.daily_count.max(16) as usize);
        demand(!vault.knows(agent), RoleOverlap)?;
        check_limits(&limits, capacity)?;
        vault.policies_created += 1;
        let policy = Policy {
            vault: by.vault,
            agent,
            mint: by.mint,
            limits,
            refunds,
            recipients: Default::default(),
            paused: false,
            revision: 0,
            capacity,
            payments: Vec::new(),
            forgotten: 0,
        };
        self.policies.insert(by.policy, policy);
        Ok(())
    }

    pub fn set_policy(&mut self, by: &Caller, revision: u64, settings: &Settings) -> Verdict {
        self.revise_policy(by, revision, |policy| {
            check_limits(&settings.limits, policy.capacity)?;
            (policy.limits, policy.refunds) = (settings.limits, settings.refunds);
            Ok(())
        })
    }

    pub fn grow_policy(&mut self, by: &Caller, capacity: usize) -> Verdict {
        let policy = self.owned_policy(by)?;
        let most = (policy.capacity + 128).min(1024);
        demand(capacity > policy.capacity && capacity <= most, CapacityInvalid)?;
        policy.capacity = capacity;
        Ok(())
    }

    pub fn close_policy(&mut self, by: &Caller, revision: u64, rent: u64) -> Verdict {
        self.revise_policy(by, revision, |_| Ok(()))?;
        self.policies.remove(&by.policy);
        self.add((by.vault, None), rent);
        Ok(())
    }

    pub fn add_recipient(&mut self, by: &Caller, revision: u64, address: Pubkey) -> Verdict {
        let policy = self.owned_policy(by)?;
        demand(revision == policy.revision, StaleRevision)?;
        demand(address != by.vault, OwnAccount)?;
        demand(policy.recipients.insert(address), RecipientExists)
    }

    pub fn remove_recipient(&mut self, by: &Caller, revision: u64, address: Pubkey) -> Verdict {
        self.revise_policy(by, revision, |policy| {
            demand(policy.recipients.remove(&address), RecipientNotFound)
        })
    }

    pub fn set_agent(&mut self, by: &Caller, revision: u64, agent: Pubkey) -> Verdict {
        self.owned_policy(by)?;
        demand(!self.vaults[&by.vault].knows(agent), RoleOverlap)?;
        self.revise_policy(by, revision, |policy| {
            policy.agent = agent;
            Ok(())
        })
    }

    pub fn pause_vault(&mut self, by: &Caller) -> Verdict {
        self.acting_as(by, Role::Guardian, NotAGuardian)?;
        let vault = self.vaults.get_mut(&by.vault).unwrap();
        vault.revision += u64::from(!std::mem::replace(&mut vault.paused, true));
        Ok(())
    }

    pub fn pause_policy(&mut self, by: &Caller) -> Verdict {
        self.policy_of(by)?;
        self.acting_as(by, Role::Guardian, NotAGuardian)?;
        let policy = self.policy_of(by)?;
        policy.revision += u64::from(!std::mem::replace(&mut policy.paused, true));
        Ok(())
    }

    pub fn resume_vault(&mut self, by: &Caller, revision: u64) -> Verdict {
        self.revise_vault(by, revision, |vault| {
            vault.paused = false;
            Ok(())
        })
    }

    pub fn resume_policy(&mut self, by: &Caller, revision: u64) -> Verdict {
        self.policy_of(by)?;
        self.revise_policy(by, revision, |policy| {
            policy.paused = false;
            Ok(())
        })
    }

    pub fn add_role(&mut self, by: &Caller, revision: u64, role: Role, key: Pubkey) -> Verdict {
        let seats = match role {
            Role::Approver => 8,
            Role::Guardian | Role::Attester => 4,
            Role::PendingOwner => 1,
        };
        self.revise_vault(by, revision, |vault| {
            demand(!vault.roles.contains(&(role, key)), RoleExists)?;
            demand(vault.roles.iter().filter(|(held, _)| *held == role).count() < seats, RoleFull)?;
            vault.roles.push((role, key));
            Ok(())
        })
    }

    pub fn remove_role(&mut self, by: &Caller, revision: u64, role: Role, key: Pubkey) -> Verdict {
        self.revise_vault(by, revision, |vault| {
            demand(vault.roles.contains(&(role, key)), RoleNotFound)?;
            vault.roles.retain(|held| *held != (role, key));
            Ok(())
        })?;
        for approval in self.approvals.values_mut() {
            approval.as_approver &=
                (by.vault, role, key) != (approval.vault, Role::Approver, approval.approver);
        }
        Ok(())
    }

    pub fn accept_ownership(&mut self, by: &Caller) -> Verdict {
        let (vault, offer) =
            (self.vaults.get_mut(&by.vault).unwrap(), (Role::PendingOwner, by.signer));
        demand(vault.roles.contains(&offer), NotThePendingOwner)?;
        vault.roles.retain(|held| *held != offer);
        vault.owner = by.signer;
        vault.revision += 1;
        for approval in self.approvals.values_mut() {
            approval.as_owner &= approval.vault != by.vault;
        }
        Ok(())
    }

    pub fn withdraw(&mut self, by: &Caller, to: Pubkey, amount: u64) -> Verdict {
        self.owned_vault(by)?;
        demand(amount > 0, AmountInvalid)?;
        demand(amount <= self.balance((by.vault, by.mint)), InsufficientFunds)?;
        if [by.vault, to].iter().any(|wallet| self.frozen.contains(&(*wallet, by.mint))) {
            return Err(Refused::Elsewhere);
        }
        self.transfer(by.vault, to, by.mint, amount);
        Ok(())
    }

    pub fn approve(&mut self, by: &Caller, terms: NewApproval) -> Verdict {
        let (address, approver) = (by.approval(terms.id), by.signer);
        if self.approvals.contains_key(&address) {
            return Err(Refused::Elsewhere);
        }
        demand(self.policy_of(by)?.agent != approver, OperatorNotAllowed)?;
        self.acting_as(by, Role::Approver, OperatorNotAllowed)?;
        demand(terms.ticket_hash != [0; 32], TicketMissing)?;
        demand(terms.amount > 0, AmountInvalid)?;
        demand(
            terms.expires_at > self.clock && terms.expires_at <= self.clock + 30 * DAY,
            ExpiryInvalid,
        )?;
        let vault = &self.vaults[&by.vault];
        let (as_owner, as_approver) =
            (vault.owner == approver, vault.roles.contains(&(Role::Approver, approver)));
        let approval =
            Approval { vault: by.vault, policy: by.policy, terms, approver, as_owner, as_approver };
        self.approvals.insert(address, approval);
        Ok(())
    }

    pub fn revoke(&mut self, by: &Caller, address: Pubkey, rent: u64) -> Verdict {
        let approval = self.approvals.get(&address).ok_or(Refused::Elsewhere)?;
        demand(approval.vault == by.vault, WrongAccount)?;
        self.acting_as(by, Role::Approver, OperatorNotAllowed)?;
        self.approvals.remove(&address);
        self.add((by.vault, None), rent);
        Ok(())
    }

    pub fn record_order(&mut self, by: &Caller, id: PaymentId, terms: OrderTerms) -> Verdict {
        let address = by.order(id);
        self.may_change_order(by, address)?;
        demand(terms.paid > 0, AmountInvalid)?;
        demand(terms.customer != by.vault, OwnAccount)?;
        self.orders.insert(address, Order { vault: by.vault, id, terms });
        Ok(())
    }

    pub fn set_order(
        &mut self,
        by: &Caller,
        id: PaymentId,
        expected: Option<OrderTerms>,
        terms: OrderTerms,
    ) -> Verdict {
        self.may_change_order(by, by.order(id))?;
        demand(self.orders.get(&by.order(id)).map(|order| order.terms) == expected, StaleRevision)?;
        self.record_order(by, id, terms)
    }

    pub fn close_order(&mut self, by: &Caller, address: Pubkey, rent: u64) -> Verdict {
        demand(
            self.orders.get(&address).ok_or(Refused::Elsewhere)?.vault == by.vault,
            WrongAccount,
        )?;
        self.may_change_order(by, address)?;
        self.orders.remove(&address);
        self.add((by.vault, None), rent);
        Ok(())
    }

    fn may_change_order(&self, by: &Caller, address: Pubkey) -> Verdict {
        self.acting_as(by, Role::Attester, NotAnAttester)?;
        let status = self.orders.get(&address).map(|order| order.terms.status);
        demand(status != Some(OrderStatus::Refunded), OrderAlreadyRefunded)
    }

    fn acting_as(&self, by: &Caller, role: Role, refusal: PurserError) -> Verdict {
        demand(self.vaults[&by.vault].allows(by.signer, role), refusal)
    }

    fn owned_vault(&mut self, by: &Caller) -> Verdict<&mut Vault> {
        let vault = self.vaults.get_mut(&by.vault).unwrap();
        demand(vault.owner == by.signer, NotTheOwner).map(|()| vault)
    }

    fn policy_of(&mut self, by: &Caller) -> Verdict<&mut Policy> {
        let policy = self.policies.get_mut(&by.policy).ok_or(Refused::Elsewhere)?;
        demand(policy.vault == by.vault, WrongAccount).map(|()| policy)
    }

    fn owned_policy(&mut self, by: &Caller) -> Verdict<&mut Policy> {
        if self.policies.contains_key(&by.policy) {
            self.owned_vault(by)?;
        }
        self.policy_of(by)
    }

    fn revise_vault(
        &mut self,
        by: &Caller,
        revision: u64,
        edit: impl FnOnce(&mut Vault) -> Verdict,
    ) -> Verdict {
        let vault = self.owned_vault(by)?;
        demand(revision == vault.revision, StaleRevision)?;
        edit(vault).map(|()| vault.revision += 1)
    }

    fn revise_policy(
        &mut self,
        by: &Caller,
        revision: u64,
        edit: impl FnOnce(&mut Policy) -> Verdict,
    ) -> Verdict {
        let policy = self.owned_policy(by)?;
        demand(revision == policy.revision, StaleRevision)?;
        edit(policy).map(|()| policy.revision += 1)
    }
}
