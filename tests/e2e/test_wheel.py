import os
import subprocess
import sys
from pathlib import Path

from scripts.demo import BASE_BRANCH, build_sample

CHECKOUT = Path(__file__).parents[2]


def test_a_built_wheel_works_outside_the_checkout(tmp_path):
    def run(*command, **env):
        done = subprocess.run(command, cwd=tmp_path, env={**os.environ, **env}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    site = tmp_path / "site"
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    (wheel,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", site, wheel)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "bot", "checks"}

    where = "from bot.domain.resources import bundled; print(bundled('templates'), bundled('config'), sep='\\n')"
    folders = run(sys.executable, "-c", where, PYTHONPATH=str(site)).splitlines()
    assert [Path(folder).parent for folder in folders] == [site / "bot"] * 2

    build_sample(tmp_path / "sample")
    review = ("review", "--repo", "sample", "--base", BASE_BRANCH, "--format", "markdown")
    assert "dead-ternary" in run(site / "bin" / "opbot", *review, PYTHONPATH=str(site))
