"""Downloads what wrappers are suggested from: start pages, results, a sitemap's pages and linked ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urlsplit

from scrapy.http import Response
from scrapy.settings import Settings

from ...crawling.fetching.download import Send
from ...crawling.following.links import link_encoding, request_after
from ...crawling.following.searches import why_unheeded
from ...crawling.following.sitemaps import is_sitemap, sitemap_contents
from ...documents.page import Page
from ...errors import PageError, TreeWrapperError
from ...induction.discovery.details import holders_by_link
from ...induction.discovery.proving import Proof
from ...induction.discovery.suggestion import suggested
from ...induction.url_patterns import learn_url_patterns
from ...judgement.sampling import spread
from ...template.page_groups import by_template
from ...wrappers import Wrapper
from ..arguments.pages import fetch
from ..arguments.starts import Start
from .next_page import evidence_in, page_of, proof_on

#: The most that are downloaded of each.
_SITEMAPS, _OF_A_SITEMAP, _OF_A_FOLDER, _LINKED = 20, 24, 8, 5
_STUDIED = 5


@dataclass
class SiteSeen:
    """What was seen of one site."""

    pages: dict[str, Page] = field(default_factory=dict)
    errors: list[TreeWrapperError] = field(default_factory=list)
    proof: Proof | None = None
    #: For a sitemap: the patterns of its main template's addresses.
    url_patterns: Sequence[str] = ()
    #: By the field that links to them, and then by link.
    linked: dict[str, dict[str, Page]] = field(default_factory=dict)

    @property
    def has_next_page(self) -> bool:
        return bool(self.proof and self.proof.records)


def nth_suggested(pages: Sequence[Page], number: int) -> Wrapper | None:
    return next(islice(suggested(pages, may_be_unlikely=True), number - 1, None), None)


class FirstLook:
    """`reader` gives the wrapper for some pages, if their records' `links` are to be followed."""

    def __init__(
        self,
        links: Sequence[str] = (),
        reader: Callable[[str, Sequence[Page]], Wrapper | None] | None = None,
        list_number: int = 1,
    ) -> None:
        self._links, self._reader, self._list_number = links, reader, list_number

    def at(self, sites: Mapping[str, Sequence[Start]], settings: Settings) -> dict[str, SiteSeen]:
        """A process can do this once."""
        looks = {site: SiteSeen() for site in sites}
        starts = {
            f"{site} {n}": (site, start) for site, ones in sites.items() for n, start in enumerate(ones)
        }
        seen: dict[str, dict[str, Page]] = {}

        async def follow(key: str, response: Response, send: Send) -> None:
            site, start = starts[key]
            seen[key] = {}
            try:
                await self._look(site, start, response, send, looks[site], seen[key])
            except TreeWrapperError as error:
                looks[site].errors.append(error)

        responses = fetch(
            {key: start.request() for key, (_, start) in starts.items()}, settings, follow=follow
        )
        for key, (site, _) in starts.items():  # In the order given, whichever came first.
            looks[site].pages |= seen.get(key, {})
            if key not in seen and isinstance(error := responses[key], PageError):
                looks[site].errors.append(error)
        return looks

    async def _look(
        self, site: str, start: Start, response: Response, send: Send, look: SiteSeen, pages: dict[str, Page]
    ) -> None:
        if start.form:
            response = await send(start.search_on(response))
            if why := why_unheeded(response):
                raise PageError(why)
        if is_sitemap(response):
            responses, look.url_patterns = await _main_template(response, send)
            pages |= {one.url: page_of(one) for one in responses}
            response = responses[0]
        else:
            name = f"{start.call.url} ({start.query})" if start.query else start.call.url
            pages[name] = page = page_of(response)
            if not look.has_next_page and (wrapper := nth_suggested([page], self._list_number)):
                proof = await proof_on(response, wrapper, send)
                if not look.has_next_page:  # Another start page may have been quicker.
                    look.proof = proof or look.proof
                pages |= evidence_in(proof)
        if self._reader and not look.linked and (reader := self._reader(site, list(pages.values()))):
            records = [record for page in pages.values() for record in reader.extract(page)]
            if records:
                for name in self._links:
                    look.linked[name] = await _linked_pages(
                        list(holders_by_link(records, name)), response, send
                    )


async def _linked_pages(links: Sequence[str], parent: Response, send: Send) -> dict[str, Page]:
    """Those of the commonest template. An advert's page is of another."""
    fetched = await _fetched(spread(links, _LINKED), parent, send)
    pairs = [(link, page_of(response)) for link, response in fetched.items()]
    return dict(pairs[n] for n in max(by_template([page for _, page in pairs]), key=len, default=[]))


async def _fetched(urls: Sequence[str], parent: Response, send: Send) -> dict[str, Response]:
    """Only those that are pages. The crawl will report the others."""
    assert parent.request is not None
    responses = {}
    for url in urls:
        with suppress(PageError):
            if request := request_after(parent.request, url, link_encoding(parent), same_template=False):
                page_of(response := await send(request))
                responses[url] = response
    return responses


async def _main_template(sitemap: Response, send: Send) -> tuple[list[Response], list[str]]:
    """Some pages of the template that most of the sitemap's have, and the patterns of their addresses."""
    folders: dict[tuple[str, ...], list[str]] = {}
    for url in await _listed(sitemap, send):
        host, path = urlsplit(url)[1:3]
        parts = path.strip("/").split("/")
        folders.setdefault((host, str(len(parts)), parts[0] if parts[1:] else ""), []).append(url)
    total = sum(map(len, folders.values()))
    samples: list[tuple[Response, list[str], float]] = []
    for urls in sorted(folders.values(), key=len, reverse=True)[: _OF_A_SITEMAP // 2]:
        size = min(
            max(_OF_A_SITEMAP * len(urls) // total, 1),
            _OF_A_FOLDER if len(folders) > 1 else _OF_A_SITEMAP // 2,
        )
        responses = await _fetched(spread(urls, size), sitemap, send)
        samples += [(one, urls, len(urls) / len(responses)) for one in responses.values()]
    if not samples:
        raise PageError(f"None of the pages in the sitemap {sitemap.url} can be read. It lists {total}.")
    groups = by_template([page_of(one) for one, _, _ in samples])
    main = [samples[n] for n in max(groups, key=lambda group: sum(samples[n][2] for n in group))]
    # A folder that was not looked into may be of this template too.
    is_all_seen = len(folders) <= _OF_A_SITEMAP // 2
    urls = [url for _, ones, _ in main for url in spread(ones, 50)] if is_all_seen else [sitemap.urljoin("/")]
    return spread([one for one, _, _ in main], _STUDIED), learn_url_patterns(urls)


async def _listed(sitemap: Response, send: Send) -> list[str]:
    assert sitemap.request is not None
    sitemaps, urls, left = [sitemap_contents(sitemap)], list[str](), _SITEMAPS
    for contents in sitemaps:  # It grows by the sitemaps of each index.
        if not contents.is_index:
            urls += contents.urls
            continue
        if left:
            for url in spread(contents.urls, left):
                left -= 1
                with suppress(PageError):
                    if request := request_after(sitemap.request, url, "utf-8", same_template=False):
                        sitemaps.append(sitemap_contents(await send(request)))
    return urls
