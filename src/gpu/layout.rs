//! Structs that Rust and WGSL share. Each is declared once, in Rust, and its WGSL is generated.

use crate::sphere::FixedVec;
use bytemuck::{Pod, Zeroable};
use glam::{I64Vec3, IVec2, IVec3, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// A type that has a twin in WGSL.
pub trait WgslType {
    fn wgsl() -> String;
}

macro_rules! wgsl_types {
    ($($rust:ty => $wgsl:literal),*) => {$(
        impl WgslType for $rust {
            fn wgsl() -> String {
                $wgsl.to_owned()
            }
        }
    )*};
}
wgsl_types!(
    f32 => "f32", u32 => "u32", i32 => "i32", Vec2 => "vec2f", Vec3 => "vec3f", Vec4 => "vec4f",
    UVec2 => "vec2u", UVec3 => "vec3u", UVec4 => "vec4u", glam::IVec4 => "vec4i", IVec2 => "vec2i", IVec3 => "vec3i",
    glam::Mat3A => "mat3x3f", Fixed3 => "Fixed3"
);

impl<T: WgslType, const N: usize> WgslType for [T; N] {
    fn wgsl() -> String {
        format!("array<{}, {N}>", T::wgsl())
    }
}

/// A shared struct's name, size and fields: their names, WGSL types and offsets in Rust.
pub struct StructLayout {
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<(&'static str, String, usize)>,
}

impl StructLayout {
    /// Each field is given its Rust size, so a field that WGSL would align differently moves the
    /// rest, which the shader test catches.
    pub fn declaration(&self) -> String {
        let ends = self.fields.iter().skip(1).map(|field| field.2).chain([self.size]);
        let fields = self.fields.iter().zip(ends);
        let fields =
            fields.map(|((name, wgsl, at), end)| format!("@size({}) {name}: {wgsl}", end - at));
        format!("struct {} {{ {} }}\n", self.name, fields.collect::<Vec<_>>().join(", "))
    }
}

/// Declares structs for both languages. Order the fields so that WGSL needs no padding.
macro_rules! gpu_struct {
    ($(
        $(#[$meta:meta])*
        struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
    )*) => {$(
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $($(#[$field_meta])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                bytemuck::Zeroable::zeroed()
            }
        }

        impl $crate::gpu::WgslType for $name {
            fn wgsl() -> String {
                stringify!($name).to_owned()
            }
        }

        impl $name {
            pub fn layout() -> $crate::gpu::StructLayout {
                $crate::gpu::StructLayout {
                    name: stringify!($name),
                    size: size_of::<Self>(),
                    fields: vec![$((
                        stringify!($field),
                        <$type as $crate::gpu::WgslType>::wgsl(),
                        std::mem::offset_of!(Self, $field),
                    )),*],
                }
            }
        }
    )*};
}
pub(crate) use gpu_struct;

/// The twin of `Fixed3` in `common/fixed.wgsl`, where each three-component half takes 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Fixed3 {
    whole: glam::IVec4,
    fraction: UVec4,
}

impl From<FixedVec> for Fixed3 {
    fn from(FixedVec(bits): FixedVec) -> Self {
        Self { whole: (bits >> 32_i32).as_ivec3().extend(0), fraction: bits.as_uvec3().extend(0) }
    }
}

impl From<glam::DVec3> for Fixed3 {
    fn from(value: glam::DVec3) -> Self {
        FixedVec::from_f64(value).into()
    }
}

impl From<Fixed3> for FixedVec {
    fn from(Fixed3 { whole, fraction }: Fixed3) -> Self {
        let whole: I64Vec3 = whole.truncate().as_i64vec3() << 32_i32;
        Self(whole | fraction.truncate().as_i64vec3())
    }
}
