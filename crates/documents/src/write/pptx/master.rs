//! The master and its layouts: where titles and text go on a slide, and how they look.

use super::root;

pub(super) const SLIDE_WIDTH: usize = 960;
pub(super) const SLIDE_HEIGHT: usize = 540;
pub(super) const MARGIN: usize = 54;
pub(super) const TEXT_WIDTH: usize = SLIDE_WIDTH - 2 * MARGIN;
pub(super) const BODY_TOP: usize = 120;
pub(super) const BODY_HEIGHT: usize = 390;
pub(super) const INDENT: usize = 32;
/// The master and its layouts count from here.
pub(super) const ID: u32 = 1 << 31;

pub(super) const TITLE: &str = r#"<p:ph type="title"/>"#;
pub(super) const BODY: &str = r#"<p:ph idx="1"/>"#;
pub(super) const COVER_TITLE: &str = r#"<p:ph type="ctrTitle"/>"#;
pub(super) const SUBTITLE: &str = r#"<p:ph type="subTitle" idx="1"/>"#;

pub(super) const LAYOUTS: [Layout; 3] = [Layout::Cover, Layout::TitleAndBody, Layout::TitleOnly];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Cover,
    TitleAndBody,
    TitleOnly,
}

impl Layout {
    pub(super) fn part(self) -> String {
        format!("ppt/slideLayouts/slideLayout{}.xml", self as usize + 1)
    }

    pub(super) fn xml(self) -> String {
        let inherited = |id, name, placeholder| prompt(id, name, placeholder, "", "<a:bodyPr/><a:lstStyle/>");
        let (kind, name, shapes) = match self {
            Self::Cover => ("title", "Title Slide", cover()),
            Self::TitleAndBody => {
                ("obj", "Title and Content", inherited(2, "Title", TITLE) + &inherited(3, "Text", BODY))
            }
            Self::TitleOnly => ("titleOnly", "Title Only", inherited(2, "Title", TITLE)),
        };
        let body = format!(r#"<p:cSld name="{name}">{}</p:cSld>{MASTER_COLORS}"#, tree(&shapes));
        root("p:sldLayout", &format!(r#" type="{kind}" preserve="1""#), &body)
    }
}

pub(super) const MASTER_COLORS: &str = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>";

fn cover() -> String {
    let centred = |anchor, size| {
        let style = format!(
            r#"<a:lvl1pPr marL="0" indent="0" algn="ctr"><a:buNone/><a:defRPr sz="{size}00"/></a:lvl1pPr>"#
        );
        format!("{}<a:lstStyle>{style}</a:lstStyle>", fitted(anchor, 100))
    };
    prompt(2, "Title", COVER_TITLE, &frame(110, 170), &centred("b", 44))
        + &prompt(3, "Subtitle", SUBTITLE, &frame(290, 170), &centred("t", 22))
}

pub(super) fn xml(layout_links: &[String]) -> String {
    let top = |anchor| fitted(anchor, 100) + "<a:lstStyle/>";
    let shapes = tree(
        &(prompt(2, "Title", TITLE, &frame(30, 80), &top("ctr"))
            + &prompt(3, "Text", r#"<p:ph type="body" idx="1"/>"#, &frame(BODY_TOP, BODY_HEIGHT), &top("t"))),
    );
    let layouts =
        (ID + 1..).zip(layout_links).map(|(id, link)| format!(r#"<p:sldLayoutId id="{id}" r:id="{link}"/>"#));
    let (layouts, levels) = (layouts.collect::<String>(), levels());
    let (title, other) = (type_of(32, true), type_of(18, false));
    let body = format!(
        r#"<p:cSld><p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>{shapes}</p:cSld>
        <p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2"
            accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink"
            folHlink="folHlink"/>
        <p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst>
        <p:txStyles>
            <p:titleStyle><a:lvl1pPr algn="l"><a:buNone/>{title}</a:lvl1pPr></p:titleStyle>
            <p:bodyStyle>{levels}</p:bodyStyle>
            <p:otherStyle><a:lvl1pPr>{other}</a:lvl1pPr></p:otherStyle>
        </p:txStyles>"#
    );
    root("p:sldMaster", "", &body)
}

/// The size of type at a level of bullets, from 0.
pub(super) fn size_at(level: usize) -> usize {
    22 - 2 * level.min(2)
}

pub(super) const PARAGRAPH_GAP: usize = 8;

/// The nine levels of bullets.
pub(super) fn levels() -> String {
    let level = |level: usize| {
        let (name, left, hang) = (format!("a:lvl{}pPr", level + 1), emu(INDENT * (level + 1)), emu(INDENT));
        let (bullet, face) = (["•", "–"][level % 2], type_of(size_at(level), false));
        format!(
            r#"<{name} marL="{left}" indent="-{hang}" algn="l">
            <a:spcBef><a:spcPts val="{PARAGRAPH_GAP}00"/></a:spcBef>
            <a:buFont typeface="Arial"/><a:buChar char="{bullet}"/>{face}</{name}>"#
        )
    };
    (0..9).map(level).collect()
}

fn type_of(size: usize, is_title: bool) -> String {
    let (bold, color, font) = if is_title { (1, "tx2", "+mj") } else { (0, "tx1", "+mn") };
    format!(
        r#"<a:defRPr sz="{size}00" b="{bold}"><a:solidFill><a:schemeClr val="{color}"/></a:solidFill>
        <a:latin typeface="{font}-lt"/><a:ea typeface="{font}-ea"/><a:cs typeface="{font}-cs"/></a:defRPr>"#
    )
}

fn prompt(id: usize, name: &str, placeholder: &str, frame: &str, style: &str) -> String {
    shape(id, name, placeholder, frame, &format!("{style}<a:p><a:r><a:t>{name}</a:t></a:r></a:p>"))
}

/// With no placeholder it is a text box, and with no frame it is where its placeholder is.
pub(super) fn shape(id: usize, name: &str, placeholder: &str, frame: &str, text: &str) -> String {
    let kind = if placeholder.is_empty() { r#" txBox="1""# } else { "" };
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{name}"/><p:cNvSpPr{kind}/><p:nvPr>{placeholder}</p:nvPr>
        </p:nvSpPr><p:spPr>{frame}</p:spPr><p:txBody>{text}</p:txBody></p:sp>"#
    )
}

pub(super) fn tree(shapes: &str) -> String {
    format!(
        r#"<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
        <p:grpSpPr/>{shapes}</p:spTree>"#
    )
}

/// Text that shrinks to fit its shape. PowerPoint works the percentage out only when the text is edited.
pub(super) fn fitted(anchor: &str, percent: usize) -> String {
    let scale = if percent < 100 { format!(r#" fontScale="{percent}000""#) } else { String::new() };
    format!(r#"<a:bodyPr wrap="square" anchor="{anchor}"><a:normAutofit{scale}/></a:bodyPr>"#)
}

pub(super) fn frame(top: usize, height: usize) -> String {
    format!(r#"<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#, place(top, height))
}

/// Everything on a slide runs from margin to margin.
pub(super) fn place(top: usize, height: usize) -> String {
    let [x, y, width, height] = [MARGIN, top, TEXT_WIDTH, height].map(emu);
    format!(r#"<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>"#)
}

pub(super) fn emu(points: usize) -> usize {
    points * 12_700
}
