// Within its area, a trained model takes the place of any technique.

#import overlays/model.wgsl
#import techniques/surface_aligned.wgsl

// A model was given the ground before any edit. On ground that has since moved by this much, the technique's rock is back.
const MODEL_FITS_M = vec2f(0.0, 3.0);

// `rise_m` is what edits have added to the ground.
fn model_at(job: Job, base: Site, rise_m: f32) -> ModelSample {
    if job.guide_windows == NO_WINDOWS {
        return ModelSample();
    }
    var model = sample_model(base.sphere, base.up, job.model_level);
    model.share *= fade_out(MODEL_FITS_M, abs(rise_m));
    return model;
}

// A vector is used as it is. A distance gets the slope mask and the fold guard.
fn with_model(own: Displacement, model: ModelSample, base: Site, scales: Scales) -> Displacement {
    var offset_m = model.value_m * select(1.0, base.boost, EDITED);
    if MODEL_CHANNELS == 1u {
        let distance_m = base.mask * offset_m.x;
        offset_m = vec3f();
        if distance_m != 0.0 {
            offset_m = along_normal_m(base, scales, distance_m);
        }
    }
    // The beds keep their colours, but no cracks or lips that are no longer there.
    var rock = add_rock(NO_ROCK, own.rock, 1.0 - model.share);
    rock.tone = own.rock.tone;
    return Displacement(mix(own.offset_m, offset_m, model.share), rock);
}
