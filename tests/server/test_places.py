import asyncio

from unseen.server.places import Party, Places, Ticket


def test_a_light_caller_passes_a_flood_and_a_call_that_left_takes_no_place():
    async def turns():
        places, order = Places(1), []
        await places.take(first := Ticket(Party()))

        async def call(name, party):
            await places.take(ticket := Ticket(party))
            order.append(name)
            ticket.leave(places)

        parties = {
            "heavy": Party(seconds=9),
            "light": Party(seconds=1, is_light=True),
            "early": Party(),
            "late": Party(),
            "gone": Party(is_light=True),
        }
        calls = [asyncio.create_task(call(*each)) for each in parties.items()]
        await asyncio.sleep(0)
        calls.pop().cancel()
        first.leave(places)
        await asyncio.gather(*calls)
        return order

    assert asyncio.run(turns()) == ["light", "late", "early", "heavy"]
