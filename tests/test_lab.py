import json

import pytest
from support import KIT, RIGHT, baselings, write


def lab(work, out):
    baselings("lab", work, "--out", out)
    return json.loads((out / "results.json").read_text("utf-8"))["experiments"], (out / "index.html").read_text("utf-8")


def test_the_whole_lab(tmp_path):
    experiments, page = lab(KIT / "solutions", tmp_path)
    data = {key: experiment["data"] for key, experiment in experiments.items()}
    assert page.count('src="data:image/png') == page.count("src=") == len(data) == 12

    shares = {label: numbers["share"] for label, numbers in data["cloud"].items()}
    assert shares == pytest.approx(dict.fromkeys(shares, 1) | {"batch mean": 0.5, "Q(s, a)": 0}, abs=1e-4)
    assert data["shrinkage"]["shares"]["batch mean"] == pytest.approx([1 / 2, 2 / 3, 3 / 4, 4 / 5, 5 / 6])
    assert round(data["baseline_value"]["variances"][0]) == 1385
    assert data["fast_critic"]["shares"] == pytest.approx([1, 0.75, 0.5, 0.25, 0], abs=1e-4)
    assert data["whole_return"]["biases"][-1] < 1e-4 < data["whole_return"]["biases"][0]
    ratio, low, high = data["speed_in_batches"]["speed_up"]["constant baseline"]
    assert low < ratio < high
    assert f"{ratio:.2f} times as fast" in page


def test_an_experiment_says_what_it_waits_for(tmp_path):
    experiments, page = lab(write(tmp_path / "work", {"a.py": RIGHT["actor_loss"]}), tmp_path / "out")
    assert [key for key, experiment in experiments.items() if "data" in experiment] == ["baseline_value"]
    assert "waits for reinforce_with_baseline, leave_one_out_advantages" in page
