import re

import pandas as pd
import pytest
from invented import fitted, tables
from playwright.sync_api import expect

from corrtopic.analysis.training import Settings, train
from corrtopic.corpus.build import build_threads

HOSTILE = "=1+1 ![x](http://example.org/x.png) <script>alert(1)</script> costs $5 and $6 wholesale"


@pytest.fixture(scope="module")
def unlabelled(newsroom):
    """Part of the sample without labels, and a hostile text pasted in three threads."""
    articles = newsroom.articles.head(40)
    comments = newsroom.comments[newsroom.comments["article_id"].isin(articles["article_id"])]
    pasted = pd.DataFrame({"article_id": articles["article_id"][:3], "text": HOSTILE})
    comments = pd.concat([comments.drop(columns=["is_spam", "copy_of"]), pasted], ignore_index=True)
    return train(build_threads(articles, comments), Settings(topics=3, sweeps=8))


def main(page):
    return page.locator('[data-testid="stMain"]')


def queue_size(page):
    return int(re.search(r"To review \((\d+)\)", main(page).inner_text())[1])


def test_the_threshold_moves_the_sentence_and_the_queue_and_survives_a_reload(app):
    page = app.open("off-topic")
    expect(page.locator(".legend")).to_contain_text("The paper’s cosine")
    expect(main(page)).to_contain_text("At 0.90, the score catches")
    expect(main(page)).to_contain_text("Flagging at random")
    strict = queue_size(page)

    line = page.locator(".scatterlayer .js-line").first
    x, y = line.evaluate("""path => {
        const point = path.getPointAtLength(0.7 * path.getTotalLength());
        const onScreen = point.matrixTransform(path.getScreenCTM());
        return [onScreen.x, onScreen.y];
    }""")
    page.mouse.move(x, y, steps=3)
    expect(page.locator(".hovertext")).to_contain_text("Default")
    page.mouse.click(x, y)
    expect(main(page)).not_to_contain_text("At 0.90")
    threshold = float(app.query["threshold"])
    page.reload()
    expect(main(page)).to_contain_text(f"At {threshold:.2f}, the score catches")
    app.settle()
    assert queue_size(page) > strict

    exported = pd.read_csv(app.download(page.locator(".st-key-download_review-queue button")))
    assert len(exported) == queue_size(page)
    assert exported["reason"].notna().all()
    page.locator(".ct-texts a").first.click()
    expect(page.locator(".ct-nav [aria-current]")).to_have_text("Reader")
    assert app.query["comment"] == exported["comment_id"][0]


def test_a_run_without_labels_has_a_planted_curve_and_keeps_marks(app, unlabelled):
    page = app.open("off-topic", run=app.publish(unlabelled))
    expect(main(page)).to_contain_text("A planted test, not real spam")
    campaign = page.locator(".ct-texts li", has_text="×3 in 3 threads")
    expect(campaign.locator(".ct-body")).to_have_text(HOSTILE)
    queue = app.download(page.locator(".st-key-download_review-queue button")).read_text("utf-8")
    assert "'=1+1" in queue

    page.get_by_text("Your marks", exact=True).click()
    app.settle()
    for ticked in (10, 20):
        expect(page.locator(".js-plotly-plot")).to_have_count(0)
        for box in page.locator('[data-testid="stCheckbox"] label').all():
            box.click()
        page.get_by_role("button", name="Save and show more").click()
        expect(main(page)).to_contain_text(f"{ticked} ticked of {ticked} comments")
        app.settle()
    page.get_by_role("button", name="Save and show more").click()
    expect(main(page)).to_contain_text("You marked 20 of 30 comments")
    page.reload()
    expect(page.locator(".js-plotly-plot")).to_contain_text("of 20 off-topic comments")
    page.get_by_role("button", name="Take back the last 10").click()
    expect(main(page)).to_contain_text("20 ticked of 20 comments")


def test_burstiness_leads_from_its_finding_to_a_thread(app):
    page = app.open("burstiness")
    expect(page.locator(".ct-finding")).to_contain_text("Readers echo the article")
    expect(main(page)).to_contain_text("The null hypothesis")
    expect(page.locator(".legend")).to_contain_text("Synthetic: mean ± SD of 10 draws")

    twin = page.locator(".ct-texts li", has_text="Synthetic twin")
    first_twin = twin.inner_text()
    page.get_by_role("button", name="Show another pair").click()
    expect(twin).not_to_have_text(first_twin, use_inner_text=True)
    app.settle()

    word = page.locator(".ct-texts a").first
    title = word.locator(".ct-body").inner_text()
    word.click()
    expect(page.locator(".ct-nav [aria-current]")).to_have_text("Reader")
    expect(main(page)).to_contain_text(title)


def test_comments_without_an_article_are_asked_for_its_text(app):
    articles, comments = tables(6)
    page = app.open(
        "burstiness", run=app.publish(fitted(articles.assign(title="", text=""), comments, 3, 8))
    )
    expect(page.get_by_role("link", name="Add the text")).to_be_visible()
    expect(page.get_by_text("Add comments")).to_have_count(0)
    expect(page.get_by_text("titles stand in")).to_have_count(0)
    expect(app.visit("Overview").get_by_text("The largest topics")).to_be_visible()
