import tempfile

import pyarrow.parquet as pq

import unseen
from tests.support.pages import ROOT

# One script does it all, as Ray takes longer to start than to do this.
SCRIPT = f"""
import runpy, ray, unseen

ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=200 << 20)
assert ray.util.get_node_ip_address() == "127.0.0.1"
main = runpy.run_path({str(ROOT / "examples" / "ray_data.py")!r})["main"]
main(["out", "--count=250", "--per-task=100", "--seed=7"], standalone_mode=False)

(item,) = unseen.generate("rulebook", 40, seed=1)
def grade(row):
    return dict(row, verdict=unseen.verify(row["item"], unseen.solve(row["item"]).text))
assert ray.data.from_items([dict(item=item)]).map(grade).take_all() == [grade(dict(item=item))]
ray.shutdown()
"""

OFF_THE_NETWORK = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On Linux too, this keeps Ray on loopback, and from seeking its address by way of 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


def test_the_example_on_a_local_ray(inside, tmp_path):
    (tmp_path / "run.py").write_text(SCRIPT)
    # Without this file in its home, Ray asks cloud metadata services where it is, even with usage
    # statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    # The paths of Ray's sockets would be too long under tmp_path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
        run = inside(".tools/ray", HOME=str(tmp_path), RAY_TMPDIR=short, **OFF_THE_NETWORK)
        assert "250 items, 250 distinct, 250 solved\n" in run("python run.py")

    rows = pq.read_table(tmp_path / "out").to_pylist()
    shares = [("7/0", 100), ("7/100", 100), ("7/200", 50)]
    items = {item for seed, count in shares for item in unseen.generate("game24", 5, count, seed)}
    assert {unseen.load(row["puzzle"], row["instance"]) for row in rows} == items
