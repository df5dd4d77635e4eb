"""The TREEWRAPPER_ settings, and the files and objects that they name."""
