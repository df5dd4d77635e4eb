"""The downloader middleware that tells the account of pages that will never reach a wrapper."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from ..component import Component
from ..fetching.responses import is_successful
from ..verdict.auditor import Auditor
from .extract import ExtractMiddleware


class FailureMiddleware(Component):
    """It is the last to see a response or an error, so retries and redirects are over."""

    def process_request(self, request: Request) -> None:
        Auditor.of(self._crawler).note_download(request)

    def process_response(self, request: Request, response: Response) -> Response:
        Auditor.of(self._crawler).note_end_of_download(request)
        if not is_successful(response):
            self._tell(request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._tell(request, Failure(exception))  # type: ignore[no-untyped-call]

    def _tell(self, request: Request, result: Response | Failure) -> None:
        if extractor := self._crawler.get_spider_middleware(ExtractMiddleware):
            extractor.not_downloaded(request, result)
