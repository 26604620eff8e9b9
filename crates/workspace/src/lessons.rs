//! Reading the lessons: a small Markdown file that runs add to, and that the user can edit.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use frontagent_text::without_bom;

pub const LESSONS_FILE: &str = ".frontagent/lessons.md";

/// The lines of the file, without its comments.
pub struct Lessons(Vec<String>);

impl Lessons {
    pub fn of(root: &Path) -> Self {
        let text = Self::read_file(root).unwrap_or_default();
        let outside_comments = text.split("<!--").enumerate().map(|(index, part)| match index {
            0 => part,
            _ => part.split_once("-->").map_or("", |(_, after)| after),
        });
        let lines = outside_comments.flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty());
        Self(lines.map(str::to_owned).collect())
    }

    /// It refuses a link, which could lead to any of the user's files.
    pub fn read_file(root: &Path) -> std::io::Result<String> {
        let path = root.join(LESSONS_FILE);
        if path.canonicalize()? != path {
            return Err(std::io::Error::other("it is a link"));
        }
        Ok(without_bom(&std::fs::read_to_string(path)?).to_owned())
    }

    /// The user's own choice of command for a check.
    pub(crate) fn command(&self, check: &str) -> Option<String> {
        static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)^[-*+0-9.) ]*([a-z]+?)s?[* ]*[:：][* ]*`([^`]+)`\s*(\(.*\)|\.)?$")
                .expect("valid")
        });
        self.0.iter().rev().find_map(|line| {
            let found = CHOICE.captures(line)?;
            found[1].eq_ignore_ascii_case(check.trim_end_matches('s')).then(|| found[2].to_owned())
        })
    }

    pub fn text(&self) -> String {
        self.0.join("\n")
    }
}
