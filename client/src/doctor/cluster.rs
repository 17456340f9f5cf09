//! Checks of the node, the program, the policy and the balances.

use super::Level::{Problem, Warning};
use super::{Findings, Power};
use crate::Pubkey;
use crate::admin::{Fleet, role_name};
use crate::chain::{Asset, Chain, DEVNET, MAINNET, Snapshot, timestamp};
use crate::home::{Home, Setup};
use crate::watch::shortages;
use purser::state::Role;
use std::time::Duration;

/// Receivers of webhooks refuse a timestamp that is further off.
const MAX_SKEW_SECONDS: u64 = 300;
const HISTORY_READ: Duration = Duration::from_secs(30);

impl Findings {
    /// Gives the keys that the chain says have power over the vault.
    pub(super) async fn chain(
        &mut self,
        home: &Home,
        setup: Option<Setup>,
        agent: Option<Pubkey>,
    ) -> Vec<Power> {
        let Some(chain) = self.cluster(home).await else { return Vec::new() };
        if self.attempt("program", chain.check_program().await).is_none() {
            return Vec::new();
        }
        self.ok("program", format!("deployed at {}", chain.program_id()));
        let authority = self.upgrade_authority(&chain).await;
        let mut powers =
            Vec::from_iter(authority.map(|key| Power { key, holder: "upgrade authority" }));

        let Some(setup) = setup else { return powers };
        let snapshot = async {
            let agent = chain.snapshot(&setup.target(), &[]).await?.policy.header().agent;
            chain.snapshot(&setup.target(), &[agent]).await
        };
        let Some(snapshot) = self.attempt("policy", snapshot.await) else { return powers };
        self.clock(&snapshot);
        self.history(home, &chain, &snapshot).await;
        self.policy(&snapshot, agent);
        self.asset(&chain, &snapshot).await;
        powers.push(Power { key: snapshot.vault.owner, holder: "owner" });
        // A guardian can only pause.
        for role in [Role::PendingOwner, Role::Approver, Role::Attester] {
            let holders = snapshot.vault.holders(role);
            powers.extend(holders.map(|key| Power { key: *key, holder: role_name(role) }));
        }
        self.balances(&chain, snapshot);
        powers
    }

    async fn cluster(&mut self, home: &Home) -> Option<Chain> {
        let chain = self.attempt("cluster", home.chain())?;
        let name = match self.attempt("cluster", chain.check_cluster().await)? {
            MAINNET => "mainnet".into(),
            DEVNET => "devnet".into(),
            genesis => format!("the cluster with genesis hash {genesis}"),
        };
        self.ok("cluster", format!("{} is {name}", chain.node().url));
        Some(chain)
    }

    async fn upgrade_authority(&mut self, chain: &Chain) -> Option<Pubkey> {
        const CHECK: &str = "upgrade_authority";
        let (id, deployment) = (chain.program_id(), self.attempt(CHECK, chain.deployment().await)?);
        let authority = deployment.and_then(|deployment| deployment.authority);
        match authority {
            None if deployment.is_none() => self.add(
                Warning,
                CHECK,
                "the program was closed, or deployed by a loader that Purser cannot read",
                format!("see `solana program show {id}`"),
            ),
            None => self.ok(CHECK, "nobody can replace the program"),
            Some(key) if key.is_on_curve() => self.add(
                Warning,
                CHECK,
                format!("one key, {key}, can replace the program and so empty every vault"),
                format!(
                    "its holder gives it to a multisig, or ends it with `anchor program set-upgrade-authority {id} --final`"
                ),
            ),
            Some(key) => self.ok(
                CHECK,
                format!("only {key}, a program's address such as a multisig's, can replace the program"),
            ),
        }
        authority
    }

    fn clock(&mut self, snapshot: &Snapshot) {
        let (own, chains) =
            (chrono::Utc::now().timestamp(), snapshot.accounts.moment.unix_timestamp);
        if own.abs_diff(chains) <= MAX_SKEW_SECONDS {
            return self.ok("clock", "this machine's clock agrees with the cluster's");
        }
        let skew = humantime::format_duration(Duration::from_secs(own.abs_diff(chains)));
        let side = if own > chains { "ahead of" } else { "behind" };
        let message = format!(
            "this machine's clock is {skew} {side} the cluster's, so webhooks may be refused"
        );
        self.add(Warning, "clock", message, "set the clock, or if it is right, use another --url");
    }

    async fn history(&mut self, home: &Home, chain: &Chain, snapshot: &Snapshot) {
        let policy = snapshot.policy.header();
        let knows_every_id = match policy.ring.forgotten() {
            0 => Ok(true),
            _ => async { home.agent()?.read_history(HISTORY_READ).await }.await,
        };
        let lack = match (knows_every_id, chain.history_start().await) {
            (Err(error), _) | (_, Err(error)) => error.message,
            (Ok(false), _) => "old ids cannot be checked, since payments that the ledger has forgotten are missing from the node's history".into(),
            (_, Ok(start)) if start > policy.created_slot => {
                format!("the node's history starts at slot {start}, after the policy's {}", policy.created_slot)
            }
            _ => return self.ok("history", "any id can be checked, and the node's history starts before the policy"),
        };
        let message = format!("{lack}, and the books may have gaps");
        self.add(
            Warning,
            "history",
            message,
            "run `purser reconcile`, with a --url that has full history",
        );
    }

    fn policy(&mut self, snapshot: &Snapshot, own_key: Option<Pubkey>) {
        let (policy, address) = (snapshot.policy.header(), snapshot.policy.address);
        let (agent, expires_at) = (policy.agent, policy.limits.expires_at);
        let can_pay_nobody =
            snapshot.policy.read().recipients.is_empty() && !policy.allows_refunds();
        let faults = [
            (
                own_key.is_some_and(|key| key != agent),
                format!("the policy's agent is {agent}, which is not this profile's key"),
                "the owner runs `purser agent rotate` on this machine".into(),
            ),
            (
                snapshot.vault.has_any_role(&agent),
                format!("the agent {agent} holds another role, so it cannot pay"),
                format!(
                    "the owner runs `purser role remove ROLE {agent} --vault {}`",
                    policy.vault
                ),
            ),
            (
                snapshot.vault.is_paused(),
                "the vault is paused".into(),
                format!("the owner runs `purser resume --vault {}`", policy.vault),
            ),
            (
                policy.is_paused(),
                "the policy is paused".into(),
                format!("the owner runs `purser resume --policy {address}`"),
            ),
            (
                snapshot.now() >= expires_at,
                format!("the policy expired at {}", timestamp(expires_at)),
                format!("the owner runs `purser policy set --expires 30d --policy {address}`"),
            ),
            (
                can_pay_nobody,
                "the policy has no recipients".into(),
                format!("the owner runs `purser recipient add NAME ADDRESS --policy {address}`"),
            ),
        ];
        let faults: Vec<(bool, String, String)> =
            faults.into_iter().filter(|(holds, ..)| *holds).collect();
        if faults.is_empty() {
            self.ok("policy", format!("{address} is active"));
        }
        for (_, message, fix) in faults {
            self.add(Problem, "policy", message, fix);
        }
    }

    async fn asset(&mut self, chain: &Chain, snapshot: &Snapshot) {
        let Some(mint) = snapshot.asset.mint() else { return };
        let mint = self.attempt("asset", chain.mint(&mint.to_string()).await);
        if let Some(fault) = mint.and_then(|mint| mint.fault) {
            let reason = crate::chain::describe_fault(fault);
            let message = format!("the agent cannot pay in {}: {reason}", snapshot.asset.symbol);
            self.add(
                Problem,
                "asset",
                message,
                format!(
                    "ask its issuer, or move out with `purser withdraw all --policy {}`",
                    snapshot.policy.address
                ),
            );
        }
    }

    fn balances(&mut self, chain: &Chain, snapshot: Snapshot) {
        let funds = snapshot.asset.show(snapshot.funds());
        let float = Asset::sol().show(snapshot.accounts.lamports(&snapshot.policy.header().agent));
        let Snapshot { vault, policy, accounts, .. } = snapshot;
        let shortages = shortages(&Fleet { vault, policies: vec![policy], accounts }, chain.node());
        if shortages.is_empty() {
            self.ok("balances", format!("the vault holds {funds}, and the agent {float} for fees"));
        }
        for shortage in shortages {
            self.add(Warning, "balances", shortage.description, shortage.fix);
        }
    }
}
