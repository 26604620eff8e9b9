//! The tools that a model is offered.

use std::sync::atomic::{AtomicUsize, Ordering};

use frontagent_llm::{TokenBudget, Tool as ToolSpec, ToolCall};
use futures::future::BoxFuture;

use crate::tool::{Call, Tool, ToolError, ToolResult};

type Handler<C> = for<'a> fn(&'a C, Call<'a>) -> BoxFuture<'a, ToolResult>;

type Hook<C> = for<'a> fn(&'a C) -> BoxFuture<'a, Result<(), ToolError>>;

struct Entry<C> {
    spec: ToolSpec,
    changes_things: bool,
    handler: Handler<C>,
}

/// Tools that work on a `C`, in the order in which the model is told of them.
pub struct Registry<C> {
    entries: Vec<Entry<C>>,
    after_change: Option<Hook<C>>,
    calls: AtomicUsize,
}

impl<C> Default for Registry<C> {
    fn default() -> Self {
        Self { entries: Vec::new(), after_change: None, calls: AtomicUsize::new(0) }
    }
}

impl<C: Sync> Registry<C> {
    pub fn add<T: Tool<C>>(&mut self) {
        self.add_described(ToolSpec::of::<T>(T::NAME), T::CHANGES_THINGS, run_typed::<C, T>);
    }

    /// Adds a tool that has no type here, as its MCP server describes it.
    pub fn add_described(&mut self, spec: ToolSpec, changes_things: bool, handler: Handler<C>) {
        self.entries.push(Entry { spec, changes_things, handler });
    }

    /// Has `hook` run after each call that may change something, before any other call starts.
    pub fn after_each_change(&mut self, hook: Hook<C>) {
        self.after_change = Some(hook);
    }

    /// Keeps the tools whose names are `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.entries.retain(|entry| wanted(&entry.spec.name));
    }

    pub fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.spec.name.as_str()).collect()
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        self.entries.iter().map(|entry| entry.spec.clone()).collect()
    }

    pub(crate) fn prepare<'a>(&self, call: &'a ToolCall, budget: TokenBudget) -> Call<'a> {
        Call {
            number: self.calls.fetch_add(1, Ordering::Relaxed) + 1,
            name: &call.name,
            arguments: &call.arguments,
            changes_things: self.find(&call.name).is_some_and(|entry| entry.changes_things),
            budget,
        }
    }

    pub(crate) async fn run(&self, context: &C, call: Call<'_>) -> ToolResult {
        let Some(entry) = self.find(call.name) else {
            return Err(format!("there is no tool `{}`; use {}", call.name, self.names().join(", ")).into());
        };
        if !call.arguments.is_object() {
            return Err(format!("the arguments of {} are not a JSON object", call.name).into());
        }
        let result = (entry.handler)(context, call).await;
        if entry.changes_things
            && let Some(hook) = self.after_change
        {
            hook(context).await?;
        }
        result
    }

    fn find(&self, name: &str) -> Option<&Entry<C>> {
        self.entries.iter().find(|entry| entry.spec.name == name)
    }
}

fn run_typed<'a, C: Sync, T: Tool<C>>(context: &'a C, call: Call<'a>) -> BoxFuture<'a, ToolResult> {
    Box::pin(async move {
        let tool: T = serde_path_to_error::deserialize(call.arguments).map_err(|error| {
            ToolError::Failed(format!("the arguments of {} are not valid: {error}", T::NAME))
        })?;
        tool.run(context, call).await
    })
}
