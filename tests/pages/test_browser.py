from contextlib import closing

import pytest

from tests.support.browser import CHROMIUM, Browser
from tests.support.service import WRONG, shared_set
from tests.support.web import with_http

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium")

NAME = "<script>document.title = 'ran'</script>" + "x" * 100
ATTEMPTS = "document.querySelectorAll('.attempt')"


def test_a_reader_signs_in_filters_and_follows_a_run(tmp_path):
    with with_http(tmp_path / "web.db") as service, closing(Browser(tmp_path / "b")) as browser:
        site, token = f"http://{service.http}", service.operator.create_key("alice").token
        item_set = shared_set(service.operator, title=NAME, sealed=False)
        run = service.client(token).create_evaluation(NAME, item_set=item_set)
        first, second, third, _ = (item.id for item in run.items())
        run.submit_many([(first, 0, NAME + "\n" + WRONG), (second, 0, "")])

        browser.open(site)
        browser.value(f"document.forms[0].key.value = '{token}'; document.forms[0].submit()")
        browser.until("document.querySelector('#runs')")
        assert browser.value("document.cookie") == ""

        paths = [f"/boards/{item_set.id}", f"/runs/{run.id}", f"/runs/{run.id}/attempts"]
        for path in ["/", *paths]:
            browser.open(site + path)
            assert NAME[:50] in browser.value("document.body.innerText")
            assert browser.value("document.title").endswith("unseen")
            for width in (1280, 360):
                browser.resize(width)
                assert browser.value("document.documentElement.scrollWidth") <= width, path

        assert browser.value(f"{ATTEMPTS}.length") == 2
        browser.value("document.querySelector('.choices .illegal').parentElement.click()")
        browser.until(f"location.search && {ATTEMPTS}.length == 1")
        browser.value("document.querySelector('details.text').open = true")
        run.submit(third, 0, WRONG)
        browser.until(f"{ATTEMPTS}.length == 2")
        assert browser.value("document.querySelector('details.text').open")
        assert browser.value("document.querySelector('.board svg').clientWidth") > 100

        browser.value("document.querySelector('.bar button').click()")
        browser.until("document.querySelector('.sign-in')")
        assert browser.complaints == []
