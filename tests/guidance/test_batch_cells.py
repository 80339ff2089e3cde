"""What a batch enters from its file, and what it leaves out and says so."""

import pytest

from guidance.models import BatchRow
from tests.guidance.test_batches import Job, allowed


@pytest.fixture
def procedure(owner):
    return allowed(owner, owner.publish())


def test_a_refused_row_saved_nothing_so_it_can_be_run_again_here_or_from_another_file(member, procedure):
    job = Job(member, procedure, "Subject\nLaptop\n")
    job.post("start")
    job.finish()
    BatchRow.objects.update(status="refused")
    assert job.view["counts"]["refused"] == 1
    assert Job(member, procedure, "Subject\nLaptop\n").rows() == ["waiting"]
    assert job.post("rows/2/settle", verdict="again")["counts"]["waiting"] == 1
