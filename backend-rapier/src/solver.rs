//! What rapier's own step gets to see of characters.
//!
//! Its solver takes a kinematic body for an immovable one, which would shove a crate of any mass. But only its
//! CCD can stop a bullet, and that skips what the solver does. So a character's capsule is in one solver group,
//! and every dynamic collider but a projectile's drops that group from its filter before it can touch.
//!
//! It pairs a kinematic body with a fixed sensor only if either asks for such pairs. A character that asked
//! would also get contacts with the whole level, so the sensors ask.

use rapier3d::prelude::{
    ActiveCollisionTypes, Collider, Group, InteractionGroups, RigidBody, RigidBodyType,
};

const CHARACTERS: Group = Group::GROUP_32;

/// The solver groups of a character's capsule.
pub(crate) const CAPSULE: InteractionGroups = InteractionGroups::all().with_memberships(CHARACTERS);

/// A body with CCD is a projectile under this many kilograms, which hardly move a person.
const PROJECTILE_MASS: f32 = 5.0;

/// It must also be under twice this many metres thick, and so carry nobody.
const PROJECTILE_THICKNESS: f32 = 0.15;

/// Any other is one from this many metres a second, at which the core no longer sees it coming.
const PROJECTILE_SPEED: f32 = 60.0;

/// Whether `collider` is set up as a character's: a capsule on a kinematic body, in no solver group but theirs.
#[inline]
pub(crate) fn is_character(collider: &Collider, body: Option<&RigidBody>) -> bool {
    is_hidden(collider)
        && collider.shape().as_capsule().is_some()
        && body.is_some_and(RigidBody::is_kinematic)
}

/// Whether crates pass through `collider`, as they do through all of a character's.
#[inline]
pub(crate) fn is_hidden(collider: &Collider) -> bool {
    CHARACTERS.contains(collider.solver_groups().memberships)
}

/// Whether the solver stops `collider` at characters.
#[inline]
pub(crate) fn meets_characters(collider: &Collider) -> bool {
    CAPSULE.test(collider.solver_groups())
}

/// What a collider needs before it comes to a character.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chore {
    Sense(ActiveCollisionTypes),
    PassThrough,
}

impl Chore {
    #[inline]
    pub fn of(collider: &Collider, body: Option<&RigidBody>, length_unit: f32) -> Option<Self> {
        let kind = body.map_or(RigidBodyType::Fixed, RigidBody::body_type);
        if collider.is_sensor() {
            let pairs = match kind.is_kinematic() {
                true => ActiveCollisionTypes::KINEMATIC_KINEMATIC,
                false => ActiveCollisionTypes::KINEMATIC_FIXED,
            };
            let lacks = !kind.is_dynamic() && !collider.active_collision_types().contains(pairs);
            return (lacks && !is_character(collider, body)).then_some(Self::Sense(pairs));
        }
        let body = body.filter(|_| kind.is_dynamic() && meets_characters(collider))?;
        let is_fast = body.linvel().length() > PROJECTILE_SPEED * length_unit;
        let is_slight = || {
            body.mass() < PROJECTILE_MASS
                && collider.shape().ccd_thickness() < PROJECTILE_THICKNESS * length_unit
        };
        let is_projectile = body.is_ccd_enabled() && (is_fast || is_slight());
        (!is_projectile).then_some(Self::PassThrough)
    }

    pub fn apply(self, collider: &mut Collider) {
        match self {
            Self::PassThrough => {
                let groups = collider.solver_groups();
                collider.set_solver_groups(groups.with_filter(groups.filter - CHARACTERS));
            }
            Self::Sense(pairs) => {
                collider.set_active_collision_types(collider.active_collision_types() | pairs);
                renew_pairs(collider);
            }
        }
    }
}

/// Makes rapier find the pairs and contacts of `collider` afresh, which it does after any change of its groups.
pub(crate) fn renew_pairs(collider: &mut Collider) {
    let groups = collider.solver_groups();
    collider.set_solver_groups(groups.with_filter(groups.filter ^ CHARACTERS));
    collider.set_solver_groups(groups);
}
