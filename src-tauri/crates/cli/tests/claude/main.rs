//! Claude as a reader, end to end: the real command line against a mock of the API on loopback.

mod api_rules;
#[cfg(target_os = "linux")]
mod keychain;
mod local_server;
mod mock;
mod outages;
mod privacy;
mod reading;
mod released;
mod routes;
mod routing;
mod support;
