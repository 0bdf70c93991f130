// Breccia: angular blocks of all sizes, set in dust. It has no beds, and nothing stains it.

#import rocks/wear.wgsl

const BRECCIA_LOOK = RockLook(vec3f(0.8, 1.1, 1.5), vec3f(1.3), vec3f(0.55), 0.0, vec3f(1.0), 0.55, 0.3, 0.0);
const BRECCIA_WEAR = Wear(2.5, 1.0, 0.4, 5.0);

// The largest blocks, and each size over the next.
const CLAST_M = 46.0;
const CLAST_RATIO = 2.9;
const FINEST_CLAST_M = 0.1;
// This share of the cells hold a block. In widths: the dust around it, how far it stands out, and how its face tilts.
const CLAST_SHARE = 0.5;
const CLAST_MARGIN = 0.05;
const CLAST_HEIGHT = 0.2;
const CLAST_TILT = 0.3;
// The rise over run of its sides.
const CLAST_SIDES = 2.4;
// What is left of smaller blocks on a larger one's face.
const ON_CLAST = 0.2;

fn breccia(wall: Wall) -> Rock {
    let swell = wall_noise(wall, 80.0, 1.0, 1u);
    var sum = Rock(3.5 * swell.w, 0.0, 0.0, vec2f());
    var dust = 1.0;
    var seed = 2u;
    for (var width_m = CLAST_M * wall.block_size; width_m > FINEST_CLAST_M; width_m /= CLAST_RATIO) {
        let cell = cell_at(wall, width_m, 1.0, 0.03, seed);
        if cell.shown == 0.0 {
            break;
        }
        let present = saturate(6.0 * (2.0 * CLAST_SHARE - 1.0 - cell.random.x));
        let face = max(CLAST_HEIGHT * (1.0 + 0.4 * cell.random.y) + CLAST_TILT * cell.tilt, 0.0);
        let height = present * min(CLAST_SIDES * max(cell.inside - CLAST_MARGIN, 0.0), face);
        let on_block = smoothstep(0.0, 0.04, height) * cell.shown;
        let offset_m = min(width_m, CLAST_M) * wall.undercut * (height - 0.06) * cell.shown;
        sum = add_rock(sum, Rock(offset_m, on_block * (0.25 + 0.6 * cell.random.y), 0.25 * on_block - 0.08, vec2f()), dust);
        dust *= mix(1.0, ON_CLAST, on_block);
        seed++;
    }
    return sum;
}
