# SPDX-License-Identifier: LGPL-2.1-or-later
"""PyTorch's and CuPy's arrays on a GPU, and the order of streams."""

import numpy
import pytest
from numpy.testing import assert_array_equal

import lavfi_vision as lv

DELAY = 200_000_000  # cycles, for which a stream is kept busy


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


def test_a_stack_on_the_gpu(torch):
    stack = torch.randint(0, 256, (500, 40, 64), dtype=torch.uint8, device="cuda")
    for part in (stack, stack[::2, 1:, 3:], stack[:, :33, :47].contiguous()):
        dilated = torch.nn.functional.max_pool2d(part.float(), 3, 1, 1)
        rows = lv.measure(part, "dilate=3,centroid=250")
        assert rows["area"].tolist() == (dilated > 250).sum((1, 2)).tolist()


def test_pytorch_in_and_out(torch, squares):
    tensor = torch.from_numpy(squares[3]).cuda()[1:, 3:]
    frame = lv.Graph("centroid")(tensor)
    assert frame.objects[["x", "y"]].item() == (13, 19)
    assert torch.from_dlpack(frame).data_ptr() == tensor.data_ptr()
    out = torch.from_dlpack(lv.Graph("dilate=3")(tensor))
    want = torch.nn.functional.max_pool2d(tensor[None].float(), 3, 1, 1)[0]
    assert out.is_cuda and torch.equal(out.float(), want)


@pytest.mark.parametrize(
    ("shape", "dtype"), [((99, 77), "u2"), ((99, 77), "f4"), ((99, 77, 4), "u1")]
)
def test_cupy_gives_the_bytes_of_numpy(cupy, shape, dtype):
    array = numpy.random.default_rng(2).integers(0, 256, shape).astype(dtype)
    text = "gaussian=2,erode=5:shape=disk"
    want = numpy.from_dlpack(lv.Graph(text)(array[1:, 1:]))
    frame = lv.Graph(text)(cupy.asarray(array)[1:, 1:])
    assert_array_equal(cupy.from_dlpack(frame).get(), want)
    assert_array_equal(numpy.asarray(frame), want)
    frame = lv.Graph(text, device="cpu")(cupy.asarray(array)[1:, 1:])
    assert_array_equal(numpy.from_dlpack(frame), want)


@pytest.mark.parametrize("device", ["cuda", "cpu"])
@pytest.mark.parametrize("in_planes", [False, True])
@pytest.mark.parametrize("channels_first", [False, True])
def test_colour_keeps_its_shape(torch, device, in_planes, channels_first):
    planes = torch.randint(0, 256, (4, 3, 41, 67), dtype=torch.uint8, device="cuda")
    want = torch.nn.functional.max_pool2d(planes.float(), 3, 1, 1)
    red, green, blue = planes.long().unbind(1)
    gray = (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15
    if not in_planes:
        planes = planes.contiguous(memory_format=torch.channels_last)
    if not channels_first:
        planes, want = planes.permute(0, 2, 3, 1), want.permute(0, 2, 3, 1)
    out = torch.from_dlpack(lv.Graph("dilate=3", device=device)(planes[1]))
    assert torch.equal(out.cuda().float(), want[1])
    rows = lv.measure(planes, "centroid=200", device=device)
    assert rows["area"].tolist() == (gray > 200).sum((1, 2)).tolist()


@pytest.mark.parametrize("channels_first", [False, True])
def test_deep_colour(cupy, channels_first):
    array = numpy.random.default_rng(3).integers(0, 65536, (40, 50, 3), "u2")
    given = array.transpose(2, 0, 1).copy() if channels_first else array
    frame = lv.Graph("gaussian=1")(cupy.asarray(given))
    want = numpy.asarray(lv.Graph("gaussian=1")(array))
    assert_array_equal(numpy.dstack([numpy.asarray(c) for c in frame.components]), want)


@pytest.mark.parametrize("dtype", ["u1", "bool", "i4", "f2", "f8"])
def test_other_types_and_strides_are_copied_on_the_gpu(torch, cupy, squares, dtype):
    picture = squares[0].astype(dtype)
    for array in torch.from_numpy(picture).cuda(), cupy.asarray(picture):
        frame = lv.Graph("centroid=100")(array.T)
        assert frame.objects[["x", "y", "area"]].item() == (20, 10, 81)
        assert torch.from_dlpack(frame).is_cuda


def test_a_batch_with_a_second_input(torch, squares):
    stack = torch.from_numpy(squares).cuda()
    for second in stack // 2, squares // 2:
        frames = lv.Graph("blobs=intensity=1").batch(stack > 0, second)
        got = [frame.objects[["x", "mean"]].item() for frame in frames]
        assert got == [(x, 100) for x in range(10, 70, 2)]


def test_refusals(torch):
    with pytest.raises(lv.Error, match="Put convert_cuda=gray16"):
        lv.Graph("centroid")(torch.zeros((8, 8, 3), dtype=torch.uint16, device="cuda"))
    with pytest.raises(TypeError, match="dtype: .* complex64"):
        lv.Graph("null")(torch.zeros((8, 8), dtype=torch.complex64, device="cuda"))
    gray = torch.zeros((8, 8), dtype=torch.uint8, device="cuda")
    with pytest.raises(lv.Error, match="hflip has no twin"):
        lv.Graph("hflip")(gray)
    gray[2, 1] = 255
    assert lv.Graph("download_cuda,hflip,centroid")(gray).objects["x"].item() == 6


@pytest.mark.parametrize("names_stream", [False, True])
def test_filters_wait_for_the_array_and_readers_for_the_filters(torch, names_stream):
    writer, reader = torch.cuda.Stream(), torch.cuda.Stream()
    graph = lv.Graph("dilate=3", stream=writer.cuda_stream if names_stream else None)
    tensor = torch.zeros((512, 512), dtype=torch.uint8, device="cuda")
    torch.cuda.synchronize()
    for level in range(1, 5):
        with torch.cuda.stream(writer):
            torch.cuda._sleep(DELAY)
            frame = graph(tensor.fill_(level))
            tensor.fill_(99)
        with torch.cuda.stream(reader):
            assert (torch.from_dlpack(frame) == level).all().item()


@pytest.mark.parametrize("on_default", [False, True])
def test_memory_is_not_used_again_while_it_is_read(torch, on_default):
    own = torch.cuda.Stream()
    reader = torch.cuda.default_stream() if on_default else torch.cuda.Stream()
    graph = lv.Graph("dilate=3", stream=own.cuda_stream)
    levels = [torch.full((512, 512), n, dtype=torch.uint8).cuda() for n in range(5)]
    copies = torch.zeros((5, 512, 512), dtype=torch.uint8).cuda()
    torch.cuda.synchronize()
    for level, copy in zip(levels, copies):
        with torch.cuda.stream(own):
            frame = graph(level)
        with torch.cuda.stream(reader):
            picture = torch.from_dlpack(frame)
            torch.cuda._sleep(DELAY)
            copy.copy_(picture)
        del frame, picture
    torch.cuda.synchronize()
    assert torch.equal(copies, torch.stack(levels))


def test_a_stream_may_end_before_its_picture(cupy):
    graph = lv.Graph("dilate=3")
    with cupy.cuda.Stream(non_blocking=True):
        picture = cupy.from_dlpack(graph(cupy.full((64, 64), 7, "u1")))
    assert picture.sum() == 7 * 64 * 64
    del picture
    assert cupy.from_dlpack(graph(cupy.ones((64, 64), "u1"))).sum() == 64 * 64


def test_a_file_into_pytorch(torch, video, squares):
    frames = lv.frames(video, "binarize=100", device=torch.device("cuda:0"))
    got = torch.stack([torch.from_dlpack(frame) for frame in frames])
    assert got.is_cuda
    assert_array_equal(got.cpu().numpy(), (squares > 100) * 255)


def test_no_gpu_memory_is_lost(torch, video):
    tensor = torch.zeros((2160, 3840), dtype=torch.uint8, device="cuda")
    free = []
    for _ in range(6):
        torch.from_dlpack(lv.Graph("gaussian=9")(tensor))
        lv.measure(video, "gaussian,blobs", device="cuda")
        free.append(torch.cuda.mem_get_info()[0])
    assert free[-1] >= free[1] - (4 << 20)


def test_a_buffer_may_be_reused_behind_a_filter_that_keeps_frames(torch, squares):
    def reused():
        buffer = torch.empty(squares.shape[1:], dtype=torch.uint8, device="cuda")
        for picture in squares[:5]:
            yield buffer.copy_(torch.from_numpy(picture))

    assert lv.measure(reused(), "fps=1,centroid")["x"].tolist() == [10, 12, 14, 16, 18]


def test_rows_that_run_upwards(torch, cupy, squares):
    frame = lv.Graph("centroid")(cupy.asarray(squares[0])[::-1])
    assert frame.objects[["x", "y"]].item() == (10, 27)
    assert_array_equal(torch.from_dlpack(frame).cpu().numpy(), squares[0, ::-1])
    frame = lv.Graph("download_cuda,vflip")(cupy.asarray(squares[0]))
    assert_array_equal(torch.from_dlpack(frame).numpy(), squares[0, ::-1])
