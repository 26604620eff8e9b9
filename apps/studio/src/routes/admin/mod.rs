//! The routes that need the admin key.

mod models;
mod people;
mod settings;
mod skills;

use utoipa_axum::routes;

use super::Routes;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(people::admin_logout))
        .routes(routes!(people::stats))
        .routes(routes!(people::failures))
        .routes(routes!(people::list_users, people::add_user))
        .routes(routes!(people::reset_password))
        .routes(routes!(people::all_conversations))
        .routes(routes!(people::any_conversation))
        .routes(routes!(settings::settings, settings::change_settings))
        .routes(routes!(settings::set_image, settings::remove_image))
        .routes(routes!(models::set_model, models::remove_model))
        .routes(routes!(models::test_model))
        .routes(routes!(skills::list_skills, skills::add_skills))
        .routes(routes!(skills::remove_skill))
}
