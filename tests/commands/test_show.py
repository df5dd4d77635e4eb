from scrapy_treewrapper import learn, read_labels
from tests.support.cli import treewrapper
from tests.support.teashop import write_listings


def test_words_and_xpath(tmp_path):
    wrapper = learn(read_labels(write_listings(tmp_path)))
    wrapper.save(tmp_path / "shop.json")
    assert treewrapper("show", "shop.json", cwd=tmp_path).stdout.strip() == wrapper.describe().strip()
    as_xpath = treewrapper("show", "shop.json", "--xpath", cwd=tmp_path).stdout
    assert as_xpath.strip() == wrapper.describe_xpath().strip()


def test_a_file_that_is_no_wrapper(tmp_path):
    done = treewrapper("show", write_listings(tmp_path, pages=(1,)), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "not a wrapper file" in done.stderr
