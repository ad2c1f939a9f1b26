//! Every term and code here is invented.

use std::fs;

use sage_formats::meddra::{self, Dictionary};
use tempfile::TempDir;

const RELEASE: [(&str, &[u8]); 6] = [
    ("PT.ASC", b"1$Glimmer ache$$90$$$$$$$$\r\n2$Fr\xe9on's \"blue\" toe$$90$$$$$$$$\r\n3$Wobble$$91$$$$$$$$\r\n"),
    ("llt.asc", b"1$Glimmer ache$1$$$$$$$Y$$\r\n11$Sparkly head$1$$$$$$$N$$\r\n"),
    (
        "mdhier.asc",
        b"1$71$81$91$Glimmer ache$Sways$Motions$Balance ills$Bal$$90$N$\n\
          1$70$80$90$Glimmer ache$Glows$Lights$Shine ills$Shi$$90$Y$\n\
          2$70$80$90$Toe$Glows$Lights$Shine ills$Shi$$90$Y$\n\
          3$71$81$91$Wobble$Sways$Motions$Balance ills$Bal$$91$Y$\n",
    ),
    (
        "smq_list.asc",
        b"50$All oddness$1$Text$Source$$99.0$A$A or B$\n51$Shining$2$Text$$$99.0$A$N$\n52$Retired$1$Text$$$99.0$I$N$\n",
    ),
    (
        "smq_content.asc",
        b"50$51$0$0$S$0$A$1$1$\n50$3$4$1$A$0$A$1$1$\n\
          51$1$4$2$A$0$A$1$1$\n51$11$5$2$A$0$A$1$1$\n51$2$4$2$A$0$I$1$1$\n",
    ),
    ("meddra_release.asc", b"99.1$English$$$$\r\n"),
];

fn load(change: impl Fn(&str, &'static [u8]) -> Option<&'static [u8]>) -> Result<Dictionary, String> {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("medascii")).unwrap();
    for (name, bytes) in RELEASE {
        if let Some(bytes) = change(name, bytes) {
            fs::write(folder.path().join("medascii").join(name), bytes).unwrap();
        }
    }
    meddra::load(folder.path()).map_err(|error| error.to_string())
}

#[test]
fn terms_and_their_primary_class() {
    let dictionary = load(|_, bytes| Some(bytes)).unwrap();
    assert_eq!(dictionary.version.as_deref(), Some("99.1"));
    assert_eq!(dictionary.lower_level_terms["Sparkly head"], "Glimmer ache");
    let classes: Vec<_> = dictionary.hierarchy["Glimmer ache"].iter().map(|placement| &placement.organ_class).collect();
    assert_eq!(classes, ["Shine ills", "Balance ills"]);
    assert_eq!(dictionary.hierarchy["Fréon's \"blue\" toe"][0].high_level_term, "Glows");
}

#[test]
fn a_query_takes_its_childrens_active_terms_and_broad_includes_narrow() {
    let queries = load(|_, bytes| Some(bytes)).unwrap().queries;
    let [parent, child] = &queries[..] else { panic!("{queries:?}") };
    assert_eq!(parent.narrow, ["Glimmer ache"]);
    assert_eq!(parent.broad, ["Glimmer ache", "Wobble"]);
    assert_eq!(child.broad, ["Glimmer ache"]);
    assert_eq!((parent.algorithm.as_deref(), child.algorithm.as_deref()), (Some("A or B"), None));
}

#[test]
fn the_version_falls_back_to_the_query_list() {
    let dictionary = load(|name, bytes| (name != "meddra_release.asc").then_some(bytes)).unwrap();
    assert_eq!(dictionary.version.as_deref(), Some("99.0"));
}

#[test]
fn a_missing_or_shortened_file_is_named() {
    for file in ["PT.ASC", "llt.asc", "mdhier.asc", "smq_content.asc"] {
        let missing = load(|name, bytes| (name != file).then_some(bytes)).unwrap_err();
        let shortened = load(|name, bytes| Some(if name == file { &bytes[..8] } else { bytes })).unwrap_err();
        assert!(missing.contains(&file.to_lowercase()), "{missing}");
        assert!(shortened.contains(&file.to_lowercase()) && shortened.contains("cut short"), "{shortened}");
    }
}
