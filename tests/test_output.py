"""Whatever a command writes, and however it ends, nothing of the user's is lost."""

import os
import re
import signal
import subprocess
import sys

import pytest

from git_support import call, commit
from support import REPOSITORY, SOURCEBOOK, SOURCEBOOK_SHARING, tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, links and /dev/full")

SHARE_WORK = f"""\
import sys; sys.path.append({str(REPOSITORY / "tests")!r})
import shared_work; shared_work.share_work()
"""
# One input of every kind, each in a place of its own.
INPUTS = {
    "mkdocs.yml": "INHERIT: shared/base.yml\nplugins: [sourcebook]\nhooks: [code/hook.py]\n",
    "shared/base.yml": "site_name: A\ndocs_dir: content\n"
    "theme: {name: material, custom_dir: look}\n",
    "look/main.html": '{% extends "base.html" %}',
    "code/hook.py": "",
    "content/a.md": "# A\n",
    "content/photo.png": "pixels",
    "snapshots/review.txt": "Typed by hand.\n",
    "templates/banner.html": "Careful",
    "site_config/collections/kits.yml": "path: data/kits/*.yml\nschema: rules/kit.json\n",
    "data/kits/k.yml": "name: K\n",
    "rules/kit.json": '{"$ref": "../common/any.json"}',
    "common/any.json": "{}",
    "store/elm.yml": "name: Elm\n",
}


@pytest.fixture
def full(project):
    project.write(INPUTS)
    (project.root / "records/pumps/elm.yml").symlink_to("../../store/elm.yml")
    (project.root / "alias").symlink_to("records")
    return project


def hook(project, code):
    return project.write({"mkdocs.yml": "hooks: [hook.py]\n", "hook.py": code})


def run_with(project, prelude, *words, **options):
    """Run a command in a Python that has first run `prelude`."""
    if "build" in words:
        prelude = SHARE_WORK + prelude
    code = f"{prelude}\nfrom sourcebook.cli.main import main\nmain()"
    command = [sys.executable, "-c", code, *words]
    return subprocess.run(
        command, cwd=project.root, capture_output=True, text=True, timeout=120, **options
    )


@pytest.mark.parametrize(
    "folder",
    [
        "records",
        "records/pumps",
        "records/new",
        "snapshots",
        "site_config",
        "templates",
        "data",
        "data/kits",
        "alias",
        "rules",
        "common",
        "store",
        "shared",
        "code",
        "look",
    ],
)
def test_mkdocs_refuses_to_empty_a_folder_of_inputs(full, folder, monkeypatch, caplog):
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import Abort

    full.write({"mkdocs.yml": f"{INPUTS['mkdocs.yml']}site_dir: {folder}\n"})
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    before = tree(full.root)
    with pytest.raises(Abort):
        build(load_config(str(full.root / "mkdocs.yml")))
    assert re.search(r"mkdocs.yml:4:\d+: error\[foreign-folder\]", caplog.text)
    assert "foreign-folder" in full.run("build", status=1).err
    assert tree(full.root) == before


@pytest.mark.parametrize("command", ["build", "gh-deploy"])
def test_the_folder_may_come_from_a_flag(full, command):
    before, source = tree(full.root / "records"), str(REPOSITORY / "generator")
    done = call(full.root, "mkdocs", command, "-d", "records", status=1, PYTHONPATH=source)
    assert "foreign-folder" in done.stderr
    assert tree(full.root / "records") == before


def test_a_collection_at_the_root_leaves_room_for_output(empty):
    empty.write({"site_config/collections/k.yml": "path: '*.csv'\n", "k.csv": "id,n\na,1\n"})
    for _ in range(2):
        empty.say("Text.").build().run("export", "a.md", "--to", "markdown", "-o", "out.md")
    empty.run("export", "a.md", "--to", "markdown", "-o", "k.csv", status=1)


def test_an_export_overwrites_no_input(full):
    before = tree(full.root)
    for path in (*INPUTS, "alias/sources.yml", "records/pumps/elm.yml", "new/../mkdocs.yml"):
        said = full.run("export", "a.md", "--to", "markdown", "-o", path, status=1).err
        assert "would overwrite this input" in said, path
    assert tree(full.root) == before


def test_an_export_replaces_an_earlier_one_and_keeps_its_mode_and_link(project):
    project.write({"kept/a.md": "Earlier."}).say("Later.")
    (project.root / "kept/a.md").chmod(0o600)
    (project.root / "out.md").symlink_to("kept/a.md")
    project.run("export", "a.md", "--to", "markdown", "-o", "out.md")
    assert "Later." in (project.root / "kept/a.md").read_text()
    assert (project.root / "kept/a.md").stat().st_mode & 0o777 == 0o600


def test_a_pdf_in_content_is_replaced_only_by_its_own_document(project):
    project.write({"content/b.md": "# Other\n", "content/scan.pdf": "%PDF-1.4 scanned"})
    seen = set()
    for text in ("One.", "Two."):
        project.say(text).run("export", "a.md", "--to", "pdf", "-o", "content/a.pdf")
        seen.add((project.root / "content/a.pdf").read_bytes())
    assert len(seen) == 2
    for path in ("content/a.pdf", "content/scan.pdf"):
        project.run("export", "b.md", "--to", "pdf", "-o", path, status=1)


def test_an_export_into_a_pipe(project):
    done = run_with(
        project.say("Piped."), "", *["export", "a.md", "--to", "markdown", "-o", "/dev/stdout"]
    )
    assert "Piped." in done.stdout


def test_an_export_into_a_full_device(project):
    # The limit makes this fail at once if the device, which has no end, is read for an excerpt.
    limit = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))"
    words = ["export", "a.md", "--to", "markdown", "-o", "/dev/full"]
    assert "No space left" in run_with(project.say("Text."), limit, *words).stderr.split("\n")[0]


def test_a_failed_export_leaves_the_last_one(project):
    before = tree(project.say("Long. " * 500).write({"out.md": "The last one."}).root)
    limit = (
        "import resource, sys; sys.dont_write_bytecode = True\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    )
    done = run_with(project, limit, *["export", "a.md", "--to", "markdown", "-o", "out.md"])
    assert (done.returncode, "error[unwritable]" in done.stderr) == (1, True)
    assert tree(project.root) == before


def test_builds_take_turns_whatever_their_temporary_folder(project, tmp_path):
    # Each build notes when it starts and ends, and gives the other time to run into it.
    hook(
        project,
        "import time\n"
        "def note(word):\n    with open('turns', 'a') as file: file.write(word)\n"
        "def on_pre_build(**_): note('('); time.sleep(1)\n"
        "def on_post_build(**_): note(')')\n",
    )
    builds = []
    for name in "ab":
        (tmp_path / name).mkdir()
        variables = os.environ | {"TMPDIR": str(tmp_path / name)}
        command = [*SOURCEBOOK_SHARING, "build"]
        builds.append(subprocess.Popen(command, cwd=project.root, env=variables))
    assert [build.wait() for build in builds] == [0, 0]
    assert (project.root / "turns").read_text() == "()()"
    files = tree(project.site)
    assert set(files.pop(".sourcebook-files").decode().split()) == set(files)


def test_a_file_that_arrives_during_a_build_is_kept(project):
    before, late = tree(project.build().site), project.site / "late.txt"
    hook(project, f"def on_post_build(**_):\n    open({str(late)!r}, 'w').close()\n")
    assert "site holds late.txt" in project.run("build", status=1).err
    assert tree(project.site) == before | {"late.txt": b""}


def test_a_file_that_arrives_after_the_last_check_is_kept(project):
    late = """\
import os, sys
def on(event, args):
    if event == "os.mkdir" and str(args[0]).endswith("leaving"):
        open("site/records/late.txt", "w").close()
sys.addaudithook(on)"""
    before = tree(project.build().site)
    assert run_with(project, late, "build").returncode == 0
    assert tree(project.site) == before | {"records/late.txt": b""}


@pytest.mark.parametrize("target", ["leaving/index.html", "site/index.html"])
def test_a_swap_that_was_killed_is_undone_or_finished(project, target):
    kill = f"""\
import os, sys
sys.addaudithook(lambda event, args:
    event == "os.rename" and str(args[1]).endswith({target!r}) and os._exit(9))"""
    before = tree(project.build().site)
    assert run_with(project, kill, "build").returncode == 9
    hook(project, "def on_pre_build(**_):\n    raise KeyboardInterrupt\n").run("build", status=1)
    assert tree(project.site) == before
    assert not list(project.root.glob(".site*"))


def test_only_a_file_managers_own_files_count_as_litter(project):
    project.write({"out/my-desktop.ini": "mine"}).run("build", "--out", "out", status=1)
    (project.root / "out/my-desktop.ini").rename(project.root / "out/desktop.ini")
    project.build("--out", "out")


def test_a_folder_whose_parent_is_read_only(project):
    def obey_permissions():
        """Root ignores them, unless it starts a program without CAP_DAC_OVERRIDE."""
        import ctypes

        drop_capability, override = 24, 1
        if os.geteuid() == 0 and ctypes.CDLL(None).prctl(drop_capability, override, 0, 0, 0):
            os._exit(77)

    parent = project.root / "www"
    (parent / "out").mkdir(parents=True)
    parent.chmod(0o555)
    sure = "import os; assert not os.access('www', os.W_OK)"
    for text in ("One.", "Two."):
        project.say(text)
        done = run_with(project, sure, "build", "--out", "www/out", preexec_fn=obey_permissions)
        if done.returncode == 77:
            pytest.skip("root cannot give up its rights here")
        assert done.returncode == 0, done.stderr
    assert tree(parent / "out") == tree(project.build().site)


def test_the_output_of_an_export_starts_at_the_project(project, tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    project.say("Text.").run("export", "a.md", "--to", "markdown", "-o", "out")
    assert "Text." in (project.root / "out").read_text("utf-8")
    refused = project.run("export", "a.md", "--to", "markdown", "-o", "records", status=2)
    assert "records is a folder" in refused.err


@pytest.mark.parametrize("words", ["build", "export a.md --to markdown -o site"])
def test_output_linked_to_itself(project, words):
    project.say("Text.").site.symlink_to("site")
    assert "site:1:1: error[unwritable]" in project.run(*words.split(), status=1).err


def test_a_site_linked_to_itself_under_mkdocs(full):
    full.site.symlink_to("site")
    done = call(full.root, "mkdocs", "build", status=1, PYTHONPATH=str(REPOSITORY / "generator"))
    assert "site is a symlink that leads back to itself" in done.stderr


def write_figures_for_workers(project):
    rows = "".join(f"r{n},s{n % 9},{n},{n},{n}\n" for n in range(700))
    project.write({"records/many.csv": f"id,source,a,b,c\n{rows}"})
    for n in range(9):
        project.write({f"records/sources/s{n}.yml": "name: S", f"snapshots/s{n}.txt": f"r{n}: {n}"})


needs_workers = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="no workers start here"
)


@needs_workers
def test_the_figures_of_a_killed_worker_are_still_checked(project):
    write_figures_for_workers(project)
    kill = "lambda: (os.write(2, b'Killed'), os.kill(os.getpid(), 9))"
    prelude = f"import os\nos.register_at_fork(after_in_child={kill})"
    done = run_with(project, prelude, "verify", "--format", "json")
    assert "Killed" in done.stderr
    assert done.stdout == project.run("verify", "--format", "json", status=done.returncode).out


@needs_workers
@pytest.mark.parametrize(
    ("when", "send", "status"),
    [
        ("after_in_parent", "os.kill(os.getpid(), signal.SIGTERM)", 143),
        ("after_in_parent", "os.kill(os.getpid(), signal.SIGKILL)", -signal.SIGKILL),
        ("after_in_parent", "os.killpg(0, signal.SIGINT)", 1),
        ("after_in_child", "os.killpg(0, signal.SIGINT)", 1),
    ],
)
def test_a_signal_as_workers_start_ends_them_all(project, when, send, status):
    before = tree(project.build().site)
    write_figures_for_workers(project)
    # A shell starts a background job with SIGINT ignored, and children inherit that.
    prelude = "import os, signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    prelude += f"os.register_at_fork({when}=lambda: {send})"
    # This returns only when the workers are gone too, since they hold the pipes.
    done = run_with(project, prelude, "build", start_new_session=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    assert tree(project.site) == before
    assert status < 0 or not list(project.root.glob(".site*"))


@pytest.mark.parametrize(
    "words",
    [
        "--help",
        "check --format json",
        "eval alder.power",
        "export a.md --to markdown",
        "verify",
        "diff HEAD",
    ],
)
def test_standard_output_that_takes_nothing(project, words):
    commit(project.say("Text.").root)
    reader, closed_pipe = os.pipe()
    os.close(reader)
    full_disk = "Error: the output cannot be written: No space left on device\n"
    for stream, said in ((os.open("/dev/full", os.O_WRONLY), full_disk), (closed_pipe, "")):
        command = [SOURCEBOOK, *words.split()]
        done = subprocess.run(command, cwd=project.root, stdout=stream, stderr=subprocess.PIPE)
        os.close(stream)
        assert (done.returncode, done.stderr.decode()) == (1, said)


def test_an_annotation_names_its_place_in_its_message(project):
    out = project.say("{{ nope.x }}").run("check", "--format", "github", status=1).out
    assert "(content/a.md:5)" in out.split("::")[2]


def test_a_second_ctrl_c_does_not_stop_the_clean_up(project):
    prelude = """\
import signal
from sourcebook.site import building, output
signal.signal(signal.SIGINT, signal.default_int_handler)
guard = output.uninterrupted
building.run_mkdocs = lambda *_: signal.raise_signal(signal.SIGINT)
output.uninterrupted = lambda: signal.raise_signal(signal.SIGINT) or guard()
"""
    assert run_with(project, prelude, "build").returncode == 1
    assert not list(project.root.glob("*site*work"))
