"""The analyses of a scan, in the report's order.

To add one, write a function from a `Job` to a `Section`, or to None where it does not apply, and
list it here.
"""

from collections.abc import Callable

from sufscan.pipeline.section import Job, Section
from sufscan.pipeline.sections import entropic, overview, peculiar, words

SECTIONS: tuple[Callable[[Job], Section | None], ...] = (
    overview.genome_section,
    peculiar.region_section,
    entropic.motif_section,
    entropic.profile_section,
    words.word_section,
    words.repeat_section,
)
