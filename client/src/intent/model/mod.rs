//! Asks an OpenAI-compatible server to point at a payment in the text.

mod pointers;
mod reply;
mod request;

use std::{fmt, time::Duration};

use reqwest::{
    Client, Response, StatusCode,
    header::{AUTHORIZATION, HeaderMap, HeaderValue},
    redirect::Policy,
};
use url::Url;

use super::{IntentError, Vocabulary};
use crate::http::{is_loopback, retry_after};
use crate::text::quoted;
use pointers::Pointers;
use request::Request;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For one sentence, with every retry and wait.
const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_WAIT: Duration = Duration::from_secs(20);
const DEFAULT_WAIT: Duration = Duration::from_secs(1);
const MAX_BUSY_RETRIES: u8 = 2;
const MAX_REPLY_BYTES: usize = 1 << 20;

/// Where a model is served.
#[derive(Clone)]
pub struct ModelSettings {
    /// The URL that `/chat/completions` is added to.
    pub base_url: String,
    /// The model's name on that server.
    pub model: String,
    /// Sent as a bearer token, and never shown.
    pub api_key: Option<String>,
}

/// A client for one model.
pub struct Model {
    client: Client,
    endpoint: Url,
    settings: ModelSettings,
}

impl fmt::Debug for ModelSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The URL is left out too, since some gateways take their key in it.
        f.debug_struct("ModelSettings").field("model", &self.model).finish_non_exhaustive()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.settings).finish()
    }
}

impl Model {
    pub(super) fn new(mut settings: ModelSettings) -> Result<Model, IntentError> {
        settings.api_key = super::json::filled(settings.api_key);
        if settings.model.trim().is_empty() {
            return Err(failure("name is empty"));
        }
        let endpoint = endpoint(&settings.base_url)?;
        let mut headers = HeaderMap::new();
        if let Some(key) = &settings.api_key {
            let mut bearer = HeaderValue::from_str(&format!("Bearer {key}"))
                .map_err(|_| failure("API key holds a character that cannot be sent"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        let mut builder = crate::http::client()
            .default_headers(headers)
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if is_loopback(&endpoint) {
            builder = builder.no_proxy();
        }
        Ok(Model { client: builder.build().map_err(unreachable_server)?, endpoint, settings })
    }

    /// Asks which words of the text are the payment's parts.
    pub(super) async fn point(
        &self,
        text: &str,
        vocabulary: &Vocabulary,
    ) -> Result<Pointers, IntentError> {
        let request = Request::new(&self.settings.model, text, &vocabulary.names);
        let body = tokio::time::timeout(TIMEOUT, self.complete(request))
            .await
            .map_err(|_| failure("server did not answer within 60 seconds"))??;
        let conceal = |words: &str| self.conceal(words);
        Pointers::read(&reply::answer(&body, &conceal)?, text, &conceal)
    }

    async fn complete(&self, mut request: Request) -> Result<Vec<u8>, IntentError> {
        let mut retries = 0;
        loop {
            let post = self.client.post(self.endpoint.clone()).json(request.body());
            let response = post.send().await.map_err(unreachable_server)?;
            let (status, wait) =
                (response.status(), retry_after(response.headers()).unwrap_or(DEFAULT_WAIT));
            let body = capped_body(response).await?;
            let complaint = String::from_utf8_lossy(&body);
            match status {
                _ if status.is_success() => return Ok(body),
                _ if status.is_redirection() => {
                    return Err(failure("server redirects, and redirects are not followed"));
                }
                StatusCode::BAD_REQUEST if complaint.contains("json_validate_failed") => {
                    return Err(failure("generation failed: it did not produce valid JSON"));
                }
                StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY
                    if request.adapt_to(&complaint) => {}
                StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
                    if retries < MAX_BUSY_RETRIES =>
                {
                    if wait > MAX_WAIT {
                        let seconds = wait.as_secs();
                        let problem = format!("server is busy ({status}); retry in {seconds} s");
                        return Err(failure(&problem));
                    }
                    retries += 1;
                    tokio::time::sleep(wait).await;
                }
                _ => {
                    let said = self.conceal(&reply::error_message(&complaint));
                    return Err(failure(&format!("server answered {status}: {said}")));
                }
            }
        }
    }

    /// Quotes a server's words. The key goes first, or cutting them short could leave part of it.
    fn conceal(&self, words: &str) -> String {
        match &self.settings.api_key {
            Some(key) => quoted(&words.replace(key, "[key]")),
            None => quoted(words),
        }
    }
}

/// Makes a server's words fit for a message.
type Conceal<'a> = &'a dyn Fn(&str) -> String;

fn failure(problem: &str) -> IntentError {
    IntentError::Model(format!("The model's {problem}."))
}

fn unreachable_server(error: reqwest::Error) -> IntentError {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |e| e.source());
    let root = causes.last().map(ToString::to_string).unwrap_or_default();
    failure(&format!("server could not be reached: {}", quoted(&root)))
}

fn endpoint(base_url: &str) -> Result<Url, IntentError> {
    let mut url = Url::parse(base_url.trim())
        .map_err(|error| failure(&format!("base URL is not a URL: {error}")))?;
    if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
        return Err(failure("base URL must be https, or http on loopback"));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(failure("base URL may not hold a login; use the API key"));
    }
    let base = url.path().trim_end_matches('/');
    let base = base.trim_end_matches("/chat/completions");
    url.set_path(&format!("{base}/chat/completions"));
    Ok(url)
}

async fn capped_body(response: Response) -> Result<Vec<u8>, IntentError> {
    let body = crate::http::body(response, MAX_REPLY_BYTES).await.map_err(unreachable_server)?;
    body.ok_or_else(|| failure("reply is over 1 MiB"))
}
