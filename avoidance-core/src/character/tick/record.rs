//! A step under way, and how a move that is kept changes it.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::{CharacterState, GroundFeature, Stepped, Surface};
use crate::character::ground::Support;
use crate::character::moves::{Descent, LateralMove, Stride};
use crate::stages::{ContactSet, Observer, Slide};

/// A step under way.
pub(crate) struct Tick<'a, Id, O: ?Sized> {
    pub context: &'a CharacterContext<'a, Id>,
    pub stepped: &'a mut Stepped<Id>,
    pub observer: &'a mut O,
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
    /// The direction in which what crushes it was moving.
    pub crush: Option<DVec3>,
    /// Whether its world shows fellow riders where they are about to be carried, and it began clear of them.
    pub expects_riders: bool,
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
    ) -> Self {
        Self {
            context,
            stepped,
            observer,
            here: ContactSet::unmeasured(context.mover.start()),
            support: Support::Nothing,
            rise_speed: 0.0,
            velocity: DVec3::ZERO,
            frame: DVec3::ZERO,
            carried: DVec3::ZERO,
            shortfall: DVec3::ZERO,
            crush: None,
            expects_riders: false,
            is_sliding: false,
            dt: 0.0,
            gravity: 0.0,
            slope_sine: 1.0,
            walked_off: None,
            last_stood: None,
        }
    }

    /// Records a move that was made.
    #[inline]
    pub fn follow(&mut self, slide: &Slide<Id>) {
        slide.report(self.observer);
        self.record(slide);
    }

    /// Records the way of a move, and nothing that it met.
    pub fn pass(&mut self, slide: &Slide<Id>) {
        slide.report_path(self.observer);
        self.observer.passed(slide.end.at.as_vec3());
    }

    #[inline]
    fn record(&mut self, slide: &Slide<Id>) {
        self.observer.passed(slide.end.at.as_vec3());
        for &contact in slide.contacts.iter() {
            self.stepped.contacts.add(contact);
        }
    }

    #[inline]
    pub fn follow_across(&mut self, across: &LateralMove<Id>) {
        // Ground that only lifts the character has not blocked it.
        match across.obstacles().next() {
            Some(_) => across.slide.report(self.observer),
            None => across.slide.report_path(self.observer),
        }
        self.record(&across.slide);
        if self.support.surface().is_none() {
            self.frame = across.clip_frame(self.frame);
        }
        self.velocity = across.clip(self.velocity, self.frame);
    }

    #[inline]
    pub fn follow_stride(&mut self, stride: &Stride<Id>) {
        if let Some(lift) = &stride.lift {
            for corner in lift.iter().chain([&stride.across.slide.start]) {
                self.observer.passed(corner.as_vec3());
            }
        }
        self.follow_across(&stride.across);
        self.follow_down(&stride.down);
    }

    #[inline]
    pub fn follow_down(&mut self, down: &Descent<Id>) {
        for (corner, _) in down.stops.iter() {
            self.observer.passed(corner.as_vec3());
        }
        self.observer.passed(down.end.at.as_vec3());
        self.here = down.end;
        self.support = down.support;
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
        let (context, position) = (self.context, self.here.at.as_vec3());
        debug_assert!(
            self.here.at == position.as_dvec3(),
            "the verified position is returned"
        );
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
                state.ground = self.walked_off;
                self.rise_speed + context.height(self.frame)
            }
        };
        let limited = |velocity: DVec3| {
            velocity
                .clamp_length_max(context.config.mover.max_speed())
                .as_vec3()
        };
        state.position = position;
        state.velocity = limited(self.velocity + context.up * rise_speed);
        state.inherited = limited(self.frame);
        self.stepped.ground = self.support.ground();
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
        if let Some(direction) = self.crush {
            state.ground = Some(Surface::crushed(
                self.support.surface(),
                direction.as_vec3(),
            ));
        }
    }
}
