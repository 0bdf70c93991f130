"""Trains a small network on Overhang's own rock, and runs it over a survey that it has never seen.

    pip install . torch onnx onnxscript pillow
    python examples/train_rock.py grand_canyon.toml -o trained

It trains twice: for the least squared error, and for rock with the same statistics. It writes both models,
figures.json, and pictures of the survey under each. docs/models.md has a scene for the survey, and the results.
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

import overhang

SPACING_M = 1.0
PATCH = 96
# Overhang drops an eighth of each tile on every side, and the network sees no farther than that.
TILE = 256
# Near a patch's edge it sees padding, which it never will in use.
INSIDE = (..., slice(8, -8), slice(8, -8))
BATCH = 8
# Displacement is about this large, so that the last layer's weights can be about 1.
SCALE_M = 4.0
# Waves of the height give it something to make beds from.
BED_WAVELENGTHS_M = torch.logspace(1.1, 2.3, 6)
TRAINING_SEEDS = [1, 2, 3]
HELD_OUT_SEED = 4

Loss = Callable[[Tensor, Tensor], Tensor]


def slope(height: Tensor) -> Tensor:
    """Rise over run, to the east and to the north."""
    east = torch.tensor([[-1.0, 0, 1]] * 3, device=height.device) / (6 * SPACING_M)
    return functional.pad(functional.conv2d(height, torch.stack([east, -east.T])[:, None]), [1] * 4, mode="replicate")


class Rock(nn.Module):
    """Dilated convolutions, from heights to a distance along the normal."""

    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.first = nn.Conv2d(3 + 2 * len(BED_WAVELENGTHS_M), width, 1)
        self.blocks = nn.ModuleList(nn.Conv2d(width, width, 3, padding=d, dilation=d) for d in [2, 4, 8, 4, 1])
        self.last = nn.Conv2d(width, 1, 1)

    def forward(self, height: Tensor) -> Tensor:
        rise = slope(height)
        steepness = torch.sqrt(1 + (rise * rise).sum(1, keepdim=True))
        phases = height * (2 * torch.pi / BED_WAVELENGTHS_M).to(height.device)[:, None, None]
        features = self.first(torch.cat([rise / steepness, steepness.log(), phases.sin(), phases.cos()], 1))
        for block in self.blocks:
            features = features + block(functional.gelu(features))
        return SCALE_M * self.last(features)


def patches(seed: int, count: int) -> Tensor:
    """[count, 3, PATCH, PATCH]: the height, the slope mask, and how far the rock has moved along its normal."""
    dataset = overhang.TrainingPatches(overhang.Planet("canyon", seed=seed), count, PATCH, SPACING_M)
    batches = []
    for batch in DataLoader(dataset, batch_size=64):
        normal = functional.normalize(torch.cat([-slope(batch["height"]), torch.ones_like(batch["height"])], 1))
        distance = (batch["displacement"] * normal).sum(1, keepdim=True)
        batches.append(torch.cat([batch["height"], batch["mask"], distance], 1))
    return torch.cat(batches)


def squared_error(predicted: Tensor, true: Tensor) -> Tensor:
    return (predicted - true).square().mean()


def statistics(predicted: Tensor, true: Tensor) -> Tensor:
    """Wasserstein distances between the two's values, and between their steps over several lengths, wherever those lie."""

    def spreads(image: Tensor) -> list[Tensor]:
        steps = [image[..., ::n, ::n].diff(dim=axis) for n in [1, 3, 9] for axis in [-1, -2]]
        return [one.flatten().sort().values for one in [image[..., ::2, ::2], *steps]]

    return torch.stack([(a - b).abs().mean() for a, b in zip(spreads(predicted), spreads(true), strict=True)]).sum()


def loss_on(batch: Tensor, network: Callable[[Tensor], Tensor], loss: Loss) -> Tensor:
    # Overhang applies the mask to a model of one channel.
    height, mask, distance = batch.split(1, 1)
    return loss((mask * network(height))[INSIDE], distance[INSIDE])


def train(data: Tensor, loss: Loss, steps: int) -> Rock:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Rock().to(device)
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for step in range(steps):
        batch = data[torch.randint(len(data), [BATCH])].rot90(step, (2, 3)).to(device)
        optimiser.zero_grad()
        loss_on(batch, network, loss).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return network.cpu().eval()


def judge(survey: Path, models: list[Path], folder: Path, width: int) -> dict[str, dict[str, float]]:
    """Draws the survey's `cliff` view, and measures nine squares of 400 m that tile the ground around it."""
    procedural = overhang.Planet(survey, settings={"plants.enabled": False, "clouds.enabled": False})
    lat, lon = procedural.target("cliff")
    planets = {"nothing": procedural.with_settings({"displacement.strength": 0}), "procedural": procedural}
    for model in models:
        area = {"file": model, "spacing_m": SPACING_M, "at": (lat, lon), "width_m": 2000}
        planets[model.stem] = procedural.with_settings({"displacement.model": area})
    steps = np.degrees(np.arange(-1, 2) * 400 / procedural.radius_m)
    places = [(lat + north, lon + east / np.cos(np.radians(lat))) for north in steps for east in steps]
    figures = {}
    for name, planet in planets.items():
        Image.fromarray(planet.render("cliff", (width, width * 3 // 4))).save(folder / f"{name}.png")
        squares = [planet.measure(place, 400, SPACING_M) for place in places]
        steep_m2 = [square["steep_area_m2"] for square in squares]
        figures[name] = {
            "overhang_share": float(np.average([one["overhang_share"] for one in squares], weights=steep_m2)),
            "rms_displacement_m": float(np.average([one["rms_displacement_m"] for one in squares], weights=steep_m2)),
            "folded_triangles": sum(square["folded_triangles"] for square in squares),
        }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("survey", type=Path, help="a scene with an elevation file")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--patches", type=int, default=256, help="from each planet")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--width", type=int, default=640, help="of the pictures")
    arguments = parser.parse_args()
    # So that a wrong path is found before the training, and no earlier model is lost.
    overhang.Planet(arguments.survey)
    arguments.output.mkdir(parents=True)
    torch.manual_seed(0)
    start = time.monotonic()

    data = torch.cat([patches(seed, arguments.patches) for seed in TRAINING_SEEDS])
    held_out = patches(HELD_OUT_SEED, arguments.patches)
    errors_m = {"nothing": loss_on(held_out, torch.zeros_like, squared_error).sqrt().item()}
    models = []
    for loss in [squared_error, statistics]:
        print(f"training for {loss.__name__}", flush=True)
        network = train(data, loss, arguments.steps)
        with torch.no_grad():
            errors_m[loss.__name__] = loss_on(held_out, network, squared_error).sqrt().item()
        models.append(arguments.output / f"{loss.__name__}.onnx")
        tile, names = torch.zeros(1, 1, TILE, TILE), {"input_names": ["height"], "output_names": ["displacement"]}
        torch.onnx.export(network, (tile,), models[-1], **names, verbose=False)

    survey = judge(arguments.survey, models, arguments.output, arguments.width)
    figures = {"held_out_error_m": errors_m, "survey": survey, "seconds": round(time.monotonic() - start)}
    (arguments.output / "figures.json").write_text(json.dumps(figures, indent=2))
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
