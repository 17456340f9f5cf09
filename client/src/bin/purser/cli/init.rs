//! `init` and `policy create`.

use super::authority::{Authority, Outcome, Session, Status, Vouched};
use super::output::{self, Line, Report};
use super::settings::{Settings, flag};
use super::{Context, examples};
use clap::Args;
use purser_client::admin::{DEFAULT_FLOAT, KeyRecord, PolicySetup, parse_recipient};
use purser_client::chain::{Asset, Target};
use purser_client::home::{Setup, keys};
use purser_client::payment::Options;
use purser_client::secret::quoted_unless_secret;
use purser_client::{Error, Pubkey, Result, Signer};
use serde_json::json;

/// Set up a vault, a policy and this machine's agent. Run again, it finishes what is missing
///
/// With --policy and no limits, it sets up an agent's own host, which needs no owner key.
#[derive(Args)]
#[command(after_help = examples!(
    "init --keypair owner.json --per-tx 0.1 --daily 0.3 --recipient ada=ADDRESS --deposit 1",
    "init --keypair owner.json --mint USDC --per-tx 500 --daily 500 --step 0.01 --approval-above 200 --refunds",
    "init --policy ADDRESS"
))]
pub struct Init {
    #[command(flatten)]
    authority: Authority,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Args, Default, PartialEq)]
struct Terms {
    /// An approved recipient. Names are public
    #[arg(long, value_name = "NAME=ADDRESS")]
    recipient: Vec<String>,
    /// Pay this into the vault as the policy is made
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    deposit: Option<String>,
    /// Pay in this token: a mint's address, or USDC, USDT or PYUSD where the cluster has them [default: SOL]
    #[arg(long)]
    mint: Option<String>,
    /// What to call the token
    #[arg(long)]
    symbol: Option<String>,
    /// The SOL that the agent gets for fees [default: 0.02]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    float: Option<String>,
    #[command(flatten)]
    vouched: Vouched,
    #[command(flatten)]
    settings: Settings,
}

impl Init {
    pub async fn run(self, context: &Context) -> Result<Report> {
        if let Some(policy) = self.authority.place.policy {
            if self.terms != Terms::default() {
                return Err(Error::usage("`init --policy` joins a policy as it is").hint(format!(
                    "the owner changes it with `purser policy set --policy {policy}`"
                )));
            }
            return join(context, Target { policy, vault: self.authority.place.vault, mint: None })
                .await;
        }
        let mut setup = self.terms.setup(Pubkey::default())?;
        let session = self.authority.open_on(context, context.home.chain_afresh()?)?;
        let remembered = remembered(context, &session).await?;
        setup.agent = keys::read_or_create(&context.home.agent_key_path())?.pubkey();

        let vault = self
            .authority
            .place
            .vault
            .or(remembered.map(|old| old.vault))
            .unwrap_or(session.admin().own_vault());
        let admin = session.admin().allowing(&self.terms.vouched.addresses);
        let (plan, place) = admin.set_up(&vault, &setup).await?;
        if let Some(old) = remembered.filter(|old| old.policy != place.policy) {
            require_closed(&session, &old).await?;
        }
        let outcome = session.carry_out(&plan).await?;
        if outcome.status != Status::Declined {
            let remembered = context.home.remember(session.chain.node(), place);
            remembered.map_err(|error| outcome.unfinished(error))?;
        }
        if outcome.status == Status::Unchanged {
            read_history(context).await;
        }
        Ok(report(outcome, &place, &setup.agent))
    }

    /// Makes a policy for an agent on another host, and leaves this profile as it is.
    pub async fn run_for(self, context: &Context, agent: Pubkey) -> Result<Report> {
        let (setup, session) = (self.terms.setup(agent)?, self.authority.open(context)?);
        let admin = session.admin().allowing(&self.terms.vouched.addresses);
        let (mut plan, place) = admin.set_up(&session.vault().await?, &setup).await?;
        // Even with a new vault, since the agent is a key that was not made here.
        plan.weighty = true;
        let outcome = session.carry_out(&plan).await?;
        if outcome.status != Status::Declined {
            // Not a hint, which would gain this machine's profile.
            let (policy, program) = (place.policy, session.chain.program_id());
            output::say([format!(
                "On the agent's host, run `purser init --policy {policy} --program-id {program} --url URL`."
            )]);
        }
        Ok(report(outcome, &place, &agent))
    }
}

impl Terms {
    fn setup(&self, agent: Pubkey) -> Result<PolicySetup> {
        if self.settings.per_tx.is_none() || self.settings.daily.is_none() {
            return Err(Error::usage("A policy needs both --per-tx and --daily")
                .hint("no limit is ever assumed; try --per-tx 0.1 --daily 0.3"));
        }
        let recipient = |text: &String| {
            let (name, address) = text.rsplit_once('=').ok_or_else(|| {
                Error::usage(format!(
                    "--recipient takes NAME=ADDRESS, not {}",
                    quoted_unless_secret(text)
                ))
            })?;
            parse_recipient(name, address)
        };
        Ok(PolicySetup {
            agent,
            settings: self.settings.changes()?,
            mint: self.mint.clone(),
            symbol: self.symbol.clone(),
            recipients: self.recipient.iter().map(recipient).collect::<Result<_>>()?,
            deposit: flag("deposit", &self.deposit)?,
            float: flag("float", &self.float)?
                .map_or(Ok(DEFAULT_FLOAT), |float| Asset::sol().base_units(&float))?,
        })
    }
}

/// The profile's setup, if it is on this cluster and deployment.
async fn remembered(context: &Context, session: &Session<'_>) -> Result<Option<Setup>> {
    let (config, genesis) = (context.home.config()?, session.chain.check_cluster().await?);
    let is_here = |setup: &Setup| {
        setup.genesis == genesis && config.program_id == Some(session.chain.program_id())
    };
    if let Some(old) = config.setup.filter(|setup| !is_here(setup)) {
        output::say([format!(
            "This profile's policy {} is on another cluster or deployment. Starting afresh here.",
            old.policy
        )]);
    }
    Ok(config.setup.filter(is_here))
}

/// A profile whose key was lost or rotated away must not quietly gain a second budget and deposit.
async fn require_closed(session: &Session<'_>, old: &Setup) -> Result<()> {
    if session.chain.read(&[old.policy]).await?.policy(&old.policy)?.is_none() {
        return Ok(());
    }
    Err(Error::failed("POLICY_EXISTS", format!("This profile already has the policy {}, and this would make a second", old.policy))
        .hint("`purser agent rotate` gives that policy a new key, and --profile NAME makes room for another agent"))
}

async fn join(context: &Context, target: Target) -> Result<Report> {
    let (chain, policy) = (context.home.chain_afresh()?, target.policy);
    let snapshot = chain.snapshot(&target, &[]).await?;
    let (header, key_path) = (snapshot.policy.header(), context.home.agent_key_path());
    let is_new = !key_path.exists();
    let agent = keys::read_or_create(&key_path)?.pubkey();
    let is_agent = header.agent == agent;
    let renew = format!(
        "move {} away and run this again for a new key; where the owner's key is at hand, `purser agent rotate` makes one",
        key_path.display()
    );
    if !is_new
        && !is_agent
        && KeyRecord::read(&chain, &snapshot.policy, &agent).await? == KeyRecord::Retired
    {
        let message = format!("This profile's key, {agent}, is no longer this policy's agent");
        return Err(Error::refused("KEY_RETIRED", message).hint(renew));
    }
    let place =
        Setup { genesis: chain.genesis().await?, vault: header.vault, policy, mint: header.mint() };
    context.home.remember(chain.node(), place)?;
    if header.ring.forgotten() > 0 {
        read_history(context).await;
    }

    let mut lines = vec![Line::good("Done: ", "this profile uses the policy")];
    if !is_agent {
        // A node's history can have holes, so it never clears a key that was here already.
        let advice = if is_new {
            format!("The owner must run `purser agent rotate {agent} --policy {policy}`.")
        } else {
            format!("Its key is not the policy's agent, and may be one that was replaced: {renew}.")
        };
        lines.push(Line::warning("It cannot pay yet. ", advice));
    }
    let value = json!({ "status": Status::Done, "is_agent": is_agent });
    Ok(report(Outcome { status: Status::Done, value, lines }, &place, &agent))
}

/// For a policy that has paid before, so that no payment has to wait for it.
async fn read_history(context: &Context) {
    let read = async { context.home.agent()?.read_history(Options::default().timeout).await };
    if read.await != Ok(true) {
        output::say([Line::warning(
            "Not all of the policy's earlier payments could be read. ",
            "Until `purser reconcile` has read them, from a node with full history, a new id needs --new.",
        )]);
    }
}

fn report(mut outcome: Outcome, place: &Setup, agent: &Pubkey) -> Report {
    let addresses = [("vault", &place.vault), ("policy", &place.policy), ("agent", agent)];
    let table =
        output::table(addresses.map(|(name, address)| [name.to_owned(), address.to_string()]));
    match outcome.status {
        Status::Declined => return outcome.report(),
        // Unsigned messages stand alone on stdout, so that they can be piped.
        Status::Unsigned => output::say(table),
        Status::Done | Status::Unchanged => outcome.lines.extend(table),
    }
    for (name, address) in addresses {
        outcome.value[name] = json!(address.to_string());
    }
    outcome.report()
}
