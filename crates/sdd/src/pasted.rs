//! YAML or JSON as it comes when it is pasted from a web page or a model's answer.

use frontagent_text::without_bom;

use crate::Problem;

const FENCE: &str = "```";
const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// `text` without a Markdown fence around it. Every line keeps its number.
fn unfenced(text: &str) -> Result<String, Problem> {
    let text = without_bom(text);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let fences: Vec<_> = (0..lines.len()).filter(|at| lines[*at].starts_with(FENCE)).collect();
    let Some(&open) = fences.first() else { return Ok(text.to_owned()) };
    let close = fences.get(1).copied().unwrap_or(lines.len());

    // What stands outside may be prose or may be rules, and rules must not be dropped in silence.
    let is_outside = |at: &usize| !(open..=close).contains(at) && !lines[*at].trim().is_empty();
    if (0..lines.len()).any(|at| is_outside(&at)) {
        let message = "this line is a Markdown fence. Keep only what is inside it".to_owned();
        return Err(Problem { line: open + 1, column: 1, message });
    }
    Ok("\n".repeat(open + 1) + &lines[open + 1..close].concat())
}

/// `text` without a fence around it, and with a plain space for each no-break space, which YAML would take for a letter.
pub fn clean_yaml(text: &str) -> Result<String, Problem> {
    unfenced(&text.replace(NO_BREAK_SPACES, " "))
}

/// The same for JSON, in which a no-break space inside a string is meant.
pub fn clean_json(text: &str) -> Result<String, Problem> {
    let mut clean = String::new();
    let mut is_in_string = false;
    let mut is_escaped = false;
    for letter in unfenced(text)?.chars() {
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        clean.push(if !is_in_string && NO_BREAK_SPACES.contains(&letter) { ' ' } else { letter });
    }
    Ok(clean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_goes_and_the_lines_keep_their_numbers() {
        assert_eq!(clean_yaml("\u{feff}\r\n```yaml\r\na:\u{a0}1\r\n```\r\n").unwrap(), "\n\na: 1\r\n");
        assert_eq!(clean_yaml("a: |\n  ```\n").unwrap(), "a: |\n  ```\n");
        assert_eq!(clean_yaml("a: 1\n```\nb: 2\n```").unwrap_err().line, 2);
    }

    #[test]
    fn a_string_of_json_keeps_its_spaces() {
        assert_eq!(clean_json("[\u{a0}\"\\\"\u{a0}\",\u{a0}1]").unwrap(), "[ \"\\\"\u{a0}\", 1]");
    }
}
