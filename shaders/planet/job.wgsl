// The grids of a batch, and where their vertices lie on the sphere.

#import planet/planet.wgsl

var<storage, read> jobs: array<Job>;
var<storage, read> points: array<Fixed3>;

fn times(step: Fixed3, count: i32) -> Fixed3 {
    return fixed_mul(step, Fixed3(vec3i(count), vec3u()));
}

// An apron past the edge of a cube face turns down the next face, onto that face's own vertices.
fn grid_point_on_cube(job: Job, at: vec2i) -> Fixed3 {
    let inside = clamp(at, job.face_limits.xy, job.face_limits.zw);
    let past = abs(at - inside);
    let on_face = fixed_add(job.origin, fixed_add(times(job.column_step, inside.x), times(job.row_step, inside.y)));
    return fixed_add(on_face, times(job.inward_step, max(past.x, past.y)));
}

struct Vertex {
    // The column and row, which are -1 in the apron.
    at: vec2i,
    sphere: Fixed3,
    footprint_m: f32,
}

fn job_vertex(job: Job, index: u32) -> Vertex {
    let at = vec2i(vec2u(index % APRON_SIDE, index / APRON_SIDE)) - 1;
    var point = grid_point_on_cube(job, at);
    if job.own_points != NO_POINTS {
        point = points[job.own_points + index];
    }
    let sphere = project_to_sphere(point);
    // A cube's cells shrink on the sphere toward its edges.
    let size = abs(fixed_to_f32(sphere)) / planet.radius_m;
    let facing = max(size.x, max(size.y, size.z));
    return Vertex(at, sphere, job.footprint_m * select(1.0, facing * sqrt(facing), job.on_cube == 1u));
}
