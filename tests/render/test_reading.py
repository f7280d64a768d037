"""What a reader sees of a book's page, and finds on coming back to it."""

import pytest
from playwright.sync_api import expect

from support import Project, block

PHONE = {"viewport": {"width": 375, "height": 700}}

PAGE = (
    "# Page\n\n"
    + block("unit = 1.5161e-6")
    + block("n = 1\nn += 1\nn += 1\nhalf = 2", 'source="tabbed-right"')
    + r"""[3]{= n} times.
{ #count }

$$ \frac{[1.5161 \times 10^{-6}]{= unit}}{[2]{= half}^{[3]{= n}}} + \sqrt{[3]{= n}} $$ {#eq-a}

\begin{equation} a \end{equation}

\begin{align} b &= 1 \\ c &= 2 \nonumber \\ d &= 3 \end{align}

$$\begin{gather} e \\ f \end{gather}$$ {#eq-b}

$$ g $$ {#eq-c}

See [@eq-b] and [@eq-c].
{ #refs }

"""
    + "".join(f"{n}. $x_{{{n}}}$\n" for n in range(1, 13))
    + "\n"
    + block("print('| a |\\n| - |\\n| 1 |')", 'source="above"')
    + "/// table-caption\nOnes.\n///\n\n"
    + block("print('wide ' * 30)", 'source="above" result="text"')
    + "/// problem | One\nSolve.\n///\n\n//// solution\n"
    + "Words.\n\n" * 40
    + "/// explore\n    k: {from: 0.1, to: 0.5, step: 0.1}\n\n[0.1]{= k} and [away](other.md)\n"
    + "{ #moved }\n\n\\begin{equation} k = [0.1]{= k} \\end{equation}\n///\n\n"
    + "Words.\n\n" * 40
    + "////\n"
)


@pytest.fixture(scope="module", params=[[], ["navigation.instant"]], ids=["plain", "instant"])
def url(request, tmp_path_factory, serve_folder):
    project = Project(tmp_path_factory.mktemp("reading"))
    project.write({"docs/index.md": PAGE, "docs/other.md": "# Other\n"}).configure(
        site_url="http://127.0.0.1/book/",
        theme={"name": "material", "font": False, "features": request.param},
        plugins=[{"geomsan": {"origins": "full"}}, "geomsan-book"],
        markdown_extensions=["attr_list", {"pymdownx.tabbed": {"alternate_style": True}}],
    )
    result = project.build("--strict")
    assert result.status == 0, result.output
    return project.serve_with_sitemap(serve_folder)


MISSED_POINTS = """tie => {
  tie.scrollIntoView({block: "center"});
  const box = tie.getBoundingClientRect(), shares = [0.15, 0.3, 0.5, 0.7, 0.85];
  return shares.flatMap(x => shares.map(y => [x, y])).filter(([x, y]) =>
    !tie.contains(document.elementFromPoint(box.x + x * box.width, box.y + y * box.height)));
}"""


@pytest.mark.slow
def test_the_page_reads_right_on_a_phone(visit, url):
    with visit(url, **PHONE) as page:
        numbers = page.locator(":is(.gs-equation, .gs-row-number) > .gs-number")
        expect(numbers).to_have_text([f"({n})" for n in range(1, 9)])
        expect(page.locator("#refs")).to_have_text("See Equation (5) and Equation (7).")
        assert "eqn-num" not in page.content()
        page.evaluate("document.fonts.ready")
        ties = page.locator("#eq-a [data-gs]").all()
        assert [tie.evaluate(MISSED_POINTS) for tie in ties] == [[]] * 4

        def edge(selector, side):
            return page.locator(selector).first.bounding_box()[side]

        assert edge("article ol > li", "x") - edge("article ol", "x") > 35  # Room for "100. ".
        tops = [edge(f"figure {part}", "y") for part in ("pre", "figcaption", "table")]
        assert tops == sorted(tops)
        wide = page.locator("code.gs-scrolls", has_text="wide wide")
        assert "radial" in wide.evaluate("code => getComputedStyle(code).backgroundImage")

        page.click("#count .gs-tie")
        page.click(".gs-origin-link")
        expect(page.locator(".gs-reached")).to_have_text("n += 1")
        expect(page.locator(".gs-reached")).to_be_in_viewport()
        assert edge(".gs-reached", "y") - edge(".tabbed-block code", "y") > 40  # The second one.

        page.click(".gs-colophon summary")
        page.emulate_media(media="print")
        expect(page.locator(".gs-listing")).to_be_hidden()


@pytest.mark.slow
def test_a_reload_or_back_finds_the_page_as_it_was_left(visit, url):
    with visit(url) as page:
        held = []
        page.route("**/positions/*", lambda route: held.append(route))
        page.click(".gs-solution > summary")
        with page.expect_request("**/positions/*"):
            page.get_by_role("slider").fill("0.3")
        expect(page.locator(".gs-loading")).to_contain_text("Loading")
        held[0].continue_()
        page.unroute("**/positions/*")
        expect(page.locator("#moved")).to_have_text("0.3 and away")
        expect(page.locator(".gs-loading")).to_have_count(0)
        page.locator("#moved").evaluate("line => line.scrollIntoView({block: 'center'})")
        top = page.evaluate("scrollY")

        def is_as_left():
            expect(page.locator("#moved")).to_have_text("0.3 and away")
            expect(page.locator(".gs-explore .gs-number")).to_have_text("(8)")
            page.wait_for_function(f"Math.abs(scrollY - {top}) < 5", timeout=5000)

        page.reload()
        is_as_left()
        page.click("#moved a")
        expect(page.locator("h1")).to_have_text("Other")
        page.go_back()
        is_as_left()

        page.goto(f"{url}other/")
        page.goto(url)
        expect(page.locator("#moved")).to_be_hidden()
        expect(page.locator("#moved")).to_have_text("0.1 and away")
