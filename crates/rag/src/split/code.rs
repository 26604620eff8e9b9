//! Declarations, told by layout. That holds alike for TypeScript, CSS, Vue, YAML and the rest, and for code that
//! doesn't parse.

use super::Cut;

pub(super) fn cuts(lines: &[&str]) -> Vec<Cut> {
    let starts_with =
        |line: &str, marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    let closes = |line: &str| starts_with(line, &["}", ")", "]", "</"]);
    let introduces = |line: &str| starts_with(line, &["//", "/*", "*", "# ", "@", "<!--"]);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let cut = |(before, line): (&&str, &&str)| {
        let has_ended = before.trim().is_empty()
            || indent(before) > indent(line)
            || indent(before) == indent(line) && before.trim_end().ends_with(['}', ';']);
        match indent(line) {
            _ if line.trim().is_empty() || closes(line) || introduces(before) => Cut::Poor,
            _ if !has_ended => Cut::Line,
            0 => Cut::Section,
            depth => Cut::Block(depth),
        }
    };
    [""].iter().chain(lines).zip(lines).map(cut).collect()
}
