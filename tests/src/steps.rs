//! One valid call of every instruction, for the checks that apply to them all.

use crate::{ADA, AGENT, BOB, Caller, DAY, Mint, SOL, START, STRANGER, World, id, loose, settings};
use anchor_lang::Event;
use purser::errors::PurserError::{self, *};
use purser::events::{self, *};
use purser::state::{OrderStatus, OrderTerms, Role};
use solana_program::{hash::hashv, instruction::Instruction, pubkey::Pubkey};

pub struct Step {
    pub name: &'static str,
    /// Its first account is the signer.
    pub instruction: Instruction,
    /// A role whose holder may sign as well.
    pub also: Option<Role>,
    /// What every other signer is told.
    pub refusal: PurserError,
    pub event: Vec<u8>,
}

/// The key that `World::furnish` gives this role in this vault.
pub fn holder(vault: &Pubkey, role: Role) -> Pubkey {
    hashv(&[vault.as_ref(), &[role as u8]]).to_bytes().into()
}

impl Step {
    fn new(name: &'static str, instruction: Instruction, event: impl Event) -> Self {
        Self { name, instruction, also: None, refusal: NotTheOwner, event: event.data() }
    }

    fn refusing(self, refusal: PurserError) -> Self {
        Self { refusal, ..self }
    }

    fn or_by(self, role: Role) -> Self {
        let refusal = match role {
            Role::Guardian => NotAGuardian,
            Role::Approver => OperatorNotAllowed,
            Role::Attester => NotAnAttester,
            Role::PendingOwner => NotThePendingOwner,
        };
        Self { also: Some(role), refusal, ..self }
    }
}

impl World {
    /// Gives a new SOL vault roles, an approval, an order and token accounts, and returns a call of
    /// each instruction but `create_vault`. Each is valid until another has been sent.
    pub fn furnish(&mut self, owner: Caller) -> Vec<Step> {
        let Caller { signer, vault, policy, .. } = owner;
        for (revision, role) in (0..).zip(Role::ALL) {
            self.run(owner.add_role(revision, role, holder(&vault, role)));
        }
        let revision = Role::ALL.len() as u64;

        let (full, empty) = (Mint::CLASSIC, Mint::TOKEN_2022);
        if !self.exists(&full.address) {
            self.create_mint(full, &[]);
            self.create_mint(empty, &[]);
        }
        let (source, spare) = (self.open_account(full, &vault), self.open_account(empty, &vault));
        let destination = self.open_account(full, &ADA);
        self.mint_to(full, &source, 100);

        let (old, new) = (id(1), id(2));
        let spend = |id| owner.signed_by(AGENT).spend(id, ADA, 50, 0);
        let approve = |id| owner.approve(spend(id).terms(START + DAY));
        let terms = OrderTerms { customer: BOB, paid: 50, status: OrderStatus::Paid, mint: None };
        self.run(approve(old));
        self.run(owner.record_order(old, terms));

        let (settings, second) = (settings(loose()), owner.at_policy(1));
        let (role, guardian) = (Role::Guardian, holder(&vault, Role::Guardian));
        let heir = holder(&vault, Role::PendingOwner);
        vec![
            Step::new(
                "spend",
                spend(new).instruction(),
                Spent { policy, sequence: 1, id: new, recipient: ADA, amount: 50 },
            )
            .refusing(NotTheAgent),
            Step::new(
                "create_policy",
                second.create_policy(AGENT, "", settings.clone()),
                PolicyCreated {
                    vault,
                    policy: second.policy,
                    agent: AGENT,
                    mint: None,
                    settings: settings.clone(),
                },
            ),
            Step::new(
                "set_policy",
                owner.set_policy(0, settings.clone()),
                PolicySet { policy, settings },
            ),
            Step::new("grow_policy", owner.grow_policy(128), PolicyGrown { policy, capacity: 128 }),
            Step::new("close_policy", owner.close_policy(0), PolicyClosed { policy }),
            Step::new(
                "add_recipients",
                owner.add_recipients(0, &[(STRANGER, "cy")]),
                RecipientAdded { policy, address: STRANGER, name: "cy".into() },
            ),
            Step::new(
                "remove_recipient",
                owner.remove_recipient(0, BOB),
                RecipientRemoved { policy, address: BOB },
            ),
            Step::new("set_agent", owner.set_agent(0, BOB), AgentSet { policy, agent: BOB }),
            Step::new(
                "pause (vault)",
                owner.pause_vault(),
                events::Paused { account: vault, by: signer },
            )
            .or_by(role),
            Step::new(
                "pause (policy)",
                owner.pause_policy(),
                events::Paused { account: policy, by: signer },
            )
            .or_by(role),
            Step::new("resume (vault)", owner.resume_vault(revision), Resumed { account: vault }),
            Step::new("resume (policy)", owner.resume_policy(0), Resumed { account: policy }),
            Step::new(
                "add_role",
                owner.add_role(revision, role, BOB),
                RoleAdded { vault, role, key: BOB },
            ),
            Step::new(
                "remove_role",
                owner.remove_role(revision, role, guardian),
                RoleRemoved { vault, role, key: guardian },
            ),
            Step::new(
                "accept_ownership",
                owner.signed_by(heir).accept_ownership(),
                OwnerChanged { vault, owner: heir },
            )
            .or_by(Role::PendingOwner),
            Step::new(
                "withdraw",
                owner.withdraw(ADA, SOL),
                Withdrawn { vault, mint: None, destination: ADA, amount: SOL },
            ),
            Step::new(
                "withdraw_tokens",
                owner.withdraw_tokens(full, source, destination, 60),
                Withdrawn { vault, mint: Some(full.address), destination, amount: 60 },
            ),
            Step::new(
                "close_token_account",
                owner.close_token_account(empty, spare),
                TokenAccountClosed { vault, account: spare },
            ),
            Step::new(
                "approve",
                approve(new),
                Approved { policy, id: new, approver: signer, ticket_hash: crate::TICKET },
            )
            .or_by(Role::Approver),
            Step::new(
                "revoke",
                owner.revoke(owner.approval(old)),
                Revoked { policy, id: old, by: signer },
            )
            .or_by(Role::Approver),
            Step::new(
                "record_order",
                owner.record_order(new, terms),
                OrderRecorded { vault, id: new, terms },
            )
            .or_by(Role::Attester),
            Step::new(
                "close_order",
                owner.close_order(owner.order(old)),
                OrderClosed { vault, id: old },
            )
            .or_by(Role::Attester),
            Step::new(
                "set_order",
                owner.set_order(new, None, terms),
                OrderRecorded { vault, id: new, terms },
            )
            .or_by(Role::Attester),
        ]
    }
}
