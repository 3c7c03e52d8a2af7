//! The world as a host of [`Characters`](avoidance_core::Characters).

use avoidance_core::controller::{self, FloatingOrigin, RayHit, Viewer};
use avoidance_core::glam::Vec3;
use avoidance_core::{Contact, ContactRules, Error, Host, PhysicsQuery, Piece, Ray, Response};

use super::{ColliderHandle, World};

impl World {
    /// The first collider that `ray` hits, with its triangle. To hit characters too, use
    /// [`Characters::ray`](avoidance_core::Characters::ray).
    ///
    /// # Errors
    ///
    /// As [`Ray::cast`].
    #[doc(alias = "raycast", alias = "cast_ray")]
    pub fn ray(&self, ray: Ray) -> Result<Option<RayHit<ColliderHandle>>, Error> {
        ray.cast(self)
    }
}

impl Host for World {
    type Id = ColliderHandle;

    #[inline]
    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = ColliderHandle> {
        self.view().with_mask(viewer.mask)
    }

    #[inline]
    fn sensors(&self, viewer: Viewer) -> Option<impl PhysicsQuery<ColliderId = ColliderHandle>> {
        (self.sensors > 0).then(|| self.view().with_mask(viewer.mask).only_sensors())
    }

    #[inline]
    fn surfaces(&self) -> Option<&impl ContactRules<ColliderHandle>> {
        (self.surfaces > 0).then_some(self)
    }

    fn piece_at(&self, contact: &Contact<ColliderHandle>) -> Piece {
        controller::piece_at(&self.view().with_sensors().pieces(), contact)
    }
}

/// The surfaces of its colliders.
impl ContactRules<ColliderHandle> for World {
    fn response(&self, contact: &Contact<ColliderHandle>) -> Response {
        let surface = self
            .get(contact.collider)
            .and_then(|it| it.surface.as_ref());
        surface.map_or(Response::SOLID, |it| it.response(|| self.piece_at(contact)))
    }
}

impl FloatingOrigin for World {
    fn shift_origin(&mut self, origin: Vec3) -> Result<(), Error> {
        Self::shift_origin(self, origin).map_err(|_| Error::BadOrigin)
    }
}
