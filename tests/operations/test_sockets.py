import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import CloseCode
from websockets.sync.client import connect

from playground.core import limits


def open_socket(server, username, origin=None):
    cookie = {"Cookie": f"sessionid={server.cookies(username)['sessionid']}"}
    url = f"ws://127.0.0.1:{server.port}/socket/"
    return connect(url, origin=origin or server.url, additional_headers=cookie, proxy=None)


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(timeout=30)
    return closed.value.rcvd.code


def test_a_page_on_another_port_cannot_use_the_sign_in(server, username):
    with (
        pytest.raises(InvalidStatus, match="403"),
        open_socket(server, username, f"http://127.0.0.1:{server.port + 1}"),
    ):
        pass


def test_a_message_past_the_limit_closes_the_socket(server, username):
    with open_socket(server, username) as socket:
        assert "Sec-WebSocket-Extensions" not in socket.response.headers
        socket.send(" " * (limits.SOCKET_MESSAGE_BYTES + 1))
        assert close_code(socket) == CloseCode.MESSAGE_TOO_BIG


def test_stopping_tells_open_sockets_to_come_back(own_server):
    own_server.create_user("ada")
    with open_socket(own_server, "ada") as socket:
        assert own_server.stop() == 0
        assert close_code(socket) == CloseCode.SERVICE_RESTART
    assert "ERROR" not in own_server.output()
