//! Those tools in a plan or a conversation.

use frontagent_llm::Tool;
use frontagent_mcp_kit::text::count;
use serde_json::Value;

use super::{CustomTool, ToolAnswer};
use crate::checkpoint::{Ending, undone};
use crate::session::Session;
use crate::{Error, Event, Step};

impl Session {
    /// Starts the servers, if they aren't running.
    pub(crate) async fn find_custom_tools(&self) -> Result<(), Error> {
        let (tools, news) = self.host.tool_servers.tools().await;
        self.custom_tools.get_or_init(|| tools);
        news.into_iter().try_for_each(|message| self.notice_once(message))
    }

    pub(crate) fn custom_tool(&self, name: &str) -> Option<&CustomTool> {
        self.custom_tools.get()?.iter().find(|custom| custom.tool.name == name)
    }

    pub(crate) fn custom_tools_that_fit(&self, wants: impl Fn(&str) -> bool) -> Result<Vec<Tool>, Error> {
        let mut room = self.model()?.tools_room();
        let wanted = self
            .custom_tools
            .get()
            .into_iter()
            .flatten()
            .map(|custom| &custom.tool)
            .filter(|tool| wants(&tool.name));
        let (fitting, others): (Vec<_>, Vec<_>) =
            wanted.cloned().partition(|tool| room.spends(tool.tokens()));
        if let Some(first) = others.first() {
            self.notice_once(format!(
                "this model's prompts have no room for {}, such as {}",
                count(others.len(), "MCP tool"),
                first.name
            ))?;
        }
        Ok(fitting)
    }

    /// A tool that may write is watched as a command is, so that undo and the spec cover it.
    pub(crate) async fn use_custom_tool(&self, step: &Step) -> Result<ToolAnswer, Error> {
        let gone = || Error::Failed(format!("there is no tool {}", step.action));
        let tool = self.custom_tool(&step.action).ok_or_else(gone)?;
        self.emit(Event::ToolCalled {
            tool: step.action.clone(),
            arguments: Value::Object(step.params.clone()),
        })?;
        let call = tool.connection.call(&tool.own_name, step.params.clone());
        let answer = if tool.is_read_only {
            call.await
        } else {
            let turn = self.disk_turn().await;
            self.begin_command(&turn, Some(step.id()), &step.action).await?;
            let answer = call.await;
            undone(&step.action, self.end_command(Ending::of(&answer)).await?)?;
            answer
        };
        let answer = answer.map_err(|why| Error::Failed(self.secrets().hide(&why)))?;
        Ok(ToolAnswer { text: self.secrets().hide(&answer.text), ..answer })
    }

    /// Once in a run, or in a whole chat.
    pub(crate) fn notice_once(&self, message: String) -> Result<(), Error> {
        if self.host.tool_servers.is_news(&message) { self.notice(message) } else { Ok(()) }
    }
}
