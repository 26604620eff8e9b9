//! What a tool is, what it is given, and what it returns.

use frontagent_llm::TokenBudget;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A tool, as the type of its arguments. The model reads that type's doc comments. `C` is what the tool works on.
pub trait Tool<C>: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    /// A call that may change something waits for those before it, and those after it wait for it.
    const CHANGES_THINGS: bool = false;

    fn run(self, context: &C, call: Call<'_>) -> impl Future<Output = ToolResult> + Send;
}

/// One call of a tool.
#[derive(Clone)]
pub struct Call<'a> {
    /// No other call through the same registry has this number. A provider's own ids may repeat.
    pub number: usize,
    pub name: &'a str,
    pub arguments: &'a Value,
    pub changes_things: bool,
    /// The result must fit in this.
    pub budget: TokenBudget,
}

pub type ToolResult = Result<Output, ToolError>;

#[derive(Debug, Default)]
pub struct Output {
    pub text: String,
    /// Each is in base64.
    pub images: Vec<String>,
    /// The call was carried out, and what it found is a failure, such as a test that fails.
    pub is_error: bool,
    /// The model has done what the loop was for, such as handing in a plan.
    pub ends_loop: bool,
}

/// Why a call was not carried out. The model reads either.
#[derive(Debug)]
pub enum ToolError {
    /// The model may try another way.
    Failed(String),
    /// Only the user can get past this, so the loop stops unless another call of the round went through.
    Blocked(String),
}

impl Output {
    pub fn ending(text: &str) -> Self {
        Self { ends_loop: true, ..text.into() }
    }
}

impl<T: Into<String>> From<T> for Output {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl ToolError {
    pub fn text(&self) -> &str {
        let (Self::Failed(text) | Self::Blocked(text)) = self;
        text
    }
}

impl From<String> for ToolError {
    fn from(text: String) -> Self {
        Self::Failed(text)
    }
}
