from tests.faults.conftest import run as run
