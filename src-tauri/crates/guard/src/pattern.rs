//! Regular expressions that compile on first use.

use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};

/// Written without regard to case or layout: `~` stands for a space. A match in which a group named `ok…` took part
/// is an innocent use of the same words.
pub(crate) struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Pattern { source, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let source = self.source.split_whitespace().collect::<String>().replace('~', " ");
            RegexBuilder::new(&source).case_insensitive(true).build().expect("a built-in pattern is valid")
        })
    }

    pub fn is_in(&self, text: &str) -> bool {
        let regex = self.regex();
        let excuses = || regex.capture_names().flatten().filter(|name| name.starts_with("ok"));
        regex.is_match(text) && regex.captures_iter(text).any(|found| excuses().all(|name| found.name(name).is_none()))
    }
}
