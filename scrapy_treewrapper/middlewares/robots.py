"""robots.txt for our own subcommands, which often start with many addresses on one site."""

from __future__ import annotations

from scrapy import Request
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.robotstxt import RobotParser


class PatientRobotsMiddleware(RobotsTxtMiddleware):
    async def robot_parser(self, request: Request) -> RobotParser | None:
        # Of the requests that wait while robots.txt downloads, Scrapy gives the rules to only one, and lets
        # the others through. Once the wait is over, asking again gives the rules.
        return await super().robot_parser(request) or await super().robot_parser(request)
