//! Finding an exception in what a dev server has printed.

use std::sync::LazyLock;

use regex::Regex;

/// Returns the log from the line that begins its last error. The stack follows that line.
pub(super) fn last_error(log: &str) -> Option<&str> {
    static EXCERPT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\W*\d+ *[|│]").expect("valid"));
    let mut start = log.len();
    for line in log.split_inclusive('\n').rev() {
        start -= line.len();
        // An excerpt of the code or a frame may have the word too, and a missing icon is no fault of the page.
        let is_detail = EXCERPT.is_match(line) || line.trim_start().starts_with("at ");
        if line.contains("Error") && !is_detail && !line.contains("favicon.ico") {
            return Some(&log[start..]);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_starts_at_its_message_whatever_follows_it() {
        for rest in [
            "    at About (app/about.tsx:3:9)\n> 3 |   throw new Error('Closed')\n GET /about 500\n",
            "    › 5 │   throw new Error('Closed')\n    at setup app/about.vue:5:9\n",
            "    at handleError (a.js:1:1)\nError: No route matches URL \"/favicon.ico\"",
        ] {
            let error = format!("⨯ Error: Closed\n{rest}");
            assert_eq!(last_error(&format!("TypeError: Older\nReady\n{error}")), Some(&*error));
        }
        assert_eq!(last_error("Ready\n"), None);
    }
}
