//! One HTTP exchange with the API: its headers, retries, deadline and cancellation.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use reqwest::header::{CONTENT_TYPE, HeaderMap};
use reqwest::{Proxy, Url, redirect};
use serde_json::Value;

use crate::Failure;
use crate::key::{ApiKey, with_proxy_password};

const DEFAULT_ADDRESS: &str = "https://api.anthropic.com";
const API_VERSION: &str = "2026-10-21";
const RETRIES: u32 = 2;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CANCEL_POLL: Duration = Duration::from_millis(20);
const LARGEST_BODY: usize = 10_000_000;
const LONGEST_QUOTE: usize = 300;

/// Where and how the API is reached.
pub struct Connection {
    /// A server on this machine may need none.
    pub key: Option<ApiKey>,
    /// `None` sends the key as a bearer token.
    pub key_header: Option<String>,
    pub workspace_id: Option<String>,
    /// `None` is Anthropic's own address.
    pub base_url: Option<String>,
    /// `None` is the system's proxy.
    pub proxy: Option<String>,
    /// For one exchange, with its retries.
    pub timeout: Duration,
}

pub(crate) struct Transport {
    http: reqwest::Client,
    base: Url,
    connection: Connection,
}

impl Connection {
    pub fn is_local(&self) -> bool {
        let address = self.base_url.as_deref().and_then(|address| Url::parse(address).ok());
        let host = address.as_ref().and_then(Url::host_str).unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
    }
}

pub(crate) struct Received {
    pub body: Value,
    pub request_id: Option<String>,
}

impl Transport {
    pub fn new(connection: Connection) -> Result<Self, Failure> {
        let base = Url::parse(connection.base_url.as_deref().unwrap_or(DEFAULT_ADDRESS))
            .map_err(|_| Failure::Misconfigured("The API address is not a web address."))?;
        let is_local = connection.is_local();
        if base.scheme() != "https" && !is_local {
            return Err(Failure::Misconfigured("The API address must begin with https://, to protect the key."));
        }
        let builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(redirect::Policy::none());
        let builder = match &connection.proxy {
            // Traffic to this machine may be in clear, and a proxy is another machine.
            _ if is_local => builder.no_proxy(),
            Some(proxy) => {
                let proxy = Url::parse(proxy).ok().and_then(|address| Proxy::all(with_proxy_password(address)).ok());
                builder.proxy(proxy.ok_or(Failure::Misconfigured("The proxy is not a web address."))?)
            }
            None => builder,
        };
        // Each exchange has a runtime of its own, and a connection cannot outlive it.
        Ok(Self { http: builder.pool_max_idle_per_host(0).build().map_err(unreachable)?, base, connection })
    }

    pub fn is_anthropics_own(&self) -> bool {
        self.connection.base_url.is_none()
    }

    pub fn host(&self) -> &str {
        self.base.host_str().unwrap_or_default()
    }

    /// Posts `body`, or with none gets. It blocks, on a thread of its own so that the caller's may be any.
    pub fn exchange(
        &self,
        endpoint: &str,
        query: &[(&str, &str)],
        body: Option<&Value>,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Received, Failure> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/v1/{endpoint}", self.base.path().trim_end_matches('/').trim_end_matches("/v1")));
        let request = || {
            let request = match body {
                Some(body) => {
                    self.http.post(url.clone()).header(CONTENT_TYPE, "application/json").body(body.to_string())
                }
                None => self.http.get(url.clone()).query(query),
            };
            let Connection { key, key_header, workspace_id, .. } = &self.connection;
            let request = match (key, key_header.as_ref().filter(|name| !name.eq_ignore_ascii_case("authorization"))) {
                (Some(key), Some(name)) => request.header(name, key.expose()),
                (Some(key), None) => request.bearer_auth(key.expose()),
                (None, _) => request,
            };
            let request = workspace_id.iter().fold(request, |request, id| request.header("anthropic-workspace-id", id));
            request.header("anthropic-version", API_VERSION)
        };
        let race = async {
            let cancelled = async {
                while !is_cancelled() {
                    tokio::time::sleep(CANCEL_POLL).await;
                }
            };
            tokio::select! {
                biased;
                () = cancelled => Err(Failure::Cancelled),
                () = tokio::time::sleep(self.connection.timeout) => Err(Failure::Timeout(self.connection.timeout.as_secs())),
                received = self.with_retries(request) => received,
            }
        };
        let run = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.map_err(|error| Failure::Unreachable(error.to_string()))?;
            let received = runtime.block_on(race);
            // Dropping it would wait for a name look-up that hangs.
            runtime.shutdown_background();
            received
        };
        std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    async fn with_retries(&self, request: impl Fn() -> reqwest::RequestBuilder) -> Result<Received, Failure> {
        let started = Instant::now();
        let mut retries = 0;
        loop {
            let (failure, wait) = match fetch(request()).await {
                Ok((200, headers, body)) => {
                    return Ok(Received { body, request_id: header(&headers, "request-id").map(str::to_owned) });
                }
                Ok((status, headers, body)) => {
                    let failure = self.failure(status, &body);
                    let is_passing = matches!(status, 408 | 409 | 429 | 500..) && failure != Failure::Billing;
                    if !header(&headers, "x-should-retry").and_then(|says| says.parse().ok()).unwrap_or(is_passing) {
                        return Err(failure);
                    }
                    (failure, asked_wait(&headers))
                }
                Err(failure) => (failure, None),
            };
            let wait = wait.unwrap_or_else(|| backoff(retries));
            if retries == RETRIES || wait >= self.connection.timeout.saturating_sub(started.elapsed()) {
                return Err(failure);
            }
            retries += 1;
            tokio::time::sleep(wait).await;
        }
    }

    fn failure(&self, status: u16, body: &Value) -> Failure {
        let error = &body["error"];
        match status {
            401 => Failure::BadKey,
            402 => Failure::Billing,
            403 => Failure::Forbidden,
            404 => Failure::NotFound,
            413 => Failure::TooLarge,
            429 if error["details"]["error_code"] == "enforced_spend_limit_reached" => Failure::Billing,
            429 => Failure::RateLimited,
            408 | 409 | 500.. => Failure::Unavailable(status),
            _ => {
                // A gateway may echo the request's headers, and this text is stored.
                let said =
                    error["message"].as_str().or(body["message"].as_str()).unwrap_or("no reason given").to_owned();
                let said = self.connection.key.iter().fold(said, |said, key| said.replace(key.expose(), "[key]"));
                let said = said.chars().take(LONGEST_QUOTE).collect();
                if status == 400 { Failure::Invalid(said) } else { Failure::Rejected(status, said) }
            }
        }
    }
}

/// The status, the headers, and the body, which is null unless it is JSON of a sane size.
async fn fetch(request: reqwest::RequestBuilder) -> Result<(u16, HeaderMap, Value), Failure> {
    let mut response = request.send().await.map_err(unreachable)?;
    let mut body = Vec::new();
    while body.len() < LARGEST_BODY
        && let Some(chunk) = response.chunk().await.map_err(unreachable)?
    {
        body.extend_from_slice(&chunk);
    }
    Ok((response.status().as_u16(), response.headers().clone(), serde_json::from_slice(&body).unwrap_or_default()))
}

/// Names the root cause, and never the address, which may hold a password.
fn unreachable(error: reqwest::Error) -> Failure {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    Failure::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<f64>().ok();
    let seconds = number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// Half a second, doubling, less up to a quarter.
fn backoff(retries: u32) -> Duration {
    Duration::from_millis(500 << retries).mul_f64(1.0 - fastrand::f64() / 4.0)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    fn transport(address: String) -> Result<Transport, Failure> {
        let key = ApiKey::new("test").ok();
        Transport::new(Connection {
            key,
            key_header: None,
            workspace_id: None,
            base_url: Some(address),
            proxy: None,
            timeout: Duration::from_secs(60),
        })
    }

    #[test]
    fn a_cancel_ends_a_call_that_hangs() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let transport = transport(format!("http://{}", server.local_addr().unwrap())).unwrap();
        let is_cancelled = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let call =
                scope.spawn(|| transport.exchange("models", &[], None, &|| is_cancelled.load(Ordering::Relaxed)));
            let _held_open = server.accept().unwrap();
            is_cancelled.store(true, Ordering::Relaxed);
            assert_eq!(call.join().unwrap().err(), Some(Failure::Cancelled));
        });
    }

    #[test]
    fn an_address_that_would_expose_the_key_is_refused_before_any_call() {
        assert!(matches!(transport("http://gateway.invalid".to_owned()), Err(Failure::Misconfigured(_))));
    }

    #[test]
    fn the_wait_is_the_one_that_the_api_asks_for() {
        let wait = |headers: &[(&'static str, &'static str)]| {
            asked_wait(&headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect())
        };
        assert_eq!(wait(&[("retry-after", "3")]), Some(Duration::from_secs(3)));
        assert_eq!(wait(&[("retry-after", "3"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
        assert_eq!(wait(&[("retry-after", "-1")]), None);
    }
}
