//! `order`.

use super::authority::{Authority, Vouched};
use super::context::{Place, address};
use super::output::{self, Report};
use super::settings::flag;
use super::{Context, examples};
use clap::Subcommand;
use purser_client::admin::{NewOrder, parse_order_status};
use purser_client::payment::OrderReport;
use purser_client::program::state::OrderStatus;
use purser_client::{Pubkey, Result};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Command {
    /// Record an order, or correct one that is not refunded
    #[command(after_help = examples!(
        "order record 1001 --customer ADDRESS --paid 80 --status delivered --keypair attester.json",
        "order record 1001 --status cancelled --keypair attester.json"
    ))]
    Record {
        /// The order number. Only its hash goes on chain
        id: String,
        /// The wallet that a refund goes to
        #[arg(long, value_name = "ADDRESS", value_parser = address)]
        customer: Option<Pubkey>,
        /// What the customer paid
        #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
        paid: Option<String>,
        /// paid, delivered, cancelled or refunded. Only a delivered order can be refunded
        #[arg(long, value_parser = parse_order_status)]
        status: OrderStatus,
        /// SOL, or a token's mint or symbol [default: the policy's asset]
        #[arg(long)]
        mint: Option<String>,
        #[command(flatten)]
        vouched: Vouched,
        #[command(flatten)]
        authority: Authority,
    },
    /// Record every row of a file with the columns order, customer, paid and status
    #[command(after_help = examples!("order import orders.csv --keypair attester.json"))]
    Import {
        /// CSV or JSON Lines
        file: PathBuf,
        /// SOL, or a token's mint or symbol [default: the policy's asset]
        #[arg(long)]
        mint: Option<String>,
        #[command(flatten)]
        vouched: Vouched,
        #[command(flatten)]
        authority: Authority,
    },
    /// Show an order as the chain records it
    #[command(after_help = examples!("order show 1001"))]
    Show {
        /// The order number
        id: String,
        #[command(flatten)]
        place: Place,
    },
    /// Close an order that was not refunded, and credit its rent to the vault. An import can then record it again
    #[command(after_help = examples!("order close 1001 --keypair attester.json"))]
    Close {
        /// The order number
        id: String,
        #[command(flatten)]
        authority: Authority,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (orders, mint, vouched, authority) = match self {
            Self::Record { id, customer, paid, status, mint, vouched, authority } => (
                vec![NewOrder {
                    number: id,
                    customer,
                    paid: flag("paid", &paid)?,
                    status,
                    asset: None,
                }],
                mint,
                vouched,
                authority,
            ),
            Self::Import { file, mint, vouched, authority } => {
                (NewOrder::read(&file)?, mint, vouched, authority)
            }
            Self::Show { id, place } => return show(context, place, &id).await,
            Self::Close { id, authority } => {
                let session = authority.open(context)?;
                return session
                    .run(session.admin().close_order(&session.vault().await?, &id).await?)
                    .await;
            }
        };
        let session = authority.open(context)?;
        let (vault, asset) = session.vault_and_asset(mint.as_deref()).await?;
        let admin = session.admin().allowing(&vouched.addresses);
        session.run(admin.record_orders(&vault, &asset, &orders).await?).await
    }
}

async fn show(context: &Context, place: Place, number: &str) -> Result<Report> {
    let chain = context.home.chain()?;
    let vault = place.vault(context, &chain, context.own_vault(&chain)?).await?;
    // Only for its symbol: the order says which asset it is in.
    let usual = place.asset(context, &chain, &vault, None).await.ok();
    let order = OrderReport::read(&chain, &vault, number, usual.as_ref()).await?;
    let rows = [
        ("order", order.order.clone()),
        ("status", order.status.into()),
        ("customer", order.customer.clone()),
        ("paid", format!("{} {}", order.paid, order.asset)),
        ("refunded", format!("{} {}", order.refunded, order.asset)),
    ];
    Ok(Report::new(&order, output::table(rows.map(|(name, value)| [name.into(), value]))))
}
