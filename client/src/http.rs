//! What requests to a node, a model and a webhook have in common.

use chrono::{DateTime, Utc};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use rustls::{ClientConfig, RootCertStore};
use std::time::Duration;
use url::{Host, Url};

/// A client that carries Mozilla's root certificates, so that it starts at once, and works on a host
/// that has none.
pub fn client() -> reqwest::ClientBuilder {
    let roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    #[expect(
        deprecated,
        reason = "Agave builds ring already, and its successor is one more C library"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let tls = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    reqwest::Client::builder().tls_backend_preconfigured(tls)
}

/// A response's body, or `None` as soon as it is over `limit` bytes.
pub async fn body(
    mut response: reqwest::Response,
    limit: usize,
) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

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
