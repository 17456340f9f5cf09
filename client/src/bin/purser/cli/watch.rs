//! `watch`.

use super::context::{Place, address};
use super::output::{self, Line, Report};
use super::{Context, advice, examples, history};
use clap::Args;
use purser_client::books::When;
use purser_client::watch::{Watcher, Webhook};
use purser_client::{Error, Pubkey, Result, home};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SECRET_VARIABLE: &str = "PURSER_WEBHOOK_SECRET";
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);

/// Follow a vault: announce payments, changes and shortages, and pay what has been approved
#[derive(Args)]
#[command(after_help = examples!(
    "watch",
    "watch --webhook https://example.com/hooks/purser --secret-file secret.txt",
    "watch --vault ADDRESS --since 1d --once"
))]
pub struct Watch {
    /// Post events here as Standard Webhooks, in place of printing them as JSON lines
    #[arg(long, value_name = "URL", env = "PURSER_WEBHOOK_URL", hide_env_values = true)]
    webhook: Option<String>,
    /// Holds the secret that signs them [default: the variable PURSER_WEBHOOK_SECRET]
    #[arg(long, value_name = "FILE", requires = "webhook")]
    secret_file: Option<PathBuf>,
    /// Also announce earlier transactions, from a date, an RFC 3339 time or a span back such as 1d
    #[arg(long, value_name = "TIME")]
    since: Option<When>,
    /// The pause between looks
    #[arg(long, value_name = "SPAN", default_value = "5s", value_parser = interval)]
    interval: Duration,
    /// Catch up and exit, as a scheduled job would
    #[arg(long)]
    once: bool,
    /// The vault [default: this profile's]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    vault: Option<Pubkey>,
}

impl Watch {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let mut webhook = self.webhook()?;
        let chain = context.home.chain()?;
        let place = Place { policy: None, vault: self.vault };
        let vault = place.vault(context, &chain, context.own_vault(&chain)?).await?;
        let audience = if webhook.is_some() { "webhook" } else { "stdout" };
        let mut watcher = Watcher::open(&context.home, &chain, vault, audience, self.since).await?;

        let target = webhook.as_ref().map(|to| format!(", for the webhook at {}", to.origin()));
        let greeting = format!("the vault {vault}{}. Ctrl-C stops it.", target.unwrap_or_default());
        // What was last said of the node, and of the webhook. `None` before the first word.
        let mut said: [Option<Result<()>>; 2] = [None, Some(Ok(()))];
        loop {
            let looked = watcher.look(history::progress()).await;
            if self.once {
                let delivered = deliver(&watcher, webhook.as_mut()).await;
                return looked.and(delivered).map(|()| Report::silent());
            }
            report(&mut said[0], looked, Line::good("Watching ", &greeting))?;
            if webhook.as_ref().is_none_or(Webhook::is_due) {
                let delivered = deliver(&watcher, webhook.as_mut()).await;
                report(
                    &mut said[1],
                    delivered,
                    Line::good("Delivered ", "the events that waited."),
                )?;
            }
            tokio::time::sleep(self.interval).await;
        }
    }

    fn webhook(&self) -> Result<Option<Webhook>> {
        let Some(url) = &self.webhook else { return Ok(None) };
        // The path is not repeated: it may be the secret itself, given by mistake.
        let read = |path| {
            std::fs::File::open(path).and_then(home::read_text).map_err(|error| {
                Error::file("read", Path::new("--secret-file"), error)
                    .hint("give the path of a file that holds the secret")
            })
        };
        let secret = self.secret_file.as_ref().map(read).transpose()?;
        let secret = secret.or_else(|| std::env::var(SECRET_VARIABLE).ok()).ok_or_else(|| {
            Error::usage("A webhook needs a secret to sign its events").hint(format!(
                "set {SECRET_VARIABLE} or pass --secret-file; `echo whsec_$(openssl rand -base64 32)` makes one"
            ))
        })?;
        Webhook::new(url, &secret).map(Some)
    }
}

/// Hands over every event that waits, in order. One that is not taken stays.
async fn deliver(watcher: &Watcher<'_>, mut webhook: Option<&mut Webhook>) -> Result<()> {
    while let Some(event) = watcher.oldest()? {
        match &mut webhook {
            Some(webhook) => webhook.post(&event).await?,
            None => writeln!(
                std::io::stdout(),
                "{}",
                output::escape_invisible(&advice::complete_json(&event.body))
            )
            .map_err(|error| Error::file("write to", Path::new("stdout"), error))?,
        }
        watcher.acknowledge(&event)?;
    }
    Ok(())
}

/// Says once that a trouble has begun or ended, and gives back an error that waiting cannot cure.
fn report(said: &mut Option<Result<()>>, outcome: Result<()>, all_well: Line) -> Result<()> {
    let line = match &outcome {
        Ok(()) => all_well,
        Err(error) => {
            let has_begun = said.is_some();
            let may_pass = match &*error.code {
                "VERSION" | "FILE" | Webhook::GONE => false,
                "VAULT_NOT_FOUND" | "PROGRAM_NOT_FOUND" | "NODE_WITHOUT_HISTORY" => has_begun,
                _ => !error.is_wrong_cluster(),
            };
            if !may_pass {
                return outcome;
            }
            Line::warning("Retrying: ", output::sentence(&error.message, &error.code))
        }
    };
    if said.as_ref() != Some(&outcome) {
        output::say([line]);
    }
    *said = Some(outcome);
    Ok(())
}

fn interval(text: &str) -> Result<Duration, &'static str> {
    let span = humantime::parse_duration(text).ok().filter(|span| *span >= SHORTEST_INTERVAL);
    span.ok_or("give a span of at least 100ms, such as 5s or 1m")
}
