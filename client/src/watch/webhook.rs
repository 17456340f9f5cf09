//! Posting events as the Standard Webhooks specification describes.

use super::Event;
use crate::http::{is_loopback, retry_after};
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::{Client, StatusCode, header::CONTENT_TYPE, redirect::Policy};
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};
use std::time::Duration;
use tokio::time::Instant;
use url::Url;

const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);
const MIN_SECRET_BYTES: usize = 24;

/// An endpoint and its secret. Neither the secret nor more of the URL than its origin is ever shown.
pub struct Webhook {
    url: Url,
    signer: standardwebhooks::Webhook,
    client: Client,
    pause: Duration,
    due_at: Instant,
}

impl Webhook {
    /// The code of the error from an endpoint that wants nothing more.
    pub const GONE: &str = "WEBHOOK_GONE";

    /// `secret` is base64, with or without `whsec_` before it.
    pub fn new(url: &str, secret: &str) -> Result<Self> {
        let is_safe =
            |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
        let url = Url::parse(url.trim()).ok().filter(is_safe).ok_or_else(|| {
            Error::usage("The webhook's URL must be https, or http on loopback")
                .hint("give one such as https://example.com/hooks/purser")
        })?;
        // The decoder's own message would quote a part of the secret.
        let key = BASE64_STANDARD.decode(secret.trim().trim_start_matches("whsec_")).ok();
        let key = key.filter(|key| key.len() >= MIN_SECRET_BYTES);
        let signer = key.and_then(|key| standardwebhooks::Webhook::from_bytes(key).ok());
        let signer = signer.ok_or_else(|| {
            Error::usage(format!(
                "The webhook's secret must be {MIN_SECRET_BYTES} or more bytes in base64"
            ))
            .hint("make one with `echo whsec_$(openssl rand -base64 32)`")
        })?;

        let builder = crate::http::client().redirect(Policy::none()).timeout(ANSWER_TIMEOUT);
        let client = if is_loopback(&url) { builder.no_proxy() } else { builder }.build();
        let client = client.map_err(|error| Error::failed("WEBHOOK", error.to_string()))?;
        Ok(Self { url, signer, client, pause: FIRST_PAUSE, due_at: Instant::now() })
    }

    /// The URL without its login, path and query, which may hold a key.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Whether the pause after the last failure is over.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due_at
    }

    /// Makes one attempt. Each failure in a row doubles the pause before the next is due.
    pub async fn post(&mut self, event: &Event) -> Result<()> {
        let now = chrono::Utc::now().timestamp();
        let signature = self.signer.sign(&event.id, now, event.body.as_bytes());
        let request = (self.client.post(self.url.clone()))
            .header(CONTENT_TYPE, "application/json")
            .header(HEADER_WEBHOOK_ID, &event.id)
            .header(HEADER_WEBHOOK_TIMESTAMP, now)
            .header(HEADER_WEBHOOK_SIGNATURE, signature.map_err(|error| self.failure(&error))?);
        let answer = request.body(event.body.clone()).send().await;

        let error = match answer.as_ref().map(reqwest::Response::status) {
            Ok(status) if status.is_success() => {
                self.pause = FIRST_PAUSE;
                return Ok(());
            }
            Ok(StatusCode::GONE) => {
                Error { code: Self::GONE.into(), ..self.failure(&"it answered 410 Gone") }
                    .hint("watch again with another --webhook; the events are kept for it")
            }
            Ok(status) if status.is_redirection() => {
                self.failure(&format!("it answered {status}, and redirects are not followed"))
            }
            Ok(status) => self.failure(&format!("it answered {status}")),
            Err(error) if error.is_timeout() => self.failure(&"it did not answer in time"),
            Err(error) if error.is_connect() => self.failure(&"no connection could be made"),
            Err(_) => self.failure(&"the connection broke"),
        };
        let asked =
            answer.ok().and_then(|answer| retry_after(answer.headers())).unwrap_or_default();
        let jittered = rand::random_range(self.pause / 2..=self.pause);
        self.due_at = Instant::now() + jittered.max(asked.min(LONGEST_RETRY_AFTER));
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        Err(error)
    }

    fn failure(&self, cause: &dyn std::fmt::Display) -> Error {
        let message = format!("The webhook at {} did not accept an event: {cause}", self.origin());
        Error::failed("WEBHOOK", message)
            .hint("check --webhook and its secret; events are kept until they are accepted")
    }
}
