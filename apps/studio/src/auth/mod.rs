//! Who is asking. A handler that takes one of these extractors can't be reached without that right.

mod hasher;
mod keys;
mod passwords;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, FromRef, FromRequestParts, Path};
use axum::http::HeaderMap;
use axum::http::request::Parts;

pub(crate) use self::keys::{Keys, Rank, SignedIn};
use crate::config::LiveConfig;
use crate::db::{Account, Db};
use crate::error::{Answer, Reason, Refusal, Thing, no_such};
use crate::flags::Flags;
use crate::types::{ConversationSummary, ProjectSummary};

pub(crate) struct Accounts {
    pub(crate) db: Arc<Db>,
    pub(crate) config: Arc<LiveConfig>,
    pub(crate) flags: Arc<Flags>,
    pub(crate) keys: Keys,
}

pub(crate) struct Member {
    pub(crate) account: Account,
}

pub(crate) struct Admin;

/// The conversation that the path's `{id}` names, which is the member's own.
pub(crate) struct Owned {
    pub(crate) account: Account,
    pub(crate) conversation: ConversationSummary,
}

/// The same for a project.
pub(crate) struct OwnedProject {
    pub(crate) account: Account,
    pub(crate) project: ProjectSummary,
}

/// The client's address, for counting attempts.
pub(crate) struct Address(pub(crate) IpAddr);

impl Accounts {
    pub(crate) async fn member(&self, headers: &HeaderMap) -> Answer<Account> {
        let session = self.keys.session(Rank::Member, headers).ok_or(Reason::SignedOut)?;
        Ok(self.db.account_of(&session).await?.ok_or(Reason::SignedOut)?)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Member
where
    Arc<Accounts>: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        Ok(Self { account: Arc::<Accounts>::from_ref(state).member(&request.headers).await? })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Admin
where
    Arc<Accounts>: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        let accounts = Arc::<Accounts>::from_ref(state);
        match accounts.keys.session(Rank::Admin, &request.headers) {
            Some(session) if accounts.db.is_admin_session(&session).await? => Ok(Self),
            _ if accounts.keys.session(Rank::Member, &request.headers).is_some() => {
                Err(Reason::AdminOnly.into())
            }
            _ => Err(Reason::SignedOut.into()),
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Owned
where
    Arc<Accounts>: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        let accounts = Arc::<Accounts>::from_ref(state);
        let account = accounts.member(&request.headers).await?;
        let id = id_in_path(request).await.ok_or_else(|| no_such(Thing::Conversation))?;
        let conversation = accounts.db.conversation(&id, Some(&account.id)).await?;
        Ok(Self { conversation: conversation.ok_or_else(|| no_such(Thing::Conversation))?, account })
    }
}

impl<S: Send + Sync> FromRequestParts<S> for OwnedProject
where
    Arc<Accounts>: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        let accounts = Arc::<Accounts>::from_ref(state);
        let account = accounts.member(&request.headers).await?;
        let id = id_in_path(request).await.ok_or_else(|| no_such(Thing::Project))?;
        let project = accounts.db.project(&id, Some(&account.id)).await?;
        Ok(Self { project: project.ok_or_else(|| no_such(Thing::Project))?, account })
    }
}

async fn id_in_path(request: &mut Parts) -> Option<String> {
    let Path(names) = Path::<HashMap<String, String>>::from_request_parts(request, &()).await.ok()?;
    Some(names.get("id")?.parse::<uuid::Uuid>().ok()?.to_string())
}

impl<S: Send + Sync> FromRequestParts<S> for Address
where
    Arc<Flags>: FromRef<S>,
{
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Answer<Self> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(request, state).await?;
        let mut address = peer.ip();
        if Arc::<Flags>::from_ref(state).trust_proxy {
            address = forwarded_address(&request.headers).unwrap_or(address);
        }
        Ok(Self(match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

/// Only the last entry is the proxy's own word.
fn forwarded_address(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    list.rsplit(',').next()?.trim().parse().ok()
}
