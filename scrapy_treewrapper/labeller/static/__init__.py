"""The files that the browser loads. This is a package so that wheels include them."""
