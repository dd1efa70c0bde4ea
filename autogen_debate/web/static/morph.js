// Makes an element's children like another's, in place: what is open stays open, and typing and clicks are not lost.

export function morph(old, fresh) {
  const wanted = [...fresh.childNodes];
  for (const node of [...old.children]) if (node.id && !wanted.some(({ id }) => id === node.id)) node.remove();
  wanted.forEach((node, place) => {
    const there = old.childNodes[place];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName || there.id !== node.id) there.before(node);
    else if (node instanceof Element) update(there, node);
    else there.nodeValue = node.nodeValue;
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function update(old, fresh) {
  const isField = old.matches("input, textarea, select");
  const kept = old.matches("[data-kept], [data-typing]");
  const [value, checked] = [kept ? old.value : fresh.value, fresh.checked];
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["open", "data-typing"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morph(old, fresh);
  if (!isField) return;
  if (old.value !== value) old.value = value;
  if (old.type === "checkbox") old.checked = checked;
  if (old.selectedIndex < 0) old.selectedIndex = 0;
}
