//! The OpenAPI document.

use std::sync::LazyLock;

use axum::Json;
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{admin, for_anyone, for_members};
use crate::auth::Rank;
use crate::error::Refusal;

#[derive(OpenApi)]
#[openapi(info(title = "FrontAgent Studio"), components(schemas(Refusal)))]
struct Base;

static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let mut whole = json!(Base::openapi());
    let groups = [
        (for_anyone(), json!([])),
        (for_members(), json!([{ "token": [] }, { "cookie": [] }])),
        (admin::routes(), json!([{ "adminToken": [] }, { "adminCookie": [] }])),
    ];
    for (routes, security) in groups {
        let group = json!(routes.into_openapi());
        for (name, schema) in fields(&group["components"]["schemas"]) {
            whole["components"]["schemas"][name] = schema.clone();
        }
        for (path, methods) in fields(&group["paths"]) {
            for (method, operation) in fields(methods) {
                whole["paths"][path][method] = completed(operation.clone(), path, &security);
            }
        }
    }
    let bearer = json!({ "type": "http", "scheme": "bearer", "bearerFormat": "JWT" });
    let cookie = |rank: Rank| json!({ "type": "apiKey", "in": "cookie", "name": rank.cookie() });
    whole["components"]["securitySchemes"] = json!({ "token": bearer, "cookie": cookie(Rank::Member), "adminToken": bearer, "adminCookie": cookie(Rank::Admin) });
    whole
});

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// With what is alike for every route.
fn completed(mut operation: Value, path: &str, security: &Value) -> Value {
    let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = names
        .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }));
    operation["parameters"] =
        in_path.chain(operation["parameters"].as_array().cloned().unwrap_or_default()).collect();
    operation["security"] = security.clone();
    operation["responses"]["default"] = json!({
        "description": "Refused",
        "content": { "application/json": { "schema": { "$ref": "#/components/schemas/Refusal" } } },
    });
    if let Some(operation) = operation.as_object_mut() {
        operation.remove("tags");
    }
    operation
}

/// This document
#[utoipa::path(get, path = "/api/openapi.json", responses((status = 200, content_type = "application/json")))]
pub(super) async fn document() -> Json<&'static Value> {
    Json(&DOCUMENT)
}
