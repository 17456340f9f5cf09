//! Refusals in words: the rule, the figures, and what to do or when to try again.

use super::doubt::Doubt;
use super::journal::{Paid, Row, State};
use super::{Id, Refusal, Terms};
use crate::chain::{Asset, Snapshot, timestamp};
use crate::text::quoted;
use crate::{Error, Pubkey};
use purser::errors::PurserError::{self, *};
use purser::rules::{
    Request,
    assets::{MintFault, mint_fault},
};
use purser::state::{Order, OrderStatus};

pub(super) const EXPIRED: &str = "EXPIRED";
/// The code of a sentence's reading that only a person can agree to.
pub const NEEDS_A_PERSON: &str = "NEEDS_A_PERSON";
pub(super) const DUPLICATE_OF: &str = "duplicate_of";
const HOW_TO_APPROVE: &str = "an approver runs `purser approve PROPOSAL --ticket T`; then ask again, or run `purser reconcile`";

/// Puts one of the program's refusals in words. `reserved` is what is counted but has not landed.
pub(super) fn explain(
    error: PurserError,
    snapshot: &Snapshot,
    terms: &Terms,
    accounts: &purser::accounts::Spend,
    request: &Request,
    reserved: u64,
) -> Refusal {
    let (asset, policy, budget) = (&snapshot.asset, snapshot.policy.header(), snapshot.budget());
    let (limits, name, amount) = (policy.limits, &terms.name, asset.show(terms.amount));
    let received = snapshot.window().received(&terms.recipient).amount;
    let order =
        accounts.order.and_then(|address| snapshot.accounts.decode::<Order>(&address).ok()?);
    // The owner pastes these on a machine whose own profile may be another agent's.
    let command = |words: &str| format!("`purser {words} --policy {}`", accounts.policy);
    let raise = |flag: &str, to: String| {
        format!("the owner can raise it with {}", command(&format!("policy set --{flag} {to}")))
    };
    let over = |what: &str, limit: u64, used: u64| {
        let in_flight = if reserved > 0 {
            format!(", counting {} in flight", asset.show(reserved))
        } else {
            String::new()
        };
        let left = asset.show(limit.saturating_sub(used));
        format!("{amount} is over the {left} left of {what} of {}{in_flight}", asset.show(limit))
    };
    let room_for = |used: u64| asset.decimal(used.saturating_add(terms.amount));

    let (message, hint): (String, String) = match error {
        NotTheAgent if policy.agent == accounts.agent => (
            format!("The agent's key {} holds another role in the vault, so it cannot spend", accounts.agent),
            format!("the owner can take the role away with `purser role remove ROLE {} --vault {}`", accounts.agent, accounts.vault),
        ),
        // This key may have been retired because it was stolen, so nothing here advises trusting it.
        NotTheAgent => (
            format!("This key, {}, is not the policy's agent, {}", accounts.agent, policy.agent),
            "to finish a change of key, or to make a new one, the owner runs `purser agent rotate` on this machine".into(),
        ),
        Paused if snapshot.vault.is_paused() => ("The vault is paused".into(), format!("the owner can run `purser resume --vault {}`", accounts.vault)),
        Paused => ("This policy is paused".into(), format!("the owner can run {}", command("resume"))),
        PolicyExpired => (
            format!("This policy expired at {}", timestamp(limits.expires_at)),
            format!("the owner can extend it with {}", command("policy set --expires TIME")),
        ),
        AmountInvalid => ("The amount is zero".into(), "ask for an amount above zero".into()),
        AmountPrecision => (
            format!("{amount} is not a multiple of this policy's step of {}", asset.show(limits.step)),
            "nothing is rounded: ask for a multiple".into(),
        ),
        RecipientNotApproved | OrderNotRefundable if terms.id.is_refund() && !policy.allows_refunds() => {
            ("This policy may not refund orders".into(), format!("the owner can allow it with {}", command("policy set --refunds")))
        }
        RecipientNotApproved => (
            format!("{} is not an approved recipient", quoted(name)),
            format!("`purser recipient list` shows who is, and the owner can run {}", command("recipient add NAME ADDRESS")),
        ),
        OrderAlreadyRefunded => ("This order was already refunded".into(), "an order is refunded at most once".into()),
        OrderNotRefundable => (order_fault(order.as_ref()), "`purser order show ORDER` gives the order as recorded".into()),
        AmountExceedsOrder => {
            let paid = asset.show(order.map_or(0, |order| order.terms.paid));
            (format!("{amount} is more than the {paid} paid for this order"), format!("refund at most {paid}"))
        }
        PerTxLimit => (
            format!("{amount} is over this agent's limit of {} a payment", asset.show(limits.per_tx)),
            raise("per-tx", room_for(0)),
        ),
        DailyLimit => (
            format!("This agent has used all {} of its payments for 24 hours", limits.daily_count),
            raise("daily-count", "N".into()),
        ),
        DailyAmountLimit => (over("this agent's 24-hour limit", limits.daily, budget.spent), raise("daily", room_for(budget.spent))),
        RecipientLimit => (
            over(&format!("{name}'s 24-hour limit"), limits.per_recipient, received),
            raise("per-recipient", room_for(received)),
        ),
        TotalLimit => (
            over("this agent's lifetime limit", limits.total, policy.ring.spent),
            raise("total", room_for(policy.ring.spent)),
        ),
        AssetUnsupported => (asset_fault(snapshot), format!("the owner can still run {}, if the issuer lets it", command("withdraw all"))),
        RecipientCannotReceive if asset.token.is_none() => {
            (format!("{name} is a program's account, not a wallet"), "ask the recipient for a wallet's address".into())
        }
        RecipientCannotReceive => (
            format!(
                "The token account of {name}, {}, is missing, frozen, no longer theirs or closed to plain transfers",
                accounts.destination
            ),
            "adding the recipient or recording the order again creates a missing one; the rest is the recipient's to mend".into(),
        ),
        InsufficientFunds => (
            format!("{amount} is more than the {} that the vault can pay out", asset.show(snapshot.funds())),
            format!("the owner can run {}", command("deposit AMOUNT")),
        ),
        BelowRentMinimum => {
            let space = snapshot.accounts.get(&terms.recipient).map_or(0, |account| account.data().len());
            let rent = snapshot.accounts.moment.rent(space);
            (
                format!("{amount} would leave {name} under the {} ({rent} lamports) that an account needs", asset.show(rent)),
                "pay at least that much the first time".into(),
            )
        }
        ApprovalRequired => (
            format!(
                "{amount} takes {name} to {} in 24 hours, over the approval threshold of {}",
                asset.show(received.saturating_add(terms.amount)),
                asset.show(limits.approval_above)
            ),
            HOW_TO_APPROVE.into(),
        ),
        other => return Error::from(other).into(),
    };
    Refusal {
        reason: Error::ruled(error, message).hint(hint),
        retry_at: retry_at(error, snapshot, accounts, request),
    }
}

/// The first moment at which enough has left the window, found by asking `decide` itself.
fn retry_at(
    error: PurserError,
    snapshot: &Snapshot,
    accounts: &purser::accounts::Spend,
    request: &Request,
) -> Option<i64> {
    let is_windowed = |error| matches!(error, DailyLimit | DailyAmountLimit | RecipientLimit);
    let mut times: Vec<i64> = is_windowed(error)
        .then(|| snapshot.window().iter().map(|entry| entry.expires_at()).collect())?;
    times.dedup();
    let decide = |at| snapshot.decide(accounts, request, at);
    let at = *times.get(times.partition_point(|&at| decide(at).is_err_and(is_windowed)))?;
    (!matches!(decide(at), Err(PolicyExpired | TotalLimit))).then_some(at)
}

fn order_fault(order: Option<&Order>) -> String {
    match order.map(|order| order.terms.status) {
        None => "This order is no longer recorded",
        Some(OrderStatus::Paid) => "This order is not delivered yet",
        Some(OrderStatus::Cancelled) => "This order was cancelled",
        Some(_) => "This order was paid in another asset than this policy's",
    }
    .into()
}

fn asset_fault(snapshot: &Snapshot) -> String {
    let mint = snapshot.asset.mint().and_then(|mint| snapshot.accounts.get(&mint));
    let fault = mint.map_or(Some(MintFault::Unreadable), |mint| {
        mint_fault(mint.data(), snapshot.accounts.moment.epoch)
    });
    let why =
        fault.map_or("its issuer has frozen the vault's account", crate::chain::describe_fault);
    format!("An agent cannot pay in {}: {why}", snapshot.asset.symbol)
}

pub(super) fn paid_otherwise(snapshot: &Snapshot, terms: &Terms, paid: &Paid) -> Error {
    let what = format!(
        "{} at {}",
        snapshot.policy.payment(&paid.recipient, paid.amount),
        timestamp(paid.at)
    );
    if terms.id.is_refund() {
        return Error::ruled(
            OrderAlreadyRefunded,
            format!("This order was already refunded: {what}"),
        );
    }
    Error::ruled(IdConflict, format!("The id \"{}\" already paid {what}", terms.id))
        .hint("give each payment its own id")
}

pub(super) fn in_use(snapshot: &Snapshot, row: &Row) -> Error {
    let (id, what) =
        (&row.terms.id, snapshot.policy.payment(&row.terms.recipient, row.terms.amount));
    let (state, hint) = match row.state {
        State::Waiting => (
            "waits for approval",
            "give each payment its own id, or drop that one with `purser cancel ID`",
        ),
        _ => ("is under way", "give each payment its own id"),
    };
    Error::ruled(
        IdConflict,
        format!("The id \"{id}\" belongs to a payment of {what}, which {state}"),
    )
    .hint(hint)
}

/// For a request like an open or paid one of the journal's.
pub(super) fn like_row(snapshot: &Snapshot, row: &Row) -> Error {
    let state = match (row.paid, row.state) {
        (Some(paid), _) => return like_paid(snapshot, &row.terms, paid.at, Some(&row.terms.id)),
        (None, State::Waiting) => "already waits for approval",
        (None, _) => "is already under way",
    };
    possible_duplicate(snapshot, &row.terms, state, Some(&row.terms.id))
}

pub(super) fn like_paid(snapshot: &Snapshot, terms: &Terms, at: i64, id: Option<&Id>) -> Error {
    possible_duplicate(snapshot, terms, &format!("was already paid at {}", timestamp(at)), id)
}

fn possible_duplicate(snapshot: &Snapshot, terms: &Terms, state: &str, id: Option<&Id>) -> Error {
    let what = snapshot.policy.payment(&terms.recipient, terms.amount);
    let under =
        id.map_or_else(|| " from another machine".into(), |id| format!(" under the id \"{id}\""));
    let error = Error::refused("POSSIBLE_DUPLICATE", format!("{what} {state}{under}"))
        .hint("if a second payment is meant, pass --again");
    id.into_iter().fold(error, |error, id| error.fact(DUPLICATE_OF, id))
}

pub(super) fn id_unknown(id: &Id) -> Error {
    history_incomplete(&format!("the id \"{id}\" was"))
}

pub(super) fn history_incomplete(subject: &str) -> Error {
    let message = format!(
        "This node's history is too short, has a gap or is not all read yet, so nothing shows whether {subject} paid before"
    );
    Error::refused("HISTORY_INCOMPLETE", message).hint(
        "run `purser reconcile`, which reads all of it, or use a --url with full history. Pass --new if the id was never used",
    )
}

pub(super) fn needs_a_person(doubt: Doubt) -> Error {
    let (message, hint) = match doubt {
        Doubt::ReadByModel => {
            ("Only a model could read this sentence", "pay with --to and --amount")
        }
        Doubt::NoUnit => (
            "The number has no unit, and a shell turns \"$45\" into 5",
            "write the unit, and put the sentence in single quotes",
        ),
    };
    Error::refused(NEEDS_A_PERSON, message)
        .hint(format!("{hint}, or have a person say yes at a terminal, which --yes does not"))
}

pub(super) fn approved() -> Error {
    Error::refused("APPROVED", "The payment has been approved, and is not paid yet")
        .hint("ask again, or run `purser reconcile`")
}

pub(super) fn approval_ended() -> Error {
    Error::ruled(
        ApprovalRequired,
        "The payment's approval expired or was revoked before it was paid",
    )
    .hint(HOW_TO_APPROVE)
}

pub(super) fn float_empty(agent: &Pubkey, policy: &Pubkey, float: u64, needed: u64) -> Error {
    let (float, needed) = (Asset::sol().show(float), Asset::sol().show(needed));
    Error::refused(
        "FLOAT_EMPTY",
        format!("The agent holds {float} and needs {needed} for its fee and rent"),
    )
    .hint(format!(
        "send SOL to {agent}, for instance with `purser deposit 0.02 --float --policy {policy}`"
    ))
}

pub(super) fn superseded() -> Error {
    Error::ruled(IdConflict, "A request with other terms took this id")
}

pub(super) fn never_signed() -> Error {
    Error::refused(EXPIRED, "The process that reserved this payment never signed it")
        .hint("asking again is safe")
}

pub(super) fn expired() -> Error {
    Error::refused(EXPIRED, "The transaction expired without landing").hint("asking again is safe")
}

pub(super) fn declined() -> Error {
    Error::refused("DECLINED", "The payment was not confirmed")
}
