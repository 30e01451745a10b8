/**
 * A browser's translator swaps text nodes for its own. React still holds the old ones, so it would write to
 * text that is not shown, and throw when it removes one or inserts before it. When React touches such a node,
 * the swaps in its parent are undone first, and the translator then takes up the new text.
 */

/** For each text that was taken out of the page, what happened to its parent's children at the time. */
const swaps = new WeakMap<Node, MutationRecord[]>();

export function surviveTranslation(): void {
  const { insertBefore, removeChild } = Node.prototype;
  const pageWatcher = new MutationObserver(note);
  const textWatcher = new MutationObserver((records) => {
    for (const { target } of records) bringBack(target);
  });

  // React's own removals are noted too, harmlessly: it never touches those nodes again.
  function note(records: MutationRecord[]) {
    const byParent = new Map<Node, MutationRecord[]>();
    for (const record of records) {
      const changes = byParent.get(record.target) ?? [];
      byParent.set(record.target, changes);
      changes.push(record);
      for (const node of record.removedNodes) {
        if (!(node instanceof Text)) continue;
        swaps.set(node, changes);
        textWatcher.observe(node, { characterData: true });
      }
    }
  }

  function bringBack(node: Node) {
    if (node.parentNode || !(node instanceof Text)) return;
    note(pageWatcher.takeRecords());
    const changes = swaps.get(node)?.splice(0) ?? [];
    const moved = new Set(changes.flatMap((change) => [...change.removedNodes]));
    for (const { target, addedNodes, removedNodes, previousSibling, nextSibling } of changes.reverse()) {
      const here = (child?: Node | null) => (child?.parentNode === target ? child : null);
      const before = here(addedNodes[0]) ?? here(nextSibling) ?? here(previousSibling)?.nextSibling ?? null;
      for (const child of removedNodes)
        if (child instanceof Text || child.isConnected) insertBefore.call(target, child, before);
      for (const child of addedNodes) if (here(child) && !moved.has(child)) removeChild.call(target, child);
    }
    pageWatcher.takeRecords();
  }

  /** The child of `parent` that is or holds the node: a translator may have wrapped an element in its own. */
  function childHolding(parent: Node, node: Node): Node | null {
    bringBack(node);
    let child: Node | null = node;
    while (child && child.parentNode !== parent) child = child.parentNode;
    return child;
  }

  Node.prototype.removeChild = function <Child extends Node>(this: Node, child: Child) {
    const parent = (childHolding(this, child) && child.parentNode) || this;
    return removeChild.call(parent, child) as Child;
  };
  Node.prototype.insertBefore = function <Added extends Node>(this: Node, added: Added, before: Node | null) {
    return insertBefore.call(this, added, before && (childHolding(this, before) ?? before)) as Added;
  };
  pageWatcher.observe(document.body, { childList: true, subtree: true });
}
