/** Makes a click mean what the player saw, and lets a second finger press buttons. */

const CONTROLS = "button, a[href], summary, [role=button]";
const DOUBLE_CLICK_MS = 500;
const MOUSE_SLIP_PIXELS = 4;
const FINGER_SLIP_PIXELS = 20;
const PARTS_OF_A_CLICK = ["pointerup", "mousedown", "mouseup", "click", "dblclick"] as const;

interface Press {
  control: HTMLElement;
  label: string;
  once: boolean;
  x: number;
  y: number;
}

const controlOf = (target: EventTarget | null) =>
  target instanceof Element ? target.closest<HTMLElement>(CONTROLS) : null;

const labelOf = (control: Element) => control.getAttribute("aria-label") ?? control.textContent ?? "";

function pressOf(event: PointerEvent): Press | null {
  const control = controlOf(event.target);
  const { clientX: x, clientY: y } = event;
  return control && { control, label: labelOf(control), once: control.hasAttribute("data-once"), x, y };
}

function isNear({ x, y }: Press, event: PointerEvent): boolean {
  const slip = event.pointerType === "mouse" ? MOUSE_SLIP_PIXELS : FINGER_SLIP_PIXELS;
  return Math.hypot(event.clientX - x, event.clientY - y) <= slip;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Whether the first click has put something else in its control's place. A control drawn anew is the same. */
function isReplaced({ control, label, x, y }: Press): boolean {
  const now = controlOf(document.elementFromPoint(x, y));
  const wording = (text: string) => text.replace(/\d+/g, "");
  return now !== control && (!now || wording(labelOf(now)) !== wording(label));
}

/**
 * Drops the second half of a double click if the first has replaced its control, or that is a `once` button.
 * Other controls get both, since quick clicks on an arrow or on Undo are meant.
 */
export function guardDoubleClicks(): void {
  let pressed: Press | null = null;
  let clicked: { press: Press; at: number } | null = null;
  let dropping: number | null = null;
  // A click after an edit sends something new, however soon it comes.
  addEventListener("input", () => (clicked = null), true);
  addEventListener(
    "pointerdown",
    (event) => {
      const first = clicked && event.timeStamp - clicked.at < DOUBLE_CLICK_MS ? clicked.press : null;
      const stray = first && isNear(first, event) && (first.once || isReplaced(first));
      dropping = stray ? event.pointerId : null;
      pressed = stray ? null : pressOf(event);
      if (stray) swallow(event);
    },
    true,
  );
  for (const type of PARTS_OF_A_CLICK) {
    addEventListener(
      type,
      (event) => {
        // Another finger may lift meanwhile, and a click by the keyboard has no count.
        const ours = type === "pointerup" ? (event as PointerEvent).pointerId === dropping : event.detail > 0;
        if (dropping !== null && ours) return swallow(event);
        if (type !== "click" || !pressed) return;
        clicked = { press: pressed, at: event.timeStamp };
        pressed = null;
      },
      true,
    );
  }
}

/** Browsers make no click of a tap while another finger is down, as one is on a stick. This makes it. */
export function clickForSecondFingers(): void {
  const fingers = new Map<number, { press: Press | null; alone: boolean }>();
  let made: { control: HTMLElement; at: number } | null = null;
  addEventListener(
    "pointerdown",
    (event) => {
      made = null;
      if (event.pointerType !== "touch") return;
      if (event.isPrimary) fingers.clear();
      for (const finger of fingers.values()) finger.alone = false;
      fingers.set(event.pointerId, { press: pressOf(event), alone: fingers.size === 0 });
    },
    true,
  );
  addEventListener("pointercancel", (event) => fingers.delete(event.pointerId), true);
  addEventListener(
    "pointerup",
    (event) => {
      const { press, alone } = fingers.get(event.pointerId) ?? {};
      fingers.delete(event.pointerId);
      if (!press || alone || !isNear(press, event)) return;
      made = { control: press.control, at: event.timeStamp };
      press.control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    },
    true,
  );
  addEventListener(
    "click",
    (event) => {
      // In case a browser does make one.
      const twice = made?.control === controlOf(event.target) && event.timeStamp - made.at < DOUBLE_CLICK_MS;
      if (event.isTrusted && twice) swallow(event);
    },
    true,
  );
}
