//! Claude as a reader, end to end: the real command line against a mock of the API on loopback.

mod api_rules;
#[cfg(target_os = "linux")]
mod keychain;
mod mock;
mod outages;
mod privacy;
mod reading;
mod routing;
mod support;
