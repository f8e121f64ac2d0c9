import re

from playwright.sync_api import expect

PATIENCE_MS = 120_000


def press(app, label):
    app.page.get_by_role("button", name=label, exact=True).click()
    app.settle()


def read_the_method(page):
    expect(page.locator("details[open]")).to_have_count(0)
    page.get_by_text("How this works").click()
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)


def next_lesson(app, title):
    read_the_method(app.page)
    app.page.get_by_role("link", name="Next:").click()
    expect(app.page.locator("h1").first).to_contain_text(title, timeout=PATIENCE_MS)
    app.settle()


def test_a_student_works_through_all_five_lessons(app):
    page = app.open("learn")
    outcomes = page.locator(".ct-outcome")

    usual = outcomes.inner_text()
    page.get_by_role("slider").first.press("End")
    expect(outcomes).not_to_have_text(usual)
    assert app.query["drift"] == "3.0"
    press(app, "Fit the model")
    expect(outcomes.last).to_contain_text("of the 4 planted topics came back")

    next_lesson(app, "backwards")
    position = page.locator(".st-key-sampler .ct-kicker")
    press(app, "Step")
    expect(outcomes).to_contain_text("“bus”")
    expect(page.get_by_text("◀ drawn")).to_have_count(1)
    press(app, "Sweep")
    expect(position).to_have_text("Sweep 1 of 30, word 14 of 14")
    expect(page.get_by_text("Their pull on the article")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(position).to_have_text(re.compile(r"Sweep 2 .* word ([3-9]|1\d) "))
    press(app, "Pause")
    paused = position.text_content()
    page.reload()
    expect(position).to_have_text(paused)
    press(app, "Reset")
    expect(position).to_have_text("Not started")

    next_lesson(app, "each idea")
    expect(outcomes).to_contain_text("With neither idea")
    page.get_by_text("Per-thread words", exact=True).first.click()
    expect(outcomes).to_contain_text("With per-thread words, it falls")
    page.get_by_text("The article as prior", exact=True).first.click()
    expect(outcomes).to_contain_text("With both ideas")
    first_group = outcomes.inner_text()
    press(app, "Test on other threads")
    expect(outcomes).not_to_have_text(first_group)

    next_lesson(app, "too few words")
    typed = "Rail strike *halts* zeppelins <b>"
    page.get_by_role("textbox").fill(typed, timeout=PATIENCE_MS)
    press(app, "Form the biterms")
    expect(page.locator(".ct-quote")).to_have_text(typed)
    expect(page.locator(".ct-chip-kept").filter(has_text="Rail + strike")).to_be_visible()
    expect(page.locator(".ct-chip-D").filter(has_text="zeppelins")).to_be_visible()
    assert app.query["typed"] == typed
    expect(outcomes.last).to_contain_text("LDA scores", timeout=PATIENCE_MS)

    next_lesson(app, "Better than what?")
    expect(outcomes.first).to_contain_text("plain keywords")
    expect(outcomes.last).to_contain_text("repeats its own words", timeout=PATIENCE_MS)
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(page.get_by_text("At 0.89, the score catches")).to_be_visible()
    expect(page.locator(".stPlotlyChart")).to_have_count(2)
    read_the_method(page)


def test_play_stops_at_the_last_step(app):
    page = app.open("learn", lesson=2, step=417)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Play")).to_be_disabled()
    expect(page.locator(".st-key-sampler .ct-kicker")).to_have_text("Sweep 30 of 30, word 14 of 14")


def test_settings_that_make_no_sense_are_ignored(app):
    page = app.open("learn", lesson=9, drift="nan", variety=-1, story=10**30, fitted=True)
    expect(page.locator(".ct-outcome").last).to_contain_text("(you set 0.03)")
