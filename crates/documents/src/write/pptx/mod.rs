//! PPTX from blocks. Lengths are in points until they are written.

mod archive;
mod drawing;
mod master;
mod slides;

use archive::{Archive, Links};
use master::{LAYOUTS, SLIDE_HEIGHT, SLIDE_WIDTH, emu};

use super::markdown::Block;
use crate::Result;

const PRESENTATION: &str = "ppt/presentation.xml";
const MASTER: &str = "ppt/slideMasters/slideMaster1.xml";
const THEME: &str = "ppt/theme/theme1.xml";

pub(super) fn write(blocks: &[Block]) -> Result<Vec<u8>> {
    let (mut archive, mut links) = (Archive::new(), Links::default());
    let master = links.add("slideMaster", MASTER);
    add_master(&mut archive)?;
    let mut list = String::new();
    for (index, slide) in slides::from(blocks)?.iter().enumerate() {
        let (name, mut own) = (format!("ppt/slides/slide{}.xml", index + 1), Links::default());
        own.add("slideLayout", &slide.layout().part());
        archive.add(&name, "presentationml.slide", &drawing::slide(slide, &mut own), &own)?;
        list += &format!(r#"<p:sldId id="{}" r:id="{}"/>"#, 256 + index, links.add("slide", &name));
    }
    links.add("theme", THEME);
    let settings = [
        ("presProps", root("p:presentationPr", "", "")),
        ("viewProps", root("p:viewPr", "", "")),
        ("tableStyles", root("a:tblStyleLst", &format!(r#" def="{}""#, drawing::TABLE_STYLE), "")),
    ];
    for (kind, xml) in settings {
        let name = format!("ppt/{kind}.xml");
        links.add(kind, &name);
        archive.add(&name, &format!("presentationml.{kind}"), &xml, &Links::default())?;
    }
    archive.add(PRESENTATION, "presentationml.presentation.main", &presentation(&master, &list), &links)?;
    archive.finish(PRESENTATION)
}

fn add_master(archive: &mut Archive) -> Result<()> {
    let (mut links, mut back) = (Links::default(), Links::default());
    back.add("slideMaster", MASTER);
    let ids = LAYOUTS.map(|layout| links.add("slideLayout", &layout.part()));
    links.add("theme", THEME);
    for layout in LAYOUTS {
        archive.add(&layout.part(), "presentationml.slideLayout", &layout.xml(), &back)?;
    }
    archive.add(THEME, "theme", include_str!("theme.xml"), &Links::default())?;
    archive.add(MASTER, "presentationml.slideMaster", &master::xml(&ids), &links)
}

fn presentation(master: &str, slides: &str) -> String {
    let (id, width, height) = (master::ID, emu(SLIDE_WIDTH), emu(SLIDE_HEIGHT));
    let body = format!(
        r#"<p:sldMasterIdLst><p:sldMasterId id="{id}" r:id="{master}"/></p:sldMasterIdLst>
        <p:sldIdLst>{slides}</p:sldIdLst>
        <p:sldSz cx="{width}" cy="{height}"/><p:notesSz cx="6858000" cy="9144000"/>"#
    );
    root("p:presentation", "", &body)
}

/// The outermost element of a part.
fn root(name: &str, attributes: &str, body: &str) -> String {
    format!(
        r#"<{name} xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
        xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"
        xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"{attributes}>{body}</{name}>"#
    )
}
