//! The worlds of a step's members, as the core's [`Host`].

use avoidance_parry::controller::Viewer;
use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::bounding_volume::{Aabb, BoundingVolume};
use avoidance_parry::{
    Contact, ContactRules, DynamicBodies, DynamicBody, Host, Motion, NearbyBodies, PhysicsQuery,
    Response,
};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyAxis, BodyMode};
use godot::prelude::*;

use super::facts::Role;
use super::nearby::{Nearby, ShapeId};
use super::record::Part;
use crate::convert::{mat3, vec3, vector3};

pub struct World<'a> {
    views: &'a [&'a Nearby],
    has_belts: bool,
    /// Each rigid body's shapes, once.
    rigid: Vec<(ShapeId, &'a Part)>,
    bodies: RigidBodies,
    /// Whether the backs of one-sided triangles let characters through. Asking that of every contact is
    /// slow, and a closed mesh never shows one.
    pub opens_backs: bool,
}

impl<'a> World<'a> {
    pub fn new(views: &'a [&'a Nearby], bodies: RigidBodies) -> Self {
        let parts = || views.iter().flat_map(|it| it.parts());
        let mut rigid: Vec<_> = parts().filter(|it| it.1.body.role == Role::Rigid).collect();
        rigid.sort_by_key(|it| (it.0.rid, it.1.index));
        rigid.dedup_by_key(|it| it.0);
        Self {
            views,
            has_belts: parts().any(|it| it.1.body.belt.is_some()),
            rigid,
            bodies,
            opens_backs: false,
        }
    }

    /// The report of a character at rest has ids from an earlier step, whose members may have been others.
    fn view(&self, id: ShapeId) -> &Nearby {
        let first = self.views.get(id.viewer as usize).into_iter();
        first
            .chain(self.views)
            .find(|it| it.facts(id).is_some())
            .unwrap_or(&self.views[0])
    }
}

impl Host for World<'_> {
    type Id = ShapeId;

    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = ShapeId> {
        self.views[viewer.member.unwrap_or(0)]
    }

    fn surfaces(&self) -> Option<&impl ContactRules<ShapeId>> {
        (self.has_belts || self.opens_backs).then_some(self)
    }

    fn bodies(&self) -> Option<&impl NearbyBodies<ColliderId = ShapeId>> {
        (!self.rigid.is_empty()).then_some(self)
    }
}

impl ContactRules<ShapeId> for World<'_> {
    fn response(&self, contact: &Contact<ShapeId>) -> Response {
        let view = self.view(contact.collider);
        if self.opens_backs && view.is_behind(contact, true) {
            return Response::IGNORED;
        }
        let belt = view.facts(contact.collider).and_then(|it| it.belt);
        belt.map_or(Response::SOLID, |it| {
            Response::SOLID.with_surface_velocity(it.velocity_at(contact.point))
        })
    }
}

impl NearbyBodies for World<'_> {
    type ColliderId = ShapeId;

    fn visit_near(&self, (low, high): (Vec3, Vec3), visit: &mut dyn FnMut(ShapeId)) {
        for &(body, part) in &self.rigid {
            if part.bounds.intersects(&Aabb::new(low, high)) {
                visit(body);
            }
        }
    }

    fn dynamic_body(&self, body: ShapeId) -> Option<DynamicBody> {
        self.view(body)
            .facts(body)
            .filter(|it| it.role == Role::Rigid)?;
        self.bodies.body(body)
    }

    fn is_same_body(&self, a: ShapeId, b: ShapeId) -> bool {
        a.rid == b.rid
    }

    fn gravity(&self) -> Vec3 {
        let state = self
            .rigid
            .first()
            .and_then(|it| PhysicsServer3D::singleton().body_get_direct_state(it.0.rid));
        state.map_or(Vec3::ZERO, |it| vec3(it.get_total_gravity()))
    }
}

#[derive(Clone, Copy)]
pub struct RigidBodies {
    /// Those of the step's members. Godot's solver stops a body whose mask has one.
    pub layers: u32,
}

impl DynamicBodies for RigidBodies {
    type ColliderId = ShapeId;

    fn body(&self, body: ShapeId) -> Option<DynamicBody> {
        let mut server = PhysicsServer3D::singleton();
        let state = server.body_get_direct_state(body.rid)?;
        if !matches!(
            server.body_get_mode(body.rid),
            BodyMode::RIGID | BodyMode::RIGID_LINEAR
        ) {
            return None;
        }
        let center = vec3(state.get_transform().origin + state.get_center_of_mass());
        let motion = Motion::new(
            vec3(state.get_linear_velocity()),
            vec3(state.get_angular_velocity()),
            center,
        );
        let axes = [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z];
        let free = Vec3::from(axes.map(|it| f32::from(!server.body_is_axis_locked(body.rid, it))));
        Some(
            DynamicBody::new(
                motion,
                free * state.get_inverse_mass(),
                mat3(state.get_inverse_inertia_tensor()),
            )
            .with_stopped_by_engine(state.get_collision_mask() & self.layers != 0),
        )
    }

    fn apply_impulse(&mut self, body: ShapeId, impulse: Vec3, point: Vec3) {
        if let Some(mut state) = PhysicsServer3D::singleton().body_get_direct_state(body.rid) {
            let arm = vector3(point) - state.get_transform().origin;
            state
                .apply_impulse_ex(vector3(impulse))
                .position(arm)
                .done();
        }
    }
}
