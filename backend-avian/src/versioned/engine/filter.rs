//! The component that picks a controller's obstacles one by one.

use std::fmt;
use std::sync::Arc;

use super::bevy::prelude::*;
use super::bevy_ecs;

/// Decides for each collider, and each other controller, whether this controller collides with it. It adds
/// to the collision layers.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerFilter, bevy::prelude::*};
/// fn let_through(commands: &mut Commands, player: Entity, door: Entity) {
///     commands.entity(player).insert(ControllerFilter::new(move |collider| collider != door));
/// }
/// ```
#[derive(Component, Clone)]
#[doc(alias = "predicate")]
pub struct ControllerFilter(pub(super) Arc<dyn Fn(Entity) -> bool + Send + Sync>);

impl ControllerFilter {
    /// Collides only with the entities for which `collides` is true. It is asked many times in a step, and
    /// must give one answer.
    pub fn new(collides: impl Fn(Entity) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(collides))
    }
}

impl fmt::Debug for ControllerFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ControllerFilter").finish_non_exhaustive()
    }
}
