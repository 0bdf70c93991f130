//! The workgroups of a batch that have edits to run, so that the passes over edits start no others.

use super::shared::{EDIT_GROUP_COLUMNS, GROUP_SIZE, Job, SAMPLES_PER_GRID, Window};

#[derive(Default)]
pub struct EditGroups {
    /// As `edit_group` in `terrain/apply_edits.wgsl` reads them, in whole rows.
    pub words: Vec<u32>,
    /// How many are of vertices, which come first, and how many there are with those of nodes.
    pub of_vertices: u32,
    pub count: u32,
}

impl EditGroups {
    pub fn of(jobs: &[Job], windows: &[Window], group_windows: &[u32]) -> Self {
        let word =
            |owner: u32, is_of_nodes: u32, group: u32| is_of_nodes << 31 | owner << 16 | group;
        let edited = (0..).zip(jobs).filter(|(_, job)| job.edits.x < job.edits.y);
        let in_grid = (SAMPLES_PER_GRID as u32).div_ceil(GROUP_SIZE);
        let mut words = Vec::from_iter(
            edited.flat_map(|(owner, _)| (0..in_grid).map(move |group| word(owner, 0, group))),
        );
        let of_vertices = words.len() as u32;
        words.extend((0..).zip(group_windows).filter_map(|(group, &owner)| {
            let window = &windows[owner as usize];
            (window.edits.x < window.edits.y)
                .then(|| word(owner, 1, group - window.offset / GROUP_SIZE))
        }));
        let count = words.len() as u32;
        words.resize(count.next_multiple_of(EDIT_GROUP_COLUMNS) as usize, 0);
        Self { words, of_vertices, count }
    }
}
