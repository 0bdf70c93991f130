"""Times training patches from Python and from the command line, and a model over 4 km at 1 m.

python benches/training.py target/release/overhang [rock.onnx]
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial

import overhang

SIZE = 128
SEED = 11


def seconds(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def python_patches(count: int, seed: int) -> None:
    for _ in overhang.TrainingPatches(overhang.Planet("canyon", seed=seed), count, SIZE):
        pass


def program_patches(program: str, count: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = f"bake canyon --seed {seed} --size {SIZE} --count {count} -o".split()
        subprocess.run([program, *options, folder], check=True, stderr=subprocess.DEVNULL)


def time_patches(name: str, patches: Callable[[int, int], None], count: int) -> None:
    # The first fills the driver's shader cache.
    patches(1, SEED + 1)
    rate = count / seconds(lambda: patches(count, SEED + 2))
    print(f"{name}: {rate:.1f} patches of {SIZE} x {SIZE} a second, with the search for walls")


def time_model(file: str) -> None:
    planet = overhang.Planet("canyon", seed=SEED)
    settings = {"displacement.model": {"file": file, "at": planet.target("cliff"), "width_m": 4000}}
    with tempfile.TemporaryDirectory() as os.environ["OVERHANG_CACHE_DIR"]:
        first, cached = (seconds(lambda: planet.with_settings(settings)) for _ in range(2))
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"model over 4 km: {first:.1f} s, {cached:.1f} s from the cache; the process's peak is {peak_mib:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("model", nargs="?")
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    print(overhang.adapter())
    if arguments.model:
        time_model(arguments.model)
    time_patches("Python", python_patches, arguments.count)
    time_patches("command line", partial(program_patches, arguments.program), arguments.count)


if __name__ == "__main__":
    main()
