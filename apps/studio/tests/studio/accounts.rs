use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::client::{Client, refused, succeeded};
use crate::fixtures::{Database, PASSWORD, Setup, Studio, credentials};

on_each_database!(
    a_token_lasts_until_logout_or_a_new_password,
    the_admin_decides_on_pins_and_registration,
    wrong_passwords_are_limited_by_account_and_by_address,
    a_crowd_of_right_passwords_locks_nobody_and_leaves_no_memory_held,
    an_admin_key_that_it_made_is_printed_once_and_lasts,
);

const REGISTER: &str = "POST /api/auth/register";
const LOGIN: &str = "POST /api/auth/login";

fn a_token_lasts_until_logout_or_a_new_password(database: Database) {
    let studio = Studio::start(database, []);
    let (first, anyone) = (studio.register("Éva@Example.com"), studio.stranger());
    assert_has(anyone.refusal(REGISTER, credentials(" éva@example.COM", PASSWORD)), "409 username_taken");
    assert_has(anyone.refusal(REGISTER, credentials("<b>\0", PASSWORD)), "400 bad_username");
    assert_has(anyone.refusal(REGISTER, json!({ "username": "a" })), "missing field `password`");
    let [second, third] =
        [0; 2].map(|_| anyone.signed_in("/api/auth/login", credentials("éva@example.com", PASSWORD)));
    assert_eq!(second.get("/api/me")["username"], "Éva@Example.com");

    first.ok("POST /api/auth/logout", Value::Null);
    assert_has(first.refusal("GET /api/me", Value::Null), "401 signed_out");
    let change = |current| json!({ "current": current, "password": "battery staple" });
    assert_has(second.refusal("PUT /api/me/password", change("a guess")), "401 wrong_password");
    let token = second.ok("PUT /api/me/password", change(PASSWORD))["token"].as_str().map(String::from);
    for revoked in [&second, &third] {
        assert_has(revoked.refusal("GET /api/me", Value::Null), "401 signed_out");
    }
    let mut renewed = studio.stranger();
    renewed.token = token;
    renewed.get("/api/me");
    assert_has(anyone.refusal(LOGIN, credentials("éva@example.com", PASSWORD)), "401 wrong_password");
}

fn the_admin_decides_on_pins_and_registration(database: Database) {
    let studio = Studio::start(database, []);
    let (admin, anyone) = (studio.admin(), studio.stranger());
    assert_has(anyone.refusal(REGISTER, credentials("pin", "1234")), "400 weak_password");
    admin.ok("PATCH /api/admin/settings", json!({ "pinsAllowed": true }));
    assert_has(anyone.refusal(REGISTER, credentials("pin", "12345")), "or is a PIN of 4 digits");
    anyone.ok(REGISTER, credentials("pin", "1234"));

    admin.ok("PATCH /api/admin/settings", json!({ "registrationOpen": false }));
    assert_has(anyone.refusal(REGISTER, credentials("late", PASSWORD)), "403 registration_closed");
    admin.ok("POST /api/admin/users", credentials("late", PASSWORD));
    anyone.ok(LOGIN, credentials("late", PASSWORD));
    anyone.ok(LOGIN, credentials("pin", "1234"));
}

fn wrong_passwords_are_limited_by_account_and_by_address(database: Database) {
    let studio = Setup::new(database, []).with("TRUST_PROXY", "true").start();
    let (anyone, id) = (studio.stranger(), studio.register("ada").get("/api/me")["id"].clone());
    let login = |from: &str, name: &str, password| {
        anyone.request(LOGIN).header("x-forwarded-for", from).json(&credentials(name, password))
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let guesses: Vec<_> = (0..8)
            .map(|n| scope.spawn(move || refused(login(&format!("192.0.2.{n}"), "ADA", "a guess"))))
            .collect();
        guesses.into_iter().map(|guess| guess.join().unwrap()).collect()
    });
    assert_eq!(
        outcomes.iter().filter(|outcome| outcome.contains("wrong_password")).count(),
        5,
        "{outcomes:?}"
    );
    assert_has(
        refused(login("192.0.2.99", "ada", PASSWORD)),
        "429 too_many_attempts: too many attempts. Try again in 15 min",
    );
    studio.admin().ok(
        &format!("PUT /api/admin/users/{}/password", id.as_str().unwrap()),
        json!({ "password": PASSWORD }),
    );
    succeeded(login("192.0.2.99", "ada", PASSWORD));

    let key = |from: String| {
        anyone
            .request("POST /api/admin/login")
            .header("x-forwarded-for", from)
            .json(&json!({ "key": "a guess" }))
    };
    for n in 0..30 {
        assert_has(refused(key(format!("198.51.100.{n}, 2001:db8::{n}"))), "401 wrong_key");
    }
    assert_has(refused(login("2001:db8::ffff", "ada", PASSWORD)), "429");
    succeeded(login("2001:db8:1::1", "ada", PASSWORD));
}

fn a_crowd_of_right_passwords_locks_nobody_and_leaves_no_memory_held(database: Database) {
    let studio = Studio::start(database, []);
    studio.register("ada");
    let (anyone, before) = (studio.stranger(), studio.peak_mib());
    std::thread::scope(|scope| {
        for _ in 0..40 {
            scope.spawn(|| anyone.ok(LOGIN, credentials("ada", PASSWORD)));
        }
    });
    studio.admin();
    let grown = studio.peak_mib() - before;
    assert!(grown < 80, "40 sign-ins took {grown} MiB");
}

fn an_admin_key_that_it_made_is_printed_once_and_lasts(database: Database) {
    let studio = Setup::new(database, []).without("ADMIN_KEY").start();
    let key = studio.greeting.split("Admin key: ").nth(1).unwrap().lines().next().unwrap().to_owned();
    let user = studio.register("ada");
    let studio = studio.kill().start();
    assert_lacks(&studio.greeting, "Admin key");
    let admin = studio.stranger().signed_in("/api/admin/login", json!({ "key": key }));
    user.at(&studio.origin).get("/api/me");

    let studio = studio.kill().with("ADMIN_KEY", "another").start();
    assert_has(admin.at(&studio.origin).refusal("GET /api/admin/stats", Value::Null), "401");
    let studio = studio.kill().with("JWT_SECRET", "a new secret").start();
    assert_has(user.at(&studio.origin).refusal("GET /api/me", Value::Null), "401");
}

#[test]
fn the_cookie_is_http_only_for_30_days_and_no_use_to_another_site() {
    let studio = Setup::new(Database::Sqlite, []).with("PUBLIC_URL", "https://studio.example").start();
    assert_has(&studio.greeting, "Public  https://studio.example");
    let anyone = studio.stranger();
    let response = succeeded(anyone.request(REGISTER).json(&credentials("ada", PASSWORD)));
    let set = response.headers()["set-cookie"].to_str().unwrap();
    ["HttpOnly", "SameSite=Lax", "Secure", "Max-Age=2592000"].iter().for_each(|part| assert_has(set, part));
    let cookie = set.split(';').next().unwrap();

    let create = |name: &str, value: &str| {
        anyone.request("POST /api/conversations").header("cookie", cookie).header(name, value)
    };
    succeeded(create("origin", &studio.origin));
    succeeded(create("origin", "https://studio.example"));
    succeeded(create("host", "studio.example"));
    for (name, value) in [
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.example"),
    ] {
        assert_has(refused(create(name, value)), "403 cross_site");
    }
}

#[test]
fn a_token_that_was_altered_is_refused() {
    let studio = Studio::start(Database::Sqlite, []);
    let mut user: Client = studio.register("ada");
    let token = user.token.clone().unwrap();
    let claims = token.split('.').nth(1).unwrap();
    let unsigned = format!("{}.{claims}.", BASE64_URL_SAFE_NO_PAD.encode(r#"{"alg":"none","typ":"JWT"}"#));
    for altered in [unsigned, token[..token.len() - 4].to_owned(), studio.admin().token.unwrap()] {
        user.token = Some(altered);
        assert_has(user.refusal("GET /api/me", Value::Null), "401 signed_out");
    }
}
