//! What is about to stop an agent from paying: its budget, the vault's funds or its float.

use crate::admin::{DEFAULT_FLOAT, Fleet};
use crate::chain::{Asset, Budget, Node, PolicyData, Quote};
use purser::state::Limits;
use serde::Serialize;

/// The share of a limit, in percent, from which it counts as nearly used.
const NEARLY_USED: u128 = 80;

/// One thing that runs low under one policy.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Shortage {
    /// The type of its event.
    #[serde(skip)]
    pub kind: &'static str,
    /// The limit by the name of its flag, or `funds` or `float`.
    pub of: &'static str,
    pub policy: String,
    pub agent: String,
    pub description: String,
    pub fix: String,
}

impl Shortage {
    /// The same for as long as the shortage lasts.
    pub fn key(&self) -> String {
        format!("{} {}", self.policy, self.of)
    }
}

/// The shortages of every policy that has not expired.
pub(crate) fn shortages(fleet: &Fleet, node: &Node) -> Vec<Shortage> {
    let now = fleet.accounts.moment.unix_timestamp;
    let live = fleet.policies.iter().filter(|policy| now < policy.header().limits.expires_at);
    live.flat_map(|policy| of_policy(policy, fleet, node)).collect()
}

fn of_policy(policy: &PolicyData, fleet: &Fleet, node: &Node) -> Vec<Shortage> {
    let (header, asset, address) = (policy.header(), policy.asset(), policy.address);
    let (limits, agent, accounts) = (header.limits, header.agent, &fleet.accounts);
    let budget = Budget::of(policy.read(), accounts.moment.unix_timestamp);
    let mut all = Vec::new();
    let mut add = |kind, of, description, fix| {
        let (policy, agent) = (address.to_string(), agent.to_string());
        all.push(Shortage { kind, of, policy, agent, description, fix });
    };

    let payments = Asset { symbol: "payments".into(), decimals: 0, ..Asset::sol() };
    for (flag, used, limit, unit, span) in [
        ("daily", budget.spent, limits.daily, &asset, "24 hours"),
        ("daily-count", budget.payments_made, limits.daily_count, &payments, "24 hours"),
        ("total", header.ring.spent, limits.total, &asset, "its life"),
    ] {
        if limit != Limits::NONE && u128::from(used) * 100 >= u128::from(limit) * NEARLY_USED {
            let (used, limit) = (unit.decimal(used), unit.show(limit));
            add(
                "budget.low",
                flag,
                format!("the agent has used {used} of its {limit} for {span}"),
                format!(
                    "if that is as meant, the owner can raise it with `purser policy set --{flag} N --policy {address}`"
                ),
            );
        }
    }

    let funds = accounts.funds(header);
    let for_a_day = limits.daily.min(limits.total.saturating_sub(header.ring.spent));
    if funds < for_a_day {
        let (funds, for_a_day) = (asset.show(funds), asset.show(for_a_day));
        add(
            "vault.low",
            "funds",
            format!(
                "the vault holds {funds}, less than the {for_a_day} that the agent may pay in a day"
            ),
            format!("`purser deposit AMOUNT --policy {address}`"),
        );
    }

    let fees =
        limits.daily_count.saturating_mul(Quote::BASE_FEE.saturating_add(node.max_priority_fee));
    let (float, needed) = (accounts.lamports(&agent), fees.saturating_add(accounts.moment.rent(0)));
    if float < needed {
        let (sol, top_up) = (Asset::sol(), needed.max(DEFAULT_FLOAT));
        add(
            "float.low",
            "float",
            format!(
                "the agent holds {}, and a day's fees can need {}",
                sol.show(float),
                sol.show(needed)
            ),
            format!("`purser deposit {} --float --policy {address}`", sol.decimal(top_up)),
        );
    }
    all
}
