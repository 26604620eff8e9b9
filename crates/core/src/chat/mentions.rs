//! `@path` in a message brings that file or folder with it.

use std::sync::LazyLock;

use regex::Regex;

use crate::Error;
use crate::agent::Kit;
use crate::session::Session;

impl Session {
    /// The message, after what it mentions. A name that is no path, such as `@types/node`, is only text.
    pub(super) async fn with_mentions(&self, kit: &Kit<'_>) -> Result<String, Error> {
        static MENTION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?:^|[^A-Za-z0-9_])@(?:"([^"]+)"|(\S+))"#).expect("valid"));
        let mut paths = Vec::new();
        for found in MENTION.captures_iter(&self.task.text) {
            let written = found.get(1).or(found.get(2)).map_or("", |path| path.as_str());
            // Punctuation, or unspaced text, may follow the path.
            let is_boundary = |at: &usize| {
                !written[*at..].starts_with(|c: char| c.is_ascii_alphanumeric() || "/-_".contains(c))
            };
            let ends =
                (1..=written.len()).rev().filter(|at| written.is_char_boundary(*at)).filter(is_boundary);
            let mut known = ends.filter_map(|end| self.project.path(&written[..end]).ok());
            let path = known.find(|path| self.project.absolute(path).exists());
            if path.is_none() && written.contains('/') && written.trim_end_matches('.').contains('.') {
                self.notice(format!("@{written} is no file of this project"))?;
            }
            paths.extend(path.filter(|path| !paths.contains(path)));
        }
        let (mut room, mut parts) = (self.model()?.results_room(), Vec::new());
        for (index, path) in paths.iter().enumerate() {
            let mut share = room.share(paths.len() - index);
            let how = if self.project.absolute(path).is_dir() { "list" } else { "read" };
            kit.mark_seen(path.as_str());
            parts.push(self.look_at(how, path.as_str(), &mut share).await?.unwrap_or_else(|why| why));
            room.regain(share);
        }
        parts.push(self.task.text.clone());
        Ok(parts.join("\n\n"))
    }
}
