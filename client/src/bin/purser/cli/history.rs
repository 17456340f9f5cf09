//! `history`: this agent's journal, or with `--chain` the vault's books.

use super::context::{Place, address};
use super::output::{self, Format, Line, Report};
use super::{Context, examples, payments};
use clap::Args;
use purser_client::books::{Balance, Bookkeeper, Direction, Kind, Period, Row, Statement, When};
use purser_client::text::printable;
use purser_client::{Error, Pubkey, Result};
use serde_json::{Value, json};

const JOURNAL_COLUMNS: &str =
    "id,status,paid_at,recipient,address,amount,asset,note,code,message,signature";
const BOOKS_COLUMNS: &str = "time,kind,direction,amount,asset,balance,recipient,address,policy,\
    sequence,agent,signer,approver,ticket_hash,id,id_hash,note,description,mint,slot,signature";

/// List this agent's payments and refusals, or with --chain close the vault's books
#[derive(Args)]
#[command(after_help = examples!(
    "history",
    "history --limit 500 --output json",
    "history --chain --since 7d",
    "history --chain --since 2030-01-01 --until 2030-02-01 --output csv > january.csv"
))]
pub struct History {
    /// How many to list from the journal, newest first
    #[arg(long, value_name = "N", default_value_t = 50, conflicts_with = "chain")]
    limit: u32,
    /// Read every payment, deposit, withdrawal and change from the chain, with no need of a journal
    #[arg(long)]
    chain: bool,
    /// The period's start: a date in UTC, an RFC 3339 time, or a span back from now such as 30d
    #[arg(long, value_name = "TIME", requires = "chain")]
    since: Option<When>,
    /// The first moment after the period
    #[arg(long, value_name = "TIME", requires = "chain")]
    until: Option<When>,
    /// The vault [default: this profile's]
    #[arg(long, value_name = "ADDRESS", value_parser = address, requires = "chain")]
    vault: Option<Pubkey>,
}

impl History {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let is_csv = context.globals.output == Format::Csv;
        if !self.chain {
            require_own_cluster(context).await?;
            let receipts = context.home.journal()?.history(self.limit)?;
            return match is_csv {
                true => print_csv(JOURNAL_COLUMNS, receipts.iter().map(|each| json!(each))),
                false => Ok(payments::list(&receipts, "The journal is empty.")),
            };
        }

        let statement = self.statement(context).await?;
        let mut value = json!(statement);
        if !statement.complete {
            let (code, hint) =
                ("BOOKS_INCOMPLETE", "run it again with a --url that has full history");
            let message = "The node's history lacks some of this period, as the gap entries say";
            output::say([Line::bad("Error: ", output::sentence(message, code)), Line::hint(hint)]);
            [value["code"], value["message"], value["hint"]] =
                [code, message, hint].map(Value::from);
        }
        let report = match is_csv {
            true => print_csv(BOOKS_COLUMNS, with_balances(&statement))?,
            false => Report::new(&value, lines(&statement)),
        };
        Ok(report.exiting((!statement.complete).into()))
    }

    async fn statement(&self, context: &Context) -> Result<Statement> {
        let chain = context.home.chain()?;
        let place = Place { policy: None, vault: self.vault };
        let vault = place.vault(context, &chain, context.own_vault(&chain)?).await?;
        let mut bookkeeper = Bookkeeper::open(&context.home, &chain, vault).await?;
        bookkeeper.statement(Period { since: self.since, until: self.until }, progress()).await
    }
}

/// The journal needs no node, but a `--url` that leads to another cluster must not get its rows.
async fn require_own_cluster(context: &Context) -> Result<()> {
    let config = context.home.config()?;
    if config.url.as_deref() == Some(context.home.node(&config)?.url.expose()) {
        return Ok(());
    }
    context.home.chain()?.rule_out_wrong_cluster().await
}

/// Draws how many transactions have been fetched, until it is dropped.
pub fn progress() -> impl Fn(usize, usize) {
    let bar = output::progress_bar(0);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

fn lines(statement: &Statement) -> Vec<Line> {
    let entry = |row: &Row| {
        let sign = if row.direction == Some(Direction::In) { '+' } else { '-' };
        let money = row.amount.as_ref().zip(row.asset.as_ref());
        let number = row.sequence.map(|sequence| format!(" {sequence}")).unwrap_or_default();
        let kind = if row.kind == Kind::Gap { "GAP".into() } else { row.kind.to_string() };
        let approver = row.approver.as_ref().map(|approver| format!(", approved by {approver}"));
        let note = row.note.as_ref().map(|note| format!(" \"{note}\""));
        let more = row.sequence.and(approver).into_iter().chain(note).collect::<String>();
        [
            row.time.clone(),
            kind + &number,
            money.map(|(amount, asset)| format!("{sign}{amount} {asset}")).unwrap_or_default(),
            format!("{}{more}", row.description),
        ]
    };
    let balance = |Balance { asset, opening, came_in, went_out, closing, .. }: &Balance| {
        [asset, opening, came_in, went_out, closing].map(String::clone)
    };
    let heading = ["asset", "opening", "in", "out", "closing"].map(String::from);
    let mut lines = output::table(statement.entries.iter().map(entry));
    lines.extend((!lines.is_empty()).then(|| "".into()));
    lines
        .extend(output::table([heading].into_iter().chain(statement.balances.iter().map(balance))));
    lines
}

/// The entries between an opening and a closing row for each asset.
fn with_balances(statement: &Statement) -> impl Iterator<Item = Value> {
    let row = |kind: &str, time: &Option<String>, of: &Balance, balance: &str| json!({ "time": time, "kind": kind, "asset": of.asset, "mint": of.mint, "balance": balance });
    let balances = statement.balances.iter();
    let opening = balances.clone().map(move |of| row("opening", &statement.since, of, &of.opening));
    let closing = balances.map(move |of| row("closing", &statement.until, of, &of.closing));
    opening.chain(statement.entries.iter().map(|entry| json!(entry))).chain(closing)
}

fn print_csv(columns: &str, rows: impl Iterator<Item = Value>) -> Result<Report> {
    let write = || -> Result<_, Box<dyn std::error::Error>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(columns.split(','))?;
        for row in rows {
            csv.write_record(columns.split(',').map(|column| cell(&row[column])))?;
        }
        Ok(csv.into_inner()?)
    };
    output::write_raw(&write().map_err(|error| Error::failed("FILE", error.to_string()))?);
    Ok(Report::silent())
}

/// A spreadsheet runs a cell that starts with one of these signs, unless an apostrophe comes first.
/// A tab or carriage return is spelled out, like every control character.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => {
            let text = printable(text);
            let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
            if text.trim_start().starts_with(signs) { format!("'{text}") } else { text.into() }
        }
        other => other.to_string(),
    }
}
