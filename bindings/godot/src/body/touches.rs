//! A step's contacts, sorted into Godot's floors, walls and ceilings.

use avoidance_parry::controller::Controller;
use avoidance_parry::glam::Vec3;
use avoidance_parry::{Contact, CrowdId, Ground};
use godot::obj::InstanceId;
use serde::{Deserialize, Serialize};

use crate::world::{Facts, Role, ShapeId};

/// Normals of one body within 8° of each other are one surface.
const SAME_SURFACE_COS: f32 = 0.99;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Floor,
    Wall,
    Ceiling,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Touch {
    pub kind: Kind,
    pub point: Vec3,
    pub normal: Vec3,
    /// The surface's, at that point.
    pub velocity: Vec3,
    /// It means nothing in another run of the game, so it is not saved.
    #[serde(skip)]
    pub object: Option<InstanceId>,
    /// Whether it is a rigid body or a character, which scripts push at the touch's point.
    #[serde(skip)]
    pub is_loose: bool,
    /// Whether it takes a rider along when it moves.
    #[serde(skip)]
    pub carries: bool,
}

/// Fills `touches` from the last step. The floor is last, so that the first is what a script reacts to.
pub fn list(
    controller: &Controller<ShapeId>,
    is_floating: bool,
    facts: impl Fn(CrowdId<ShapeId>) -> Option<Facts>,
    touches: &mut Vec<Touch>,
) {
    let (stepped, up) = (
        &controller.report().stepped,
        controller.state().character.up(),
    );
    let touch = |kind, contact: Contact<CrowdId<ShapeId>>| {
        let facts = facts(contact.collider);
        Touch {
            kind,
            point: contact.point,
            normal: contact.normal,
            velocity: facts.map_or(Vec3::ZERO, |it| it.velocity_at(contact.point)),
            object: facts.and_then(|it| it.object),
            is_loose: facts.is_some_and(|it| it.role != Role::Scenery),
            carries: facts.is_some_and(|it| it.carries),
        }
    };
    let (floor, slope) = match stepped.ground() {
        Ground::Walkable(contact) => (Some(contact), None),
        other => (None, other.contact()),
    };
    touches.clear();
    for contact in stepped
        .wall()
        .into_iter()
        .chain(slope)
        .chain(stepped.contacts().iter().copied())
    {
        let rise = contact.normal.dot(up);
        let is_flat = !is_floating && rise.abs() >= controller.settings().config.max_slope.cos();
        let new = touch(
            if is_flat && rise < 0.0 {
                Kind::Ceiling
            } else {
                Kind::Wall
            },
            contact,
        );
        // A stair that it climbs and a floor that it has crossed are no walls. Another's head is one.
        let is_stair =
            stepped.step_height() != 0.0 && rise > 0.0 && Some(contact) != stepped.wall();
        let is_floor =
            is_flat && rise > 0.0 && (floor.is_some() || Some(contact) != slope && !new.is_loose);
        let is_known =
            |it: &Touch| it.object == new.object && it.normal.dot(new.normal) > SAME_SURFACE_COS;
        if !is_stair && !is_floor && !touches.iter().any(is_known) {
            touches.push(new);
        }
    }
    touches.extend(floor.map(|it| touch(Kind::Floor, it)));
}
