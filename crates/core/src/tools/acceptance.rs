//! An acceptance step, as a model is told of it. `frontagent_verify` reads the steps themselves.

use schemars::JsonSchema;

/// One step, such as {"open": "/cart"}, {"click": "Add"}, {"type": "Email", "text": "a@example.com"}, {"expect": "1 item"}
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct AcceptanceShape {
    open: Option<String>,
    click: Option<String>,
    hover: Option<String>,
    drag: Option<String>,
    to: Option<String>,
    upload: Option<String>,
    path: Option<String>,
    r#type: Option<String>,
    text: Option<String>,
    press: Option<String>,
    back: Option<bool>,
    reload: Option<bool>,
    mock: Option<String>,
    status: Option<u16>,
    json: Option<String>,
    expect: Option<String>,
    expect_no: Option<String>,
    expect_match: Option<String>,
    r#in: Option<String>,
    expect_url: Option<String>,
    expect_count: Option<String>,
    count: Option<u32>,
    expect_style: Option<String>,
    css: Option<String>,
    expect_box: Option<String>,
    width: Option<f64>,
    height: Option<f64>,
    expect_place: Option<String>,
    left_of: Option<String>,
    right_of: Option<String>,
    above: Option<String>,
    below: Option<String>,
    inside: Option<String>,
    expect_state: Option<String>,
    value: Option<String>,
    focused: Option<bool>,
    checked: Option<bool>,
    disabled: Option<bool>,
    expanded: Option<bool>,
    expect_status: Option<u16>,
    /// desktop or phone
    only: Option<String>,
    feature: Option<String>,
}
