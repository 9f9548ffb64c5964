"""The workflows, less their installing (see test_packaging.py), and `mkdocs gh-deploy`."""

import re
import shutil

import pytest
import yaml

from git_support import BIN, call, commit, failures, git, pull_request, replace_in, run_workflow
from support import REPOSITORY, assert_sound, only_in_full, tree

BREEZE = "records/turbines/breeze.yml"


def test_a_good_pull_request_is_built_and_summarised(started):
    clone = pull_request(started.root, BREEZE, "name: Breeze", "name: Gust")
    outcomes, summary = run_workflow(clone, installs=False)
    assert not failures(outcomes)
    assert "breeze.name: Breeze → **Gust**" in summary
    assert "content/report.md:14" in summary
    assert_sound(clone / "site")


def test_a_bad_pull_request_is_annotated_and_still_summarised(started):
    clone = pull_request(started.root, BREEZE, "6 kW", "16 kW")
    outcomes, summary = run_workflow(clone, installs=False)
    assert failures(outcomes).keys() == {"Check", "Build"}
    assert f"::warning file={BREEZE},line=4," in outcomes["Check"].stdout
    assert "::error file=content/report.md,line=30," in outcomes["Check"].stdout
    assert "### Assertions that now fail (1)" in summary


@only_in_full
def test_this_repository_s_workflow_builds_the_example(empty):
    for name in (".github", "content", "records", "site_config"):
        shutil.copytree(REPOSITORY / name, empty.root / name)
    shutil.copy(REPOSITORY / "mkdocs.yml", empty.root)
    clone = pull_request(empty.root, "records/accelerators/trainium3.yml", "144 GiB", "145 GiB")
    outcomes, summary = run_workflow(clone, installs=False)
    assert not failures(outcomes)
    assert "144 GiB → **145 GiB**" in summary


def test_only_the_deploy_job_may_write_and_it_runs_no_code_of_the_project(started):
    paths = (
        started.root / ".github/workflows/sourcebook.yml",
        REPOSITORY / ".github/workflows/site.yml",
    )
    for path in paths:
        workflow = yaml.safe_load(path.read_text("utf-8"))
        build, deploy = workflow["jobs"].values()
        assert workflow["permissions"] == {"contents": "read"}
        assert build["permissions"] == {"contents": "read", "pages": "read"}
        assert deploy["permissions"] == {"pages": "write", "id-token": "write"}
        assert deploy["if"].startswith("github.event_name != 'pull_request' &&")
        assert [step["uses"].partition("@")[0] for step in deploy["steps"]] == [
            "actions/deploy-pages"
        ]


@pytest.mark.parametrize(
    ("setting", "supplied", "style"),
    [
        ("!ENV SITE_URL", "https://example.org/reports", "/reports/assets/"),
        ("!ENV SITE_URL", "", "/assets/"),  # As in a pull request.
        ("https://example.org/own/", "https://example.org/reports", "/own/assets/"),
    ],
)
def test_the_404_page_finds_its_styles_at_the_address_from_pages(
    started, setting, supplied, style, monkeypatch
):
    replace_in(started.root / "mkdocs.yml", "!ENV SITE_URL", setting)
    monkeypatch.setenv("SITE_URL", supplied)
    started.build("--strict")
    assert f'href="{style}stylesheets/main' in (started.site / "404.html").read_text("utf-8")


def test_the_workflows_supply_the_address_and_upload_hidden_files(started):
    for root in (started.root, REPOSITORY):
        [path] = (root / ".github/workflows").glob("s*.yml")
        steps = yaml.safe_load(path.read_text("utf-8"))["jobs"]["build"]["steps"]
        named = {step.get("name") or step["uses"].partition("@")[0]: step for step in steps}
        pages, build = named["actions/configure-pages"], named["Build"]
        assert steps.index(pages) < steps.index(build)
        assert f"steps.{pages['id']}.outputs.base_url" in build["env"]["SITE_URL"]
        assert "site_url: !ENV SITE_URL" in (root / "mkdocs.yml").read_text("utf-8")
        assert named["actions/upload-pages-artifact"]["with"]["include-hidden-files"] is True


def test_gh_deploy_pushes_the_site_and_never_a_faulty_one(started, tmp_path):
    remote, served = tmp_path / "remote.git", tmp_path / "served"
    git(tmp_path, "init", "--bare", remote)
    commit(started.root)
    git(started.root, "remote", "add", "origin", remote)
    call(started.root, "mkdocs", "gh-deploy", "--strict")
    deployed = git(remote, "rev-parse", "gh-pages")
    git(tmp_path, "clone", "--branch", "gh-pages", remote, served)
    shutil.rmtree(served / ".git")
    assert tree(served) == tree(started.build().site) | {".nojekyll": b""}
    replace_in(started.root / BREEZE, "6 kW", "16 kW")
    assert "false-assertion" in call(started.root, "mkdocs", "gh-deploy", status=1).stderr
    assert git(remote, "rev-parse", "gh-pages") == deployed


def test_the_manual_s_gitlab_jobs(started):
    manual = (REPOSITORY / "docs/publishing.md").read_text("utf-8")
    jobs = yaml.safe_load(re.search(r"(?s)```yaml\n(default:.*?)```", manual)[1])
    commit(started.root)
    (started.root / ".venv").mkdir()
    (started.root / ".venv/bin").symlink_to(BIN)
    publish = jobs["publish"]
    variables = {"CI_PAGES_URL": "https://example.org/reports"}
    for line in (*jobs["check"]["script"], *publish["script"]):
        call(started.root, "bash", "-ec", line, CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD", **variables)
    site = started.root / publish["artifacts"]["paths"][0]
    assert publish["pages"] is True
    assert "https://example.org/reports/report/" in (site / "sitemap.xml").read_text("utf-8")
