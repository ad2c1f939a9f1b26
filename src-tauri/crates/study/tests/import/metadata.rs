use sage_catalog::Documentation;

use crate::support::{Study, import, xlsx};

const SCORES: &[u8] = b"USUBJID,PARAMCD,AVAL,LEVEL,BATCH,AGE,OWN\n01,PN,3,1,12,61,x\n";

pub const DEFINE_2: &str = r#"<ODM xmlns="http://www.cdisc.org/ns/odm/v1.3" xmlns:def="http://www.cdisc.org/ns/def/v2.1">
<Study><MetaDataVersion def:DefineVersion="2.1.9">
<def:ValueListDef OID="V"><ItemRef ItemOID="A.PN"><def:WhereClauseRef WhereClauseOID="W"/></ItemRef></def:ValueListDef>
<def:WhereClauseDef OID="W"><RangeCheck def:ItemOID="P" Comparator="EQ"><CheckValue>PN</CheckValue></RangeCheck></def:WhereClauseDef>
<ItemGroupDef OID="G" Name="ADQS"><Description><TranslatedText>Scores</TranslatedText></Description>
  <ItemRef ItemOID="P" KeySequence="2"/><ItemRef ItemOID="U" KeySequence="1"/><ItemRef ItemOID="A"/><ItemRef ItemOID="L"/><ItemRef ItemOID="B"/>
</ItemGroupDef>
<ItemDef OID="U" Name="USUBJID"/><ItemDef OID="P" Name="PARAMCD"/><ItemDef OID="B" Name="BATCH" DataType="text"/>
<ItemDef OID="A" Name="AVAL"><def:ValueListRef ValueListOID="V"/></ItemDef>
<ItemDef OID="A.PN" Name="AVAL"><Description><TranslatedText>Pain (cm)</TranslatedText></Description></ItemDef>
<ItemDef OID="L" Name="LEVEL" DataType="integer"><CodeListRef CodeListOID="C"/><Description>
  <TranslatedText xml:lang="de">Stufe</TranslatedText><TranslatedText xml:lang="en">Level of need</TranslatedText></Description></ItemDef>
<CodeList OID="C"><CodeListItem CodedValue="1"><Decode><TranslatedText>Low</TranslatedText></Decode></CodeListItem></CodeList>
</MetaDataVersion></Study></ODM>"#;

const DEFINE_1: &str = r#"<ODM xmlns="http://www.cdisc.org/ns/odm/v1.2" xmlns:def="http://www.cdisc.org/ns/def/v1.0">
<Study><MetaDataVersion def:DefineVersion="1.0.0">
<def:ValueListDef OID="V"><ItemRef ItemOID="P.PN"/></def:ValueListDef>
<ItemGroupDef OID="G" Name="ADQS" def:Label="Scores" def:DomainKeys="USUBJID, PARAMCD">
  <ItemRef ItemOID="P"/><ItemRef ItemOID="L"/><ItemRef ItemOID="B"/>
</ItemGroupDef>
<ItemDef OID="P" Name="PARAMCD"><def:ValueListRef ValueListOID="V"/></ItemDef><ItemDef OID="B" Name="BATCH" DataType="text"/>
<ItemDef OID="P.PN" Name="PN" def:Label="Pain (cm)"/>
<ItemDef OID="L" Name="LEVEL" DataType="integer" def:Label="Level of need"><CodeListRef CodeListOID="C"/></ItemDef>
<CodeList OID="C"><CodeListItem CodedValue="1"><Decode><TranslatedText>Low</TranslatedText></Decode></CodeListItem></CodeList>
</MetaDataVersion></Study></ODM>"#;

fn specification(level_label: &str) -> Vec<u8> {
    let variables = format!(
        "Order|Dataset|Variable|Label|Data Type|Codelist
         1|ADQS|USUBJID|Subject|text
         2|ADQS|LEVEL|{level_label}|integer|NEED
         3|ADQS|BATCH||Char"
    );
    xlsx(&[
        ("Study", "Attribute|Value\nStudyName|Example"),
        ("Datasets", "Dataset|Description|Key Variables\nADQS|Scores|USUBJID,PARAMCD"),
        ("Variables", &variables),
        ("ValueLevel", "Dataset|Variable|Where Clause|Description\nADQS|AVAL|W1|Pain (cm)"),
        ("WhereClauses", "ID|Dataset|Variable|Comparator|Value\nW1|ADQS|PARAMCD|EQ|PN"),
        ("Codelists", "ID|Name|Term|Decoded Value\nNEED|Need|1|Low"),
    ])
}

fn label<'a>(study: &'a Study, column: &str) -> (&'a str, Option<Documentation>) {
    let column = study.dataset("ADQS").column(column).unwrap();
    (column.title(), column.documentation)
}

#[test]
fn each_kind_of_document_gives_labels_keys_types_codes_and_parameter_names() {
    for (name, document, source) in [
        ("define.xml", DEFINE_1.as_bytes(), Documentation::Define),
        ("DEFINE_v2.XML", DEFINE_2.as_bytes(), Documentation::Define),
        ("ADaM specification.xlsx", &specification("Level of need"), Documentation::Specification),
    ] {
        let study = import(&[("adqs.csv", SCORES), (name, document)]);
        assert_eq!((study.names(), study.cut.info.sources.len()), (vec!["ADQS"], 2), "{name}");
        let scores = study.dataset("ADQS");
        assert_eq!((scores.title(), scores.keys.join(" ")), ("Scores", "USUBJID PARAMCD".into()), "{name}");
        assert_eq!(label(&study, "LEVEL"), ("Level of need", Some(source)), "{name}");
        let code = &scores.column("LEVEL").unwrap().code_list[0];
        assert_eq!((code.code.as_str(), code.decode.as_deref()), ("1", Some("Low")), "{name}");
        let pain = scores.parameter("PN").unwrap();
        assert_eq!((pain.name.as_str(), pain.unit.as_deref()), ("Pain (cm)", Some("cm")), "{name}");
        assert_eq!(study.rows("SELECT LEVEL, BATCH FROM ADQS"), ["1.0|12"], "{name}");
    }
}

#[test]
fn define_comes_before_a_specification_and_the_standard_comes_last() {
    let study =
        import(&[("adqs.csv", SCORES), ("a.xlsx", &specification("Draft")), ("define.xml", DEFINE_2.as_bytes())]);
    assert_eq!(label(&study, "LEVEL"), ("Level of need", Some(Documentation::Define)));
    assert_eq!(label(&study, "USUBJID"), ("Subject", Some(Documentation::Specification)));
    assert_eq!(label(&study, "AGE"), ("Age", Some(Documentation::Standard)));
    assert_eq!(label(&study, "OWN"), ("OWN", None));
}

#[test]
fn a_specification_may_have_a_sheet_for_each_dataset() {
    let sheet =
        "Analysis dataset of scores\nVariable Name|Variable Label|Type\nUSUBJID|Subject|Char\nOWN|Own words|Char";
    let study = import(&[("adqs.csv", SCORES), ("spec.xlsx", &xlsx(&[("adqs", sheet)]))]);
    assert_eq!(label(&study, "OWN"), ("Own words", Some(Documentation::Specification)));
    import(&[("adqs.csv", SCORES), ("spec.xlsx", &xlsx(&[("Sheet1", sheet)]))]).assert_warns("spec.xlsx describes");
}
