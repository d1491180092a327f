// All text reaches the page through these, as text nodes. The page's policy forbids parsing any as markup.

export const byId = (id) => document.getElementById(id);

/** Makes an element. Children that are null are left out, and strings become text. */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child != null));
  return made;
}

/** Replaces only the children that differ, so that a selection or the focus survives the next poll. */
export function fill(parent, ...children) {
  const wanted = children
    .filter((child) => child != null)
    .map((child) => (typeof child === "string" ? document.createTextNode(child) : child));
  wanted.forEach((child, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(child);
    else if (!present.isEqualNode(child)) present.replaceWith(child);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}
