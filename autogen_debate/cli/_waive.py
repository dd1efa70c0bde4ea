"""`debate waive`."""

from collections.abc import Sequence

from ..record import Report, printable
from ..service import Service, left_in_same_points
from ._gates import login
from ._output import tell
from ._saved import id_or_report, save_waivers


def waive(debate: str, objections: Sequence[str], reason: str, by: str) -> None:
    source = id_or_report(debate)
    report = Service().waive(source, objections, reason=reason, by=by or login())
    if isinstance(source, Report):
        save_waivers(debate, report)
    waived = ", ".join(item.id for item in report.objections if item.waiver)
    print(printable(f"Waived in debate {report.id}: {waived}."))
    if left := left_in_same_points(report):
        tell(f"Still standing in the same point of the memo: {' '.join(left)}. Waive them too, if you accept it all.")
