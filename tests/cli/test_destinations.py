import json
import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from router import ConfigError, Taxonomy
from tests.support.terminal import run, started

STORED = Path(__file__).parents[1] / "stored"
COMMANDS = {
    "batch": ["batch", "rows.csv", "--out"],
    "eval": ["eval", "rows.csv", "--html"],
    "fit": ["fit", "labels.csv", "--out"],
    "learn": ["learn", "log.jsonl", "--out"],
}
WRITERS = ["batch", "eval", "fit"]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes, links and pipes")


@pytest.fixture(autouse=True)
def _inputs(_in_an_empty_folder):
    umask = os.umask(0o022)
    Path("rows.csv").write_text("text,kind\nhello,greeting\nadd a button,action\n")
    Path("labels.csv").write_text("text,label\nmy money back,refund\nwhere is it,shipping\n")
    shutil.copyfile(STORED / "traffic-1.jsonl", "log.jsonl")
    yield
    os.umask(umask)


def mode(name):
    return stat.S_IMODE(os.stat(name).st_mode)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "content", [b"notes: mine\n", b'{"line":1,"id":2,"text":"hi"}\n', b"<!doctype html>\n<title>Home</title>", b"\0\0"]
)
def test_a_file_of_another_format_is_refused(command, content):
    Path("mine").write_bytes(content)
    result = run(*COMMANDS[command], "mine")
    assert (result.exit_code, result.stdout, Path("mine").read_bytes()) == (2, "", content)
    assert "mine is not an earlier output of this command" in result.stderr


@pytest.mark.parametrize(("command", "other"), [("learn", "taxonomy-1.gz"), ("fit", "learned-1.gz")])
def test_another_commands_weights_are_refused(command, other):
    shutil.copyfile(STORED / other, "out")
    assert "--force" in run(*COMMANDS[command], "out").stderr


@pytest.mark.parametrize("command", WRITERS)
def test_force_replaces_any_file_and_a_second_run_needs_no_flag(command):
    Path("out").write_text("mine")
    assert run(*COMMANDS[command], "out", "--force").exit_code == 0
    assert Path("out").read_bytes() != b"mine"
    assert run(*COMMANDS[command], "out").exit_code == 0
    assert set(folder()) == {"rows.csv", "labels.csv", "log.jsonl", "out"}


@pytest.mark.parametrize(
    ("command", "released", "kept"),
    [
        ("batch", "batch-1.csv", None),
        ("batch", "batch-1.csv", 100),
        ("fit", "taxonomy-1.gz", None),
        ("fit", "taxonomy-1-encoder.gz", None),
        ("fit", "taxonomy-2-encoder.gz", None),
        ("learn", "learned-1.gz", None),
    ],
)
def test_a_released_output_needs_no_flag(command, released, kept):
    Path(released).write_bytes((STORED / released).read_bytes()[:kept])
    # The log is too short to learn from, which is found out after the destination has passed.
    assert run(*COMMANDS[command], released).exit_code == (command == "learn")


@pytest.mark.parametrize("command", COMMANDS)
def test_an_input_is_refused_even_with_force(command):
    os.symlink(COMMANDS[command][1], "link")
    before = folder()
    assert "would overwrite" in run(*COMMANDS[command], "link", "--force").stderr
    assert folder() == before


@pytest.mark.parametrize("command", ["batch", "eval"])
@pytest.mark.parametrize("out", [".env", "log.jsonl", "learned", "not-yet.db"])
def test_a_file_that_the_settings_use_is_refused_even_with_force(command, out):
    shutil.copyfile(STORED / "learned-1.gz", "learned")
    Path(".env").write_text("ROUTER_TRAFFIC_LOG=log.jsonl\nROUTER_LEARNED=learned\nROUTER_CACHE=sqlite:///not-yet.db\n")
    before = folder()
    assert f"would overwrite {out}" in run(*COMMANDS[command], out, "--force").stderr
    assert folder() == before


def test_learn_refuses_its_catalog_and_may_replace_the_weights_in_use(monkeypatch):
    Path("catalog.yaml").write_text("shapes: {tracker: null}\n")
    shutil.copyfile(STORED / "learned-1.gz", "learned")
    monkeypatch.setenv("ROUTER_LEARNED", "learned")
    assert "would overwrite" in run(*COMMANDS["learn"], "catalog.yaml", "--catalog", "catalog.yaml", "--force").stderr
    assert "at least 100" in run(*COMMANDS["learn"], "learned").stdout


def test_a_batch_of_the_traffic_log_adds_nothing_to_it(monkeypatch):
    Path("log.jsonl").write_text('{"text": "zzqx"}\n')
    monkeypatch.setenv("ROUTER_TRAFFIC_LOG", "log.jsonl")
    result = run("batch", "log.jsonl")
    assert json.loads(result.stdout)["needs_confirmation"]
    assert Path("log.jsonl").read_text() == '{"text": "zzqx"}\n'
    assert "this run logs nothing" in result.stderr


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_rewrite_keeps_the_mode_and_the_links(command, link):
    Path("real").write_text("old")
    os.chmod("real", 0o640)
    link("real", "link")
    assert run(*COMMANDS[command], "link", "--force").exit_code == 0
    assert (os.path.samefile("real", "link"), mode("real")) == (True, 0o640)
    assert Path("real").read_bytes() != b"old"


@pytest.mark.parametrize("command", WRITERS)
def test_a_pipe_is_written_to_and_stays_a_pipe(command):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("pipe").read_bytes)
        # The reader is released even if the command never opens the pipe.
        with open("pipe", "wb"):
            result = run(*COMMANDS[command], "pipe")
    assert (result.exit_code, Path("pipe").is_fifo(), bool(received.result())) == (0, True, True)


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("given", [0o600, 0o644])
def test_a_new_file_is_as_private_as_the_text_in_it(command, given):
    os.chmod(COMMANDS[command][1], given)
    run(*COMMANDS[command], "out")
    assert mode("out") == given


def test_private_text_in_a_file_that_anyone_can_read_is_warned_of():
    assert "anyone may read" not in run(*COMMANDS["batch"], "out").stderr
    os.chmod("rows.csv", 0o600)
    assert "out gets private text, and anyone may read it" in run(*COMMANDS["batch"], "out").stderr


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_a_run_in_which_every_row_is_bad_keeps_the_earlier_results(out):
    Path("wrong.jsonl").write_text('{"message": "hello"}\n{"message": "bye"}\n')
    run(*COMMANDS["batch"], out)
    before = folder()
    result = run("batch", "wrong.jsonl", "--out", out)
    assert (result.exit_code, folder()) == (1, before)
    assert f"{out} is as it was" in result.stderr


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_a_run_that_fails_keeps_the_earlier_results_and_either_run_can_be_resumed(out, provider, model):
    Path("new.jsonl").write_text(
        '{"id": "sure", "text": "thanks"}\n{"id": "asked", "text": "hm", "escalate": "always"}'
    )
    Path("fixtures").mkdir()
    run(*COMMANDS["batch"], out)
    before, again = Path(out).read_bytes(), ["batch", "new.jsonl", "--out", out, "--call", "triage", *model]
    assert (run(*again, "--fixtures", "fixtures").exit_code, Path(out).read_bytes()) == (2, before)
    assert "Resuming after 2 rows" in run(*COMMANDS["batch"], out, "--resume").stderr
    assert "Resuming after 1 row" in run(*again, "--resume").stderr
    written = Path(out).read_text()
    assert (written.count("v1:"), "thanks" in written or '"sure"' in written, "asked" in written) == (2, True, True)
    assert not [name for name in folder() if name.startswith(".")]


@pytest.fixture
def little_room():
    """A limit on the size of a file fails a write as a full disk does."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_keeps_the_earlier_output(command, little_room):
    Path("rows.csv").write_text("text,kind\n" + "hello,greeting\n" * 20)
    run(*COMMANDS[command], "out")
    before = Path("out").read_bytes()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    with started(*COMMANDS[command], "out", preexec_fn=little_room, env=environment, **pipes) as process:
        assert b"too large" in process.communicate(timeout=120)[1]
    assert (process.returncode, Path("out").read_bytes()) == (2, before)


def test_saving_from_python_follows_a_link_that_leads_nowhere_yet():
    taxonomy = Taxonomy.load(STORED / "taxonomy-1.gz")
    os.symlink("real", "link")
    taxonomy.save("link")
    assert (Path("link").is_symlink(), Taxonomy.load("real").labels) == (True, taxonomy.labels)
    with pytest.raises(ConfigError, match=r"cannot write .*: Is a directory"):
        taxonomy.save(Path.cwd())


@pytest.mark.parametrize("command", ["batch", "eval"])
@pytest.mark.parametrize(
    ("name", "flags"),
    [("turn-0123456789abcdef.json", ["--llm", "openai/small", "--fixtures"]), ("model.onnx", ["--encoder"])],
)
def test_a_fixture_or_the_encoder_in_use_is_refused_even_with_force(command, name, flags):
    Path("used").mkdir()
    (out := Path("used", name)).write_text("kept")
    assert "would overwrite" in run(*COMMANDS[command], out, "--force", *flags, "used").stderr
    assert out.read_text() == "kept"


@pytest.mark.parametrize("command", WRITERS)
def test_a_link_to_itself_is_refused_and_kept(command):
    os.symlink("loop", "loop")
    assert (run(*COMMANDS[command], "loop").exit_code, Path("loop").is_symlink()) == (2, True)


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_with_the_longest_name_is_written_and_replaced(command):
    assert [run(*COMMANDS[command], "x" * 255).exit_code for _ in range(2)] == [0, 0]
