//! The HTTP API. A route gets into the router only together with its description.

mod accounts;
mod admin;
mod conversations;
mod downloads;
mod files;
mod idempotency;
mod input;
mod messages;
mod openapi;
mod page;
mod projects;
mod protection;
mod site;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::error::{Thing, no_such};
use crate::limits::MAX_JSON_BYTES;
use crate::studio::Studio;

type Routes = OpenApiRouter<Studio>;

fn for_anyone() -> Routes {
    Routes::new()
        .routes(routes!(site::health))
        .routes(routes!(openapi::document))
        .routes(routes!(site::site))
        .routes(routes!(site::image))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::login))
        .routes(routes!(accounts::admin_login))
}

fn for_members() -> Routes {
    Routes::new()
        .routes(routes!(accounts::logout))
        .routes(routes!(accounts::me))
        .routes(routes!(accounts::change_password))
        .routes(routes!(conversations::list_conversations, conversations::create_conversation))
        .routes(routes!(
            conversations::conversation,
            conversations::rename,
            conversations::delete_conversation
        ))
        .routes(routes!(conversations::export))
        .routes(routes!(messages::send))
        .routes(routes!(messages::follow))
        .routes(routes!(messages::stop))
        .routes(routes!(messages::rewind))
        .routes(routes!(files::attach))
        .routes(routes!(files::list_files))
        .routes(routes!(files::download, files::delete_file))
        .merge(projects::routes())
}

pub(crate) fn app(studio: Studio) -> anyhow::Result<Router> {
    let once = from_fn_with_state(studio.accounts.clone(), idempotency::answer_once);
    let router = Router::from(for_anyone().merge(for_members().route_layer(once)).merge(admin::routes()));
    let router = router.method_not_allowed_fallback(async || no_such(Thing::Route));
    let router = router.fallback(page::serve).layer(DefaultBodyLimit::max(MAX_JSON_BYTES));
    Ok(protection::around(router, &studio)?.with_state(studio))
}
