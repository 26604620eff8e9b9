//! A model that sees images looks at the screenshots.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_llm::{Message, ModelError, Request, structured};
use frontagent_mcp_kit::text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::session::Session;
use crate::{Check, CheckOutcome, CheckResult, Error, Problem, Screenshot};

const PURPOSE: &str = "judge";

#[derive(Deserialize, JsonSchema)]
struct Verdict {
    faults: Vec<String>,
}

impl Session {
    pub(super) async fn visual_review(&self, screenshots: &[Screenshot]) -> Result<CheckResult, Error> {
        let result = |outcome, detail: String| Ok(CheckResult::new(Check::Visual, outcome, detail));
        if !self.model.as_ref().is_some_and(|model| model.sees_images(PURPOSE)) {
            return result(
                CheckOutcome::Skipped,
                "it takes a model that sees images (--vision on)".to_owned(),
            );
        }
        let old = screenshots.iter().find(|shot| shot.before);
        let shots: Vec<_> = old
            .into_iter()
            .chain(screenshots.iter().filter(|shot| !shot.before))
            .filter_map(|shot| {
                Some((shot, BASE64_STANDARD.encode(shot.png(&*self.host.journal, &self.ledger.run_id)?)))
            })
            .collect();
        if shots.iter().all(|(shot, _)| shot.before) {
            return result(CheckOutcome::Unavailable, "there is no screenshot".to_owned());
        }
        let caption = |(index, (shot, _)): (usize, &(&Screenshot, String))| {
            format!(
                "\n{}. {} the change, {} px wide: {}",
                index + 1,
                if shot.before { "Before" } else { "With" },
                shot.width,
                shot.scene
            )
        };
        let text = format!(
            "The task: {}\n\nThe pictures:{}",
            self.task.text,
            shots.iter().enumerate().map(caption).collect::<String>()
        );
        let (shown, schema) = (shots.len(), structured::strict_schema::<Verdict>());
        let pictures =
            Message::UserWithImages { text, images: shots.into_iter().map(|(_, png)| png).collect() };
        let messages = vec![Message::System(include_str!("visual.md").to_owned()), pictures];
        let mut request =
            Request { purpose: PURPOSE, messages, schema: Some(schema.clone()), ..Request::default() };
        let mut fault = String::new();
        for attempt in 0..2 {
            let reply = match self.try_model(request.clone(), attempt).await? {
                Ok(reply) => reply,
                Err(ModelError::NoImages(_)) => {
                    return result(CheckOutcome::Skipped, "the model refused images".to_owned());
                }
                Err(error) => return result(CheckOutcome::Unavailable, error.to_string()),
            };
            fault = match structured::parse(&reply.text, &schema) {
                Ok(Verdict { faults }) if faults.is_empty() => {
                    return result(
                        CheckOutcome::Passed,
                        format!("the model saw no fault in {}", count(shown, "screenshot")),
                    );
                }
                Ok(Verdict { faults }) => {
                    let problems =
                        faults.iter().map(|fault| Problem::unplaced(format!("In the screenshots: {fault}")));
                    return Ok(CheckResult::failed(Check::Visual, problems.collect()));
                }
                Err(fault) => fault,
            };
            request.messages.extend([
                Message::Assistant(reply.text),
                Message::User(format!("That is not the JSON asked for: {fault}")),
            ]);
        }
        result(CheckOutcome::Unavailable, format!("the model gave no verdict: {fault}"))
    }
}
