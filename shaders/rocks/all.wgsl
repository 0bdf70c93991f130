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

fn wear_of(kind: u32) -> Wear {
    switch kind {
        case SANDSTONE: { return SANDSTONE_WEAR; }
        case LIMESTONE: { return LIMESTONE_WEAR; }
        case BASALT: { return BASALT_WEAR; }
        case GRANITE: { return GRANITE_WEAR; }
        default: { return BRECCIA_WEAR; }
    }
}
