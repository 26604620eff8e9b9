//! The one conversation of a run. It explores and plans, is forked for each file, and later heals.
//!
//! It only grows at its end, and its tools stay the same in every stage, so a provider can cache all that came before.

mod healing;
mod opening;
mod planning;
mod transcript;
mod writing;

use std::sync::Arc;

use frontagent_llm::Message;
use futures::future::BoxFuture;

use self::transcript::Transcript;
use crate::Error;
use crate::coder::{Coder, Fix, Response};
use crate::context::Context;
use crate::execute::{Draft, FileJob, Try, Writer};
use crate::failure::{Failure, HealBrief};

pub(crate) struct Conversation(Transcript);

impl Conversation {
    /// `images` belong to the task, and `is_new_project` says that the project is a template's.
    pub(crate) async fn open(
        context: Arc<Context>,
        images: Vec<String>,
        is_new_project: bool,
    ) -> Result<Self, Error> {
        Ok(Self(opening::open(context, images, is_new_project).await?))
    }

    /// Returns the tokens of its first prompt.
    pub(crate) fn tokens(&self) -> usize {
        self.0.tokens()
    }
}

impl Coder for Conversation {
    fn plan(&mut self) -> BoxFuture<'_, Result<Response, Error>> {
        Box::pin(planning::plan(&mut self.0))
    }

    fn begin_work(&mut self, context: Arc<Context>) {
        self.0.context = context;
        planning::announce_approval(&mut self.0);
    }

    fn fix<'a>(
        &'a mut self,
        brief: Arc<HealBrief>,
        failure: &'a Failure,
    ) -> BoxFuture<'a, Result<Fix, Error>> {
        Box::pin(healing::fix(&mut self.0, brief, failure))
    }
}

impl Writer for Conversation {
    fn draft<'a>(
        &'a self,
        job: &'a FileJob,
        attempt: Try<'a>,
        said: &'a mut Vec<Message>,
    ) -> BoxFuture<'a, Result<Draft, Error>> {
        Box::pin(writing::draft(&self.0, job, attempt, said))
    }
}
