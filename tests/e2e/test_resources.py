"""resources and resource, on objects whose every value is known."""
import csv
import json
import struct
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, ask, built, capture, glspy, read_picture


@pytest.fixture(scope="module")
def holdings(headless, tmp_path_factory):
    return capture(3, built("probes", "holdings"), path=tmp_path_factory.mktemp("captures") / "holdings.glspy")


def pattern(seed, *shape):
    return ((numpy.arange(numpy.prod(shape)) * 7 + seed) % 256).astype(numpy.uint8).reshape(shape)


def export(path, *lines, env=None):
    """Runs `resource` for each line, in one replay."""
    script = "".join(f"resource all {line}\n" for line in lines)
    return json.loads(glspy("step", "--json", path, input=script, env=env).stdout)["steps"][1:]


def raw(path):
    return Path(path).read_bytes()


def read_exr(path):
    """The channels of an uncompressed file, by their names."""
    data, attributes = raw(path), {}
    assert data[:8] == bytes.fromhex("762f310102000000")
    rest = data[8:]
    while rest[0]:
        name, _, rest = rest.split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        attributes[name], rest = rest[4:4 + size], rest[4 + size:]
    height = struct.unpack("<4i", attributes[b"dataWindow"])[3] + 1
    rows = [data[start + 8:][:int.from_bytes(data[start + 4:start + 8], "little")]
            for start in struct.unpack_from(f"<{height}Q", rest, 1)]
    entries = list(struct.iter_unpack("<cxi12x", attributes[b"channels"][:-1]))
    words = numpy.frombuffer(b"".join(rows), "<u4").reshape(height, len(entries), -1)
    return {name.decode(): words[:, i].view("<f4" if kind == 2 else "<u4") for i, (name, kind) in enumerate(entries)}


def test_every_object_is_listed_with_its_size(holdings):
    answer = ask("resources", holdings)
    listed = {each["label"]: each for each in answer["resources"]}
    sizes = {"layers": (4 * 2 + 2) * 3 * 4, "sky": 6 * 16 * 3, "odd": 64, "integers": 32, "blocks": 16, "mask": 4,
             "skies": 12 * 16, "window": 0, "samples": 64 * 64 * 16, "half": 64 * 64 * 8, "depth": 64 * 64 * 4,
             "words": 32, 'corners, "all"': 48, "indices": 12}
    assert {label: each["bytes"] for label, each in listed.items()} == sizes
    assert answer["total_bytes"] == sum(sizes.values())
    assert [(each["level"], each["width"], each["layers"], each["bytes"]) for each in listed["layers"]["levels"]] == [
        (0, 4, 3, 96), (1, 2, 3, 24)]
    assert [each["face"] for each in listed["sky"]["levels"]] == ["+x", "-x", "+y", "-y", "+z", "-z"]
    assert listed["window"]["memory_of"]["id"] == listed["words"]["id"]
    assert {label: (each["read_by"], each["written_by"]) for label, each in listed.items()
            if each["read_by"] or each["written_by"]} == {
        "layers": ([1], []), "samples": ([], [2]), "half": ([], [0]), "depth": ([0], [0]),
        'corners, "all"': ([0, 1, 2], []), "indices": ([0, 1, 2], [])}
    assert [(each["role"], each["reads"]) for each in listed["depth"]["uses"] if each["aspect"] == "stencil"] == [
        ("clear", False), ("target", False), ("invalidate", False)]
    assert "GL_RGBA8 4x2x3, 2 levels" in glspy("resources", holdings).stdout


def test_the_list_can_be_narrowed(holdings):
    def labels(*options):
        return [each["label"] for each in ask("resources", holdings, *options)["resources"]]

    assert labels("--type", "renderbuffer") == ["samples", "half", "depth"]
    assert labels("--draw", 1, "--used") == ["layers", 'corners, "all"', "indices"]


def test_a_name_that_is_given_out_again_is_another_object(holdings):
    uploads = [call["call"] for call in ask("calls", holdings, "--name", "glBufferData")["calls"]]
    answers = export(holdings, *(f"buffer:1000 --call {call} -o {call}.raw" for call in uploads))
    assert [raw(f"{call}.raw") for call in uploads] == [pattern(8, 8).tobytes(), pattern(16, 16).tobytes()]
    assert [each["resource"]["uses"][0]["calls"] for each in answers] == [[call] for call in uploads]


def test_a_view_is_counted_once():
    answer = ask("resources", capture(3, built("scenes", "texture_views")))
    owners = [each for each in answer["resources"] if "memory_of" not in each]
    assert len(owners) < len(answer["resources"]) and answer["total_bytes"] == sum(each["bytes"] for each in owners)


def test_objects_of_contexts_that_do_not_share_are_told_apart():
    path = capture(3, built("shapes", "unshared_contexts"))
    listed = ask("resources", path)["resources"]
    twins = [each for each in listed if (each["type"], each["name"]) == ("texture", 1)]
    assert len(twins) == 2
    assert twins[1]["id"] in glspy("resource", path, "texture:1", status=2).stderr
    export(path, *(f"{each['id']} -o {n}.raw" for n, each in enumerate(twins)))
    assert raw("0.raw") != raw("1.raw")


def test_levels_layers_and_faces(holdings):
    export(holdings, "layers --layer 2 -o a.png --alpha", "layers --level 1 --layer 1 -o b.raw",
           "sky --face -y --flip -o c.png", "skies --layer 1 --face +y -o d.raw", "blocks -o e.raw", "mask -o f.png",
           "sky --face 5 -o g.raw")
    assert numpy.array_equal(read_picture("a.png"), pattern(0, 3, 2, 4, 4)[2, ::-1])
    assert raw("b.raw") == pattern(1, 3, 8)[1].tobytes()
    assert numpy.array_equal(read_picture("c.png")[..., :3], pattern(3, 4, 4, 3))
    assert raw("d.raw") == pattern(6, 12, 16)[8].tobytes()
    assert raw("e.raw") == pattern(4, 16).tobytes()
    assert list(read_picture("f.png")[0, :, 0]) == list(pattern(5, 4))
    assert raw("g.raw") == pattern(5, 48).tobytes()


ODD = numpy.float32([[[0.1, -2, 1e-30, 1], [numpy.nan, 0, 0, 1]], [[numpy.inf, 4, 0, 1], [0, -numpy.inf, 0, 0.5]]])


def test_floats_and_integers_lose_nothing(holdings):
    export(holdings, "odd -o odd.npy", "odd -o odd.exr", "odd -o odd.raw", "integers -o integers.npy")
    assert numpy.load("odd.npy").tobytes() == ODD[::-1].tobytes() and numpy.load("odd.npy").shape == (2, 2, 4)
    channels = read_exr("odd.exr")
    assert list(channels) == ["A", "B", "G", "R"]
    assert numpy.dstack([channels[name] for name in "RGBA"]).tobytes() == ODD[::-1].tobytes()
    assert raw("odd.raw") == ODD.tobytes()
    assert numpy.array_equal(numpy.load("integers.npy"), pattern(3, 2, 2, 8).view("<i4")[::-1])


def test_channel_range_and_nan_views(holdings):
    marked, *_ = export(holdings, "odd --nan -o nan.png --x 0 --y 0", "odd --channel g --range -2,6 -o g.png",
                        "odd --channel g --range auto -o auto.png", "half --size 8 -o small.png")
    assert (marked["nan"], marked["infinite"], marked["at"]["value"]) == (1, 2, ["inf", 4, 0, 1])
    assert (marked["min"], marked["max"]) == ([0, -2, 0, 0.5], [0.1, 4, 1e-30, 1])
    assert read_picture("nan.png")[..., :3].tolist() == [[[0, 255, 0], [0, 0, 255]], [[4, 4, 4], [255, 0, 0]]]
    assert read_picture("g.png")[..., 0].tolist() == [[191, 0], [0, 64]]
    assert read_picture("auto.png")[..., 0].tolist() == [[255, 0], [0, 85]]
    assert read_picture("small.png").shape == (8, 8, 4)


@pytest.mark.parametrize("driver", ["llvmpipe", "bare-es3"])
def test_targets_at_each_call(holdings, driver):
    draw = ask("draws", holdings)["draws"][0]["call"]
    answers = export(holdings, f"half --call {draw - 1} -o before.npy", "half --draw 0 -o after.npy",
                     "depth --draw 0 -o depth.npy", "depth --draw 0 --aspect stencil -o stencil.exr",
                     "depth --draw 0 -o both.raw", "depth", "samples --sample 2", "samples --sample 1",
                     env=DRIVERS[driver])
    assert not numpy.load("before.npy").any()
    assert numpy.load("after.npy")[[0, 63], 5].tolist() == [[0, 0, 0, 0], [8, -0.25, 3, 1]]
    assert numpy.load("depth.npy")[[0, 63], 5, 0].tolist() == [1, pytest.approx(0.5, abs=1e-7)]
    assert read_exr("stencil.exr")["S"][[0, 63], 5].tolist() == [0, 9]
    assert numpy.fromfile("both.raw", "<u4")[[0, -1]].tolist() == [0x80000009, 0xffffff00]
    assert "notes" not in answers[2] and "invalidated is undefined" in answers[5]["notes"][0]
    assert (answers[6]["max"], answers[7]["max"]) == ([1, 0, 1, 1], [0, 0, 0, 0])
    assert not any(each["approximate"] for each in answers)


def test_buffers_are_laid_out_as_a_draw_reads_them(holdings):
    corners, indices, words, part = export(holdings, "'corners, \"all\"' -o corners.csv", "indices",
                                           "words --as uint,ubyte2,short",
                                           "words --as byte --offset 4 --stride 9 --first 1 --count 2")
    assert list(csv.reader(Path("corners.csv").read_text().splitlines()))[:3] == [
        "row offset pos.x pos.y".split(), "0 0 -1 -1".split(), "1 12 1 -1".split()]
    assert (corners["layout_from"], corners["row_count"]) == (2, 4)
    assert [row["values"] for row in indices["rows"]] == [[[n]] for n in (0, 1, 2, 2, 1, 3)]
    assert words["rows"][0]["values"] == [[4000000003], [35, 42], [49 + 56 * 256]] and words["row_count"] == 4
    assert [(row["offset"], row["values"]) for row in part["rows"]] == [(13, [[98]]), (22, [[161 - 256]])]
    tinted = ask("resource", holdings, "buffer:2", "--draw", 1)
    assert tinted["rows"][1]["values"] == [[1, -1], [0, 0.2, 0, 1]]
    assert "1    12      1 -1" in glspy("resource", holdings, "buffer:2").stdout


def test_what_cannot_be_given_is_said_with_the_reason(holdings):
    mapped = ask("calls", holdings, "--name", "glMapBufferRange")["calls"][0]["call"]
    cases = {
        "texture:99": "there is no texture, renderbuffer or buffer 'texture:99'",
        "1": "choose one of texture:1, renderbuffer:1, buffer:1",
        "": "no object is chosen",
        "layers --level 2": "no image at level 2",
        "layers --layer 3": "choose from 0 to 2",
        "layers --face +x": "not a cube map",
        "layers --sample 0": "it has no samples",
        "layers --aspect depth": "has no depth",
        "layers --x 4 --y 0": "X from 0 to 3 and Y from 0 to 1",
        "layers -o a.jpg": "end the name in .png",
        "layers -o a.exr --nan": "--nan is for a PNG",
        "layers --as vec2": "--as does not apply to a texture",
        "integers -o a.exr": "use --format npy",
        "window": "ask for buffer:1",
        "words --as double": "'double' is not a type",
        "words --stride 0": "a stride above 0",
        "words --format png": "csv",
        f"words --call {mapped}": "the buffer is mapped there",
    }
    done = glspy("step", holdings, input="".join(f"resource {line}\n" for line in cases), status=2)
    assert len(done.stderr.splitlines()) == len(cases)
    for line, words in zip(done.stderr.splitlines(), cases.values()):
        assert words in line
    assert not list(Path().iterdir())
