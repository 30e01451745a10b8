import pickle
from random import Random

import pytest

from playhall import Map, State
from playhall.core.declare.codec import decoder, encode


@pytest.mark.parametrize("keys", [3, 30, 300])
def test_a_map_behaves_like_a_dict_and_its_old_versions_never_change(keys):
    random = Random(keys)
    versions = [(Map(), {})]
    for _ in range(1500):
        before, model = versions[-1] if random.random() < 0.99 else random.choice(versions)
        key, model = random.randrange(keys), dict(model)
        if random.random() < 0.3:
            after = before.delete(key)
            model.pop(key, None)
        else:
            model[key] = random.choice([None, 0, 1, 2])
            after = before.set(key, model[key])
        assert (key in after, after.get(key, "none")) == (key in model, model.get(key, "none"))
        other, other_model = random.choice(versions[-20:])
        differing = {key for key, _ in model.items() ^ other_model.items()}
        assert differing <= set(after.keys_changed_from(other))
        assert (after == other) == (model == other_model)
        versions.append((after, model))
    for version, model in versions:
        assert (list(version.items()), len(version)) == (list(model.items()), len(model))


def test_a_deleted_key_is_missing():
    with pytest.raises(KeyError):
        Map({"a": 1}).delete("a")["a"]


def test_one_edit_of_a_large_map_names_one_key():
    large = Map({key: key for key in range(1000)})
    assert large.set(5, -1).keys_changed_from(large) == [5]


class Cell(State):
    owner: str


def test_a_map_keeps_its_types_and_order_through_json_and_pickle():
    nested = Map({2: Map({"b": Cell("x")})}).set(1, Map())
    for copy in (decoder(Map[int, Map[str, Cell]])(encode(nested)), pickle.loads(pickle.dumps(nested))):
        assert copy == nested
        assert list(copy) == [2, 1]
        assert isinstance(copy[2], Map)
