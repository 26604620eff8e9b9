//! From a wish in plain words to a new version, with the tools that must run for it.

use frontagent_core::Error;
use schemars::JsonSchema;
use serde::Deserialize;

use super::prompt::ENGINE;
use crate::ask::request;
use crate::work::Game;
use crate::{Checker, Fault, Tool};

#[derive(Deserialize, JsonSchema)]
struct Orders {
    orders: Vec<Order>,
}

#[derive(Deserialize, JsonSchema)]
struct Order {
    tool: Tool,
    instruction: String,
}

impl Game {
    /// Changes nothing unless the model can say what the wish is about.
    pub(crate) async fn begin_change(&self, wish: &str) -> Result<(), Error> {
        let prompt = format!("{}\n\nThe user now wants:\n{wish}", self.pack().shown(Tool::ALL));
        let request = request("change", None, &[ENGINE, include_str!("change.md")].join("\n"), prompt);
        let objection = |orders: &Orders| orders.orders.is_empty().then_some("name at least one tool");
        let orders = self
            .ask_verdict(request, objection)
            .await?
            .map_err(|why| Error::Failed(format!("nothing was changed: {why}")))?;
        self.adopt_images()?;
        if self.settings.keeps_versions {
            self.place.keep_version(&self.pack())?;
        }
        self.edit(|pack| {
            let (number, meta) = (self.place.next_version(pack), &mut pack.meta);
            (meta.version, meta.evaluation, meta.playtest) = (number, None, None);
            meta.changes.push(wish.to_owned());
            for Order { tool, instruction } in orders.orders {
                let fault = Fault::of(tool, Checker::Change, format!("the user wants: {wish}"), instruction);
                meta.unfinished.entry(tool).or_default().push(fault);
            }
        })
    }
}
