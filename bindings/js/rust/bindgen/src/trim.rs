//! Takes parry's own ray casts, point queries, mass properties and the like out of the module.
//!
//! The library measures shapes itself and calls none of them. The linker must keep them all the same,
//! because each is in the vtable of `dyn Shape`, and they are a fifth of the module.

use walrus::ir::{Call, Visitor, dfs_in_order};
use walrus::{ElementItems, Function, FunctionBuilder, FunctionKind, Module};

const UNUSED: [&str; 14] = [
    "RayCast",
    "PointQuery",
    "PolygonalFeatureMap",
    "SupportMap",
    "mass_properties",
    "bounding_sphere",
    "feature_normal_at_point",
    "scale_dyn",
    "clone_dyn",
    "clone_box",
    "compute_swept_aabb",
    "ccd_",
    "NormalConstraints",
    "CompositeShape",
];

/// Points their vtable entries at a trap. A function that is also called directly stays.
pub fn drop_unused_shape_methods(module: &mut Module) {
    let trap = FunctionBuilder::new(&mut module.types, &[], &[]);
    // A call through the table checks the signature, so an empty function of another one traps.
    let trap = trap.finish(Vec::new(), &mut module.funcs);
    for element in module.elements.iter_mut() {
        if let ElementItems::Functions(entries) = &mut element.items {
            for entry in entries {
                if is_unused(module.funcs.get(*entry)) {
                    *entry = trap;
                }
            }
        }
    }
    walrus::passes::gc::run(module);
}

fn is_unused(function: &Function) -> bool {
    let name = function.name.as_deref().unwrap_or_default();
    // The compiler merges equal functions under one name. Only trivial ones can equal a method in use.
    name.contains("parry3d") && UNUSED.iter().any(|it| name.contains(it)) && !is_trivial(function)
}

fn is_trivial(function: &Function) -> bool {
    const FEW_INSTRUCTIONS: u64 = 50;

    struct HasCall(bool);
    impl Visitor<'_> for HasCall {
        fn visit_call(&mut self, _: &Call) {
            self.0 = true;
        }
    }

    let FunctionKind::Local(body) = &function.kind else {
        return true;
    };
    let mut has_call = HasCall(false);
    dfs_in_order(&mut has_call, body, body.entry_block());
    !has_call.0 && body.size() < FEW_INSTRUCTIONS
}
