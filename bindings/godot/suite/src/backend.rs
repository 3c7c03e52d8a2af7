//! Scenes as bodies in a physics space of their own.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use avoidance_conformance::avoidance_core::glam::Vec3;
use avoidance_conformance::avoidance_core::{Capsule, Hit, Motion, Overlap, Patch, PhysicsQuery};
use avoidance_conformance::backend::{Ability, Backend, Borrower};
use avoidance_conformance::scene::{Body, Pose, Scene};
use avoidance_godot::convert::vector3;
use avoidance_godot::world::{Filter, Nearby, ShapeId};
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{PhysicsServer3D, StaticBody3D};
use godot::prelude::*;

use crate::shapes;

pub struct Godot {
    server: Gd<PhysicsServer3D>,
    filter: Filter,
    bodies: HashMap<usize, Gd<StaticBody3D>>,
    indices: HashMap<Rid, usize>,
    nearby: RefCell<Nearby>,
}

impl Backend for Godot {
    type Id = ShapeId;

    const NAME: &'static str = "godot";
    /// Godot has no such shapes, its areas never block, and Jolt drops triangles without area.
    const LACKS: &'static [Ability] = &[
        Ability::Cone,
        Ability::Rounded,
        Ability::Sensors,
        Ability::TrianglesWithoutArea,
    ];

    fn new(scene: &Scene) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let filter = Filter::new(server.space_create(), scene.mask);
        Self {
            server,
            filter,
            bodies: HashMap::new(),
            indices: HashMap::new(),
            nearby: RefCell::default(),
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let (shapes, server) = (shapes::convert(&body.shape)?, &mut self.server);
        let mut node = StaticBody3D::new_alloc();
        let rid = node.get_rid();
        // A script cannot step the engine, and only a rigid body takes a pose and a velocity without a step.
        server.body_set_mode(
            rid,
            if body.moves {
                BodyMode::RIGID
            } else {
                BodyMode::STATIC
            },
        );
        server.body_set_param(
            rid,
            BodyParameter::CENTER_OF_MASS,
            &Vector3::ZERO.to_variant(),
        );
        server.body_set_collision_layer(rid, body.layers);
        for (shape, local) in &shapes {
            let owner = node.clone().create_shape_owner(&node);
            node.shape_owner_set_transform(owner, *local);
            node.shape_owner_set_disabled(owner, body.disabled);
            node.shape_owner_add_shape(owner, shape);
        }
        server.body_set_state(
            rid,
            BodyState::TRANSFORM,
            &shapes::transform(body.pose).to_variant(),
        );
        server.body_set_space(rid, self.filter.space);
        self.filter.excepted.extend(body.own.then_some(rid));
        self.bodies.insert(index, node);
        self.indices.insert(rid, index);
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        let (linear, angular) = motion.map_or((Vec3::ZERO, Vec3::ZERO), |it| {
            (it.velocity_at(pose.position), it.angular)
        });
        let states = [
            (BodyState::TRANSFORM, shapes::transform(pose).to_variant()),
            (BodyState::LINEAR_VELOCITY, vector3(linear).to_variant()),
            (BodyState::ANGULAR_VELOCITY, vector3(angular).to_variant()),
        ];
        for (state, value) in states {
            self.server
                .body_set_state(self.bodies[&index].get_rid(), state, &value);
        }
    }

    fn remove(&mut self, index: usize) {
        if let Some(node) = self.bodies.remove(&index) {
            node.free();
        }
    }

    fn lend(&mut self, borrower: &mut Borrower<ShapeId>) {
        let view = View {
            filter: &self.filter,
            nearby: &self.nearby,
            has_gathered: Cell::new(false),
        };
        borrower(&view, &|body| self.indices[&body.rid]);
    }
}

impl Drop for Godot {
    fn drop(&mut self) {
        self.bodies.drain().for_each(|it| it.1.free());
        self.server.free_rid(self.filter.space);
    }
}

/// The suite does not say where its character is, so this gathers round the first capsule that is asked about.
struct View<'a> {
    filter: &'a Filter,
    nearby: &'a RefCell<Nearby>,
    has_gathered: Cell<bool>,
}

impl View<'_> {
    fn around(&self, capsule: &Capsule) -> std::cell::Ref<'_, Nearby> {
        if !self.has_gathered.replace(true) {
            let radius = capsule.half_axis().length() + capsule.radius();
            let gathered = self.nearby.borrow_mut().gather(
                self.filter.clone(),
                capsule.center(),
                radius,
                None,
            );
            gathered.expect("the suite runs in a physics frame");
        }
        self.nearby.borrow()
    }
}

impl PhysicsQuery for View<'_> {
    type ColliderId = ShapeId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ShapeId) -> bool,
    ) -> Option<Hit<ShapeId>> {
        self.around(capsule)
            .capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ShapeId>)) {
        self.around(capsule).overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(ShapeId) -> bool,
        visit: &mut dyn FnMut(Overlap<ShapeId>) -> f32,
    ) {
        self.around(capsule)
            .deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = ShapeId>),
    ) {
        self.around(capsule).focus(capsule, travel, run);
    }

    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = ShapeId>),
    ) {
        self.around(capsule).focus_with(patch, capsule, travel, run);
    }

    fn motion(&self, body: ShapeId) -> Option<Motion> {
        self.nearby.borrow().motion(body)
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(ShapeId)) {
        self.around(capsule).moving_colliders(capsule, visit);
    }
}
