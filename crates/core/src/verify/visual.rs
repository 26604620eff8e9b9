//! A model that sees images looks at the screenshots.

use std::future::ready;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_llm::{AskError, Message, ModelError, Request, ask_for};
use frontagent_text::count;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::{Check, CheckOutcome, CheckResult, Error, Problem, Screenshot, images};

const PURPOSE: &str = "judge";
const ATTEMPTS: usize = 2;

#[derive(Deserialize, JsonSchema)]
struct Verdict {
    faults: Vec<String>,
}

pub(super) async fn review(context: &Context, screenshots: &[Screenshot]) -> Result<CheckResult, Error> {
    let result = |outcome, detail: &str| Ok(CheckResult::new(Check::Visual, outcome, detail));
    if !context.sees_images(PURPOSE) {
        return result(CheckOutcome::Skipped, "it takes a model that sees images (--vision on)");
    }
    let mut text = format!("The task: {}\n\nThe pictures:", context.options.task);
    let mut pictures = Vec::new();
    let mut add = |caption: String, image: String| {
        pictures.push(image);
        text += &format!("\n{}. {caption}", pictures.len());
    };
    for file in &context.options.images {
        if let Ok(image) = images::read(file, "") {
            add("It came with the task. If it is a design, hold the page against it".to_owned(), image);
        }
    }
    let mut shown = Vec::new();
    for shot in worth_judging(screenshots) {
        let Some(png) = shot.png(&*context.host.journal, context.log.run_id()) else { continue };
        let when = if shot.before { "Before" } else { "With" };
        add(
            format!("{when} the change, {} px wide: {}", shot.width, shot.scene),
            BASE64_STANDARD.encode(png),
        );
        shown.push(shot);
    }
    if shown.iter().all(|shot| shot.before) {
        return result(CheckOutcome::Unavailable, "there is no screenshot");
    }

    let messages =
        vec![Message::System(include_str!("visual.md").to_owned()), Message::from_user(text, pictures)];
    let request = Request { purpose: PURPOSE, messages, ..Request::default() };
    match ask_for(context.model()?, request, ATTEMPTS, |verdict: Verdict| ready(Ok(verdict.faults))).await {
        Ok(faults) if faults.is_empty() => result(
            CheckOutcome::Passed,
            &format!("the model saw no fault in {}", count(shown.len(), "screenshot")),
        ),
        Ok(faults) => {
            let problems =
                faults.iter().map(|fault| Problem::unplaced(format!("In the screenshots: {fault}")));
            Ok(CheckResult::failed(Check::Visual, problems.collect()))
        }
        Err(AskError::Model(error @ ModelError::OverLimit(_))) => Err(error.into()),
        Err(AskError::Model(ModelError::NoImages(_))) => {
            result(CheckOutcome::Skipped, "the model refused images")
        }
        Err(AskError::Model(error)) => result(CheckOutcome::Unavailable, &error.to_string()),
        Err(AskError::Unusable(fault)) => {
            result(CheckOutcome::Unavailable, &format!("the model gave no verdict: {fault}"))
        }
    }
}

/// Returns the first page before and after at each width, and the others after. They are in the order of their weight.
fn worth_judging(screenshots: &[Screenshot]) -> impl Iterator<Item = &Screenshot> {
    let first_page = screenshots.first().map(|shot| &shot.scene);
    screenshots.iter().filter(move |shot| !shot.before || Some(&shot.scene) == first_page)
}
