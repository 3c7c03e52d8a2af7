//! Finds the shapes round a character.
//!
//! Each hit of a query costs about as much as our whole step. So a body is remembered while it is near, left
//! out of the query, and read directly. Mostly the query then finds nothing, which is cheap. Only for a body of
//! many shapes does a second, narrow query list those that are near.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::bounding_volume::BoundingSphere;
use elsa::FrozenVec;
use godot::classes::PhysicsServer3D;
use godot::prelude::*;

use super::clock::Clock;
use super::library::Library;
use super::probe::Probe;
use super::record::{Part, Record, Seen};
use crate::convert::vec3;

/// A query asks for this many hits more than it expects.
const SPARE_HITS: usize = 4;
/// A body of many shapes is remembered for this many moves after a query last found it.
const PATIENCE: u8 = 30;

/// Which bodies a character meets.
#[derive(Clone, Debug)]
pub struct Filter {
    /// The physics space that it is in.
    pub space: Rid,
    /// Its collision mask.
    pub mask: u32,
    /// Its own body. Those with an exception for this are left out too.
    pub own: Rid,
    /// The bodies for which it has an exception.
    pub excepted: Vec<Rid>,
    /// The bodies that move in the same step, whom the core keeps apart itself.
    pub company: Option<Rc<HashSet<Rid>>>,
}

impl Filter {
    /// One that meets every body of `space` that is on a layer of `mask`.
    pub const fn new(space: Rid, mask: u32) -> Self {
        Self {
            space,
            mask,
            own: Rid::Invalid,
            excepted: Vec::new(),
            company: None,
        }
    }

    /// The engine honours an exception on either body, and each lists only its own.
    fn leaves_out(&self, body: Rid, record: &Record) -> bool {
        self.excepted.contains(&body)
            || self.company.as_ref().is_some_and(|it| it.contains(&body))
            || record.exceptions.bodies().any(|it| it == self.own)
    }
}

/// It can grow while the core holds its entries.
pub type Parts = FrozenVec<Rc<Part>>;

struct Known {
    rid: Rid,
    record: Rc<RefCell<Record>>,
    /// Set if it blocks and has many shapes.
    large: Option<Seen>,
    /// Those of them that queries have listed in this move.
    listed: Vec<i32>,
    /// For how many more moves it is remembered.
    lease: u8,
}

pub struct Finder {
    library: Rc<RefCell<Library>>,
    round: Option<u64>,
    filter: Filter,
    /// What has a shape in here is remembered.
    around: BoundingSphere,
    known: Vec<Known>,
    body_probe: Probe,
    shape_probe: Probe,
    last_hits: usize,
}

impl Finder {
    pub fn new() -> Self {
        Self {
            library: Library::shared(),
            round: None,
            filter: Filter::new(Rid::Invalid, 0),
            around: BoundingSphere::new(Vec3::ZERO, 0.0),
            known: Vec::new(),
            body_probe: Probe::new(),
            shape_probe: Probe::new(),
            last_hits: 0,
        }
    }

    /// Starts a move: takes again what was near in the last one.
    pub fn recall(
        &mut self,
        filter: Filter,
        center: Vec3,
        radius: f32,
        node: Option<&Node>,
        parts: &Parts,
    ) {
        let library = &mut *self.library.borrow_mut();
        self.round = Some(library.begin(node, self.round));
        (self.filter, self.around) = (filter, BoundingSphere::new(center, Probe::reach(radius)));
        self.known.retain_mut(|it| {
            let is_kept = it.lease > 0;
            it.lease = it.lease.saturating_sub(1);
            is_kept && it.take(library, &self.filter, &self.around, parts)
        });
    }

    pub fn clock(&self) -> Option<Clock> {
        self.library.borrow().clock
    }

    /// Meets the bodies within `radius` of `center`. `None` if the space cannot be asked now.
    pub fn find_bodies(&mut self, center: Vec3, radius: f32, parts: &Parts) -> Option<()> {
        let mut space = PhysicsServer3D::singleton().space_get_direct_state(self.filter.space)?;
        self.body_probe.aim(center, radius, self.filter.mask);
        loop {
            self.body_probe
                .exclude(self.known.iter().map(|it| it.rid).chain([self.filter.own]));
            let (hits, count) = (
                self.body_probe.ask(&mut space, SPARE_HITS),
                self.known.len(),
            );
            for &(rid, _) in &hits {
                if !self.known[count..].iter().any(|it| it.rid == rid) {
                    self.meet(rid, parts);
                }
            }
            // A full list may hide anything.
            if hits.len() < SPARE_HITS {
                return Some(());
            }
        }
    }

    /// Whether a body that has been met has many shapes, and moves.
    pub fn has_large_mover(&self) -> bool {
        (self.known.iter()).any(|it| {
            it.large
                .is_some_and(|it| it.facts.movement.motion.is_some())
        })
    }

    /// Adds the shapes within `radius` of `center`, of the large bodies that have been met.
    pub fn find_shapes(&mut self, center: Vec3, radius: f32, parts: &Parts) -> Option<()> {
        if self.known.iter().all(|it| it.large.is_none()) {
            return Some(());
        }
        let mut space = PhysicsServer3D::singleton().space_get_direct_state(self.filter.space)?;
        let others = self.known.iter().filter(|it| it.large.is_none());
        self.shape_probe
            .exclude(others.map(|it| it.rid).chain([self.filter.own]));
        self.shape_probe.aim(center, radius, self.filter.mask);
        let mut limit = 2 * self.last_hits + SPARE_HITS;
        let hits = loop {
            match self.shape_probe.ask(&mut space, limit) {
                hits if hits.len() < limit => break hits,
                _ => limit *= 4,
            }
        };
        self.last_hits = hits.len();
        let shapes = &mut self.library.borrow_mut().shapes;
        for (rid, index) in hits {
            if let Some(known) = self
                .known
                .iter_mut()
                .find(|it| it.rid == rid && !it.listed.contains(&index))
                && let Some(seen) = &known.large
            {
                known.listed.push(index);
                known.lease = PATIENCE;
                known
                    .record
                    .borrow()
                    .part(seen, index, shapes)
                    .into_iter()
                    .for_each(|it| parts.push(it));
            }
        }
        Some(())
    }

    fn meet(&mut self, rid: Rid, parts: &Parts) {
        let library = &mut *self.library.borrow_mut();
        let mut known = Known {
            rid,
            record: library.record(rid),
            large: None,
            listed: Vec::new(),
            lease: 0,
        };
        if !known.take(library, &self.filter, &self.around, parts) {
            // The record is from before an edit in this round.
            library.round += 1;
            self.round = Some(library.round);
            known.take(library, &self.filter, &self.around, parts);
        }
        known.lease = if known.large.is_some() {
            PATIENCE
        } else {
            known.lease
        };
        self.known.push(known);
    }
}

impl Known {
    /// Adds its shapes to `parts`, and gives whether it is still a body that a query could find.
    fn take(
        &mut self,
        library: &mut Library,
        filter: &Filter,
        around: &BoundingSphere,
        parts: &Parts,
    ) -> bool {
        let mut record = self.record.borrow_mut();
        record.refresh(library.round, library.clock, &mut library.shapes);
        let Some(seen) = (record.seen.as_ref())
            .filter(|it| it.space == filter.space && it.layer & filter.mask != 0)
        else {
            return false;
        };
        let reaches =
            |point: Vec3| point.distance_squared(around.center) <= around.radius * around.radius;
        self.large = None;
        if filter.leaves_out(self.rid, &record) {
            self.lease = self.lease.max(reaches(vec3(seen.transform.origin)).into());
        } else if seen.is_large {
            self.large = Some(*seen);
            self.listed.clear();
        } else {
            // Only a query can tell whether the shape of a body with no node is still enabled.
            let is_near = record
                .parts
                .iter()
                .any(|it| reaches(around.center.max(it.bounds.mins).min(it.bounds.maxs)));
            self.lease = (is_near && record.owner.knows_what_is_enabled()).into();
            let carry = library.carry_due(seen, filter.own);
            for part in &record.parts {
                parts.push(carry.map_or_else(|| part.clone(), |it| Rc::new(part.shifted(it))));
            }
        }
        true
    }
}
