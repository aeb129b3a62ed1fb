"""Runs the examples of README.md and docs/. manual/rules.py lists those that cannot run here."""

import pytest
from manual.pages import PAGES, blocks
from manual.reader import Reader
from manual.rules import examples, rule_for
from manual.scenes import SCENES

LEFT_OUT = [example for page in PAGES for example in examples(page) if rule_for(example)]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))])
def test_the_page(page, request):
    names = {}
    if page == "docs/clusters.md":
        names["address"] = request.getfixturevalue("cluster").scheduler_address
    Reader(**names).follow(examples(page))


@pytest.mark.parametrize("example", LEFT_OUT, ids=str)
def test_what_is_left_out(example):
    rule = rule_for(example)
    rule.check(example)
    pytest.skip(f"SKIPPED: {example}: {rule.why}")


def test_every_scene_has_its_examples():
    assert set(SCENES) <= {(page, block.heading) for page in PAGES for block in blocks(page)}


@pytest.mark.parametrize(
    ("language", "code", "complaint"),
    [
        ("console", "$ printf abc | hashmill -a md5\n0000  -", "but the page shows"),
        ("console", "$ hashmill --status -c SHA256SUMS\n$ echo $?\n1", "status 0"),
        ("sh", "hashmill no-such-file | cat", "status 1"),
        ("sh", "echo | unheard-of", "add `unheard-of`"),
        ("python", "assert 1 == 2, 'wrong'", "wrong"),
        ("c", "int main(void) { return 1; }", "status 1"),
        ("toml", 'hashmill = { features = ["md6"] }', "unknown feature"),
        ("rust", "let digest = 0;", "add the page"),
        ("perl", "print 1", "one of these languages"),
        ("", "hashmill big.iso", "one of these languages"),
    ],
)
def test_a_wrong_example_fails(language, code, complaint):
    with pytest.raises(AssertionError, match=complaint):
        Reader().follow(examples("docs/new.md", f"```{language}\n{code}\n```\n"))
