// Builds elements. A string always becomes text, so no name from the code can become markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @param {string} kind A tag and its classes, as in `p.muted`.
 * @param {Child[]} children
 */
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/**
 * @param {string} href
 * @param {Child} text
 */
export function anchor(href, text, kind = "a") {
  const made = element(kind, text);
  made.setAttribute("href", href);
  return made;
}

/**
 * A long name or path, which may wrap at its punctuation.
 * @param {string} text
 */
export function wrapping(text) {
  return element("span", ...text.split(/(?<=[(,#])(?!\))|(?<! )(?=\/)/).flatMap((part) => [part, element("wbr")]));
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}
