//! The node that a user adds.

use std::collections::HashSet;
use std::rc::Rc;

use avoidance_parry::controller::{Report, Stepper};
use avoidance_parry::{CharacterConfig, Settings, Status};
use godot::classes::notify::Node3DNotification;
use godot::classes::{CharacterBody3D, Engine};
use godot::prelude::*;

use super::lines::Lines;
use super::motor::AvoidanceMotor;
use super::moving::Moving;
use crate::body::{self, FormReader, Kind, Options, Problem, Touch};
use crate::convert::{vec3, vector3};
use crate::world::{Library, ShapeId};

/// The `delta` that stands for the frame's own.
const FRAME_DELTA: f64 = -1.0;

/// Moves the `CharacterBody3D` that is its parent: up stairs, with platforms, and never into a wall.
///
/// Call this node's `move_and_slide()` in place of the body's. It reads the body's shape, `velocity`,
/// `up_direction`, floor settings, axis locks, mask and exceptions. The shape must be one upright capsule or
/// one sphere.
///
/// On stairs this node lags behind the body, so that a camera or a model under it glides.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AvoidanceMover {
    /// The highest step that it walks up. It also follows stairs of this height down, unless the body's
    /// `floor_snap_length` is 0.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = CharacterConfig::default().max_step)]
    step_height: f32,
    /// Stops it from walking off a drop that is deeper than `max_drop`. It can still jump off.
    #[export]
    guard_ledges: bool,
    /// The deepest drop that it walks off while `guard_ledges` is on.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    max_drop: f32,
    /// Shortens the body's capsule to `crouch_height`. When this is off again, it stands up once there is room.
    #[export]
    crouching: bool,
    /// The capsule's whole height while `crouching` is on. It is never less than the capsule's width.
    #[export(range = (0.1, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.2)]
    crouch_height: f32,
    /// Turns the body with the platform that it stands on.
    #[export]
    #[init(val = true)]
    turn_with_platform: bool,
    /// Its mass toward others in `move_crowd()`, and toward rigid bodies that hit it and whose mask leaves it
    /// out. Godot stops any other rigid body as at a wall.
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = Settings::default().mass)]
    mass: f32,
    /// The most force with which it pushes rigid bodies. At 0 they block it as walls do.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[init(val = Settings::default().push_force)]
    push_force: f32,
    /// No rigid body and nobody in `move_crowd()` pushes it.
    #[export]
    immovable: bool,
    /// With a motor, `stick` and `jump` drive the character, and the motor sets the body's `velocity`.
    #[export]
    motor: Option<Gd<AvoidanceMotor>>,
    /// Keeps the body's own `is_on_floor()`, normals and slide collisions right. Turn it off for speed if your
    /// scripts ask only this node.
    #[export]
    #[init(val = true)]
    update_body: bool,
    /// Draws the last moves: yellow up to where each was blocked, and red for the slide from there.
    #[export]
    debug_lines: bool,
    /// Where the `motor` goes, in world space. A length of 1 is full speed.
    #[var]
    stick: Vector3,
    /// Whether the `motor`'s jump button is down. Each press is one jump, and holding it jumps higher.
    #[var]
    jump: bool,
    moving: Moving,
    lines: Option<Lines>,
    /// Only buffers. It is lent to the step, which borrows all movers.
    stepper: Option<Box<Stepper<ShapeId>>>,
    /// What the editor shows.
    warning: Option<Problem>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AvoidanceMover {
    /// Notifications arrive also if a script on this node has an `_enter_tree()` of its own.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.moving.attach(self.base().get_parent());
                // In the editor, nothing tells it of an edit to a sibling's shape.
                self.base_mut()
                    .set_process_internal(Engine::singleton().is_editor_hint());
            }
            Node3DNotification::EXIT_TREE => self.moving.detach(),
            Node3DNotification::INTERNAL_PROCESS => {
                let warning = self.find_warning();
                if std::mem::replace(&mut self.warning, warning) != self.warning {
                    self.base_mut().update_configuration_warnings();
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.find_warning()
            .iter()
            .map(|it| GString::from(&format!("AvoidanceMover: {it}.")))
            .collect()
    }
}

#[godot_api]
impl AvoidanceMover {
    /// Moves the body by its `velocity`, and returns whether it touches anything. Leave `delta` out for the
    /// frame's own.
    #[func]
    fn move_and_slide(&mut self, #[opt(default = FRAME_DELTA)] delta: f64) -> bool {
        let dt = self.seconds(delta);
        Self::move_all(&mut [self], dt, None);
        self.moving.has_collided()
    }

    /// Moves the bodies of all `movers` at once, in place of a `move_and_slide()` for each. They push each other
    /// aside by their `mass`, where alone they would block.
    #[func]
    fn move_crowd(movers: AnyArray, #[opt(default = FRAME_DELTA)] delta: f64) {
        for mut crowd in Crowd::all(&movers) {
            let mut guards: Vec<_> = crowd.movers.iter_mut().map(Gd::bind_mut).collect();
            let mut movers: Vec<&mut Self> = guards.iter_mut().map(|it| &mut **it).collect();
            let dt = movers[0].seconds(delta);
            Self::move_all(&mut movers, dt, Some(&Rc::new(crowd.company)));
        }
    }

    /// All that the character remembers: its position, `velocity`, ground, crouch and jump timers. The body's
    /// rotation and this node's properties are not in it.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let options = self.options();
        let saved = self.moving.walker(&options).and_then(|it| it.save());
        self.moving.report(saved.as_ref().err().cloned());
        saved.unwrap_or_default().into()
    }

    /// Goes back to a state from `save_state()`. The same moves in the same world then give the same result.
    /// Returns false, and changes nothing, if the bytes are refused.
    #[func]
    fn restore_state(&mut self, state: PackedByteArray) -> bool {
        let options = self.options();
        let restored = self
            .moving
            .walker(&options)
            .and_then(|it| it.restore(state.as_slice(), &options));
        self.moving.report(restored.clone().err());
        restored.is_ok()
    }

    /// Call this after `PhysicsServer3D.shape_set_data()` on a concave shape. Every other edit is noticed.
    #[func]
    fn forget_shape(shape: Rid) {
        Library::forget_shape(shape);
    }

    /// Whether the last move ended on walkable ground.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.ask(Kind::Floor, |it| it.is_some(), CharacterBody3D::is_on_floor)
    }

    /// Whether it is against a wall, a steep slope or another character.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.ask(Kind::Wall, |it| it.is_some(), CharacterBody3D::is_on_wall)
    }

    /// Whether the last move met a ceiling.
    #[func]
    fn is_on_ceiling(&self) -> bool {
        self.ask(
            Kind::Ceiling,
            |it| it.is_some(),
            CharacterBody3D::is_on_ceiling,
        )
    }

    /// The floor's normal, or zero in the air. On the edge of a stair it is the tread's.
    #[func]
    fn get_floor_normal(&self) -> Vector3 {
        self.ask(
            Kind::Floor,
            |it| it.map_or(Vector3::ZERO, |it| vector3(it.normal)),
            CharacterBody3D::get_floor_normal,
        )
    }

    /// What it touches, with the floor last. Each has a `collider`, a `position`, a `normal`, the surface's
    /// `velocity`, and a `kind` of `"floor"`, `"wall"` or `"ceiling"`.
    #[func]
    fn get_contacts(&self) -> Array<VarDictionary> {
        self.moving
            .walker
            .iter()
            .flat_map(|it| &it.touches)
            .map(describe)
            .collect()
    }

    /// How fast the last move really went through the world, with what a platform added.
    #[func]
    fn get_real_velocity(&self) -> Vector3 {
        let godots = || {
            self.moving
                .body
                .as_ref()
                .map_or(Vector3::ZERO, |it| it.get_real_velocity())
        };
        self.last_report()
            .map_or_else(godots, |it| vector3(it.world_velocity))
    }

    /// The speed at which the last move landed, for fall damage. It is 0 on any other tick.
    #[func]
    fn get_impact_speed(&self) -> f32 {
        self.moving
            .walker
            .as_ref()
            .map_or(0.0, |it| it.impact_speed())
    }

    /// How far above the body a camera should be for stairs to feel like a ramp. This node moves by it.
    #[func]
    fn get_stair_offset(&self) -> f32 {
        self.last_report().map_or(0.0, |it| it.stair_offset)
    }

    /// Whether it is short, also while a ceiling keeps it from standing up.
    #[func]
    fn is_crouched(&self) -> bool {
        self.moving
            .walker
            .as_ref()
            .is_some_and(|it| it.is_crouched())
    }

    /// Whether it is crushed, or was put where it has no room.
    #[func]
    fn is_stuck(&self) -> bool {
        self.last_report()
            .is_some_and(|it| matches!(it.stepped.status(), Status::Stuck { .. }))
    }
}

impl AvoidanceMover {
    fn move_all(movers: &mut [&mut Self], dt: f32, company: Option<&Rc<HashSet<Rid>>>) {
        let mut stepper = movers[0].stepper.take().unwrap_or_default();
        let (mut walkers, mut problems) = (Vec::new(), Vec::new());
        for mover in movers.iter_mut() {
            let options = mover.options();
            let problem = mover.moving.prepare(&options, dt, company.cloned()).err();
            walkers.extend(
                mover
                    .moving
                    .walker
                    .as_mut()
                    .filter(|_| problem.is_none())
                    .map(|it| (it, options)),
            );
            problems.push(problem);
        }
        let of_all = body::tick(&mut stepper, &mut walkers, dt).err();
        movers[0].stepper = Some(stepper);
        for (mover, problem) in movers.iter_mut().zip(problems) {
            let of_step = || mover.last_report()?.error.map(Problem::from);
            let problem = problem.or(of_all.clone()).or_else(of_step);
            mover.moving.report(problem);
            mover.show();
        }
    }

    /// Moves this node by the stair offset, and draws the lines under it.
    fn show(&mut self) {
        if let Some(change) = self.moving.shift() {
            let position = self.base().get_position() + change;
            self.base_mut().set_position(position);
        }
        if self.debug_lines && self.lines.is_none() {
            let lines = Lines::new(&mut self.base_mut());
            self.lines = Some(lines);
        } else if let Some(lines) = self.lines.take_if(|_| !self.debug_lines) {
            lines.remove();
        }
        if let (Some(lines), Some(walker)) = (&mut self.lines, &self.moving.walker) {
            walker.controller.report().replay(lines);
            lines.draw();
        }
    }

    fn options(&self) -> Options {
        let motor = self
            .motor
            .as_ref()
            .map(|it| it.bind().motor(self.is_crouched()));
        Options {
            step_height: self.step_height,
            max_drop: self.guard_ledges.then_some(self.max_drop),
            crouch: self.crouching.then_some(self.crouch_height),
            mass: self.mass,
            push_force: self.push_force,
            is_immovable: self.immovable,
            turns_with_platform: self.turn_with_platform,
            updates_body: self.update_body,
            motor: motor.map(|it| (it, vec3(self.stick), self.jump)),
        }
    }

    fn seconds(&self, delta: f64) -> f32 {
        match delta == FRAME_DELTA {
            true => body::frame_seconds(&self.base()),
            false => delta as f32,
        }
    }

    fn last_report(&self) -> Option<&Report<ShapeId>> {
        self.moving.walker.as_ref().map(|it| it.controller.report())
    }

    /// Reads the first touch of a `kind`, or the body if that made Godot's move.
    fn ask<T: Default>(
        &self,
        kind: Kind,
        ours: fn(Option<&Touch>) -> T,
        godots: fn(&CharacterBody3D) -> T,
    ) -> T {
        match &self.moving.walker {
            Some(walker) => ours(walker.touches.iter().find(|it| it.kind == kind)),
            None => self
                .moving
                .body
                .as_ref()
                .map_or_else(T::default, |it| godots(it)),
        }
    }

    fn find_warning(&self) -> Option<Problem> {
        match &self.moving.body {
            Some(body) => FormReader::default().read(body).err().map(Problem::from),
            None => Some(Problem::NoBody),
        }
    }
}

/// The movers of one physics space.
struct Crowd {
    space: Rid,
    movers: Vec<Gd<AvoidanceMover>>,
    /// The bodies that the core keeps apart. One that makes Godot's move is an obstacle to them.
    company: HashSet<Rid>,
}

impl Crowd {
    /// None is empty, and none has a body twice.
    fn all(entries: &AnyArray) -> Vec<Self> {
        let (mut crowds, mut bodies) = (Vec::<Self>::new(), HashSet::new());
        for mover in entries.iter_shared().enumerate().filter_map(as_mover) {
            let place = mover.bind().moving.place();
            let Some((body, space)) = place.filter(|it| bodies.insert(it.0)) else {
                continue;
            };
            let index = crowds
                .iter()
                .position(|it| it.space == space)
                .unwrap_or_else(|| {
                    crowds.push(Self {
                        space,
                        movers: Vec::new(),
                        company: HashSet::new(),
                    });
                    crowds.len() - 1
                });
            let is_fit = mover.bind().moving.is_fit();
            crowds[index].company.extend(is_fit.then_some(body));
            crowds[index].movers.push(mover);
        }
        crowds
    }
}

fn as_mover((index, entry): (usize, Variant)) -> Option<Gd<AvoidanceMover>> {
    let mover = entry.try_to().ok();
    // One that has died since the array was made is no mistake.
    let is_gone =
        || entry.is_nil() || entry.get_type() == VariantType::OBJECT && !entry.booleanize();
    if mover.is_none() && !is_gone() {
        godot_error!("AvoidanceMover.move_crowd(): entry {index} is not an AvoidanceMover.");
    }
    mover
}

fn describe(touch: &Touch) -> VarDictionary {
    let collider = touch
        .object
        .and_then(|it| Gd::<Object>::try_from_instance_id(it).ok());
    let kind = match touch.kind {
        Kind::Floor => "floor",
        Kind::Wall => "wall",
        Kind::Ceiling => "ceiling",
    };
    vdict! {
        "collider" => &collider.to_variant(),
        "position" => vector3(touch.point),
        "normal" => vector3(touch.normal),
        "velocity" => vector3(touch.velocity),
        "kind" => kind,
    }
}
