//! A number as its cell shows it, such as `00501` or `12.5%`. ssfmt applies the format codes.
//!
//! Where ssfmt would give wrong digits, the number is read without its format.

use std::collections::HashMap;

use ssfmt::ast::FormatPart;

use super::value;
use crate::limits::MAX_NUMBER_FORMAT_CHARS;

/// Stands in a code for the word `General`, which ssfmt cuts to 11 digits, and drops if it follows other text.
const GENERAL: &str = "\u{E000}";
/// ssfmt writes zeros for any decimal places after these.
const EXACT_DECIMALS: usize = 10;
/// The digits of a larger number aren't all exact.
const EXACT_BELOW: f64 = 1e15;
/// A number holds no more significant digits than this.
const EXACT_DIGITS: usize = 15;
/// What formats use to show that a number is negative.
const MINUS_SIGNS: [char; 7] = ['-', '−', '–', '(', '△', '▲', '▼'];

/// The format code of each of a workbook's styles, but for those that are General.
#[derive(Default)]
pub(super) struct NumberFormats(HashMap<u32, String>);

impl NumberFormats {
    /// `code` is what the file defines for the format `id`, if it defines anything.
    pub(super) fn insert(&mut self, style: u32, id: u32, code: Option<&str>) {
        let defined = code.filter(|code| !code.eq_ignore_ascii_case("General"));
        if let Some(code) = defined.or(built_in(id))
            && let Some(code) = prepared(code)
        {
            self.0.insert(style, code);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives nothing if the number is better read without a format.
    pub(super) fn apply(&self, style: u32, number: f64) -> Option<String> {
        let code = self.0.get(&style)?;
        let is_scientific = code.contains("E+") || code.contains("e+");
        if !number.is_finite() || (number.abs() >= EXACT_BELOW && !is_scientific) {
            return None;
        }
        let shown = ssfmt::format_default(nudged(number, code), code).ok()?;
        readable(&shown.replace(GENERAL, &value::number(number.abs())), number)
    }
}

/// What a cell shows, without its padding. Gives nothing if that would hide or misstate its number.
pub(super) fn readable(shown: &str, number: f64) -> Option<String> {
    let text = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.chars().all(|character| character == '#') {
        return None;
    }
    let mantissa = text.split(['E', 'e']).find(|part| part.contains(|c: char| c.is_ascii_digit()));
    let digits: String = mantissa.unwrap_or_default().chars().filter(char::is_ascii_digit).collect();
    let significant = digits.trim_matches('0').len();
    if significant > EXACT_DIGITS {
        return None;
    }
    if significant == 0 && !digits.is_empty() {
        return Some(text.trim_start_matches('-').to_owned());
    }
    let lead = text.split(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
    if number >= 0.0 || digits.is_empty() || lead.contains(MINUS_SIGNS) || text.ends_with('-') {
        return Some(text);
    }
    // Some formats mark a loss only by making it red. Others do it in words, such as `Cr`, which a minus would undo.
    (!text.contains(char::is_alphabetic)).then(|| format!("-{text}"))
}

/// Whether a reader who takes the point for the decimal mark would be out by a thousand, as with `1.234 €` for 1234.
pub(super) fn misleads(shown: &str, number: f64) -> bool {
    let core = shown.trim_matches(|character: char| !character.is_ascii_digit());
    let Some((whole, rest)) = core.split_once(['.', ',']) else { return false };
    let Ok(digits) = format!("{whole}{rest}").parse::<f64>() else { return false };
    let is_thousands = (digits - number.abs()).abs() <= 0.5;
    let is_decimal = (digits / 1000.0 - number.abs()).abs() <= 0.0005;
    rest.len() == 3 && digits > 0.0 && if core.contains('.') { is_thousands } else { is_decimal }
}

/// The formats that a file may use without defining. Their currency is the viewer's own, so it is left out.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        0 => None,
        5 | 6 | 41 | 42 => Some("#,##0;(#,##0)"),
        7 | 8 | 43 | 44 => Some("#,##0.00;(#,##0.00)"),
        _ => ssfmt::format_code_from_id(id),
    }
}

/// The code as ssfmt needs it, if ssfmt can apply it.
fn prepared(code: &str) -> Option<String> {
    if code.chars().nth(MAX_NUMBER_FORMAT_CHARS).is_some() {
        return None;
    }
    let code = code.replace("General", &format!("\"{GENERAL}\""));
    if code.to_ascii_lowercase().contains("general") {
        return None;
    }
    let format = ssfmt::NumberFormat::parse(&code).ok()?;
    if format.is_date_format() || format.is_text_format() {
        return None;
    }
    for section in format.sections() {
        let decimals = section.parts.iter().skip_while(|part| **part != FormatPart::DecimalPoint);
        if decimals.filter(|part| matches!(part, FormatPart::Digit(_))).count() > EXACT_DECIMALS {
            return None;
        }
    }
    Some(code)
}

/// Makes ssfmt round as a sheet does, by adding to the number's last bit.
///
/// 1.005 is stored as a little less, and would round down. So would a whole number shown in thousands. Other whole
/// numbers are left exact, since a condition such as `[=1]` may test them.
fn nudged(number: f64, code: &str) -> f64 {
    let is_scaled = code.contains("0,") || code.replace(",#", "").contains("#,");
    if number.fract() == 0.0 && !is_scaled { number } else { number * (1.0 + f64::EPSILON) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_or_a_digit_is_never_lost_or_invented() {
        for (shown, number, expected) in [
            ("5.0(kg)", -5.0, None),
            ("5.00 Cr", -5.0, None),
            ("(5.0 kg)", -5.0, Some("(5.0 kg)")),
            ("5.00", -5.0, Some("-5.00")),
            ("-0.00", -2.8e-14, Some("0.00")),
            ("123456789.10000002", 123456789.1, None),
        ] {
            assert_eq!(readable(shown, number).as_deref(), expected, "{shown}");
        }
    }

    #[test]
    fn another_languages_separator_is_noticed_where_it_could_be_either() {
        assert!(misleads("1.234 €", 1234.0) && misleads("1,234", 1.234));
        assert!(!misleads("1,234", 1234.0) && !misleads("1.234", 1.234) && !misleads("1.234,50", 1234.5));
    }
}
