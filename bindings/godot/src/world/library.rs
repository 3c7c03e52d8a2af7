//! The bodies and shapes that have been read, which all characters share.
//!
//! A body is read once in a round. A round ends with the physics frame, and whenever a character moves for a
//! second time. So an edit between two characters' moves may count as made after both.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::builtin::Rid;
use godot::classes::Node;

use super::clock::Clock;
use super::record::Record;
use super::shapes::Shapes;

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
