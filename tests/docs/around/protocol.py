server = fixture("server")
await example("async with Client", instead={"http://127.0.0.1:8000": server.url})
assert room[board].cells[4] == "x"
