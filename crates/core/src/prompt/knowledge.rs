//! Searching the team's knowledge. What is found is journalled, so a resumed run's prompts hold the same passages.

use frontagent_llm::retrieval::{rewrite_request, rewritten};
use frontagent_llm::{Ask, ModelError, TokenBudget};

use crate::context::Context;
use crate::{Error, Event, Passage, Query, Retrieved};

/// Searches for the task, once in a run.
pub(crate) async fn consult(context: &Context) -> Result<(), Error> {
    let (Some(retriever), Ok(model)) = (&context.host.retriever, context.model()) else { return Ok(()) };
    if !context.log.progress().searches.is_empty() {
        return Ok(());
    }
    let mut query = Query::new(context.secrets().hide(&context.options.task));
    if let Some(rewriting) = retriever.rewriting() {
        let reply = model.ask(rewrite_request(&query.text, rewriting)).await;
        if let Err(error @ ModelError::OverLimit(_)) = reply {
            return Err(error.into());
        }
        match rewritten(reply) {
            Ok(words) => query.rewritten = Some(words),
            Err(why) => context.log.notice(why)?,
        }
    }
    search(context, query).await.map(drop)
}

pub(crate) async fn search(context: &Context, query: Query) -> Result<Vec<Passage>, Error> {
    let Some(retriever) = &context.host.retriever else { return Ok(Vec::new()) };
    let Retrieved { mut passages, warnings } = retriever.retrieve(&query).await;
    for warning in warnings {
        context.log.notice(warning)?;
    }
    for passage in &mut passages {
        passage.text = context.secrets().hide(&passage.text);
    }
    context.log.emit(Event::Retrieved {
        query: query.text,
        rewritten: query.rewritten,
        passages: passages.clone(),
    })?;
    Ok(passages)
}

/// Returns all that has been found, once each: the best of every search, then the second best, and so on.
pub(crate) fn passages(context: &Context) -> Vec<Passage> {
    let searches = context.log.progress().searches.clone();
    let mut ranked: Vec<_> = searches.into_iter().flat_map(|found| found.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut passages = Vec::new();
    for (_, passage) in ranked {
        if !passages.contains(&passage) {
            passages.push(passage);
        }
    }
    passages
}

/// Returns a part of a prompt, which is empty if there is no passage.
pub(crate) fn section(passages: &[Passage], budget: TokenBudget) -> String {
    let found = fitted(passages, budget);
    if found.is_empty() { found } else { format!("{}{found}", include_str!("knowledge.md").trim_end()) }
}

/// The best is shown in part rather than not at all.
pub(crate) fn fitted(passages: &[Passage], mut budget: TokenBudget) -> String {
    let mut text = String::new();
    for (index, passage) in passages.iter().map(Passage::for_prompt).enumerate() {
        if budget.admit(&passage) {
            text += &passage;
        } else if index == 0 {
            text += &budget.admit_lines(passage.split_inclusive('\n')).concat();
        }
    }
    text
}
