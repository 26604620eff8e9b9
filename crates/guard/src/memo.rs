//! A cache that threads share. Each value is computed once, and readers of other keys don't wait for it.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `compute` must not ask this memo for the same key.
    pub(crate) fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let cell = {
            let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            cells.get(key).cloned().unwrap_or_else(|| cells.entry(key.to_owned()).or_default().clone())
        };
        cell.get_or_init(compute).clone()
    }

    pub(crate) fn take<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).remove(key)?.get().cloned()
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&V) -> bool) {
        self.0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .retain(|_, cell| cell.get().is_some_and(&keep));
    }
}
