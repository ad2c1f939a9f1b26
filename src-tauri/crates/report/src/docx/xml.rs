//! The pieces of WordprocessingML that SAGE uses.

const NAMESPACES: &str = "xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\" \
    xmlns:r=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships\" \
    xmlns:wp=\"http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing\" \
    xmlns:a=\"http://schemas.openxmlformats.org/drawingml/2006/main\" \
    xmlns:pic=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"";
const EMUS_A_POINT: f32 = 12_700.0;

pub const KEEP_WITH_NEXT: &str = "<w:keepNext/>";

pub fn root(name: &str, content: &str) -> String {
    format!("<w:{name} {NAMESPACES}>{content}</w:{name}>")
}

/// Twentieths of a point.
pub fn twips(points: f32) -> u32 {
    (points * 20.0) as u32
}

/// A character that XML cannot hold is written as its code point.
pub fn holdable(text: &str) -> String {
    let is_barred = |letter: char| {
        letter.is_control() && !['\n', '\t'].contains(&letter) || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|letter| if is_barred(letter) { format!("[U+{:04X}]", u32::from(letter)) } else { letter.into() })
        .collect()
}

pub fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&holdable(text)).into_owned()
}

pub fn run(text: &str) -> String {
    styled_run("", text)
}

pub fn styled_run(properties: &str, text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<_> =
        text.split('\n').map(|line| format!("<w:t xml:space=\"preserve\">{}</w:t>", escaped(line))).collect();
    let properties = if properties.is_empty() { String::new() } else { format!("<w:rPr>{properties}</w:rPr>") };
    format!("<w:r>{properties}{}</w:r>", lines.join("<w:br/>"))
}

pub fn paragraph(style: &str, properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{properties}</w:pPr>{runs}</w:p>")
}

/// `shown` stands until Word works the field out.
pub fn field(instruction: &str, shown: &str) -> String {
    format!("<w:fldSimple w:instr=\" {instruction} \">{}</w:fldSimple>", run(shown))
}

pub fn picture_id(file: &str) -> String {
    file.replace('.', "_")
}

/// The SVG of this name, with its PNG for a program that takes none.
pub fn picture(number: usize, name: &str, description: &str, (width, height): (f32, f32)) -> String {
    let size = format!("cx=\"{}\" cy=\"{}\"", (width * EMUS_A_POINT) as u64, (height * EMUS_A_POINT) as u64);
    let [png, svg] = ["png", "svg"].map(|extension| picture_id(&format!("{name}.{extension}")));
    let identity = format!("id=\"{number}\" name=\"{name}\" descr=\"{}\"", escaped(description));
    format!(
        "<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {identity}/><a:graphic>\
         <a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><pic:pic>\
         <pic:nvPicPr><pic:cNvPr {identity}/><pic:cNvPicPr/></pic:nvPicPr>\
         <pic:blipFill><a:blip r:embed=\"{png}\"><a:extLst><a:ext uri=\"{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}\">\
         <svg:svgBlip xmlns:svg=\"http://schemas.microsoft.com/office/drawing/2016/SVG/main\" r:embed=\"{svg}\"/>\
         </a:ext></a:extLst></a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
         <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {size}/></a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/></a:prstGeom></pic:spPr>\
         </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )
}
