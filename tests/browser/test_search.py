"""Search answers the questions that learners ask, in their own words."""

from playwright.sync_api import expect

# Each question, and the pages that answer it.
QUESTIONS = {
    "Where did the 2 go?": "all-points",
    "Why does my cost oscillate?": "gradient-descent recipes/troubleshooting",
    "Why does my cost become NaN?": "gradient-descent scaling recipes/troubleshooting",
    "Why is my answer different from scikit-learn's?": "from-scratch recipes/troubleshooting",
    "Why descend when there is a formula?": "exact-solution",
    "Why square and not take absolute values?": "cost",
    "Can descent get stuck?": "cost gradient-descent",
    "How do I predict after scaling?": "scaling",
    "How do I read the coefficients after scaling?": "scaling",
    "Which stopping rule?": "stopping",
    "What has to be normal?": "assumptions",
    "Does collinearity hurt prediction?": "assumptions",
    "Why the transpose?": "many-features",
    "Intercept, or a column of ones?": "many-features exact-solution",
    "Why is my prediction n by n?": "many-features recipes/troubleshooting",
    "Why do two libraries give different R² without an intercept?": (
        "new-data recipes/troubleshooting"
    ),
}
RESULTS = ".md-search-result__item > a"


def search(page, words):
    """The pages found for some words, once the results for any earlier words have gone."""
    box = page.get_by_role("textbox", name="Search")
    box.fill("")
    box.press("End")  # Material listens for keys, not for changes
    expect(page.locator(RESULTS)).to_have_count(0)
    box.fill(words)
    box.press("End")
    expect(page.locator(RESULTS).first).to_be_visible()
    return page.locator(RESULTS)


def test_a_result_leads_to_its_page(visit):
    page = visit("")
    search(page, "taxi fare").first.click()
    expect(page.locator("h1")).to_contain_text("The goal")


def test_a_learners_question_finds_its_page_among_the_first_three(visit, site_url, subtests):
    page = visit("goal/")
    for question, answers in QUESTIONS.items():
        with subtests.test(question):
            paths = search(page, question).evaluate_all("links => links.map(link => link.href)")
            found = [path.removeprefix(site_url).partition("/?")[0] for path in paths[:3]]
            assert set(found) & set(answers.split()), found
