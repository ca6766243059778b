#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks the TIFF reader and writer against tifffile. The argument names the check to run."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import tifffile


def ffmpeg(*arguments, data=b""):
    command = ["ffmpeg", "-y", "-v", "error", *arguments]
    return subprocess.run(command, input=data, capture_output=True, check=False)


def frames(*arguments, like, data=b""):
    output = ["-fps_mode", "passthrough", "-f", "rawvideo", "-"]
    done = ffmpeg(*arguments, *output, data=data)
    assert done.returncode == 0, (arguments, done.stderr)
    return np.frombuffer(done.stdout, like.dtype).reshape(-1, *like.shape[1:])


def expect(source, want, data=b""):
    got = frames("-lavfi", f"decode={source}", like=want, data=data)
    assert np.array_equal(got, want), (source, got.shape, want.shape)


def refused(source, words):
    done = ffmpeg("-lavfi", f"decode={source}", "-f", "null", "-")
    assert done.returncode > 0 and words.encode() in done.stderr, (source, done.stderr)


def times(source):
    done = ffmpeg("-lavfi", f"decode={source},centroid=stats_file=-", "-f", "null", "-")
    return [float(row.split(b",")[1]) for row in done.stdout.splitlines()[1:]]


def seconds(source):
    graph = f"decode={source},centroid=0:summary_file=-"
    done = ffmpeg("-lavfi", graph, "-f", "null", "-")
    return done.stdout.decode().splitlines()[1].split(",")[5]


def noise(*shape, dtype="u2"):
    return np.random.default_rng(1).integers(0, 250, shape).astype(dtype)


def write(name, array, **layout):
    tifffile.imwrite(name, array, **{"photometric": "minisblack", **layout})


def random_samples(rng, dtype, shape):
    if dtype.kind == "f":
        return (rng.normal(size=shape) * 10.0 ** rng.integers(-6, 4)).astype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def random_stacks():
    rng = np.random.default_rng(26)
    types = ["?", "u1", "u2", "u4", "i1", "i2", "i4", "f2", "f4", "f8"]
    for dtype in map(np.dtype, types * 12):
        is_for_imagej = dtype.str[1:] in ("u1", "u2", "f4")
        style = rng.choice(["ome", "shape", "imagej" if is_for_imagej else "shape"])
        if dtype == "f2":  # OME has no such type
            style = "shape"
        axes = "TZC" if style == "imagej" else "".join(rng.permutation(list("TZC")))
        sizes = rng.integers(1, 4, 3)
        array = random_samples(rng, dtype, (*sizes, *rng.integers(5, 40, 2)))
        layout = {
            "byteorder": rng.choice(["<", ">"]),
            "compression": rng.choice([None, "lzw", "zlib", "packbits", "zstd"]),
            "metadata": {"axes": axes + "YX"},
            "imagej": style == "imagej",
            "ome": style == "ome",
            "bigtiff": style != "imagej" and rng.random() < 0.3,
        }
        if rng.random() < 0.4:
            layout["tile"] = (16, 32)
        else:
            layout["rowsperstrip"] = int(rng.integers(1, 50))
        if layout["compression"] in ("lzw", "zlib") and dtype.kind in "iu":
            layout["predictor"] = rng.random() < 0.5
        write("a.tif", array, **layout)

        held = {"?": "u1", "B": "u1", "H": "u2"}.get(dtype.char, "f4")
        z, c = (int(rng.integers(sizes[axes.index(axis)])) for axis in "ZC")
        chosen = array[tuple({"Z": z, "C": c}.get(axis, slice(None)) for axis in axes)]
        print("#", dtype, array.shape, layout)
        expect(f"a.tif:slice={z + 1}:channel={c + 1}", chosen.astype(held))
        expect("a.tif:channel=all", array.reshape(-1, *array.shape[3:]).astype(held))


def one_answer():
    gray, colour = noise(1, 20, 37, dtype="u1"), noise(1, 20, 37, 3)
    planes = {"photometric": "rgb", "planarconfig": "separate"}
    cases = [
        (gray[0], {"photometric": "palette", "colormap": noise(3, 256) * 257}, gray),
        (gray[0], {"photometric": "miniswhite"}, gray),
        (gray[0] % 16, {"bitspersample": 4}, gray % 16),
        (colour[0], {"photometric": "rgb", "tile": (16, 16)}, colour),
        (colour[0].transpose(2, 0, 1), planes, colour),
        (gray[0].astype("i2") - 99, {}, gray.astype("f4") - 99),
    ]
    turns = [np.fliplr, lambda a: np.rot90(a, 2), np.flipud, np.transpose]
    turns += [lambda a: np.rot90(a, -1), lambda a: np.rot90(a, 2).T, np.rot90]
    for tag, turn in enumerate(turns, 2):
        cases.append(
            (gray[0], {"extratags": [(274, "H", 1, tag)]}, turn(gray[0])[None])
        )
    for page, layout, want in cases:
        write("1.tif", page, **layout)
        data = Path("1.tif").read_bytes()
        for name in ("1.tif", "%d.tif", "-"):
            expect(name, want, data)
            got = frames("-i", name, like=want, data=data)
            assert np.array_equal(got, want), (name, layout)


def jpeg():
    y, x = np.mgrid[:48, :64]
    picture = np.dstack([4 * x, 5 * y, x + y]).astype("u1")
    write("a.tif", picture, photometric="rgb", compression="jpeg")
    want = tifffile.imread("a.tif")[None]
    got = frames("-lavfi", "decode=a.tif", like=want)
    assert np.abs(got.astype(int) - want).max() <= 2
    data = Path("a.tif").read_bytes()
    Path("a.tif").write_bytes(data[:-100] + b"\xff\xd9" + data[-98:])
    refused("a.tif", "damaged")


def axes_must_be_chosen():
    array = noise(4, 3, 2, 8, 9)
    write("a.tif", array, imagej=True, metadata={"axes": "TZCYX"})
    refused("a.tif", "2 channels, 3 slices, 4 time points. Choose a channel")
    refused("a.tif:channel=2", "Choose a slice")
    refused("a.tif:channel=3:slice=1", "from 1 to 2")
    expect("a.tif:channel=2:slice=all", array[:, :, 1].reshape(-1, 8, 9))
    expect("a.tif:channel=2:slice=3:start=0.08", array[2:, 2, 1])
    write("slices.tif", array[0, :, 0], imagej=True, metadata={"axes": "ZYX"})
    expect("slices.tif", array[0, :, 0])
    write("samples.tif", array[:, 0], planarconfig="separate", metadata=None)
    refused("samples.tif", "2 channels")
    expect("samples.tif:channel=2", array[:, 0, 1])
    with tifffile.TiffWriter("b.ome.tif") as tiff:
        for part in (array[:, 0, 0], array[:, 1, 1, :5]):
            tiff.write(part, photometric="minisblack", metadata={"axes": "TYX"})
    refused("b.ome.tif", "2 positions")
    expect("b.ome.tif:position=2", array[:, 1, 1, :5])


def frame_intervals():
    array = noise(3, 2, 8, 9)
    imagej = {"axes": "TCYX", "finterval": 1.5, "tunit": "min"}
    ome = {"axes": "TCYX", "TimeIncrement": 250, "TimeIncrementUnit": "µs"}
    write("a.tif", array, imagej=True, metadata=imagej)
    write("b.ome.tif", array, metadata=ome)
    assert times("a.tif:channel=1") == [0, 90, 180]
    assert times("b.ome.tif:channel=2") == [0, 0.00025, 0.0005]
    assert times("a.tif:channel=1:rate=2") == [0, 0.5, 1]

    # A stated interval counts even if it is the one that would be assumed.
    for n, interval in enumerate(({"finterval": 0.04}, {})):
        for page in range(3):
            write(f"{n}_{page}.tif", array[page, 0], imagej=True, metadata=interval)
        assert seconds(f"{n}_%d.tif") == ("0.080000" if interval else "")


def stacks_with_one_directory():
    array = noise(5, 2, 8, 9)
    for order in "<>":
        layout = {"imagej": True, "truncate": True, "byteorder": order}
        write("a.tif", array, metadata={"axes": "TCYX"}, **layout)
        expect("a.tif:channel=2", array[:, 1])
    write("a.stk", array[0, 0], metadata=None, extratags=[(33629, "2I", 10, [1] * 20)])
    with Path("a.stk").open("ab") as file:
        file.write(array.tobytes()[array[0, 0].nbytes :])
    expect("a.stk", array.reshape(10, 8, 9))


def plain_pages_on_many_threads():
    """Those of an uncompressed stack are read by the decoders, and others by the demuxer."""
    for dtype in ("u1", "<u2", ">u2", "<f4", ">f4"):
        array = random_samples(
            np.random.default_rng(29), np.dtype(dtype[-2:]), (70, 21, 33)
        )
        Path("run").mkdir(exist_ok=True)
        for i, part in enumerate(np.split(array, [20, 45])):
            with tifffile.TiffWriter(
                f"run/{i}.tif", byteorder=dtype[:-2] or "<"
            ) as file:
                for number, page in enumerate(part):
                    compression = "zlib" if number % 7 == 3 else None
                    file.write(
                        page,
                        rowsperstrip=1 + number,
                        compression=compression,
                        metadata=None,
                    )
        expect("run:jobs=4", array)


def thumbnails():
    array = noise(3, 8, 12)
    with tifffile.TiffWriter("a.tif") as tiff:
        for page in array:
            tiff.write(page[::4, ::4], subfiletype=1, metadata=None)
            tiff.write(page, metadata=None)
    expect("a.tif", array)


def ome_xml(own, body):
    schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06"
    return f'<?xml version="1.0"?><OME xmlns="{schema}" UUID="{own}">{body}</OME>'


def ome_in_several_files():
    """The names are not in the order of time, and only the first file has the description."""
    array, names = noise(3, 2, 2, 8, 9), ["b.tif", "c.tif", "a.tif"]
    planes = "".join(
        f'<TiffData FirstT="{2 * part + t}" FirstC="{c}" IFD="{2 * t + c}">'
        f'<UUID FileName="{names[part]}">id{part}</UUID></TiffData>'
        for part, t, c in itertools.product(range(3), range(2), range(2))
    )
    pixels = '<Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="1" SizeT="9">'
    whole = f"{pixels}{planes}</Pixels></Image>"
    for part, name in enumerate(names):
        body = '<BinaryOnly MetadataFile="b.tif"/>' if part else whole
        write(name, array[part], metadata=None, description=ome_xml(f"id{part}", body))
    for source in (*names, "*.tif", "."):
        expect(f"{source}:channel=2", array[:, :, 1].reshape(6, 8, 9))
    Path("c.tif").unlink()
    refused("b.tif:channel=1", "'c.tif', which cannot be opened")
    write("d.tif", array[0], metadata=None, description=ome_xml("id", pixels))
    refused("d.tif", "OME description cannot be read")
    expect("d.tif:position=all", array[0].reshape(4, 8, 9))


def a_long_stack():
    """It has more pages than the reader passes before it opens the file afresh."""
    array = noise(9000, 2, 5)
    write("a.tif", array, metadata=None)
    expect("a.tif", array)
    with tifffile.TiffFile("a.tif") as tiff:
        start, last = tiff.pages[10].offset, tiff.pages[8999]
        link = last.offset + 2 + 12 * len(last.tags)
    with Path("a.tif").open("r+b") as file:
        file.seek(link)
        file.write(start.to_bytes(4, "little"))
    refused("a.tif", "damaged")


def an_impossible_size():
    write("a.tif", noise(8, 9), metadata=None)
    with tifffile.TiffFile("a.tif", mode="r+") as tiff:
        tiff.pages[0].tags["ImageWidth"].overwrite(2_000_000_000, dtype="I")
    refused("a.tif", "a size that no frame holds")


def labels():
    zones = np.repeat([[0, 7, 40000]], 4, 1).repeat(8, 0)
    graph = "color=white:s=12x8:d=0.04,format=gray,centroid=regions=a.tif:stats_file=-"
    for dtype in ("i4", "u4", "f4"):
        write("a.tif", zones.astype(dtype))
        rows = ffmpeg("-lavfi", graph, "-f", "null", "-").stdout.splitlines()[1:]
        assert [row.split(b",")[-1] for row in rows] == [b"7", b"40000"], rows
    write("a.tif", (2 * zones).astype("i4"))
    assert b"has the label 80000" in ffmpeg("-lavfi", graph, "-f", "null", "-").stderr


def written_stacks():
    for name, array in (
        ("gray", noise(5, 7, 9, dtype="u1")),
        ("gray12le", noise(5, 7, 9) * 16),
        ("grayf32le", noise(5, 7, 9, dtype="f4") - 99.5),
        ("rgb24", noise(5, 7, 9, 3, dtype="u1")),
    ):
        raw = f"-f rawvideo -pixel_format {name} -video_size 9x7 -framerate 30 -i -"
        assert ffmpeg(*raw.split(), "a.tif", data=array.tobytes()).returncode == 0
        with tifffile.TiffFile("a.tif") as tiff:
            assert np.array_equal(tiff.asarray(), array), name
            assert np.array_equal([page.asarray() for page in tiff.pages], array), name
            assert abs(30 * tiff.imagej_metadata["finterval"] - 1) < 1e-9
        expect("a.tif", array)
    # A rate that was only assumed must not come out as one that was measured.
    write("untimed.tif", noise(5, 7, 9), metadata=None)
    assert ffmpeg("-i", "untimed.tif", "a.tif").returncode == 0
    with tifffile.TiffFile("a.tif") as tiff:
        assert "finterval" not in tiff.imagej_metadata


if __name__ == "__main__":
    globals()[sys.argv[1]]()
