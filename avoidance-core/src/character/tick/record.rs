//! A step under way, and how a move that is kept changes it.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::{CharacterState, Stepped, Surface};
use crate::character::ground::Support;
use crate::character::moves::{Descent, LateralMove, Stride, WalkPlaneRules};
use crate::stages::{
    ContactSet, MoveContext, Observer, PlaneRules, Slide, Status, TruePlanes, depenetrate,
};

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
    /// The horizontal velocity of the platform that it last left.
    pub inherited: DVec3,
    /// The ground that it walked off, while the ledge guard watches its fall.
    pub walked_off: Option<Surface>,
    /// Where and on what it stood before the stride of this tick that lost the ground.
    pub last_stood: Option<(DVec3, Surface)>,
}

impl<'a, Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'a, Id, O> {
    #[inline]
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
            inherited: DVec3::ZERO,
            walked_off: None,
            last_stood: None,
        }
    }

    #[inline]
    pub fn depenetrate(&mut self, mover: &MoveContext<Id>) {
        let planar = WalkPlaneRules::off_ground(self.context);
        let rules: &dyn PlaneRules<Id> = if self.context.config.planar {
            &planar
        } else {
            &TruePlanes
        };
        let status = depenetrate(mover, rules, &mut self.here, None, self.observer);
        if status != Status::Clear || self.stepped.status.is_stuck() {
            self.stepped.status = status;
        }
    }

    /// Records a move that was made.
    #[inline]
    pub fn follow(&mut self, slide: &Slide<Id>) {
        slide.report(self.observer);
        self.record(slide);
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
        self.velocity = across.clip(self.velocity);
        self.inherited = across.clip(self.inherited);
    }

    #[inline]
    pub fn follow_stride(&mut self, stride: &Stride<Id>) {
        if let Some(lift) = &stride.lift {
            for corner in lift.corners.iter().chain([&lift.end.at]) {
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
        state.ground = self.support.surface().copied();
        if state.ground.is_some() {
            (self.rise_speed, self.inherited) = (0.0, DVec3::ZERO);
        } else {
            state.ground = self.walked_off;
        }
        debug_assert!(
            self.here.at == self.here.at.as_vec3().as_dvec3(),
            "the verified position is returned"
        );
        state.position = self.here.at.as_vec3();
        let velocity = self.velocity + self.context.up * self.rise_speed;
        state.velocity = velocity
            .clamp_length_max(self.context.config.mover.max_speed())
            .as_vec3();
        state.inherited = self.inherited.as_vec3();
        self.stepped.ground = self.support.ground();
    }
}
