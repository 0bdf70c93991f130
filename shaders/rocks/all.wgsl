// The five kinds of rock, in the order of `RockType`.

#import rocks/basalt.wgsl
#import rocks/breccia.wgsl
#import rocks/granite.wgsl
#import rocks/limestone.wgsl
#import rocks/sandstone.wgsl

const SANDSTONE = 0u;
const LIMESTONE = 1u;
const BASALT = 2u;
const GRANITE = 3u;
const BRECCIA = 4u;

fn look_of(kind: u32) -> RockLook {
    switch kind {
        case SANDSTONE: { return SANDSTONE_LOOK; }
        case LIMESTONE: { return LIMESTONE_LOOK; }
        case BASALT: { return BASALT_LOOK; }
        case GRANITE: { return GRANITE_LOOK; }
        default: { return BRECCIA_LOOK; }
    }
}

fn chipping_of(kind: u32) -> Chipping {
    switch kind {
        case SANDSTONE: { return SANDSTONE_CHIPS; }
        case LIMESTONE: { return LIMESTONE_CHIPS; }
        case BASALT: { return BASALT_CHIPS; }
        case GRANITE: { return GRANITE_CHIPS; }
        default: { return BRECCIA_CHIPS; }
    }
}
