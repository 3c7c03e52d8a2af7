//! The avoidance character controller as a Godot add-on. `docs/godot.md` is its manual.
//!
//! It only translates: [`world`] reads Godot's shapes, `body` reads and writes a `CharacterBody3D`, and
//! `nodes` holds what scripts see. The core's `Stepper` does the moving.

// Each module uses only those listed before it: convert, world, body, nodes.
mod body;
pub mod convert;
mod nodes;
pub mod world;

#[allow(unsafe_code, missing_docs, reason = "Godot's entry point")]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Avoidance;

    #[gdextension]
    unsafe impl ExtensionLibrary for Avoidance {}
}
