//! What requests to a node, a model and a webhook have in common.

use chrono::{DateTime, Utc};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use std::time::Duration;
use url::{Host, Url};

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER).and_then(|v| v.to_str().ok());
    value.and_then(|value| {
        value.parse().map(Duration::from_secs).ok().or_else(|| {
            let until = DateTime::parse_from_rfc2822(value).ok()?.to_utc();
            Some((until - Utc::now()).to_std().unwrap_or_default())
        })
    })
}
