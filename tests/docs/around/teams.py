from checks import checks

from playhall.testing.checker.budget import check

report = check(checks, games=12, moves=60)
assert (report.problems, report.notes()) == ([], []), report
assert report.finished
