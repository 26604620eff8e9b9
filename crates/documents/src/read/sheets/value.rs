//! A cell's value as text, the same from every format.

use calamine::{Data, ExcelDateTime};

const DAY_SECONDS: f64 = 86_400.0;
/// The serial number of the year 10000.
const END_OF_DATES: f64 = 2_958_466.0;

pub(super) fn text(data: &Data) -> String {
    match data {
        Data::Float(float) => number(*float),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::DateTime(moment) => serial_date(moment),
        Data::DateTimeIso(date) => iso_date(date),
        Data::DurationIso(duration) => iso_duration(duration),
        other => other.to_string(),
    }
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
pub(super) fn number(float: f64) -> String {
    let is_exact = float.fract() == 0.0 && float.abs() < 2_f64.powi(53);
    let rounded = if is_exact { float } else { format!("{float:.14e}").parse().unwrap_or(float) };
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-9..1e21 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

fn serial_date(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        return clock(days * DAY_SECONDS);
    }
    if !(0.0..END_OF_DATES).contains(&days) {
        return number(days);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let seconds = 3600.0 * f64::from(hour) + 60.0 * f64::from(minute) + f64::from(second);
    iso_date(&format!("{year:04}-{month:02}-{day:02}T{}", clock(seconds + f64::from(milli) / 1000.0)))
}

pub(super) fn iso_date(date: &str) -> String {
    date.strip_suffix("T00:00:00").unwrap_or(date).to_owned()
}

/// `PT13H30M00S`, which is how ODS stores a time of day too, as `13:30:00`.
pub(super) fn iso_duration(duration: &str) -> String {
    let seconds = || {
        let (hours, rest) = duration.trim_start_matches('-').strip_prefix("PT")?.split_once('H')?;
        let (minutes, rest) = rest.split_once('M')?;
        let [hours, minutes, seconds] =
            [hours, minutes, rest.strip_suffix('S')?].map(|part| part.parse::<f64>().ok());
        let sign = if duration.starts_with('-') { -1.0 } else { 1.0 };
        Some(sign * (3600.0 * hours? + 60.0 * minutes? + seconds?))
    };
    seconds().map_or_else(|| duration.to_owned(), clock)
}

/// The hours may pass 24.
fn clock(seconds: f64) -> String {
    let (sign, millis) = (if seconds < 0.0 { "-" } else { "" }, (seconds.abs() * 1000.0).round() as u64);
    let whole =
        format!("{sign}{:02}:{:02}:{:02}", millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    match millis % 1000 {
        0 => whole,
        rest => format!("{whole}.{rest:03}"),
    }
}
