//! The hash of a walk, and counts of what it met.

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{
    CharacterState, Contact, CrowdId, Fit, Ground, Hit, Moved, Observer, SensorEvent, Status,
    Stepped,
};

/// A solid's place in its level, or a member of the crowd.
pub type Id = CrowdId<usize>;

/// Something that a section is meant to run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A contact with any solid but the first, which is the floor.
    Obstacle,
    Member,
    Recovered,
    Stuck,
    StepUp,
    StepDown,
    SteepGround,
    Landing,
    Ceiling,
    Carry,
    Turn,
    NoRoom,
    Sensor,
}

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

pub struct Record {
    /// FNV-1a, since the standard library's hasher may change with the compiler.
    hash: u64,
    events: Vec<Event>,
}

impl Record {
    pub fn new() -> Self {
        Self {
            hash: FNV_OFFSET,
            events: Vec::new(),
        }
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&met| met == event).count()
    }

    pub fn moved(&mut self, moved: &Moved<Id>, velocity: Vec3) {
        self.vectors([moved.position(), moved.clip_velocity(velocity)]);
        self.status(moved.status());
        self.contacts(moved.contacts());
    }

    pub fn stepped(&mut self, stepped: &Stepped<Id>, state: &CharacterState) {
        self.vectors([state.position(), state.velocity(), state.up()]);
        self.floats([state.height(), stepped.step_height()]);
        self.status(stepped.status());
        self.contacts(stepped.contacts());
        self.contacts(stepped.ground().contact().as_slice());
        self.vectors([stepped.carried()]);
        self.floats(stepped.turn().to_array());
        self.word(state.is_grounded().into());
        self.word(stepped.left_ground().into());
        let is_steep = matches!(stepped.ground(), Ground::TooSteep(_));
        self.flag(Event::SteepGround, is_steep);
        self.flag(Event::Landing, stepped.landed());
        self.flag(Event::Ceiling, stepped.hit_ceiling());
        self.flag(Event::StepUp, stepped.step_height() > 0.0);
        self.flag(Event::StepDown, stepped.step_height() < 0.0);
        self.flag(Event::Carry, stepped.carried() != Vec3::ZERO);
        self.flag(Event::Turn, stepped.turn() != Quat::IDENTITY);
    }

    /// A step whose ids are an engine's own, and so are left out.
    pub fn stepped_unnamed<T: Copy + Eq>(&mut self, stepped: &Stepped<T>, state: &CharacterState) {
        self.vectors([state.position(), state.velocity(), state.up()]);
        for contact in stepped.contacts() {
            self.vectors([contact.point, contact.normal]);
        }
        self.vectors([stepped.carried()]);
        self.floats(stepped.turn().to_array());
        self.flag(Event::Obstacle, !stepped.contacts().is_empty());
        self.flag(Event::Landing, stepped.landed());
        self.flag(Event::Carry, stepped.carried() != Vec3::ZERO);
        self.flag(Event::Turn, stepped.turn() != Quat::IDENTITY);
    }

    /// The members of a yielding crowd that one of them touched.
    pub fn touched(&mut self, members: impl Iterator<Item = usize>) {
        for member in members {
            self.word(member as u32);
            self.flag(Event::Member, true);
        }
    }

    pub fn crossed(&mut self, events: &[SensorEvent<Id>]) {
        self.flag(Event::Sensor, !events.is_empty());
        for event in events {
            self.id(event.sensor);
            self.floats([event.fraction]);
            self.vectors([event.position]);
        }
    }

    pub fn hits(&mut self, hits: &[Hit<Id>]) {
        for hit in hits {
            self.id(hit.collider);
            self.floats([hit.distance]);
            self.vectors([hit.point, hit.normal]);
        }
    }

    pub fn fit(&mut self, fit: Fit<Id>) {
        self.flag(Event::NoRoom, fit != Fit::Fits);
        if let Fit::Blocked(collider) = fit {
            self.id(collider);
        }
    }

    fn status(&mut self, status: Status<Id>) {
        self.flag(Event::Recovered, status == Status::Recovered);
        self.flag(Event::Stuck, status.is_stuck());
        if let Status::Stuck { collider, against } = status {
            self.id(collider);
            against.into_iter().for_each(|other| self.id(other));
        }
    }

    pub fn contacts(&mut self, contacts: &[Contact<Id>]) {
        self.word(contacts.len() as u32);
        for contact in contacts {
            self.id(contact.collider);
            self.vectors([contact.point, contact.normal]);
            let is_obstacle = matches!(contact.collider, CrowdId::World(1..));
            self.flag(Event::Obstacle, is_obstacle);
            let is_member = matches!(contact.collider, CrowdId::Member(_));
            self.flag(Event::Member, is_member);
        }
    }

    fn id(&mut self, id: Id) {
        self.word(match id {
            CrowdId::World(index) => index as u32,
            CrowdId::Member(member) => !(member.index() as u32),
        });
    }

    fn flag(&mut self, event: Event, happened: bool) {
        self.word(happened.into());
        self.events.extend(happened.then_some(event));
    }

    pub fn vectors<const N: usize>(&mut self, vectors: [Vec3; N]) {
        for vector in vectors {
            self.floats(vector.to_array());
        }
    }

    pub fn floats<const N: usize>(&mut self, floats: [f32; N]) {
        for float in floats {
            self.word(float.to_bits());
        }
    }

    fn word(&mut self, word: u32) {
        for byte in word.to_le_bytes() {
            self.hash = (self.hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }
}

impl Observer<Id> for Record {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.word(0);
        self.vectors([start, stop]);
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.word(1);
        self.vectors([start, end]);
    }

    fn fail_safe(&mut self, collider: Id, depth: f32) {
        self.word(2);
        self.id(collider);
        self.floats([depth]);
    }

    fn passed(&mut self, corner: Vec3) {
        self.word(3);
        self.vectors([corner]);
    }
}
