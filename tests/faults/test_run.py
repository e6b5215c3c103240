import pytest

from tests.faults.run import FAULTS, run
from tests.installations import MODES

pytestmark = pytest.mark.processes


@pytest.mark.parametrize("mode", MODES)
def test_nothing_is_lost_through_one_fault_of_each_kind(tmp_path, mode):
    report = run(tmp_path, mode, votes=400, faults=len(FAULTS[mode]))
    assert report["votes"] == 400
    assert report["mails refused, then sent again"] >= 1
