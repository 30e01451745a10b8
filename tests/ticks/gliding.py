def step(puck, push, dt):
    puck.x += push.dx * 60 * dt
    puck.steps += 1
