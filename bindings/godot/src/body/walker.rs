//! Carries a body's values into its controller before a step, and the result back after it.

use std::collections::HashSet;
use std::rc::Rc;

use avoidance_parry::Capsule;
use avoidance_parry::controller::Controller;
use avoidance_parry::glam::Vec3;
use godot::classes::{CharacterBody3D, PhysicsServer3D};
use godot::prelude::*;

use super::crouch::Crouch;
use super::flight::Flight;
use super::form::{Form, FormReader};
use super::lineage::Lineage;
use super::mirror::Mirror;
use super::options::Options;
use super::problem::Problem;
use super::touches::{Kind, Touch};
use crate::convert::{rounding, vec3, vector3};
use crate::world::{Exceptions, Filter, Nearby, ShapeId, Step};

/// A step looks this share of its radius past its capsule, for its small corrections.
const SEARCH_MARGIN: f32 = 0.15;

pub struct Walker {
    pub controller: Controller<ShapeId>,
    pub touches: Vec<Touch>,
    pub(super) body: Gd<CharacterBody3D>,
    pub(super) nearby: Nearby,
    /// As it was last read.
    pub(super) form: Form,
    /// Where the last move left the body.
    pub(super) origin: Vec3,
    pub(super) flight: Flight,
    pub(super) lineage: Lineage,
    space: Rid,
    forms: FormReader,
    crouch: Option<Crouch>,
    exceptions: Exceptions,
    mirror: Mirror,
}

impl Walker {
    /// It lasts while `body` stays in the tree.
    pub fn new(body: Gd<CharacterBody3D>, options: &Options) -> Result<Self, Problem> {
        let mut forms = FormReader::default();
        let form = forms.read(&body)?;
        let mut controller = Controller::new(
            options.settings(&body, &form, form.height),
            form.feet(form.up),
        )?;
        let state = &mut controller.state_mut().character;
        *state = state.with_up(form.up);
        let space = PhysicsServer3D::singleton().body_get_space(body.get_rid());
        Ok(Self {
            controller,
            touches: Vec::new(),
            mirror: Mirror::new(&body, space),
            body,
            nearby: Nearby::default(),
            form,
            origin: form.origin(),
            flight: Flight::default(),
            lineage: Lineage::default(),
            space,
            forms,
            crouch: None,
            exceptions: Exceptions::default(),
        })
    }

    /// Gets ready for a step of `dt` seconds, alone or in a `company`.
    pub fn prepare(
        &mut self,
        options: &Options,
        dt: f32,
        company: Option<Rc<HashSet<Rid>>>,
    ) -> Result<(), Problem> {
        self.read_body()?;
        if options.crouch.is_some() && self.crouch.is_none() {
            self.crouch = Crouch::start(&self.body, &self.form);
        }
        let (form, mask, standing) = (
            &self.form,
            self.body.get_collision_mask(),
            self.standing_height(),
        );
        let mut settings = options.settings(&self.body, form, standing);
        if company.is_some() {
            settings = settings
                .with_team(self.body.get_collision_layer())
                .with_collides_with(mask)
                .yielding();
        }
        if settings != *self.controller.settings() {
            *self.controller.settings_mut() = settings;
        }
        let velocity = self.controller.state().character.velocity();
        self.controller.controls = options.controls(form, standing, velocity, dt);
        let space = PhysicsServer3D::singleton().body_get_space(self.body.get_rid());
        if !space.is_valid() {
            return Err(Problem::Disabled);
        }
        if space != self.space {
            (self.space, self.mirror) = (space, Mirror::new(&self.body, space));
        }
        self.exceptions.read(&self.body);
        let excepted = self.exceptions.bodies().collect();
        let filter = Filter {
            space: self.space,
            mask,
            own: self.body.get_rid(),
            excepted,
            company,
        };
        let step = Step {
            node: &self.body,
            is_placed: self.is_placed(),
            dt,
        };
        (self
            .nearby
            .gather(filter, self.form.center, self.reach(dt), Some(step)))
        .ok_or(Problem::NoSpace)
    }

    /// Takes what scripts have done to the body since the last move.
    pub(super) fn read_body(&mut self) -> Result<(), Problem> {
        if let Some(crouch) = self.crouch.take_if(|it| !it.is_in_place()) {
            crouch.end();
        }
        let speed = self
            .controller
            .state()
            .character
            .inherited_velocity()
            .length();
        self.lineage.undo(&mut self.body, self.origin, speed);
        self.form = self.forms.read(&self.body)?;
        let (form, state) = (&self.form, self.controller.state().character);
        let (mut feet, shift) = (form.feet(state.up()), form.origin().distance(self.origin));
        // A script that only resizes the shape must not lift it off the floor, or sink it through that.
        let drop = (state.position() - feet).dot(state.up());
        if shift <= rounding(feet) && (drop > 0.0 || state.is_grounded()) {
            feet += state.up() * drop;
        }
        // A turn to another up moves the feet too, and is the step's to make.
        let moved = match form.up == state.up() {
            true => feet.distance(state.position()),
            false => shift,
        };
        if moved > form.radius || moved.is_nan() {
            self.controller.teleport(feet)?;
            (self.flight, self.lineage) = Default::default();
        } else if moved > rounding(feet) {
            self.controller.state_mut().character.set_position(feet);
        }
        self.controller
            .state_mut()
            .character
            .set_velocity(vec3(self.body.get_velocity()));
        Ok(())
    }

    /// Gives the body the controller's state and the touches, and turns it by `yaw`.
    pub(super) fn write_body(&mut self, options: &Options, yaw: f32) {
        let (state, form) = (self.controller.state().character, self.form);
        let mut to_feet = vector3(form.offset - state.up() * (form.height / 2.0));
        let mut basis = form.transform.basis;
        if yaw != 0.0 && options.turns_with_platform && !self.lineage.has_turned {
            let turn = Basis::from_axis_angle(vector3(state.up()), yaw);
            // Without this, the rounding of hours on a turntable would stretch it.
            (basis, to_feet) = (
                (turn * basis).orthonormalized() * basis.col_b().length(),
                turn * to_feet,
            );
        }
        let origin = vector3(state.position()) - to_feet;
        self.origin = vec3(origin);
        if basis != form.transform.basis {
            self.body
                .set_global_transform(Transform3D::new(basis, origin));
        } else if origin != form.transform.origin {
            self.body.set_global_position(origin);
        }
        self.mark_lineage();
        let height = self.write_height(options);
        if options.updates_body {
            let half_axis = state.up() * (height / 2.0 - form.radius);
            let capsule = Capsule::new(
                state.position() + state.up() * (height / 2.0),
                half_axis,
                form.radius,
            );
            self.mirror.show(&mut self.body, &capsule, &self.touches);
        }
        self.body.set_velocity(vector3(state.velocity()));
    }

    pub(super) fn floor(&self) -> Option<Touch> {
        (self.touches.last().copied()).filter(|it| it.kind == Kind::Floor)
    }

    /// A flight is carried if its floor was, unless it takes nothing from that. It is then left to the parent.
    fn mark_lineage(&mut self) {
        let inherits = self.controller.settings().config.inherit_platform_velocity;
        let is_flown = self.lineage.is_carried && inherits && !self.form.is_floating;
        self.lineage.is_carried = self.floor().map_or(is_flown, |it| it.carries);
        self.lineage.mark(&self.body);
    }

    /// Whether it is shorter than it stands.
    pub fn is_crouched(&self) -> bool {
        self.controller.state().character.height() < self.standing_height()
    }

    /// Gives the body its own shape back.
    pub fn stand(&mut self) {
        if let Some(crouch) = self.crouch.take() {
            crouch.end();
        }
    }

    pub(super) fn start_crouch(&mut self) {
        if self.crouch.is_none() && self.is_crouched() {
            self.crouch = Crouch::start(&self.body, &self.form);
        }
    }

    /// Gives the height that the body's shape has then.
    fn write_height(&mut self, options: &Options) -> f32 {
        let height = self.controller.state().character.height();
        let Some(crouch) = &mut self.crouch else {
            return self.form.height;
        };
        crouch.set_height(height, &self.form);
        if options.crouch.is_none() && !self.is_crouched() {
            self.stand();
        }
        height
    }

    fn standing_height(&self) -> f32 {
        (self.crouch.as_ref()).map_or(self.form.height, |it| it.standing_height(&self.form))
    }

    /// How far from its centre an ordinary step looks. One that looks farther only takes longer.
    fn reach(&self, dt: f32) -> f32 {
        let (state, config) = (
            &self.controller.state().character,
            &self.controller.settings().config,
        );
        let travel = (state.velocity() + state.inherited_velocity()).length() * dt;
        let (travel, margin) = (
            if travel.is_finite() {
                travel.abs()
            } else {
                0.0
            },
            SEARCH_MARGIN * self.form.radius,
        );
        let side = self.form.radius + margin + travel;
        Vec3::new(
            side,
            self.form.height / 2.0 + margin + config.max_step.max(config.snap).max(travel),
            side,
        )
        .length()
    }
}
