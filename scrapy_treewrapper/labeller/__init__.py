"""The browser page of `scrapy treewrapper label`, and the local server behind it. All of it is private."""
