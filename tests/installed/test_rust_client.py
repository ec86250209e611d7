from pathlib import Path

import unseen
from tests.support.pages import ROOT, blocks
from tests.support.server import Server


def test_the_page(inside, tmp_path):
    with Server(tmp_path / "unseen.db") as server, unseen.Client(server.address) as client:
        page = "integrations/other-languages.md"
        find_protos, example = blocks(page, "sh", {"127.0.0.1:50051": server.address})
        token = client.create_key("rust").token
        run = inside(".tools/inspect", UNSEEN_TOKEN=token)
        heading, classic, fresh = run(example, cwd=ROOT).splitlines()
        assert classic.startswith("hanoi classic 8: 1.00")
        assert fresh.startswith("hanoi fresh 8: 0.00")
        with unseen.Client(server.address, token) as entrant:
            assert entrant.get_evaluation(heading.split()[1]).attempt_count == 21

    def protos(folder):
        return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.proto")}

    assert protos(Path(run(find_protos).strip())) == protos(ROOT / "protos")
