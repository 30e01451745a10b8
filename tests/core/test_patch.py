"""For any two states, the patch turns the first into the second, in Python and in TypeScript."""

import json
import subprocess
from pathlib import Path
from random import Random
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET

from playhall import Map, State, replace
from playhall.core.declare.codec import to_json
from playhall.core.replicate.patch import apply_patch, diff

ROOT = Path(__file__).parents[2]
VECTORS = json.loads((ROOT / "tests/vectors/patches.json").read_text(encoding="utf-8"))
KEYS = ["a", "b", "", "0", "10", "__proto__", "constructor", "length", "é😀"]
SCALARS = [None, True, False, 0, 1, -7, 2**40, 0.5, 1.0, "", "a", "1", "😀\n"]


class Pair(State, rename={"right": "r"}):
    left: Any = None
    right: Any = None


class Sparse(State, omit_defaults=True):
    left: Any = None
    right: Any = None


class Optional(State):
    left: Any = UNSET
    right: Any = UNSET


def case(before, after):
    patch = []
    diff(before, after, ("slice",), patch)
    return to_json({"before": {"slice": before}, "patch": patch, "after": {"slice": after}})


def exactly(value):
    """Text in which true differs from 1, as it does not between Python values."""
    return json.dumps(json.loads(json.dumps(value), parse_int=float), sort_keys=True)


def assert_applies(vector):
    before = exactly(vector["before"])
    assert exactly(apply_patch(vector["before"], vector["patch"])) == exactly(vector["after"])
    assert exactly(vector["before"]) == before


def containers(inner):
    named = st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    numbered = st.dictionaries(st.integers(-1, 3), inner, max_size=3)
    rows = st.lists(inner, max_size=6)
    structs = [st.builds(kind, inner, inner) for kind in (Pair, Sparse)]
    return st.one_of(rows, rows.map(tuple), named, named.map(Map), numbered, numbered.map(Map), *structs)


states = st.recursive(st.sampled_from(SCALARS), containers, max_leaves=12)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(states, states)
def test_the_patch_between_any_two_states_gives_the_second(before, after):
    assert_applies(case(before, after))


def grown(random, depth=3):
    if depth == 0 or random.random() < 0.15:
        return random.choice(SCALARS)
    items = [grown(random, depth - 1) for _ in range(random.randrange(8))]
    named = dict(zip(random.sample(KEYS, len(items)), items, strict=True))
    structs = [kind(*items[:2]) for kind in (Pair, Sparse, Optional)]
    return random.choice([items, tuple(items), named, Map(named), Map(enumerate(items)), *structs])


def edited(random, value):
    """What a reducer might return: a new value that shares most of the old."""
    if isinstance(value, State):
        name = random.choice(["left", "right"])
        return replace(value, **{name: edited(random, getattr(value, name))})
    if isinstance(value, dict | Map) and value:
        table, key = Map(value) if isinstance(value, dict) else value, random.choice(list(value))
        added = random.choice(KEYS) if isinstance(key, str) else random.randrange(12)
        edits = [table.delete(key), table.set(key, edited(random, value[key])), table.set(added, 1)]
        return dict(random.choice(edits)) if isinstance(value, dict) else random.choice(edits)
    if isinstance(value, list | tuple) and value:
        at, new = random.randrange(len(value)), [grown(random, 1) for _ in range(random.randrange(3))]
        edits = [
            [*value[:at], edited(random, value[at]), *value[at + 1 :]],
            [*value[:at], *new, *value[at + random.randrange(3) :]],
            [*value[at:], *new],
            random.sample(value, len(value)),
        ]
        return type(value)(random.choice(edits))
    return grown(random, 2)


@pytest.fixture(scope="module")
def fresh_cases():
    random, cases = Random(2), []
    for _ in range(2000):
        before = after = grown(random)
        for _ in range(random.randint(1, 4)):
            after = edited(random, after)
        cases.append(case(before, after))
    return cases


def test_states_that_share_structure(fresh_cases):
    for vector in fresh_cases:
        assert_applies(vector)
    assert {len(operation) for vector in fresh_cases for operation in vector["patch"]} == {1, 2, 4}


def test_the_typescript_client_applies_pythons_patches(fresh_cases):
    script = """
        import { readFileSync } from "node:fs";
        import { buildSync } from "esbuild";
        const built = buildSync({ entryPoints: ["web/client/patch.ts"], format: "esm", write: false });
        const source = encodeURIComponent(built.outputFiles[0].text);
        const { applyPatch } = await import(`data:text/javascript,${source}`);
        const cases = JSON.parse(readFileSync(0, "utf8"));
        console.log(JSON.stringify(cases.map(({ before, patch }) => applyPatch(before, patch))));
    """
    node = ["node", "--input-type=module", "--eval", script]
    run = subprocess.run(node, cwd=ROOT, input=json.dumps(fresh_cases).encode(), capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    for vector, result in zip(fresh_cases, json.loads(run.stdout), strict=True):
        assert exactly(result) == exactly(vector["after"]), vector


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: json.dumps(vector["patch"])[:40])
def test_shared_vectors(vector):
    assert_applies(vector)


LINES = tuple(f"line {number}" for number in range(50))


@pytest.mark.parametrize(
    ("before", "after", "patch"),
    [
        (Pair(LINES, 1), Pair(LINES, 2), [[["slice", "r"], 2]]),
        (Pair([1], "a"), Pair([1], "a"), []),
        (LINES, (*LINES, "new"), [[["slice"], 50, 0, ["new"]]]),
        (LINES, (*LINES[1:], "new"), [[["slice"], 0, 1, []], [["slice"], 49, 0, ["new"]]]),
        (LINES, (*LINES[:9], *LINES[10:]), [[["slice"], 9, 1, []]]),
        (Map({1: "a", 2: "b"}), Map({2: "b"}), [[["slice", "1"]]]),
    ],
)
def test_a_small_change_makes_a_small_patch(before, after, patch):
    assert case(before, after)["patch"] == patch
