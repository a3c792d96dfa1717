"""Compile gensim's own release for this Python: a build backend (PEP 517).

gensim 4.4.0 has no wheel past Python 3.13, and the C in its source package is too old to compile
(https://github.com/piskvorky/gensim/issues/3640). Its wheels hold newer C, which is compiled here unchanged.
Delete this folder once a release has wheels for our Python.
"""

import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
from setuptools import Extension, setup

_RELEASE = "gensim==4.4.0 --hash=sha256:9033b18920b7774e68eafacdbd87252ffa29382ec465ddb88bd036e00fc86365"
# Only its sources are used, so one wheel serves every platform.
_WHEEL = "--python-version=3.13", "--platform=manylinux_2_28_x86_64", "--only-binary=:all:", "--no-deps"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    project, target = Path("pyproject.toml").resolve(), Path(wheel_directory).resolve()
    with TemporaryDirectory() as folder, chdir(folder):
        _unpack_release()
        shutil.copy(project, folder)
        sources = [path for pattern in ("*.c", "*.cpp") for path in Path("gensim").rglob(pattern)]
        setup(
            ext_modules=list(map(_extension, sources)),
            script_args=["build_ext", f"--parallel={os.process_cpu_count()}", "bdist_wheel"],
        )
        (wheel,) = Path("dist").iterdir()
        return Path(shutil.copy(wheel, target)).name


def _unpack_release() -> None:
    Path("release.txt").write_text(_RELEASE, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "pip", "download", *_WHEEL, "-r", "release.txt"], check=True)
    (wheel,) = Path().glob("*.whl")
    with ZipFile(wheel) as archive:
        archive.extractall(members=[name for name in archive.namelist() if not name.endswith(".so")])


def _extension(source: Path) -> Extension:
    name = ".".join(source.with_suffix("").parts)
    return Extension(name, [source], include_dirs=[np.get_include()], extra_compile_args=["-g0"])
