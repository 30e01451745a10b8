/** Keys, mouse and fingers, in the canvas's own coordinates. */

export const STICK_REACH = 56;
const DEAD_ZONE = 10;
const TAP_MS = 250;

export class Controls {
  /** Where a finger went down, and where it is now. */
  stick = null;
  mouse = null;
  #pressed = false;
  #tap = null;

  /** `size()` gives the canvas's width and height. */
  constructor(size) {
    const place = ({ currentTarget, clientX, clientY }) => {
      const box = currentTarget.getBoundingClientRect();
      const scale = size()[0] / box.width;
      return [(clientX - box.left) * scale, (clientY - box.top) * scale];
    };
    const lift = (event) => {
      this.#pressed = false;
      if (this.stick?.id !== event.pointerId) return;
      if (!this.stick.dragged && event.timeStamp - this.stick.since < TAP_MS) this.#tap = this.stick.to;
      this.stick = null;
    };
    this.listeners = {
      onPointerDown: (event) => {
        const at = place(event);
        event.currentTarget.setPointerCapture(event.pointerId);
        if (event.pointerType === "mouse") [this.mouse, this.#tap, this.#pressed] = [at, at, true];
        else if (this.stick) this.#tap = at;
        else this.stick = { id: event.pointerId, since: event.timeStamp, from: at, to: at, dragged: false };
      },
      onPointerMove: (event) => {
        if (event.pointerType === "mouse") this.mouse = place(event);
        if (this.stick?.id !== event.pointerId) return;
        this.stick.to = place(event);
        this.stick.dragged ||= this.#pull().length > DEAD_ZONE;
      },
      onPointerUp: lift,
      onPointerCancel: lift,
      onContextMenu: (event) => event.preventDefault(),
    };
  }

  #pull() {
    const [x, y] = this.stick.to.map((value, axis) => value - this.stick.from[axis]);
    return { x, y, length: Math.hypot(x, y) };
  }

  /** The way to run, from -1 to 1 on each axis, and the place to throw at, if any. */
  read(held) {
    let way = [
      held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"),
      held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp"),
    ];
    if (this.stick?.dragged) {
      const { x, y, length } = this.#pull();
      way = [x, y].map((part) => part / Math.max(length, STICK_REACH));
    }
    const target = this.#tap ?? (this.#pressed ? this.mouse : null);
    this.#tap = null;
    return { way, target, ahead: held("Space") };
  }
}
