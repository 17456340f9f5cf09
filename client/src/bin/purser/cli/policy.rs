//! `policy` and `budget`.

use super::authority::Authority;
use super::context::{Place, address};
use super::output::{self, Line, Report};
use super::settings::Settings;
use super::{Context, examples, init};
use clap::Subcommand;
use purser_client::admin::Fleet;
use purser_client::chain::{Asset, Budget};
use purser_client::payment::PolicyReport;
use purser_client::{Error, Pubkey, Result};
use serde_json::json;

#[derive(Subcommand)]
pub enum Command {
    /// Show a policy's limits and what is left of them
    #[command(after_help = examples!("policy show", "policy show --policy ADDRESS"))]
    Show(Place),
    /// Show every agent's budget, and the most that the vault can lose in the next 24 hours
    #[command(after_help = examples!("policy list", "policy list --vault ADDRESS"))]
    List(Place),
    /// Give another agent a budget
    #[command(after_help = examples!("policy create --agent ADDRESS --per-tx 0.1 --daily 0.3"))]
    #[command(about = "Give another agent a budget", long_about = None)]
    Create {
        /// The agent's address [default: this profile's, as `init` makes it]
        #[arg(long, value_name = "ADDRESS", value_parser = address)]
        agent: Option<Pubkey>,
        #[command(flatten)]
        init: Box<init::Init>,
    },
    /// Change limits. What was spent still counts
    #[command(after_help = examples!("policy set --daily 0.5", "policy set --per-recipient none --expires 30d"))]
    Set {
        #[command(flatten)]
        authority: Authority,
        #[command(flatten)]
        settings: Box<Settings>,
    },
    /// End a policy for good, and credit its rent to the vault
    #[command(after_help = examples!("policy close --policy ADDRESS"))]
    Close(Authority),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Show(place) => show(context, place).await,
            Self::List(place) => list(context, place).await,
            Self::Create { agent: Some(agent), init } => init.run_for(context, agent).await,
            Self::Create { agent: None, init } => init.run(context).await,
            Self::Set { authority, settings } => {
                if *settings == Settings::default() {
                    return Err(Error::usage("Nothing to change was given")
                        .hint("`purser policy set --help` lists the limits"));
                }
                let (changes, session) = (settings.changes()?, authority.open(context)?);
                session
                    .run(
                        session
                            .admin()
                            .set_policy(&authority.place.target(context)?, &changes)
                            .await?,
                    )
                    .await
            }
            Self::Close(authority) => {
                let session = authority.open(context)?;
                session
                    .run(session.admin().close_policy(&authority.place.target(context)?).await?)
                    .await
            }
        }
    }
}

pub async fn budget(context: &Context) -> Result<Report> {
    let report = context.home.agent()?.budget().await?;
    Ok(Report::new(&report, output::table(budget_rows(&report))))
}

async fn show(context: &Context, place: Place) -> Result<Report> {
    let (chain, target) = (context.home.chain()?, place.target(context)?);
    let agent = chain.snapshot(&target, &[]).await?.policy.header().agent;
    let snapshot = chain.snapshot(&target, &[agent]).await?;
    let report = PolicyReport::new(&snapshot.policy, &snapshot.vault, &snapshot.accounts);
    let facts = [
        ("policy", Some(report.policy.clone())),
        ("vault", Some(report.vault.clone())),
        ("owner", Some(report.owner.clone())),
        ("agent", Some(report.agent.clone())),
        ("mint", report.mint.clone()),
        ("aliases", Some(report.aliases.join(", ")).filter(|aliases| !aliases.is_empty())),
        ("recipients", Some(report.recipients.to_string())),
        ("refunds", report.refunds.then(|| "yes".into())),
        ("revision", Some(report.revision.to_string())),
    ];
    Ok(Report::new(&report, output::table(rows(facts).chain(budget_rows(&report)))))
}

fn budget_rows(report: &PolicyReport) -> impl Iterator<Item = [String; 2]> + use<> {
    let amount = |amount: &String| format!("{amount} {}", report.asset);
    let frees = report.frees_at.as_ref().map(|at| format!(", more from {at}")).unwrap_or_default();
    rows([
        ("state", Some(report.state.into())),
        (
            "remaining",
            Some(format!(
                "{} of {} in any 24 hours{frees}",
                amount(&report.remaining),
                amount(&report.daily)
            )),
        ),
        ("payments left", Some(format!("{} of {}", report.payments_left, report.daily_count))),
        ("per payment", Some(amount(&report.per_tx))),
        ("per recipient", report.per_recipient.as_ref().map(amount)),
        (
            "lifetime",
            report
                .total
                .as_ref()
                .map(|total| format!("{} of {} spent", report.total_spent, amount(total))),
        ),
        ("approval above", report.approval_above.as_ref().map(amount)),
        ("step", Some(amount(&report.step))),
        ("expires", report.expires_at.clone()),
        ("vault holds", Some(amount(&report.vault_balance))),
        ("agent's float", Some(format!("{} SOL", report.float))),
    ])
}

fn rows<const N: usize>(
    facts: [(&'static str, Option<String>); N],
) -> impl Iterator<Item = [String; 2]> {
    facts.into_iter().filter_map(|(name, value)| Some([name.into(), value?]))
}

async fn list(context: &Context, place: Place) -> Result<Report> {
    let chain = context.home.chain()?;
    let vault = place.vault(context, &chain, context.own_vault(&chain)?).await?;
    let fleet = Fleet::read(&chain, &vault).await?;
    let (reports, exposure) = (fleet.reports(), fleet.exposure());

    let row = |(policy, report): (&purser_client::chain::PolicyData, &PolicyReport)| {
        let left = Budget::of(policy.read(), fleet.accounts.moment.unix_timestamp).remaining;
        let left = format!(
            "{} {} of {} {}",
            bar(left, policy.header().limits.daily),
            report.remaining,
            report.daily,
            report.asset
        );
        [report.policy.clone(), report.agent.clone(), report.state.into(), left]
    };
    let heading = ["policy", "agent", "state", "remaining"].map(String::from);
    let mut lines =
        output::table([heading].into_iter().chain(fleet.policies.iter().zip(&reports).map(row)));
    let most: Vec<_> = exposure.iter().map(|(asset, most)| asset.show(*most)).collect();
    let most = if most.is_empty() { "nothing".into() } else { most.join(" and ") };
    lines.push(Line::heading(format!("In the next 24 hours the agents can pay at most {most}.")));

    let at_risk = |(asset, most): &(Asset, u64)| json!({ "asset": asset.symbol, "mint": asset.mint().map(|mint| mint.to_string()), "amount": asset.decimal(*most) });
    let value = json!({ "vault": vault.to_string(), "policies": reports, "at_risk": exposure.iter().map(at_risk).collect::<Vec<_>>() });
    Ok(Report::new(&value, lines))
}

fn bar(left: u64, whole: u64) -> String {
    const WIDTH: usize = 10;
    let full = (u128::from(left) * WIDTH as u128).div_ceil(whole.max(1).into()) as usize;
    "█".repeat(full) + &"░".repeat(WIDTH.saturating_sub(full))
}
