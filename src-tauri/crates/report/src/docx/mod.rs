//! A Word document. Its XML is written here, since `docx-rs` cannot repeat a table's heading row, and `rdocx` brings a
//! layout engine several times the size of SAGE.

mod body;
mod table;
mod xml;

use std::io::{Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::document::Document;
use crate::error::ReportError;

const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const WORD_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
/// Without it, Word opens the file as one from 2007, which has no SVG.
const SETTINGS: &str = "<w:compat><w:compatSetting w:name=\"compatibilityMode\" \
                        w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat>";

/// Each is an id, a type and a target.
fn relationships(each: impl IntoIterator<Item = (String, String, String)>) -> String {
    let one = |(id, kind, target)| format!("<Relationship Id=\"{id}\" Type=\"{kind}\" Target=\"{target}\"/>");
    format!(
        "<Relationships xmlns=\"{PACKAGE}/relationships\">{}</Relationships>",
        each.into_iter().map(one).collect::<String>()
    )
}

fn content_types() -> String {
    let by_extension = [
        ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
        ("xml", "application/xml"),
        ("png", "image/png"),
        ("svg", "image/svg+xml"),
    ]
    .map(|(extension, kind)| format!("<Default Extension=\"{extension}\" ContentType=\"{kind}\"/>"));
    let parts = [("document", "document.main"), ("styles", "styles"), ("settings", "settings"), ("footer", "footer")]
        .map(|(part, kind)| {
            format!("<Override PartName=\"/word/{part}.xml\" ContentType=\"{WORD_TYPE}.{kind}+xml\"/>")
        });
    let core = "<Override PartName=\"/docProps/core.xml\" \
                ContentType=\"application/vnd.openxmlformats-package.core-properties+xml\"/>";
    format!("<Types xmlns=\"{PACKAGE}/content-types\">{}{}{core}</Types>", by_extension.concat(), parts.concat())
}

fn properties(document: &Document) -> String {
    format!(
        "<cp:coreProperties xmlns:cp=\"{PACKAGE}/metadata/core-properties\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\
         <dc:title>{}</dc:title><dc:creator>SAGE</dc:creator></cp:coreProperties>",
        xml::escaped(&document.title)
    )
}

pub fn write(document: &Document, out: impl Write + Seek) -> Result<(), ReportError> {
    let body::Body { xml: body, media, .. } = body::of(&document.blocks);
    let page =
        [xml::run("  ·  Page "), xml::field("PAGE", "1"), xml::run(" of "), xml::field("NUMPAGES", "1")].concat();
    let footer = xml::paragraph("Footer", "", &(xml::run(&document.footer) + &page));
    let parts =
        ["styles", "settings", "footer"].map(|own| (own.to_owned(), format!("{OFFICE}/{own}"), format!("{own}.xml")));
    let pictures =
        media.iter().map(|(name, _)| (xml::picture_id(name), format!("{OFFICE}/image"), format!("media/{name}")));
    let roots = [
        ("document".into(), format!("{OFFICE}/officeDocument"), "word/document.xml".into()),
        ("core".into(), format!("{PACKAGE}/relationships/metadata/core-properties"), "docProps/core.xml".into()),
    ];
    let files = [
        ("[Content_Types].xml", content_types()),
        ("_rels/.rels", relationships(roots)),
        ("docProps/core.xml", properties(document)),
        ("word/_rels/document.xml.rels", relationships(parts.into_iter().chain(pictures))),
        ("word/document.xml", xml::root("document", &format!("<w:body>{body}</w:body>"))),
        ("word/styles.xml", include_str!("styles.xml").to_owned()),
        ("word/settings.xml", xml::root("settings", SETTINGS)),
        ("word/footer.xml", xml::root("ftr", &footer)),
    ];
    let (mut zip, options) = (ZipWriter::new(out), SimpleFileOptions::default());
    let files = files.into_iter().map(|(name, text)| (name.to_owned(), [DECLARATION, &text].concat().into_bytes()));
    for (name, bytes) in files.chain(media.into_iter().map(|(name, bytes)| (format!("word/media/{name}"), bytes))) {
        let method = if name.ends_with(".png") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(name, options.compression_method(method)).map_err(std::io::Error::from)?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish().map(drop).map_err(std::io::Error::from)?)
}
