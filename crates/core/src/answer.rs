//! A query: an answer whose every `path:line` the program has looked up.

use std::sync::LazyLock;

use frontagent_llm::{Message, Request, structured};
use frontagent_mcp_kit::text::shorten;
use regex::Regex;

use crate::limits::{MAX_LOOK_ROUNDS, MAX_PLAN_ATTEMPTS, MAX_SHOWN_FILES};
use crate::map;
use crate::model::Model;
use crate::plan::look::{numbered, wanted_looks};
use crate::session::Session;
use crate::{Answer, Citation, Error};

impl Session {
    pub(crate) async fn answer(&self) -> Result<Answer, Error> {
        let model = self.model()?;
        self.announce_skills()?;
        self.consult_knowledge().await?;
        let mut request = self.question(model);
        let (mut attempts, mut rounds) = (0, 0);
        loop {
            let reply = self.ask_model(request.clone(), attempts).await?;
            let looks =
                structured::parse_value(&reply.text).map(|json| wanted_looks(&json)).unwrap_or_default();
            let next = if !looks.is_empty() && rounds < MAX_LOOK_ROUNDS {
                rounds += 1;
                self.look_around(model, &looks, rounds == MAX_LOOK_ROUNDS).await?
            } else {
                let fault = match self.citations(&reply.text) {
                    _ if reply.cut_off => "it was cut off; keep it shorter".to_owned(),
                    _ if !looks.is_empty() => "there is no more looking".to_owned(),
                    Ok(citations) => return Ok(Answer { text: reply.text.trim().to_owned(), citations }),
                    Err(fault) => fault,
                };
                attempts += 1;
                if attempts == MAX_PLAN_ATTEMPTS {
                    return Err(Error::Failed(format!(
                        "the model gave no answer that can be checked: {fault}"
                    )));
                }
                self.notice(format!("an answer was refused: {fault}"))?;
                format!("That answer was refused: {fault}. Answer again.")
            };
            request.messages.extend([Message::Assistant(reply.text), Message::User(next)]);
        }
    }

    fn question(&self, model: &Model) -> Request {
        let files = self.ranked_files(&self.task.text, &self.task.files);
        let mut system =
            self.host.skills.for_task(&self.task).map(|skill| skill.guidance(&self.task)).unwrap_or_default();
        let (mut room, mut parts) = (model.project_room(), Vec::new());
        if !model.is_compact() {
            system = format!(
                "{system}\n{}\n{}{}",
                self.ways_to_look(),
                self.scan().description(true),
                self.guidance(model)
            );
            system += &(self.skill_catalogue(model) + &self.skills_in_use(model, false));
            let mut for_map = room.share(2);
            parts.push(map::for_prompt(&files, &mut for_map));
            room.regain(for_map);
        }
        system += &self.knowledge(model);
        for (index, file) in files.iter().filter(|file| !file.is_asset).take(MAX_SHOWN_FILES).enumerate() {
            let Some(text) = self.project.read_for_prompt(&file.path) else { continue };
            // The likeliest file is shown in part rather than not at all.
            if index == 0 {
                parts.push(numbered(&file.path, &text, 1, &mut room));
            } else {
                let whole = numbered(&file.path, &text, 1, &mut model.project_room());
                parts.extend(room.admits(&whole).then_some(whole));
            }
        }
        parts.push(format!("Question: {}", self.task.text));
        Request {
            purpose: "answer",
            messages: vec![Message::System(system), Message::User(parts.join("\n\n"))],
            ..Request::default()
        }
    }

    /// The error says which place doesn't exist.
    fn citations(&self, answer: &str) -> Result<Vec<Citation>, String> {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([^\s`"'<>*,;:：，。、（]+\.[A-Za-z]{1,6}):([0-9]+)(?:[-–]([0-9]+))?"#)
                .expect("valid")
        });
        let passages = self.passages();
        let (guard, mut citations) = (self.guard(), Vec::new());
        for found in PLACE.captures_iter(answer).filter(|found| !found[1].starts_with("//")) {
            let (written, line) = (found[1].trim_start_matches("./"), found[2].parse().unwrap_or(usize::MAX));
            // Brackets and unspaced text may stand before a path, or be a part of it.
            let mut tails = written.char_indices().map(|(at, _)| written.split_at(at));
            let is_apart =
                |before: &str| !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/-_.".contains(c));
            let is_known = |path: &str| {
                guard.files().contains(path) || passages.iter().any(|passage| passage.path == path)
            };
            let file = tails.find(|(before, tail)| is_apart(before) && is_known(tail)).map(|(_, tail)| tail);
            // `api.example.com:8080` is no place.
            let ending = &written[written.rfind('.').unwrap_or(0)..];
            if file.is_none()
                && !written.contains('/')
                && !guard.files().iter().any(|file| file.ends_with(ending))
            {
                continue;
            }
            let file = file.ok_or_else(|| format!("there is no file {written}; give each path in full"))?;
            // A passage's file may be in no folder here.
            let text = guard.files().contains(file).then(|| self.project.read_for_prompt(file));
            let text = text.map(|text| text.ok_or_else(|| format!("{file} can't be quoted"))).transpose()?;
            let quote = |line: usize| {
                let quoted = match &text {
                    Some(text) => text.lines().nth(line.wrapping_sub(1)),
                    None => passages
                        .iter()
                        .filter(|passage| passage.path == file)
                        .find_map(|passage| passage.line(line)),
                };
                quoted.ok_or_else(|| format!("{file} has no line {line}"))
            };
            let quoted = quote(line)?;
            found.get(3).and_then(|last| last.as_str().parse().ok()).map(quote).transpose()?;
            let citation = Citation {
                file: file.to_owned(),
                line,
                text: shorten(&self.secrets().hide(quoted.trim()), 200),
            };
            if !citations.contains(&citation) {
                citations.push(citation);
            }
        }
        if citations.is_empty() {
            Err("it names no place as path:line; name the nearest one, even for a no".to_owned())
        } else {
            Ok(citations)
        }
    }
}
