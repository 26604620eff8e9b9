//! What a run needs of a model. A conversation with tools does it, or else the driver for small models.

use std::sync::Arc;

use futures::future::BoxFuture;

use crate::context::Context;
use crate::execute::Writer;
use crate::failure::{Failure, HealBrief};
use crate::lint::Work;
use crate::submission::Submission;
use crate::{Answer, Error};

pub(crate) trait Coder: Writer + Send {
    fn plan(&mut self) -> BoxFuture<'_, Result<Response, Error>>;

    /// The run's plan is settled, whoever made it. The work goes on in `context`, which may be another than before.
    fn begin_work(&mut self, context: Arc<Context>);

    fn fix<'a>(
        &'a mut self,
        brief: Arc<HealBrief>,
        failure: &'a Failure,
    ) -> BoxFuture<'a, Result<Fix, Error>>;
}

/// What a model makes of a task.
pub(crate) enum Response {
    Plan(Box<Submission>),
    Answer(Answer),
}

#[derive(Default)]
pub(crate) struct Fix {
    /// What the model has done already, through its tools.
    pub(crate) done: Vec<Work>,
    /// What it has said of that.
    pub(crate) summary: String,
    /// The steps that are still to run.
    pub(crate) submission: Option<Box<Submission>>,
}
