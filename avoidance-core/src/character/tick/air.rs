//! The part of a tick that is spent off the ground.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::ground::{Arrival, SUPPORT_QUERIES, Support};
use crate::character::moves::{DESCENT_QUERIES, WalkPlaneRules};
use crate::stages::{Observer, SLIDE_QUERIES, clip};

/// What leaves less than this share of a rise is a ceiling: all that is within 45° of level.
const MIN_RISE_SHARE: f64 = 0.5;

pub(crate) const AIR_QUERIES: usize = 3 * SLIDE_QUERIES + DESCENT_QUERIES + SUPPORT_QUERIES;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Up, then across. A slope then cannot turn pace into height.
    pub fn jump(&mut self, stride: DVec3, rise: f64) {
        let up = self.context.up;
        if rise > 0.0 {
            let slide = self.context.slide(&self.here, up * rise);
            let normals = slide
                .contacts
                .iter()
                .map(|contact| contact.normal.as_dvec3());
            if clip(up, normals).dot(up) < MIN_RISE_SHARE {
                self.stepped.hit_ceiling = true;
                self.rise_speed = self.rise_speed.min(0.0);
            }
            self.follow(&slide);
            self.here = slide.end;
        }
        let gained = self.move_in_air(stride);
        if gained > 0.0 {
            self.drop_by(gained);
        }
        self.support = Support::Nothing;
    }

    /// Across, then down.
    pub fn fall(&mut self, stride: DVec3, depth: f64) {
        let gained = self.move_in_air(stride);
        let top = self.here.at;
        let left = self.drop_by(depth + gained);
        if self.support.surface().is_some() || left <= self.context.slack() {
            return;
        }
        // Rough ground can use up the rounds of a descent.
        let slide = self.context.slide(&self.here, -self.context.up * left);
        self.follow(&slide);
        self.here = slide.end;
        self.support = self.context.support(&self.here, Arrival::Fell);
        if self.here.at == top {
            self.rise_speed = 0.0;
        }
    }

    /// Makes a horizontal move, and gives the height by which that lifted the character.
    pub fn move_in_air(&mut self, stride: DVec3) -> f64 {
        if stride == DVec3::ZERO {
            return 0.0;
        }
        let across = WalkPlaneRules::off_ground(self.context).run(&self.here, stride);
        let gained = (across.slide.end.at - self.here.at).dot(self.context.up);
        self.follow_across(&across);
        self.here = across.slide.end;
        if across.slide.contacts.is_empty() {
            0.0
        } else {
            gained.max(0.0)
        }
    }

    /// Gives how much of `depth` is left.
    fn drop_by(&mut self, depth: f64) -> f64 {
        let down = self.context.descend(&self.here, depth, Arrival::Fell);
        for &(_, contact) in down.stops.iter() {
            self.stepped.contacts.add(contact);
        }
        self.follow_down(&down);
        down.left
    }
}
