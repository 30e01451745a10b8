"""`playhall check`: plays seeded games to find faults and leaks, and shortens what it finds."""

from playhall.devtools.check.budget import check
from playhall.devtools.check.report import Problem, Report

__all__ = ["Problem", "Report", "check"]
