import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(tmp_path):
    package = tmp_path / "scrapy_treewrapper"
    shutil.copytree(ROOT / package.name, package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "example_project" / "shop", tmp_path / "shop")  # A package that must stay out.
    files = {file.relative_to(tmp_path).as_posix() for file in package.rglob("*") if file.is_file()}

    # As for a release, the wheel is built from the source archive.
    build = subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation"], cwd=tmp_path, capture_output=True, text=True
    )
    assert build.returncode == 0, build.stdout + build.stderr

    [path] = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(path) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        [entry_points] = (wheel.read(name) for name in wheel.namelist() if name.endswith("entry_points.txt"))
    assert packed == files
    assert "scrapy_treewrapper/py.typed" in packed
    assert b"treewrapper = scrapy_treewrapper.commands:Command" in entry_points
