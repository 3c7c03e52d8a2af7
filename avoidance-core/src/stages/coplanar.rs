//! Naming every collider that blocked a move. A contact set keeps one contact for each plane, which is
//! all that sliding needs, but a game that pushes or damages what it hits needs them all.

use core::fmt::Debug;

use glam::DVec3;

use super::{Contact, Contacts, MAX_CONTACTS, MoveContext};
use crate::geometry::answers::compare_vectors;
use crate::support::List;
use crate::tolerances::{SAME_CONTACT, SUPPORT_GAP, same_normal};

/// Adds to `contacts` the other colliders that touch the capsule `at` with the normal of one of them.
#[cold]
pub(crate) fn add_coplanar<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    at: DVec3,
    contacts: &mut Contacts<Id>,
) {
    // Sorted, so that the order in which the engine holds its colliders changes nothing.
    let mut found = List::<Contact<Id>, MAX_CONTACTS>::new();
    let precedes = |a: &Contact<Id>, b: &Contact<Id>| {
        (compare_vectors(a.point, b.point).then(compare_vectors(a.normal, b.normal))).is_lt()
    };
    let gap = SUPPORT_GAP * context.tolerance + context.f32_ulp.length();
    let capsule = context.capsule_at(at, context.radius + gap);
    context.world.overlap_capsule(&capsule, &mut |overlap| {
        let is_parallel =
            |known: &&Contact<Id>| same_normal(known.normal, overlap.normal, SAME_CONTACT);
        let mut parallel = contacts.iter().filter(is_parallel).peekable();
        if let Some(&&Contact { normal, .. }) = parallel.peek()
            && parallel.all(|known| known.collider != overlap.collider)
        {
            // At a seam its own normal is that of its edge, and slightly tilted.
            let contact = Contact::new(overlap.collider, overlap.point, normal);
            found.insert_sorted(contact, precedes);
        }
    });
    for &contact in found.iter() {
        if contacts.len() < MAX_CONTACTS {
            contacts.add(contact);
        }
    }
}
