//! `pay` and `refund`.

use super::context::ask_a_person;
use super::output::{self, Format, Line, Report};
use super::payments::{self, payment};
use super::{Context, batch, examples};
use clap::{ArgGroup, Args};
use purser_client::intent::Intent;
use purser_client::payment::{Ask, NEEDS_A_PERSON, Options, Receipt, Status, Step};
use purser_client::{Error, Result, home::read_text};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Pay an approved recipient, as the agent
#[derive(Args)]
#[command(group(ArgGroup::new("request").required(true).args(["text", "to", "from_json", "batch"])))]
#[command(after_help = examples!(
    "pay 'send 0.05 SOL to ada for lunch'",
    "pay --to ada --amount 0.05 --id inv-7 --yes",
    "pay --from-json request.json --dry-run",
    "pay --batch payroll.csv --id 2030-05"
))]
pub struct Pay {
    /// The payment in a sentence, in single quotes. - reads it from standard input
    text: Option<String>,
    /// The recipient's name or address
    #[arg(long, value_name = "NAME", requires = "amount")]
    to: Option<String>,
    /// In whole units of the policy's asset
    #[arg(long, requires = "to", conflicts_with_all = ["text", "from_json", "batch"], allow_negative_numbers = true)]
    amount: Option<String>,
    /// What it is for. It stays in the journal, off chain
    #[arg(long, requires = "to", conflicts_with_all = ["text", "from_json", "batch"])]
    note: Option<String>,
    /// A JSON object with recipient and amount, and maybe asset, note and id. - is standard input
    #[arg(long, value_name = "FILE")]
    from_json: Option<PathBuf>,
    /// CSV or JSON Lines with the columns recipient and amount, and maybe id and note
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Your name for this payment, or for this run of a batch. One id pays at most once, so a retry is safe
    #[arg(long)]
    id: Option<String>,
    /// A second payment like a recent one is meant
    #[arg(long)]
    again: bool,
    /// Vouch that the id was never paid, where the node's history is too short to show it
    #[arg(long)]
    new: bool,
    #[command(flatten)]
    sending: Sending,
}

/// Refund an order to its customer, as the agent
#[derive(Args)]
#[command(after_help = examples!("refund 1001 --amount 50"))]
pub struct Refund {
    /// The order number
    id: String,
    /// At most what was paid. An order is refunded only once
    #[arg(long, allow_negative_numbers = true)]
    amount: String,
    #[command(flatten)]
    sending: Sending,
}

#[derive(Args)]
struct Sending {
    /// Only say what would happen
    #[arg(long)]
    dry_run: bool,
    /// How long to wait before calling the payment pending
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().timeout.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

impl Sending {
    fn options(&self) -> Options {
        Options {
            dry_run: self.dry_run,
            timeout: Duration::from_secs(self.timeout),
            ..Options::default()
        }
    }
}

impl Pay {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let options =
            Options { id: self.id, again: self.again, new: self.new, ..self.sending.options() };
        if let Some(file) = &self.batch {
            return batch::pay(context, file, &options).await;
        }
        if let Some(text) = &self.text {
            let from_shell = text != "-";
            let text = if from_shell { text } else { &read(Path::new(text))? };
            return pay_sentence(context, text.trim(), &Options { from_shell, ..options }).await;
        }
        let intent = match &self.from_json {
            Some(source) => Intent::from_json(&read(source)?)?,
            None => Intent {
                recipient: self.to.unwrap_or_default(),
                amount: self.amount.unwrap_or_default().parse()?,
                asset: None,
                note: self.note,
                id: None,
            },
        };
        pay(context, Ask::Intent(intent), &options).await
    }
}

impl Refund {
    pub async fn run(self, context: &Context) -> Result<Report> {
        pay(
            context,
            Ask::Refund { order: &self.id, amount: self.amount.parse()? },
            &self.sending.options(),
        )
        .await
    }
}

async fn pay(context: &Context, ask: Ask<'_>, options: &Options) -> Result<Report> {
    let agent = context.paying_agent()?;
    Ok(payments::report(&settle(context, agent.prepare(ask, options).await?, None).await?))
}

/// A reading that may not be what was meant is paid only after a yes at a terminal.
async fn pay_sentence(context: &Context, text: &str, options: &Options) -> Result<Report> {
    let (reader, agent) = (context.home.reader()?, context.paying_agent()?);
    let doubtful = match agent.prepare(Ask::Text(text, &reader), options).await? {
        Step::Done(receipt) if receipt.code.as_deref() == Some(NEEDS_A_PERSON) => *receipt,
        step => return Ok(payments::report(&settle(context, step, Some(text)).await?)),
    };
    if !std::io::stdin().is_terminal() {
        return Ok(payments::report(&doubtful));
    }
    let mut lines = confirmation(&doubtful, Some(text));
    lines.extend(doubtful.message.as_ref().map(|doubt| Line::warning(format!("{doubt}."), "")));
    output::say(lines);
    if !options.dry_run && ask_a_person("Is that what was meant?") != Some(true) {
        return Ok(payments::report(&doubtful));
    }

    // The address that was shown, wherever its name leads by now.
    let Receipt { address, amount, note, read_by, .. } = doubtful;
    let (recipient, amount) = (address.unwrap_or_default(), amount.unwrap_or_default().parse()?);
    let intent = Intent { recipient, amount, asset: None, note, id: None };
    Ok(payments::report(&Receipt { read_by, ..agent.pay(Ask::Intent(intent), options).await? }))
}

async fn settle(context: &Context, step: Step<'_>, sentence: Option<&str>) -> Result<Receipt> {
    let prepared = match step {
        Step::Done(receipt) => return Ok(*receipt),
        Step::Confirm(prepared) => prepared,
    };
    if context.globals.output == Format::Text || !context.globals.yes {
        output::say(confirmation(&prepared.preview(), sentence));
    }
    if context.confirm("Pay it?") { prepared.confirm().await } else { prepared.decline() }
}

fn confirmation(preview: &Receipt, sentence: Option<&str>) -> Vec<Line> {
    let rows = [
        ("as received", sentence.map(str::to_owned)),
        ("address", preview.address.clone()),
        ("note", preview.note.clone()),
        ("id", (preview.status != Status::Declined).then(|| preview.id.clone())),
        ("fee", preview.fee.as_ref().map(|fee| format!("{fee} SOL"))),
        (
            "leaves",
            preview
                .remaining
                .as_ref()
                .map(|left| format!("{left} {} of the budget", preview.asset)),
        ),
    ];
    let mut lines = vec![Line::heading(format!("Pay {}", payment(preview)))];
    lines.extend(output::table(
        rows.into_iter().filter_map(|(name, value)| Some([format!("  {name}"), value?])),
    ));
    if preview.status == Status::Pending {
        lines.push(
            "This payment was sent before and is not settled. Going on cannot pay it twice.".into(),
        );
    }
    lines
}

fn read(source: &Path) -> Result<String> {
    let text = if source == Path::new("-") {
        read_text(std::io::stdin())
    } else {
        std::fs::File::open(source).and_then(read_text)
    };
    text.map_err(|error| Error::file("read", source, error))
}
