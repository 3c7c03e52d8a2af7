//! The bodies and shapes that have been read, which all characters share.
//!
//! A body is read once in a round. A round ends with the physics frame, and whenever a character moves for a
//! second time. So an edit between two characters' moves may count as made after both.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use avoidance_parry::glam::Vec3;
use godot::builtin::Rid;
use godot::classes::Node;

use super::clock::Clock;
use super::facts::Role;
use super::record::{Record, Seen};
use super::rides::{self, Carrier, Ride, Rides};
use super::shapes::Shapes;
use crate::convert::vec3;

/// What nobody needs is cleared out once in this many physics frames.
const SWEEP_FRAMES: u64 = 600;

thread_local! {
    /// Weak, so that what it holds of Godot's goes with the last character, while Godot is still there.
    static SHARED: RefCell<Weak<RefCell<Library>>> = RefCell::default();
}

pub struct Library {
    pub(super) shapes: Shapes,
    pub(super) round: u64,
    pub(super) clock: Option<Clock>,
    records: BTreeMap<Rid, Weak<RefCell<Record>>>,
    rides: Rides,
    last_sweep: u64,
}

impl Library {
    pub(super) fn shared() -> Rc<RefCell<Self>> {
        SHARED.with_borrow_mut(|shared| {
            shared.upgrade().unwrap_or_else(|| {
                let library = Self {
                    shapes: Shapes::new(),
                    round: 0,
                    clock: None,
                    records: BTreeMap::new(),
                    rides: Rides::default(),
                    last_sweep: 0,
                };
                let library = Rc::new(RefCell::new(library));
                *shared = Rc::downgrade(&library);
                library
            })
        })
    }

    pub fn forget_shape(shape: Rid) {
        if let Some(library) = SHARED.with_borrow(Weak::upgrade) {
            let mut library = library.borrow_mut();
            library.shapes.forget(shape);
            library.round += 1;
        }
    }

    /// Says that a move has left the character `body` at `origin`, with a `carrier`.
    pub fn note_ride(body: Rid, origin: Vec3, carrier: Carrier) {
        if let Some(library) = SHARED.with_borrow(Weak::upgrade) {
            let mut library = library.borrow_mut();
            let frame = library.shapes.frame;
            library.rides.note(
                body,
                Ride {
                    frame,
                    origin,
                    carrier,
                },
            );
        }
    }

    /// How far a character that was `seen` has yet to be carried in this tick. A `viewer` that does not ride
    /// itself sees it where it is, and so stops it.
    pub(super) fn carry_due(&mut self, seen: &Seen, viewer: Rid) -> Option<Vec3> {
        let clock = self.clock.filter(|_| seen.facts.role == Role::Character)?;
        self.rides.was_riding(viewer, clock.frame).then_some(())?;
        let origin = vec3(seen.transform.origin);
        match self.rides.pending(seen.facts.rid, origin, clock.frame)? {
            Carrier::Flight(velocity) => Some(velocity * clock.seconds),
            Carrier::Deck(deck) => {
                let record = self.records.get(&deck)?.upgrade()?;
                let mut record = record.try_borrow_mut().ok()?;
                record.refresh(self.round, self.clock, &mut self.shapes);
                let motion = record.seen?.facts.movement.motion?;
                Some(rides::shift(motion, origin, clock.seconds))
            }
        }
    }

    /// Starts the move of a character whose last was in `last_round`, and gives this one's round. Its `node` tells
    /// the time.
    pub(super) fn begin(&mut self, node: Option<&Node>, last_round: Option<u64>) -> u64 {
        self.clock = node.map(|it| Clock::after(self.clock, it));
        let frame = self.clock.map_or(0, |it| it.frame);
        if std::mem::replace(&mut self.shapes.frame, frame) != frame
            || last_round.is_none_or(|it| it == self.round)
        {
            self.round += 1;
        }
        if frame >= self.last_sweep + SWEEP_FRAMES {
            self.last_sweep = frame;
            self.shapes.sweep();
            self.rides.sweep(frame);
            self.records.retain(|_, it| it.strong_count() > 0);
        }
        self.round
    }

    pub(super) fn record(&mut self, body: Rid) -> Rc<RefCell<Record>> {
        let entry = self.records.entry(body).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let record = Rc::new(RefCell::new(Record::new(body)));
            *entry = Rc::downgrade(&record);
            record
        })
    }
}
