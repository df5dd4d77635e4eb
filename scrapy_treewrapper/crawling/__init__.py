"""The Scrapy side: the add-on, its components, and what they do in a crawl."""
