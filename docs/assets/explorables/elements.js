// Building HTML and SVG. Children that are strings stay text.

export const element = (tag, ...rest) => fill(document.createElement(tag), ...rest);

export const shape = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

export function fill(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Words in one of the book's colours, for a readout. */
export const toned = (tone, text) => element("b", { class: tone }, text);
