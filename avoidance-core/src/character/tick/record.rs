//! A step under way, and how a move that is kept changes it.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{CharacterState, Crush, GroundFeature, Stepped, Surface};
use crate::character::ground::Support;
use crate::character::moves::{Descent, Stride, Way};
use crate::character::ride::Travel;
use crate::stages::{Contact, ContactSet, Observer, Slide, add_coplanar, clip_moving};
use crate::tolerances::{MIN_SUPPORT_UP_DOT, NO_WALL};

/// A step under way.
pub(crate) struct Tick<'a, Id, O: ?Sized> {
    pub context: &'a CharacterContext<'a, Id>,
    pub stepped: &'a mut Stepped<Id>,
    pub observer: &'a mut O,
    /// Where it began.
    pub start: DVec3,
    /// The last place that was verified.
    pub here: ContactSet<Id>,
    pub support: Support<Id>,
    pub rise_speed: f64,
    /// The character's own horizontal velocity.
    pub velocity: DVec3,
    /// The velocity of its ground, or in the air the one that it inherited. Its own is relative to this.
    pub frame: DVec3,
    /// How far that frame has carried it on this tick, and how much farther it would have.
    pub carried: DVec3,
    pub shortfall: DVec3,
    /// What crushes it.
    pub crush: Option<Crush>,
    /// Whether its world shows fellow riders where they are about to be carried, and it began clear of them.
    pub expects_riders: bool,
    /// Whether it stands on still ground while colliders move near it, which may press others into it.
    pub may_be_shoved: bool,
    /// Whether it keeps its rise on the ground too.
    pub is_sliding: bool,
    pub dt: f64,
    /// Zero where the game applies its own.
    pub gravity: f64,
    /// The sine of the steep slope on which this tick's fall began, or 1.
    pub slope_sine: f64,
    /// The ground that it walked off, while the ledge guard watches its fall.
    pub walked_off: Option<Surface>,
    /// Where and on what it stood before the stride of this tick that lost the ground.
    pub last_stood: Option<(DVec3, Surface)>,
}

impl<'a, Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'a, Id, O> {
    #[inline(always)]
    pub fn new(
        context: &'a CharacterContext<'a, Id>,
        stepped: &'a mut Stepped<Id>,
        observer: &'a mut O,
        start: DVec3,
    ) -> Self {
        Self {
            context,
            stepped,
            observer,
            start,
            here: ContactSet::unmeasured(start),
            support: Support::Nothing,
            rise_speed: 0.0,
            velocity: DVec3::ZERO,
            frame: DVec3::ZERO,
            carried: DVec3::ZERO,
            shortfall: DVec3::ZERO,
            crush: None,
            expects_riders: false,
            may_be_shoved: false,
            is_sliding: false,
            dt: 0.0,
            gravity: 0.0,
            slope_sine: 1.0,
            walked_off: None,
            last_stood: None,
        }
    }

    /// A way from here by `target`, which will end in `stride`.
    #[inline(always)]
    pub fn way<'w>(&'w self, stride: &'w mut Stride<Id>, target: DVec3) -> Way<'w, Id> {
        Way::new(self.context, stride, (&self.here, &self.support), target)
    }

    /// Goes to the end of a move, unless the queries ran out during it.
    #[inline]
    pub fn arrive(&mut self, end: &ContactSet<Id>, support: Support<Id>) {
        if !self.context.is_spent() {
            self.here.copy_from(end);
            self.support = support;
            self.observer.passed(end.at.as_vec3());
        }
    }

    /// Makes a move through the stages. Unless it `is_blocked`, the observer sees only its way.
    #[inline]
    pub fn follow(&mut self, slide: &Slide<Id>, is_blocked: bool) {
        if is_blocked && !self.context.is_spent() {
            slide.report_block(self.observer);
        }
        self.pass(slide);
        for &contact in slide.contacts.iter() {
            self.stepped.contacts.add(contact);
        }
    }

    /// Makes such a move, and records nothing that it met.
    pub fn pass(&mut self, slide: &Slide<Id>) {
        if !self.context.is_spent() {
            slide.report_path(self.observer);
        }
        self.arrive(&slide.end, self.support);
    }

    #[inline]
    pub fn follow_stride(&mut self, stride: &Stride<Id>) {
        let (context, from, was_airborne) =
            (self.context, self.here.at, self.support.surface().is_none());
        if !stride.walls.is_empty() && !context.is_spent() {
            self.meet_walls(stride);
        }
        if let Some(corner) = stride.corner.filter(|_| !context.is_spent()) {
            self.observer.passed(corner.as_vec3());
        }
        self.arrive(&stride.end, stride.support);
        if let Support::Firm(collider, it) = self.support
            && (was_airborne || context.height(self.here.at - from) > context.mover.noise())
        {
            (self.stepped.contacts).add(Contact::new(collider, it.point, it.contact_normal));
        }
    }

    #[inline(never)]
    fn meet_walls(&mut self, stride: &Stride<Id>) {
        let (start, end) = (self.here.at.as_vec3(), stride.end.at.as_vec3());
        let stop = (self.here.at + stride.stop).as_vec3();
        self.observer.blocked(start, stop);
        if stop != end {
            self.observer.slipped(stop, end);
        }
        for contact in stride.walls.iter().filter_map(|it| it.0) {
            self.stepped.contacts.add(contact);
        }
        if stride.end.has_coplanar {
            add_coplanar(
                &self.context.mover,
                stride.end.at,
                &mut self.stepped.contacts,
            );
        }
        self.clip_by(stride.walls.iter().copied(), stride.end.at);
    }

    /// Takes from its velocities what `walls` do, which it has met on its way to `end`. A wall that recedes leaves
    /// as much as it takes to follow it.
    pub fn clip_by(
        &mut self,
        walls: impl Iterator<Item = (Option<Contact<Id>>, DVec3)> + Clone,
        end: DVec3,
    ) {
        let context = self.context;
        // A ledge or a dead end has no contact. It stays where it is while a conveyor runs.
        let conveyor = match &self.support {
            Support::Firm(collider, ground) => context.surface_velocity(*collider, ground),
            _ => DVec3::ZERO,
        };
        let plane = |(contact, wall): (Option<Contact<Id>>, DVec3), frame| {
            (
                wall,
                contact.map_or((-wall.dot(conveyor)).min(0.0), |it| {
                    context.receding_speed(&it, wall, frame) - self.room_by_flight(&it, wall)
                }),
            )
        };
        let mut frame = self.frame;
        if self.support.surface().is_none() && frame != DVec3::ZERO {
            // Other characters may be riding along. A wall that goes along, such as a door in a train, only pushes.
            let ride = Travel::steady(frame.as_vec3(), 0.0);
            let goes_along = |it: Contact<Id>| {
                context.kind(&it) == ContactKind::Character
                    || ride.carries(context.motion_of(it.collider), it.point)
            };
            let others = walls.clone().filter(|it| !it.0.is_none_or(goes_along));
            frame = clip_moving(frame, others.map(|it| plane(it, DVec3::ZERO)));
        }
        let planes = walls.map(
            |it| match it.0.is_some_and(|it| context.is_character(&it)) {
                true => (it.1, self.pace_behind(it.1, end)),
                false => plane(it, frame),
            },
        );
        (self.velocity, self.frame) = (clip_moving(self.velocity, planes), frame);
    }

    /// How fast the rise or fall of a flight takes it away from `wall`, which stands for the slope or the corner at
    /// `contact`.
    fn room_by_flight(&self, contact: &Contact<Id>, wall: DVec3) -> f64 {
        let (context, normal) = (self.context, contact.normal.as_dvec3());
        let flies = self.support.surface().is_none() && self.last_stood.is_none();
        if !flies || context.height(normal).abs() <= MIN_SUPPORT_UP_DOT {
            return 0.0;
        }
        let level = context.horizontal(normal).length().max(NO_WALL);
        (self.rise_speed * context.height(normal)).max(0.0) * wall.length() / level
    }

    /// The speed along `wall`, zero or less, at which another character draws back. Those report no velocity, but
    /// each has left the room that this one has just walked into.
    fn pace_behind(&self, wall: DVec3, end: DVec3) -> f64 {
        let room = wall.dot(self.start + self.carried - end);
        match room > self.context.slack() && self.dt > 0.0 && !self.is_sliding {
            true => -room / self.dt,
            false => 0.0,
        }
    }

    #[inline]
    pub fn follow_down(&mut self, down: &Descent<Id>) {
        for &(corner, contact) in down.stops.iter().filter(|_| !self.context.is_spent()) {
            self.observer.passed(corner.as_vec3());
            self.stepped.contacts.add(contact);
        }
        self.arrive(&down.end, down.support);
    }

    /// Adds the step height of the way from `from` on `base` to here, if it stands here.
    #[inline]
    pub fn count_step(&mut self, from: DVec3, base: &Surface, is_step: bool) {
        if let Some(end) = self.support.surface() {
            let height = self
                .context
                .step_height((from, base), (self.here.at, end), is_step);
            self.stepped.step_height += height as f32;
        }
    }

    #[inline]
    pub fn store(&mut self, state: &mut CharacterState) {
        let context = self.context;
        (state.ground, state.walked_off, state.crush) = (None, None, None);
        let rise_speed = match self.support {
            Support::Firm(collider, surface) => {
                // The next tick looks for its ground where this velocity leads.
                // Heads report no velocity, so on those it keeps the one that it came with.
                state.ground = Some(surface);
                if surface.feature != GroundFeature::Crease
                    || !context.mover.world.is_character(collider)
                {
                    self.frame = context.ground_velocity(collider, &surface, self.here.at);
                }
                if self.is_sliding {
                    self.rise_speed
                } else {
                    0.0
                }
            }
            _ => {
                state.walked_off = self.walked_off;
                self.rise_speed + context.height(self.frame)
            }
        };
        let limited = |velocity: DVec3| {
            velocity
                .clamp_length_max(context.config.mover.max_speed())
                .as_vec3()
        };
        let is_flat =
            |it: Surface| it.feature == GroundFeature::Face && it.normal == it.contact_normal;
        state.is_in_the_open = self.here.contacts.len() == usize::from(state.ground.is_some())
            && state.ground.is_none_or(is_flat)
            && !self.stepped.status.is_stuck();
        state.set_exact_position(self.here.at);
        state.velocity = limited(self.velocity + context.up * rise_speed);
        state.inherited = limited(self.frame);
        self.stepped.ground = self.support.ground();
        if !state.is_in_the_open {
            let is_wall = |it: &Contact<Id>| {
                state.is_beside(it.point, it.normal, context.mover.radius as f32)
                    && !context.is_character(it)
            };
            self.stepped.wall = self
                .here
                .contacts
                .iter()
                .map(|it| it.contact())
                .find(is_wall);
        }
    }

    /// Stores a character that is stuck. It goes on as it was carried, and remembers what crushes it.
    #[cold]
    pub fn store_stuck(&mut self, state: &mut CharacterState) {
        self.frame = if self.dt > 0.0 {
            self.carried / self.dt
        } else {
            self.frame
        };
        self.store(state);
        state.crush = self.crush;
    }
}
