"""Tries the way to a list's next page while its first one is downloaded, and says where it leads."""

from __future__ import annotations

from scrapy.http import Response

from ...crawling.fetching.download import Send
from ...crawling.fetching.responses import is_page, why_not_a_page
from ...crawling.following.links import link_encoding, request_for
from ...documents.exchange import Call
from ...documents.inputs import as_page
from ...documents.page import Page
from ...errors import PageError
from ...induction.discovery.proving import Proof, prove
from ...wrappers import Wrapper
from ...wrappers.in_words import describe_next_link
from ..reports.terminal import counted


def page_of(response: Response) -> Page:
    if not is_page(response):
        raise PageError(f"{response.url} {why_not_a_page(response)}")
    return as_page(response)


async def proof_on(response: Response, wrapper: Wrapper, send: Send) -> Proof | None:
    async def fetch(call: Call) -> Page:
        assert response.request is not None
        if (request := request_for(call, response.request, link_encoding(response))) is None:
            raise PageError(f"{call.url[:200]} is no web address.")
        return page_of(await send(request))

    return await prove(wrapper, as_page(response), fetch)


def evidence_in(proof: Proof | None) -> dict[str, Page]:
    """The next page, by a name for it, unless it is only a fragment."""
    is_whole = proof and proof.page and proof.records and proof.page.answer is None
    return {str(proof.call): proof.page} if proof and proof.page and is_whole else {}


def with_proof(wrapper: Wrapper, proof: Proof | None) -> Wrapper:
    """A parameter that was found by trying takes the place of a way that led nowhere."""
    if proof and proof.records and proof.link and proof.link.parameter and wrapper.reads_lists:
        return wrapper.with_link(proof.link)
    return wrapper


def proof_lines(proof: Proof | None) -> list[str]:
    if proof is None:
        return []
    if proof.failure:
        return [f"warning: the next page is left out. {proof.failure}"]
    if not proof.records:
        return [f"warning: the next page, {proof.call}, has no new records."]
    lines = [f"The next page is {proof.call}, with {counted(proof.records, 'new record')}."]
    if proof.link and proof.link.parameter:
        lines.append(f"The way there is {describe_next_link(proof.link).partition(': ')[2]}.")
    return lines
