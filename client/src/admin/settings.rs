//! Changes to a policy's settings, and what they mean for the owner's risk.

use super::aliases;
use super::review::Effect;
use crate::amount::Amount;
use crate::chain::{Asset, timestamp};
use crate::{Error, Result};
use chrono::{DateTime, NaiveDate, NaiveTime};
use purser::errors::PurserError;
use purser::state::{Limits, Policy, Settings};
use std::str::FromStr;

/// Settings to change. What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub per_tx: Option<Amount>,
    pub daily: Option<Amount>,
    pub daily_count: Option<u64>,
    pub per_recipient: Option<Cap>,
    pub total: Option<Cap>,
    pub approval_above: Option<Cap>,
    pub step: Option<Amount>,
    pub expires: Option<Expiry>,
    pub refunds: Option<bool>,
    /// Takes the place of all the aliases, before the next two apply.
    pub aliases: Option<Vec<String>>,
    pub remove_aliases: Vec<String>,
    pub add_aliases: Vec<String>,
}

/// An optional limit. Only the word `none` lifts one.
#[derive(Clone, Debug)]
pub enum Cap {
    None,
    At(Amount),
}

/// When a policy stops paying.
#[derive(Clone, Copy, Debug)]
pub enum Expiry {
    Never,
    /// A Unix time.
    At(i64),
    /// Seconds from now, by the cluster's clock.
    In(u64),
}

/// One setting in words, and whether another value of it would allow more.
pub(super) struct Setting {
    pub name: &'static str,
    pub value: fn(&Settings, &Asset) -> String,
    pub loosens: fn(&Settings, &Settings) -> bool,
}

macro_rules! limit {
    ($name:literal, $field:ident) => {
        Setting {
            name: $name,
            value: |settings, asset| match settings.limits.$field {
                Limits::NONE => "none".into(),
                limit => asset.show(limit),
            },
            loosens: |old, new| new.limits.$field > old.limits.$field,
        }
    };
}

pub(super) const SETTINGS: [Setting; 10] = [
    limit!("per-tx", per_tx),
    limit!("daily", daily),
    Setting {
        name: "daily-count",
        value: |settings, _| settings.limits.daily_count.to_string(),
        loosens: |old, new| new.limits.daily_count > old.limits.daily_count,
    },
    limit!("per-recipient", per_recipient),
    limit!("total", total),
    limit!("approval-above", approval_above),
    Setting {
        name: "step",
        value: |settings, asset| asset.show(settings.limits.step),
        loosens: |old, new| !new.limits.step.is_multiple_of(old.limits.step),
    },
    Setting {
        name: "expires",
        value: |settings, _| match settings.limits.expires_at {
            Limits::NEVER => "never".into(),
            at => timestamp(at),
        },
        loosens: |old, new| new.limits.expires_at > old.limits.expires_at,
    },
    Setting {
        name: "refunds",
        value: |settings, _| if settings.refunds { "yes" } else { "no" }.into(),
        loosens: |old, new| new.refunds && !old.refunds,
    },
    Setting {
        name: "aliases",
        value: |settings, _| {
            if settings.aliases.is_empty() { "none".into() } else { settings.aliases.clone() }
        },
        loosens: |_, _| false,
    },
];

impl Changes {
    /// The settings with these changes, as of the cluster's time `now`.
    pub fn apply(&self, mut settings: Settings, asset: &Asset, now: i64) -> Result<Settings> {
        let amount = |flag: &str, new: Option<&Amount>, old: u64| {
            new.map_or(Ok(old), |amount| {
                asset.base_units(amount).map_err(|error| error.at(format_args!("--{flag}")))
            })
        };
        let cap = |flag, new: &Option<Cap>, old| match new {
            Some(Cap::None) => Ok(Limits::NONE),
            Some(Cap::At(new)) => amount(flag, Some(new), old),
            None => Ok(old),
        };
        let old = settings.limits;
        settings.limits = Limits {
            per_tx: amount("per-tx", self.per_tx.as_ref(), old.per_tx)?,
            daily: amount("daily", self.daily.as_ref(), old.daily)?,
            daily_count: self.daily_count.unwrap_or(old.daily_count),
            per_recipient: cap("per-recipient", &self.per_recipient, old.per_recipient)?,
            total: cap("total", &self.total, old.total)?,
            approval_above: cap("approval-above", &self.approval_above, old.approval_above)?,
            step: amount("step", self.step.as_ref(), old.step)?,
            expires_at: self.expires.map_or(Ok(old.expires_at), |expiry| expiry.at(now))?,
        };
        settings.limits.check().map_err(|error| {
            Error::from(error).hint("zero never means unlimited: `none` lifts an optional limit, and a pause stops payments")
        })?;
        require_payable(&old, &settings.limits, asset)?;
        settings.refunds = self.refunds.unwrap_or(settings.refunds);
        settings.aliases = aliases::edit(&settings.aliases, self, asset)?;
        Ok(settings)
    }
}

/// A policy's settings before any is given. Its two required limits are zero, and so invalid.
pub(super) fn blank() -> Settings {
    Settings { limits: Limits::new(0, 0), refunds: false, aliases: String::new() }
}

/// Refuses a change that puts a limit under the step, which is the least that can be paid.
fn require_payable(old: &Limits, new: &Limits, asset: &Asset) -> Result<()> {
    let limits = [
        ("per-tx", old.per_tx, new.per_tx),
        ("daily", old.daily, new.daily),
        ("per-recipient", old.per_recipient, new.per_recipient),
        ("total", old.total, new.total),
    ];
    let blocks = |&(_, before, after): &(_, u64, u64)| {
        after < new.step && (before, old.step) != (after, new.step)
    };
    let Some((flag, _, limit)) = limits.into_iter().find(blocks) else { return Ok(()) };
    let message = format!(
        "Nothing could be paid: the step of {} is over the --{flag} limit of {}",
        asset.show(new.step),
        asset.show(limit)
    );
    Err(Error::ruled(PurserError::LimitsInvalid, message)
        .hint(format!("lower --step or raise --{flag}; to stop payments, pause the policy")))
}

/// The settings that differ, each as `name: before -> after`.
pub(super) fn differences(old: &Policy, new: &Settings) -> Vec<(String, Effect)> {
    let (asset, old) = (Asset::of(old), old.settings());
    let difference = |setting: &Setting| {
        let (before, after) = ((setting.value)(&old, &asset), (setting.value)(new, &asset));
        let effect = if (setting.loosens)(&old, new) { Effect::Loosens } else { Effect::Routine };
        (before != after).then(|| (format!("{}: {before} -> {after}", setting.name), effect))
    };
    SETTINGS.iter().filter_map(difference).collect()
}

impl Expiry {
    fn at(self, now: i64) -> Result<i64> {
        let at = match self {
            Self::Never => Limits::NEVER,
            Self::At(at) => at,
            Self::In(seconds) => now.saturating_add_unsigned(seconds),
        };
        if at <= now {
            return Err(Error::usage(format!("The expiry {} is not in the future", timestamp(at)))
                .hint("to stop payments now, pause the policy"));
        }
        Ok(at)
    }
}

impl FromStr for Cap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(if text.trim().eq_ignore_ascii_case("none") {
            Self::None
        } else {
            Self::At(text.parse()?)
        })
    }
}

impl FromStr for Expiry {
    type Err = Error;

    /// Takes `never`, a span such as `30d`, an RFC 3339 time, or a date, which means its start in UTC.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let time = DateTime::parse_from_rfc3339(text).map(|time| time.timestamp());
        let time = time.or_else(|_| {
            text.parse().map(|date: NaiveDate| date.and_time(NaiveTime::MIN).and_utc().timestamp())
        });
        match (time, humantime::parse_duration(text)) {
            _ if text.eq_ignore_ascii_case("never") => Ok(Self::Never),
            (Ok(at), _) => Ok(Self::At(at)),
            (_, Ok(span)) => Ok(Self::In(span.as_secs())),
            _ => Err(Error::usage(
                "An expiry is never, a span such as 30d, a date such as 2030-01-31, or an RFC 3339 time",
            )),
        }
    }
}
