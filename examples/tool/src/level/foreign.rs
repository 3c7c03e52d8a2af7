//! Names a level's format that is not read, and says how to export it.

use super::SceneError;

struct Format {
    name: &'static str,
    extensions: &'static [&'static str],
    /// What its files may start with.
    signatures: &'static [&'static [u8]],
    advice: &'static str,
}

const THROUGH_BLENDER: &str = "import it into Blender, and choose File > Export > glTF 2.0";

const FORMATS: &[Format] = &[
    Format {
        name: "a Blender file",
        extensions: &["blend", "blend1"],
        signatures: &[b"BLENDER"],
        advice: "in Blender, choose File > Export > glTF 2.0, with Compression off",
    },
    Format {
        name: "an FBX file",
        extensions: &["fbx"],
        signatures: &[b"Kaydara FBX", b"; FBX"],
        advice: THROUGH_BLENDER,
    },
    Format {
        name: "a Quake map",
        extensions: &["map"],
        signatures: &[],
        advice: "in TrenchBroom, choose File > Export > Wavefront OBJ, and mind that it is not in metres",
    },
    Format {
        name: "a Hammer map or a compiled BSP",
        extensions: &["vmf", "vmap", "bsp"],
        signatures: &[b"IBSP", b"VBSP"],
        advice: "import it into Blender with an add-on for its game, and choose File > Export > glTF 2.0",
    },
    Format {
        name: "a Godot scene",
        extensions: &["tscn", "scn", "escn"],
        signatures: &[b"[gd_scene"],
        advice: "in Godot, choose Scene > Export As > glTF 2.0 Scene",
    },
    Format {
        name: "a Unity scene or prefab",
        extensions: &["unity", "prefab", "unitypackage"],
        signatures: &[],
        advice: "in Unity, export it as glTF with the glTFast package",
    },
    Format {
        name: "an Unreal level or asset",
        extensions: &["umap", "uasset"],
        signatures: &[],
        advice: "in Unreal, choose File > Export All, and glTF as the type",
    },
    Format {
        name: "a COLLADA file",
        extensions: &["dae"],
        signatures: &[],
        advice: "convert it with `assimp export level.dae level.glb`",
    },
    Format {
        name: "an STL file",
        extensions: &["stl"],
        signatures: &[],
        advice: THROUGH_BLENDER,
    },
    Format {
        name: "a PLY file",
        extensions: &["ply"],
        signatures: &[b"ply\n", b"ply\r"],
        advice: THROUGH_BLENDER,
    },
    Format {
        name: "a USD file",
        extensions: &["usd", "usda", "usdc", "usdz"],
        signatures: &[b"#usda", b"PXR-USDC"],
        advice: THROUGH_BLENDER,
    },
    Format {
        name: "a 3ds Max, Maya or SketchUp file",
        extensions: &["3ds", "max", "ma", "mb", "skp"],
        signatures: &[],
        advice: "export it as OBJ or glTF from that program",
    },
    Format {
        name: "a Draco mesh",
        extensions: &["drc"],
        signatures: &[b"DRACO"],
        advice: "convert it with `draco_decoder -i level.drc -o level.obj`",
    },
    Format {
        name: "an OBJ file's materials",
        extensions: &["mtl"],
        signatures: &[],
        advice: "give the .obj file beside it",
    },
    Format {
        name: "a buffer of a glTF file",
        extensions: &["bin"],
        signatures: &[],
        advice: "give the .gltf file beside it",
    },
    // Blender's own compressed files are gzip or zstd, so those two go by their names alone.
    Format {
        name: "a compressed archive",
        extensions: &["zip", "gz", "zst", "xz", "bz2", "7z", "rar", "pk3"],
        signatures: &[],
        advice: "unpack it first",
    },
    Format {
        name: "a Git LFS pointer",
        extensions: &[],
        signatures: &[b"version https://git-lfs"],
        advice: "fetch the real file with `git lfs pull`",
    },
];

/// The refusal of a file with this extension, in lower case.
pub(super) fn by_extension(extension: &str) -> Option<SceneError> {
    refusal(|format| format.extensions.contains(&extension))
}

/// The refusal of a file with these bytes.
pub(super) fn by_content(bytes: &[u8]) -> Option<SceneError> {
    refusal(|format| format.signatures.iter().any(|it| bytes.starts_with(it)))
}

fn refusal(fits: impl Fn(&Format) -> bool) -> Option<SceneError> {
    let Format { name, advice, .. } = FORMATS.iter().find(|format| fits(format))?;
    Some(SceneError::new(format!(
        "is {name}, and a level must be .glb, .gltf or .obj: {advice}"
    )))
}
