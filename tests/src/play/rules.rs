//! A scene's conveyors, unwalkable surfaces and one-way platforms, as contact rules.

use avoidance_core::glam::Vec3;
use avoidance_core::{Contact, ContactRules, Response};

use crate::scene::Scene;

pub(super) struct SceneRules<'a, Id> {
    pub scene: &'a Scene,
    /// The way from an id to its scene index.
    pub index: &'a dyn Fn(Id) -> usize,
}

impl Scene {
    /// Whether its characters step with rules. One-way platforms alone need none.
    pub(super) fn has_rules(&self) -> bool {
        (self.colliders.iter()).any(|it| !it.walkable || it.surface_velocity != Vec3::ZERO)
    }
}

impl<Id: Copy> ContactRules<Id> for SceneRules<'_, Id> {
    fn response(&self, contact: &Contact<Id>) -> Response {
        let Some(collider) = self.scene.colliders.get((self.index)(contact.collider)) else {
            return Response::SOLID;
        };
        let mut response = match collider.one_way {
            true => Response::ONE_WAY,
            false => Response::SOLID,
        };
        if collider.surface_velocity != Vec3::ZERO {
            response =
                response.with_surface_velocity(self.scene.frame.vector(collider.surface_velocity));
        }
        match collider.walkable {
            true => response,
            false => response.unwalkable(),
        }
    }
}
