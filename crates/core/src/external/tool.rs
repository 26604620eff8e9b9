//! A tool from outside, and what it returns.

use frontagent_llm::Tool;
use frontagent_mcp_kit::limits::MAX_RESULT_BYTES;
use frontagent_text::shorten;
use futures::future::BoxFuture;
use rmcp::model::CallToolResult;
use serde_json::{Map, Value};

use crate::limits::MAX_IMAGE_BYTES;

/// Every provider takes these.
const IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub trait ExternalTool: Send + Sync {
    fn spec(&self) -> Tool;
    /// Any other tool is watched as a command is, so that undo and the spec cover what it writes.
    fn is_read_only(&self) -> bool;
    /// The error is a sentence for the model.
    fn call(&self, arguments: Map<String, Value>) -> BoxFuture<'_, Result<ToolAnswer, String>>;
}

#[derive(Default)]
pub struct ToolAnswer {
    pub text: String,
    /// Each in base64.
    pub images: Vec<String>,
}

impl ToolAnswer {
    pub(super) fn of(result: &CallToolResult) -> Self {
        let mut parts = Vec::new();
        let mut images = Vec::new();
        for block in &result.content {
            if let Some(image) = block.as_image()
                && IMAGE_TYPES.contains(&image.mime_type.as_str())
                && image.data.len() <= MAX_IMAGE_BYTES / 3 * 4
            {
                parts.push("[an image]".to_owned());
                images.push(image.data.clone());
                continue;
            }
            let block = serde_json::to_value(block).unwrap_or_default();
            let fields = [&block["text"], &block["resource"]["text"], &block["uri"]];
            parts.push(match fields.into_iter().find_map(Value::as_str) {
                Some(text) => text.to_owned(),
                None => format!("[{} left out]", block["type"].as_str().unwrap_or("content")),
            });
        }
        let text = match &result.structured_content {
            Some(structured) if parts.is_empty() => structured.to_string(),
            _ => parts.join("\n"),
        };
        Self { text: shorten(&text, MAX_RESULT_BYTES), images }
    }
}
