//! All that exists for small models: those with no tools, or too little context for a run's first prompt.
//!
//! Such a model reads slowly, copies whatever it is shown, and plans only from an example. So it gets no conversation.
//! Each request stands alone, shows little, and holds the reply to a narrow schema.

mod basics;
mod chat;
mod planning;
mod question;
mod schema;
mod slips;
mod writing;

use std::sync::Arc;

use frontagent_llm::Message;
use futures::future::BoxFuture;

use self::basics::Basics;
pub(crate) use self::basics::section_budget;
pub(crate) use self::chat::{CHAT_ROLE, fit_agent};
use crate::Error;
use crate::coder::{Coder, Fix, Response};
use crate::context::Context;
use crate::execute::{Draft, FileJob, Try, Writer};
use crate::failure::{Failure, HealBrief};
use crate::lint::FileWork;

/// Whether the model is known to need this driver, before any first prompt has been made.
pub(crate) fn is_needed(context: &Context) -> bool {
    context.model().is_ok_and(|model| model.client.is_small() || !model.client.has_tools("plan"))
}

/// Whether a first prompt of so many tokens would leave the model too little room to work.
pub(crate) fn is_crowded_by(context: &Context, prompt_tokens: usize) -> bool {
    prompt_tokens > context.context_tokens() / 2
}

pub(crate) struct SmallCoder(Basics);

impl SmallCoder {
    pub(crate) fn new(context: Arc<Context>, images: Vec<String>) -> Self {
        Self(Basics { context, images })
    }
}

impl Coder for SmallCoder {
    fn plan(&mut self) -> BoxFuture<'_, Result<Response, Error>> {
        Box::pin(async {
            match question::classify(&self.0).await? {
                question::Kind::Question => Ok(Response::Answer(question::answer(&self.0).await?)),
                kind => {
                    Ok(Response::Plan(planning::plan(&self.0, kind == question::Kind::FailingTests).await?))
                }
            }
        })
    }

    fn begin_work(&mut self, context: Arc<Context>) {
        self.0.context = context;
    }

    fn fix<'a>(&'a mut self, brief: Arc<HealBrief>, _: &'a Failure) -> BoxFuture<'a, Result<Fix, Error>> {
        Box::pin(async move {
            Ok(Fix { submission: Some(planning::fix(&self.0, &brief).await?), ..Fix::default() })
        })
    }
}

impl Writer for SmallCoder {
    fn draft<'a>(
        &'a self,
        job: &'a FileJob,
        attempt: Try<'a>,
        _: &'a mut Vec<Message>,
    ) -> BoxFuture<'a, Result<Draft, Error>> {
        Box::pin(writing::draft(&self.0, job, attempt))
    }

    fn objection(&self, file: &FileWork, base: Option<&str>, text: &str) -> Option<String> {
        slips::slip_in(&self.0.context.options.task, &file.description, base, text)
    }
}
