//! Mends what would make Chinese text unreadable, or unlike the same text typed.

use pdf_extract::{Dictionary, Document, Object, Stream};
use unicode_normalization::UnicodeNormalization;

/// Radicals that Unicode doesn't fold, or folds to a traditional form, each before the character it looks like.
const RADICALS: &str = "⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食\
                        ⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻬齐⻮齿⻰龙⻳龟⼾户";

const SAME_IN_UNICODE: &str = "1 begincodespacerange <0000> <FFFF> endcodespacerange
    2 beginbfrange <0020> <9FFF> <0020> <AC00> <D7A3> <AC00> endbfrange
    1 beginbfrange <F900> <FFEF> <F900> endbfrange\n";

/// Browsers print 一 as the radical ⼀, which shares its glyph, and typesetters print fi as one letter.
pub(super) fn as_typed(text: &str) -> String {
    let mut typed = String::with_capacity(text.len());
    for character in text.chars() {
        if !matches!(character, '\u{2E80}'..='\u{2FD5}' | '\u{FB00}'..='\u{FB06}') {
            typed.push(character);
        } else if let Some((_, after)) = RADICALS.split_once(character) {
            typed.extend(after.chars().next());
        } else {
            typed.extend(std::iter::once(character).nfkc());
        }
    }
    typed
}

/// pdf-extract panics at a font with an encoding such as `UniGB-UCS2-H`, which invoices and statements often
/// have. Its codes are Unicode already, so this only has to say so.
pub(super) fn declare_unicode_fonts(document: &mut Document) {
    let map = document.add_object(Stream::new(Dictionary::new(), SAME_IN_UNICODE.into()));
    for font in document.objects.values_mut().filter_map(|object| object.as_dict_mut().ok()) {
        let encoding =
            String::from_utf8_lossy(font.get(b"Encoding").and_then(Object::as_name).unwrap_or_default());
        if encoding.contains("-UCS2-") || encoding.contains("-UTF16-") {
            font.set("Encoding", "Identity-H");
            font.set("ToUnicode", map);
        }
    }
}
