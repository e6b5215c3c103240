import pytest
from asgiref.sync import async_to_sync

from groupvote.operations.sub_path import restore_sub_path


@pytest.mark.parametrize(
    ("public", "asked", "served"),
    [
        ("/food/", "/food/events/1/", "/food/events/1/"),
        ("/food/", "/events/1/", "/food/events/1/"),
        ("/food/", "/", "/food/"),
        ("/food/", "/food", "/food"),
        ("/food/", "/foodie/", "/food/foodie/"),
        ("/", "/events/1/", "/events/1/"),
    ],
)
def test_a_proxy_may_pass_the_sub_path_on_or_take_it_off(settings, public, asked, served):
    settings.PUBLIC_PATH, seen = public, []

    async def application(scope, receive, send):
        seen.append(scope["path"])

    async_to_sync(restore_sub_path(application))({"path": asked}, None, None)
    assert seen == [served]
