use glam::{Quat, Vec3};

use crate::contract::Overlap;
use crate::stages::{Contact, Contacts, Status};

/// What is under a character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "GroundState")]
pub enum Ground<Id> {
    /// It stands. The normal is the surface's own, also where the foot rests on an edge. Between two
    /// steep faces that hold it, the normal is that of their crease.
    Walkable(Contact<Id>),
    /// It leans on something that cannot hold it, and slides down.
    TooSteep(Contact<Id>),
    /// Nothing is under it, or it is rising.
    Airborne,
}

impl<Id: Copy> Ground<Id> {
    /// Whether the character stands.
    pub fn is_walkable(&self) -> bool {
        matches!(self, Self::Walkable(_))
    }

    /// Where it stands or leans.
    pub fn contact(&self) -> Option<Contact<Id>> {
        match *self {
            Self::Walkable(contact) | Self::TooSteep(contact) => Some(contact),
            Self::Airborne => None,
        }
    }
}

/// What happened in one step. The new position and velocity are in the
/// [`CharacterState`](crate::CharacterState).
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// let mut state = character.spawn(Vec3::Y * 0.5);
/// let stepped = character.step(&world, &mut state, Input::velocity(Vec3::NEG_Y * 8.0, 0.1))?;
///
/// assert!(stepped.landed());
/// let Ground::Walkable(ground) = stepped.ground() else { panic!("it missed the floor") };
/// assert!(ground.normal.abs_diff_eq(Vec3::Y, 1e-6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "CollisionFlags", alias = "EffectiveCharacterMovement")]
pub struct Stepped<Id> {
    pub(crate) status: Status<Id>,
    pub(crate) contacts: Contacts<Id>,
    pub(crate) ground: Ground<Id>,
    pub(crate) was_grounded: bool,
    pub(crate) hit_ceiling: bool,
    pub(crate) step_height: f32,
    pub(crate) impact_speed: f32,
    pub(crate) carried: Vec3,
    pub(crate) turn: Quat,
    pub(crate) pushed_by: Option<Overlap<Id>>,
    pub(crate) wall: Option<Contact<Id>>,
}

impl<Id: Copy> Stepped<Id> {
    pub(crate) const fn new(was_grounded: bool) -> Self {
        Self {
            status: Status::Clear,
            contacts: Contacts::new(),
            ground: Ground::Airborne,
            was_grounded,
            hit_ceiling: false,
            step_height: 0.0,
            impact_speed: 0.0,
            carried: Vec3::ZERO,
            turn: Quat::IDENTITY,
            pushed_by: None,
            wall: None,
        }
    }

    /// Whether it started clear, was freed or pushed, or is stuck.
    pub fn status(&self) -> Status<Id> {
        self.status
    }

    /// What it was pushed out of or is stuck in, and how deep that was before it moved. `None` when the
    /// [`status`](Self::status) is clear.
    ///
    /// Where it is squeezed, this is the collider that moves into it. Its depth grows as the crush goes on.
    #[doc(alias = "crushed", alias = "penetration")]
    pub fn pushed_by(&self) -> Option<Overlap<Id>> {
        self.pushed_by
    }

    /// The surfaces that blocked or lifted it, in the order met; eight at most.
    pub fn contacts(&self) -> &[Contact<Id>] {
        &self.contacts
    }

    /// What is under it now.
    pub fn ground(&self) -> Ground<Id> {
        self.ground
    }

    /// The nearest wall within the padding of its side, whether or not it presses on that.
    #[doc(alias = "is_on_wall")]
    pub fn wall(&self) -> Option<Contact<Id>> {
        self.wall
    }

    /// Whether it stands now and did not before.
    pub fn landed(&self) -> bool {
        self.ground.is_walkable() && !self.was_grounded
    }

    /// If it has [`landed`](Self::landed), the speed at which it met the ground: along the ground's normal,
    /// and relative to the ground. Else 0.
    #[doc(alias = "fall_damage")]
    pub fn impact_speed(&self) -> f32 {
        self.impact_speed
    }

    /// Whether it stood before and does not now.
    pub fn left_ground(&self) -> bool {
        self.was_grounded && !self.ground.is_walkable()
    }

    /// Whether a ceiling ended its rise.
    pub fn hit_ceiling(&self) -> bool {
        self.hit_ceiling
    }

    /// How much of this tick's change in height came from steps; negative on the way down.
    ///
    /// The round foot takes a step over a few ticks, whose values add up to its rise. To smooth a
    /// camera, subtract each from an offset that decays.
    pub fn step_height(&self) -> f32 {
        self.step_height
    }

    /// How far a platform or a conveyor carried it.
    pub fn carried(&self) -> Vec3 {
        self.carried
    }

    /// How that platform turned. Apply it to the character's facing.
    pub fn turn(&self) -> Quat {
        self.turn
    }

    /// The same step under other ids.
    pub fn map<Other: Copy>(&self, rename: impl Fn(Id) -> Other) -> Stepped<Other> {
        let contact = |it: Contact<Id>| it.with_collider(rename(it.collider));
        Stepped {
            status: match self.status {
                Status::Clear => Status::Clear,
                Status::Recovered => Status::Recovered,
                Status::Stuck { collider, against } => Status::Stuck {
                    collider: rename(collider),
                    against: against.map(&rename),
                },
            },
            contacts: self.contacts.filter_map(|it| Some(rename(it))),
            ground: match self.ground {
                Ground::Walkable(it) => Ground::Walkable(contact(it)),
                Ground::TooSteep(it) => Ground::TooSteep(contact(it)),
                Ground::Airborne => Ground::Airborne,
            },
            was_grounded: self.was_grounded,
            hit_ceiling: self.hit_ceiling,
            step_height: self.step_height,
            impact_speed: self.impact_speed,
            carried: self.carried,
            turn: self.turn,
            pushed_by: self
                .pushed_by
                .map(|it| it.with_collider(rename(it.collider))),
            wall: self.wall.map(contact),
        }
    }
}
