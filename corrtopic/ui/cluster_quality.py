"""The Headline clusters page: scores against labels, and the paper's experiments."""

from corrtopic.analysis import clusters
from corrtopic.analysis.clusters_paper import SEEDS, paper_figures
from corrtopic.analysis.clusters_scores import label_counts, leading_cells, run_scores
from corrtopic.analysis.clusters_terms import class_summary
from corrtopic.analysis.result import HeadlineResult
from corrtopic.figures import clusters_charts as charts
from corrtopic.figures import clusters_text as text
from corrtopic.figures.markup import Text, counted
from corrtopic.ui import layout
from corrtopic.ui.cluster_views import cluster_href
from corrtopic.ui.jobs import saved_job

CLASS_MEANINGS = {
    "topical": "They tell one story from another.",
    "general": "They are common, and turn up in all kinds of story.",
    "document-specific": "Only one headline uses each.",
}


def quality(result: HeadlineResult) -> None:
    if clusters.has_column(result, "label"):
        _against_labels(result)
        _paper(result)
    else:
        layout.notice(
            "These headlines have no labels to score the clusters against. Add a column named "
            "“label”, with each headline’s story or section, to see scores and rerun the paper’s "
            "experiments."
        )
    layout.section("This run’s term classes")
    layout.texts(
        Text(
            row.examples,
            counted(row.terms, f"{row.term_class} term"),
            CLASS_MEANINGS[row.term_class],
        )
        for row in class_summary(result).itertuples()
    )


def _against_labels(result: HeadlineResult) -> None:
    layout.plain(text.labels_finding(result))
    layout.figures_row(text.score_figures(run_scores(result)))
    cells, names = label_counts(result), clusters.cluster_names(result)
    if cells.empty:
        return
    shown, labels = leading_cells(cells)
    is_cut = len(shown) < cells["cluster"].nunique() or len(labels) < cells["label"].nunique()
    layout.section(
        "Clusters by label",
        "Headlines in each cluster (row) with each label (column). Click a number to open its "
        "cluster." + " The largest are shown; the download has them all." * is_cut,
    )
    layout.chart(charts.labels_chart(cells, names, shown, labels), "labels", link=cluster_href)
    layout.download_csv(cells, "clusters-by-label")


def _paper(result: HeadlineResult) -> None:
    layout.section(
        "The paper’s experiments on this corpus",
        f"Each method is fitted {SEEDS} times, with as many clusters as there are labels. It takes "
        "from seconds to a few minutes, and you can leave the page.",
        anchor="paper",
    )
    figures = saved_job(result, paper_figures, "Figures 2 and 3", "Rerun Figures 2 and 3")
    if figures is None:
        return
    findings = {
        2: ("Which model?", text.models_finding(figures)),
        3: ("Do the term classes matter?", text.classes_finding(figures)),
    }
    for number, (question, finding) in findings.items():
        layout.html('<p class="ct-title">Figure {}. {}</p>', number, question)
        layout.plain(finding)
        layout.chart(charts.paper_chart(figures, number), f"figure-{number}")
    first = figures.iloc[0]
    no_full_text = not clusters.has_column(result, "fulltext")
    layout.caption(
        f"{counted(first['headlines'], 'labelled headline')} in "
        f"{counted(first['clusters'], 'cluster')}. Orange bars follow the paper’s workflow. "
        "* Uses the labels, to set the paper’s threshold for general terms."
        + " LDA on full text needs a “fulltext” column."
        * no_full_text
    )
    layout.download_csv(figures, "paper-figures")
