//! A scene's world as a host of the controller, with its conveyors, unwalkable surfaces and one-way platforms.

use avoidance_core::controller::Viewer;
use avoidance_core::glam::Vec3;
use avoidance_core::{Contact, ContactRules, Host, PhysicsQuery, Response};

use crate::backend::SceneQuery;
use crate::scene::Scene;

pub(super) struct SceneHost<'a> {
    pub scene: &'a Scene,
    pub world: &'a SceneQuery<'a>,
    pub has_surfaces: bool,
}

impl Scene {
    pub(super) fn has_surfaces(&self) -> bool {
        (self.colliders.iter())
            .any(|it| it.one_way || !it.walkable || it.surface_velocity != Vec3::ZERO)
    }

    /// What the collider at `index` is. Any index past them is a neighbour's.
    pub(super) fn response(&self, index: usize) -> Response {
        let Some(collider) = self.colliders.get(index) else {
            return Response::SOLID;
        };
        let mut response = match collider.one_way {
            true => Response::ONE_WAY,
            false => Response::SOLID,
        };
        if collider.surface_velocity != Vec3::ZERO {
            response = response.with_surface_velocity(self.frame.vector(collider.surface_velocity));
        }
        match collider.walkable {
            true => response,
            false => response.unwalkable(),
        }
    }
}

impl Host for SceneHost<'_> {
    type Id = usize;

    fn solids(&self, _: Viewer) -> impl PhysicsQuery<ColliderId = usize> {
        self.world
    }

    fn surfaces(&self) -> Option<&impl ContactRules<usize>> {
        self.has_surfaces.then_some(self)
    }
}

impl ContactRules<usize> for SceneHost<'_> {
    fn response(&self, contact: &Contact<usize>) -> Response {
        self.scene.response(contact.collider)
    }
}
