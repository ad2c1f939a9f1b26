//! What SAGE knows of standard CDISC datasets and variables, from `data/standard-*.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

static VARIABLES: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| entries(include_str!("../../data/standard-variables.txt")));
static DATASETS: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| entries(include_str!("../../data/standard-datasets.txt")));

#[derive(Debug, PartialEq)]
pub struct Variable {
    pub label: String,
    pub is_numeric: bool,
}

/// Each line's first word, and the rest of it.
fn entries(file: &str) -> HashMap<&str, &str> {
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).map(|(name, rest)| (name, rest.trim())).collect()
}

pub fn dataset_label(name: &str) -> Option<String> {
    let analysis = || DATASETS.get(name.strip_prefix("AD")?).map(|label| format!("{label}, for analysis"));
    let supplement = || DATASETS.get(name.strip_prefix("SUPP")?).map(|label| format!("{label}, further details"));
    DATASETS.get(name).map(|label| (*label).to_owned()).or_else(analysis).or_else(supplement)
}

/// `name` is in upper case.
pub fn variable(name: &str) -> Option<Variable> {
    let digits: String = name.chars().skip_while(|c| !c.is_ascii_digit()).take_while(char::is_ascii_digit).collect();
    let numbered = || VARIABLES.get(name.replacen(&digits, "#", 1).as_str()).filter(|_| !digits.is_empty());
    let of_domain = || {
        let (_, suffix) = name.split_at_checked(2).filter(|(domain, _)| DATASETS.contains_key(domain))?;
        VARIABLES.get(format!("--{suffix}").as_str())
    };
    let (kind, label) = VARIABLES.get(name).or_else(numbered).or_else(of_domain)?.split_once(' ')?;
    Some(Variable { label: label.trim().replace('#', digits.trim_start_matches('0')), is_numeric: kind == "number" })
}

#[cfg(test)]
mod tests {
    use sage_catalog::Role;

    use super::*;

    #[test]
    fn patterns_stand_for_numbers_and_domains() {
        let label = |name| variable(name).map(|variable| variable.label);
        assert_eq!(label("TRT02A").as_deref(), Some("Treatment received in period 2"));
        assert_eq!(variable("LBSTRESN").map(|variable| variable.is_numeric), Some(true));
        assert_eq!(variable("LBSTRESC").map(|variable| variable.is_numeric), Some(false));
        assert_eq!(label("MYCAT"), None);
    }

    #[test]
    fn every_line_has_a_type_and_every_role_is_described() {
        for (name, entry) in VARIABLES.iter() {
            assert!(entry.starts_with("text ") || entry.starts_with("number "), "{name}");
        }
        let names = Role::ALL.iter().filter_map(|role| role.standard_names().first());
        let unknown: Vec<_> = names.filter(|name| variable(&name.replace("--", "AE")).is_none()).collect();
        assert!(unknown.is_empty(), "{unknown:?}");
    }
}
