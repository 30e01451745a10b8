// What is wrong with the words on a page: those that no catalogue gave, and those that do not fit.
() => {
  const found = { texts: [], clipped: [] };
  const around = (element) => (element ? [element, ...around(element.parentElement)] : []);
  const forScreenReaders = (element) =>
    around(element).some((each) => getComputedStyle(each).clipPath.startsWith("inset(50%"));
  const sticksOut = (box, frame, slack) => box.left < frame.left - slack || box.right > frame.right + slack;

  function isClipped(node) {
    const range = new Range();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    for (const element of around(node.parentElement)) {
      const { overflowX, overflowY, display, position } = getComputedStyle(element);
      const frame = element.getBoundingClientRect();
      if (/auto|scroll/.test(overflowX)) return sticksOut(box, frame, 1);
      const framed = element.matches("button, .ph-button, .ph-badge, .ph-panel") && display !== "contents";
      if ((framed || overflowX !== "visible") && sticksOut(box, frame, 1)) return true;
      // A line's box is a little taller than its letters.
      const cut = overflowY !== "visible" || element.matches("button, .ph-button");
      if (cut && element !== document.body && box.bottom > frame.bottom + 6) return true;
      if (position === "fixed") break;
    }
    return sticksOut(box, { left: 0, right: document.documentElement.clientWidth }, 1);
  }

  const walker = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || element.closest("code, kbd, .ph-chat-private b, [lang]:not(html)")) continue;
    found.texts.push(node.data);
    // A player's name may be cut short.
    const shown = element.checkVisibility() && !forScreenReaders(element) && !element.closest("bdi, svg");
    if (shown && isClipped(node)) found.clipped.push(node.data);
  }
  for (const name of ["aria-label", "aria-valuetext", "title", "placeholder", "alt"])
    for (const element of document.querySelectorAll(`#app [${name}]`))
      found.texts.push(element.getAttribute(name));
  found.texts.push(document.title);
  return found;
};
