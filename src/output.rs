//! What a job may replace, and how one of many numbered files is split and taken up again.

use crate::formats::raster::sidecars_of;
use crate::formats::{Guard, JobId, OutputFile};
use crate::{Error, Result, Scene};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Which of its files a job writes, and what it may replace.
///
/// A file that the caller names is replaced. One whose name Overhang makes up is replaced only if
/// Overhang made it and nobody has changed it since. The scene's own files never are.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OutputOptions {
    /// Also replace files that Overhang did not make, or that have been changed since.
    pub force: bool,
    /// Files besides the scene's that must never be replaced.
    pub inputs: Vec<PathBuf>,
    /// Only these of its tiles or patches, counted from 1.
    pub range: Option<RangeInclusive<usize>>,
    /// Keep the files that this same job has written already.
    pub resume: bool,
}

impl OutputOptions {
    pub(crate) fn guard(&self, scene: &Scene) -> Guard {
        Guard::new(scene.files().into_iter().chain(self.inputs.clone()), self.force)
    }

    /// The index and the file of each part in range. `name` is asked by index, unless the job has
    /// only the file that the user named.
    pub(crate) fn outputs(
        &self,
        guard: &Guard,
        named: &Path,
        many: Option<(usize, &dyn Fn(usize) -> PathBuf)>,
    ) -> Result<Vec<(usize, OutputFile)>> {
        let Some((count, name)) = many else {
            return self.indices(1)?.map(|index| Ok((index, guard.named(named)?))).collect();
        };
        let check = |index| Ok((index, guard.unnamed(&[name(index)])?.remove(0)));
        let outputs: Vec<_> = self.indices(count)?.map(check).collect::<Result<_>>()?;
        outputs.first().iter().try_for_each(|(_, output)| output.probe_folder())?;
        Ok(outputs)
    }

    /// Counted from 0.
    pub(crate) fn indices(&self, count: usize) -> Result<std::ops::Range<usize>> {
        match self.range.clone().unwrap_or(1..=count).into_inner() {
            (_, last) if last > count => {
                Err(Error::Invalid(format!("--range goes to {last}, but the job ends at {count}")))
            }
            (first, last) if (1..=last).contains(&first) => Ok(first - 1..last),
            (first, last) => {
                Err(Error::Invalid(format!("the range {first}-{last} must count up from 1")))
            }
        }
    }

    pub(crate) fn keeps(&self, output: &OutputFile) -> bool {
        self.resume && output.is_done()
    }
}

impl Scene {
    /// Changes with its settings and the contents of its files, but not with its cameras. It reads those files, and holds for one version of Overhang.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(self).into()
    }
}

/// Of a scene's settings and what its files hold, wherever they lie. Its cameras are left out,
/// since a job goes by the view that it was given.
pub fn fingerprint(scene: &Scene) -> JobId {
    let mut scene =
        Scene { bookmarks: Vec::new(), names_technique: Default::default(), ..scene.clone() };
    scene.settings.camera = Default::default();
    let mut contents = Vec::new();
    scene.each_path(|path| {
        let members = path.read_dir().into_iter().flatten().flatten().map(|member| member.path());
        // A label's image, a model's weights, and the description of the RSI that a sheet is in.
        let read_with = [
            path.with_extension("img"),
            path.with_extension("IMG"),
            path.with_extension("onnx.data"),
            path.with_extension("onnx_data"),
            path.with_file_name("meta.json"),
        ];
        let mut files: Vec<_> =
            members.chain(sidecars_of(path)).chain(read_with).chain([path.clone()]).collect();
        files.sort();
        contents.extend(files.iter().filter_map(|file| JobId::of_contents(file)));
        // An SRTM tile lies where its name says.
        *path = path.file_name().unwrap_or_default().into();
    });
    JobId::of(&(scene, contents))
}
