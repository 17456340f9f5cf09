//! `pay --batch`.

use super::Context;
use super::output::{self, Format, Line, Report};
use super::payments::{summary, worst};
use purser_client::Result;
use purser_client::payment::{BatchRow, Options, Receipt, Status};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Serialize)]
struct Outcome<'a> {
    /// That of the row that most needs attention.
    status: Status,
    /// What this run set out to pay.
    total: String,
    asset: &'a str,
    /// What --id takes to go on with the rows that have no id of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<&'a str>,
    /// Whether some of that run was paid or asked for before.
    continued: bool,
    counts: BTreeMap<String, usize>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    line: u64,
    #[serde(flatten)]
    receipt: &'a Receipt,
}

pub async fn pay(context: &Context, file: &Path, options: &Options) -> Result<Report> {
    let (rows, agent) = (BatchRow::read(file)?, context.paying_agent()?);
    let batch_file = file.file_name().map(|name| name.display().to_string());
    let batch = agent.plan_batch(&rows, &Options { batch_file, ..options.clone() }).await?;
    let (count, total, asset) = (batch.count(), batch.total(), batch.asset().symbol.clone());
    let (run, continued) = (batch.run().map(str::to_owned), batch.continues_a_run());
    let heading = format!("{count} of {} rows to pay, {total} {asset} in all", rows.len());
    if !options.dry_run && !context.globals.yes && count > 0 {
        output::say(table(&rows, batch.receipts()));
    }
    if context.globals.output == Format::Text || !context.globals.yes {
        output::say([Line::heading(heading)]);
    }

    let receipts = if options.dry_run {
        batch.receipts().to_vec()
    } else if count == 0 || context.confirm("Pay them?") {
        let bar = output::progress_bar(count);
        batch.pay(|done| bar.set_position(done as u64)).await?
    } else {
        batch.decline()?
    };

    let mut counts = BTreeMap::new();
    receipts.iter().for_each(|receipt| *counts.entry(receipt.status.to_string()).or_default() += 1);
    let mut lines = table(&rows, &receipts);
    let tally: Vec<_> = counts
        .iter()
        .map(|(status, count)| format!("{count} {}", status.replace('_', " ")))
        .collect();
    lines.push(Line::heading(tally.join(", ")));
    let status = worst(&receipts);
    let skipped = receipts.iter().any(|receipt| receipt.status == Status::AlreadyPaid);
    let hint = match (status.exit_code(), &run) {
        (1.., _) if status != Status::Declined => {
            Some("running the same command again pays only what is missing")
        }
        (_, Some(_)) if skipped && continued => Some(
            "to pay the same rows once more, as next month's payroll, pass --id with a new name",
        ),
        _ => skipped
            .then_some("a row with its own id is paid only once; give it a new id to pay it again"),
    };
    lines.extend(run.as_ref().map(|run| format!("run {run}").into()));
    lines.extend(hint.map(Line::hint));
    let rows =
        rows.iter().zip(&receipts).map(|(row, receipt)| Row { line: row.line, receipt }).collect();
    Ok(Report::new(
        &Outcome {
            status,
            total: total.to_string(),
            asset: &asset,
            run: run.as_deref(),
            continued,
            counts,
            rows,
        },
        lines,
    )
    .exiting(status.exit_code()))
}

fn table(rows: &[BatchRow], receipts: &[Receipt]) -> Vec<Line> {
    output::table(rows.iter().zip(receipts).map(|(row, receipt)| {
        let [status, payment, detail] = summary(receipt);
        [format!("line {}", row.line), status, payment, detail]
    }))
}
