// What each noise field of the landforms adds to the planet's seed. Fields that share a number are
// one pattern at two scales, so a new field takes a free one. Displacement layers start at 101.
// To change a number is to change the ground of every saved scene.

const SEED_CONTINENTS = 11u;
const SEED_CONTINENT_WARP = 12u;
const SEED_SHORES = 13u;
const SEED_WEATHER = 14u;
const SEED_MOUNTAIN_BELTS = 21u;
const SEED_SPURS = 22u;
const SEED_MAIN_RIDGES = 23u;
const SEED_MOUNTAIN_GULLIES = 24u;
const SEED_MASSIFS = 25u;
const SEED_CRAGS = 26u;
const SEED_BELT_SWELL = 27u;
const SEED_HILLS = 31u;
const SEED_BUMPS = 32u;
const SEED_PLAINS = 33u;
const SEED_HILL_GULLIES = 34u;
const SEED_STONES = 35u;
const SEED_STONE_DRIFTS = 36u;
const SEED_MESA_PROVINCES = 41u;
const SEED_MESAS = 42u;
const SEED_BAYS = 43u;
const SEED_TALUS_CONES = 44u;
const SEED_SEA_CLIFF_PROVINCES = 45u;
const SEED_CANYON_PROVINCES = 50u;
const SEED_CANYONS = 51u;
const SEED_MEANDERS = 52u;
const SEED_SIDE_CANYONS = 53u;
const SEED_CRATERS = 61u; // to 63
const SEED_CRATER_RIMS = 65u; // to 67

// The detail on elevation files has the craters' numbers, and saved scenes depend on that. The two
// read them at unrelated scales.
const SEED_DEM_GULLIES = SEED_CRATERS;
const SEED_BENCH_WANDER = SEED_CRATERS + 1u;
const SEED_BENCH_NOTCHES = SEED_CRATERS + 2u;

const SEED_BENDS = 70u;
const SEED_CHUTES = 71u;
const SEED_STRATA = 72u;
const SEED_DUNES = 73u;
const SEED_DUNE_GAPS = 74u;
const SEED_SAND_SEAS = 75u;
const SEED_ROCKS = 76u;
const SEED_HUMMOCKS = 80u;
const SEED_DRAWN_CLIFFS = 90u;
const SEED_PAINTED_ROCK = 91u;
