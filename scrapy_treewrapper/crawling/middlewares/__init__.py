"""Spider and downloader middlewares. The add-on enables them."""
