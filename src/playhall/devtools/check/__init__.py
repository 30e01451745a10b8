"""`playhall check`: plays seeded games to find faults and leaks, and shortens what it finds."""

from playhall.devtools.check.report import Problem, Report
from playhall.devtools.check.session import check

__all__ = ["Problem", "Report", "check"]
