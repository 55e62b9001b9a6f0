"""Who the server answers, where files go, and what is left when it stops."""

import http.client
import json
import os
import signal
import socket
from urllib.parse import quote, urlsplit

import pytest


def send(server, path="", method="GET", body=None, **headers):
    address = urlsplit(server.address)
    connection = http.client.HTTPConnection(address.netloc, timeout=10)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path if path[:1] == "/" else address.path + path, body, named)
    answer = connection.getresponse()
    answer.text = answer.read().decode()
    connection.close()
    return answer


def test_only_the_users_own_page_is_answered(server):
    address = urlsplit(server.address)
    assert address.hostname == "127.0.0.1"
    page = send(server, Origin=f"http://{address.netloc}")
    assert page.status == 200
    assert "default-src 'self'" in page.getheader("Content-Security-Policy")
    refused = [
        send(server, "/"),
        send(server, "/form"),
        send(server, address.path[:-2] + "/"),
        send(server, "/%C3%A9/"),
        send(server, Host=f"other.example:{address.port}"),
        send(server, Origin="http://other.example"),
        send(server, "tasks", "POST", '{"work": "sample"}', Origin="null"),
        send(server, Origin=f"http://127.0.0.1:{address.port + 1}"),
    ]
    assert [answer.status for answer in refused] == [403] * len(refused)
    assert not any(address.path.strip("/") in answer.text for answer in refused)


@pytest.mark.parametrize(
    "name", ["../escaped", "a/../../../escaped", "/escaped", "..\\escaped", ""]
)
def test_a_name_cannot_leave_its_folder(server, name):
    answer = send(server, f"uploads/one?name={quote(name)}", "PUT", "x,y")
    assert (answer.status, "Rename it" in answer.text) == (400, True)
    assert not list(server.folder.rglob("*escaped"))


def test_an_upload_is_never_shown_as_a_page_or_replaced(server):
    assert send(server, "uploads/two?name=a.html", "PUT", "<b>").status == 204
    assert send(server, "uploads/two?name=a.html", "PUT", "other").status == 400
    answer = send(server, "uploads/two/a.html")
    assert (answer.text, answer.getheader("Content-Disposition")[:10]) == ("<b>", "attachment")
    assert send(server, "uploads/../two").status == 400


def test_a_file_past_the_limit_is_refused_before_it_is_sent(server):
    answer = send(server, "uploads/three?name=big.csv", "PUT", Content_Length=str(3 * 10**9))
    assert (answer.status, "up to 2 GB" in answer.text) == (413, True)


def test_a_port_in_use_is_a_plain_message(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("app", "--no-browser", "--port", taken.getsockname()[1], status=2)
    assert "leave out --port" in result.output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_is_left_when_it_stops(serving, tmp_path, stop):
    with serving(tmp_path) as server:
        send(server, "uploads/one?name=deer.csv", "PUT", "x,y")
        assert list(tmp_path.rglob("deer.csv"))
        if stop == signal.SIGKILL:  # then a worker clears up, once it has started
            task = json.loads(
                send(server, "tasks", "POST", '{"work": "sample", "name": "deer"}').text
            )
            while "answer" not in send(server, f"tasks/{task['id']}").text:
                pass
        (os.killpg if stop == signal.SIGINT else os.kill)(server.pid, stop)
        # The workers share the pipe, so this also waits for them to end.
        assert "Traceback" not in server.communicate(timeout=30)[1]
    assert not list(tmp_path.iterdir())
