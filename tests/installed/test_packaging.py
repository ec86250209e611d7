import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

import unseen
from tests.support.pages import ROOT, blocks, shell

# The wheel is the optimised build. The others need only show that their sources are complete.
QUICK_BUILD = {
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}


def built(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


@pytest.fixture
def install(inside, tmp_path):
    """Installs into a clean environment, checks the demo there, and returns a way to run more."""

    def install(requirements):
        subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
        run = inside(tmp_path / "venv", **QUICK_BUILD)
        # Builds share their dependencies. Ours are built anew: cargo can't tell the copies apart.
        run("cargo clean --quiet --release -p unseen-core -p unseen-bindings", cwd=ROOT)
        run(f"pip install --quiet --no-compile {requirements}")
        assert unseen.__version__ in run("unseen --version")
        points = json.loads(run("unseen demo --json"))["points"]
        assert {point["puzzle"] for point in points} == {p.name for p in unseen.catalog()}
        return run

    return install


def test_the_wheel_is_abi3_and_holds_the_whole_package():
    wheel = built("*.whl")
    assert "-cp311-abi3-" in wheel.name
    tracked = shell("git ls-files", ROOT / "python").split()
    with ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {name for name in tracked if (ROOT / "python" / name).is_file()} <= names
    dist_info = f"unseen-{unseen.__version__}.dist-info"
    assert {name.partition("/")[0] for name in names} == {"unseen", "unseen_taskset", dist_info}
    assert f"{dist_info}/licenses/LICENSE" in names


def test_the_wheel_with_the_newest_protobuf(install, tmp_path):
    run = install(f"--upgrade protobuf '{built('*.whl')}[report]'")
    evaluate = "unseen eval --model simulated:0.1 --puzzle hanoi --levels 3 --items 2 --json"
    run(f"unseen report {json.loads(run(evaluate))['evaluation']} -o report.html")
    assert "<svg" in (tmp_path / "report.html").read_text()


def test_the_sdist_with_the_oldest_protobuf_and_grpc(install):
    run = install(f"{built('*.tar.gz')} 'protobuf==5.29.*' grpcio==1.71.2")
    assert run("python -c 'import unseen; print(*unseen.__path__)' | xargs -I{} ls {}/protos")


def test_a_git_url_and_its_missing_extras(install):
    commands = blocks("install.md", "sh", {"/path/to/clone": ROOT.as_uri().removeprefix("file://")})
    (command,) = (it.strip() for it in commands if "git+" in it)
    run = install(command.removeprefix("pip install ").replace("[report]", ""))
    # The page's own line adds the extra. A dry run shows that without a second build.
    assert "matplotlib-" in run(f"{command} --dry-run").partition("Would install")[2]
    loaded = run("python -c 'import sys, unseen.integrations.rewards; print(*sys.modules)'")
    assert not {"grpc", "google.protobuf", "numpy", "sqlalchemy"} & set(loaded.split())
    needs = {
        "report": "report 1 -o report.html",
        "postgres": "serve --db postgresql:///unseen",
        "anthropic": "eval --model anthropic:m --base-url http://127.0.0.1:1 --puzzle hanoi:3",
    }
    for extra, arguments in needs.items():
        (line,) = run(f"! ANTHROPIC_API_KEY=none unseen {arguments} 2>&1").splitlines()
        assert f'pip install ".[{extra}]"' in line
