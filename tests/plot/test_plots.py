import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

import sufscan as ss
from sufscan.plot.saving import figure_bytes
from tests.support import random_dna


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_peak_is_labelled_by_its_word_in_record_coordinates(ecoli_leading, ax):
    track = ss.entropic_profile(ecoli_leading, view="NC_000913.2:35,800-35,900")
    assert ss.plot.profile(track, ax=ax) is ax
    assert (ax.texts[0].get_text(), ax.texts[0].xy[0]) == ("GCTGGTGG", 35_839)
    assert ax.get_xlim() == (35_799, 35_900)


def test_a_long_track_is_thinned_without_losing_its_extremes(ecoli, ax):
    track = ss.entropic_profile(ecoli, length=11)
    ss.plot.profile(track, ax=ax)
    heights = np.concatenate([path.vertices[:, 1] for path in ax.collections[0].get_paths()])
    assert len(heights) < 10_000
    assert (heights.min(), heights.max()) == (np.nanmin(track.cells), np.nanmax(track.cells))


@pytest.mark.parametrize("others", [{}, {"b": "ACGT"}])
def test_a_name_is_not_a_formula(ax, others):
    genome = ss.Genome({r"$\nonsense_$基": random_dna(300), **others})
    ss.plot.profile(ss.entropic_profile(genome, length=3), ax=ax)
    assert figure_bytes(ax.figure).startswith(b"\x89PNG")


def test_the_surface_has_a_line_for_each_phi_and_each_length(ecoli_leading):
    table = ss.scale_surface(ecoli_leading, 35_839)
    by_length, by_phi = ss.plot.surface(table, axes=Figure().subplots(1, 2))
    assert [len(panel.get_legend().texts) for panel in (by_length, by_phi)] == [6, 10]
    assert "8.08 at phi 5" in by_length.get_title("left")


def test_nothing_to_draw_is_said():
    genome = ss.Genome("NNN")
    panels = [
        ss.plot.profile(ss.entropic_profile(genome)),
        ss.plot.surface(ss.scale_surface(genome, 1))[0],
        ss.plot.motifs(ss.motifs(genome)),
    ]
    assert all(panel.texts[0].get_text().startswith("no ") for panel in panels)


def test_outliers_are_named_on_both_sides(ecoli, ax):
    table = ss.word_stats(ecoli, 6)
    ss.plot.word_stats(table, ax=ax, outliers=1)
    firsts = [table.filter(side * table["z"] > 0)["word"][0] for side in (1, -1)]
    assert [label.get_text() for label in ax.texts] == firsts


def test_sites_are_drawn_by_strand(ax):
    genome = ss.Genome({"a": "GGA" * 5, "b": "TCC" * 3})
    ss.plot.sites(ss.Index(genome).locate("GGA"), genome, ax=ax)
    forward, reverse = (patch.get_data().values for patch in ax.patches)
    assert (forward[:15].sum(), reverse[15:].sum()) == (5, -3)


@pytest.mark.parametrize("circular", [False, True])
def test_a_map_has_features_above_or_outside_its_hits(ax, circular):
    genome = ss.Genome({"a": "A" * 100, "b": "C" * 300})
    hits = pl.DataFrame({"chrom": ["b"], "start": [0], "end": [100]})
    ss.plot.genome_map(
        hits, genome, features=hits.with_columns(type=pl.lit("$x")), circular=circular, ax=ax
    )
    known, found = (marks.get_paths()[0].vertices for marks in ax.collections)
    if circular:  # the second quarter, clockwise from the top
        assert (found.min(axis=0)[0] > -1e-9, found.max(axis=0)[1] < 1e-9) == (True, True)
        assert np.hypot(*found.T).max() < 1 < np.hypot(*known.T).min()
    else:
        assert (found[:, 0].min(), found[:, 0].max()) == (100, 200)
        assert found[:, 1].max() < 0 < known[:, 1].min()
