//! Why a character was not moved.

/// A body that only Godot's own move can handle.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("the body has no enabled collision shape")]
    NoShape,
    #[error("the body has more than one enabled collision shape")]
    SeveralShapes,
    #[error("the body's shape is not a CapsuleShape3D or a SphereShape3D")]
    NotRound,
    #[error("the body's shape is scaled unevenly")]
    Stretched,
    #[error("the body's capsule does not stand along its up_direction")]
    Tilted,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("it must be a child of a CharacterBody3D that is in the scene tree")]
    NoBody,
    #[error("{0}, so Godot's own move_and_slide() is used")]
    Unfit(#[from] Unfit),
    #[error("the physics space cannot be read now: move in _physics_process()")]
    NoSpace,
    #[error("the body is in no physics space, as while its process_mode is disabled")]
    Disabled,
    #[error("it moves only on the main thread")]
    OtherThread,
    #[error("these bytes are not from save_state(), or are from a later version")]
    BadSave,
    #[error(transparent)]
    Refused(#[from] avoidance_parry::Error),
}
