//! How the owner and the other roles sign: with a key, or by printing messages for a multisig.

use super::Context;
use super::advice;
use super::context::{Place, address};
use super::output::{self, Line, Report};
use clap::Args;
use purser_client::admin::{Admin, Description, Plan, Rent};
use purser_client::chain::{Asset, Chain};
use purser_client::home::keys;
use purser_client::{Error, ErrorKind, Pubkey, Result, Signer};
use serde::Serialize;
use serde_json::{Value, json};
use solana_clap_v3_utils::input_parsers::signer::{SignerSource, SignerSourceKind};
use solana_clap_v3_utils::keypair::{SKIP_SEED_PHRASE_VALIDATION_ARG, signer_from_source};
use std::path::Path;

#[derive(Args)]
pub struct Authority {
    #[command(flatten)]
    pub place: Place,
    /// Send nothing: print the messages for this address to sign, in base58, as Squads imports them
    #[arg(long, value_name = "ADDRESS", value_parser = address, conflicts_with = "fee_payer")]
    pub unsigned: Option<Pubkey>,
    /// Another key to pay fees and rent
    #[arg(long, value_name = "SIGNER")]
    fee_payer: Option<String>,
}

/// For the commands that name an address which money will go to.
#[derive(Args, Default, PartialEq)]
pub struct Vouched {
    /// Accept this address although only a program could move money out of it, as with a multisig's vault
    #[arg(long = "allow-program-address", value_name = "ADDRESS", value_parser = address)]
    pub addresses: Vec<Pubkey>,
}

/// What came of a plan, and what there is to print of it.
pub struct Outcome {
    pub status: Status,
    pub value: Value,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Unchanged,
    Unsigned,
    Declined,
}

/// A connection, and whoever is acting over it.
pub struct Session<'a> {
    pub context: &'a Context,
    pub chain: Chain,
    pub place: Place,
    authority: Pubkey,
    /// The payer first. Empty when messages are only printed.
    signers: Vec<Box<dyn Signer>>,
}

impl Outcome {
    pub fn report(self) -> Report {
        let exit_code = if self.status == Status::Declined { 3 } else { 0 };
        Report::new(&self.value, self.lines).exiting(exit_code)
    }

    /// For a failure on this machine afterwards. A plain error would say that nothing was sent.
    pub fn unfinished(&self, error: Error) -> Error {
        if self.status != Status::Done {
            return error;
        }
        Error { kind: ErrorKind::Pending, ..error }
            .at("The change is on chain, and not yet in this profile")
            .hint("mend that, and the same command finishes the rest")
    }
}

impl Authority {
    pub fn open<'a>(&self, context: &'a Context) -> Result<Session<'a>> {
        self.open_on(context, context.home.chain()?)
    }

    pub fn open_on<'a>(&self, context: &'a Context, chain: Chain) -> Result<Session<'a>> {
        let (authority, signers) = match self.unsigned {
            Some(address) => (address, Vec::new()),
            None => {
                let key = signer(&context.globals.keypair.clone().map_or_else(default_key, Ok)?)?;
                let payer = self
                    .fee_payer
                    .as_deref()
                    .map(signer)
                    .transpose()?
                    .filter(|payer| payer.pubkey() != key.pubkey());
                (key.pubkey(), payer.into_iter().chain([key]).collect())
            }
        };
        Ok(Session { context, chain, place: self.place, authority, signers })
    }
}

impl Session<'_> {
    pub fn admin(&self) -> Admin<'_> {
        let payer = self.signers.first().map_or(self.authority, Signer::pubkey);
        Admin { payer, ..Admin::new(&self.chain, self.authority) }
    }

    pub fn is_unsigned(&self) -> bool {
        self.signers.is_empty()
    }

    pub async fn vault(&self) -> Result<Pubkey> {
        self.place.vault(self.context, &self.chain, Some(self.admin().own_vault())).await
    }

    pub async fn vault_and_asset(&self, mint: Option<&str>) -> Result<(Pubkey, Asset)> {
        let vault = self.vault().await?;
        Ok((vault, self.place.asset(self.context, &self.chain, &vault, mint).await?))
    }

    pub async fn run(&self, plan: Plan) -> Result<Report> {
        Ok(self.carry_out(&plan).await?.report())
    }

    /// Shows a plan, asks if it is weighty, and sends or prints it.
    pub async fn carry_out(&self, plan: &Plan) -> Result<Outcome> {
        self.carry_out_after(plan, || Ok(())).await
    }

    /// The same, calling `prepare` once it is settled that the plan is to be sent.
    pub async fn carry_out_after(
        &self,
        plan: &Plan,
        prepare: impl FnOnce() -> Result<()>,
    ) -> Result<Outcome> {
        let plan = if self.is_unsigned() { &plan.proposable() } else { plan };
        let actions = async {
            if plan.is_empty() { Ok(Vec::new()) } else { plan.describe(&self.chain).await }
        };
        let (actions, rent) = futures::try_join!(actions, plan.rent(&self.chain))?;
        output::say(
            described(&actions, &rent)
                .into_iter()
                .chain(plan.notes.iter().map(|note| advice::complete(note).into())),
        );
        let mut value = json!({ "actions": actions, "rent": rent, "notes": plan.notes });
        let (status, lines) = if plan.is_empty() {
            (Status::Unchanged, vec!["Nothing to do: it is already so.".into()])
        } else if self.is_unsigned() {
            let messages = plan.unsigned(&self.chain.quote(&[]).await?.blockhash);
            value["messages"] = json!(messages);
            output::say([format!(
                "Nothing was sent. {} must sign and execute these in order:",
                self.authority
            )]);
            (Status::Unsigned, messages.into_iter().map(Line::from).collect())
        } else if plan.weighty && !self.context.confirm("Go ahead?") {
            let (code, message) = ("DECLINED", "Nothing was sent");
            (value["code"], value["message"]) = (json!(code), json!(message));
            output::say([Line::bad("Declined: ", output::sentence(message, code))]);
            (Status::Declined, Vec::new())
        } else {
            prepare()?;
            let signatures = self.send(plan).await?;
            let done = match &signatures[..] {
                [signature] => format!("in transaction {signature}"),
                several => format!("in {} transactions", several.len()),
            };
            value["signature"] = json!(signatures.last());
            value["signatures"] = json!(signatures);
            (Status::Done, vec![Line::good("Done ", done)])
        };
        value["status"] = json!(status);
        Ok(Outcome { status, value, lines })
    }

    async fn send(&self, plan: &Plan) -> Result<Vec<String>> {
        let (signers, bar) =
            (self.signers.iter().map(Box::as_ref).collect::<Vec<_>>(), output::progress_bar(0));
        let progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };
        Ok(plan
            .send_with_progress(&self.chain, &signers, progress)
            .await?
            .iter()
            .map(ToString::to_string)
            .collect())
    }
}

/// Instructions in words, under the vault or policy that they concern, and then their rent.
pub fn described(actions: &[Description], rent: &Rent) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut subject = None;
    for action in actions {
        if let Some(new) = action.subject.as_ref().filter(|new| subject != Some(*new)) {
            lines.push(Line::heading(format!("For the {new}:")));
            subject = Some(new);
        }
        lines.push(format!("  - {}", action.text).into());
        lines.extend(action.changes.iter().map(|change| format!("      {change}").into()));
        lines.extend(action.warnings.iter().map(|warning| Line::warning("    warning: ", warning)));
    }
    if !rent.parts.is_empty() {
        lines.push(Line::heading(format!("This locks up {} SOL as rent:", rent.amount)));
    }
    let parts = rent.parts.iter();
    lines.extend(parts.map(|part| format!("  - {} SOL {}", part.amount, part.description).into()));
    lines
}

/// A key file, or one of the Solana CLI's signer URIs.
pub fn signer(source: &str) -> Result<Box<dyn Signer>> {
    // What was typed is not repeated: it may be a secret that was pasted by mistake.
    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed("KEY_INVALID", format!("The signer cannot be used: {cause}"))
    };
    let path = Path::new(source);
    let is_uri =
        source.contains(':') || ["ASK", "-"].contains(&source) || source.parse::<Pubkey>().is_ok();
    keys::refuse_pasted_secret(path)?;
    if path.exists() || !is_uri {
        return Ok(Box::new(keys::read(path)?));
    }
    let source = SignerSource::parse(source).map_err(|error| failed(&error))?;
    match source.kind {
        SignerSourceKind::Pubkey(address) => Err(failed(&"an address cannot sign")
            .hint(format!("to print messages for it to sign, pass --unsigned {address}"))),
        SignerSourceKind::Usb(_) if cfg!(not(feature = "ledger")) => {
            Err(failed(&"this build has no Ledger support")
                .hint("install purser with `--features ledger`"))
        }
        _ => {
            let options = clap3::Command::new("")
                .arg(clap3::Arg::new(SKIP_SEED_PHRASE_VALIDATION_ARG.name).long("unused"));
            signer_from_source(&options.get_matches_from([""]), &source, "keypair", &mut None)
                .map_err(|error| failed(&error))
        }
    }
}

/// The key that the Solana CLI's config names. Only owner commands come here.
pub fn default_key() -> Result<String> {
    let path = solana_cli_config::CONFIG_FILE.as_deref().filter(|path| Path::new(path).exists());
    let load = |path| {
        solana_cli_config::Config::load(path)
            .map_err(|error| Error::file("read", Path::new(path), error))
    };
    let key = path.map(load).transpose()?.unwrap_or_default().keypair_path;
    if key.contains(':') || Path::new(&key).exists() {
        return Ok(key);
    }
    Err(Error::failed(
        "KEY_INVALID",
        format!("No --keypair was given, and the Solana CLI has no key at {key}"),
    )
    .hint("pass --keypair FILE; `purser keygen --outfile FILE` makes a key"))
}
