//! A step's output as a plain value inside the state, so that a rollback of the state brings it back.

use avoidance_core::{CharacterState, Status};

use super::bevy::ecs::world::WorldId;
use super::bevy::prelude::*;
use super::{Contact, ControllerOutput, ControllerShoved, Ground, Ledge, PushedBy, ToBevy};

/// The most colliders that it names. A corner with a crate in it takes about six.
const MAX_MARKS: usize = 12;

/// Declares the fields that are the output's own, and their copying both ways.
macro_rules! plain_fields {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct Recap {
            $($field: $type,)*
            marks: Marks,
        }

        impl Recap {
            fn read_plain(&mut self, output: &ControllerOutput) {
                $(self.$field = output.$field;)*
            }

            fn plain_output(&self) -> ControllerOutput {
                ControllerOutput { $($field: self.$field,)* ..default() }
            }
        }
    };
}

plain_fields! {
    velocity: Vec3,
    velocity_along_ground: Vec3,
    inherited_velocity: Vec3,
    true_velocity: Vec3,
    carried: Vec3,
    turn: Quat,
    yaw: f32,
    step_height: f32,
    impact_speed: f32,
    hit_ceiling: bool,
    jumped: bool,
}

/// What a collider was to the controller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Role {
    #[default]
    Contact,
    Ground,
    SteepGround,
    Wall,
    Ledge {
        overhang: f32,
    },
    Pusher {
        depth: f32,
    },
    Shove {
        impulse: f32,
        speed: f32,
    },
    Recovered,
    StuckIn,
    StuckAgainst,
    ResizeBlocker,
    Sensor,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Mark {
    role: Role,
    point: Vec3,
    /// Zero for a role that has no place.
    normal: Vec3,
    /// It means something only in the app that made it, so it is neither stored nor compared.
    #[cfg_attr(feature = "serde", serde(skip))]
    collider: Option<Entity>,
}

impl PartialEq for Mark {
    fn eq(&self, other: &Self) -> bool {
        (self.role, self.point, self.normal) == (other.role, other.point, other.normal)
    }
}

#[derive(Clone, Copy, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Vec<Mark>", into = "Vec<Mark>")
)]
struct Marks {
    len: usize,
    /// The app whose entities they name.
    world: Option<WorldId>,
    items: [Mark; MAX_MARKS],
}

impl Marks {
    fn used(&self) -> &[Mark] {
        &self.items[..self.len]
    }

    fn push(&mut self, mark: Mark) {
        if let Some(free) = self.items.get_mut(self.len) {
            (*free, self.len) = (mark, self.len + 1);
        }
    }
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        self.used() == other.used()
    }
}

impl std::fmt::Debug for Marks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.used().fmt(f)
    }
}

impl From<Vec<Mark>> for Marks {
    fn from(all: Vec<Mark>) -> Self {
        let mut marks = Self::default();
        all.into_iter().for_each(|it| marks.push(it));
        marks
    }
}

impl From<Marks> for Vec<Mark> {
    fn from(marks: Marks) -> Self {
        marks.used().to_vec()
    }
}

impl Recap {
    /// What a state tells by itself.
    pub fn guess(state: &CharacterState) -> Self {
        let velocity = state.velocity().to_bevy();
        let mut recap = Self {
            velocity,
            velocity_along_ground: velocity,
            true_velocity: velocity,
            inherited_velocity: state.inherited_velocity().to_bevy(),
            ..default()
        };
        if state.is_grounded() {
            recap.mark(
                Role::Ground,
                None,
                state.position().to_bevy(),
                state.up().to_bevy(),
            );
        }
        recap
    }

    pub fn mark(&mut self, role: Role, collider: Option<Entity>, point: Vec3, normal: Vec3) {
        self.marks.push(Mark {
            role,
            point,
            normal,
            collider,
        });
    }

    fn mark_contact(&mut self, role: Role, contact: Contact) {
        self.mark(role, Some(contact.collider), contact.point, contact.normal);
    }

    fn mark_collider(&mut self, role: Role, collider: Option<Entity>) {
        self.mark(role, collider, Vec3::ZERO, Vec3::ZERO);
    }

    /// Takes the `output` of a controller that is in `sensors`.
    pub fn read(&mut self, output: &ControllerOutput, sensors: &[Entity], world: WorldId) {
        self.read_plain(output);
        (self.marks.len, self.marks.world) = (0, Some(world));
        match output.ground {
            Ground::Walkable(it) => self.mark_contact(Role::Ground, it),
            Ground::TooSteep(it) => self.mark_contact(Role::SteepGround, it),
            Ground::Airborne => {}
        }
        self.read_trouble(output);
        if let Some(it) = output.wall {
            self.mark_contact(Role::Wall, it);
        }
        if let Some(Ledge {
            collider,
            point,
            outward,
            overhang,
        }) = output.ledge
        {
            self.mark(Role::Ledge { overhang }, Some(collider), point, outward);
        }
        for &contact in &output.contacts {
            self.mark_contact(Role::Contact, contact);
        }
        for &sensor in sensors {
            self.mark_collider(Role::Sensor, Some(sensor));
        }
    }

    fn read_trouble(&mut self, output: &ControllerOutput) {
        match output.status {
            Status::Recovered => self.mark_collider(Role::Recovered, None),
            Status::Stuck { collider, against } => {
                self.mark_collider(Role::StuckIn, Some(collider));
                if against.is_some() {
                    self.mark_collider(Role::StuckAgainst, against);
                }
            }
            _ => {}
        }
        if let Some(PushedBy {
            collider,
            depth,
            point,
            normal,
        }) = output.pushed_by
        {
            self.mark(Role::Pusher { depth }, Some(collider), point, normal);
        }
        if let Some(ControllerShoved {
            contact,
            impulse,
            speed,
            ..
        }) = output.shove
        {
            self.mark_contact(Role::Shove { impulse, speed }, contact);
        }
        if output.resize_blocker.is_some() {
            self.mark_collider(Role::ResizeBlocker, output.resize_blocker);
        }
    }

    /// The output of the controller `entity` in the app of `world`, and the sensors that it is in. If another
    /// app made it, `find` names the collider at a contact.
    pub fn output(
        &self,
        entity: Entity,
        world: WorldId,
        find: impl Fn(&Contact) -> Option<Entity>,
    ) -> (ControllerOutput, Vec<Entity>) {
        let (mut output, mut sensors) = (self.plain_output(), Vec::new());
        for &Mark {
            role,
            point,
            normal,
            collider,
        } in self.marks.used()
        {
            let mut contact = Contact {
                collider: Entity::PLACEHOLDER,
                point,
                normal,
            };
            let known = (collider.filter(|_| self.marks.world == Some(world)))
                .or_else(|| (normal != Vec3::ZERO).then(|| find(&contact))?);
            contact.collider = known.unwrap_or(contact.collider);
            match role {
                Role::Sensor => sensors.extend(known),
                _ => role.write(entity, contact, &mut output),
            }
        }
        (output, sensors)
    }

    pub fn shift_origin(&mut self, origin: Vec3) {
        for mark in self
            .marks
            .items
            .iter_mut()
            .filter(|it| it.normal != Vec3::ZERO)
        {
            mark.point -= origin;
        }
    }
}

impl Role {
    fn write(self, entity: Entity, contact: Contact, output: &mut ControllerOutput) {
        let Contact {
            collider,
            point,
            normal,
        } = contact;
        match self {
            Self::Contact => output.contacts.push(contact),
            Self::Ground => output.ground = Ground::Walkable(contact),
            Self::SteepGround => output.ground = Ground::TooSteep(contact),
            Self::Wall => output.wall = Some(contact),
            Self::Ledge { overhang } => {
                output.ledge = Some(Ledge {
                    collider,
                    point,
                    outward: normal,
                    overhang,
                });
            }
            Self::Pusher { depth } => {
                output.pushed_by = Some(PushedBy {
                    collider,
                    depth,
                    point,
                    normal,
                });
            }
            Self::Shove { impulse, speed } => {
                output.shove = Some(ControllerShoved {
                    entity,
                    contact,
                    impulse,
                    speed,
                });
            }
            Self::Recovered => output.status = Status::Recovered,
            Self::StuckIn => {
                output.status = Status::Stuck {
                    collider,
                    against: None,
                }
            }
            Self::StuckAgainst => {
                if let Status::Stuck { against, .. } = &mut output.status {
                    *against = Some(collider);
                }
            }
            Self::ResizeBlocker => output.resize_blocker = Some(collider),
            Self::Sensor => {}
        }
    }
}
