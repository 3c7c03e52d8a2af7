//! A rapier world as the core's controller asks for it.

use std::ops::ControlFlow;

use avoidance_core::controller::{self, Viewer};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Contact, ContactRules, DynamicBody, Error, Host, Motion, NearbyBodies, PhysicsQuery, Piece,
    Response,
};
use avoidance_parry::v0_31::{Colliders, Visitor, Walk, visit_leaves};
use rapier3d::prelude::{Aabb, Collider, ColliderHandle};

use crate::nearby::{Role, meet};
use crate::reading::Reading;
use crate::solver;
use crate::stage::{Outlook, Stage, masked};

/// The type of rules that are not given. It leaves the host `Sync`.
pub type NoRules = fn(&Contact<ColliderHandle>, &Collider) -> Response;

/// A rapier world with its characters' surfaces and filters, as their queries see it.
pub struct RapierHost<'a, R: ?Sized = NoRules> {
    world: Reading<'a>,
    stage: &'a Stage,
    rules: Option<&'a R>,
    /// Whether the stage's surveys are those of the world as it is.
    is_stepping: bool,
}

impl Stage {
    /// For queries between steps.
    pub(crate) fn host<'a>(&'a self, world: Reading<'a>) -> RapierHost<'a> {
        RapierHost {
            is_stepping: false,
            ..self.stepping_host(world, None)
        }
    }

    #[inline]
    pub(crate) fn stepping_host<'a, R: ?Sized>(
        &'a self,
        world: Reading<'a>,
        rules: Option<&'a R>,
    ) -> RapierHost<'a, R> {
        RapierHost {
            world,
            stage: self,
            rules,
            is_stepping: true,
        }
    }
}

impl<R: ?Sized> RapierHost<'_, R> {
    #[inline]
    fn sight(&self, viewer: Viewer, sees_sensors: bool) -> Sight<'_> {
        let outlook = viewer.member.and_then(|it| self.stage.outlooks.get(it));
        Sight {
            world: &self.world,
            stage: self.stage,
            outlook,
            surveyed: outlook.filter(|_| self.is_stepping),
            mask: viewer.mask,
            sees_sensors,
        }
    }
}

impl<R: Fn(&Contact<ColliderHandle>, &Collider) -> Response + ?Sized> Host for RapierHost<'_, R> {
    type Id = ColliderHandle;

    #[inline]
    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = ColliderHandle> {
        self.sight(viewer, false)
    }

    #[inline]
    fn sensors(&self, viewer: Viewer) -> Option<impl PhysicsQuery<ColliderId = ColliderHandle>> {
        let sight = self.sight(viewer, true);
        let is_clear = |(outlook, (low, high)): (&Outlook, _)| {
            !outlook.now.has(Role::Sensor) && outlook.now.covers(&Aabb::new(low, high))
        };
        (!sight.surveyed.zip(viewer.end).is_some_and(is_clear)).then_some(sight)
    }

    #[inline]
    fn surfaces(&self) -> Option<&impl ContactRules<ColliderHandle>> {
        (self.rules.is_some() || self.stage.surfaces.is_some()).then_some(self)
    }

    #[inline]
    fn bodies(&self) -> Option<&impl NearbyBodies<ColliderId = ColliderHandle>> {
        self.stage.has_bodies.then_some(self)
    }

    #[inline]
    fn is_present(&self, member: usize) -> Result<bool, Error> {
        self.stage.outlooks[member].presence
    }

    #[inline]
    fn blocks(&self, other: usize, member: usize) -> bool {
        let outlooks = &self.stage.outlooks;
        let pair = outlooks.get(other).zip(outlooks.get(member));
        pair.is_none_or(|(theirs, own)| theirs.is_solid && own.groups.test(theirs.groups))
    }

    fn piece_at(&self, contact: &Contact<ColliderHandle>) -> Piece {
        let all = masked(&self.world, u32::MAX).with_sensors();
        controller::piece_at(&all.pieces(), contact)
    }
}

impl<R> ContactRules<ColliderHandle> for RapierHost<'_, R>
where
    R: Fn(&Contact<ColliderHandle>, &Collider) -> Response + ?Sized,
{
    fn response(&self, contact: &Contact<ColliderHandle>) -> Response {
        let stored = (self.stage.surfaces.as_ref()).and_then(|it| it.get(contact.collider.0));
        if let Some(Some(surface)) = stored {
            return surface.response(|| self.piece_at(contact));
        }
        let asked =
            (self.rules).and_then(|it| Some(it(contact, self.world.collider(contact.collider)?)));
        asked.unwrap_or(Response::SOLID)
    }
}

impl<R: ?Sized> NearbyBodies for RapierHost<'_, R> {
    type ColliderId = ColliderHandle;

    fn visit_near(&self, (low, high): (Vec3, Vec3), visit: &mut dyn FnMut(ColliderHandle)) {
        _ = visit_leaves(self.world.tree, &Aabb::new(low, high), |slot| {
            if !self.stage.roster.has_slot(slot)
                && let Some((collider, handle)) = self.world.sets.colliders.get_unknown_gen(slot)
                && !collider.is_sensor()
                && (self.world.body_of(collider)).is_some_and(|it| it.is_dynamic())
            {
                visit(handle);
            }
            ControlFlow::Continue(())
        });
    }

    fn dynamic_body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        self.world.sets.dynamic_body(collider)
    }

    fn is_same_body(&self, a: ColliderHandle, b: ColliderHandle) -> bool {
        let body = |collider| self.world.collider(collider)?.parent();
        body(a).is_some_and(|it| Some(it) == body(b))
    }

    fn gravity(&self) -> Vec3 {
        self.world.gravity
    }
}

/// The solids or the sensors that one viewer sees.
#[derive(Clone, Copy)]
struct Sight<'a> {
    world: &'a Reading<'a>,
    stage: &'a Stage,
    outlook: Option<&'a Outlook>,
    /// The same, if its surveys hold.
    surveyed: Option<&'a Outlook>,
    mask: u32,
    sees_sensors: bool,
}

impl Sight<'_> {
    #[inline(never)]
    fn ask_tree<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ColliderHandle>) {
        let all = masked(self.world, self.mask).with_sensors();
        let view = self.outlook.map_or(all, |it| it.filter(all, self.world));
        _ = visit_leaves(self.world.tree, aabb, |slot| {
            if let Some((collider, handle)) = self.world.sets.colliders.get_unknown_gen(slot)
                && collider.is_sensor() == self.sees_sensors
                && !self.stage.roster.has(handle, collider)
                && view.accepts(handle, collider)
                && !(self.sees_sensors
                    && solver::is_character(collider, self.world.body_of(collider)))
            {
                return visit(handle, collider.position(), collider.shape());
            }
            ControlFlow::Continue(())
        });
    }
}

impl Colliders for Sight<'_> {
    type Id = ColliderHandle;

    #[inline]
    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ColliderHandle>) {
        let Some(outlook) = self.surveyed.filter(|it| it.now.covers(aabb)) else {
            return self.ask_tree(aabb, visit);
        };
        for near in &outlook.now.list {
            if (near.role == Role::Sensor) == self.sees_sensors
                && meet(&near.aabb, aabb)
                && let Some(collider) = self.world.collider(near.handle)
                && visit(near.handle, &near.pose, collider.shape()).is_break()
            {
                return;
            }
        }
    }

    fn shared_shape(&self, collider: ColliderHandle) -> Option<&rapier3d::geometry::SharedShape> {
        self.world.collider(collider).map(|it| it.shared_shape())
    }

    #[inline]
    fn motion(&self, collider: ColliderHandle) -> Option<Motion> {
        let outlook = self.surveyed.filter(|it| !it.is_still)?;
        outlook.before.motion(self.world, collider, self.stage.dt)
    }

    #[inline]
    fn is_character(&self, collider: ColliderHandle) -> bool {
        (self.world.collider(collider)).is_some_and(|it| {
            solver::is_hidden(it) && solver::is_character(it, self.world.body_of(it))
        })
    }

    #[inline]
    fn is_still(&self) -> bool {
        self.surveyed.is_none_or(|it| it.is_still)
    }
}

impl PhysicsQuery for Sight<'_> {
    type ColliderId = ColliderHandle;

    avoidance_parry::query_by_walk!(|sight| Walk(sight));
}
