//! The types that a program has named for all its `Any`s.

use std::sync::{PoisonError, RwLock};

use super::Any;
use crate::{Message, reflect::DescriptorPool};

/// Only ever added to, so that a pool can be borrowed for good.
static POOLS: RwLock<Vec<&'static DescriptorPool>> = RwLock::new(Vec::new());

impl Any {
    /// Lets JSON, serde, the text format and `Debug` find `M` inside any `Any` of this program, and with it all types
    /// that were generated together with `M`.
    ///
    /// It is needed only for a type that is not in a schema which the outer message reaches. Those are searched first.
    ///
    /// ```
    /// # use wiretree::descriptor::FileDescriptorProto as Refund;
    /// wiretree::well_known::Any::register::<Refund>();
    /// ```
    pub fn register<M: Message>() {
        Self::register_pool(M::descriptor().pool());
    }

    /// The same for all types of a pool, which is then kept until the program ends. Of two pools with a type of the same
    /// name, the one that was registered first counts.
    pub fn register_pool(pool: &DescriptorPool) {
        let mut pools = POOLS.write().unwrap_or_else(PoisonError::into_inner);
        if !pools.contains(&pool) {
            pools.push(Box::leak(Box::new(pool.clone())));
        }
    }
}

pub(crate) fn pools() -> impl Iterator<Item = &'static DescriptorPool> {
    (0..).map_while(|index| POOLS.read().unwrap_or_else(PoisonError::into_inner).get(index).copied())
}
