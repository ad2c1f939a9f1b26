use std::io::Read;

use roxmltree::{Document, Node};

use super::*;

fn part(bytes: &[u8], name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(bytes)).unwrap().by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

fn all<'a, 'b>(node: Node<'a, 'b>, tag: &str) -> Vec<Node<'a, 'b>> {
    node.descendants().filter(|own| own.tag_name().name() == tag).collect()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attributes().find(|own| own.name() == name).map_or("", |own| own.value())
}

fn text(node: Node) -> String {
    node.descendants()
        .filter_map(|own| if own.tag_name().name() == "br" { Some("\n") } else { own.is_text().then(|| own.text())? })
        .collect()
}

/// Each with its style.
pub fn paragraphs(bytes: &[u8]) -> Vec<(String, String)> {
    let xml = part(bytes, "word/document.xml");
    let styled = |own| (attribute(all(own, "pStyle")[0], "val").to_owned(), text(own));
    all(Document::parse(&xml).unwrap().root(), "p").into_iter().map(styled).collect()
}

#[test]
fn a_pack_s_tables_have_the_workbook_s_cells_under_headings_that_repeat() {
    let (word, workbook) = (file(&pack::pack(), ExportFormat::Docx), sheets(file(&pack::pack(), ExportFormat::Xlsx)));
    let xml = part(&word, "word/document.xml");
    let document = Document::parse(&xml).unwrap();
    let tables = all(document.root(), "tbl");
    for (sheet, corner, lines) in [(1, "Organ class and term", 101), (2, "Heading 0", 41)] {
        let table = tables.iter().find(|own| text(all(**own, "tc")[0]) == corner).unwrap();
        let rows = all(*table, "tr");
        let cells: Vec<Vec<_>> = rows.iter().map(|row| all(*row, "tc").into_iter().map(text).collect()).collect();
        let expected = workbook[sheet].1.iter().map(|row| row.iter().map(Data::to_string).collect::<Vec<_>>());
        assert_eq!(cells, expected.skip_while(|row| row[0] != corner).take(lines).collect::<Vec<_>>());
        assert_eq!((all(rows[0], "tblHeader").len(), all(*table, "tblHeader").len()), (1, 1));
    }
    let turns: Vec<_> = all(document.root(), "pgSz").into_iter().map(|own| attribute(own, "orient")).collect();
    assert_eq!(turns, ["portrait", "portrait", "portrait", "landscape", "portrait"]);
    assert!(["\" PAGE \"", "\" NUMPAGES \""].iter().all(|field| part(&word, "word/footer.xml").contains(field)));
}

#[test]
fn captions_are_numbered_and_every_style_and_picture_is_in_the_file() {
    let word = file(&pack::pack(), ExportFormat::Docx);
    let (paragraphs, styles) = (paragraphs(&word), part(&word, "word/styles.xml"));
    let of_style = |style: &str| paragraphs.iter().filter(|own| own.0 == style).map(|own| &*own.1).collect::<Vec<_>>();
    assert_eq!(of_style("Caption"), ["Table 1. Events", "Table 2. Listed", "Figure 1. Liver"]);
    assert_eq!(
        (of_style("TableIndent1")[0], of_style("TableNote")[0]),
        ("Term00x0.", "Each subject counts once on a line.")
    );
    let styles = Document::parse(&styles).unwrap();
    let defined: Vec<_> = all(styles.root(), "style").into_iter().map(|own| attribute(own, "styleId")).collect();
    assert!(paragraphs.iter().all(|(style, _)| defined.contains(&&**style)));

    let links = part(&word, "word/_rels/document.xml.rels");
    assert!(links.contains("media/figure1.svg") && links.contains("media/figure1.png"));
    assert!(text(Document::parse(&part(&word, "word/media/figure1.svg")).unwrap().root()).contains("CASE"));
}

#[test]
fn text_from_the_data_stays_text() {
    let odd = "</w:t><w:fldSimple w:instr=\"DDE\"/>&\u{1}頭痛";
    let word = file(&answer(&["Term:detail"], vec![json!([odd])]), ExportFormat::Docx);
    assert!(paragraphs(&word).iter().any(|(_, text)| *text == odd.replace('\u{1}', "[U+0001]")));
}
