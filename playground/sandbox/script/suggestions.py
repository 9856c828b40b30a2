"""Search Suggestions in the form that Google sends: a style sheet of their own, a logo and a link for each query."""

from html import escape
from urllib.parse import quote_plus

STYLE = """<style>
.container { display: flex; align-items: center; gap: 12px; padding: 8px 12px; border-radius: 8px;
  font: 14px/20px Roboto, sans-serif; background: #fafafa; box-shadow: 0 0 0 1px #0000000f; color: #5e5e5e; }
.headline { display: flex; align-items: center; gap: 6px; }
.carousel { overflow: auto; scrollbar-width: none; white-space: nowrap; }
.chip { display: inline-block; margin-right: 8px; padding: 5px 16px; border: 1px solid #d2d2d2; border-radius: 16px;
  background: #fff; color: inherit; text-decoration: none; }
@media (prefers-color-scheme: dark) {
  .container { background: #1f1f1f; box-shadow: 0 0 0 1px #ffffff26; color: #fff; }
  .chip { background: #2c2c2c; border-color: #3c4043; }
}
</style>"""
LOGO = (
    '<svg width="18" height="18" viewBox="0 0 18 18" fill="none" stroke="currentColor" stroke-width="2">'
    '<circle cx="8" cy="8" r="5"/><path d="M12 12l4 4"/></svg>'
)


def suggestions_html(queries: tuple[str, ...]) -> str:
    chips = "\n".join(
        f'<a class="chip" href="https://example.com/search?q={quote_plus(query, errors="replace")}">{escape(query)}</a>'
        for query in queries
    )
    return (
        f'{STYLE}\n<div class="container">\n<div class="headline">{LOGO}Simulated</div>\n'
        f'<div class="carousel">\n{chips}\n</div>\n</div>\n'
    )
