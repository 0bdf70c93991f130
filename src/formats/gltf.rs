//! A glTF file's scene as plain triangles, with z up.

use crate::{Error, Result};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use image::RgbaImage;
use std::path::Path;

/// Each is drawn hundreds of times in a frame.
pub const MAX_TRIANGLES: usize = 100_000;
pub const MAX_IMAGES: usize = 8;
const MAX_NODES: usize = 100_000;

/// Triangles of one material. There is one of each attribute for each position.
pub struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear: the material's factor, times the vertex's own.
    pub colours: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub image: Option<usize>,
    pub has_colour: bool,
    pub is_cut_out: bool,
}

#[derive(Default)]
pub struct ModelFile {
    pub primitives: Vec<Primitive>,
    /// Base colours in sRGB. A texel shows where its alpha is a half or more.
    pub images: Vec<RgbaImage>,
    /// For each of them, its index in the file and the alpha at which its material cuts it.
    sources: Vec<(usize, Option<f32>)>,
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub fn read(path: &Path) -> Result<ModelFile> {
    let bytes = std::fs::read(path)
        .map_err(|cause| Error::file(path, format!("cannot read the model: {cause}")))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    // The library takes some faults in a file for impossible.
    let parsed =
        std::panic::catch_unwind(|| parse(&bytes, folder).map_err(|cause| cause.to_string()));
    let parsed = parsed.unwrap_or_else(|_| Err("it is damaged".to_owned()));
    parsed.map_err(|cause| Error::file(path, format!("cannot use it as a glTF model: {cause}")))
}

fn parse(bytes: &[u8], folder: &Path) -> Fallible<ModelFile> {
    let gltf::Gltf { document, blob } = match bytes.starts_with(b"glTF") {
        true => gltf::Gltf::from_slice(bytes)?,
        false => gltf::Gltf::from_slice(super::text::decode(bytes).as_bytes())?,
    };
    let json = document.as_json();
    let uris = json
        .buffers
        .iter()
        .flat_map(|one| &one.uri)
        .chain(json.images.iter().flat_map(|one| &one.uri));
    for uri in uris.filter(|uri| !uri.starts_with("data:")) {
        if uri.contains(':')
            || uri.starts_with(['/', '\\'])
            || uri.starts_with("%2") && !uri.starts_with("%20")
            || uri.starts_with("%5")
        {
            return Err(
                format!("it names `{uri}`, and only files by a relative path are read").into()
            );
        }
    }
    let buffers = gltf::import_buffers(&document, Some(folder), blob)?;
    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
    let z_up = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::NEG_Y, Vec4::W);
    let (mut file, mut visited) = (ModelFile::default(), 0);
    let mut open: Vec<_> = scene.nodes().map(|node| (node, z_up)).collect();
    while let Some((node, outer)) = open.pop() {
        visited += 1;
        if visited > MAX_NODES {
            return Err(format!("it has over {MAX_NODES} nodes, or one within itself").into());
        }
        let transform = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            file.add(&primitive, transform, &buffers)?;
        }
        open.extend(node.children().map(|child| (child, transform)));
    }
    if file.primitives.is_empty() {
        return Err("it has no triangles".into());
    }
    for &(index, cutoff) in &file.sources {
        let source = document.images().nth(index).ok_or("an image is missing")?.source();
        file.images
            .push(cut_out(gltf::image::Data::from_source(source, Some(folder), &buffers)?, cutoff));
    }
    Ok(file)
}

impl ModelFile {
    fn add(
        &mut self,
        primitive: &gltf::Primitive,
        transform: Mat4,
        buffers: &[gltf::buffer::Data],
    ) -> Fallible<()> {
        let Some(stored) = primitive.get(&Semantic::Positions) else { return Ok(()) };
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        if (stored.data_type(), stored.dimensions()) != (DataType::F32, Dimensions::Vec3) {
            return Err("its positions are not three floats each".into());
        }
        let corners = primitive.indices().map_or(stored.count(), |indices| indices.count());
        let held: usize = self.primitives.iter().map(|one| one.triangles.len()).sum();
        let added = if primitive.mode() == Mode::Triangles {
            corners / 3
        } else {
            corners.saturating_sub(2)
        };
        if held + added > MAX_TRIANGLES || stored.count() > 30 * MAX_TRIANGLES {
            return Err(format!("it has over {MAX_TRIANGLES} triangles; decimate it").into());
        }

        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data.0[..]));
        let positions = reader.read_positions().ok_or("its positions lie outside its buffer")?;
        let positions: Vec<_> = positions.map(|at| transform.transform_point3(at.into())).collect();
        let indices: Vec<u32> = match (primitive.indices(), reader.read_indices()) {
            (None, _) => (0..positions.len() as u32).collect(),
            (_, indices) => {
                indices.ok_or("its indices lie outside its buffer")?.into_u32().collect()
            }
        };
        if indices.iter().any(|&n| n as usize >= positions.len())
            || !positions.iter().all(|at| at.is_finite())
        {
            return Err("a triangle has a corner that is missing or not finite".into());
        }
        let mut triangles = triangles_of(&indices, primitive.mode());
        if transform.determinant() < 0.0 {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }

        let material = primitive.material();
        let (pbr, count) = (material.pbr_metallic_roughness(), positions.len());
        let (factor, texture) =
            (Vec4::from(pbr.base_color_factor()).truncate(), pbr.base_color_texture());
        let is_cut_out = material.alpha_mode() != gltf::material::AlphaMode::Opaque;
        let cutoff = is_cut_out.then(|| material.alpha_cutoff().unwrap_or(0.5));
        let turn = Mat3::from_mat4(transform).inverse().transpose();
        let normals = reader
            .read_normals()
            .map(|all| all.map(|n| (turn * Vec3::from(n)).normalize_or(Vec3::Z)).collect());
        let uvs = reader.read_tex_coords(texture.as_ref().map_or(0, |info| info.tex_coord()));
        let colours = reader.read_colors(0);
        let has_colour = colours.is_some() || material.index().is_some();
        let colours =
            colours.map(|all| all.into_rgb_f32().map(|own| factor * Vec3::from(own)).collect());
        let image = texture
            .map(|info| self.image_number((info.texture().source().index(), cutoff)))
            .transpose()?;
        let is_faceted = normals.is_none();
        let primitive = Primitive {
            normals: normals.unwrap_or(vec![Vec3::Z; count]),
            uvs: uvs
                .map_or(vec![Vec2::ZERO; count], |all| all.into_f32().map(Vec2::from).collect()),
            colours: colours.unwrap_or(vec![factor; count]),
            positions,
            triangles,
            image,
            has_colour,
            is_cut_out,
        };
        if [primitive.normals.len(), primitive.uvs.len(), primitive.colours.len()] != [count; 3] {
            return Err("its vertices do not all have the same attributes".into());
        }
        let primitive = if is_faceted { primitive.faceted() } else { primitive };
        self.primitives.extend((!primitive.triangles.is_empty()).then_some(primitive));
        Ok(())
    }

    fn image_number(&mut self, source: (usize, Option<f32>)) -> Fallible<usize> {
        let number =
            self.sources.iter().position(|known| *known == source).unwrap_or(self.sources.len());
        if number == MAX_IMAGES {
            return Err(format!("it has over {MAX_IMAGES} images of base colour").into());
        }
        self.sources.extend((number == self.sources.len()).then_some(source));
        Ok(number)
    }
}

fn triangles_of(indices: &[u32], mode: Mode) -> Vec<[u32; 3]> {
    let runs = indices.array_windows();
    match mode {
        Mode::TriangleStrip => runs
            .enumerate()
            .map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => runs.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

impl Primitive {
    /// With each triangle's own normal, as glTF has it for a mesh that gives none.
    fn faceted(self) -> Self {
        let corners = self.triangles.as_flattened().iter().map(|&n| n as usize);
        let positions: Vec<_> = corners.clone().map(|n| self.positions[n]).collect();
        let normal = |&[a, b, c]: &[Vec3; 3]| [(b - a).cross(c - a).normalize_or(Vec3::Z); 3];
        Self {
            normals: positions.as_chunks().0.iter().flat_map(normal).collect(),
            uvs: corners.clone().map(|n| self.uvs[n]).collect(),
            colours: corners.map(|n| self.colours[n]).collect(),
            triangles: (0..self.triangles.len() as u32)
                .map(|n| [0, 1, 2].map(|k| 3 * n + k))
                .collect(),
            positions,
            ..self
        }
    }
}

fn cut_out(data: gltf::image::Data, cutoff: Option<f32>) -> RgbaImage {
    use gltf::image::Format::{R8, R8G8, R8G8B8, R8G8B8A8};
    let bytes = if matches!(data.format, R8 | R8G8 | R8G8B8 | R8G8B8A8) { 1 } else { 2 };
    let texel_bytes = data.pixels.len() / (data.width as usize * data.height as usize).max(1);
    RgbaImage::from_fn(data.width, data.height, |x, y| {
        let texel = &data.pixels[(y as usize * data.width as usize + x as usize) * texel_bytes..]
            [..texel_bytes];
        let channels = texel_bytes / bytes;
        // Of two bytes, the higher.
        let channel = |n: usize| texel[n * bytes + bytes - 1];
        let [r, g, b] = [0, 1, 2].map(|n| channel(if channels < 3 { 0 } else { n }));
        let alpha =
            if channels.is_multiple_of(2) { f32::from(channel(channels - 1)) / 255.0 } else { 1.0 };
        [r, g, b, if cutoff.is_none_or(|cutoff| alpha >= cutoff) { 255 } else { 0 }].into()
    })
}
