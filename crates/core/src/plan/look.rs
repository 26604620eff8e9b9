//! Letting the model look around before it plans or answers.

use frontagent_mcp_kit::file::{SearchCode, holds_secrets, is_lockfile};
use frontagent_mcp_kit::text::shorten;
use heck::ToSnakeCase;
use serde_json::Value;

use crate::limits::{MAX_LOOKS, MAX_SEARCH_LINES};
use crate::model::{Model, Room};
use crate::session::Session;
use crate::{Error, Event};

/// Each `how` and its target, from a reply such as `{"look": [{"read": "src/App.tsx"}]}`.
pub(crate) fn wanted_looks(reply: &Value) -> Vec<(String, String)> {
    let looks = reply["look"].as_array().into_iter().flatten().filter_map(Value::as_object).flatten();
    looks
        .filter_map(|(how, target)| Some((how.to_snake_case(), target.as_str()?.to_owned())))
        .take(MAX_LOOKS)
        .collect()
}

/// From line `first` on, for as long as there is room.
pub(crate) fn numbered(path: &str, text: &str, first: usize, room: &mut Room) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).skip(first.saturating_sub(1));
    let lines = lines.map(|(line, number): (_, usize)| format!("{number}|{}", shorten(line, 400)));
    let shown: Vec<_> = lines.take_while(|line| room.admits(line)).collect();
    let next = first.max(1) + shown.len();
    let rest =
        if next <= text.lines().count() { format!("\n[It goes on at {path}:{next}]") } else { String::new() };
    format!("{path}:\n{}{rest}", shown.join("\n"))
}

impl Session {
    pub(crate) fn ways_to_look(&self) -> String {
        let knowledge = if self.host.retriever.is_some() { include_str!("rag-query.md") } else { "" };
        format!("{}{knowledge}", include_str!("look.md"))
    }

    /// What they show, as a message for the model.
    pub(crate) async fn look_around(
        &self,
        model: &Model,
        looks: &[(String, String)],
        is_last: bool,
    ) -> Result<String, Error> {
        let (mut room, mut parts) = (model.section_room(), Vec::new());
        for (index, (how, target)) in looks.iter().enumerate() {
            let mut share = room.share(looks.len() - index);
            parts.push(self.look_at(how, target, &mut share).await?.unwrap_or_else(|why| why));
            room.regain(share);
        }
        parts.extend(is_last.then(|| "That was the last look.".to_owned()));
        Ok(parts.join("\n\n"))
    }

    /// What one look shows, or why it shows nothing.
    pub(crate) async fn look_at(
        &self,
        how: &str,
        mut target: &str,
        room: &mut Room,
    ) -> Result<Result<String, String>, Error> {
        let mut first = 1;
        if let ("read" | "load_skill", Some((path, Ok(line)))) =
            (how, target.rsplit_once(':').map(|(path, line)| (path, line.parse())))
        {
            (target, first) = (path, line);
        }
        let found = match how {
            "read" if holds_secrets(target) => {
                return Ok(Err(format!("{target} holds secrets, which no model may read.")));
            }
            "read" => self.project.read_for_prompt(target).map(|text| numbered(target, &text, first, room)),
            "search" => self.search(target, room).await,
            "list" => self.list(target, room),
            "rag_query" => self.query_knowledge(target, room).await?,
            "load_skill" => self.skill_text(target).map(|text| numbered(target, &text, first, room)),
            "list_skill_files" => {
                self.skill_files(target).map(|files| listed(&format!("{how} {target}"), files, false, room))
            }
            _ => None,
        };
        self.emit(Event::Looked { how: how.to_owned(), target: target.to_owned(), found: found.is_some() })?;
        Ok(found.ok_or_else(|| format!("{how} {target}: nothing found.")))
    }

    /// As a regular expression if no line holds the text itself.
    async fn search(&self, text: &str, room: &mut Room) -> Option<String> {
        for (query, pattern) in [(Some(text.to_owned()), None), (None, Some(text.to_owned()))] {
            let search = SearchCode {
                query,
                pattern,
                ignore_case: true,
                max_results: Some(MAX_SEARCH_LINES),
                ..SearchCode::default()
            };
            let found = self.servers.call(search).await.ok()?.typed;
            let matches =
                found.matches.iter().filter(|found| !holds_secrets(&found.path) && !is_lockfile(&found.path));
            let lines = matches.map(|found| {
                // Hidden before it is cut, as half a key would not be recognised.
                let text = self.secrets().hide(found.text.as_deref().unwrap_or_default().trim());
                format!("{}:{}: {}", found.path, found.line.unwrap_or_default(), shorten(&text, 160))
            });
            let lines: Vec<_> = lines.collect();
            if !lines.is_empty() {
                return Some(listed(&format!("search {text}"), lines, found.truncated, room));
            }
        }
        None
    }

    fn list(&self, folder: &str, room: &mut Room) -> Option<String> {
        let inside = self.project.path(folder).ok()?;
        let prefix = if inside.as_str().is_empty() { String::new() } else { format!("{inside}/") };
        let files: Vec<_> =
            self.guard().files().iter().filter(|file| file.starts_with(&prefix)).cloned().collect();
        let mut entries: Vec<_> = files
            .iter()
            .map(|file| match file[prefix.len()..].find('/') {
                Some(end) if files.len() > MAX_SEARCH_LINES => file[..=prefix.len() + end].to_owned(),
                _ => file.clone(),
            })
            .collect();
        entries.dedup();
        (!entries.is_empty()).then(|| listed(&format!("list {folder}"), entries, false, room))
    }
}

fn listed(title: &str, lines: Vec<String>, has_more: bool, room: &mut Room) -> String {
    let all = lines.len();
    let shown: Vec<_> = lines.into_iter().take_while(|line| room.admits(line)).collect();
    let more = if has_more || shown.len() < all { "\n[There is more. Be more exact.]" } else { "" };
    format!("{title}:\n{}{more}", shown.join("\n"))
}
