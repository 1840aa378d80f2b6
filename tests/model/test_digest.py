"""A model's digest changes with all that it declares, and a model with code of the user's has none."""

import pytest

from harmtrace.model import IV, JAZZ, PAPER, Backdoor, Dom, Dom7, Leaf, Major, Min, Minor, VIIb
from harmtrace.model.digest import digest
from tests.model.my_vocabulary import RICH


def with_a_rule(mode=Major, quality=Min, cost=1, **settings):
    class Rear(Dom[mode], cost=cost):
        four: Leaf[IV, quality]
        seven: Leaf[VIIb, Dom7]

    for name, value in settings.items():
        setattr(Rear, name, value)
    return PAPER + Rear


def test_the_same_declarations_have_the_same_digest_and_any_other_has_another():
    changes = [
        {},
        {"mode": Minor},
        {"quality": Dom7},
        {"cost": 2},
        {"name": "rear"},
        {"numerals": {"four": "x"}},
    ]
    models = [with_a_rule(**change) for change in changes]
    models += [JAZZ, JAZZ.revised(costs={Backdoor: 1}, name="jazz"), JAZZ.revised(deletion=9, name="jazz")]
    digests = list(map(digest, models))
    assert len(set(digests) - {None}) == len(models)
    assert digest(with_a_rule()) == digests[0]


@pytest.mark.parametrize("model", [RICH, with_a_rule(may_end=classmethod(lambda *_: True))])
def test_a_method_of_the_users_cannot_be_vouched_for(model):
    assert digest(model) is None
