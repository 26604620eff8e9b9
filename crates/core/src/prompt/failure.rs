//! A failure, whole, as a model reads it: every problem with its line of code, the logs, and screenshots.

use frontagent_llm::TokenBudget;
use frontagent_llm::limits::IMAGE_TOKENS;
use frontagent_text::shorten;
use frontagent_workspace::Project;

use super::text::{code_block, excerpt, paragraphs};
use crate::context::Context;
use crate::failure::Failure;
use crate::{Problem, images};

/// Returns the text, and each screenshot in base64 if the model for `purpose` sees.
pub(crate) fn describe(
    context: &Context,
    failure: &Failure,
    purpose: &str,
    mut budget: TokenBudget,
) -> (String, Vec<String>) {
    let mut pictures = Vec::new();
    let mut captions = Vec::new();
    for (caption, file) in &failure.screenshots {
        if context.sees_images(purpose)
            && let Ok(image) = images::read(file, caption)
            && budget.spend(IMAGE_TOKENS)
        {
            pictures.push(image);
            captions.push(caption.as_str());
        }
    }

    let mut for_problems = budget.share(if failure.logs.is_empty() { 1 } else { 2 });
    let problems = list_problems(context.project(), &failure.problems, &mut for_problems);
    // The headline of failed steps is their errors, which the problems repeat.
    let headline = if failure.steps.is_empty() { failure.headline.as_str() } else { "a step failed" };
    let mut parts = vec![format!("What fails: {headline}.\n{problems}")];
    budget.regain(for_problems);
    for (index, (title, log)) in failure.logs.iter().enumerate() {
        let share = budget.share(failure.logs.len() - index);
        // A key is hidden before the log is cut, as half of one would not be recognised.
        parts.push(format!("{title}:\n{}", code_block("", &excerpt(&context.secrets().hide(log), share))));
    }
    if !captions.is_empty() {
        parts.push(format!("The screenshots show {}.", captions.join(", and ")));
    }
    (paragraphs(parts), pictures)
}

fn list_problems(project: &Project, problems: &[Problem], budget: &mut TokenBudget) -> String {
    let groups = Problem::grouped(problems);
    let mut lines = Vec::new();
    for alike in &groups {
        let mut line = format!("- {}", budget.head(&Problem::group_in_words(alike)));
        if let Some(code) = line_of_code(project, alike[0]) {
            line += &format!("\n  {code}");
        }
        if !budget.admit(&line) && !lines.is_empty() {
            lines.push(format!(
                "- And {} more, which come once these are mended.",
                groups.len() - lines.len()
            ));
            break;
        }
        lines.push(line);
    }
    lines.join("\n")
}

fn line_of_code(project: &Project, problem: &Problem) -> Option<String> {
    let text = project.read_for_prompt(problem.file.as_ref()?)?;
    let code = text.lines().nth(problem.line?.checked_sub(1)?)?.trim();
    Some(format!("{} is: {}", problem.place()?, shorten(code, 400)))
}
